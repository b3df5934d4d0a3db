"""Turns the flags that format 1 stored into decisions. Databases and archives had the same ones."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from feedloom.domain.decisions import Decision, Role, Topic, post_aliases, week_subject
from feedloom.domain.reasons import Reason, because
from feedloom.domain.records import Keys


@dataclass(frozen=True, slots=True)
class PostFlags:
    hidden: bool | None = None
    by_author: bool = False
    apart: bool = False
    added_tags: Sequence[str] = ()
    decided_at: datetime | None = None


def post_decisions(
    uid: str, keys: Keys, source_keys: Iterable[str], flags: PostFlags
) -> Iterator[Decision]:
    """Yield a post's flags as decisions.

    A flag that is off counts too, as it may undo another copy's.
    """
    if (at := flags.decided_at) is None:
        return
    aliases = post_aliases(keys, source_keys)
    withdrawn = bool(flags.hidden) and flags.by_author
    yield Decision(Topic.WITHDRAWN, uid, withdrawn, Role.AUTHOR, at, aliases)
    yield Decision(Topic.APART, uid, flags.apart, Role.ORGANISER, at, aliases)
    yield Decision(Topic.TAGS, uid, tuple(flags.added_tags), Role.AUTHOR, at, aliases)
    if flags.hidden is not None and not withdrawn:
        yield Decision(Topic.HIDDEN, uid, flags.hidden, Role.ORGANISER, at, aliases)


def excuse(slug: str, week: date, excused: bool, at: datetime) -> Decision:
    return Decision(Topic.EXCUSED, week_subject(slug, week), excused, Role.ORGANISER, at)


def removal(keys: Sequence[str], listed: bool, at: datetime) -> Decision:
    """Return the decision for a submitted blog that was last approved or removed at `at`."""
    return Decision(Topic.REMOVED, keys[0], not listed, Role.ORGANISER, at, tuple(keys[1:]))


def erasure(name: str, at: datetime) -> Decision:
    """Return a departure, as format 1 does not say whether a person, source or post was erased."""
    return Decision(Topic.LEFT, name, True, Role.AUTHOR, at)


def hold_reason(text: str) -> Reason:
    """Take the title or host out of a hold's sentence, since approving the hold accepts them."""
    if found := re.fullmatch("its feed is now called “(.*)”, and shares no post with before", text):
        return because("new_title", title=found[1])
    if found := re.fullmatch("its feed has moved to (.*), and shares no post with before", text):
        return because("new_host", host=found[1])
    return because("other", text=text)
