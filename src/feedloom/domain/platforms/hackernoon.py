"""Hackernoon. It has no public API, and its robots.txt was last seen to forbid story pages."""

import html
from typing import Any

from feedloom.domain.entries import Entry, text_in
from feedloom.domain.platforms.platform import Json, Platform

HACKERNOON = Platform(
    name="hackernoon",
    host="hackernoon.com",
    handle="https://hackernoon.com/feed/u/{}",
    profiles={
        r"hackernoon\.com/(?:u/|@)([\w.-]+)": "https://hackernoon.com/feed/u/{}",
        r"hackernoon\.com/tagged/([\w-]+)": "https://hackernoon.com/tagged/{}/feed",
    },
    advice="Hackernoon lists no older stories. `feedloom import` takes saved pages.",
)


def story_in(page_data: Any) -> Json | None:
    """Return the story in a page's __NEXT_DATA__, if it has one."""
    for key in ("props", "pageProps", "data"):
        page_data = page_data.get(key) if isinstance(page_data, dict) else None
    return page_data if isinstance(page_data, dict) and "title" in page_data else None


def story_entry(story: Json, page_url: str) -> Entry:
    slug = text_in(story, "slug")
    link = f"https://hackernoon.com/{slug}" if slug else page_url
    tags = story.get("tags") or ()
    return Entry(
        guid=link,
        link=link,
        title=html.unescape(text_in(story, "title")),
        html=text_in(story, "markup") or text_in(story, "parsed"),
        base=link,
        author=text_in(story.get("profile"), "displayName"),
        dates=(text_in(story, "publishedAt").partition(".")[0],),
        tags=tuple(tag if isinstance(tag, str) else text_in(tag, "slug") for tag in tags),
        image=text_in(story, "mainImage"),
    )
