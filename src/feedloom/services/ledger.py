"""The community's weekly ledger."""

from collections import defaultdict
from datetime import UTC, date, datetime

from feedloom.config.site import Site
from feedloom.domain.errors import FeedloomError, UsageError
from feedloom.domain.ledger import Ledger
from feedloom.domain.records import Polling
from feedloom.domain.text import one_line
from feedloom.domain.weeks import weeks_between
from feedloom.store import members as stored
from feedloom.store.curation import count_pending
from feedloom.store.sources import all_sources

_LONGEST_EXCUSE_WEEKS = 520


def ledgers(site: Site) -> list[Ledger]:
    """Of every member, by name, after settling the weeks that can be."""
    if not (members := stored.current_members(site)):
        return []
    now, calendar = datetime.now(UTC), site.settings.calendar
    # Sources first: a post that a poll stores meanwhile must not be missing from what it covers.
    live: dict[str, list[Polling]] = defaultdict(list)
    for source in all_sources():
        if (entry := site.entries.get(source.key)) and entry.poll and not source.polling.gone:
            live[source.member].append(source.polling)
    writings = stored.writings()
    found = [Ledger(member, writings[member.slug], calendar, now) for member in members]
    if count_pending():
        return found
    missed = {one.member.slug: one.newly_missed(live[one.member.name]) for one in found}
    if not any(missed.values()):
        return found
    stored.rule(missed, missed_at=now)
    return [Ledger(m, writings[m.slug], calendar, now) for m in stored.current_members(site)]


def excuse(site: Site, name: str, first: date, last: date, excused: bool) -> tuple[str, list[date]]:
    """Returns the member's name, and the weeks that hold these days."""
    wanted = one_line(name).casefold()
    members = stored.current_members(site)
    member = ({m.slug: m for m in members} | {m.name.casefold(): m for m in members}).get(wanted)
    if member is None:
        raise FeedloomError(f"there is no member {name}; `feedloom members` lists them")
    calendar = site.settings.calendar
    weeks = list(weeks_between(calendar.week_of_day(first), calendar.week_of_day(last)))
    if last < first or len(weeks) > _LONGEST_EXCUSE_WEEKS:
        raise UsageError("the last day must come after the first, and within ten years of it")
    stored.rule({member.slug: weeks}, excused=excused, decided_at=datetime.now(UTC))
    return member.name, weeks
