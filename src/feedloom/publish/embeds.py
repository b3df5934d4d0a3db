"""Lists for other sites to show, each as JSON, as HTML and as a script."""

from collections.abc import Iterable, Iterator

from jinja2.utils import htmlsafe_json_dumps

from feedloom.domain.records import Post
from feedloom.domain.times import utc_text
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.community import member_section
from feedloom.publish.theme import Theme, post_path

_MOST_POSTS = 50

Rows = list[dict[str, str]]


def embeds(catalogue: Catalogue, theme: Theme) -> Iterator[tuple[str, str]]:
    """The name and text of each file. All are ASCII, so that any page's encoding will do."""
    for name, rows in _lists(catalogue):
        kind = name.partition("-")[0]
        html = theme.render("embed.html", f"embed/{name}.html", kind=kind, rows=rows)
        yield f"embed/{name}.json", f"{htmlsafe_json_dumps(rows, indent=1)}\n"
        yield f"embed/{name}.html", html.encode("ascii", "xmlcharrefreplace").decode()
        yield f"embed/{name}.js", theme.render("embed.js", "", kind=kind, rows=rows)


def _lists(catalogue: Catalogue) -> Iterator[tuple[str, Rows]]:
    active = [ledger for ledger in catalogue.ledgers if ledger.active]
    yield (
        "bloggers",
        [
            {"title": one.member.name, "path": member_section(one).path, "bio": one.member.bio}
            for one in active
        ],
    )
    yield "posts", _rows(catalogue.posts[:_MOST_POSTS])
    for collection, posts in catalogue.collections:
        yield f"posts-{collection.slug}", _rows(posts[:_MOST_POSTS])


def _rows(posts: Iterable[Post]) -> Rows:
    return [
        {
            "title": post.title,
            "path": post_path(post),
            "author": post.author,
            "source": post.source.name,
            "source_url": post.url,
            "published": utc_text(post.published),
        }
        for post in posts
    ]
