"""Sanitises a post's HTML. Nothing changes the HTML after this step."""

import html as html_text
import re
from dataclasses import dataclass

import nh3

from feedloom.domain.html_text import plain_text
from feedloom.domain.text import scrub
from feedloom.ingest.markup import paragraphs
from feedloom.ingest.nesting import too_deep
from feedloom.ingest.rewriting import ID_PREFIX, rewrite

_TAGS = frozenset(
    """a abbr audio b bdi blockquote br caption cite code dd del details dfn div dl dt em
    figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q rp rt ruby s samp
    small source span strike strong sub summary sup table tbody td tfoot th thead tr tt u ul
    var video wbr section article aside header footer center math mfrac mi mn mo mover mroot
    mrow mspace msqrt msub msubsup msup mtable mtd mtext mtr munder munderover""".split()
)
_DROPPED_WITH_CONTENT = frozenset(
    """annotation annotation-xml button canvas iframe noembed noframes noscript object script
    select style svg template textarea title""".split()
)
_ATTRIBUTES = {
    "*": {"id", "lang", "dir"},
    "a": {"href", "title"},
    "abbr": {"title"},
    "audio": {"src"},
    "code": {"class"},
    "img": {"src", "alt", "title", "width", "height"},
    "math": {"display"},
    "ol": {"start", "reversed"},
    "source": {"src", "type"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
    "video": {"src", "poster"},
}
_ALLOWED_VALUES = {
    "class": re.compile(r"language-[\w+#-]+").fullmatch,
    "href": re.compile(rf"https?://|mailto:|tel:|#{ID_PREFIX}", re.IGNORECASE).match,
    "id": re.compile(ID_PREFIX).match,
    "poster": re.compile(r"https?://").match,
    "src": re.compile(r"https?://|data:image/").match,
}


def _checked(tag: str, name: str, value: str) -> str | None:
    allowed = _ALLOWED_VALUES.get(name)
    return value if allowed is None or allowed(value) else None


_CLEANER = nh3.Cleaner(
    tags=_TAGS,
    clean_content_tags=_DROPPED_WITH_CONTENT,
    attributes=_ATTRIBUTES,
    attribute_filter=_checked,
    url_schemes={"http", "https", "mailto", "tel", "data"},
    link_rel=None,
    set_tag_attribute_values={
        "img": {"loading": "lazy"},
        "audio": {"controls": ""},
        "video": {"controls": ""},
    },
)


@dataclass(frozen=True, slots=True)
class Body:
    html: str
    text: str
    images: list[str]


def clean(html: str, base: str) -> Body:
    images: list[str] = []
    if too_deep(html):
        html = re.sub(r"(?is)<(script|style)\b.*?(</\1\s*>|\Z)", "", html)
        html = paragraphs(html_text.unescape(re.sub(r"<[/!a-zA-Z][^<>]*>", " ", html)))
    else:
        html, images = rewrite(html, base)
    html = scrub(_CLEANER.clean(html)).strip()
    return Body(html, plain_text(html), images)
