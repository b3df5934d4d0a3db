"""A whole post, laid out for the terminal."""

import os
import pydoc
import sys

from rich.console import Console
from rich.markdown import Markdown
from rich.rule import Rule
from rich.text import Text

from feedloom.cli.layout import day_of
from feedloom.cli.terminal import say, width
from feedloom.domain.records import Post
from feedloom.domain.text import scrub
from feedloom.publish.markdown_text import with_footnoted_links

_WIDEST = 88


def page_article(post: Post, html: str) -> None:
    markdown, links = with_footnoted_links(html)
    console = Console(width=min(width() or _WIDEST, _WIDEST))
    credit = " · ".join(dict.fromkeys((post.author, post.source.name, day_of(post))))
    notes = [f"[{number}] {link}" for number, link in enumerate(links, start=1)]
    notes += [f"Attached: {file.url}" for file in post.enclosures]
    notes += [f"Tags: {', '.join(post.tags)}"] * bool(post.tags)
    notes += [f"{'The rest' if post.teaser else 'Link'}: {post.url}"] * bool(post.url)
    with console.capture() as captured:
        if post.titled:
            console.print(Text(post.title, "bold"))
        console.print(Text(scrub(credit), "dim"), Rule(style="dim"))
        console.print(Markdown(markdown, code_theme="ansi_dark", hyperlinks=False))
        console.print(Rule(style="dim"))
        console.print(Text("\n".join(notes)), soft_wrap=True)
    text = "\n".join(line.rstrip() for line in captured.get().splitlines())
    if sys.stdout.isatty():
        # Colours pass, and a post that fits on the screen needs no key press.
        os.environ["LESS"] = f"{os.environ.get('LESS', '-FX')} -R"
        pydoc.pager(text + "\n")
    else:
        say(text)
