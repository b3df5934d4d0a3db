"""Read the fictional blogs in `blogs/`."""

import re
import tomllib
from base64 import b64encode
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "blogs"


@dataclass(frozen=True)
class Post:
    url: str
    title: str
    author: str
    published: datetime
    tags: list[str]
    html: str


@dataclass(frozen=True)
class Blog:
    url: str
    feed_url: str
    title: str
    description: str
    author: str
    bio: str
    collection: str
    language: str
    format: str
    posts: list[Post]


def read_blog(path: Path, url: str, now: datetime) -> Blog:
    """Read a blog as it would stand at `url`, dating its posts back from `now`."""
    fields = tomllib.loads(path.read_text(encoding="utf-8"))
    posts = [_post(post, url, fields["author"], now) for post in fields.pop("post")]
    posts.sort(key=lambda post: post.published, reverse=True)
    return Blog(url=url, feed_url=f"{url}feed.{fields['format']}", posts=posts, **fields)


def _post(fields: dict[str, Any], blog_url: str, blog_author: str, now: datetime) -> Post:
    age = timedelta(days=fields.get("days_ago", 0), hours=fields.get("hours_ago", 0))
    return Post(
        url=f"{blog_url}posts/{fields['slug']}/",
        title=fields.get("title", ""),
        author=fields.get("author", blog_author),
        published=now - age,
        tags=fields["tags"],
        html=_inline_images(fields["html"].strip()),
    )


def _inline_images(html: str) -> str:
    # The blogs' servers have stopped by the time anyone looks at the demo site.
    def inline(match: re.Match[str]) -> str:
        svg = b64encode((FOLDER / match[1]).read_bytes()).decode()
        return f'src="data:image/svg+xml;base64,{svg}"'

    return re.sub(r'src="(images/[\w-]+\.svg)"', inline, html)
