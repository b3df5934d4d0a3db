"""The one scheduler. `sync`, `agg`, `serve` and workers all ask it what is due."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import urlsplit

from feedloom.config.site import Site
from feedloom.domain.addresses import feed_address
from feedloom.domain.digests import digest
from feedloom.domain.polling import next_poll
from feedloom.domain.records import Source
from feedloom.store.posts.curation import sources_with_arrivals
from feedloom.store.sources import load_pauses, polled_sources, sources_by_id

_BUCKETS = 32


def due_sources(site: Site, now: datetime, force: bool = False) -> list[Source]:
    """Return the sources to poll now, those that have been due longest first."""
    pauses = load_pauses()
    candidates = polled_sources(None if force else now)
    times = ((next_fetch(site, source, pauses, now, force), source) for source in candidates)
    due = [(when, source) for when, source in times if when and when <= now]
    return [source for _, source in sorted(due, key=lambda pair: pair[0])]


def next_due(site: Site, now: datetime, force: bool = False) -> tuple[datetime, Source] | None:
    """Return the source that falls due first, and when."""
    pauses = load_pauses()
    times = ((next_fetch(site, s, pauses, now, force), s) for s in polled_sources())
    return min(((when, s) for when, s in times if when), key=lambda pair: pair[0], default=None)


def due_buckets(site: Site) -> list[int]:
    """Return the buckets that have a due source, or posts that a dead worker left unnamed."""
    unfinished = sources_with_arrivals()
    waiting = [s for s in sources_by_id(unfinished).values() if s.id in unfinished]
    return list(dict.fromkeys(map(bucket_of, (*due_sources(site, datetime.now(UTC)), *waiting))))


def bucket_of(source: Source) -> int:
    """Return a source's bucket. A domain's sources share one, which one worker has at a time."""
    from feedloom.ingest.http.politeness import domain_of

    url = source.polling.served_from or source.polling.fetch_url or feed_address(source.url)
    return int(digest(domain_of(urlsplit(url).hostname or "")), 16) % _BUCKETS


def paused_until(source: Source, pauses: Mapping[str, datetime]) -> datetime | None:
    if not pauses:
        return None
    hosts = []
    for url in (source.polling.fetch_url or source.url, source.polling.served_from):
        with suppress(ValueError):
            hosts.append(urlsplit(feed_address(url)).hostname or "")
    return max((pauses[host] for host in hosts if host in pauses), default=None)


def next_fetch(
    site: Site, source: Source, pauses: Mapping[str, datetime], now: datetime, force: bool = False
) -> datetime | None:
    """Return `now` or earlier if the source is due, and None if it is not polled at all."""
    entry = site.entries.get(source.key)
    if not source.polled or (entry and not entry.poll) or (source.rejected and not force):
        return None
    conditions = site.conditions(source) if source.polling.failures else ""
    due = now if force else next_poll(source.polling, site.interval(source.key), conditions, now)
    claim = source.claimed_until
    # A claim that lasts longer than any request comes from a clock that was wrong.
    if force or (claim and claim > now + site.settings.fetch.timeout * 2):
        claim = None
    waits = (paused_until(source, pauses), claim)
    return due and max([due, *filter(None, waits)])
