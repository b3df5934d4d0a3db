"""Notices a blog that may have been hacked or bought, by comparing its feed with its history."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from feedloom.domain.identity import Known
from feedloom.domain.reasons import Reason, because
from feedloom.domain.records import Keys, Outcome
from feedloom.domain.text import fold

_SEVERAL = 3  # Fewer posts than this show no pattern.
_RECENT = 50  # This many of a blog's latest posts give its pace.
_BURST = 2  # A burst has over this many times the posts of the blog's busiest spell.
_SHORTEST_SPELL = timedelta(days=1)

Matches = Mapping[Keys, Known | None]


@dataclass(frozen=True, slots=True)
class Appearance:
    """A feed's title and host, each of which is empty unless it has changed."""

    title: str = ""
    host: str = ""

    def __bool__(self) -> bool:
        return bool(self.title or self.host)

    def because(self, code: str, **values: int) -> Reason:
        return because(code, title=self.title, host=self.host, **values)

    @staticmethod
    def named_in(reason: Reason | None) -> "Appearance":
        values = reason.values if reason else {}
        return Appearance(str(values.get("title", "")), str(values.get("host", "")))


def new_appearance(outcome: Outcome) -> Appearance:
    source, after = outcome.source, outcome.polling
    before = source.polling
    if not (outcome.feed and before.fetch_url):  # The organiser has just given this address.
        return Appearance()
    known = [_host(url) for url in (before.fetch_url, before.served_from) if url]
    # The archive does not say where a temporary redirect led.
    host = _host(after.served_from if before.served_from else after.fetch_url)
    title = outcome.feed.blog.title
    return Appearance(
        title if source.blog.title and fold(title) != fold(source.blog.title) else "",
        "" if any(_related(host, other) for other in known) else host,
    )


def suspicion(outcome: Outcome, matches: Matches, stored: Sequence[Known]) -> Reason | None:
    """Say what is amiss with a feed whose items match the stored posts like this."""
    polling = outcome.source.polling
    if not (stored and polling.fetch_url):
        return None
    trusted = [post for post in stored if not post.held]
    titles = Counter(post.keys.title for post in trusted if post.keys.title)
    # A new engine may change all of a post but its title.
    familiar = {
        keys for keys, post in matches.items() if keys.title in titles or (post and not post.held)
    }
    new = _count_new([keys for keys in matches if keys not in familiar], list(familiar))
    spell = outcome.started_at - (polling.read_at or _dates_of(trusted, outcome.started_at)[-1])
    is_burst = new >= _SEVERAL and new > _BURST * _most_in(max(spell, _SHORTEST_SPELL), trusted)
    changed = new_appearance(outcome)
    if changed and not familiar:
        return changed.because("new_host" if changed.host else "new_title")
    if changed and (is_burst or new > max(len(familiar), _SEVERAL - 1)):
        return changed.because(
            "new_host_and_posts" if changed.host else "new_title_and_posts", new=new
        )
    if is_burst and len(familiar) <= 1:
        return changed.because("replaced", new=new)
    # A blog that has repeated a title before, as daily columns do, may do so again.
    repeats = sum(titles[keys.title] == 1 for keys, post in matches.items() if not post)
    if repeats >= _SEVERAL and repeats * 2 > len(matches):
        return changed.because("repeats")
    return None


def _count_new(strange: Sequence[Keys], familiar: Sequence[Keys]) -> int:
    """Leave out those that are older than the familiar posts, as a longer feed brings them."""
    dates = [keys.date for keys in familiar if keys.date]
    oldest = min(dates) if len(dates) > 1 else ""
    return sum(not keys.date or keys.date >= oldest for keys in strange)


def _most_in(spell: timedelta, posts: Sequence[Known]) -> float:
    """Return the most posts that a blog has had in so long a time. It is infinite if unknown."""
    dates = _dates_of(posts)[-_RECENT:]
    if len(dates) < _SEVERAL:
        return float("inf")
    if timedelta() < (span := dates[-1] - dates[0]) < spell:
        return len(dates) * (spell / span)
    return max(bisect_right(dates, date + spell) - index for index, date in enumerate(dates))


def _dates_of(posts: Sequence[Known], *otherwise: datetime) -> Sequence[datetime]:
    return sorted(datetime.fromisoformat(p.keys.date) for p in posts if p.keys.date) or otherwise


def _host(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def _related(host: str, other: str) -> bool:
    return f".{host}".endswith(f".{other}") or f".{other}".endswith(f".{host}")
