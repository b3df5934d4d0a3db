"""Makes broken XML well-formed, so that a slip costs its own field and no other item.

libxml2's recover mode alone would drop or swallow everything after the slip.
"""

import html
import re
from collections import Counter
from dataclasses import dataclass
from html.entities import html5

from feedloom.domain.text import scrub
from feedloom.ingest.html.markup import unescape
from feedloom.ingest.html.nesting import too_deep

# Each of these scans stops at the next opener or at the end, which keeps it linear.
_SECTION = re.compile(r"<!\[CDATA\[(?:(?!<!\[CDATA\[).)*?\]\]>|<!--(?:(?!<!--).)*?-->|<!--", re.S)
_FIELD_NAMES = "title|description|content:encoded|content|summary|category|dc:creator"
_OPEN_CDATA = re.compile(
    rf"<!\[CDATA\[(.*?)(?:\]\]>\s*)?(?=</(?:{_FIELD_NAMES}|item|entry)>|\Z)", re.S
)
_TEXT_FIELD = re.compile(
    rf"(<({_FIELD_NAMES})(?:\s[^<>]*)?(?<!/)>)(.*?)(</\2\s*>|(?=</?(?:item|entry)[\s>])|\Z)", re.S
)
_CHARACTER = re.compile(
    r"(?:&#[0-9]{1,7};|&#[xX][0-9a-fA-F]{1,6};)+|&(?:[A-Za-z][A-Za-z0-9]{0,31};)?|\]\]>"
)
_NAME = r"[A-Za-z_][\w.-]*+(?::[A-Za-z_][\w.-]*+)?"
_TAG = re.compile(rf"<(/?)({_NAME})((?:\s[^<>]*?)?)(/?)>|<\?[^<>]*>|<")
# A value ends at the quote that the next attribute, or the end, follows.
_ATTRIBUTE = re.compile(
    rf"""\s({_NAME})\s*=\s*(?:(["'])(.*?)(?:\2(?=\s*{_NAME}\s*=|\s*\Z)|\Z)|(\S+))""", re.S
)
_ITEMS = ("item", "entry")


def mend(text: str) -> str:
    text = _SECTION.sub(_as_text, scrub(text))
    text = _OPEN_CDATA.sub(lambda found: html.escape(found[1], quote=False), text)
    return _balanced(_TEXT_FIELD.sub(_quote_markup, _CHARACTER.sub(_character, text)))


def _as_text(section: re.Match[str]) -> str:
    return "" if section[0].startswith("<!--") else html.escape(section[0][9:-3], quote=False)


def _character(found: re.Match[str]) -> str:
    fault = found[0]
    if fault.startswith("&#"):
        return html.escape(scrub(unescape(fault)))
    return html.escape(html5.get(fault[1:], fault) if fault.startswith("&") else fault)


def _quote_markup(field: re.Match[str]) -> str:
    """Unescaped HTML in a field is that field's text, whether or not its tags pair up."""
    opening, _, inner, closing = field.groups()
    if "<" not in inner or not closing:
        return field[0]
    if "xhtml" in opening:
        if not too_deep(inner) and _balanced(inner).count("<") == inner.count("<"):
            return field[0]
        opening, inner = opening.replace("xhtml", "html"), inner.replace("&", "&amp;")
    return opening + inner.replace("<", "&lt;") + closing


@dataclass(slots=True)
class _Open:
    name: str
    text_at: int  # the index of the piece that holds the text after its start tag


def _balanced(text: str) -> str:
    pieces: list[str] = []
    stack: list[_Open] = []
    counts: Counter[str] = Counter()

    def close(name: str) -> None:
        while (inner := stack.pop()).name != name:
            counts[inner.name] -= 1
            if inner.name in (*_ITEMS, "channel"):
                pieces.append(f"</{inner.name}>")
            else:  # It was never closed, so it holds its own text and no later element.
                pieces[inner.text_at] += f"</{inner.name}>"
        counts[name] -= 1
        pieces.append(f"</{name}>")

    position = 0
    for tag in _TAG.finditer(text):
        pieces.append(text[position : tag.start()])
        position = tag.end()
        ends, name, attributes, empty = tag.groups()
        if not name:
            pieces.append("&lt;" if tag[0] == "<" else "")
            continue
        if counts[name] and (ends or name in _ITEMS):
            close(name)
        if not ends:
            pieces.append(f"<{name}{_attributes(attributes)}{empty}>")
            if not empty:
                stack.append(_Open(name, len(pieces)))
                counts[name] += 1
    pieces.append(text[position:])
    if stack:
        close(stack[0].name)
    return "".join(pieces)


def _attributes(text: str) -> str:
    found = _ATTRIBUTE.findall(text)
    values = {name: (quoted or bare).replace('"', "&quot;") for name, _, quoted, bare in found}
    return "".join(f' {name}="{value}"' for name, value in values.items())
