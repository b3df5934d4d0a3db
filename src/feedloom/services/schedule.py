"""When each source is polled next."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from urllib.parse import urlsplit

from feedloom.config.site import Site
from feedloom.domain.addresses import feed_address
from feedloom.domain.polling import next_poll
from feedloom.domain.records import Source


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
    """`now` or earlier if the source is due; None if it is not polled at all."""
    entry = site.entries.get(source.key)
    if not source.polled or (entry and not entry.poll):
        return None
    conditions = site.conditions(source) if source.polling.failures else ""
    due = now if force else next_poll(source.polling, site.interval(source.key), conditions, now)
    waits = (paused_until(source, pauses), None if force else source.claimed_until)
    return due and max([due, *filter(None, waits)])
