"""Medium's export: an HTML file for each post, draft and response."""

import re
from collections.abc import Callable, Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser

from feedloom.domain.entries import Entry
from feedloom.domain.links import web_link
from feedloom.domain.platforms import feed_of_profile
from feedloom.domain.platforms.medium import MEDIUM
from feedloom.domain.records import Blog
from feedloom.domain.text import fold, one_line
from feedloom.ingest.exports.export import Export

POST_FILE = re.compile(r"(?i)(^|/)posts/[^/]+\.html$")


def is_medium_post(html: str) -> bool:
    return 'data-field="body"' in html and "h-entry" in html


def read_medium(names: Sequence[str], text_of: Callable[[str], str]) -> Export:
    def entries(_: str) -> Iterator[Entry]:
        for name in names:
            page = LexborHTMLParser(text_of(name))
            entry = _entry(page)
            if not entry.dates[0] or name.rpartition("/")[2].startswith("draft_"):
                export.left_out["draft"].append(entry.title)
            elif _is_response(page, entry.title):
                export.left_out["response"].append(entry.title)
            else:
                yield entry

    profiles = (_value(LexborHTMLParser(text_of(name)), "a.p-author", "href") for name in names)
    profile = next(filter(feed_of_profile, profiles), "")
    export = Export(Blog(platform=MEDIUM.name), (profile,) if profile else (), entries)
    return export


def _value(page: LexborHTMLParser, selector: str, attribute: str = "") -> str:
    node = page.css_first(selector)
    return one_line(node.attrs.sget(attribute) if attribute else node.text()) if node else ""


def _entry(page: LexborHTMLParser) -> Entry:
    guid = _value(page, "footer a:has(time.dt-published)", "href")
    link = web_link(_value(page, "a.p-canonical", "href") or guid)
    body = page.css_first("section[data-field=body]")
    return Entry(
        guid=guid,
        link=link,
        title=_value(page, "h1.p-name"),
        html=(body.inner_html if body else "") or "",
        base=link,
        author=_value(page, "a.p-author"),
        dates=(_value(page, "time.dt-published", "datetime"),),
        tags=tuple(tag.text() for tag in page.css("a.p-tag")),
        image=web_link(_value(page, "img[data-is-featured]", "src")),
    )


def _is_response(page: LexborHTMLParser, title: str) -> bool:
    """Nothing marks one. But it has only paragraphs, and its first words serve as its title."""
    if page.css_first("[data-field=subtitle], .graf--title, .graf--h3, .graf--h4, .graf--figure"):
        return False
    return fold(_value(page, "section[data-field=body]")[:1000]).startswith(fold(title))
