"""Reads and renders the owner's Markdown files in pages/."""

import posixpath
import re
from html import escape, unescape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from feedloom.config.parser import read_text
from feedloom.domain.errors import FeedloomError
from feedloom.domain.html_text import plain_text
from feedloom.domain.slugs import slugify
from feedloom.domain.text import one_line
from feedloom.publish.site.views import Link

_TAKEN = re.compile(
    r"accounts|blogs|collections|embed|health|members|months|pagefind|pages|pictures|posts|search"
    r"|status|tags|theme|weeks|\d{4}"
)
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?\n)---[ \t]*\n", re.DOTALL)
_TITLE = re.compile(r"""(?im)^title:[ \t]*(["']?)(.+?)\1[ \t]*$""")
_HEADING = re.compile(r"\A\s*#[ \t]+(.+?)[ \t#]*\n")


class OwnPage(NamedTuple):
    title: str
    slug: str
    folder: str  # the folder of its file, relative to the site's root
    markdown: str

    @property
    def link(self) -> Link:
        return Link(self.title, f"{quote(self.slug)}/")


def read_pages(root: Path, paths: list[Path]) -> list[OwnPage]:
    pages: dict[str, OwnPage] = {}
    for path in paths:
        slug = slugify(path.stem, "page")
        if slug in pages or _TAKEN.fullmatch(slug):
            raise FeedloomError(f"{path} would be the page {slug}/, which is taken; rename it")
        text = re.sub("\r\n?", "\n", read_text(path)) + "\n"
        front = _FRONT_MATTER.match(text)
        given = _TITLE.search(front[1]) if front else None
        text = _FRONT_MATTER.sub("", text)
        title = given[2] if given else path.stem.capitalize()
        if (heading := _HEADING.match(text)) and (not given or heading[1] == title):
            title, text = re.sub("[*`]", "", heading[1]), text[heading.end() :]
        pages[slug] = OwnPage(one_line(title), slug, path.parent.relative_to(root).as_posix(), text)
    return list(pages.values())


def page_html(page: OwnPage) -> str:
    from markdown_it import MarkdownIt

    def relocate(found: re.Match[str]) -> str:
        return f'{found[1]}"{escape(_relocated(unescape(found[2]), page.folder))}"'

    def name_heading(found: re.Match[str]) -> str:
        return f'<{found[1]} id="{slugify(plain_text(found[2]), "part")}">{found[2]}</{found[1]}>'

    html = MarkdownIt().enable(["table", "strikethrough"]).render(page.markdown)
    html = re.sub(r'(<\w+ (?:[^<>]* )?(?:href|src)=)"([^"]*)"', relocate, html)
    return re.sub(r"<(h[1-6])>(.*?)</\1>", name_heading, html)


def _relocated(link: str, folder: str) -> str:
    """Adjust a link that was written in pages/ to work from the page's folder on the site."""
    if re.match(r"[a-zA-Z][\w+.-]*:|//|#|$", link):
        return link
    if link.startswith("/"):
        return f"..{link}"
    name, mark, fragment = link.partition("#")
    stem, suffix = posixpath.splitext(posixpath.basename(unquote(name)))
    if suffix.lower() == ".md":
        return f"../{slugify(stem, 'page')}/{mark}{fragment}"
    return f"../{quote(folder)}/{link}"
