"""Reads posts."""

from collections.abc import Iterable, Iterator
from itertools import islice

from django.db.models import QuerySet

from feedloom.domain.records import Enclosure, Post, PostState
from feedloom.store import models
from feedloom.store.sources import sources_by_id

_BODIES_AT_ONCE = 200


def newest_first() -> QuerySet[models.Post]:
    return models.Post.objects.exclude(uid="").order_by("-rank", "uid")


def list_posts(*states: PostState, limit: int | None = None) -> list[Post]:
    """In any of these states; in any at all if none is given."""
    query = newest_first().filter(state__in=states) if states else newest_first()
    return as_posts(query[:limit])


def count_posts(*states: PostState) -> int:
    return (newest_first().filter(state__in=states) if states else newest_first()).count()


def as_posts(query: QuerySet[models.Post]) -> list[Post]:
    rows = list(
        query.values_list(
            *("id", "uid", "slug", "source", "title", "title_key", "url", "author", "published"),
            *("updated", "first_seen", "dated", "rank", "tags", "language", "image", "enclosures"),
            *("excerpt", "words", "teaser", "revision", "state", "reason", "story"),
            named=True,
        )
    )
    sources = sources_by_id()
    return [
        Post(
            number=row.id,
            id=row.uid,
            slug=row.slug or "",
            source=sources[row.source],
            title=row.title,
            titled=bool(row.title_key),
            url=row.url,
            own_author=row.author,
            published=row.published,
            updated=row.updated,
            first_seen=row.first_seen,
            dated=row.dated,
            rank=row.rank,
            tags=tuple(row.tags),
            language=row.language,
            image=row.image,
            enclosures=tuple(Enclosure(**file) for file in row.enclosures),
            excerpt=row.excerpt,
            words=row.words,
            teaser=row.teaser,
            revision=row.revision,
            state=PostState(row.state),
            reason=row.reason,
            story=row.story or "",
        )
        for row in rows
    ]


def with_html(posts: Iterable[Post]) -> Iterator[tuple[Post, str]]:
    remaining = iter(posts)
    while some := list(islice(remaining, _BODIES_AT_ONCE)):
        bodies = models.Body.objects.filter(post__in=[post.number for post in some])
        html = dict(bodies.values_list("post", "html"))
        yield from ((post, html[post.number]) for post in some)


def html_of(number: int) -> str:
    return models.Body.objects.values_list("html", flat=True).get(post=number)
