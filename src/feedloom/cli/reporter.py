"""Prints what the services report: notices, progress, and how a sync, build or deploy ended."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

from feedloom.cli import summaries
from feedloom.cli.progress import bar, log_lines
from feedloom.cli.terminal import complain, local_time, say
from feedloom.services.reporting import Reporter

if TYPE_CHECKING:
    from feedloom.services.publish.build import Built
    from feedloom.services.publish.deploy import Deployed
    from feedloom.services.sync.sweep import SyncReport


class LogReporter(Reporter):
    """A reporter that shows no progress, for the commands whose output is a log."""

    def notice(self, message: str) -> None:
        complain(message)

    def done(self, message: str) -> None:
        say(message)

    def synced(self, report: "SyncReport") -> None:
        summaries.print_sync(report)

    def troubled(self, report: "SyncReport") -> None:
        summaries.print_failures(report)

    def built(self, outputs: Sequence["Built"]) -> None:
        summaries.print_build(outputs)

    def deployed(self, result: "Deployed") -> None:
        summaries.print_deploy(result)

    def waiting(self, until: datetime) -> None:
        say(f"The next run is at {local_time(until)}.")


class TerminalReporter(LogReporter):
    @contextmanager
    def progress(self, activity: str, total: int) -> Iterator[Callable[[int], None]]:
        show = bar if sys.stderr.isatty() and total else log_lines
        with show(activity, total) as advance:
            yield advance


reporter = TerminalReporter()
