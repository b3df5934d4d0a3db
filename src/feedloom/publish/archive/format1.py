"""Reads the state of a format 1 archive, which had flags where there are now decisions."""

from collections.abc import Iterable, Sequence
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
    settled = misses_by_source(replace(roster, members=tuple(members)))
    sources = (
        replace(
            one,
            subscribed=one.listed or one.submitted,
            covered_until=max(settled[one.key], default=None) if one.listed else None,
        )
        for one in roster.sources
    )
    return Roster(tuple(sources), tuple(members), tuple(decisions))


def misses_by_source(roster: Roster) -> dict[str, list[datetime]]:
    """Return when each source's owner had a miss settled, which is when the feed was read."""
    times = {member.name: list(member.missed.values()) for member in roster.members}
    return {source.key: times.get(source.member, []) for source in roster.sources}


def upgraded_post(post: ArchivedPost, misses: Sequence[datetime]) -> ArchivedPost:
    """Fill in what format 1 left unsaid.

    It favoured the copy seen first as we do the one built first, and archived what was published.
    """
    lacking = (at for at in misses if post.published < at < post.first_seen and not post.backlog)
    built_at = post.built_at or post.first_seen
    return replace(post, built_at=built_at, counted=True, absent_at=max(lacking, default=None))
