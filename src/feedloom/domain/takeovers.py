"""Notices a blog that may have changed hands, as when a spammer buys an expired domain."""

from urllib.parse import urlsplit

from feedloom.domain.reasons import Reason, because
from feedloom.domain.records import Outcome
from feedloom.domain.text import fold


def suspicion(outcome: Outcome) -> Reason | None:
    """Say what is amiss with a feed, supposing that it shares no post with those we trust."""
    source = outcome.source
    before, after = source.polling, outcome.polling
    if not (outcome.feed and before.fetch_url):  # The organiser has just given this address.
        return None
    known = [_host(url) for url in (before.fetch_url, before.served_from) if url]
    # The archive does not say where a temporary redirect led.
    host = _host(after.served_from if before.served_from else after.fetch_url)
    if not any(_related(host, other) for other in known):
        return because("new_host", host=host)
    title = outcome.feed.blog.title
    if source.blog.title and fold(title) != fold(source.blog.title):
        return because("new_title", title=title)
    return None


def _host(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def _related(host: str, other: str) -> bool:
    return f".{host}".endswith(f".{other}") or f".{other}".endswith(f".{host}")
