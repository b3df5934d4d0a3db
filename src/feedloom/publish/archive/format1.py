"""Reads the state of a format 1 archive, which had flags where there are now decisions."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from feedloom.domain import format1
from feedloom.domain.archived import ArchivedPost, Roster
from feedloom.domain.ledger import Ruling


@dataclass(frozen=True, slots=True)
class _Member:
    weeks: dict[date, Ruling] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class RosterExtras:
    """These are the parts of sources.json that later formats lack."""

    members: tuple[_Member, ...] = ()
    erased: dict[str, datetime] | None = None


def upgraded(
    roster: Roster, extras: RosterExtras, posts: Iterable[tuple[ArchivedPost, format1.PostFlags]]
) -> Roster:
    keys = {source.key: (source.key, *source.former_keys) for source in roster.sources}
    decisions = [format1.erasure(name, at) for name, at in (extras.erased or {}).items()]
    for post, flags in posts:
        decisions += format1.post_decisions(post.id, post.keys, keys.get(post.source, ()), flags)
    members = []
    for member, old in zip(roster.members, extras.members, strict=True):
        missed = {week: ruling.missed_at for week, ruling in old.weeks.items() if ruling.missed_at}
        members.append(replace(member, missed=missed))
        decisions += (
            format1.excuse(member.slug, week, ruling.excused, ruling.decided_at)
            for week, ruling in old.weeks.items()
            if ruling.decided_at
        )
    decisions += (
        format1.removal(keys[source.key], source.listed, source.decided_at)
        for source in roster.sources
        if source.submitted and source.decided_at
    )
    sources = (replace(one, subscribed=one.listed or one.submitted) for one in roster.sources)
    return Roster(tuple(sources), tuple(members), tuple(decisions))


def upgraded_post(post: ArchivedPost) -> ArchivedPost:
    """Set `built_at`, since format 1 favoured the copy seen first as we do the one built first."""
    return replace(post, built_at=post.built_at or post.first_seen)
