"""The posts that wait to be judged, the posts that they may be copies of, and the verdicts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from feedloom.domain.links import link_key
from feedloom.domain.records import Source
from feedloom.domain.stories import Copy
from feedloom.domain.verdicts import Decisions, Verdict
from feedloom.store import bulk, models


@dataclass(slots=True)
class Case:
    """A post under judgement."""

    copy: Copy
    title_hashes: tuple[str | None, ...]
    digest: str
    url: str
    author: str
    tags: list[str]
    decisions: Decisions
    revision: str
    uid: str
    slug: str | None
    story: str | None
    collections: tuple[str, ...] = ()


def count_pending() -> int:
    return models.Post.objects.filter(pending=True).count()


def pending_cases(sources: Mapping[int, Source], most: int) -> list[Case]:
    """Oldest first, in an order that does not depend on which server answered first."""
    waiting = models.Post.objects.filter(pending=True).order_by("published", "digest", "source")
    return _cases(waiting[:most], sources)


def related_cases(cases: Sequence[Case], sources: Mapping[int, Source]) -> list[Case]:
    """The other posts with a title like theirs, and the rest of the stories of both."""
    hashes = list({key for case in cases for key in case.title_hashes if key})
    numbers = {case.copy.number for case in cases}
    stories = {case.story for case in cases}
    related = set()
    for some in bulk.chunks(hashes):
        alike = _named(Q(title_hash__in=some) | Q(stem_hash__in=some))
        for number, story in alike.values_list("id", "story"):
            related.add(number)
            stories.add(story)
    for some in bulk.chunks(list(filter(None, stories))):
        related.update(_named(Q(story__in=some)).values_list("id", flat=True))
    return [
        case
        for ids in bulk.chunks(sorted(related - numbers))
        for case in _cases(models.Post.objects.filter(id__in=ids).order_by("id"), sources)
    ]


def _named(condition: Q) -> QuerySet[models.Post]:
    return models.Post.objects.filter(condition).exclude(uid="")


def taken_slugs(slugs: Iterable[str]) -> set[str | None]:
    return {
        slug
        for some in bulk.chunks(list(slugs))
        for slug in models.Post.objects.filter(slug__in=some).values_list("slug", flat=True)
    }


def save_verdicts(judged: Iterable[tuple[Case, Verdict]], settled: set[int]) -> None:
    """Only the `settled` posts stop waiting: the others have yet to look for their copies."""
    rows = [
        {
            "id": case.copy.number,
            "uid": case.uid,
            "slug": case.slug,
            "story": case.story,
            "state": verdict.state.value,
            "reason": verdict.reason,
            "collections": case.collections,
        }
        for case, verdict in judged
    ]
    bulk.update(models.Post, [row | {"pending": False} for row in rows if row["id"] in settled])
    bulk.update(models.Post, [row for row in rows if row["id"] not in settled])


def _cases(query: QuerySet[models.Post], sources: Mapping[int, Source]) -> list[Case]:
    rows = query.values_list(
        *("id", "source", "title", "link_key", "canonical_url", "text_key", "words", "teaser"),
        *("excerpt", "published", "dated", "first_seen", "title_hash", "stem_hash"),
        *("digest", "url", "author", "tags", "hidden", "revision", "uid", "slug", "story"),
        *("by_author", "apart", "added_tags", "held"),
        named=True,
    )
    return [
        Case(
            copy=Copy(
                number=row.id,
                source=sources[row.source],
                title=row.title,
                link=row.link_key,
                canonical=row.canonical_url and link_key(row.canonical_url),
                text=row.text_key,
                words=row.words,
                teaser=row.teaser,
                excerpt=row.excerpt,
                published=row.published,
                dated=row.dated,
                first_seen=row.first_seen,
                lost_title=None if row.revision else (row.title_hash, row.stem_hash or ""),
            ),
            title_hashes=(row.title_hash, row.stem_hash),
            digest=row.digest,
            url=row.url,
            author=row.author,
            tags=row.tags + row.added_tags,
            decisions=Decisions(row.hidden, row.by_author, row.apart, row.held),
            revision=row.revision,
            uid=row.uid,
            slug=row.slug,
            story=row.story,
        )
        for row in rows
    ]
