"""The commands add, remove and feeds."""

from typing import TYPE_CHECKING, Annotated

import typer

from feedloom.cli import json_output
from feedloom.cli.options import JsonOption, SiteOption, checked_address
from feedloom.cli.reporter import reporter
from feedloom.cli.sites import to_look, to_write
from feedloom.cli.terminal import complain, local_time, print_spooled, say, spool_json_array
from feedloom.domain.secrets import redact
from feedloom.domain.text import counted

if TYPE_CHECKING:
    from feedloom.services.sources.lookup import Health

app = typer.Typer()


@app.command()
def add(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="A feed, a home page, or a handle such as medium:ada."
        ),
    ],
    name: Annotated[str, typer.Option(help="The blog's name. Default: the feed's title.")] = "",
    member: Annotated[str, typer.Option(metavar="NAME", help="Whose blog it is.")] = "",
    collection: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A collection for it; repeatable.")
    ] = None,
    no_fetch: Annotated[bool, typer.Option("--no-fetch", help="Add it unchecked.")] = False,
    site: SiteOption = None,
) -> None:
    """Check a blog, store its posts and add it to feedloom.toml."""
    from feedloom.services.sources.subscribe import add

    address = checked_address(source)
    with to_write(site) as opened:
        added = add(
            opened,
            reporter,
            address,
            name=name,
            member=member.strip(),
            collections=collection or (),
            fetch=not no_fetch,
        )
    found = added.source
    if added.was_listed:
        changed = "; updated its settings" if name or member or collection else ""
        say(f"{found.name} is a source already, as {found.shown_url}{changed}.")
    elif added.posts is None:
        say(f"Added {found.shown_url}. `feedloom run` fetches it.")
    else:
        feed = redact(found.polling.fetch_url or found.url)
        say(f"Added {found.name}: {counted(added.posts, 'post')} from {feed}")
    for advice in () if added.was_listed else added.advice:
        say(advice)


@app.command()
def remove(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help="By URL or name.")],
    site: SiteOption = None,
) -> None:
    """Take sources off the site. Their posts are kept, unlisted."""
    from feedloom.services.sources.subscribe import remove

    with to_write(site) as opened:
        for source in remove(opened, reporter, sources):
            say(f"Removed {source.name}{'' if source.submitted else ' from feedloom.toml'}.")


@app.command()
def feeds(as_json: JsonOption = False, site: SiteOption = None) -> None:
    """List the sources and their health."""
    from feedloom.services.sources.lookup import list_sources

    with to_look(site, or_personal=True) as opened:
        sources = list_sources(opened)
    if as_json:
        print_spooled(spool_json_array(map(json_output.source, sources)))
    elif not sources:
        complain(f"{opened.root} has no sources yet. Add one with `feedloom add` or `addfeed`.")
    else:
        say("\n\n".join("\n  ".join(_health_lines(health)) for health in sources))


def _health_lines(health: "Health") -> list[str]:
    source, polling = health.source, health.source.polling
    labels = ", ".join(filter(None, (source.member, *source.collections)))
    lines = [f"{source.name} ({labels})" if labels else source.name, source.shown_url]
    if polling.fetch_url and redact(polling.fetch_url) != source.shown_url:
        lines.append(f"feed: {redact(polling.fetch_url)}")
    if source.followed and not source.listed:
        lines.append(f"followed, not published{source.added_by and '; added by '}{source.added_by}")
    latest = f", latest {health.latest_post.astimezone().date()}" if health.latest_post else ""
    state = "stopped" if source.rejected else source.state
    lines.append(f"{state}: {counted(health.posts, 'post')}{latest}")
    if source.state in ("held", "pending"):
        lines.append(f"{source.hold or 'it was submitted on the web'}; see `feedloom approve`")
    if source.rejected:
        lines.append(f"{source.error}; `feedloom approve` with its name lets it go on")
    if polling.churns:
        lines.append("its feed makes up new links at every fetch")
    if polling.failing_since and source.polled:
        lines += [f"failing since {local_time(polling.failing_since)}: {polling.error}"]
    if health.next_fetch_at:
        when = "due now" if health.due else local_time(health.next_fetch_at)
        when += ", as its server asked for a pause" if health.paused_until else ""
        lines.append(f"next {'try' if polling.failures else 'fetch'}: {when}")
    elif polling.gone and source.polled:
        lines.append("no longer polled; `feedloom sync --force` tries again")
    return lines
