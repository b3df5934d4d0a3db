"""The date of a new post, and its place in every list."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from feedloom.domain import limits
from feedloom.domain.records import Polling

_BELOW_ALL_DATED = 2**60
_WRONG_ZONE = timedelta(days=1)
_SINCE_A_POLL = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Dating:
    published: datetime
    dated: bool  # by its blog, rather than by when it was first seen
    rank: int  # lists show the highest first


def believable_until(polling: Polling, now: datetime) -> datetime:
    """If the clock has gone back, every new post would seem to be from the future."""
    last = max(filter(None, (now, polling.checked_at, polling.first_read_at)))
    return last + _SINCE_A_POLL if last > now + _WRONG_ZONE else now


def date_post(
    stated: datetime | None, position: int, now: datetime, backlog: bool, until: datetime
) -> Dating:
    """`position` is the post's place in its feed; `backlog`, that it was there before we were."""
    dated = stated is not None and stated <= until
    published = stated if stated and dated else now.replace(microsecond=0)
    rank = int(published.timestamp()) * limits.ITEMS - position
    # A post that is a few hours ahead comes from a wrong time zone, and is fresh all the same.
    if backlog and (stated is None or stated > until + _WRONG_ZONE):
        rank -= _BELOW_ALL_DATED
    return Dating(published, dated, rank)


def timestamp_of(rank: int) -> int:
    """When the post with this rank was published."""
    return -(-(rank + _BELOW_ALL_DATED if rank < 0 else rank) // limits.ITEMS)
