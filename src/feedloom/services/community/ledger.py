"""The community's weekly ledger."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime

from feedloom.config.site import Site
from feedloom.domain.decisions import Role, Topic, week_subject
from feedloom.domain.errors import FeedloomError, UsageError
from feedloom.domain.ledger import Ledger, Member, Ruling
from feedloom.domain.people import Person, member_key
from feedloom.domain.records import Polling
from feedloom.domain.weeks import WEEK, weeks_between
from feedloom.services.decisions import decide
from feedloom.store import decisions, weeks
from feedloom.store.db.transactions import writing
from feedloom.store.people import current_members
from feedloom.store.sources import all_sources
from feedloom.store.submissions import submissions

_LONGEST_EXCUSE_WEEKS = 520


def ledgers(site: Site) -> list[Ledger]:
    """Return every member's ledger, by name, with the misses that `settle_weeks` would record."""
    return _survey(site, current_members(site))[0]


def ledger_of(site: Site, member_id: int | None) -> Ledger | None:
    found, _ = _survey(site, [one for one in current_members(site) if one.id == member_id])
    return found[0] if found else None


def settle_weeks(site: Site) -> None:
    """Record the misses that the feeds now show, before a late post can arrive."""
    from_a_wrong_clock = datetime.now(UTC) + WEEK
    if _survey(site, current_members(site))[1] or weeks.has_misses_after(from_a_wrong_clock):
        with writing():
            weeks.forget_misses_after(from_a_wrong_clock)
            weeks.settle(_survey(site, current_members(site))[1], datetime.now(UTC))


def _survey(site: Site, people: Sequence[Person]) -> tuple[list[Ledger], dict[int, list[date]]]:
    """Return these people's ledgers, and which of their misses are not recorded yet."""
    if not people:
        return [], {}
    # The order matters: a post that a poll stores meanwhile must be in what that poll covers.
    blogs, undecided = _live_blogs(site), weeks.members_with_pending_posts()
    now, calendar = datetime.now(UTC), site.settings.calendar
    writings, rulings = weeks.writings(), weeks.rulings(people, until=now + WEEK)
    bios = {member_key(member.name): member.bio for member in site.settings.members}
    found, missed = [], {}
    for person in sorted(people, key=lambda person: person.key):
        bio = bios.get(person.key, "") if person.bio is None else person.bio
        settled = rulings[person.id]
        member = Member(person.name, person.slug, person.joined, bio, settled, person.id)
        ledger = Ledger(member, writings[person.id], calendar, now)
        if person.id not in undecided and (new := ledger.newly_missed(blogs[person.id])):
            missed[person.id] = new
            settled |= {week: replace(settled.get(week, Ruling()), missed_at=now) for week in new}
        found.append(ledger)
    return found, missed


def _live_blogs(site: Site) -> dict[int | None, list[Polling]]:
    """Return the polling state of each member's live blogs, by the member's id.

    A blog that is held or not yet approved may have a post that we lack, so it covers no week.
    """
    live: dict[int | None, list[Polling]] = defaultdict(list)
    for source in all_sources():
        entry = site.entries.get(source.key)
        stopped = source.polling.gone or source.rejected or (entry and not entry.poll)
        if source.listed and not stopped:
            live[source.member_id].append(Polling() if source.hold else source.polling)
    for submission in submissions():
        if not submission.rejected:
            live[submission.person.id].append(Polling())
    return live


def find_member(site: Site, name: str) -> Person:
    """Find a current member by name or slug."""
    members = current_members(site)
    known = {one.slug: one for one in members} | {one.key: one for one in members}
    if member := known.get(member_key(name)):
        return member
    raise FeedloomError(f"there is no member {name}; `feedloom members` lists them")


def excuse(site: Site, name: str, first: date, last: date, excused: bool) -> tuple[str, list[date]]:
    """Record or undo an excuse. Return the member's name, and the weeks that hold these days."""
    member = find_member(site, name)
    calendar = site.settings.calendar
    span = list(weeks_between(calendar.week_of_day(first), calendar.week_of_day(last)))
    if last < first or len(span) > _LONGEST_EXCUSE_WEEKS:
        raise UsageError("the last day must come after the first, and within ten years of it")
    subjects = (week_subject(member.slug, week) for week in span)
    decide(site, [decisions.new(Topic.EXCUSED, [one], excused, Role.ORGANISER) for one in subjects])
    return member.name, span
