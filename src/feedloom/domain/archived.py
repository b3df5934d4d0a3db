"""What the archive keeps for a site to carry on from. These fields are its stored format."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from feedloom.domain.ledger import Ruling
from feedloom.domain.records import Blog, Enclosure


@dataclass(frozen=True, slots=True)
class Content:
    revision: str
    title: str
    author: str
    tags: tuple[str, ...]
    language: str
    image: str
    enclosures: tuple[Enclosure, ...]
    excerpt: str
    in_summary: bool
    teaser: bool
    html: str


@dataclass(frozen=True, slots=True)
class ArchivedPost:
    id: str
    stamp: str  # a digest of what is news; keys that drift are not
    slug: str
    source: str  # its key
    published: datetime
    first_seen: datetime
    updated: datetime
    dated: bool
    backlog: bool
    rank: int
    story: str | None
    hidden: bool | None
    decided_at: datetime | None
    url: str
    canonical_url: str
    words: int
    page_tried: bool
    paid: bool
    guid_key: str
    link_key: str
    title_key: str
    date_key: str
    text_key: str
    title_hash: str
    stem_hash: str | None
    former_guids: tuple[str, ...]
    former_links: tuple[str, ...]
    content: Content | None  # None for a hidden post
    by_author: bool = False
    apart: bool = False
    added_tags: tuple[str, ...] = ()


class Stamped(NamedTuple):
    """Enough of a post to tell whether the archive has it as it is."""

    number: int
    id: str
    day: str  # in UTC
    stamp: str
    frozen: bool  # its source is unlisted: what a reader's follow brings since is not published


@dataclass(frozen=True, slots=True)
class ArchivedSource:
    key: str
    former_keys: tuple[str, ...]
    url: str  # without secrets
    fetch_url: str  # empty if it would need them
    listed: bool
    name: str
    member: str
    blog: Blog
    first_read_at: datetime | None
    covered_since: datetime | None
    slug: str = ""
    submitted: bool = False  # the next two are only of such a source
    collections: tuple[str, ...] = ()
    decided_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class ArchivedMember:
    name: str
    slug: str
    joined: date
    weeks: dict[date, Ruling]
    admitted: bool = False
    bio: str | None = None  # their own, not that in the settings


@dataclass(frozen=True, slots=True)
class Roster:
    sources: tuple[ArchivedSource, ...] = ()
    members: tuple[ArchivedMember, ...] = ()
    erased: dict[str, datetime] = field(default_factory=dict)  # digests only
