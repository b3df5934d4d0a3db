"""Saves the pictures of posts beside their Markdown files."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import quote

from feedloom.domain.digests import digest
from feedloom.domain.html_text import image_links
from feedloom.domain.records import Download, Post
from feedloom.publish.markdown.flavors import Flavor
from feedloom.publish.output import OutputFolder

# The flag says that the links come from blogs which members submitted.
Downloader = Callable[[Iterable[str], bool, Callable[[Download], None]], None]


class Pictures:
    def __init__(self, flavor: Flavor, folder: OutputFolder, download: Downloader | None) -> None:
        self.problems: dict[str, str] = {}  # by link
        self._flavor = flavor
        self._folder = folder
        self._download = download
        self._saved = {name.rpartition(".")[0]: name for name in folder.present()}
        self._unsettled: set[str] = set()
        self._offer_helpers()

    def fetch(self, posts: Sequence[tuple[Post, str]]) -> None:
        """Download and save those pictures of these posts that are not saved yet."""
        for submitted in (False, True):
            self._fetch(
                [pair for pair in posts if pair[0].source.from_the_web == submitted], submitted
            )

    def _fetch(self, posts: Sequence[tuple[Post, str]], submitted: bool) -> None:
        wanted: dict[str, list[Post]] = defaultdict(list)
        for post, html in posts:
            for url in dict.fromkeys(image_links(html)):
                if url.startswith("http") and _stem(post, url) not in self._saved:
                    wanted[url].append(post)

        def save(download: Download) -> None:
            if download.problem:
                self.problems[download.url] = download.problem
            for post in wanted[download.url]:
                stem = _stem(post, download.url)
                if download.data:
                    self._saved[stem] = name = stem + download.suffix
                    self._folder.save(name, download.data, post.uid)
                elif download.may_pass:
                    self._unsettled.add(post.uid)

        if wanted and self._download:
            self._download(wanted, submitted, save)
            self._offer_helpers()

    def links(self, post: Post, html: str) -> dict[str, str]:
        names = {url: self._saved.get(_stem(post, url)) for url in image_links(html)}
        return {url: self._flavor.image_link + quote(name) for url, name in names.items() if name}

    def is_settled(self, post: Post) -> bool:
        """Whether none of the post's pictures failed in a way that is worth a retry."""
        return post.uid not in self._unsettled

    def _offer_helpers(self) -> None:
        for name, text in self._flavor.image_helpers if self._saved else ():
            if self._folder.needs(name, digest(text)):
                self._folder.write(name, text)


def _stem(post: Post, url: str) -> str:
    return f"{post.uid}/{digest(url)}"
