"""Each blog's health in plain words. They hold no times or counts, so only a new state is news."""

import re
from typing import NamedTuple

from feedloom.domain.records import Source, SourceState
from feedloom.publish.site.views import BlogView

# An error's own text may name the organiser's networks and secrets, and varies from poll to poll.
_TROUBLES = {
    r"HTTP 404": "There is no feed at its address. If it moved, redirect the old address to it.",
    r"HTTP 40[13]": "Its server will not give us the feed. Check its log-in or bot protection.",
    r"DNS": "Its domain cannot be found. Has it expired?",
    r"TLS": "Its certificate is not valid. Renew it.",
    r"private address|FEEDLOOM_SECRET": "This site is not set up to reach it. Tell an organiser.",
    r"limit of": "Its feed is too large, or redirects too often.",
    r"^sent |not a feed|pars|XML|JSON": "Its address gives something that is not a readable feed.",
}
_DOWN = "Its server is down or too slow. We keep trying."
_WORDS = {
    SourceState.FAILING: "",
    SourceState.GONE: "Its feed is gone, and is no longer read. Its posts stay here.",
    SourceState.HELD: "Its feed has changed a great deal, so new posts wait for an organiser.",
    SourceState.NEW: "It has not been read yet.",
    SourceState.OK: "Its feed is being read.",
}


class Status(NamedTuple):
    blog: BlogView
    state: str
    words: str


def status_of(source: Source, blog: BlogView, polled: bool) -> Status:
    if not polled:
        return Status(blog, "closed", "It is no longer read. Its posts stay here.")
    troubles = (words for sign, words in _TROUBLES.items() if re.search(sign, source.polling.error))
    return Status(blog, source.state.value, _WORDS[source.state] or next(troubles, _DOWN))


def worst_first(status: Status) -> int:
    return [*_WORDS, "closed"].index(status.state)
