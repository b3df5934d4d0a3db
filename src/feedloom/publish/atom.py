"""The site's Atom feed. Each entry credits its blog, and keeps its id for good."""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import NAMESPACE_URL, uuid5
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from feedloom.config.settings import Settings
from feedloom.domain.records import Post
from feedloom.domain.text import one_line
from feedloom.domain.times import utc_text
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.theme import Section, post_path

_NEVER = datetime.fromtimestamp(0, UTC)


def atom_feed(
    settings: Settings, catalogue: Catalogue, section: Section, posts: Sequence[Post]
) -> str:
    root = settings.url or "../" * section.path.count("/") or "./"
    home = root + section.path
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(
        feed,
        "id",
        settings.url + section.path if settings.url else _urn(settings.title + section.path),
    )
    _add(feed, "title", " · ".join(filter(None, (section.title, one_line(settings.title)))))
    if settings.description:
        _add(feed, "subtitle", one_line(settings.description))
    _add(feed, "updated", utc_text(max((post.published for post in posts), default=_NEVER)))
    _add(feed, "link", rel="alternate", type="text/html", href=home)
    _add(feed, "link", rel="self", href=f"{home}feed.xml")
    _add(feed, "generator", "feedloom")
    for post, html in catalogue.with_html(posts):
        _add_entry(feed, post, html if settings.site.content == "full" else "", root)
    indent(feed)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(feed, "unicode")}\n'


def _add_entry(feed: Element, post: Post, html: str, site_url: str) -> None:
    entry = _add(feed, "entry")
    _add(entry, "id", _urn(post.id))
    _add(entry, "title", post.title, type="text")
    _add(entry, "link", rel="alternate", href=post.url or site_url + post_path(post))
    _add(entry, "published", utc_text(post.published))
    # When an edit was seen differs between two machines that build the same site.
    _add(entry, "updated", utc_text(post.published))
    _add(_add(entry, "author"), "name", post.author)
    for tag in post.tags:
        _add(entry, "category", term=tag)
    for file in post.enclosures:
        length = str(file.length or "")
        _add(entry, "link", rel="enclosure", href=file.url, type=file.type, length=length)
    _add(entry, "summary", post.excerpt, type="text")
    if html:
        _add(entry, "content", html, type="html")
    source = _add(entry, "source")
    _add(source, "title", post.source.name)
    if post.source.blog.home_url:
        _add(source, "link", rel="alternate", href=post.source.blog.home_url)


def _add(parent: Element, name: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, name, {key: value for key, value in attributes.items() if value})
    element.text = text
    return element


def _urn(name: str) -> str:
    return uuid5(NAMESPACE_URL, f"feedloom:{name}").urn
