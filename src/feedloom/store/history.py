"""Stores posts and texts that come from anywhere but the current feed. They are never news."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import F, Q

from feedloom.domain.edits import Stored, replaces, revision
from feedloom.domain.identity import identify
from feedloom.domain.records import Blog, Enclosure, Item, Source
from feedloom.store import bulk, models
from feedloom.store.database import writing
from feedloom.store.sources import BLOG_FIELDS
from feedloom.store.writer import STORED_FIELDS, insert_posts, known_posts, new_row

_FILLED = (
    *("canonical_url", "image", "enclosures"),
    *("excerpt", "words", "teaser", "in_summary", "paid"),
)


@dataclass(slots=True)
class Gains:
    new: int = 0
    filled: int = 0  # teasers that now have their text
    present: int = 0

    def add(self, other: "Gains") -> None:
        self.new += other.new
        self.filled += other.filled
        self.present += other.present


def store_history(
    source: Source, items: Sequence[Item | str], now: datetime, resume_at: str | None = None
) -> Gains:
    """A backfill's place, `resume_at`, commits with the posts before it."""
    by_keys = {item.keys: item for item in reversed(items) if isinstance(item, Item)}
    with writing():
        matches = identify(
            reversed(by_keys), known_posts([source.id])[source.id] if by_keys else []
        )
        new = [by_keys[keys] for keys, post in matches.items() if post is None]
        insert_posts([new_row(source, item, n, now, backlog=True) for n, item in enumerate(new)])
        filled = fill({post.number: by_keys[keys] for keys, post in matches.items() if post}, now)
        if resume_at is not None:
            models.Source.objects.filter(id=source.id).update(backfill_url=resume_at)
    return Gains(len(new), filled, len(items) - len(new) - filled)


def fill(texts: Mapping[int, Item], now: datetime) -> int:
    """Give these posts those of the texts that should replace their own. Returns how many."""
    posts, bodies = [], []
    with writing():
        for numbers in bulk.chunks(list(texts)):
            stored = models.Post.objects.filter(id__in=numbers).annotate(html=F("body__html"))
            for row in stored.values(
                "id", "revision", "author", "tags", "language", "enclosures", *STORED_FIELDS
            ):
                item = texts[row["id"]]
                if not (
                    row["revision"] and replaces(item, Stored(*(row[n] for n in STORED_FIELDS)))
                ):
                    continue
                # All but the text stays the feed's, so that its next item is no edit.
                item = replace(
                    item,
                    **{name: row[name] for name in ("title", "url", "author", "language")},
                    tags=tuple(row["tags"]),
                    enclosures=tuple(Enclosure(**f) for f in row["enclosures"] if not item.paid),
                    canonical_url=row["canonical_url"] or item.canonical_url,
                    image=row["image"] or item.image,
                )
                posts.append(
                    {name: getattr(item, name) for name in _FILLED}
                    | {"id": row["id"], "text_key": item.keys.text, "revision": revision(item)}
                    | {"updated": now, "search_row": None, "pending": True}
                )
                bodies.append({"post_id": row["id"], "html": item.html})
        bulk.update(models.Post, posts)
        bulk.update(models.Body, bodies)
    return len(posts)


def describe_if_unread(source: Source, blog: Blog) -> None:
    """An export's word about a blog serves until its feed is read."""
    with writing():
        unread = models.Source.objects.filter(id=source.id, first_read_at=None, title="")
        unread.update(**{name: getattr(blog, name) for name in BLOG_FIELDS})


def resume_point(source: Source) -> str:
    return models.Source.objects.values_list("backfill_url", flat=True).get(id=source.id)


def whole_posts(source: Source) -> set[str]:
    """Their link keys."""
    whole = models.Post.objects.filter(source=source.id, teaser=False).exclude(link_key="")
    return set(whole.values_list("link_key", flat=True))


def count_teasers(source: Source) -> int:
    return models.Post.objects.filter(source=source.id, teaser=True).count()


def pages_to_try(source: Source, most: int) -> list[tuple[int, str]]:
    """The number and link of the newest posts whose text may be cut short."""
    short = models.Post.objects.filter(Q(teaser=True) | Q(in_summary=True), source=source.id)
    waiting = short.filter(page_tried=False, paid=False).exclude(url="").exclude(hidden=True)
    return list(waiting.order_by("-rank").values_list("id", "url")[:most])


def note_page(number: int, text: Item | None, now: datetime) -> int:
    with writing():
        models.Post.objects.filter(id=number).update(page_tried=True)
        return fill({number: text} if text else {}, now)
