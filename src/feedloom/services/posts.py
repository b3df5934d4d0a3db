"""Lists posts."""

from feedloom.domain.records import Post, PostState
from feedloom.store.posts import count_posts, list_posts, with_html

__all__ = ["latest", "with_html"]


def latest(every_state: bool, limit: int | None) -> tuple[list[Post], int]:
    """The newest posts, and how many there are in all."""
    states = () if every_state else (PostState.SHOWN,)
    return list_posts(*states, limit=limit), count_posts(*states)
