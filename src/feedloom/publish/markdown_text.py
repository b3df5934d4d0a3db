"""Sanitised HTML as CommonMark, in which other people's text stays text."""

import re
import unicodedata

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from selectolax.lexbor import LexborHTMLParser, LexborNode

_OPTIONS = ConversionOptions(
    escape_asterisks=True,
    escape_underscores=True,
    escape_misc=True,
    autolinks=False,
    compact_tables=True,
    expand_abbreviations=False,
    extract_metadata=False,
    highlight_style="none",
    preprocessing=PreprocessingOptions(enabled=False),
)
_SPECIAL = re.compile(r"[\\`*_\[\]<>~|]|&(?=#?\w+;)|#$")
# The converter keeps these as they are in some places, such as an image in a heading.
_LOOKALIKES = str.maketrans("<>[]`\\\n", "‹›()'/ ")
# Stands in for a "!" before a link: the converter leaves it bare, which makes an image.
_BANG = "\ufdd0"
_RAISED = str.maketrans("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ")
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_EMPHASIS = "em, i, strong, b, del, s, strike, var, dfn, cite"


def escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def link(text: str, url: str) -> str:
    return f"[{escape(text)}](<{url}>)"


def to_markdown(html: str) -> str:
    body = LexborHTMLParser(f"<!doctype html><body>{html.replace(_BANG, '')}").body
    assert body is not None
    for node in body.css("[alt], [title]"):
        for name in ("alt", "title"):
            if value := node.attrs.get(name):
                node.attrs[name] = value.translate(_LOOKALIKES)
    # A link cannot hold a block, and a footnote's anchor has no Markdown.
    for node in reversed(body.css("a div, a figure, a p")):
        node.insert_after(" " if node.text().strip() else "")
        node.unwrap(delete_empty=True)
    for node in body.css('a[href^="#"]'):
        _unlink_footnote(node)
    for node in reversed(body.css("sup, sub")):
        _raise_or_lower(node)
    for node in reversed(body.css(_EMPHASIS)):
        _free_punctuation(node)
    prepared = re.sub(r"!(?=(?:<[^<>]*>)*<a )", _BANG, body.inner_html or "")
    return (convert(prepared, _OPTIONS).content or "").replace(_BANG, r"\!").strip("\n")


def with_footnoted_links(html: str) -> tuple[str, list[str]]:
    """For reading as text: links and pictures become numbers, with their addresses apart."""
    body = LexborHTMLParser(f"<!doctype html><body>{html}").body
    assert body is not None
    numbers: dict[str, int] = {}
    for node in body.css("a, img, audio[src], video[src], source"):
        url = node.attrs.sget("href") or node.attrs.sget("src")
        apart = url.startswith(("http", "mailto:")) and url != node.text()
        mark = f"[{numbers.setdefault(url, len(numbers) + 1)}]" if apart else ""
        if node.tag == "a":
            node.insert_after(mark)
        else:
            kind = "Image" if node.tag == "img" else "Recording"
            label = ": ".join(filter(None, (kind, node.attrs.sget("alt"))))
            (node.parent if node.tag == "source" and node.parent else node).insert_before(
                f"({label}){mark}"
            )
    body.strip_tags(["img", "audio", "video"])
    body.unwrap_tags(["a"])
    return to_markdown(body.inner_html or ""), list(numbers)


def _unlink_footnote(node: LexborNode) -> None:
    text = node.text().strip()
    if text.isdigit():
        node.replace_with(f"[{text}]")
    elif any(character.isalnum() for character in text) or node.css_first("img"):
        node.unwrap()
    else:  # the arrow back
        node.replace_with("")


def _raise_or_lower(node: LexborNode) -> None:
    """Or else ten cubed would read 103."""
    text = node.text()
    if node.css_first("a, img") or re.fullmatch(r"\s*|\[.*\]|st|nd|rd|th|TM|\W+", text):
        return
    small = text.translate(_RAISED if node.tag == "sup" else _LOWERED)
    mark = "^" if node.tag == "sup" else "_"
    node.replace_with(small if not set(small) & set(text) else f"{mark}({text})")


def _free_punctuation(node: LexborNode) -> None:
    """Markdown cannot open emphasis between a letter and punctuation, as in b*(x)*y."""
    first = node.first_child
    if first and first.is_text_node and _edge(node.prev, -1).isalnum():
        text = first.text()
        if count := _punctuation(text):
            node.insert_before(text[:count])
            first.replace_with(text[count:])
    last = node.last_child
    if last and last.is_text_node and _edge(node.next, 0).isalnum():
        text = last.text()
        if count := _punctuation(text[::-1]):
            node.insert_after(text[-count:])
            last.replace_with(text[:-count])


def _edge(node: LexborNode | None, index: int) -> str:
    text = node.text() if node else ""
    return text and text[index]


def _punctuation(text: str) -> int:
    """How many characters of punctuation the text starts with."""
    marks = (unicodedata.category(character)[0] in "PS" for character in text)
    return next((count for count, is_mark in enumerate(marks) if not is_mark), len(text))
