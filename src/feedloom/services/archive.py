"""Writes a site's archive, and carries on from one."""

from collections.abc import Mapping, Sequence, Set
from datetime import UTC, datetime

import msgspec

from feedloom.config.site import Site
from feedloom.domain.addresses import redact
from feedloom.domain.collections import GENERAL
from feedloom.domain.records import Post
from feedloom.publish.archive.state import State
from feedloom.publish.archive.writer import Holdings, Written, write_archive
from feedloom.publish.catalogue import Catalogue
from feedloom.store import archiving, markers, taking_in
from feedloom.store.posts import with_html


def take_in(site: Site) -> int:
    """If the archive has changed since this database last wrote it. Returns the new posts."""
    state = State(site.output_folder("archive"))
    if (digest := state.digest()) in (None, markers.get(markers.ARCHIVE)):
        return 0
    state.head()
    return taking_in.take_in(digest or "", state.roster(), state.batches)


def write_feeds(
    site: Site,
    feeds: Mapping[str, Sequence[Post]],
    published: Set[int],
    origins: Mapping[str, object] | None = None,
) -> Written:
    """`published` are the numbers of the posts that the state is to keep from now on."""
    stamps, roster = archiving.to_archive(published, {m.name for m in site.settings.members})
    rules_elsewhere = site.settings.include or any(c.rules for c in site.collections)
    holdings = Holdings(
        feeds, stamps, roster, archiving.archived_posts, with_html, origins, bool(rules_elsewhere)
    )
    written = write_archive(site.output_folder("archive"), holdings, datetime.now(UTC))
    archiving.note_written(stamps, written.state_digest)
    return written


def write_site_archive(site: Site, catalogue: Catalogue, published: Sequence[Post]) -> Written:
    feeds = {collection.slug: posts for collection, posts in catalogue.collections} or {GENERAL: []}
    origins: dict[str, dict[str, list[object]]] = {slug: {"origins": []} for slug in feeds}
    for key, entry in site.entries.items():
        origin = {
            "type": "rss",
            "source": redact(entry.url),
            "name": entry.name,
            "member": entry.member,
            "include": msgspec.to_builtins(entry.include),
            "exclude": msgspec.to_builtins(site.settings.exclude + entry.exclude),
        }
        open_to = site.policy(key).collections
        always = any(not collection.rules for collection in open_to)
        for slug in {*(c.slug for c in open_to), *([] if always else [GENERAL])} & feeds.keys():
            origins[slug]["origins"].append({name: v for name, v in origin.items() if v})
    return write_feeds(site, feeds, {post.number for post in published}, origins)
