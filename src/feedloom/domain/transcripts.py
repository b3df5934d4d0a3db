"""A post as plain paragraphs, with where its links and pictures lead, for someone to judge it."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

_BLOCKS = frozenset(
    """address article aside blockquote br caption center dd details div dt figcaption figure footer
    h1 h2 h3 h4 h5 h6 header hr li p pre section summary tr""".split()
)
_MEDIA = {"img": "picture", "video": "video", "audio": "audio", "source": "recording"}


class Destination(NamedTuple):
    kind: str
    words: str
    url: str


class Transcript(NamedTuple):
    paragraphs: list[str]
    destinations: list[Destination]


def transcript(html: str) -> Transcript:
    reader = _Reader()
    reader.feed(html)
    reader.close()
    paragraphs = ("".join(pieces).strip() for pieces in reader.paragraphs)
    destinations = (
        Destination(kind, " ".join("".join(words).split()), url)
        for kind, words, url in reader.destinations
    )
    return Transcript(list(filter(None, paragraphs)), list(dict.fromkeys(destinations)))


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[list[str]] = [[]]
        self.destinations: list[tuple[str, list[str], str]] = []
        self._link_words: list[str] = []
        self._in_code = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        self._in_code |= tag == "pre"
        if tag in _BLOCKS:
            self.paragraphs.append([])
        elif tag in ("td", "th"):
            self.handle_data(" ")
        elif tag == "a" and not given.get("href", "#").startswith("#"):
            self._link_words = []
            self.destinations.append(("link", self._link_words, given["href"]))
        elif kind := _MEDIA.get(tag):
            words = given.get("alt", "")
            if tag != "source":
                self.handle_data(f"[{kind}: {words}]" if words else f"[{kind}]")
            for url in filter(None, (given.get("src"), given.get("poster"))):
                if not url.startswith("data:"):
                    self.destinations.append((kind, [words], url))

    def handle_endtag(self, tag: str) -> None:
        self._in_code &= tag != "pre"
        if tag in _BLOCKS:
            self.paragraphs.append([])
        elif tag == "a":
            self._link_words = []

    def handle_data(self, data: str) -> None:
        self.paragraphs[-1].append(data if self._in_code else re.sub(r"\s+", " ", data))
        self._link_words.append(data)
