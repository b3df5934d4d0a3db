"""The takedowns that a live site carries, so that no stale machine undoes them.

Each is the name of a tiny file. Every host lists a deploy's files, so reading them back takes no
further request, no public address and no cache's word. The names hold only digests and a time.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from feedloom.domain.decisions import TAKEDOWNS, Decision, Role, Topic

_FOLDER = ".well-known/feedloom"
_NAME = re.compile(
    rf"{re.escape(_FOLDER)}/({'|'.join(TAKEDOWNS)})-(yes|no)-({'|'.join(Role)})-(\d{{1,17}})"
    r"((?:-[0-9a-f]{16})+)"
)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_MOST_NAMES = 10  # A file's name holds 255 characters.
_TEXT = "This file's name tells feedloom of a decision that later deploys must honour.\n"


def takedown_files(takedowns: Iterable[Decision], scratch: Path) -> dict[str, Path]:
    """Map each takedown's file name to one file, written in `scratch`, that has their text."""
    (path := scratch / "takedown.txt").write_text(_TEXT)
    return {_name(decision): path for decision in takedowns}


def _name(decision: Decision) -> str:
    about = (decision.topic, "yes" if decision.value else "no", decision.by)
    names = (decision.subject, *decision.aliases)[:_MOST_NAMES]
    return f"{_FOLDER}/{'-'.join(about)}-{(decision.at - _EPOCH) // _MICROSECOND}-{'-'.join(names)}"


def takedowns_among(names: Iterable[str]) -> Iterator[Decision]:
    for found in filter(None, map(_NAME.fullmatch, names)):
        topic, value, role, time, digests = found.groups()
        subject, *aliases = digests.split("-")[1:]
        at = _EPOCH + int(time) * _MICROSECOND
        yield Decision(Topic(topic), subject, value == "yes", Role(role), at, tuple(aliases))
