"""Reads sources, and what is known about polling them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any

from django.db.models import Count, DateTimeField, Exists, Max, OuterRef, QuerySet

from feedloom.domain.polling import LONGEST_PAUSE
from feedloom.domain.records import Blog, Polling, Source
from feedloom.store import models
from feedloom.store.bulk import raw_rows, texts_in
from feedloom.store.database import writing

BLOG_FIELDS = tuple(field.name for field in fields(Blog))
POLLING_FIELDS = tuple(field.name for field in fields(Polling))
_OWN_FIELDS = (
    *("id", "key", "url", "given_name", "member__name", "collections", "listed", "followed"),
    *("added_by", "former_keys", "last_fetched_at", "claimed_until"),
    *("slug", "member_id", "submitted", "decided_at", "hold"),
)
_TIMES = [f.name for f in models.Source._meta.fields if isinstance(f, DateTimeField)]
_FEW = 900
_blog_values = itemgetter(*BLOG_FIELDS)
_polling_values = itemgetter(*POLLING_FIELDS)


@dataclass(frozen=True, slots=True)
class Tally:
    posts: int = 0
    latest: datetime | None = None


def all_sources() -> list[Source]:
    return as_sources(models.Source.objects.all())


def sources_by_id(ids: Collection[int] | None = None) -> dict[int, Source]:
    """With these ids, at the least."""
    if ids is None or len(ids) > _FEW:
        return {source.id: source for source in all_sources()}
    return {source.id: source for source in as_sources(models.Source.objects.filter(id__in=ids))}


def as_sources(query: QuerySet[models.Source]) -> list[Source]:
    follows = models.Follow.objects.filter(source=OuterRef("id"), active=True)
    rows = query.order_by("id").annotate(followed=Exists(follows))
    columns = (*_OWN_FIELDS, *BLOG_FIELDS, *POLLING_FIELDS)
    return [
        _source(dict(zip(columns, row, strict=True)))
        for row in raw_rows(rows.values_list(*columns))
    ]


def _source(row: dict[str, Any]) -> Source:
    for name in _TIMES:
        row[name] = row[name] and row[name].replace(tzinfo=UTC)
    return Source(
        id=row["id"],
        key=row["key"],
        url=row["url"],
        given_name=row["given_name"],
        member=row["member__name"] or "",
        collections=texts_in(row["collections"]),
        listed=row["listed"],
        followed=bool(row["followed"]),
        added_by=row["added_by"],
        former_keys=texts_in(row["former_keys"]),
        last_fetched_at=row["last_fetched_at"],
        claimed_until=row["claimed_until"],
        slug=row["slug"],
        member_id=row["member_id"],
        submitted=row["submitted"],
        decided_at=row["decided_at"],
        hold=row["hold"],
        blog=Blog(*_blog_values(row)),
        polling=Polling(*_polling_values(row)),
    )


def claim(source: Source, now: datetime, until: datetime) -> bool:
    """Send a source to the back of the queue. False if another process has just taken it."""
    with writing():
        row = models.Source.objects.filter(id=source.id, last_fetched_at=source.last_fetched_at)
        return bool(row.update(last_fetched_at=now, claimed_until=until))


def release(source_ids: Iterable[int]) -> None:
    with writing():
        models.Source.objects.filter(id__in=source_ids).update(claimed_until=None)


def tallies() -> dict[int, Tally]:
    rows = models.Post.objects.values_list("source").annotate(Count("id"), Max("published"))
    return {source: Tally(posts, latest) for source, posts, latest in rows}


def known_digests(source: Source) -> frozenset[str]:
    return frozenset(models.Post.objects.filter(source=source.id).values_list("digest", flat=True))


def pauses() -> dict[str, datetime]:
    now = datetime.now(UTC)  # a pause longer than any may be is from a clock that was wrong
    current = models.Pause.objects.filter(until__gt=now, until__lte=now + LONGEST_PAUSE)
    return dict(current.values_list("host", "until"))


def save_pauses(hosts: Mapping[str, datetime]) -> None:
    with writing():
        models.Pause.objects.filter(until__lte=datetime.now(UTC)).delete()
        for host, until in hosts.items():
            models.Pause.objects.update_or_create(host=host, defaults={"until": until})
