"""What feedloom needs to know of a blogging platform."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from feedloom.domain.entries import Entry

Json = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Listed:
    """A post in an API's list."""

    link: str
    url: str  # of its whole record; empty if the list's own is all that may be used
    record: Json


@dataclass(frozen=True, slots=True)
class Api:
    """A list of all of a blog's posts. Its addresses follow from the feed's, on any domain."""

    first_page: Callable[[str], str]
    read_page: Callable[[str, list[Json]], tuple[list[Listed], str]]  # its posts, and the next
    entry: Callable[[Json], Entry]
    seconds_between: float = 0  # on the platform's own host


@dataclass(frozen=True, slots=True)
class Platform:
    name: str
    host: str = ""
    generator: str = "(?!)"  # how its feeds name it, which tells on a custom domain
    handle: str = ""  # the feed of NAME in "platform:NAME"
    profiles: Mapping[str, str] = field(default_factory=dict)  # a pattern of pages, and their feed
    clutter: str = ""  # CSS selectors
    teaser_marks: str = ""  # likewise; clutter that also says that the text is cut short
    locked: str = ""  # a pattern of what a feed gives in place of a password-protected post
    splits_code: bool = False  # one block may come as several <pre>
    next_page: Callable[[str, int], str] | None = None  # after this one, which has so many items
    api: Api | None = None
    advice: str = ""  # on getting the posts that the feed lacks

    def serves(self, host: str) -> bool:
        return bool(self.host) and f".{host}".endswith(f".{self.host}")

    def made(self, generator: str) -> bool:
        return re.match(self.generator, generator, re.IGNORECASE) is not None
