"""Plans the site's lists of posts: the front page, blogs, collections, tags and months."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, tzinfo

from feedloom.domain.collections import GENERAL
from feedloom.domain.dating import timestamp_of
from feedloom.domain.records import PostRef
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.site.front import front_cards
from feedloom.publish.site.pages import LATEST, Page, archive, directory
from feedloom.publish.site.view_factory import Views
from feedloom.publish.site.views import Link, Month, folder_path

_FEED_POSTS = 50
_SECTION_FEED_POSTS = 10
_FRONT_TAGS = 14
_FRONT_BLOGS = 8
_MOST_TAGS = 400


def section(
    folder: str, template: str, values: Mapping[str, object], posts: Sequence[PostRef]
) -> Iterator[Page]:
    """Yield the latest posts of a blog, member, collection or tag, and any pages of the rest."""
    yield Page(f"{folder}/index.html", template, {**values, "count": len(posts)}, posts[:LATEST])
    if len(posts) > LATEST:
        about = {"title": values["title"], "up": "./", "heading": "All posts"}
        yield from archive(f"{folder}/all.html", "all.html", about, posts)


def feed_of(folder: str, title: str, posts: Sequence[PostRef]) -> Page:
    return Page(
        f"{folder}/feed.xml",
        "feed.xml",
        {"title": title},
        posts[:_SECTION_FEED_POSTS],
        with_text=True,
    )


class Lists:
    def __init__(self, catalogue: Catalogue, views: Views, zone: tzinfo) -> None:
        self._catalogue, self._views = catalogue, views
        in_use = any(collection.slug != GENERAL for collection, _ in catalogue.collections)
        self._collections = catalogue.collections if in_use else []
        self._menu = [
            Link(one.title, folder_path("collections", one.slug)) for one, _ in self._collections
        ]
        self._zone = zone
        dated = bisect(catalogue.posts, 0, key=lambda ref: -ref.rank)
        self._months, self._undated = (
            _by_month(catalogue.posts[:dated], zone),
            catalogue.posts[dated:],
        )
        self.by_blog: dict[int, list[PostRef]] = {number: [] for number in catalogue.sources}
        for ref in catalogue.published:
            self.by_blog[ref.source].append(ref)

    def shown(self, refs: Sequence[PostRef]) -> Sequence[PostRef]:
        """Replace each merged copy of a cross-post by the copy that is shown."""
        if not self._catalogue.leaders or all(ref.shown for ref in refs):
            return refs
        leaders = (ref if ref.shown else self._catalogue.leaders.get(ref.story) for ref in refs)
        return sorted(set(filter(None, leaders)), key=lambda ref: (-ref.rank, ref.uid))

    def of_blog(self, number: int) -> Iterator[Page]:
        blog, posts = self._views.blogs[number], self.shown(self.by_blog[number])
        if slug := self._catalogue.sources[number].slug:
            yield from section(
                f"blogs/{slug}", "blog.html", {"title": blog.name, "blog": blog}, posts
            )
            yield feed_of(f"blogs/{slug}", blog.name, posts)

    def pages(self) -> Iterator[Page]:
        for collection, posts in self._collections:
            folder = f"collections/{collection.slug}"
            values = {"title": collection.title, "collections": self._menu}
            yield from section(folder, "collection.html", values, posts)
            yield feed_of(folder, collection.title, posts)
        for tag in self._views.tags.by_use:
            yield from section(f"tags/{tag.slug}", "tag.html", {"title": tag.title}, tag.posts)
        tags = sorted(self._tags(_MOST_TAGS), key=lambda pair: pair[0].title.casefold())
        yield Page("tags/index.html", "tags.html", {"tags": tags})
        months = sorted(self._months, reverse=True)
        for later, month, earlier in zip(
            [None, *months], months, [*months[1:], None], strict=False
        ):
            around = {"month": month, "earlier": earlier, "later": later}
            yield from archive(f"{month.path}index.html", "month.html", around, self._months[month])
        counts = [(month, len(self._months[month])) for month in months]
        yield Page(
            "months/index.html", "months.html", {"months": counts, "undated": len(self._undated)}
        )
        if self._undated:
            about = {"title": "Archive", "up": "../", "heading": "Posts without a date"}
            yield from archive("months/undated/index.html", "all.html", about, self._undated)
        blogs = [(blog, len(self.by_blog[number])) for number, blog in self._views.blogs.items()]
        yield from directory("blogs", "blogs.html", blogs)

    def front(self, this_week: object) -> Iterator[Page]:
        posts = self._catalogue.posts
        for name in ("feed.xml", "feed.json"):
            yield Page(name, name, {"title": ""}, posts[:_FEED_POSTS], with_text=True)
        cards = front_cards(posts)
        lately = list(dict.fromkeys(card.ref.source for card in cards))[:_FRONT_BLOGS]
        values = {
            "folds": {c.ref.uid: ([ref.uid for ref in c.folded], c.more) for c in cards if c.more},
            "older": self._archive_of(cards[-1].ref) if len(cards) < len(posts) else "",
            "collections": self._menu,
            "tags": self._tags(_FRONT_TAGS),
            "blogs": [self._views.blogs[number] for number in lately],
            "blog_count": len(self._views.blogs),
            "count": len(posts),
            "this_week": this_week,
        }
        shown = [ref for card in cards for ref in (card.ref, *card.folded)]
        yield Page("index.html", "front.html", values, shown)

    def _archive_of(self, ref: PostRef) -> str:
        day = datetime.fromtimestamp(timestamp_of(ref.rank), self._zone)
        return "months/undated/" if ref.rank < 0 else Month(day.year, day.month).path

    def _tags(self, most: int) -> list[tuple[Link, int]]:
        tags, rest = self._views.tags.by_use[:most], self._views.tags.by_use[most : most + 1]
        # Tags that tie at the cut are all left out, so that the choice among them is not arbitrary.
        tags = [tag for tag in tags if not rest or len(tag.posts) > len(rest[0].posts)] or tags
        return [(Link(tag.title, folder_path("tags", tag.slug)), len(tag.posts)) for tag in tags]


def _by_month(posts: Sequence[PostRef], zone: tzinfo) -> dict[Month, list[PostRef]]:
    months: dict[Month, list[PostRef]] = defaultdict(list)
    start = end = 0.0
    for ref in posts:
        if not start <= (moment := timestamp_of(ref.rank)) < end:
            day = datetime.fromtimestamp(moment, zone)
            current = months[Month(day.year, day.month)]
            start, end = datetime(day.year, day.month, 1, tzinfo=zone).timestamp(), moment + 1
        current.append(ref)
    return months
