"""What an edit does to a stored post."""

import re
from dataclasses import dataclass, replace

from feedloom.domain.digests import digest
from feedloom.domain.records import Item
from feedloom.domain.text import fold

SHORTEST_OPENING = 30  # characters
_TEASER_END = re.compile(r"(…|\.\.\.)(?!.*(…|\.\.\.)).{0,120}$|(?i:continue reading|read more).*$")


@dataclass(frozen=True, slots=True)
class StoredText:
    html: str
    key: str
    excerpt: str
    words: int
    teaser: bool


def revision(item: Item) -> str:
    """A digest of everything that a reader sees."""
    files = [(file.url, file.type, file.length) for file in item.enclosures]
    about = (item.title, item.url, item.canonical_url, item.author, item.tags, item.language)
    return digest(*about, item.image, files, item.html)


def opens(teaser: str, excerpt: str) -> bool:
    """Whether a teaser is the beginning of the text that has this excerpt."""
    opening, whole = fold(_TEASER_END.sub("", teaser)), fold(excerpt)
    shared = min(len(opening), len(whole))
    return shared >= SHORTEST_OPENING and opening[:shared] == whole[:shared]


def with_best_text(item: Item, old: StoredText) -> Item:
    """An edit brings its own text, unless that is nothing, or a teaser for the one we hold."""
    shorter = item.teaser and not old.teaser and item.words < old.words
    if item.html and not (shorter and opens(item.excerpt, old.excerpt)):
        return item
    return replace(
        item,
        keys=replace(item.keys, text=old.key),
        html=old.html,
        excerpt=old.excerpt,
        words=old.words,
        teaser=old.teaser,
    )
