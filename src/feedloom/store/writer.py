"""Stores the outcomes of polls. A feed's posts and its validators commit together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F, Max

from feedloom.domain.dating import believable_until, date_post
from feedloom.domain.edits import Stored, edited, revision
from feedloom.domain.identity import Known, identify
from feedloom.domain.ledger import coverage
from feedloom.domain.records import Feed, Item, Keys, Outcome, Source
from feedloom.domain.stories import title_keys
from feedloom.domain.takeovers import suspicion
from feedloom.store import bulk, models
from feedloom.store.database import writing
from feedloom.store.sources import BLOG_FIELDS, POLLING_FIELDS

Row = dict[str, Any]
STORED_FIELDS = [part.name for part in fields(Stored)]


@dataclass(slots=True)
class Changes:
    new_titles: list[str] = field(default_factory=list)
    updated: int = 0


def store_outcomes(outcomes: Sequence[Outcome], moderated: bool = True) -> list[Changes]:
    """Posts are matched in here, under the write lock: another sync may be storing them too.

    Unless `moderated`, nobody could release a post, and so none is held.
    """
    with writing():
        rows = models.Source.objects.filter(id__in=[outcome.source.id for outcome in outcomes])
        urls = dict(rows.values_list("id", "url"))
        # The reply from an address that was changed meanwhile belongs to nobody.
        current = [o for o in outcomes if urls.get(o.source.id) == o.source.url]
        known = known_posts([o.source.id for o in current if o.feed])
        batch = _Batch(moderated)
        changes = {o.source.id: batch.add(o, o.feed, known[o.source.id]) for o in current if o.feed}
        batch.write()
        _save_sources([_distrusted(o) if batch.is_held(o) else o for o in current])
        bulk.update(models.Source, [{"id": n, "hold": why} for n, why in batch.holds.items()])
        bulk.update(
            models.Source, [{"id": n, "covered_since": c} for n, c in batch.covered.items()]
        )
    return [changes.get(outcome.source.id) or Changes() for outcome in outcomes]


def known_posts(source_ids: Sequence[int]) -> dict[int, list[Known]]:
    """By source, oldest first."""
    known: dict[int, list[Known]] = defaultdict(list)
    rows = models.Post.objects.filter(source__in=source_ids).order_by("id")
    for source, digest, number, guids, links, *keys in rows.values_list(
        *("source", "digest", "id", "former_guids", "former_links"),
        *("guid_key", "link_key", "title_key", "date_key", "text_key"),
    ):
        known[source].append(Known(number, Keys(*keys), tuple(guids), tuple(links), digest))
    return known


def insert_posts(rows: Sequence[Row]) -> None:
    """Each row has `html` too, and a digest that no other of its source's rows has."""
    if rows:
        bodies = {(row["source_id"], row["digest"]): row.pop("html") for row in rows}
        last = models.Post.objects.aggregate(last=Max("id"))["last"] or 0
        bulk.insert(models.Post, rows)
        inserted = models.Post.objects.filter(id__gt=last).values_list("id", "source", "digest")
        bulk.insert(models.Body, [{"post_id": n, "html": bodies[s, d]} for n, s, d in inserted])


class _Edit(NamedTuple):
    post: Known
    item: Item
    seen: datetime
    changes: Changes


class _Batch:
    def __init__(self, moderated: bool) -> None:
        self._moderated = moderated
        self.holds: dict[int, str] = {}  # by source, of those that are or were held
        self.covered: dict[int, datetime | None] = {}  # by source
        self._new: list[Row] = []
        self._edits: list[_Edit] = []

    def add(self, outcome: Outcome, feed: Feed, stored: list[Known]) -> Changes:
        unchanged = {post.digest: post.keys for post in stored}
        items: dict[Keys, Item | None] = {}
        for item in feed.items:
            if isinstance(item, Item):
                items.setdefault(item.keys, item)
            elif item in unchanged:
                items[unchanged[item]] = None
        changes = Changes()
        backlog = outcome.source.polling.first_read_at is None
        matches = identify(items, stored)
        covered = coverage(
            outcome.source.polling.covered_since,
            [datetime.fromisoformat(keys.date) if keys.date else None for keys in items],
            overlaps=any(matches.values()),
            read_before=outcome.source.polling.read_at,
        )
        hold = self._hold(outcome, stored, matches.values())
        if not hold:
            self.covered[outcome.source.id] = None if feed.cut_off else covered
        for position, (keys, post) in enumerate(matches.items()):
            if (given := items[keys]) and post:
                self._edits.append(_Edit(post, given, outcome.started_at, changes))
            elif given:
                row = new_row(outcome.source, given, position, outcome.started_at, backlog)
                self._new.append(row | {"held": bool(hold)})
                changes.new_titles.append(given.title)
        return changes

    def _hold(self, outcome: Outcome, stored: list[Known], matches: Iterable[Known | None]) -> str:
        source = outcome.source
        if not (self._moderated and source.listed and stored and (why := suspicion(outcome))):
            return ""
        held = set(
            models.Post.objects.filter(source=source.id, held=True).values_list("id", flat=True)
        )
        trusted = any(post and post.number not in held for post in matches)
        self.holds[source.id] = "" if trusted else why
        return self.holds[source.id]

    def is_held(self, outcome: Outcome) -> bool:
        return bool(self.holds.get(outcome.source.id, outcome.source.hold))

    def write(self) -> None:
        insert_posts(self._new)
        for edits in bulk.chunks(self._edits):
            self._update(edits)

    def _update(self, edits: Sequence[_Edit]) -> None:
        stored = models.Post.objects.filter(id__in=[edit.post.number for edit in edits])
        rows = stored.annotate(html=F("body__html"))
        before = {
            r[0]: r[1:] for r in rows.values_list("id", "revision", "updated", *STORED_FIELDS)
        }
        posts, bodies = [], []
        for post, item, seen, changes in edits:
            old_revision, updated, *kept = before[post.number]
            best = edited(Stored(*kept), item)
            row = item_columns(best, *post.former_keys(best.keys))
            html = row.pop("html")
            if row["revision"] != old_revision:
                bodies.append({"post_id": post.number, "html": html})
                changes.updated += bool(old_revision)  # a hidden post's text is back: no edit
                updated = seen
            posts.append(row | {"id": post.number, "updated": updated, "pending": True})
        bulk.update(models.Post, posts)
        bulk.update(models.Body, bodies)
        bulk.update(models.Post, [{"id": body["post_id"], "search_row": None} for body in bodies])


def new_row(source: Source, item: Item, position: int, now: datetime, backlog: bool) -> Row:
    dating = date_post(item.date, position, now, backlog, believable_until(source.polling, now))
    return item_columns(item, (), ()) | {
        "source_id": source.id,
        "published": dating.published,
        "updated": dating.published,
        "first_seen": now,
        "dated": dating.dated,
        "backlog": backlog,
        "rank": dating.rank,
        "ever_listed": source.listed,
    }


def item_columns(item: Item, former_guids: tuple[str, ...], former_links: tuple[str, ...]) -> Row:
    title_hash, stem_hash = title_keys(item.title)
    return {
        "title": item.title,
        "url": item.url,
        "canonical_url": item.canonical_url,
        "author": item.author,
        "tags": item.tags,
        "language": item.language,
        "image": item.image,
        "enclosures": item.enclosures,
        "excerpt": item.excerpt,
        "words": item.words,
        "in_summary": item.in_summary,
        "teaser": item.teaser,
        "paid": item.paid,
        "html": item.html,
        "revision": revision(item),
        "digest": item.digest,
        "guid_key": item.keys.guid,
        "link_key": item.keys.link,
        "title_key": item.keys.title,
        "date_key": item.keys.date,
        "text_key": item.keys.text,
        "former_guids": former_guids,
        "former_links": former_links,
        "title_hash": title_hash,
        "stem_hash": stem_hash or None,
    }


def _distrusted(outcome: Outcome) -> Outcome:
    """Nor are a held feed's new title and address published."""
    polling = replace(outcome.polling, fetch_url=outcome.source.polling.fetch_url)
    return replace(outcome, polling=polling, feed=None)


def _save_sources(outcomes: Sequence[Outcome]) -> None:
    polls = [
        {"id": o.source.id, "last_fetched_at": o.started_at, "claimed_until": None}
        | {name: getattr(o.polling, name) for name in POLLING_FIELDS}
        for o in outcomes
    ]
    bulk.update(models.Source, polls)
    blogs = [(o.source, o.feed.blog) for o in outcomes if o.feed and o.feed.blog != o.source.blog]
    bulk.update(
        models.Source,
        [{"id": s.id} | {name: getattr(blog, name) for name in BLOG_FIELDS} for s, blog in blogs],
    )
    # Rules and reasons name the blog and its author.
    renamed = [
        source.id
        for source, blog in blogs
        if source.polling.first_read_at
        and (blog.title, blog.author) != (source.blog.title, source.blog.author)
    ]
    models.Post.objects.filter(source__in=renamed).update(pending=True)
