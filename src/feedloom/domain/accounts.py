"""People with accounts, and what they bring."""

from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum

from feedloom.domain.digests import digest
from feedloom.domain.records import Blog
from feedloom.domain.text import fold, one_line, unaccent


class Standing(StrEnum):
    NAMED = ""  # a member for as long as feedloom.toml names them
    APPLICANT = "applicant"  # has an account, and no approved blog yet; holds no name or slug
    ADMITTED = "admitted"


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str
    slug: str
    joined: date
    standing: Standing
    bio: str | None  # None until they write their own
    email: str  # empty without an account
    organiser: bool
    reminders: bool


@dataclass(frozen=True, slots=True)
class Invitation:
    token: str
    member: Person | None
    organiser: bool


@dataclass(frozen=True, slots=True)
class Glimpse:
    title: str
    url: str
    published: datetime | None


@dataclass(frozen=True, slots=True)
class Preview:
    """What was found at an address that a member gave. Its posts are stored once it is approved."""

    url: str
    fetch_url: str
    blog: Blog
    latest: tuple[Glimpse, ...]

    def is_like(self, other: "Preview") -> bool:
        links = {post.url for post in self.latest} & {post.url for post in other.latest}
        return self.fetch_url == other.fetch_url or any(links)


@dataclass(frozen=True, slots=True)
class Submission:
    id: int
    person: Person
    preview: Preview
    collections: tuple[str, ...]
    submitted_at: datetime
    rejected: bool
    note: str  # the organiser's, with a rejection

    @property
    def name(self) -> str:
        return self.preview.blog.title or self.preview.url


def member_key(name: str) -> str:
    return one_line(name).casefold()


def look_of(name: str) -> str:
    """Equal for names that a reader would take for one."""
    return fold(unaccent(name))


def erased_name(slug: str, of: str) -> str:
    """Stands for the slug of an erased `member` or `post`, without giving it away."""
    return digest(of, slug)
