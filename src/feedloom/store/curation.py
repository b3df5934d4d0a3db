"""The posts that wait to be judged, the posts that they may be copies of, and the verdicts."""

from collections import namedtuple
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from django.db.models import Q, QuerySet

from feedloom.domain.links import link_key
from feedloom.domain.stories import Copy
from feedloom.domain.verdicts import Decisions, Verdict
from feedloom.store import bulk, models
from feedloom.store.database import writing
from feedloom.store.sources import sources_by_id

_Row = namedtuple(
    "_Row",
    "id source title link_key canonical_url text_key words teaser excerpt published dated "
    "first_seen title_hash stem_hash digest url author tags hidden revision uid slug story "
    "by_author apart added_tags held",
)


@dataclass(slots=True)
class Case:
    """A post under judgement."""

    copy: Copy
    title_hashes: tuple[str | None, ...]
    digest: str
    url: str
    author: str
    tags: tuple[str, ...]
    decisions: Decisions
    revision: str
    uid: str
    slug: str | None
    story: str | None
    collections: tuple[str, ...] = ()


def count_pending() -> int:
    return models.Post.objects.filter(pending=True).count()


def see_again_unjudged(now: datetime) -> None:
    """Which server a killed sync heard from first must not decide whose copy leads."""
    unjudged = models.Post.objects.filter(pending=True, uid="", dated=True, archived=False)
    if unjudged.exists():
        with writing():
            unjudged.update(first_seen=now)


def pending_cases(most: int) -> list[Case]:
    """Oldest first, in an order that does not depend on which server answered first."""
    waiting = models.Post.objects.filter(pending=True).order_by("published", "digest", "source")
    return _cases(waiting[:most])


def related_cases(cases: Sequence[Case]) -> list[Case]:
    """The other posts with a title like theirs, and the rest of the stories of both."""
    hashes = list({key for case in cases for key in case.title_hashes if key})
    numbers = {case.copy.number for case in cases}
    stories = {case.story for case in cases}
    related = set()
    for column in ("title_hash", "stem_hash"):
        for number, story, uid in bulk.rows_where(models.Post, column, hashes, "id, story, uid"):
            if uid:
                related.add(number)
                stories.add(story)
    for some in bulk.chunks(list(filter(None, stories))):
        related.update(_named(Q(story__in=some)).values_list("id", flat=True))
    return [
        case
        for ids in bulk.chunks(sorted(related - numbers))
        for case in _cases(models.Post.objects.filter(id__in=ids).order_by("id"))
    ]


def _named(condition: Q) -> QuerySet[models.Post]:
    return models.Post.objects.filter(condition).exclude(uid="")


def taken_slugs(slugs: Iterable[str]) -> set[str | None]:
    return {slug for (slug,) in bulk.rows_where(models.Post, "slug", list(slugs), "slug")}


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


def _cases(query: QuerySet[models.Post]) -> list[Case]:
    rows = list(map(_Row._make, bulk.raw_rows(query.values_list(*_Row._fields))))
    sources = sources_by_id({row.source for row in rows})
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
                published=row.published.replace(tzinfo=UTC),
                dated=row.dated,
                first_seen=row.first_seen.replace(tzinfo=UTC),
                lost_title=None if row.revision else (row.title_hash, row.stem_hash or ""),
            ),
            title_hashes=(row.title_hash, row.stem_hash),
            digest=row.digest,
            url=row.url,
            author=row.author,
            tags=bulk.texts_in(row.tags, row.added_tags),
            decisions=Decisions(row.hidden, row.by_author, row.apart, row.held),
            revision=row.revision,
            uid=row.uid,
            slug=row.slug,
            story=row.story,
        )
        for row in rows
    ]
