"""Reads what goes into the archive's state."""

from collections.abc import Sequence, Set
from dataclasses import fields
from sys import intern

from django.db.models import F

from feedloom.domain.accounts import Standing, member_key
from feedloom.domain.archived import (
    ArchivedMember,
    ArchivedPost,
    ArchivedSource,
    Content,
    Roster,
    Stamped,
)
from feedloom.domain.digests import digest
from feedloom.domain.records import Enclosure, PostState
from feedloom.domain.secrets import is_private, redact
from feedloom.store import bulk, markers, models
from feedloom.store.database import writing
from feedloom.store.erasing import erasures
from feedloom.store.members import rulings
from feedloom.store.sources import all_sources

CONTENT_FIELDS = tuple(field.name for field in fields(Content))
COLUMN_FIELDS = tuple(
    field.name
    for field in fields(ArchivedPost)
    if field.name not in ("id", "stamp", "source", "content")
)


def to_archive(published: Set[int], described_members: Set[str]) -> tuple[list[Stamped], Roster]:
    """These posts, all that were archived before, and the hidden ones of listed sources."""
    sources = {source.id: source for source in all_sources()}
    rows = (
        models.Post.objects.exclude(uid="")
        .exclude(held=True)
        .values_list(
            *("id", "uid", "source", "archived", "state", "published", "rank"),
            *("slug", "revision", "story", "hidden", "page_tried", "decided_at"),
        )
    )
    stamps, in_use = [], set()
    for row in bulk.raw_rows(rows):
        number, uid, source, archived, state, date, rank, slug, revision, *decisions, decided = row
        hidden = state == PostState.HIDDEN
        if archived or number in published or (hidden and sources[source].listed):
            frozen = not sources[source].listed and number not in published
            text = "hidden" if hidden else "frozen" if frozen else revision
            stamp = digest(
                slug, sources[source].key, rank, text, *decisions, decided and f"{decided:%F %T.%f}"
            )
            stamps.append(Stamped(number, uid, intern(str(date.date())), stamp, frozen))
            in_use.add(source)
    kept = [
        s
        for s in sources.values()
        if s.id in in_use or (s.listed and (s.submitted or s.polling.first_read_at))
    ]
    names = {s.member for s in sources.values() if s.listed or s.id in in_use} | described_members
    keys = set(map(member_key, names))
    settled = rulings()
    roster = Roster(
        sources=tuple(
            ArchivedSource(
                key=source.key,
                former_keys=source.former_keys,
                url=redact(source.url),
                fetch_url=""
                if _needs_secret(source.url, source.polling.fetch_url)
                else source.polling.fetch_url,
                listed=source.listed,
                name=source.given_name,
                member=source.member,
                blog=source.blog,
                first_read_at=source.polling.first_read_at,
                covered_since=source.polling.covered_since,
                slug=source.slug,
                submitted=source.submitted,
                collections=source.collections if source.submitted else (),
                decided_at=source.decided_at if source.submitted else None,
            )
            for source in sorted(kept, key=lambda source: source.key)
        ),
        members=tuple(
            ArchivedMember(
                member.name,
                member.slug,
                member.joined,
                settled[member.slug],
                member.standing == Standing.ADMITTED,
                member.bio,
            )
            for member in sorted(models.Member.objects.all(), key=lambda member: member.slug)
            if member.key in keys or member.standing == Standing.ADMITTED
        ),
        erased=erasures(),
    )
    return stamps, roster


def _needs_secret(url: str, fetch_url: str) -> bool:
    """Where a private feed redirects to may be a secret that nothing marks as one."""
    return is_private(url) or is_private(fetch_url)


def archived_posts(stamps: Sequence[Stamped]) -> list[ArchivedPost]:
    stamp_of = {stamped.number: stamped.stamp for stamped in stamps}
    posts = []
    for numbers in bulk.chunks(list(stamp_of)):
        rows = models.Post.objects.filter(id__in=numbers).annotate(html=F("body__html"))
        for row in rows.values(
            "id", "uid", "source__key", "state", *COLUMN_FIELDS, *CONTENT_FIELDS
        ):
            content = {name: row[name] for name in CONTENT_FIELDS}
            content["enclosures"] = tuple(Enclosure(**file) for file in row["enclosures"])
            posts.append(
                ArchivedPost(
                    id=row["uid"],
                    stamp=stamp_of[row["id"]],
                    source=row["source__key"],
                    content=None if row["state"] == PostState.HIDDEN else Content(**content),
                    **{name: row[name] for name in COLUMN_FIELDS},
                )
            )
    return posts


def note_written(stamps: Sequence[Stamped], state_digest: str) -> None:
    if markers.get(markers.ARCHIVE) == state_digest:
        return
    with writing():
        unarchived = models.Post.objects.filter(archived=False).values_list("id")
        waiting = {number for (number,) in bulk.raw_rows(unarchived)}
        rows = [{"id": s.number, "archived": True} for s in stamps if s.number in waiting]
        bulk.update(models.Post, rows)
        markers.put(markers.ARCHIVE, state_digest)
