"""The commands update, backup, restore, adopt and migrate."""

from pathlib import Path
from typing import Annotated

import typer

from feedloom.cli.options import JsonOption, SiteOption, YesOption
from feedloom.cli.reporter import reporter
from feedloom.cli.terminal import complain, confirm, emit, print_json, say, short_path
from feedloom.domain.text import counted

app = typer.Typer()


@app.command()
def update(
    root: Annotated[
        str, typer.Argument(metavar="ROOT", help="A folder; with --push, a git URL too.")
    ],
    push: Annotated[bool, typer.Option("--push", help="Commit the news, and push.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Update a Feedlify repository from its feed.json files."""
    from feedloom.services.publish.update import update, update_and_push

    report = (update_and_push if push else update)(root, reporter)
    if as_json:
        print_json({"feeds": report.feeds, "errors": report.errors})
    else:
        for feed in report.feeds:
            say(f"{feed['name']}: {feed['new']:,} new, {counted(feed['count'], 'post')} in all")
        if push:
            say("Pushed." if report.pushed else "Nothing to push.")
    for error in report.errors:
        complain(": ".join(filter(None, error.values())))
    raise typer.Exit(1 if report.all_failed else 0)


@app.command()
def backup(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Default: in .feedloom/backups/.")
    ] = None,
    site: SiteOption = None,
) -> None:
    """Copy the database and feedloom.toml into one file. Safe while a sync runs."""
    from feedloom.services.site.backups import back_up_alone
    from feedloom.services.site.locate import has_personal_site, locate

    found = locate(site, or_personal=has_personal_site())
    path, posts = back_up_alone(found, reporter, file)
    emit(short_path(path))
    complain(f"That holds {counted(posts, 'post')} of the site in {found.root}")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="From `backup` or `reset`.")],
    yes: YesOption = False,
    site: SiteOption = None,
) -> None:
    """Go back to a backup. What it replaces is backed up first."""
    from feedloom.services.site.backups import restore, root_to_restore

    restored = restore(root_to_restore(site, file), reporter, file, lambda text: confirm(text, yes))
    say(f"Restored {counted(restored.posts, 'post')} in {restored.root}")
    if restored.takedowns:
        say("Carried over later takedowns: what was hidden or removed since then stays so.")
    if restored.replaced:
        say(f"What was there before is in {short_path(restored.replaced)}")


@app.command()
def adopt(site: SiteOption = None) -> None:
    """Make this folder and the database that it is given each other's own."""
    from feedloom.services.site.locate import locate
    from feedloom.services.site.open import adopt

    kind, posts = adopt(found := locate(site), reporter)
    say(f"The site in {found.root} now uses a {kind} database that holds {counted(posts, 'post')}.")


@app.command()
def migrate(site: SiteOption = None) -> None:
    """Upgrade the database. Only PostgreSQL waits for this."""
    from feedloom.services.site.locate import locate
    from feedloom.services.site.open import migrate

    applied, backup = migrate(locate(site), reporter)
    say(f"Applied {counted(applied, 'migration')}." if applied else "The database is up to date.")
    if backup:
        say(f"A copy of the old database is in {short_path(backup)}")
