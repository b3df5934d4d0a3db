"""Reads sources, and what is known about polling them."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import UTC, datetime

from django.db.models import Count, Max, QuerySet

from feedloom.domain.records import Blog, Polling, Source
from feedloom.store import models
from feedloom.store.database import writing

BLOG_FIELDS = tuple(field.name for field in fields(Blog))
POLLING_FIELDS = tuple(field.name for field in fields(Polling))


@dataclass(frozen=True, slots=True)
class Tally:
    posts: int = 0
    latest: datetime | None = None


def all_sources() -> list[Source]:
    return as_sources(models.Source.objects.all())


def sources_by_id() -> dict[int, Source]:
    return {source.id: source for source in all_sources()}


def as_sources(query: QuerySet[models.Source]) -> list[Source]:
    own = ("id", "key", "url", "given_name", "member__name", "collections", "listed")
    rows = query.order_by("id").values_list(
        *own, "former_keys", "last_fetched_at", *BLOG_FIELDS, *POLLING_FIELDS
    )
    return [
        Source(
            id=number,
            key=key,
            url=url,
            given_name=name,
            member=member or "",
            collections=tuple(collections),
            listed=listed,
            former_keys=tuple(former_keys),
            last_fetched_at=fetched,
            blog=Blog(*rest[: len(BLOG_FIELDS)]),
            polling=Polling(*rest[len(BLOG_FIELDS) :]),
        )
        for number, key, url, name, member, collections, listed, former_keys, fetched, *rest in rows
    ]


def tallies() -> dict[int, Tally]:
    rows = models.Post.objects.values_list("source").annotate(Count("id"), Max("published"))
    return {source: Tally(posts, latest) for source, posts, latest in rows}


def known_digests(source: Source) -> frozenset[str]:
    return frozenset(models.Post.objects.filter(source=source.id).values_list("digest", flat=True))


def pauses() -> dict[str, datetime]:
    current = models.Pause.objects.filter(until__gt=datetime.now(UTC))
    return dict(current.values_list("host", "until"))


def save_pauses(hosts: Mapping[str, datetime]) -> None:
    with writing():
        models.Pause.objects.filter(until__lte=datetime.now(UTC)).delete()
        for host, until in hosts.items():
            models.Pause.objects.update_or_create(host=host, defaults={"until": until})
