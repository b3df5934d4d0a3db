"""The posts that the account pages may show: those of blogs that are published, or once were."""

from typing import NamedTuple

from django.db.models import Q, QuerySet

from feedloom.domain.records import Post
from feedloom.store import models
from feedloom.store.db.bulk import raw_rows
from feedloom.store.posts.queries import as_posts, newest_first


class Listed(NamedTuple):
    """The least that filtering and counting must know of a post."""

    id: int
    uid: str
    member: int | None
    blog: int
    state: str


def _posts(member: int | None) -> QuerySet[models.Post]:
    posts = newest_first().filter(Q(source__listed=True) | Q(ever_listed=True))
    return posts.filter(source__member=member) if member else posts


def catalogue(member: int | None = None) -> list[Listed]:
    """Return a member's posts, or with no member everyone's, newest first."""
    rows = _posts(member).values_list("id", "uid", "source__member", "source", "state")
    return list(map(Listed._make, raw_rows(rows)))


def latest_of(member: int, count: int) -> list[Post]:
    return as_posts(_posts(member)[:count])
