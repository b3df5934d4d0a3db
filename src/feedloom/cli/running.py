"""A whole run, once or by the schedule."""

import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from threading import Thread

from feedloom.cli.options import open_site, reporter
from feedloom.cli.summaries import print_build, print_deploy, print_failures, print_sync
from feedloom.cli.terminal import complain, describe, local_time, say
from feedloom.config.settings import Output
from feedloom.config.site import Site, load_site
from feedloom.domain.errors import FeedloomError
from feedloom.domain.text import counted
from feedloom.services.build import build
from feedloom.services.opening import catch_up, refresh
from feedloom.services.staleness import decisions_mark
from feedloom.services.sync import sync
from feedloom.store.database import disconnect, plain_errors
from feedloom.store.workers import count_workers

_CLOCK_CHECK_SECONDS = 2
_FOLLOWING_SECONDS = 1


def run_once(
    root: Path, force: bool = False, paced: bool = False, also: Sequence[Output] = ()
) -> bool:
    """False if every source that was tried failed. `also` is built whatever `outputs` says."""
    with open_site(root, to_sync=True) as site:
        if paced and (workers := count_workers()):
            say(f"The polling is left to {counted(workers, 'worker')}.")
            _publish(refresh(site, reporter), paced, also)
            return True
        report = sync(site, reporter, force=force)
        print_sync(report)
        try:
            _publish(refresh(site, reporter), paced, also)
        finally:
            print_failures(report)
    return not report.all_failed


def _publish(site: Site, paced: bool, also: Sequence[Output]) -> None:
    deploying = site.settings.deploy is not None
    outputs = [*site.settings.wanted_outputs, *also]
    if deploying:
        outputs.append("site")
    print_build(build(site, reporter, outputs))
    if deploying:
        from feedloom.services.deploy import deploy

        print_deploy(deploy(site, reporter, paced=paced))


@contextmanager
def failing_aloud(work: str) -> Iterator[None]:
    """For a process that goes on."""
    try:
        with plain_errors():
            yield
    except (FeedloomError, OSError) as error:
        complain(f"{work} failed: {describe(error)}")
        disconnect()


class Follower(Thread):
    """Publishes each decision within seconds, even while a long sync is under way."""

    def __init__(self, site: Site, also: Sequence[Output] = (), preview: bool = False) -> None:
        super().__init__(daemon=True)
        self._site, self._also, self._preview = site, also, preview
        self._published = decisions_mark(site)

    def run(self) -> None:
        while True:
            time.sleep(_FOLLOWING_SECONDS)
            with suppress(FeedloomError, OSError):  # a slip in the file must not keep a post up
                self._site = load_site(self._site.root, self._site)
            try:
                with plain_errors():
                    mark = decisions_mark(self._site)
            except (FeedloomError, OSError):  # the next run says what is wrong
                disconnect()
                continue
            if mark != self._published:
                self._published = mark
                with failing_aloud("Publishing"):
                    self._publish(catch_up(self._site, reporter))

    def _publish(self, site: Site) -> None:
        if self._preview:
            print_build(build(site, reporter, self._also))
        else:
            _publish(site, True, self._also)


def repeat(
    site: Site,
    force: bool = False,
    also: Sequence[Output] = (),
    meanwhile: Callable[[Site], None] = lambda site: None,
) -> None:
    """Until Ctrl+C or SIGTERM. One run follows another, so they never overlap."""
    with suppress(KeyboardInterrupt):
        while True:
            began = datetime.now(site.settings.zone)
            with failing_aloud("This run"):
                run_once(site.root, force, paced=True, also=also)
            site = _wait(site, began, meanwhile)
    say("Stopped.")


def _wait(site: Site, began: datetime, meanwhile: Callable[[Site], None]) -> Site:
    """By the wall clock, which goes on while a laptop sleeps, and by the schedule as it is now."""
    planned_by, due = "", began
    while True:
        with suppress(FeedloomError, OSError):  # the last good schedule serves
            site = load_site(site.root, site)
        settings = site.settings
        if (now := datetime.now(settings.zone)) < began:  # the clock went back
            planned_by, began = "", now
        if (plan := f"{settings.schedule} {settings.timezone}") != planned_by:
            planned_by, due = plan, settings.schedule.next_run(began, now)
            say(f"The next run is at {local_time(due)}.")
        meanwhile(site)
        if (rest := due.timestamp() - time.time()) <= 0:
            return site
        time.sleep(min(rest, _CLOCK_CHECK_SECONDS))


def stop_on_sigterm_too() -> None:
    """By way of SIGINT, for which asyncio winds its tasks down in order."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
