"""The words of a post's sanitised HTML, whose tags and entities are few and regular."""

import re

_ATTRIBUTES = r'(?: [\w-]+="[^"]*")*>'
_INLINE_TAG = re.compile(
    rf"</?(?:a|em|strong|code|span|b|i|s|u|q|abbr|bdi|cite|del|dfn|ins|kbd|mark|ruby|samp|small"
    rf"|strike|sub|sup|tt|var|wbr){_ATTRIBUTES}"
)
_TAG = re.compile(rf"</?\w+{_ATTRIBUTES}")


def plain_text(html: str) -> str:
    text = _TAG.sub(" ", _INLINE_TAG.sub("", html))
    if "&" in text:
        text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&nbsp;", " ")
        text = text.replace("&amp;", "&")
    return text.strip()
