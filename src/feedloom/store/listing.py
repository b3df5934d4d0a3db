"""Brings the stored sources and members into step with feedloom.toml."""

from dataclasses import asdict
from datetime import date
from typing import Any

from django.db.models import Exists, OuterRef, Q

from feedloom.config.parser import read_text
from feedloom.config.settings import SourceSettings
from feedloom.config.site import Site
from feedloom.domain.accounts import member_key
from feedloom.domain.addresses import feed_address
from feedloom.domain.digests import digest
from feedloom.domain.errors import FeedloomError
from feedloom.domain.identity import identify
from feedloom.domain.listing import claims
from feedloom.domain.records import Polling, Source
from feedloom.domain.secrets import without_credentials
from feedloom.domain.slugs import free_slug
from feedloom.domain.text import one_line
from feedloom.store import bulk, markers, models
from feedloom.store.database import writing
from feedloom.store.sources import all_sources, as_sources
from feedloom.store.writer import known_posts

_SETTINGS_REMEMBERED = 1000


def apply_settings(site: Site, today: date) -> list[Source]:
    """Returns the sources that were listed until now, and no longer are."""
    if markers.get(markers.SETTINGS) == site.digest:
        return []
    with writing():
        if site.has_file and read_text(site.settings_file) != site.text:
            return []  # another command has changed it while this one waited
        members = _save_members(site, today)
        stored = all_sources()
        claimed = claims({k: (e.url, *e.formerly) for k, e in site.entries.items()}, stored)
        policies = dict(models.Source.objects.values_list("id", "policy"))
        new, kept = [], []
        for key, entry in site.entries.items():
            row = _row(site, key, entry, members)
            if claimed[key]:
                source, *absorbed = claimed[key]
                _move(source, absorbed, key, entry.url)
                kept.append({"id": source.id, **row})
            else:
                new.append(row)
        taken = {source.id for sources in claimed.values() for source in sources}
        others = [source for source in stored if source.listed and source.id not in taken]
        dropped = [source for source in others if not source.submitted]
        if dropped and site.has_file and not site.text:
            raise FeedloomError(
                f"{site.settings_file} has been emptied. Bring it back; or, to unlist every "
                "source, write a title in it"
            )
        submitted = [
            {"id": source.id, "policy": digest(site.policy(source.key, source.collections))}
            for source in others
            if source.submitted
        ]
        bulk.update(models.Source, submitted)
        bulk.update(models.Source, [{"id": s.id, "listed": False, "policy": ""} for s in dropped])
        bulk.update(models.Source, kept)
        bulk.insert(models.Source, new)
        changed = [row["id"] for row in kept + submitted if row["policy"] != policies[row["id"]]]
        for ids in bulk.chunks(changed + [source.id for source in dropped]):
            models.Post.objects.filter(source__in=ids).update(pending=True, ever_listed=True)
        markers.put(markers.SETTINGS, site.digest)
        markers.put(markers.SETTINGS_TEXT, site.text)
        past = (markers.get(markers.PAST_SETTINGS) or "").split()
        past = [*past[-_SETTINGS_REMEMBERED:], digest(site.settings)]
        markers.put(markers.PAST_SETTINGS, " ".join(past))
        markers.put(markers.KIND_OF_SITE, "personal" if site.is_personal else "published")
    return dropped


def _row(site: Site, key: str, entry: SourceSettings, members: dict[str, int]) -> dict[str, Any]:
    member = members.get(member_key(entry.member))
    return {
        "key": key,
        "url": str(entry.url),
        "given_name": one_line(entry.name),
        "member_id": member,
        "collections": list(dict.fromkeys(filter(None, map(one_line, entry.collections)))),
        "listed": True,
        "submitted": False,
        "ever_listed": True,
        "policy": digest(entry.name, member, site.policy(key)),
    }


def _move(source: Source, absorbed: list[Source], key: str, url: str) -> None:
    row = models.Source.objects.filter(id=source.id)
    for old in absorbed:
        _absorb(old, source)
    if absorbed or key != source.key:
        former = {k for old in (source, *absorbed) for k in (old.key, *old.former_keys)}
        row.update(former_keys=sorted(former - {key}))
    if url != source.url and without_credentials(feed_address(url)) != source.polling.fetch_url:
        row.update(**asdict(Polling(first_read_at=source.polling.first_read_at)))


def _absorb(old: Source, new: Source) -> None:
    """Both addresses were synced. Their copies of each post become one story."""
    known = known_posts([old.id, new.id])
    newer = {post.keys: post for post in known[new.id]}
    for keys, original in identify(newer, known[old.id]).items():
        if original:
            pair = models.Post.objects.filter(id__in=[original.number, newer[keys].number])
            stories = [story for story in pair.values_list("story", flat=True) if story]
            rest = models.Post.objects.filter(story__in=stories)
            (pair | rest).update(story=digest(old.key, original.number))
    both = models.Post.objects.filter(source__in=[old.id, new.id])
    both.update(source=new.id, pending=True, ever_listed=True)
    followers = models.Follow.objects.filter(source=new.id).values("profile")
    models.Follow.objects.filter(source=old.id).exclude(profile__in=followers).update(source=new.id)
    models.Source.objects.filter(id=old.id).delete()


def name_blogs() -> None:
    """A blog's page is named, for good, once there is something to show on it."""
    has_posts = Exists(models.Post.objects.filter(source=OuterRef("id")))
    nameless = models.Source.objects.filter(
        ~Q(first_read_at=None) | has_posts, listed=True, slug=""
    )
    if not nameless.exists():
        return
    with writing():
        taken = set(models.Source.objects.values_list("slug", flat=True))
        rows = []
        for source in sorted(as_sources(nameless), key=lambda source: source.key):
            taken.add(slug := free_slug(source.name, "blog", taken))
            rows.append({"id": source.id, "slug": slug})
        bulk.update(models.Source, rows)


def _save_members(site: Site, today: date) -> dict[str, int]:
    """Members outlive their mention in the file, so that they keep their slug and join date."""
    named = {member_key(e.member): (e.member, None) for e in reversed(site.entries.values())}
    described = {member_key(m.name): (m.name, m.joined) for m in site.settings.members}
    members = {member.key: member for member in models.Member.objects.all()}
    slugs = {member.slug for member in members.values()}
    new = []
    for key, (name, joined) in sorted((named | described).items()):
        if member := members.get(key):
            if (member.name, member.joined) != (one_line(name), joined or member.joined):
                member.name, member.joined = one_line(name), joined or member.joined
                member.save()
        elif key:
            slugs.add(slug := free_slug(name, "member", slugs))
            new.append(
                models.Member(key=key, slug=slug, name=one_line(name), joined=joined or today)
            )
    models.Member.objects.bulk_create(new)
    return dict(models.Member.objects.values_list("key", "id"))
