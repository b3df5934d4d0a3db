"""The messages between the parser pool and its processes: a Job, and a Reading in answer."""

from dataclasses import dataclass, field
from typing import Literal

from feedloom.domain.errors import SourceError
from feedloom.domain.reasons import Reason, because
from feedloom.domain.records import Feed


@dataclass(frozen=True, slots=True)
class Job:
    body: bytes
    url: (
        str  # Relative links are resolved against it. Only `secret_masks` hide a token in its path.
    )
    content_type: str = ""
    known_digests: frozenset[str] = frozenset()
    secret_masks: dict[str, str] = field(default_factory=dict)  # secrets, with what replaces each
    # An article is a post's own web page, and a record is a post as a platform's API gives it.
    kind: Literal["feed", "article", "record"] = "feed"
    platform: str = ""  # the platform that an article or record comes from


@dataclass(frozen=True, slots=True)
class Page:
    feeds: tuple[str, ...]  # best first
    forwards_to: str = ""


@dataclass(frozen=True, slots=True)
class Reading:
    """The answer to a job: either a feed, or the problem. A web page also says where it leads."""

    feed: Feed | None = None
    problem: Reason | None = None
    page: Page | None = None

    def require_feed(self) -> Feed:
        """Return the feed, or raise the problem as a SourceError."""
        if self.feed is None:
            raise SourceError(self.problem or because("not_a_feed"))
        return self.feed
