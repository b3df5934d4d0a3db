"""How hard a server is pressed: few requests at once, spaced, and none while it asks for rest."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache

from publicsuffixlist import PublicSuffixList

from feedloom.domain.polling import LONGEST_PAUSE

REQUESTS_PER_DOMAIN = 2
SPACING_SECONDS = 0.25


@cache
def _suffixes() -> PublicSuffixList:
    # Without the list's private section, all of *.blogspot.com is one domain, as it is one server.
    return PublicSuffixList(only_icann=True)


def domain_of(host: str) -> str:
    host = host.lower().rstrip(".")
    if ":" in host or host.rpartition(".")[2].isdigit():
        return host
    return str(_suffixes().privatesuffix(host) or host)


def retry_time(retry_after: str, now: datetime) -> datetime | None:
    """When a Retry-After header, in seconds or as a date, lets us come back."""
    try:
        if retry_after.strip().isdecimal():
            wait = timedelta(seconds=min(int(retry_after), LONGEST_PAUSE.total_seconds()))
        else:
            moment = parsedate_to_datetime(retry_after)
            wait = moment.replace(tzinfo=moment.tzinfo or UTC) - now
    except (ValueError, OverflowError):
        return None
    return now + min(wait, LONGEST_PAUSE) if wait > timedelta(0) else None


@dataclass
class _Domain:
    places: asyncio.Semaphore = field(
        default_factory=lambda: asyncio.Semaphore(REQUESTS_PER_DOMAIN)
    )
    starting: asyncio.Lock = field(default_factory=asyncio.Lock)
    next_start: float = 0


class Politeness:
    def __init__(self, pauses: Mapping[str, datetime]) -> None:
        self.pauses = dict(pauses)  # by host
        self._domains: dict[str, _Domain] = {}

    def paused_until(self, host: str) -> datetime | None:
        until = self.pauses.get(host)
        return until if until and until > datetime.now(UTC) else None

    @asynccontextmanager
    async def turn(self, host: str, connections: asyncio.Semaphore) -> AsyncIterator[None]:
        """The domain's turn comes first, so that its queue holds up no other domain."""
        domain = self._domains.setdefault(domain_of(host), _Domain())
        clock = asyncio.get_running_loop().time
        async with domain.places:
            async with domain.starting:
                if not self.paused_until(host):
                    await asyncio.sleep(domain.next_start - clock())
                await connections.acquire()
                domain.next_start = clock() + SPACING_SECONDS
            try:
                yield
            finally:
                connections.release()
