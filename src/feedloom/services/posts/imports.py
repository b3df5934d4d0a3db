"""Imports posts from a file."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from feedloom.config.site import Site
from feedloom.domain.addresses import feed_address
from feedloom.domain.entries import Document, Entry
from feedloom.domain.errors import FeedloomError, SourceError
from feedloom.domain.platforms import recognise
from feedloom.domain.records import Source
from feedloom.domain.secrets import without_credentials
from feedloom.ingest.feeds.items import normalise
from feedloom.ingest.imports.export import Export
from feedloom.ingest.imports.formats import open_export
from feedloom.services.reporting import Reporter
from feedloom.services.sources.lookup import find_source
from feedloom.services.sources.subscribe import add_missing
from feedloom.services.sync.curate import curate
from feedloom.store.posts import history
from feedloom.store.sources import all_sources

_CHARACTERS_AT_ONCE = 16_000_000


@dataclass(frozen=True, slots=True)
class ImportedPosts:
    source: Source
    gains: history.Gains
    left_out: dict[str, list[str]]  # These are titles, grouped by why they were left out.


def import_posts(site: Site, reporter: Reporter, file: Path, into: str) -> ImportedPosts | None:
    """Store the posts in a file. Return None if it is not an export, a feed or a story."""
    gains = history.Gains()
    try:
        if (export := open_export(file)) is None:
            return None
        source = _source(site, reporter, export, into)
        history.describe_if_unread(source, normalise(Document(export.blog, []), frozenset()).blog)
        feed = without_credentials(source.polling.fetch_url or feed_address(source.url))
        now = datetime.now(UTC)
        for number, entries in enumerate(_batches(export.entries(feed.partition("?")[0]))):
            if number:
                reporter.notice(
                    f"Importing: {gains.new + gains.filled + gains.present:,} posts so far"
                )
            items = normalise(Document(export.blog, entries), frozenset()).items
            gains.add(history.store_history(source, items, now))
    except SourceError as error:
        done = f"; the {gains.new:,} posts before that are kept" if gains.new else ""
        raise FeedloomError(f"{file} was not imported: {error}{done}") from None
    finally:
        if gains.new or gains.filled or gains.present:
            curate(site, reporter, [source.id])
    return ImportedPosts(
        next(s for s in all_sources() if s.id == source.id), gains, export.left_out
    )


def _source(site: Site, reporter: Reporter, export: Export, into: str) -> Source:
    """Return the source named by `into`, or else the file's own. Add it if it is missing."""
    sources = [source for source in all_sources() if source.polled]
    for address in (into,) if into else export.addresses:
        with suppress(FeedloomError):
            return find_source(address, sources)
    alike = [
        source
        for source in sources
        if export.blog.platform
        and export.blog.platform
        in (source.blog.platform, recognise("", feed_address(source.url)).name)
    ]
    if len(alike) == 1 and not (into or export.addresses):
        return alike[0]
    if not (address := into or next(iter(export.addresses), "")):
        raise SourceError(
            "it does not say whose blog it is; name that, as in --source substack:ada"
        )
    try:
        add_missing(site, reporter, [address])
    except ValueError as error:
        raise SourceError(str(error)) from None
    source = find_source(address, all_sources())
    reporter.notice(f"Added {source.shown_url} to feedloom.toml as the source of these posts.")
    return source


def _batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    size = 0
    for entry in entries:
        batch.append(entry)
        if (size := size + len(entry.html) + 1000) > _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    yield batch
