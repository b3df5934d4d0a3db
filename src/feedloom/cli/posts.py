"""posts."""

from typing import Annotated

import typer

from feedloom.cli import shapes
from feedloom.cli.options import JsonOption, SiteOption, open_site
from feedloom.cli.terminal import complain, print_json_array, say, width
from feedloom.domain.records import Post, PostState

app = typer.Typer()

_ON_A_TERMINAL = 20


@app.command()
def posts(
    every: Annotated[bool, typer.Option("--all", help="Also those that are not shown.")] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=0, help=f"At most so many; 0 for all. On a terminal: {_ON_A_TERMINAL}."),
    ] = None,
    as_json: JsonOption = False,
    site: SiteOption = None,
) -> None:
    """List the posts that are shown, newest first."""
    from feedloom.services import posts as service

    if limit is None and width() and not as_json:
        limit = _ON_A_TERMINAL
    with open_site(site) as opened:
        found, total = service.latest(every, limit or None)
        if as_json:
            print_json_array(shapes.post(*pair) for pair in service.with_html(found))
            return
    for post in found:
        say(_line(post, f"{post.published.astimezone(opened.settings.zone).date()}"))
    if not total:
        complain("There are no posts to show yet. `feedloom feeds` shows how the sources are.")
    elif len(found) < total:
        complain(f"The newest {len(found):,} of {total:,}. For all of them, use --limit 0.")


def _line(post: Post, day: str) -> str:
    from rich.cells import cell_len, set_cell_size

    def fitted(text: str, room: int) -> str:
        return text if cell_len(text) <= room else set_cell_size(text, room - 1).rstrip() + "…"

    state = "" if post.state is PostState.SHOWN else f" [{post.state}]"
    title, blog = post.title, post.source.name
    if columns := width():
        blog = fitted(blog, columns // 4)
        title = fitted(title, max(columns - cell_len(f"{day}   ({blog}){state}"), 10))
    return f"{day}  {title} ({blog}){state}"
