"""What an edit does to a stored post."""

import re
from dataclasses import dataclass, replace

from feedloom.domain.digests import digest
from feedloom.domain.records import Item
from feedloom.domain.text import fold

SHORTEST_OPENING = 30  # characters
SUMMARY_SHARE = 2 / 3  # a summary has at most this much of a text's words
_TEASER_END = re.compile(r"(…|\.\.\.)(?!.*(…|\.\.\.)).{0,120}$|(?i:continue reading|read more).*$")


@dataclass(frozen=True, slots=True)
class Stored:
    title: str
    title_key: str
    url: str
    canonical_url: str
    link_key: str
    html: str
    text_key: str
    excerpt: str
    words: int
    in_summary: bool
    teaser: bool
    paid: bool
    image: str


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


def edited(old: Stored, item: Item) -> Item:
    """An edit brings its own title, link and text. What the feed merely stops giving is kept."""
    item = replace(item, canonical_url=item.canonical_url or old.canonical_url)
    if old.title_key and not item.keys.title:
        item = replace(item, title=old.title, keys=replace(item.keys, title=old.title_key))
    if not item.url:
        item = replace(item, url=old.url, keys=replace(item.keys, link=old.link_key))
    # A feed does not say which posts are paid for, and sometimes gives one away.
    if old.paid:
        item = replace(item, paid=True, enclosures=())
    elif not old.html or (item.html and not _stands_in(item, old)):
        return item
    return replace(
        item,
        title=item.title if item.keys.title else old.title,
        keys=replace(item.keys, text=old.text_key),
        html=old.html,
        excerpt=old.excerpt,
        words=old.words,
        in_summary=old.in_summary,
        teaser=old.teaser,
        image=item.image or old.image,
    )


def replaces(item: Item, old: Stored) -> bool:
    """Whether a text from a page, an export or an older feed page should replace the one held.

    The feed's may be the later wording, so only a teaser or a summary gives way,
    or a text that turns out to be for subscribers.
    """
    if item.paid:
        return not old.paid
    if not old.html:
        return bool(item.html)
    enough = old.words if old.teaser else old.words / SUMMARY_SHARE
    return (old.teaser or old.in_summary) and not item.teaser and item.words > enough


def _stands_in(item: Item, old: Stored) -> bool:
    """Whether a text is a summary of the one that we hold, rather than its new wording."""
    demoted = item.in_summary and not old.in_summary
    if old.teaser or item.words >= old.words or not (demoted or item.teaser):
        return False
    both = demoted and item.teaser
    return both or item.words <= old.words * SUMMARY_SHARE or opens(item.excerpt, old.excerpt)
