"""The static site: which pages it has, and what each is made from."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from feedloom.config.settings import Settings
from feedloom.domain.collections import GENERAL
from feedloom.domain.digests import digest
from feedloom.domain.records import Post
from feedloom.domain.secrets import is_private
from feedloom.publish.atom import atom_feed
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.community import Community, MemberView
from feedloom.publish.embeds import embeds
from feedloom.publish.opml import opml, subscription_of
from feedloom.publish.output import OutputFolder
from feedloom.publish.stamps import post_stamp, renderer_stamp
from feedloom.publish.theme import Month, Section, Theme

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
        in_use = any(collection.slug != GENERAL for collection, _ in catalogue.collections)
        self._sections = [
            (Section(collection.title, f"collections/{collection.slug}/"), posts)
            for collection, posts in (catalogue.collections if in_use else ())
        ]
        self._menu = [section for section, _ in self._sections]
        self._theme = Theme(settings, catalogue)
        looks = (
            settings.title,
            settings.description,
            settings.url,
            settings.timezone,
            settings.community.signup,
        )
        self._stamp = digest(
            renderer_stamp(), *looks, settings.site.content, bool(catalogue.ledgers)
        )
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
        for section, posts in self._sections:
            self._write_section(section, posts)
        if self._catalogue.ledgers:
            self._write_community()
        for name, text in embeds(self._catalogue, self._theme):
            if self._folder.needs(name, digest(text)):
                self._folder.write(name, text)
        sources = self._catalogue.sources
        blogs = [
            {
                "name": s.name,
                "url": s.blog.home_url,
                "about": s.blog.description,
                "member": s.member,
            }
            for s in sources
        ]
        self._page("blogs/index.html", "blogs.html", [], blogs=blogs)
        public = [subscription_of(source) for source in sources if not is_private(source.url)]
        self._folder.offer(
            "feeds.opml",
            digest(self._stamp, public),
            lambda: opml(self._settings.title, public) + "\n",
        )
        self._page("404.html", "404.html", [])
        self._page("style.css", "style.css", [])
        self._write_section(Section("", ""), self._catalogue.posts)

    def _write_community(self) -> None:
        community = Community(self._catalogue, self._settings.community.name_missed)
        weeks = list(community.weeks())
        for number, view in enumerate(weeks):
            self._page(
                f"weeks/{view.week}/index.html",
                "week.html",
                view.posts,
                week=view.week,
                members=view.members,
                wrote=view.wrote,
                missed=view.missed,
                older=weeks[number - 1].week if number else None,
                newer=next((later.week for later in weeks[number + 1 : number + 2]), None),
            )
        counts = [(view.week, len(view.wrote), view.members) for view in weeks]
        self._page("weeks/index.html", "weeks.html", [], weeks=counts)
        members = list(community.members())
        for member, posts in members:
            self._write_section(member.section, posts, member)
        self._page("members/index.html", "members.html", [], members=[one for one, _ in members])

    def _write_section(
        self, section: Section, posts: list[Post], member: MemberView | None = None
    ) -> None:
        """The latest posts, their feed, and all of them by month."""

        def page(name: str, template: str, posts: list[Post], **values: object) -> None:
            self._page(
                section.folder + name,
                template,
                posts,
                section=section,
                sections=self._menu,
                **values,
            )

        by_month: dict[Month, list[Post]] = defaultdict(list)
        for post in posts:
            by_month[self._theme.month_of(post)].append(post)
        months = sorted(by_month, reverse=True)
        for newer, month, older in zip([None, *months], months, [*months[1:], None], strict=False):
            page(
                f"{month.path}index.html",
                "month.html",
                by_month[month],
                month=month,
                newer=newer,
                older=older,
            )
        page("months/index.html", "months.html", [], months=[(m, len(by_month[m])) for m in months])
        latest = posts[:_FEED_POSTS]
        feed = partial(atom_feed, self._settings, self._catalogue, section, latest)
        self._folder.offer(
            f"{section.folder}feed.xml", digest(self._stamp_of(latest), section), feed
        )
        rest = posts[_FRONT_PAGE_POSTS : _FRONT_PAGE_POSTS + 1]
        older = self._theme.month_of(rest[0]) if rest else None
        page("index.html", "front.html", posts[:_FRONT_PAGE_POSTS], older=older, member=member)

    def _page(self, name: str, template: str, posts: list[Post], **values: object) -> None:
        render = partial(self._theme.render, template, name, posts=posts, **values)
        self._folder.offer(name, digest(self._stamp_of(posts), values), render)

    def _stamp_of(self, posts: list[Post]) -> str:
        return digest(self._stamp, *(self._stamps[post.number] for post in posts))


def _page_of(post: Post) -> str:
    return f"posts/{post.slug}/index.html"
