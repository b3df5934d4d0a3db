"""Parses XML as blogs really serve it. No DTD is read and no entity is expanded."""

import html
import re
from html.entities import html5

from lxml import etree

from feedloom.domain.errors import SourceError
from feedloom.domain.text import scrub

Element = etree._Element

# Each alternative runs to the end of the text if it is never closed, which keeps this linear.
_VERBATIM = r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
_FAULT = re.compile(
    rf"{_VERBATIM}|&(?:#[0-9]{{1,7}};|#[xX][0-9a-fA-F]{{1,6}};|[A-Za-z][A-Za-z0-9]{{0,31}};)?"
    r"|<(?![^\W\d]|[/?])|\]\]>",
    re.DOTALL,
)
_TEXT_FIELD = re.compile(
    rf"{_VERBATIM}|(<(title|description|content:encoded|content|summary|author)(?:\s[^<>]*)?(?<!/)>)"
    r"(.*?)(?=</\2\s*>|</item>|</entry>|\Z)",
    re.DOTALL,
)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_TEXT_END = re.compile(r"</(?:[\w.-]+:)?(?:item|entry)\s*>")


def parse_xml(text: str, *roots: str) -> Element | None:
    """The first element with one of these names. What stands around it is ignored."""
    opening = re.compile(
        rf"<!--.*?(?:-->|\Z)|<(script|textarea)\b.*?(?:</\1|\Z)"
        rf"|<((?:[\w.-]{{1,30}}:)?(?:{'|'.join(roots)}))[\s>/]",
        re.DOTALL | re.IGNORECASE,
    )
    start = next((found for found in opening.finditer(text) if found[2]), None)
    if start is None:
        return None
    end = text.rfind(f"</{start[2]}")
    body = text[start.start() : end] if end > 0 else _complete_items(text[start.start() :])
    body += f"</{start[2]}>"
    try:
        return etree.fromstring(body.encode(errors="ignore"), _parser(recover=False))
    except etree.XMLSyntaxError:
        return _recover(_TEXT_FIELD.sub(_quote_markup, _FAULT.sub(_mend, scrub(body))))


def _parser(recover: bool) -> etree.XMLParser:
    return etree.XMLParser(
        recover=recover,
        resolve_entities=False,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )


def _complete_items(text: str) -> str:
    """Of a document that breaks off. Half a post would replace the whole one that is stored."""
    end = max((found.end() for found in _TEXT_END.finditer(text)), default=0)
    if not end and re.search(r"<(item|entry)[\s>]", text):
        raise SourceError("the feed breaks off before the end of its first item")
    return text[:end] if end else text


def _mend(found: re.Match[str]) -> str:
    fault = found[0]
    if fault.startswith("<!--"):
        return ""
    if fault.startswith("<!["):
        return fault
    if fault.startswith("&#"):
        return html.escape(scrub(html.unescape(fault)))
    return html.escape(html5.get(fault[1:], fault) if fault.startswith("&") else fault)


def _quote_markup(found: re.Match[str]) -> str:
    """Unescaped HTML with an unclosed tag would swallow the items after it."""
    opening, name, inner = found.groups()
    if not opening or "<" not in inner:
        return found[0]
    parser = _parser(recover=True)
    etree.fromstring(f"<a>{inner}</a>".encode(), parser)
    if all(error.domain_name == "NAMESPACE" for error in parser.error_log):
        return found[0]
    pieces = _CDATA.split(inner)
    if name in ("title", "author") or "xhtml" not in opening:
        pieces[::2] = map(html.unescape, pieces[::2])
    return opening.replace("xhtml", "html") + html.escape("".join(pieces), quote=False)


def _recover(text: str) -> Element:
    parser = _parser(recover=True)
    root = etree.fromstring(text.encode(), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise SourceError("the XML is over the limit of nesting, 2,048 elements deep")
    if root is None:
        raise SourceError("the XML is damaged beyond repair")
    return root
