"""Takes an archive's state into the database, be that empty or merely behind.

What the archive has was published, so its ids, slugs and dates stand. Of two texts or two
decisions, the later one does. Nothing in the database is deleted, unless its author has left.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

from django.db.models import Q

from feedloom.domain.accounts import Standing, erased_name, member_key
from feedloom.domain.archived import ArchivedPost, Content, Roster
from feedloom.domain.identity import identify
from feedloom.domain.ledger import Ruling
from feedloom.domain.records import Keys
from feedloom.domain.slugs import free_slug, slugify
from feedloom.store import bulk, markers, models
from feedloom.store.archiving import COLUMN_FIELDS, CONTENT_FIELDS
from feedloom.store.database import writing
from feedloom.store.erasing import erase, erasures
from feedloom.store.writer import insert_posts, known_posts

_NO_CONTENT = Content("", "(hidden post)", "", (), "", "", (), "", False, False, "")
_FIXED = ("uid", "slug", "published", "first_seen", "dated", "backlog", "rank")
_DECISIONS = ("hidden", "by_author", "apart", "added_tags", "decided_at")
_NEVER = datetime.min.replace(tzinfo=UTC)

Batches = Callable[[], Iterable[Sequence[ArchivedPost]]]


def take_in(state_digest: str, roster: Roster, batches: Batches) -> int:
    """Returns how many posts were new to the database. `batches` is read twice."""
    with writing():
        if markers.get(markers.ARCHIVE) == state_digest:
            return 0
        roster, batches = _without_erased(roster, batches)
        sources = _take_sources(roster, _take_members(roster))
        numbers = _pair_up(batches, sources) if models.Post.objects.exists() else {}
        added = 0
        for posts in batches():
            new = [_row(post, sources) for post in posts if post.id not in numbers]
            insert_posts(new)
            added += len(new)
            for some in bulk.chunks([post for post in posts if post.id in numbers]):
                _merge({numbers[post.id]: post for post in some}, sources)
        markers.put(markers.ARCHIVE, state_digest)
        markers.put(markers.SETTINGS, "")  # they have yet to be applied to these sources
    return added


def _without_erased(roster: Roster, batches: Batches) -> tuple[Roster, Batches]:
    """Each side learns of the other's erasures. What came after one that both know of stays."""
    ours = erasures()
    erase({name: at for name, at in roster.erased.items() if at > ours.get(name, _NEVER)})
    unheard = {name for name, at in ours.items() if at > roster.erased.get(name, _NEVER)}
    roster = replace(
        roster,
        sources=tuple(source for source in roster.sources if source.key not in unheard),
        members=tuple(m for m in roster.members if erased_name(m.slug, "member") not in unheard),
    )
    return roster, lambda: ([p for p in posts if p.source not in unheard] for posts in batches())


def _take_members(roster: Roster) -> dict[str, int]:
    slugs = set(models.Member.objects.values_list("slug", flat=True))
    ids = dict(models.Member.objects.values_list("key", "id"))
    for member in roster.members:
        key = member_key(member.name)
        # One who signed up may have changed their name since, here or there.
        renamed = Q(slug=member.slug, standing=Standing.ADMITTED) if member.admitted else Q(id=0)
        row = (
            models.Member.objects.filter(key=key).first()
            or models.Member.objects.filter(renamed).first()
            or models.Member(slug=free_slug(member.slug, "member", slugs))
        )
        if not row.email:  # the database that has the account knows best
            row.key, row.name, row.bio = key, member.name, member.bio
            row.standing = Standing.ADMITTED if member.admitted else Standing.NAMED
        row.joined = member.joined
        row.save()
        slugs.add(row.slug)
        ids[key] = row.id
    ours = {(week.member_id, week.start): week for week in models.Week.objects.all()}
    for member in roster.members:
        owner = ids[member_key(member.name)]
        for start, ruling in member.weeks.items():
            week = ours.get((owner, start)) or models.Week(member_id=owner, start=start)
            before = Ruling(week.missed_at, week.excused, week.decided_at)
            week.missed_at = ruling.missed_at or week.missed_at
            if (ruling.decided_at or _NEVER) > (week.decided_at or _NEVER):
                week.excused, week.decided_at = ruling.excused, ruling.decided_at
            if before != Ruling(week.missed_at, week.excused, week.decided_at):
                week.save()
    return ids


def _take_sources(roster: Roster, members: dict[str, int]) -> dict[str, int]:
    """Returns the id of each source, by its key in the archive."""
    stored = list(models.Source.objects.all())
    known = {key: row for row in stored for key in row.former_keys} | {r.key: r for r in stored}
    ids = {}
    for source in roster.sources:
        row = next((known[key] for key in (source.key, *source.former_keys) if key in known), None)
        row = row or models.Source(
            key=source.key,
            url=source.url,
            listed=source.listed,
            given_name=source.name,
            member_id=members.get(member_key(source.member)),
        )
        if (source.decided_at or _NEVER) > (row.decided_at or _NEVER):
            row.submitted, row.listed, row.decided_at = True, source.listed, source.decided_at
            row.collections = list(source.collections)
            row.member_id = members.get(member_key(source.member))
            models.Post.objects.filter(source__key=row.key).update(pending=True)
        if row.checked_at is None and row.url == source.url:
            row.fetch_url = source.fetch_url
        if row.read_at is None or source.blog.title != row.title:
            for name, value in asdict(source.blog).items():
                setattr(row, name, value)
            row.etag = row.last_modified = row.body_digest = ""
        row.former_keys = sorted({*row.former_keys, *source.former_keys, source.key} - {row.key})
        if row.read_at is None:
            row.covered_since = source.covered_since
        row.first_read_at = source.first_read_at or row.first_read_at
        if source.slug and source.slug != row.slug:  # one that only this database knew gives way
            models.Source.objects.filter(slug=source.slug).update(slug="")
            row.slug = slugify(source.slug, "blog")
        row.ever_listed = True
        row.save()
        ids[source.key] = row.id
    return ids


def _pair_up(batches: Batches, sources: dict[str, int]) -> dict[str, int]:
    """The row of each archived post: by id, or else as a feed's item would be matched."""
    rows = dict(models.Post.objects.exclude(uid="").values_list("uid", "id"))
    numbers = {}
    slugs = {}
    strangers: dict[int, dict[Keys, str]] = defaultdict(dict)
    for posts in batches():
        for post in posts:
            slugs[post.slug] = post.id
            if post.id in rows:
                numbers[post.id] = rows[post.id]
            else:
                keys = Keys(
                    post.guid_key, post.link_key, post.title_key, post.date_key, post.text_key
                )
                strangers[sources[post.source]][keys] = post.id
    paired = set(numbers.values())
    for source, ids in strangers.items():
        unpaired = [post for post in known_posts([source])[source] if post.number not in paired]
        numbers |= {
            ids[keys]: post.number for keys, post in identify(ids, unpaired).items() if post
        }

    # A post that only this database knew gives way, and is named anew.
    displaced = [
        {"id": number, "slug": None, "uid": "", "pending": True}
        for number, slug in models.Post.objects.values_list("id", "slug")
        if slug in slugs and numbers.get(slugs[slug]) != number
    ]
    bulk.update(models.Post, displaced)
    return numbers


def _row(post: ArchivedPost, sources: dict[str, int]) -> dict[str, Any]:
    content = post.content or _NO_CONTENT
    return {
        **{name: getattr(post, name) for name in COLUMN_FIELDS},
        **{name: getattr(content, name) for name in CONTENT_FIELDS},
        "uid": post.id,
        "source_id": sources[post.source],
        "digest": post.id,  # matches no entry of a feed, so the next one is read in full
        "ever_listed": True,
        "archived": True,
        "held": False,
    }


def _merge(posts: dict[int, ArchivedPost], sources: dict[str, int]) -> None:
    names = (*_FIXED, *_DECISIONS, "id", "archived", "held", "story", "revision", "updated")
    for ours in models.Post.objects.filter(id__in=list(posts)).values(*names):
        theirs = _row(posts[ours["id"]], sources)
        changes = {name: theirs[name] for name in (*_FIXED, "archived", "held")}
        if theirs["story"]:
            changes["story"] = theirs["story"]
        if (theirs["decided_at"] or _NEVER) > (ours["decided_at"] or _NEVER):
            changes |= {name: theirs[name] for name in _DECISIONS} | {"search_row": None}
        differs = theirs["revision"] not in ("", ours["revision"])
        if differs and ours["revision"] and _seen(ours) >= _seen(theirs):
            changes["updated"] = _seen(ours)  # which `first_seen` no longer tells
        elif differs:
            models.Body.objects.filter(post=ours["id"]).update(html=theirs.pop("html"))
            changes = theirs | {"search_row": None} | {n: ours[n] for n in _DECISIONS} | changes
            # Our validators cover the text that is now replaced.
            source = models.Source.objects.filter(id=theirs["source_id"])
            source.update(etag="", last_modified="", body_digest="")
        if any(name not in ours or ours[name] != value for name, value in changes.items()):
            bulk.update(
                models.Post, [changes | {"id": ours["id"], "ever_listed": True, "pending": True}]
            )


def _seen(row: dict[str, Any]) -> Any:
    """When this text was read from the feed."""
    return max(row["updated"], row["first_seen"])
