"""Publishing's place in the event log: up to which withdrawal of a post the public site is."""

from feedloom.domain.events import EventKind
from feedloom.store import events, markers
from feedloom.store.db.transactions import writing


def latest_withdrawal() -> int:
    return events.latest([EventKind.POST_WITHDRAWN])


def has_unpublished_withdrawal() -> bool:
    return latest_withdrawal() > _published()


def note_published(withdrawal: int) -> None:
    if withdrawal > _published():
        with writing():
            markers.put(markers.PUBLISHED, str(withdrawal))


def _published() -> int:
    return int(markers.get(markers.PUBLISHED) or 0)
