"""What every feed format is read into, before anything is cleaned."""

from dataclasses import dataclass

from feedloom.domain import limits
from feedloom.domain.errors import SourceError
from feedloom.domain.reasons import because
from feedloom.domain.records import Blog, Enclosure
from feedloom.domain.text import scrub


@dataclass(slots=True)
class Entry:
    guid: str = ""
    link: str = ""  # absolute
    canonical: str = ""
    title: str = ""  # plain text
    html: str = ""
    in_summary: bool = False  # there was no field for a full text; in RSS it may still be one
    teaser: bool = False
    paid: bool = False  # the rest is for subscribers
    base: str = ""  # for the relative links in `html`
    author: str = ""
    dates: tuple[str, ...] = ()  # as written, best first
    tags: tuple[str, ...] = ()
    language: str = ""
    image: str = ""
    enclosures: tuple[Enclosure, ...] = ()


@dataclass(frozen=True, slots=True)
class Document:
    blog: Blog
    entries: list[Entry]
    ttl_seconds: int = 0
    own_url: str = ""
    next_url: str = ""  # of the page with older entries
    complete: bool = False  # it says that there are none
    cut_off: bool = False  # its end is missing, and perhaps entries with it


def check_count(items: int) -> None:
    if items > limits.ITEMS:
        raise SourceError(because("too_many_items", items=items, limit=limits.ITEMS))


def text_in(holder: object, key: str) -> str:
    """Of a JSON object, whatever a server has put in its place."""
    value = holder.get(key) if isinstance(holder, dict) else None
    return scrub(str(value)).strip() if isinstance(value, str | int | float) else ""


def whole_number(value: object) -> int | None:
    text = str(value).strip()
    return int(text) or None if text.isascii() and text.isdigit() and len(text) < 16 else None
