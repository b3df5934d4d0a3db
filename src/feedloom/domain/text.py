"""Plain text: making it harmless, measuring it, shortening it and comparing it."""

import re
import string
import unicodedata
from itertools import takewhile

from feedloom.domain.digests import digest_bytes

EXCERPT_WORDS = 50
HEADING_WORDS = 10

# These scripts have no spaces. `_WORD` guesses how many characters make a word in each.
IDEOGRAPHS = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
SOUTHEAST_ASIAN = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = re.compile(f"[{IDEOGRAPHS}{SOUTHEAST_ASIAN}]")
_WORD = re.compile(
    f"[{IDEOGRAPHS}]{{1,2}}[\u3001-\u303f\uff01-\uff0f\uff1a-\uff1f]*"
    f"|[{SOUTHEAST_ASIAN}]{{1,5}}"
    f"|[^\\s{IDEOGRAPHS}{SOUTHEAST_ASIAN}]{{1,40}}"
)
# Unicode does not split the accent off these Latin letters.
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
# This matches control characters, direction overrides, lone surrogates and non-characters.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufffe\uffff]")
_HARMLESS_ASCII = b"\t\n\r" + bytes(range(0x20, 0x7F))
_LONG_TEXT = 300
_EMAIL = re.compile(r"[<(]?(mailto:)?[\w.+-]{1,64}@[\w-]+(\.[\w-]+)+[>)]?")
_ASCII_FILLER = (string.punctuation + string.whitespace).encode()
_SPACE_OR_X = bytes(32 if bytes([byte]).isspace() else 120 for byte in range(256))
_ASCII_LOWER = bytes(range(256)).lower()
_GENERAL_PUNCTUATION = re.compile(rb"\xe2[\x80\x81].")
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")


def scrub(text: str) -> str:
    """Drop the characters that a terminal would obey or a database refuse."""
    if len(text) > _LONG_TEXT:  # Most bytes are harmless, and dropping them first is quicker.
        rest = text.encode(errors="surrogatepass").translate(None, _HARMLESS_ASCII)
        if not _UNSAFE.search(rest.decode(errors="surrogatepass")):
            return text
    return _UNSAFE.sub(_replacement, text)


def _replacement(match: re.Match[str]) -> str:
    character = match[0]
    if "\x80" <= character <= "\x9f":  # This is Windows punctuation, as in &#146;.
        return character.encode("latin-1").decode("cp1252", "ignore")
    return " " if character in "\x0b\x0c" else ""


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(scrub(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def without_email(name: str) -> str:
    """Return a name without its e-mail address. RSS writes a person as "ada@example.org (Ada)"."""
    if "@" not in name:
        return name
    name = _EMAIL.sub("", name).strip(' ,"')
    return name[1:-1] if name.startswith("(") and name.endswith(")") else name


def count_words(text: str) -> int:
    # If an unspaced script matters to the count, it appears early in the text.
    if _UNSPACED.search(text, 0, 500):
        return sum(1 for _ in _WORD.finditer(text))
    return (b" " + text.encode().translate(_SPACE_OR_X)).count(b" x")


def first_words(text: str, count: int) -> str:
    """Return the opening of a text on one line, with an ellipsis if there is more."""
    opening = re.match(rf"(?:\s*+(?>{_WORD.pattern})){{{count}}}(?=\s*+\S)", text)
    if not opening:
        return " ".join(text.split())
    marks = takewhile(_is_mark, text[opening.end() : opening.end() + 4])
    return " ".join(opening[0].split()).rstrip(",;:.…、，。") + "".join(marks) + "…"


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def fold(text: str) -> str:
    """Return a short text without case, spacing and punctuation. Symbols such as emoji stay."""
    text = unicodedata.normalize("NFKC", text).casefold()
    if text.isascii():
        return text.encode().translate(None, _ASCII_FILLER).decode()
    return "".join(
        c for c in text if unicodedata.category(c)[0] not in "PZC" and c not in string.punctuation
    )


def unaccent(text: str) -> str:
    """Lower the case and drop the accents of Latin letters. Other scripts need their marks."""
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKC", text).casefold())
    return unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", text)).translate(PLAIN_LETTERS)


def text_key(text: str) -> str:
    """Digest a text, ignoring what blog engines change: case, spacing, quotes and dashes."""
    data = text.replace("\xa0", "").encode().translate(_ASCII_LOWER, _ASCII_FILLER)
    data = _GENERAL_PUNCTUATION.sub(b"", data)
    return digest_bytes(data) if data else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
