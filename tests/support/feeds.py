"""Small feeds to serve, and the way to read one without a server."""

from datetime import UTC, datetime
from email.utils import format_datetime
from xml.sax.saxutils import escape

from feedloom.ingest.feeds.jobs import Job
from feedloom.ingest.feeds.parser import read


def prose(subject, words=60):
    return " ".join(f"{subject}{number}" for number in range(words))


def item(name, day=1, **fields):
    """An RSS item in which every key follows from `name`. A field given as None is left out."""
    date = datetime(2025, 3, day, 10, tzinfo=UTC) if isinstance(day, int) else day
    slug = name.lower().replace(" ", "-")
    values = {
        "title": name,
        "link": f"https://blog.example/{slug}/",
        "guid": f"id-{slug}",
        "pubDate": date and format_datetime(date),
        "description": f"<p>All about {name}.</p>",
    } | fields
    elements = (
        f"<{key}>{escape(value)}</{key}>"
        for key, given in values.items()
        for value in (given if isinstance(given, list) else [given])
        if value is not None
    )
    return f"<item>{''.join(elements)}</item>"


def rss(*items, title="Workbench", head=""):
    return (
        f'<?xml version="1.0"?><rss version="2.0"><channel><title>{escape(title)}</title>'
        f"{head}{''.join(items)}</channel></rss>"
    )


def atom(*entries, head="", attributes=""):
    return (
        f'<feed xmlns="http://www.w3.org/2005/Atom" {attributes}><title>Workbench</title>{head}'
        + "".join(f"<entry>{entry}</entry>" for entry in entries)
        + "</feed>"
    )


def page(*links, body=""):
    """A home page. Each link is an address, or a pair of address and title."""
    pairs = (link if isinstance(link, tuple) else (link, "") for link in links)
    head = "".join(
        f'<link rel="alternate" type="application/rss+xml" href="{href}" title="{title}">'
        for href, title in pairs
    )
    return f"<!doctype html><html><head><title>Home</title>{head}</head>{body}</html>"


def reading(document, url="https://blog.example/feed", content_type=""):
    return read(
        Job(document.encode() if isinstance(document, str) else document, url, content_type)
    )


def items_of(document, **options):
    result = reading(document, **options)
    assert result.feed, result.problem
    return result.feed.items
