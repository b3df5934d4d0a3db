"""Writes a site's archive, and carries on from one."""

from collections.abc import Mapping, Sequence, Set
from datetime import UTC, datetime
from pathlib import Path

from feedloom.config.site import Site
from feedloom.domain.collections import GENERAL
from feedloom.domain.errors import FeedloomError
from feedloom.domain.records import PostRef
from feedloom.domain.secrets import redact
from feedloom.publish.archive.state import STATE_FOLDER, State
from feedloom.publish.archive.writer import Holdings, Written, write_archive
from feedloom.publish.catalogue import Catalogue
from feedloom.services.posts import shelf_of
from feedloom.store import archiving, markers, taking_in


def take_in(site: Site) -> int:
    """If the archive has changed since this database last wrote it. Returns the new posts."""
    state = State(site.output_folder("archive"))
    digest, known = state.digest(), markers.get(markers.ARCHIVE)
    if digest is None and known is None and "archive" in site.settings.wanted_outputs:
        _refuse_a_mistyped_folder(site)
    if digest in (None, known):
        return 0
    state.head()
    return taking_in.take_in(digest or "", state.roster(), state.batches)


def _refuse_a_mistyped_folder(site: Site) -> None:
    """Starting afresh would publish a site without its history."""
    for state_folder in site.root.glob(f"*/{STATE_FOLDER}"):
        if State(state_folder.parent).digest():  # an interrupted first write leaves none
            raise FeedloomError(
                f"archive.dir is {site.settings.archive.dir!r}, which holds no archive, but "
                f"{state_folder.parent.name}/ does. Mend the setting, or move that folder"
            )


def write_feeds(
    site: Site,
    feeds: Mapping[str, Sequence[PostRef]],
    published: Set[int],
    origins: Mapping[str, object] | None = None,
    rehearsal: Path | None = None,
) -> Written:
    """`published` are the numbers of the posts that the state is to keep from now on.

    `rehearsal` is a copy of the archive to write instead, of which the database takes no note.
    """
    stamps, roster = archiving.to_archive(published, {m.name for m in site.settings.members})
    ruled = (site.settings, *site.entries.values(), *site.settings.collections)
    has_rules = any(table.include or table.exclude for table in ruled)
    cache = None if rehearsal else site.state_folder / "archive-checks"
    holdings = Holdings(
        feeds, stamps, roster, archiving.archived_posts, shelf_of(), origins, has_rules, cache
    )
    written = write_archive(rehearsal or site.output_folder("archive"), holdings, datetime.now(UTC))
    if not rehearsal:
        archiving.note_written(stamps, written.state_digest)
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
    return write_feeds(
        site, feeds, {post.number for post in catalogue.published}, origins, rehearsal
    )
