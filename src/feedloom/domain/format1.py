"""Turns the flags that format 1 stored into decisions. Databases and archives had the same ones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from feedloom.domain.decisions import Decision, Role, Topic, post_aliases, week_subject
from feedloom.domain.records import Keys


@dataclass(frozen=True, slots=True)
class PostFlags:
    hidden: bool | None = None
    by_author: bool = False
    apart: bool = False
    added_tags: Sequence[str] = ()
    decided_at: datetime | None = None


def post_decisions(
    post_id: str, keys: Keys, source_keys: Iterable[str], flags: PostFlags
) -> Iterator[Decision]:
    """A flag that is off is a decision too, as it may undo one that another copy has."""
    if (at := flags.decided_at) is None:
        return
    aliases = post_aliases(keys, source_keys)
    withdrawn = bool(flags.hidden) and flags.by_author
    yield Decision(Topic.WITHDRAWN, post_id, withdrawn, Role.AUTHOR, at, aliases)
    yield Decision(Topic.APART, post_id, flags.apart, Role.ORGANISER, at, aliases)
    yield Decision(Topic.TAGS, post_id, tuple(flags.added_tags), Role.AUTHOR, at, aliases)
    if flags.hidden is not None and not withdrawn:
        yield Decision(Topic.HIDDEN, post_id, flags.hidden, Role.ORGANISER, at, aliases)


def excuse(slug: str, week: date, excused: bool, at: datetime) -> Decision:
    return Decision(Topic.EXCUSED, week_subject(slug, week), excused, Role.ORGANISER, at)


def removal(keys: Sequence[str], listed: bool, at: datetime) -> Decision:
    """This is of a submitted blog, which was last approved or removed then."""
    return Decision(Topic.REMOVED, keys[0], not listed, Role.ORGANISER, at, tuple(keys[1:]))


def erasure(name: str, at: datetime) -> Decision:
    """Format 1 does not say whether a name was a person's, a source's or a post's."""
    return Decision(Topic.LEFT, name, True, Role.AUTHOR, at)
