"""What is published: the posts that are shown, their copies, and the listed sources.

It holds only a few facts of each post. A post is read when a file needs it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from feedloom.domain.collections import GENERAL, Collection
from feedloom.domain.ledger import Ledger
from feedloom.domain.records import Post, PostRef, Source


@dataclass(frozen=True, slots=True)
class Shelf:
    """The functions that read stored posts by their ids."""

    posts: Callable[[Sequence[int]], list[Post]]  # It keeps the order given.
    with_html: Callable[[Iterable[Post]], Iterator[tuple[Post, str]]]
    titles: Callable[[], dict[int, str]]
    disconnect: Callable[[], None]  # Call this before forking. The next read connects anew.


class Catalogue:
    def __init__(
        self,
        refs: Sequence[PostRef],
        sources: Iterable[Source],
        collections: Iterable[Collection],
        ledgers: Sequence[Ledger],
        shelf: Shelf,
    ) -> None:
        """Index the published posts. `refs` must come newest first."""
        self.published = refs  # This includes the merged copies.
        self.posts = [ref for ref in refs if ref.shown]
        self.sources = {
            source.id: source
            for source in sorted(sources, key=lambda source: (source.name.casefold(), source.key))
            if source.listed
        }
        self.ledgers = ledgers
        self.shelf = shelf
        self.leaders = {ref.story: ref for ref in self.posts if ref.story}
        self._copies: dict[str, list[PostRef]] = defaultdict(list)
        for ref in reversed(refs):
            if not ref.shown:
                self._copies[ref.story].append(ref)
        members: dict[str, list[PostRef]] = defaultdict(list)
        for ref in self.posts:
            for slug in self._collections_of(ref) if ref.story else ref.collections:
                members[slug].append(ref)
        self.collections = [
            (c, members[c.slug]) for c in collections if members[c.slug] or c.slug != GENERAL
        ]

    def copies(self, story: str) -> list[PostRef]:
        """Return the copies that are merged under the one that is shown."""
        return self._copies.get(story, [])

    def load(self, refs: Iterable[PostRef]) -> list[Post]:
        return self.shelf.posts([ref.id for ref in refs])

    def _collections_of(self, ref: PostRef) -> set[str]:
        return {slug for copy in (ref, *self.copies(ref.story)) for slug in copy.collections}
