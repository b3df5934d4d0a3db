"""Extracts a post from its own web page."""

import json
import re
from contextlib import suppress

from selectolax.lexbor import LexborHTMLParser

from feedloom.domain.entries import Entry, text_in
from feedloom.domain.errors import SourceError
from feedloom.domain.links import web_link
from feedloom.domain.platforms.hackernoon import story_entry, story_in
from feedloom.domain.reasons import because
from feedloom.ingest.html.nesting import too_deep

_NOT_FREE = re.compile(r'(?i)"isAccessibleForFree"\s*:\s*"?false')
_PAYWALL = re.compile(
    r"(?i)(post|story|article) is (only )?for (paying|paid) (subscribers|members)"
    r"|subscribe to (keep|continue) reading"
)
_CODE_PLACEHOLDER = "This paragraph holds the place of code block number {} of the article."


def hackernoon_story(html: str, url: str) -> tuple[Entry, str] | None:
    """Return the story in a Hackernoon page's data with its author's handle, or None."""
    if "__NEXT_DATA__" not in html or too_deep(html):
        return None
    page = LexborHTMLParser(html)
    script = page.css_first("script#__NEXT_DATA__")
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        if script and (story := story_in(json.loads(script.text()))) and "profile" in story:
            entry = story_entry(story, url or _meta(page, 'meta[property="og:url"]', "content"))
            rendered = page.css_first(".story-body .prose")
            entry.html = entry.html or _from_markdown(text_in(story, "markdown"))
            entry.html = entry.html or (rendered.inner_html if rendered else "") or ""
            entry.canonical = _meta(page, 'link[rel="canonical"]', "href")
            return (entry, str(story["profile"].get("handle", ""))) if entry.html else None
    return None


def _from_markdown(text: str) -> str:
    from markdown_it import MarkdownIt

    html: str = MarkdownIt().enable(["table", "strikethrough"]).render(text)
    return html


def _meta(page: LexborHTMLParser, selector: str, attribute: str) -> str:
    node = page.css_first(selector)
    return web_link(node.attrs.sget(attribute)) if node else ""


def _set_code_aside(page: LexborHTMLParser) -> dict[str, str]:
    """Swap each code block for a placeholder, since the extractor would change its indentation.

    Return the blocks by their placeholders.
    """
    blocks: dict[str, str] = {}
    for block in page.css("pre:not(pre pre)"):
        placeholder = _CODE_PLACEHOLDER.format(len(blocks))
        blocks[placeholder] = block.html or ""
        paragraph = page.create_node("p")
        paragraph.insert_child(placeholder)
        block.replace_with(paragraph)
    return blocks


def read_article(html: str, url: str) -> Entry:
    if story := hackernoon_story(html, url):
        return story[0]
    try:
        import trafilatura
    except ImportError:
        raise SourceError(because("no_extractor")) from None
    if too_deep(html):
        raise SourceError(because("page_too_deep"))
    page = LexborHTMLParser(html)
    blocks = _set_code_aside(page)
    text = trafilatura.extract(
        page.html or "",
        url=url,
        output_format="html",
        include_comments=False,
        include_formatting=True,
        include_images=True,
        include_links=True,
    )
    if not text:
        raise SourceError(because("no_article"))
    if _NOT_FREE.search(html) or _PAYWALL.search(text[-600:]):
        raise SourceError(because("paywalled"))
    for placeholder, block in blocks.items():
        text = text.replace(f"<p>{placeholder}</p>", placeholder).replace(placeholder, block)
    heading = page.css_first("article h1, main h1") or page.css_first("h1")
    return Entry(
        link=url,
        canonical=_meta(page, 'link[rel="canonical"]', "href"),
        title=heading.text() if heading else "",
        html=text.replace("<graphic ", "<img "),
        base=url,
    )
