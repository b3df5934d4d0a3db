"""Render a sample blog: its home page, its feed and its posts."""

import json
from email.utils import format_datetime
from html import escape
from typing import NamedTuple

from blog_files import Blog, Post


class Page(NamedTuple):
    media_type: str
    text: str


def render(blog: Blog) -> dict[str, Page]:
    """Return every page of the blog, by its address."""
    media_type, write_feed = FORMATS[blog.format]
    return {
        blog.url: _home(blog, media_type),
        blog.feed_url: Page(media_type, write_feed(blog)),
        **{post.url: _article(blog, post) for post in blog.posts},
    }


def _home(blog: Blog, feed_type: str) -> Page:
    head = f'<link rel="alternate" type="{feed_type}" href="{escape(blog.feed_url)}">'
    links = "".join(
        f'<li><a href="{escape(post.url)}">{escape(_heading(post))}</a></li>' for post in blog.posts
    )
    return _html(blog, blog.title, f"<p>{escape(blog.description)}</p><ul>{links}</ul>", head)


def _article(blog: Blog, post: Post) -> Page:
    home = f'<a href="{escape(blog.url)}">{escape(blog.title)}</a>'
    return _html(blog, _heading(post), f"<article>{post.html}</article><footer>{home}</footer>")


def _heading(post: Post) -> str:
    return post.title or f"{post.published:%Y-%m-%d}"


def _html(blog: Blog, title: str, body: str, head: str = "") -> Page:
    text = f"""<!doctype html>
<html lang="{escape(blog.language)}">
<head><meta charset="utf-8"><title>{escape(title)}</title>{head}</head>
<body><h1>{escape(title)}</h1>{body}</body>
</html>
"""
    return Page("text/html", text)


def _rss(blog: Blog) -> str:
    return f"""<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel>
<title>{escape(blog.title)}</title>
<link>{escape(blog.url)}</link>
<description>{escape(blog.description)}</description>
<language>{escape(blog.language)}</language>
{"".join(map(_rss_item, blog.posts))}</channel>
</rss>
"""


def _rss_item(post: Post) -> str:
    return f"""<item>
  <guid>{escape(post.url)}</guid>
  <link>{escape(post.url)}</link>
  <title>{escape(post.title)}</title>
  <dc:creator>{escape(post.author)}</dc:creator>
  <pubDate>{format_datetime(post.published)}</pubDate>
  {"".join(f"<category>{escape(tag)}</category>" for tag in post.tags)}
  <description>{escape(post.html)}</description>
</item>
"""


def _atom(blog: Blog) -> str:
    return f"""<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{escape(blog.language)}">
<id>{escape(blog.url)}</id>
<link href="{escape(blog.url)}"/>
<link rel="self" href="{escape(blog.feed_url)}"/>
<title>{escape(blog.title)}</title>
<subtitle>{escape(blog.description)}</subtitle>
<author><name>{escape(blog.author)}</name></author>
<updated>{max(post.published for post in blog.posts).isoformat()}</updated>
{"".join(map(_atom_entry, blog.posts))}</feed>
"""


def _atom_entry(post: Post) -> str:
    categories = "".join(f'<category term="{escape(tag)}"/>' for tag in post.tags)
    return f"""<entry>
  <id>{escape(post.url)}</id>
  <link href="{escape(post.url)}"/>
  <title>{escape(post.title)}</title>
  <author><name>{escape(post.author)}</name></author>
  <published>{post.published.isoformat()}</published>
  <updated>{post.published.isoformat()}</updated>
  {categories}
  <content type="html">{escape(post.html)}</content>
</entry>
"""


def _json(blog: Blog) -> str:
    feed = {
        "version": "https://jsonfeed.org/version/1.1",
        "title": blog.title,
        "description": blog.description,
        "home_page_url": blog.url,
        "feed_url": blog.feed_url,
        "language": blog.language,
        "authors": [{"name": blog.author}],
        "items": [_json_item(post) for post in blog.posts],
    }
    return json.dumps(feed, ensure_ascii=False, indent=2)


def _json_item(post: Post) -> dict[str, object]:
    return {
        "id": post.url,
        "url": post.url,
        **({"title": post.title} if post.title else {}),
        "authors": [{"name": post.author}],
        "date_published": post.published.isoformat(),
        "tags": post.tags,
        "content_html": post.html,
    }


FORMATS = {
    "rss": ("application/rss+xml", _rss),
    "atom": ("application/atom+xml", _atom),
    "json": ("application/feed+json", _json),
}
