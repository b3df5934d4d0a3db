"""Results to standard output; progress and problems to standard error. All of it plain text."""

import json
import os
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TextIO

from feedloom.domain.errors import FeedloomError
from feedloom.domain.text import scrub
from feedloom.services.reporting import Reporter

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_FRAMES = 0.1
_SECONDS_BETWEEN_LOG_LINES = 5


def say(text: str = "") -> None:
    print(_folded(scrub(text), sys.stdout), flush=True)


def emit(text: str) -> None:
    """Data, which no terminal's width may change."""
    print(scrub(text), flush=True)


def complain(text: str) -> None:
    print(_folded(scrub(text), sys.stderr), file=sys.stderr, flush=True)


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def print_json(value: object) -> None:
    emit(json.dumps(value, ensure_ascii=False, indent=2))


def print_json_array(values: Iterable[object]) -> None:
    """One element at a time: all the posts of a site may not fit in memory."""
    separator = "[\n"
    for value in values:
        sys.stdout.write(separator + json.dumps(value, ensure_ascii=False))
        separator = ",\n"
    say("[]" if separator == "[\n" else "\n]")


def width() -> int | None:
    """Of the terminal that results go to; None for a pipe or a file, where nothing is cut."""
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def _folded(text: str, stream: TextIO) -> str:
    """At a terminal's edge, between words. Links stay whole, so that they can be clicked."""
    if not stream.isatty():
        return text
    columns = shutil.get_terminal_size().columns
    return "\n".join(
        textwrap.fill(
            line,
            columns,
            subsequent_indent="    " if line.startswith(" ") else "",
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in text.split("\n")
    )


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    print(_folded(f"{question} [y/N]", sys.stderr), end=" ", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise FeedloomError("nothing was changed. To go ahead without being asked, use --yes")


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}"


def short_path(path: Path) -> str:
    path = path.resolve()
    return os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path)


class Notices(Reporter):
    """Without progress, for commands whose output is a log."""

    def notice(self, message: str) -> None:
        complain(message)


class TerminalReporter(Notices):
    @contextmanager
    def progress(self, activity: str, total: int) -> Iterator[Callable[[int], None]]:
        show = _bar if sys.stderr.isatty() and total else _log_lines
        with show(activity, total) as advance:
            yield advance


@contextmanager
def _bar(activity: str, total: int) -> Iterator[Callable[[int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (activity, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    # No thread redraws it: a build forks only while it has none.
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, auto_refresh=False
    ) as bar:
        task = bar.add_task(activity, total=total)
        next_frame = 0.0

        def advance(steps: int) -> None:
            nonlocal next_frame
            bar.advance(task, steps)
            if time.monotonic() >= next_frame:
                bar.refresh()
                next_frame = time.monotonic() + _SECONDS_BETWEEN_FRAMES

        yield advance


@contextmanager
def _log_lines(activity: str, total: int) -> Iterator[Callable[[int], None]]:
    done = 0
    next_line = time.monotonic() + _QUIET_SECONDS

    def advance(steps: int) -> None:
        nonlocal done, next_line
        done += steps
        if time.monotonic() >= next_line:
            complain(f"{activity}: {done:,} of {total:,}")
            next_line = time.monotonic() + _SECONDS_BETWEEN_LOG_LINES

    yield advance
