"""init, sync, build, deploy, run and serve."""

import shlex
from pathlib import Path
from typing import Annotated, cast, get_args

import typer

from feedloom.cli.options import (
    JsonOption,
    SiteOption,
    checked_address,
    open_site,
    open_with_accounts,
    reporter,
)
from feedloom.cli.summaries import print_build, print_deploy, print_failures, print_plan, print_sync
from feedloom.cli.terminal import say, short_path
from feedloom.domain.errors import UsageError

app = typer.Typer()

DryRunOption = Annotated[bool, typer.Option("--dry-run", help="List what would change.")]
ForceOption = Annotated[
    bool, typer.Option("--force", help="Also fetch sources that are not due, failing or gone.")
]


@app.command()
def init(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Default: this folder.")
    ] = None,
    title: Annotated[str | None, typer.Option(help="The site's name.")] = None,
    github: Annotated[
        bool,
        typer.Option(
            "--github",
            help="Turn the archive on and write a daily workflow; also for a site that exists.",
        ),
    ] = False,
    package: Annotated[
        str, typer.Option(metavar="URL", help="For --github: where pip installs feedloom from.")
    ] = "",
    site: SiteOption = None,
) -> None:
    """Make a site: a folder with feedloom.toml."""
    from feedloom.services import sites

    root = folder or site or Path()
    is_new = not (github and sites.is_site(root))
    made = sites.create(root, title) if is_new else sites.locate(root)
    steps = [f"cd {shlex.quote(short_path(made.root))}"] * (made.root != Path.cwd())
    steps += ["feedloom add URL"] * is_new
    if is_new:
        say(f"Made {short_path(made.settings_file)}.")
        if (flavor := made.settings.markdown.flavor) != "plain":
            say(f"This is a {flavor.title()} site, so posts go to {made.settings.markdown.dir}/.")
    if github:
        from feedloom.services.github import set_up

        workflow = set_up(made, is_new, package)
        say(f"Turned the archive on, and wrote {short_path(workflow.path)}.")
        if made.settings.markdown.flavor == "plain":
            steps += ["On GitHub, under Settings > Pages, set Source to GitHub Actions."]
        if not workflow.package:
            steps += [
                "Set the repository variable FEEDLOOM_PACKAGE to git+URL of feedloom's repository."
            ]
        steps += ["Commit and push."]
    say("\n  ".join(["Next:", *steps, *["feedloom run"] * (not github)]))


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
    from feedloom.config.site import personal_root
    from feedloom.services.sites import is_site, nearest
    from feedloom.services.sync import sync

    with open_site(site, or_personal=is_site(personal_root()), to_sync=True) as opened:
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
        typer.Argument(
            metavar="[OUTPUT]...", help="site, markdown or archive. Default: `outputs`."
        ),
    ] = None,
    dry_run: DryRunOption = False,
    site: SiteOption = None,
) -> None:
    """Write the outputs from the stored posts."""
    from feedloom.config.settings import Output
    from feedloom.services.build import build

    names = [name.lower() for name in outputs or ()]
    if unknown := [name for name in names if name not in get_args(Output)]:
        raise UsageError(f"{unknown[0]!r} is not one of: {', '.join(get_args(Output))}")
    with open_site(site) as opened:
        built = build(opened, reporter, cast("list[Output]", names), dry_run)
    (print_plan if dry_run else print_build)(built)


@app.command()
def deploy(
    force: Annotated[
        bool, typer.Option("--force", help="Even if that drops posts this database never saw.")
    ] = False,
    dry_run: DryRunOption = False,
    site: SiteOption = None,
) -> None:
    """Build the site, and send it to its host if it has changed."""
    from feedloom.services.build import build
    from feedloom.services.deploy import deploy, deploy_settings

    with open_site(site) as opened:
        deploy_settings(opened)
        # What goes live must be in the archive too, or the next fresh checkout would lack it.
        archived = "archive" in opened.settings.wanted_outputs and not dry_run
        print_build(build(opened, reporter, ["site", "archive"] if archived else ["site"]))
        print_deploy(deploy(opened, reporter, force=force, dry_run=dry_run))


@app.command()
def run(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="Feeds or home pages to add first."),
    ] = None,
    repeat: Annotated[bool, typer.Option("--repeat", help="Now, and then by `schedule`.")] = False,
    force: ForceOption = False,
    site: SiteOption = None,
) -> None:
    """Sync, build and deploy. Given sources and no site, it makes one."""
    from feedloom.cli import running
    from feedloom.services import sites
    from feedloom.services.subscribe import add_missing

    addresses = [checked_address(source) for source in sources or ()]
    is_new = False
    if addresses:
        site = sites.root_for_run(site)
        if is_new := not sites.is_site(site):
            say(f"Made a site: {short_path(sites.create(site).settings_file)}")
        with open_site(site, to_sync=True) as opened:
            add_missing(opened, reporter, addresses)
    found = sites.locate(site)
    if repeat:
        running.stop_on_sigterm_too()
        with open_site(found.root) as opened:
            running.Follower(opened).start()
        running.repeat(found, force)
    elif not running.run_once(found.root, force):
        raise typer.Exit(1)
    elif is_new and "site" in found.settings.wanted_outputs:
        elsewhere = "" if sites.nearest() == found.root else f" --site {shlex.quote(str(site))}"
        say(f"To see it, run `feedloom serve{elsewhere}`.")


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    proxy: Annotated[
        str, typer.Option(help="The address whose X-Forwarded-For and -Proto are believed.")
    ] = "127.0.0.1",
    preview: Annotated[
        bool, typer.Option("--preview", help="Only build and serve: no sync, no deploy.")
    ] = False,
    site: SiteOption = None,
) -> None:
    """Serve the site and its accounts, and run by `schedule`, until stopped."""
    with open_with_accounts(site) as opened:
        from feedloom.cli.serving import serve

        serve(opened, host, port, proxy, preview)
