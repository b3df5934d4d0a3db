"""When each source is polled next."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from urllib.parse import urlsplit

from feedloom.config.site import Site
from feedloom.domain.addresses import feed_address
from feedloom.domain.digests import digest
from feedloom.domain.polling import next_poll
from feedloom.domain.records import Source

_BUCKETS = 32


def paused_until(source: Source, pauses: Mapping[str, datetime]) -> datetime | None:
    if not pauses:
        return None
    hosts = []
    for url in (source.polling.fetch_url or source.url, source.polling.served_from):
        with suppress(ValueError):
            hosts.append(urlsplit(feed_address(url)).hostname or "")
    return max((pauses[host] for host in hosts if host in pauses), default=None)


def bucket_of(source: Source) -> int:
    """All sources on one domain are in one bucket, which one worker has at a time."""
    from feedloom.ingest.http.politeness import domain_of

    url = source.polling.served_from or source.polling.fetch_url or feed_address(source.url)
    return int(digest(domain_of(urlsplit(url).hostname or "")), 16) % _BUCKETS


def next_fetch(
    site: Site, source: Source, pauses: Mapping[str, datetime], now: datetime, force: bool = False
) -> datetime | None:
    """`now` or earlier if the source is due; None if it is not polled at all."""
    entry = site.entries.get(source.key)
    if not source.polled or (entry and not entry.poll):
        return None
    conditions = site.conditions(source) if source.polling.failures else ""
    due = now if force else next_poll(source.polling, site.interval(source.key), conditions, now)
    claim = source.claimed_until
    if force or (claim and claim > now + site.settings.fetch.timeout * 2):  # by a wrong clock
        claim = None
    waits = (paused_until(source, pauses), claim)
    return due and max([due, *filter(None, waits)])
