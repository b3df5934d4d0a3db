"""The community's weekly ledger."""

from collections import defaultdict
from datetime import UTC, date, datetime

from feedloom.config.site import Site
from feedloom.domain.accounts import member_key
from feedloom.domain.errors import FeedloomError, UsageError
from feedloom.domain.ledger import Ledger, Member
from feedloom.domain.records import Polling
from feedloom.domain.weeks import WEEK, weeks_between
from feedloom.store import members as stored
from feedloom.store.curation import count_pending
from feedloom.store.sources import all_sources
from feedloom.store.submissions import submissions

_LONGEST_EXCUSE_WEEKS = 520


def ledgers(site: Site) -> list[Ledger]:
    """Of every member, by name, after settling the weeks that can be."""
    if not (members := stored.current_members(site)):
        return []
    now, calendar = datetime.now(UTC), site.settings.calendar
    # Sources first: a post that a poll stores meanwhile must not be missing from what it covers.
    live: dict[int | None, list[Polling]] = defaultdict(list)
    for source in all_sources():
        entry = site.entries.get(source.key)
        if source.listed and (not entry or entry.poll) and not source.polling.gone:
            live[source.member_id].append(Polling() if source.hold else source.polling)
    for submission in submissions():
        if not submission.rejected:  # their post may be there
            live[submission.person.id].append(Polling())
    if stored.forget_misses_after(now + WEEK):
        members = stored.current_members(site)
    now = datetime.now(UTC)
    writings = stored.writings()
    found = [Ledger(member, writings[member.slug], calendar, now) for member in members]
    if count_pending():
        return found
    missed = {one.member.slug: one.newly_missed(live[one.member.id]) for one in found}
    if not any(missed.values()):
        return found
    stored.rule(missed, missed_at=now)
    return [Ledger(m, writings[m.slug], calendar, now) for m in stored.current_members(site)]


def ledger_of(site: Site, member_id: int | None) -> Ledger | None:
    return next((ledger for ledger in ledgers(site) if ledger.member.id == member_id), None)


def find_member(site: Site, name: str) -> Member:
    """By name or slug."""
    members = stored.current_members(site)
    known = {m.slug: m for m in members} | {member_key(m.name): m for m in members}
    if member := known.get(member_key(name)):
        return member
    raise FeedloomError(f"there is no member {name}; `feedloom members` lists them")


def excuse(site: Site, name: str, first: date, last: date, excused: bool) -> tuple[str, list[date]]:
    """Returns the member's name, and the weeks that hold these days."""
    member = find_member(site, name)
    calendar = site.settings.calendar
    weeks = list(weeks_between(calendar.week_of_day(first), calendar.week_of_day(last)))
    if last < first or len(weeks) > _LONGEST_EXCUSE_WEEKS:
        raise UsageError("the last day must come after the first, and within ten years of it")
    stored.rule({member.slug: weeks}, excused=excused, decided_at=datetime.now(UTC))
    return member.name, weeks
