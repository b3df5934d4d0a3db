"""A whole run, once or by the schedule."""

import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from feedloom.cli.options import open_site, reporter
from feedloom.cli.summaries import print_build, print_deploy, print_failures, print_sync
from feedloom.cli.terminal import complain, describe, local_time, say
from feedloom.config.settings import Output
from feedloom.config.site import Site, load_site
from feedloom.domain.errors import FeedloomError
from feedloom.services.build import build
from feedloom.services.opening import refresh
from feedloom.services.sync import sync

_CLOCK_CHECK_SECONDS = 2


def run_once(
    root: Path, force: bool = False, paced: bool = False, also: Sequence[Output] = ()
) -> bool:
    """False if every source that was tried failed. `also` is built whatever `outputs` says."""
    with open_site(root) as site:
        report = sync(site, reporter, force=force)
        print_sync(report)
        try:
            site = refresh(site, reporter)
            deploying = site.settings.deploy is not None
            outputs = [*site.settings.wanted_outputs, *also]
            if deploying:
                outputs.append("site")
            print_build(build(site, reporter, outputs))
            if deploying:
                from feedloom.services.deploy import deploy

                print_deploy(deploy(site, reporter, paced=paced))
        finally:
            print_failures(report)
    return not report.all_failed


def repeat(site: Site, force: bool = False, also: Sequence[Output] = ()) -> None:
    """Until Ctrl+C or SIGTERM. One run follows another, so they never overlap."""
    with suppress(KeyboardInterrupt):
        while True:
            began = datetime.now(site.settings.zone)
            try:
                run_once(site.root, force, paced=True, also=also)
            except (FeedloomError, OSError) as error:
                complain(f"This run failed: {describe(error)}")
            site = _wait(site, began)
    say("Stopped.")


def _wait(site: Site, began: datetime) -> Site:
    """By the wall clock, which goes on while a laptop sleeps, and by the schedule as it is now."""
    planned_by, due = "", began
    while True:
        with suppress(FeedloomError, OSError):  # the last good schedule serves
            site = load_site(site.root, site)
        settings = site.settings
        if (plan := f"{settings.schedule} {settings.timezone}") != planned_by:
            planned_by, due = plan, settings.schedule.next_run(began, datetime.now(settings.zone))
            say(f"The next run is at {local_time(due)}.")
        if (rest := due.timestamp() - time.time()) <= 0:
            return site
        time.sleep(min(rest, _CLOCK_CHECK_SECONDS))


def stop_on_sigterm_too() -> None:
    """By way of SIGINT, for which asyncio winds its tasks down in order."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
