"""The blogs that members submit, and the sources that those become."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime

import msgspec
from django.db.models import Q

from feedloom.domain.addresses import source_key
from feedloom.domain.events import EventKind
from feedloom.domain.people import Preview, Submission
from feedloom.domain.records import Source, SubscriptionKind
from feedloom.store import events, markers, models, sources, subscriptions
from feedloom.store.db import bulk
from feedloom.store.db.transactions import writing
from feedloom.store.people import as_person


def submissions(member: int | None = None) -> list[Submission]:
    """Return the submissions, oldest first, including the rejected ones."""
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


def accept(submission: Submission, known: Source | None, now: datetime) -> Source:
    """Write a submission as its member's source, reusing the `known` source if there is one."""
    preview = submission.preview
    row, _ = models.Source.objects.update_or_create(
        key=known.key if known else source_key(preview.url),
        defaults={**asdict(preview.blog), "url": preview.url, "member_id": submission.person.id},
    )
    sources.restart_polling([row.id], fetch_url=preview.fetch_url, first_read_at=row.first_read_at)
    drop(submission)
    categorise(row.id, submission.collections, now)
    return sources.sources_by_id([row.id])[row.id]


def categorise(source_id: int, collections: Sequence[str], now: datetime) -> None:
    subscriptions.subscribe(SubscriptionKind.MEMBER, {source_id: ("", collections)}, now)
    markers.drop(markers.RECONCILED)  # Its listing and its rules must be worked out again.
    events.record(EventKind.SOURCE_EDITED, [source_id])


def sources_holding(link_keys: Sequence[str]) -> list[int]:
    """Return the source id of each post that has one of these links."""
    return [
        source
        for some in bulk.chunks(link_keys)
        for source in models.Post.objects.filter(link_key__in=some).values_list("source", flat=True)
    ]
