"""An organiser's word on a feed that may have changed hands."""

from datetime import datetime

from django.db.models import QuerySet

from feedloom.domain.records import Source
from feedloom.store import markers, models
from feedloom.store.database import writing


def release(source: Source) -> None:
    """Its next poll, which now finds posts that we trust, takes its new title and address."""
    with writing():
        _held(source).update(held=False, pending=True)
        row = models.Source.objects.filter(id=source.id)
        row.update(hold="", etag="", last_modified="", body_digest="", checked_at=None, gone=False)
        markers.note_decision()


def refuse(source: Source, now: datetime) -> None:
    """Its old posts stay. The new ones are hidden, and it is polled no more."""
    with writing():
        _held(source).update(hidden=True, decided_at=now, pending=True)
        models.Source.objects.filter(id=source.id).exclude(hold="").update(
            gone=True, failing_since=now, error=f"an organiser stopped it, as {source.hold}"
        )
        markers.note_decision()


def _held(source: Source) -> QuerySet[models.Post]:
    return models.Post.objects.filter(source=source.id, held=True).exclude(hidden=True)
