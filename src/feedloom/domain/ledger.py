"""Works out who wrote in which week. A week in which a blog could not be read is never a miss."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from enum import StrEnum

from feedloom.domain.records import Polling
from feedloom.domain.weeks import WEEK, Calendar, weeks_between

ACTIVE_WEEKS = 4
_STILL_FRESH = timedelta(days=14)


class WeekState(StrEnum):
    POSTED = "posted"
    DUE = "due"
    MISSED = "missed"
    UNKNOWN = "unknown"
    EXCUSED = "excused"


@dataclass(frozen=True, slots=True)
class Writing:
    """A member's post that is not hidden."""

    story: str  # This is the post's uid if it has no copies.
    published: datetime
    first_seen: datetime
    undated_backlog: bool = False
    listed: bool = True  # It is shown or merged. If not, a change of settings may yet make it so.


@dataclass(frozen=True, slots=True)
class Ruling:
    """What has been settled about one week of one member."""

    missed_at: datetime | None = None
    excused: bool = False
    decided_at: datetime | None = None  # This is when it was excused, or that was undone.


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    slug: str
    joined: date
    bio: str = ""
    rulings: Mapping[date, Ruling] = field(default_factory=dict)
    id: int = 0  # This is the row, in this database only.


class Ledger:
    """One member's weeks, as of `now`."""

    def __init__(
        self, member: Member, writings: Iterable[Writing], calendar: Calendar, now: datetime
    ) -> None:
        self.member = member
        self.first_week = calendar.week_of_day(member.joined)
        self.this_week = calendar.week_of(now)
        self._calendar, self._now = calendar, now
        self._stories: dict[date, list[str]] = defaultdict(list)
        self._in_doubt: set[date] = set()
        self._undated_until: datetime | None = None
        # An excuse from before `week_starts` changed goes to the week that has most of its days.
        decided = sorted(
            (r.decided_at, day, r.excused) for day, r in member.rulings.items() if r.decided_at
        )
        self._excused = {calendar.week_of_day(day + WEEK / 2): yes for _, day, yes in decided}
        counted = set()
        # Posts are counted in the order seen, so a later copy never moves one to another week.
        for writing in sorted(writings, key=lambda w: (w.first_seen, w.published, w.story)):
            if writing.undated_backlog:
                self._undated_until = writing.first_seen
            if not writing.listed:
                self._in_doubt.add(calendar.week_of(writing.published))
            elif writing.story not in counted:
                counted.add(writing.story)
                if week := self._week_for(writing):
                    self._stories[week].append(writing.story)

    def _week_for(self, writing: Writing) -> date | None:
        if writing.undated_backlog:
            return None
        week = self._calendar.week_of(writing.published)
        missed_at = self._ruling(week).missed_at
        if missed_at is None or writing.first_seen <= missed_at:
            return week
        fresh = writing.first_seen - writing.published < _STILL_FRESH
        return self._calendar.week_of(writing.first_seen) if fresh else None

    def _ruling(self, week: date) -> Ruling:
        return self.member.rulings.get(week) or Ruling()

    def stories(self, week: date) -> Sequence[str]:
        return self._stories.get(week, ())

    def week_of_story(self, story: str) -> date | None:
        return next((week for week, stories in self._stories.items() if story in stories), None)

    def state(self, week: date) -> WeekState:
        if self.stories(week):
            return WeekState.POSTED
        if self._excused.get(week):
            return WeekState.EXCUSED
        if week >= self.this_week:
            return WeekState.DUE
        return WeekState.MISSED if self._ruling(week).missed_at else WeekState.UNKNOWN

    def streak(self, week: date) -> int:
        """Count the weeks with a post since the last miss. Other weeks do not break a streak."""
        run = 0
        for state in map(self.state, weeks_between(self.first_week, min(week, self.this_week))):
            run = 0 if state is WeekState.MISSED else run + (state is WeekState.POSTED)
        return run

    @property
    def active(self) -> bool:
        return any(self.stories(self.this_week - back * WEEK) for back in range(ACTIVE_WEEKS))

    def newly_missed(self, live_blogs: Sequence[Polling]) -> list[date]:
        """Return the weeks without a post that every blog is now known to cover in full."""
        spans = [(blog.covered_since, blog.read_at) for blog in live_blogs]
        known = [(since, until) for since, until in spans if since and until]
        if not known or len(known) < len(spans) or any(until > self._now for _, until in known):
            return []
        since, until = max(since for since, _ in known), min(until for _, until in known)
        # An undated post may belong to any week before it was seen.
        since = max(since, self._undated_until or since)
        last = min(self._calendar.week_of(until), self.this_week) - WEEK
        return [
            week
            for week in weeks_between(self.first_week, last)
            if since < self._calendar.start(week)
            and not (self.stories(week) or week in self._in_doubt or self._ruling(week).missed_at)
        ]


def coverage(
    covered_since: datetime | None,
    dates: Sequence[datetime | None],
    overlaps: bool,
    read_before: datetime | None,
) -> datetime | None:
    """Return since when we hold every post of a blog, after reading a feed with these dates.

    `overlaps` says that the feed has a post that we held. If it has none, it may have dropped some
    that we never saw.
    """
    if not dates:
        return covered_since
    stated = list(filter(None, dates))
    if not stated:
        return None
    # The oldest is found by position, since a pinned or edited post's date says nothing of the
    # rest.
    oldest = stated[0] if stated[-1] == max(stated) else stated[-1]
    joins_on = overlaps or (read_before is not None and oldest <= read_before)
    return min(oldest, covered_since) if covered_since and joins_on else oldest
