"""The Markdown files of all posts. They are the author's to edit, rename and delete."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from feedloom.config.settings import Settings
from feedloom.domain.digests import digest
from feedloom.domain.edits import SUMMARY_SHARE
from feedloom.domain.links import link_key
from feedloom.domain.records import Post
from feedloom.domain.text import one_line
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.markdown.converting import escape
from feedloom.publish.markdown.documents import document, whole_html
from feedloom.publish.markdown.flavors import FLAVORS
from feedloom.publish.markdown.pictures import Pictures
from feedloom.publish.output import OutputFolder
from feedloom.publish.stamps import post_stamp, renderer_stamp

_POSTS_AT_ONCE = 200
_RETRY = "retry"  # a stamp that matches none


class MarkdownWriter:
    def __init__(
        self,
        settings: Settings,
        catalogue: Catalogue,
        folder: OutputFolder,
        pictures: Pictures | None,
    ) -> None:
        self.folder = folder
        self.posts = catalogue.posts
        self._settings = settings
        self._flavor = FLAVORS[settings.markdown.flavor]
        self._with_html = catalogue.with_html
        self._copies = catalogue.copies
        self._pictures = pictures
        self._stamp = digest(
            renderer_stamp(), settings.markdown.flavor, bool(pictures), settings.timezone
        )
        self.names = self._choose_names()  # by post id

    def write(self, advance: Callable[[int], None]) -> None:
        stale = [post for post in self.posts if self.offer(post)]
        advance(len(self.posts) - len(stale))
        for post, text in self.render(stale):
            settled = self._pictures is None or self._pictures.is_settled(post)
            self.folder.write(self.names[post.id], text, None if settled else _RETRY)
            advance(1)
        if not self._flavor.is_generator:
            text = self._index()
            self.folder.offer("index.md", digest(text), lambda: text)

    def offer(self, post: Post) -> bool:
        name = self.names[post.id]
        cut_short = post.teaser or post.in_summary
        held = self.folder.entries().get(name)
        # A new database has only what the feed gives, which may be less than an export gave.
        less = held and post.words < held.words * (1 if post.teaser else SUMMARY_SHARE)
        if held and less and cut_short and not post.paid:
            return self.folder.needs(name, held.stamp, held.post, held.mark, held.words)
        stamp = digest(self._stamp, post_stamp(post))
        return self.folder.needs(name, stamp, post.id, _mark(post), 0 if cut_short else post.words)

    def render(self, posts: Iterable[Post]) -> Iterator[tuple[Post, str]]:
        bodies = ((post, whole_html(post, html)) for post, html in self._with_html(posts))
        while some := list(islice(bodies, _POSTS_AT_ONCE)):
            if self._pictures:
                self._pictures.fetch(some)
            for post, html in some:
                images = self._pictures.links(post, html) if self._pictures else {}
                yield post, document(self._flavor, post, html, images, self._settings.zone)

    def _choose_names(self) -> dict[str, str]:
        """A post keeps its file even if a new database has given it another id or slug."""
        shape = re.compile(
            re.escape(self._flavor.file)
            .replace(r"\{slug\}", "[^/]+")
            .replace(r"\{day\}", r"\d{4}-\d\d-\d\d")
        )
        files = {name: entry for name, entry in self.folder.entries().items() if entry.post}
        by_id = {entry.post: name for name, entry in files.items() if shape.fullmatch(name)}
        by_mark = {
            files[name].mark: name
            for post, name in by_id.items()
            if not self.folder.is_stored(post)
        }
        taken = set(files)
        names = {}
        for post in self.posts:
            name = by_id.get(post.id) or by_mark.pop(_mark(post), "") or self._inherit(post, by_id)
            if not name and (
                (name := self._file(post, post.slug)) in taken or self._is_bundle(name)
            ):
                name = self._file(post, f"{post.slug}-{post.id[:8]}")
            names[post.id] = name
        return names

    def _inherit(self, post: Post, by_id: dict[str, str]) -> str:
        """The file of a copy that it has displaced, with its address, edits or deletion."""
        names = (by_id[copy.id] for copy in self._copies(post) if copy.id in by_id)
        matters = (n for n in names if self._flavor.is_generator or not self.folder.is_untouched(n))
        return next(matters, "")

    def _is_bundle(self, name: str) -> bool:
        """Whether the author has a page of their own at the same address."""
        page = self.folder.path / name.removesuffix(".md") / "index.md"
        return self._flavor.is_generator and page.exists()

    def _file(self, post: Post, slug: str) -> str:
        # To a generator, index.md is the folder's own page.
        slug = "index-post" if slug == "index" and self._flavor.is_generator else slug
        return self._flavor.file.format(
            slug=slug, day=post.published.astimezone(self._settings.zone).date()
        )

    def _index(self) -> str:
        deleted = set(self.folder.changes.deleted)
        lines = (
            f"- [{escape(post.title)}](./{self.names[post.id]}) ({escape(post.source.name)})\n"
            for post in self.posts
            if self.names[post.id] not in deleted
        )
        return f"# {escape(one_line(self._settings.title))}\n\n{''.join(lines)}"


def _mark(post: Post) -> str:
    """Names a post in any database."""
    return digest(link_key(post.url) or post.title, post.dated and post.published.timestamp())
