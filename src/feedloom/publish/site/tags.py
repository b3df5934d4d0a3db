"""Gathers the site's tags, and folds the spellings of one tag together."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from feedloom.domain.digests import digest
from feedloom.domain.records import PostRef
from feedloom.domain.slugs import slugify
from feedloom.publish.site.views import Link, folder_path


class Tag(NamedTuple):
    title: str  # its commonest spelling
    slug: str
    posts: list[PostRef]


class Tags:
    """A tag's page is named for its oldest spelling, so that a new one does not move it."""

    def __init__(self, posts: Sequence[PostRef]) -> None:
        self.links = cache(self._links)
        uses = Counter(ref.tags for ref in reversed(posts))  # in the order first used
        spellings: Counter[str] = Counter()
        for tags, count in uses.items():
            for tag in tags:
                spellings[tag] += count
        own = {tag: slugify(tag, f"tag-{digest(tag)[:6]}") for tag in spellings}
        folded: dict[str, str] = {}
        self._slugs = {t: folded.setdefault(_key(slug), slug) for t, slug in own.items()}
        moved = {tag for tag in own if own[tag] != self._slugs[tag]}
        self.respelled = {tags for tags in uses if not moved.isdisjoint(tags)} if moved else set()

        tagged: dict[str, list[PostRef]] = defaultdict(list)
        lists = {tags: [tagged[slug] for slug in {self._slugs[t] for t in tags}] for tags in uses}
        for ref in posts:
            for some in lists[ref.tags]:
                some.append(ref)
        titles = {self._slugs[tag]: tag for tag, _ in reversed(spellings.most_common())}
        self.by_use = sorted(
            (Tag(titles[slug], slug, refs) for slug, refs in tagged.items()),
            key=lambda tag: (-len(tag.posts), tag.slug),
        )

    def _links(self, tags: Iterable[str]) -> list[Link]:
        # A post that was edited while the site was being built may have a tag that is not here.
        titles = {self._slugs[tag]: tag for tag in tags if tag in self._slugs}
        return [Link(title, folder_path("tags", slug)) for slug, title in titles.items()]


def _key(slug: str) -> str:
    """Drop hyphens except between digits: open-source is opensource, but 3-1 is not 31."""
    return re.sub(r"(?<!\d)-|-(?!\d)", "", slug)
