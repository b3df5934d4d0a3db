"""What is published: the posts that are shown, their copies, and the listed sources."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from feedloom.domain.collections import GENERAL, Collection
from feedloom.domain.ledger import Ledger
from feedloom.domain.records import Post, PostState, Source

WithHtml = Callable[[Iterable[Post]], Iterator[tuple[Post, str]]]


class Catalogue:
    def __init__(
        self,
        posts: Sequence[Post],
        sources: Iterable[Source],
        collections: Iterable[Collection],
        ledgers: Sequence[Ledger],
        with_html: WithHtml,
    ) -> None:
        """`posts` come newest first. `with_html` reads their bodies, a few at a time."""
        self.published = posts  # the copies too
        self.posts = [post for post in posts if post.state is PostState.SHOWN]
        self.sources = sorted(
            (source for source in sources if source.listed),
            key=lambda source: (source.name.casefold(), source.key),
        )
        self.ledgers = ledgers
        self.with_html = with_html
        self._copies: dict[str, list[Post]] = defaultdict(list)
        for post in reversed(posts):
            if post.state is PostState.DUPLICATE:
                self._copies[post.story].append(post)
        members: dict[str, list[Post]] = defaultdict(list)
        for post in self.posts:
            copies = (post, *self.copies(post))
            for slug in {slug for copy in copies for slug in copy.collections}:
                members[slug].append(post)
        self.collections = [
            (c, members[c.slug]) for c in collections if members[c.slug] or c.slug != GENERAL
        ]

    def copies(self, post: Post) -> list[Post]:
        return self._copies.get(post.story, [])

    def also_on(self, post: Post) -> list[Post]:
        """One copy for each other blog that carries the post."""
        others: dict[str, Post] = {}
        for copy in self.copies(post):
            if copy.source.id != post.source.id and copy.url != post.url:
                others.setdefault(copy.source.key, copy)
        return list(others.values())
