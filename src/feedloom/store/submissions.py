"""The blogs that members submit, and the sources that those become."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import datetime

import msgspec
from django.db.models import Q

from feedloom.domain.accounts import Preview, Submission
from feedloom.domain.addresses import source_key
from feedloom.domain.records import Polling, Source
from feedloom.store import bulk, markers, models
from feedloom.store.accounts import as_person
from feedloom.store.database import writing


def submissions(member: int | None = None) -> list[Submission]:
    """Oldest first, the rejected ones too."""
    rows = models.Submission.objects.filter(Q(member=member) if member else Q())
    return [
        Submission(
            id=row.id,
            person=as_person(row.member),
            preview=msgspec.convert(row.preview, Preview),
            collections=tuple(row.collections),
            submitted_at=row.submitted_at,
            rejected=row.rejected,
            note=row.note,
        )
        for row in rows.select_related("member").order_by("id")
    ]


def submit(member: int, preview: Preview, collections: Sequence[str], now: datetime) -> None:
    models.Submission.objects.create(
        member_id=member,
        preview=msgspec.to_builtins(preview),
        collections=list(collections),
        submitted_at=now,
    )


def reject(submission: Submission, note: str) -> None:
    with writing():
        models.Submission.objects.filter(id=submission.id).update(rejected=True, note=note)


def drop(submission: Submission) -> None:
    with writing():
        models.Submission.objects.filter(id=submission.id).delete()


def accept(submission: Submission, known: Source | None, now: datetime) -> int:
    """List it, as the source that is `known` already if there is one. Returns the source's id."""
    preview = submission.preview
    row, _ = models.Source.objects.update_or_create(
        key=known.key if known else source_key(preview.url),
        defaults={
            **asdict(preview.blog),
            **asdict(
                Polling(
                    fetch_url=preview.fetch_url,
                    first_read_at=known.polling.first_read_at if known else None,
                )
            ),
            "url": preview.url,
            "member_id": submission.person.id,
            "submitted": True,
            "listed": True,
            "ever_listed": True,
        },
    )
    drop(submission)
    change([row.id], now, collections=list(submission.collections))
    models.Post.objects.filter(source=row.id).update(ever_listed=True)
    return row.id


def change(source_ids: Iterable[int], now: datetime, **values: object) -> None:
    """Of submitted sources, whose posts are then judged again."""
    with writing():
        rows = models.Source.objects.filter(id__in=source_ids, submitted=True)
        rows.update(decided_at=now, **values)
        models.Post.objects.filter(source__in=rows).update(pending=True)
        markers.note_decision()


def sources_holding(link_keys: Sequence[str]) -> list[int]:
    """A source's id for each of its posts that has one of these links."""
    return [
        source
        for some in bulk.chunks(link_keys)
        for source in models.Post.objects.filter(link_key__in=some).values_list("source", flat=True)
    ]
