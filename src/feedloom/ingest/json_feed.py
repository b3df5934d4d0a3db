"""JSON Feed 1.0 and 1.1."""

import json
from typing import Any

from feedloom.domain.errors import SourceError
from feedloom.domain.links import web_link
from feedloom.domain.records import Blog, Enclosure
from feedloom.domain.text import scrub
from feedloom.ingest.entries import Document, Entry, check_count, whole_number
from feedloom.ingest.markup import loose_html, paragraphs, unescape

Object = dict[str, Any]


def read_json_feed(text: str, start: int, url: str) -> Document:
    try:
        feed, _ = json.JSONDecoder(strict=False).raw_decode(text, start)
    except RecursionError:
        raise SourceError("the JSON is over the limit of nesting") from None
    except ValueError as error:
        raise SourceError(f"sent damaged JSON: {error}") from None
    if not isinstance(feed.get("items"), list):
        raise SourceError("sent JSON that is not a JSON Feed")
    check_count(len(feed["items"]))
    blog = Blog(
        title=unescape(_text(feed, "title")),
        home_url=web_link(_text(feed, "home_page_url"), url),
        description=_text(feed, "description"),
        author=_author(feed),
        language=_text(feed, "language"),
    )
    return Document(blog, [_entry(item, url) for item in _objects(feed["items"])])


def _entry(item: Object, base: str) -> Entry:
    link = web_link(_text(item, "url") or _text(item, "external_url"), base)
    link = link or web_link(_text(item, "id"))
    html = loose_html(_text(item, "content_html")) or paragraphs(_text(item, "content_text"))
    tags = item.get("tags")
    return Entry(
        guid=_text(item, "id"),
        link=link,
        title=unescape(_text(item, "title")),
        html=html or paragraphs(_text(item, "summary")),
        in_summary=not html,
        teaser=not html,
        base=link or base,
        author=_author(item),
        dates=(_text(item, "date_published"), _text(item, "date_modified")),
        tags=tuple(t for t in (tags if isinstance(tags, list) else [tags]) if isinstance(t, str)),
        language=_text(item, "language"),
        image=web_link(_text(item, "image") or _text(item, "banner_image"), base),
        enclosures=tuple(
            Enclosure(url, _text(file, "mime_type"), whole_number(file.get("size_in_bytes")))
            for file in _objects(item.get("attachments"))
            if (url := web_link(_text(file, "url"), base))
        ),
    )


def _text(holder: Object, key: str) -> str:
    value = holder.get(key)
    return scrub(str(value)).strip() if isinstance(value, str | int | float) else ""


def _objects(value: object) -> list[Object]:
    values = value if isinstance(value, list) else [value]
    return [inner for inner in values if isinstance(inner, dict)]


def _author(holder: Object) -> str:
    people = _objects(holder.get("authors")) or _objects(holder.get("author"))
    return ", ".join(filter(None, (_text(p, "name") for p in people))) or _text(holder, "author")
