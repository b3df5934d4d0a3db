"""Digests of what files are made from."""

from functools import cache
from importlib.metadata import version
from pathlib import Path

from feedloom.domain.digests import digest, digest_bytes
from feedloom.domain.records import Post


@cache
def renderer_stamp() -> str:
    """Of the code and templates, so that an upgrade makes every file anew."""
    files = sorted(
        path
        for path in Path(__file__).parent.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    )
    return digest(version("html-to-markdown"), *(digest_bytes(p.read_bytes()) for p in files))


def post_stamp(post: Post) -> str:
    source = post.source
    times = (post.published.timestamp(), post.dated, post.undated_backlog)
    return digest(
        post.id, post.slug, post.revision, post.teaser, times, post.author, source.name, source.blog
    )
