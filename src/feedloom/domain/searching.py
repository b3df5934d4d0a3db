"""Text as search sees it. Both databases are given these words, so both find the same posts.

Changing `index_words` needs a migration that empties the index.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from feedloom.domain.text import IDEOGRAPHS, PLAIN_LETTERS, SOUTHEAST_ASIAN

_SEPARATORS = bytes(b if b > 127 or chr(b).isalnum() else 32 for b in range(256)).lower()
_FOREIGN = re.compile(r"[^\x00-\x7f]+")
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\ufe00-\ufe0f]")
# Korean has spaces, but its words carry their particles.
UNSPACED_LETTERS = f"{IDEOGRAPHS}{SOUTHEAST_ASIAN}\uac00-\ud7a3"
_UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]+")
_PLUS_PLUS = re.compile(r"\+\+(?<=\w\+\+)")
_SHARP = re.compile(r"#(?<=[A-Za-z]#)(?!\w)")
_ASCII = bytes(range(128))
_FEW_KINDS = 30
_MOST_TERMS = 32
_SNIPPET_CHARACTERS = 150


@dataclass(frozen=True, slots=True)
class Term:
    """Words that must stand together."""

    words: tuple[str, ...]
    prefix: bool = False  # the last word may go on


def index_words(text: str) -> str:
    """Words without case, accents or punctuation, between spaces."""
    if "#" in text or "+" in text:
        text = _SHARP.sub("sharp ", _PLUS_PLUS.sub("plusplus ", text))
    return _without_foreign(text).encode(errors="ignore").translate(_SEPARATORS).decode()


def _without_foreign(text: str) -> str:
    """Most texts have a few accents and dashes, quickest replaced one kind at a time."""
    kinds = set(text.encode(errors="ignore").translate(None, _ASCII).decode())
    if len(kinds) > _FEW_KINDS or not all(_short_run(kind).isascii() for kind in kinds):
        return _FOREIGN.sub(lambda found: _folded(found[0]), text)
    for kind in kinds:
        text = text.replace(kind, _short_run(kind))
    return text


def _folded(run: str) -> str:
    return _short_run(run) if len(run) < 4 else _short_run.__wrapped__(run)


@lru_cache(maxsize=1024)
def _short_run(run: str) -> str:
    run = _ACCENTS.sub("", unicodedata.normalize("NFKD", run).casefold())
    run = unicodedata.normalize("NFC", run).translate(PLAIN_LETTERS)
    run = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in run)
    return _UNSPACED.sub(lambda found: f" {' '.join(_pairs(found[0]))} ", run)


def _pairs(run: str) -> list[str]:
    """Where words have no bounds, every two neighbours are one, and so is the last character."""
    return [run[start : start + 2] for start in range(len(run))]


def unspaced_pairs(text: str) -> list[str]:
    """Each once."""
    return list(dict.fromkeys(pair for run in _UNSPACED.findall(text) for pair in _pairs(run)))


def parse_query(text: str) -> list[Term]:
    """Any text is a query. Quotes hold words together, and a last * matches any ending."""
    terms = []
    for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', text):
        words: list[str] = []
        for word in index_words(quoted or bare).split():
            if len(word) == 1 and _UNSPACED.match(word):
                # The end of a run, which in a post may go on. Alone, it starts some pair.
                paired = bool(words) and len(words[-1]) == 2 and words[-1][1] == word
                terms.append(Term(tuple(words)) if paired else Term((*words, word), prefix=True))
                words = []
            else:
                words.append(word)
        if words:
            terms.append(Term(tuple(words), bare.endswith("*")))
    return list(dict.fromkeys(terms))[:_MOST_TERMS]


def snippet(text: str, terms: list[Term]) -> list[tuple[str, bool]]:
    """A stretch of the text around its first match, in pieces, each marked if it matches."""
    text = " ".join(text.split())
    pieces = re.findall(
        f" |[{IDEOGRAPHS}{SOUTHEAST_ASIAN}]|[^ {IDEOGRAPHS}{SOUTHEAST_ASIAN}]+", text
    )
    first = next((n for n in range(len(pieces)) if _matches(pieces, n, terms)), 0)
    start = max(first - 12, 0)
    stretch: list[tuple[str, bool]] = [("…", False)] if start else []
    room = _SNIPPET_CHARACTERS
    for number in range(start, len(pieces)):
        if room <= 0:
            return [*stretch, ("…", False)]
        stretch.append((pieces[number][:_SNIPPET_CHARACTERS], _matches(pieces, number, terms)))
        room -= len(pieces[number])
    return stretch


def _matches(pieces: list[str], number: int, terms: list[Term]) -> bool:
    if (piece := pieces[number]) == " ":
        return False
    if len(piece) == 1 and _UNSPACED.match(piece):
        around = "".join(pieces[max(number - 1, 0) : number + 2])
        return any(piece in word and word in around for term in terms for word in term.words)
    words = f" {' '.join(index_words(piece).split())} "
    return any(
        f" {' '.join(term.words)}{'' if term.prefix else ' '}" in words
        or (len(term.words) > 1 and len(term.words[0]) > 3 and words == f" {term.words[0]} ")
        for term in terms
    )
