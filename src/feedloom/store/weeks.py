"""What members have written, and what is settled about their weeks."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, datetime

from feedloom.domain.decisions import Topic, person_subject
from feedloom.domain.events import EventKind
from feedloom.domain.ledger import Ruling, Writing
from feedloom.domain.people import Person
from feedloom.domain.records import PostState
from feedloom.store import decisions, events, models


def misses() -> dict[int, dict[date, datetime]]:
    """Return when each miss was settled, by the member's id and by week."""
    found: dict[int, dict[date, datetime]] = defaultdict(dict)
    rows = models.Week.objects.order_by("start").values_list("member", "start", "missed_at")
    for member, week, missed_at in rows:
        found[member][week] = missed_at
    return found


def rulings(members: Iterable[Person], until: datetime) -> dict[int, dict[date, Ruling]]:
    """Return the rulings by member id and week. Skip misses after `until`, from a wrong clock."""
    ids = {person_subject(person.slug): person.id for person in members}
    missed = misses()
    found = {
        person_id: {week: Ruling(at) for week, at in missed[person_id].items() if at <= until}
        for person_id in ids.values()
    }
    for excuse in decisions.load(Topic.EXCUSED):
        owner, _, day = excuse.subject.partition("/")
        if owner in ids:
            weeks, week = found[ids[owner]], date.fromisoformat(day)
            ruling = weeks.get(week, Ruling())
            weeks[week] = replace(ruling, excused=bool(excuse.value), decided_at=excuse.at)
    return found


def writings() -> dict[int, list[Writing]]:
    """Return the members' posts that are not hidden, by the member's id."""
    found: dict[int, list[Writing]] = defaultdict(list)
    rows = models.Post.objects.filter(source__member__isnull=False)
    for member, story, uid, published, first_seen, rank, state in rows.exclude(
        state__in=("", PostState.HIDDEN)
    ).values_list("source__member", "story", "uid", "published", "first_seen", "rank", "state"):
        listed = state in (PostState.SHOWN, PostState.DUPLICATE)
        found[member].append(Writing(story or uid, published, first_seen, rank < 0, listed))
    return found


def members_with_pending_posts() -> set[int | None]:
    return set(models.Post.objects.filter(pending=True).values_list("source__member", flat=True))


def has_misses_after(moment: datetime) -> bool:
    return models.Week.objects.filter(missed_at__gt=moment).exists()


def forget_misses_after(moment: datetime) -> None:
    models.Week.objects.filter(missed_at__gt=moment).delete()


def settle(missed: Mapping[int, Iterable[date]], at: datetime) -> None:
    """Record these weeks as missed by each member, who is given by id."""
    for member, weeks in missed.items():
        for week in weeks:
            models.Week.objects.create(member_id=member, start=week, missed_at=at)
            events.record(EventKind.WEEK_MISSED, [member], str(week))
