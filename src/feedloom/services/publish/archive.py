"""Writes a site's archive."""

from collections.abc import Mapping, Sequence, Set
from datetime import UTC, datetime
from pathlib import Path

from feedloom.config.site import Site
from feedloom.domain.collections import GENERAL
from feedloom.domain.records import PostRef
from feedloom.domain.secrets import redact
from feedloom.publish.archive.writer import Holdings, Written, write_archive
from feedloom.publish.catalogue import Catalogue
from feedloom.services.publish.catalogue import shelf_of
from feedloom.store.archive import exporter


def write_feeds(
    site: Site,
    feeds: Mapping[str, Sequence[PostRef]],
    published: Set[int],
    origins: Mapping[str, object] | None = None,
    rehearsal: Path | None = None,
) -> Written:
    """Write the archive with these feeds. Its state keeps the post ids in `published` from now on.

    `rehearsal` is a copy of the archive to write instead, of which the database takes no note.
    """
    versions, roster = exporter.to_archive(site, published)
    ruled = (site.settings, *site.entries.values(), *site.settings.collections)
    has_rules = any(table.include or table.exclude for table in ruled)
    cache = None if rehearsal else site.state_folder / "archive-checks"
    holdings = Holdings(
        feeds, versions, roster, exporter.archived_posts, shelf_of(), origins, has_rules, cache
    )
    written = write_archive(rehearsal or site.output_folder("archive"), holdings, datetime.now(UTC))
    if not rehearsal:
        exporter.note_written(versions, written.state_digest)
    return written


def write_site_archive(site: Site, catalogue: Catalogue, rehearsal: Path | None = None) -> Written:
    feeds = {collection.slug: posts for collection, posts in catalogue.collections} or {GENERAL: []}
    origins: dict[str, dict[str, list[object]]] = {slug: {"origins": []} for slug in feeds}
    for key, entry in site.entries.items():
        origin = {
            "type": "rss",
            "source": redact(entry.url),
            "name": entry.name,
            "member": entry.member,
        }
        open_to = site.policy(key).collections
        always = any(not collection.rules for collection in open_to)
        for slug in {*(c.slug for c in open_to), *([] if always else [GENERAL])} & feeds.keys():
            origins[slug]["origins"].append({name: v for name, v in origin.items() if v})
    return write_feeds(site, feeds, {post.id for post in catalogue.published}, origins, rehearsal)
