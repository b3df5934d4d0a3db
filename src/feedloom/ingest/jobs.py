"""What a parser process is asked, and what it answers."""

from dataclasses import dataclass, field

from feedloom.domain.records import Feed


@dataclass(frozen=True, slots=True)
class Job:
    body: bytes
    url: str  # without secrets: relative links are resolved against it
    content_type: str = ""
    known_digests: frozenset[str] = frozenset()
    confidences: dict[str, str] = field(default_factory=dict)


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
