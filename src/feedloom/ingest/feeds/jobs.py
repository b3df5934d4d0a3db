"""What a parser process is asked, and what it answers."""

from dataclasses import dataclass, field
from typing import Literal

from feedloom.domain.records import Feed

OUT_OF_MEMORY = "parsing it takes more than the limit of 1 GB of memory"
NO_EXTRACTOR = "reading it needs trafilatura; install feedloom with its `fulltext` extra"


@dataclass(frozen=True, slots=True)
class Job:
    body: bytes
    url: str  # without secrets: relative links are resolved against it
    content_type: str = ""
    known_digests: frozenset[str] = frozenset()
    confidences: dict[str, str] = field(default_factory=dict)
    kind: Literal["feed", "article", "record"] = "feed"  # a post's page, or an API's record of it
    platform: str = ""  # of an article or record


@dataclass(frozen=True, slots=True)
class Page:
    feeds: tuple[str, ...]  # best first
    forwards_to: str = ""


@dataclass(frozen=True, slots=True)
class Reading:
    """A feed; or why the body is none, and where it leads if it is a web page."""

    feed: Feed | None = None
    problem: str = ""
    page: Page | None = None
