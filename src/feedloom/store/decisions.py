"""Keeps the latest decision on each topic of each subject."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from feedloom.domain.decisions import Decision, Decisions, Role, Topic, Value
from feedloom.domain.events import EventKind
from feedloom.domain.reasons import Reason
from feedloom.store import events, models
from feedloom.store.db import bulk


def load(*topics: Topic) -> Decisions:
    """Return the decisions on these topics, or on all."""
    rows = models.Decision.objects.filter(topic__in=topics or list(Topic))
    return Decisions(
        Decision(
            Topic(topic),
            subject,
            tuple(value) if isinstance(value, list) else value,
            Role(by),
            at,
            tuple(aliases),
            reason and Reason(**reason),
        )
        for topic, subject, value, by, at, aliases, reason in rows.values_list(
            "topic", "subject", "value", "by", "at", "aliases", "reason"
        )
    )


def new(
    topic: Topic, names: Iterable[str], value: Value, by: Role, reason: Reason | None = None
) -> Decision:
    """Make a decision about the thing that has these names. Its subject comes first."""
    subject, *aliases = names
    return Decision(topic, subject, value, by, datetime.now(UTC), tuple(aliases), reason)


def dated_last(decisions: Iterable[Decision]) -> list[Decision]:
    """Date new decisions after those that they answer, even if a clock was wrong."""
    known = load()

    def dated(decision: Decision) -> Decision:
        before = known.latest((decision.subject, *decision.aliases), decision.topic, Topic.LEFT)
        earliest = before.at + timedelta(microseconds=1) if before else decision.at
        return replace(decision, at=max(decision.at, earliest))

    return list(map(dated, decisions))


def save(decisions: Iterable[Decision]) -> list[Decision]:
    """Write the decisions that are later than ours, and return them.

    This only stores them. `store.enforcement` acts on them.
    """
    rows = models.Decision.objects.values_list("topic", "subject", "id", "at")
    ours = {(topic, subject): (decision_id, at) for topic, subject, decision_id, at in rows}
    latest = {(d.topic, d.subject): d for d in sorted(decisions, key=lambda d: d.at)}
    news = {key: d for key, d in latest.items() if key not in ours or d.at > ours[key][1]}
    for decision_ids in bulk.chunks([ours[key][0] for key in news if key in ours]):
        models.Decision.objects.filter(id__in=decision_ids).delete()
    bulk.insert(
        models.Decision,
        [{name: getattr(d, name) for name in Decision.__slots__} for d in news.values()],
    )
    for topic in sorted({decision.topic for decision in news.values()}):
        events.record(EventKind.DECIDED, detail=topic.value)
    return list(news.values())


def undo_removals(subjects: Iterable[Sequence[str]], *roles: Role) -> list[Sequence[str]]:
    """Undo the removals that these roles made, of things with these names. Return those things."""
    removals = load(Topic.REMOVED)
    removed = [
        names
        for names in (subjects if removals else ())
        if (removal := removals.in_force(names, Topic.REMOVED)) and removal.by in roles
    ]
    if removed:
        save(dated_last(new(Topic.REMOVED, names, False, Role.SETTINGS) for names in removed))
    return removed


def erased_names() -> set[str]:
    """Return the ids of erased posts, and the subjects of their pages, sources and authors."""
    rows = models.Decision.objects.filter(topic__in=(Topic.ERASED, Topic.LEFT))
    return set(rows.values_list("subject", flat=True))
