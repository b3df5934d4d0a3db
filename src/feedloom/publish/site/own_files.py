"""What a site's owner adds: theme/, pages/, a logo and pictures."""

import posixpath
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from feedloom.config.reading import read_text
from feedloom.config.site import Site
from feedloom.domain.digests import digest, digest_bytes
from feedloom.domain.errors import FeedloomError
from feedloom.domain.slugs import slugify
from feedloom.domain.text import one_line
from feedloom.publish.site.views import Link

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".ico")
_ASSETS = (*PICTURES, ".css", ".js", ".woff", ".woff2", ".ttf", ".otf", ".pdf")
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
    markdown: str

    @property
    def link(self) -> Link:
        return Link(self.title, f"{quote(self.slug)}/")


class OwnFiles:
    def __init__(self, site: Site) -> None:
        self._root = site.root
        # Beside a site generator, these two folders are the generator's.
        ours = site.settings.markdown.flavor == "plain"
        theme, pages = (_files(site.root / name) if ours else [] for name in ("theme", "pages"))
        self.theme_folder = site.root / "theme" if theme else None
        self.stamp = digest(*((p.name, digest_bytes(p.read_bytes())) for p in theme))
        self.copies = {  # by their name on the site
            path.relative_to(site.root).as_posix(): path
            for path in (*theme, *pages)
            if path.suffix.lower() in _ASSETS
        }
        self.pages = _pages([path for path in pages if path.suffix.lower() == ".md"])

    def picture(self, name: str) -> str:
        """Its path on the site, to which it will be copied."""
        if not name:
            return ""
        path = self._root / name.replace("\\", "/")
        if path.suffix.lower() not in PICTURES or not path.is_file():
            raise FeedloomError(
                f"the picture {name!r} in feedloom.toml is not a file in {self._root} "
                f"that ends in one of {' '.join(PICTURES)}"
            )
        copy = f"pictures/{digest(name)[:8]}{path.suffix.lower()}"
        self.copies[copy] = path
        return copy


def _files(folder: Path) -> list[Path]:
    visible = (p for p in folder.rglob("*") if "/." not in f"/{p.relative_to(folder).as_posix()}")
    return sorted(path for path in visible if path.is_file())


def _pages(paths: list[Path]) -> list[OwnPage]:
    pages: dict[str, OwnPage] = {}
    for path in paths:
        slug = slugify(path.stem, "page")
        if slug in pages or _TAKEN.fullmatch(slug):
            raise FeedloomError(f"{path} would be the page {slug}/, which is taken; rename it")
        text = re.sub("\r\n?", "\n", read_text(path)) + "\n"
        front = _FRONT_MATTER.match(text)
        given = _TITLE.search(front[1]) if front else None
        text = _FRONT_MATTER.sub("", text)
        heading = _HEADING.match(text)
        title = given[2] if given else heading[1] if heading else path.stem.capitalize()
        pages[slug] = OwnPage(one_line(title), slug, _HEADING.sub("", text))
    return list(pages.values())


def page_html(page: OwnPage) -> str:
    from markdown_it import MarkdownIt

    parser = MarkdownIt().enable(["table", "strikethrough"])
    normalise = parser.normalizeLink
    parser.normalizeLink = lambda url: normalise(_relocated(url))  # type: ignore[method-assign]
    return str(parser.render(page.markdown))


def _relocated(link: str) -> str:
    """A link as it was written in pages/, from the page's own folder on the site."""
    if re.match(r"[a-zA-Z][\w+.-]*:|//|#|$", link):
        return link
    if link.startswith("/"):
        return f"..{link}"
    name, mark, fragment = link.partition("#")
    stem, suffix = posixpath.splitext(posixpath.basename(unquote(name)))
    if suffix.lower() == ".md":
        return f"../{slugify(stem, 'page')}/{mark}{fragment}"
    return f"../pages/{link}"
