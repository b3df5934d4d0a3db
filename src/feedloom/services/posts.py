"""Lists, finds and hides posts."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from urllib.parse import unquote

from feedloom.config.site import Site
from feedloom.domain.addresses import normalise_address
from feedloom.domain.errors import FeedloomError
from feedloom.domain.links import link_key, web_link
from feedloom.domain.records import Post, PostState, Source
from feedloom.domain.rules import Subject
from feedloom.domain.secrets import redact
from feedloom.domain.text import one_line
from feedloom.publish.catalogue import Catalogue, Shelf
from feedloom.services.curate import curate
from feedloom.services.ledger import ledgers
from feedloom.services.reporting import Reporter
from feedloom.store import posts as stored
from feedloom.store.database import disconnect
from feedloom.store.posts import with_html

__all__ = ["with_html"]

_OWN_PAGE = re.compile(r"/posts/([^/]+?)(/|/index\.html|\.md)?$")
_MOST_NAMED = 10


def latest(every_state: bool, limit: int | None) -> tuple[list[Post], int]:
    """The newest posts, and how many there are in all."""
    states = () if every_state else (PostState.SHOWN,)
    return stored.list_posts(*states, limit=limit), stored.count_posts(*states)


def catalogue_of(site: Site) -> Catalogue:
    refs, sources = stored.published_refs()
    return Catalogue(refs, sources.values(), site.collections, ledgers(site), shelf_of(sources))


def shelf_of(sources: Mapping[int, Source] | None = None) -> Shelf:
    load = partial(stored.posts_numbered, sources=sources)
    return Shelf(load, with_html, stored.titles, disconnect)


def subject_of(post: Post) -> Subject:
    return Subject(
        post.title, post.url, post.author, post.tags, lambda: stored.text_of(post.number)
    )


def as_link(text: str) -> str:
    with suppress(ValueError):
        return web_link(normalise_address(text))
    return ""


def find_posts(site: Site, text: str) -> list[Post]:
    """By link, slug, id or page on this site. Those that are shown come first."""
    link = as_link(text)
    found = stored.posts_at(link) if link else stored.posts_named(one_line(text).lower())
    if link and not found and "#" in link:
        found = stored.posts_at(link.partition("#")[0])
    homes = (link_key(site.settings.url) or "localhost", "localhost", "127.0.0.1:")
    if not found and link_key(link).startswith(homes) and (page := _OWN_PAGE.search(link)):
        found = stored.posts_named(one_line(unquote(page[1])))
    return sorted(found, key=lambda post: post.state is not PostState.SHOWN)


def find_copies(site: Site, text: str) -> list[Post]:
    """One post, though several feeds may carry it under the same link."""
    found = find_posts(site, text)
    if not found:
        raise FeedloomError(f"there is no post {redact(text)}; `feedloom why` may tell why")
    if len({post.story_id for post in found}) > 1:
        choices = "".join(f"\n  {post.id}  {post.title}" for post in found[:_MOST_NAMED])
        raise FeedloomError(f"{len(found)} posts answer to {redact(text)}; give an id:{choices}")
    return found


def decide(site: Site, reporter: Reporter, posts: Iterable[Post], **decisions: object) -> None:
    stored.decide(posts, datetime.now(UTC), **decisions)
    curate(site, reporter)


def split(site: Site, reporter: Reporter, text: str, apart: bool) -> Post:
    """Take a post out of a wrong merge, or let it merge again."""
    # Of several with one link: a merged one, or the one that was split off.
    post = max(reversed(find_posts(site, text) or find_copies(site, text)), key=lambda p: p.apart)
    if apart and not post.story:
        raise FeedloomError(f"“{post.title}” is not merged with any other post")
    decide(site, reporter, [post], apart=apart)
    return stored.posts_numbered([post.number])[0]


def set_hidden(site: Site, reporter: Reporter, text: str, hidden: bool) -> list[Post]:
    """Returns the posts whose state changed."""
    posts = find_copies(site, text)
    before = {post.number: (post.state, post.reason) for post in stored.story_of(posts[0])}
    decide(site, reporter, posts, hidden=hidden, by_author=False)
    return [
        post
        for post in stored.posts_numbered(list(before))
        if (post.state, post.reason) != before[post.number]
    ]
