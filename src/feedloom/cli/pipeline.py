"""init, sync, build, run and serve."""

import shlex
import signal
from pathlib import Path
from typing import Annotated, cast, get_args

import typer

from feedloom.cli.options import JsonOption, SiteOption, checked_address, open_site, reporter
from feedloom.cli.summaries import print_build, print_failures, print_sync
from feedloom.cli.terminal import say, short_path
from feedloom.domain.errors import UsageError

app = typer.Typer()

ForceOption = Annotated[
    bool, typer.Option("--force", help="Also fetch sources that are not due, failing or gone.")
]


@app.command()
def init(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Default: this folder.")
    ] = None,
    title: Annotated[str | None, typer.Option(help="The site's name.")] = None,
    site: SiteOption = None,
) -> None:
    """Make a site: a folder with feedloom.toml."""
    from feedloom.services.sites import create

    made = create(folder or site or Path(), title)
    say(f"Made {short_path(made.settings_file)}. Next:")
    if made.root != Path.cwd():
        say(f"  cd {shlex.quote(short_path(made.root))}")
    say("  feedloom add URL\n  feedloom run")


@app.command()
def sync(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="[SOURCE]...", help="Only these, by URL or name.")
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
    site: SiteOption = None,
) -> None:
    """Fetch the sources that are due, and store their posts."""
    from feedloom.services.sites import is_site, nearest, personal_root
    from feedloom.services.sync import sync

    with open_site(site, or_personal=is_site(personal_root())) as opened:
        if not site and opened.root != nearest():
            reporter.notice(f"This folder is in no site, so this is your own: {opened.root}")
        report = sync(opened, reporter, sources or (), force)
    print_sync(report, as_json)
    print_failures(report)
    raise typer.Exit(1 if report.all_failed else 0)


@app.command()
def build(
    outputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[OUTPUT]...", help="site or markdown. Default: `outputs`."),
    ] = None,
    site: SiteOption = None,
) -> None:
    """Write the site and the Markdown from the stored posts."""
    from feedloom.config.settings import Output
    from feedloom.services.build import build

    names = [name.lower() for name in outputs or ()]
    if unknown := [name for name in names if name not in get_args(Output)]:
        raise UsageError(f"{unknown[0]!r} is not one of: {', '.join(get_args(Output))}")
    with open_site(site) as opened:
        print_build(build(opened, reporter, cast("list[Output]", names)))


@app.command()
def run(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="Feeds or home pages to add first."),
    ] = None,
    force: ForceOption = False,
    site: SiteOption = None,
) -> None:
    """Sync, then build. Given sources and no site, it makes one."""
    from feedloom.services import sites
    from feedloom.services.build import build
    from feedloom.services.opening import refresh
    from feedloom.services.subscribe import add_missing
    from feedloom.services.sync import sync

    addresses = [checked_address(source) for source in sources or ()]
    made = None
    if addresses:
        site = sites.root_for_run(site)
        if not sites.is_site(site):
            made = sites.create(site)
            say(f"Made a site: {short_path(made.settings_file)}")
    with open_site(site) as opened:
        if addresses:
            opened = add_missing(opened, reporter, addresses)
        report = sync(opened, reporter, force=force)
        print_sync(report)
        try:
            print_build(build(refresh(opened, reporter), reporter))
        finally:
            print_failures(report)
    if made and not report.all_failed:
        elsewhere = "" if sites.nearest() == made.root else f" --site {shlex.quote(str(site))}"
        say(f"To see it, run `feedloom serve{elsewhere}`.")
    raise typer.Exit(1 if report.all_failed else 0)


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    site: SiteOption = None,
) -> None:
    """Build the site, and serve it until stopped."""
    from feedloom.services.build import build
    from feedloom.web.server import serve

    with open_site(site) as opened:
        built = build(opened, reporter, ["site"])
    print_build(built)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    serve(built[0].folder, host, port, lambda url: say(f"Serving at {url} (Ctrl+C stops it)"))
