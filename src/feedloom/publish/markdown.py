"""The Markdown output: a file for each post, and an index of them all."""

import json
import re
from collections.abc import Callable, Mapping, Sequence

from feedloom.config.settings import Settings
from feedloom.domain.digests import digest
from feedloom.domain.records import Post
from feedloom.domain.text import one_line
from feedloom.domain.times import utc_text
from feedloom.publish.catalogue import Catalogue
from feedloom.publish.markdown_text import escape, link, to_markdown
from feedloom.publish.output import OutputFolder
from feedloom.publish.stamps import post_stamp, renderer_stamp

# JSON's strings are YAML's too, but for these: YAML ends a line at them, or refuses them.
_NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def write_markdown(
    settings: Settings, catalogue: Catalogue, folder: OutputFolder, advance: Callable[[int], None]
) -> None:
    posts = catalogue.posts
    stamps = [digest(renderer_stamp(), post_stamp(post)) for post in posts]
    stale = [
        p for p, stamp in zip(posts, stamps, strict=True) if folder.needs(_file_of(p), stamp, p.id)
    ]
    advance(len(posts) - len(stale))
    for post, html in catalogue.with_html(stale):
        folder.write(_file_of(post), _document(post, html))
        advance(1)
    stamp = digest(renderer_stamp(), settings.title, *stamps)
    folder.offer("index.md", stamp, lambda: _index(settings.title, posts))


def _file_of(post: Post) -> str:
    return f"posts/{post.slug}.md"


def _document(post: Post, html: str) -> str:
    about = {
        "author": post.author,
        "source": post.source.name,
        "source_url": post.url,
        "tags": post.tags,
        "excerpt": post.excerpt,
    }
    head = f"{_yaml({'title': post.title})}date: {utc_text(post.published)}\n{_yaml(about)}"
    files = [
        "!" * file.type.startswith("image/") + link(file.name, file.url)
        for file in post.enclosures
        if file.url not in html and not (file.type.startswith("image/") and "<img" in html)
    ]
    blocks = filter(None, (f"---\n{head}---", to_markdown(html), *files))
    return "\n\n".join(blocks) + "\n"


def _yaml(values: Mapping[str, object]) -> str:
    text = "".join(f"{key}: {json.dumps(v, ensure_ascii=False)}\n" for key, v in values.items())
    return _NOT_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _index(title: str, posts: Sequence[Post]) -> str:
    lines = (f"- [{escape(p.title)}](./{_file_of(p)}) ({escape(p.source.name)})\n" for p in posts)
    return f"# {escape(one_line(title))}\n\n{''.join(lines)}"
