"""The words of a post's sanitised HTML, whose tags and entities are few and regular."""

import re
from html import unescape

_ATTRIBUTES = r'(?: [\w-]+="[^"]*")*>'
_INLINE_TAG = re.compile(
    rf"</?(?:a|em|strong|code|span|b|i|s|u|q|abbr|bdi|cite|del|dfn|ins|kbd|mark|ruby|samp|small"
    rf"|strike|sub|sup|tt|var|wbr){_ATTRIBUTES}"
)
_TAG = re.compile(rf"</?\w+{_ATTRIBUTES}")
_ASIDE = re.compile(r"<(pre|table|figcaption|rt|rp|sup(?=[^>]*><a ))\b.*?(</\1>|\Z)", re.DOTALL)
_IMAGE = re.compile(r'<img (?:[\w-]+="[^"]*" )*?src="([^"]*)"')
_OPENING_CHARACTERS = 2000


def plain_text(html: str) -> str:
    text = _TAG.sub(" ", _INLINE_TAG.sub("", html))
    if "&" in text:
        text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&nbsp;", " ")
        text = text.replace("&amp;", "&")
    return text.strip()


def image_links(html: str) -> list[str]:
    return list(map(unescape, _IMAGE.findall(html)))


def opening_prose(html: str, text: str) -> str:
    """`text`, the plain text of `html`, without the code, tables and captions near its start."""
    if not _ASIDE.search(html, 0, _OPENING_CHARACTERS):
        return text
    prose = plain_text(
        _ASIDE.sub(lambda found: "" if found[1] in ("rt", "rp", "sup") else " ", html)
    )
    return prose if len(prose) >= min(len(text) / 2, 100) else text
