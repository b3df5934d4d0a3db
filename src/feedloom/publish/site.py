"""The static site: which pages it has, and what each is made from."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from feedloom.config.settings import Settings
from feedloom.domain.digests import digest
from feedloom.domain.records import Post
from feedloom.publish.atom import atom_feed
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.output import OutputFolder
from feedloom.publish.stamps import post_stamp, renderer_stamp
from feedloom.publish.theme import Month, Theme

_FRONT_PAGE_POSTS = 30
_FEED_POSTS = 50


def write_site(
    settings: Settings, catalogue: Catalogue, folder: OutputFolder, advance: Callable[[int], None]
) -> None:
    site = _Site(settings, catalogue, folder)
    # Posts come first, so that no page links to one that is not there yet.
    site.write_posts(advance)
    site.write_lists()


class _Site:
    def __init__(self, settings: Settings, catalogue: Catalogue, folder: OutputFolder) -> None:
        self._settings = settings
        self._catalogue = catalogue
        self._folder = folder
        self._theme = Theme(settings, catalogue)
        looks = (settings.title, settings.description, settings.url, settings.timezone)
        self._stamp = digest(renderer_stamp(), *looks, settings.site.content)
        self._stamps = {
            post.number: digest(self._stamp, *map(post_stamp, (post, *catalogue.also_on(post))))
            for post in catalogue.posts
        }

    def write_posts(self, advance: Callable[[int], None]) -> None:
        posts = self._catalogue.posts
        stale = [p for p in posts if self._folder.needs(_page_of(p), self._stamps[p.number])]
        advance(len(posts) - len(stale))
        for post, html in self._catalogue.with_html(stale):
            name = _page_of(post)
            self._folder.write(name, self._theme.render("post.html", name, post=post, html=html))
            advance(1)

    def write_lists(self) -> None:
        posts = self._catalogue.posts
        by_month: dict[Month, list[Post]] = defaultdict(list)
        for post in posts:
            by_month[self._theme.month_of(post)].append(post)
        months = sorted(by_month, reverse=True)
        for newer, month, older in zip([None, *months], months, [*months[1:], None], strict=False):
            self._page(
                f"{month.path}index.html",
                "month.html",
                by_month[month],
                month=month,
                newer=newer,
                older=older,
            )
        counts = [(month, len(by_month[month])) for month in months]
        self._page("months/index.html", "months.html", [], months=counts)
        blogs = [
            {
                "name": s.name,
                "url": s.blog.home_url,
                "about": s.blog.description,
                "member": s.member,
            }
            for s in self._catalogue.sources
        ]
        self._page("blogs/index.html", "blogs.html", [], blogs=blogs)
        self._page("404.html", "404.html", [])
        self._page("style.css", "style.css", [])
        latest = posts[:_FEED_POSTS]
        feed = partial(atom_feed, self._settings, self._catalogue, latest)
        self._folder.offer("feed.xml", self._stamp_of(latest), feed)
        rest = posts[_FRONT_PAGE_POSTS : _FRONT_PAGE_POSTS + 1]
        older = self._theme.month_of(rest[0]) if rest else None
        self._page("index.html", "front.html", posts[:_FRONT_PAGE_POSTS], older=older)

    def _page(self, name: str, template: str, posts: list[Post], **values: object) -> None:
        render = partial(self._theme.render, template, name, posts=posts, **values)
        self._folder.offer(name, digest(self._stamp_of(posts), values), render)

    def _stamp_of(self, posts: list[Post]) -> str:
        return digest(self._stamp, *(self._stamps[post.number] for post in posts))


def _page_of(post: Post) -> str:
    return f"posts/{post.slug}/index.html"
