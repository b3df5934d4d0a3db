"""Expired domains get bought by spammers. Is this still the blog that was let in?"""

from urllib.parse import urlsplit

from feedloom.domain.records import Outcome
from feedloom.domain.text import fold


def suspicion(outcome: Outcome) -> str:
    """What is amiss with a feed that shares no post with those we trust; '' if nothing."""
    source = outcome.source
    before, after = source.polling, outcome.polling
    if not (outcome.feed and before.fetch_url):  # its address was just given
        return ""
    known = [_host(url) for url in (before.fetch_url, before.served_from) if url]
    # The archive does not say where a passing redirect led.
    host = _host(after.served_from if before.served_from else after.fetch_url)
    if not any(_related(host, other) for other in known):
        return f"its feed has moved to {host}, and shares no post with before"
    title = outcome.feed.blog.title
    if source.blog.title and fold(title) != fold(source.blog.title):
        return f"its feed is now called “{title}”, and shares no post with before"
    return source.hold


def _host(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def _related(host: str, other: str) -> bool:
    return f".{host}".endswith(f".{other}") or f".{other}".endswith(f".{host}")
