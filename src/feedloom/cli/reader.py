"""browse, search and read."""

from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from feedloom.cli import shapes
from feedloom.cli.options import JsonOption, SiteOption, checked_date, open_site, reporter
from feedloom.cli.terminal import complain, print_json_array, say
from feedloom.domain.text import counted

if TYPE_CHECKING:
    from feedloom.services.reader import Page

app = typer.Typer()

_RESULTS = 20
_MOST = 10**9


@app.command()
def browse(
    count: Annotated[
        int, typer.Argument(metavar="[N]", min=1, max=_MOST, help="Posts on a page.")
    ] = 2,
    page: Annotated[int, typer.Option(min=1, max=_MOST, help="Which page.")] = 1,
    unread: Annotated[bool, typer.Option("--unread", help="Only posts not yet read.")] = False,
    feed: Annotated[str, typer.Option(help="Only this source's, by address or name.")] = "",
    tag: Annotated[str, typer.Option(help="Only posts with this tag.")] = "",
    since: Annotated[str, typer.Option(metavar="DATE", help="From this day on.")] = "",
    until: Annotated[str, typer.Option(metavar="DATE", help="Up to this day's end.")] = "",
    as_json: JsonOption = False,
    site: SiteOption = None,
) -> None:
    """Show the newest posts of the feeds that you follow."""
    from feedloom.cli import layout
    from feedloom.services import profiles, reader

    start, end = _midnight(since, 0), _midnight(until, 1)
    with open_site(site, or_personal=True) as opened:
        found = reader.browse(
            opened, count, page, unread=unread, feed=feed, tag=tag, since=start, before=end
        )
        if as_json:
            _print_json(found)
        elif found.posts:
            user = f" for user {found.profile}" if found.profile else ""
            say(f"Found {counted(len(found.posts), 'post')}{user}:")
            for post in found.posts:
                layout.print_entry(post, post.number in found.read, [(post.excerpt, False)])
            say(f"\nRead one with `feedloom read ID`.{f' More: --page {page + 1}' * found.more}")
        else:
            if unread or feed or tag or since or until or page > 1:
                advice = "Try without the filters or --page."
            elif profiles.following(opened):
                advice = "Fetch them with `feedloom agg 1s`."
            else:
                advice = "Follow a feed with `feedloom addfeed NAME URL` or `feedloom follow URL`."
            say(f"No posts for {profiles.label(found.profile)} in {opened.root}\n{advice}")


def _midnight(text: str, days_later: int) -> datetime | None:
    if not text:
        return None
    return datetime.combine(checked_date(text) + timedelta(days=days_later), time()).astimezone()


@app.command(context_settings={"ignore_unknown_options": True})
def search(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="WORDS...", help='In any order. "Quoted" together; start* for endings.'
        ),
    ],
    limit: Annotated[
        int | None,
        typer.Option(
            min=0, max=_MOST, help=f"At most so many; 0 for all. Without --json: {_RESULTS}."
        ),
    ] = None,
    as_json: JsonOption = False,
    site: SiteOption = None,
) -> None:
    """Search the posts. It covers those that the site shows or you follow, best match first."""
    from feedloom.domain.html_text import plain_text
    from feedloom.domain.searching import parse_query, snippet
    from feedloom.services import posts, reader

    terms = parse_query(" ".join(words))
    limit = _RESULTS if limit is None and not as_json else limit
    with open_site(site, or_personal=True) as opened:
        found = reader.find(opened, reporter, terms, limit or None)
        if as_json:
            _print_json(found)
            return
        if not found.posts:
            complain(f"No post in {opened.root} has all of these words.")
            return

        from feedloom.cli import layout

        more = ", of more (see --limit)" if found.more else ""
        say(f"Found {counted(len(found.posts), 'post')}{more}:")
        for post, html in posts.with_html(found.posts):
            layout.print_entry(post, post.number in found.read, snippet(plain_text(html), terms))


def _print_json(page: "Page") -> None:
    from feedloom.services.posts import with_html

    print_json_array(
        shapes.post(post, html) | {"read": post.number in page.read}
        for post, html in with_html(page.posts)
    )


@app.command()
def read(
    post: Annotated[
        str | None,
        typer.Argument(metavar="[POST]", help="An id, slug or link. Default: the newest unread."),
    ] = None,
    site: SiteOption = None,
) -> None:
    """Show a post in the pager, and mark it read."""
    from feedloom.cli.article import page_article
    from feedloom.services import reader

    with open_site(site, or_personal=True) as opened:
        found, html = reader.read(opened, post)
    page_article(found, html)
