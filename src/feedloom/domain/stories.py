"""Cross-posts and reposts. The copies of one post form a story, and one of them leads it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from feedloom.domain.digests import digest
from feedloom.domain.edits import SHORTEST_OPENING, opens
from feedloom.domain.links import host_of
from feedloom.domain.records import Source
from feedloom.domain.text import fold

LONG_TEXT_WORDS = 50
_SUFFIX = re.compile(r"(.+)\s[-|–—·•»~:/]{1,2}\s(.+)")
_NEAREST = 50  # rivals tried for each key; more mean a key that tells nothing


@dataclass
class Copy:
    """What a post's story is decided by."""

    number: int
    source: Source
    title: str
    link: str
    canonical: str
    text: str
    words: int
    teaser: bool
    excerpt: str
    published: datetime
    dated: bool
    first_seen: datetime
    lost_title: tuple[str, str] | None = None  # its `title_keys`, if they are all that is left

    @cached_property
    def titles(self) -> tuple[str, str]:
        """Hashes of the title without the site's name, and without whatever might be one."""
        whole, stem = self.lost_title or title_keys(self.title)
        if not (parts := _SUFFIX.fullmatch(self.title)):
            return whole, stem
        suffix = fold(parts[2])
        source = self.source
        names = map(
            fold, (source.name, source.blog.title, source.member, host_of("://" + self.link))
        )
        if any(name and (name in suffix or (len(suffix) > 3 and suffix in name)) for name in names):
            return stem, whole
        return whole, "" if re.search(r"\d", suffix) else stem

    @property
    def links(self) -> set[str]:
        return {self.link, self.canonical} - {""}


def title_keys(title: str) -> tuple[str, str]:
    """Two hashes. Posts with similar titles have one in common, so the store can find rivals."""
    parts = _SUFFIX.fullmatch(title)
    return digest(fold(title) or title), digest(fold(parts[1])) if parts else ""


def similar_titles(one: Copy, other: Copy) -> bool:
    (title, variant), (other_title, other_variant) = one.titles, other.titles
    if title == other_title:
        return True
    # On one blog, "Notes" and "Notes - Encore" are two posts.
    return one.source.id != other.source.id and (title == other_variant or variant == other_title)


def evidence(one: Copy, other: Copy) -> str:
    """What two posts share besides a title, in words; '' if nothing."""
    if one.text == other.text and min(one.words, other.words) >= LONG_TEXT_WORDS:
        return "the same text"
    if one.source.id == other.source.id:
        return ""
    if one.links & other.links:
        return "the same link"
    short, long = sorted((one, other), key=lambda copy: copy.words)
    one_member = bool(one.source.member) and one.source.member == other.source.member
    cut_short = (short.teaser and not long.teaser) or short.words * 2 <= long.words
    if one_member and cut_short and opens(short.excerpt, long.excerpt):
        return "the same opening"
    return ""


def gather(arrivals: Sequence[Copy], stories: Iterable[Sequence[Copy]]) -> list[list[Copy]]:
    """Regroup `stories` around `arrivals`, those of their posts that are new or have changed.

    A story holds together through edits: a post leaves only when nothing ties it to the rest.
    """
    story_of: dict[int, list[Copy]] = {}
    rivals: dict[tuple[str, ...], list[Copy]] = defaultdict(list)
    for copies in map(list, stories):
        for copy in copies:
            story_of[copy.number] = copies
            for key in _rival_keys(copy):
                rivals[key].append(copy)

    for copy in arrivals:
        story = story_of[copy.number]
        others = (other for other in story if other is not copy)
        if len(story) > 1 and not any(_tied(copy, other) for other in others):
            story.remove(copy)
            story_of[copy.number] = [copy]

    for one, other in sorted(_pairs(arrivals, rivals), key=_doubt):
        small, large = sorted((story_of[one.number], story_of[other.number]), key=len)
        if small is not large and _compatible(small, large):
            large.extend(small)
            story_of.update((copy.number, large) for copy in small)
    return list({id(story): story for story in story_of.values()}.values())


def _rival_keys(copy: Copy) -> Iterator[tuple[str, ...]]:
    for title in {copy.titles[0], copy.titles[1] or copy.titles[0]}:
        if copy.words >= LONG_TEXT_WORDS:
            yield title, "text", copy.text
        for link in copy.links:
            yield title, "link", link, copy.text
            yield title, "link", link
        if copy.source.member:
            yield title, "member", copy.source.member, fold(copy.excerpt)[:SHORTEST_OPENING]


def _pairs(
    arrivals: Iterable[Copy], rivals: dict[tuple[str, ...], list[Copy]]
) -> Iterator[tuple[Copy, Copy]]:
    for copy in arrivals:
        near = {r.number: r for key in _rival_keys(copy) for r in rivals[key][-_NEAREST:]}
        for rival in near.values():
            if rival is not copy and similar_titles(copy, rival) and evidence(copy, rival):
                yield copy, rival


def _doubt(pair: tuple[Copy, Copy]) -> tuple[bool, float]:
    one, other = pair
    return one.text != other.text, abs((one.published - other.published).total_seconds())


def _tied(one: Copy, other: Copy) -> bool:
    return similar_titles(one, other) or bool(evidence(one, other))


def _compatible(small: list[Copy], large: list[Copy]) -> bool:
    """A weekly page has one title and link, yet a second feed must not fuse all its weeks."""
    for copy in small:
        sibling = next((other for other in large if other.source.id == copy.source.id), None)
        if sibling and not evidence(copy, sibling):
            return False
    return True


def leader(copies: Sequence[Copy]) -> Copy:
    """The original: the target of a canonical link, else the earliest."""
    targets = {copy.canonical for copy in copies if copy.canonical != copy.link} - {""}

    def claim(copy: Copy) -> tuple[object, ...]:
        return (
            copy.link not in targets,
            not copy.dated,
            copy.published,
            copy.first_seen,
            -copy.words,
            copy.source.key,
            copy.link,
        )

    leading, *challengers = sorted(copies, key=lambda copy: (copy.first_seen, claim(copy)))
    for copy in challengers:
        # Anyone can backdate a copy, so one seen later never takes another member's place.
        anothers = leading.source.member not in ("", copy.source.member)
        if not anothers and claim(copy) < claim(leading):
            leading = copy
    return leading
