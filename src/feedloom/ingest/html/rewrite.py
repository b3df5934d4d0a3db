"""Makes a post's markup work away from its blog: real images, plain code, no frames."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from feedloom.domain.links import web_link

ID_PREFIX = "in-text-"
_LAZY_SOURCES = (
    "data-src",
    "data-lazy-src",
    "data-original",
    "data-lazy",
    "data-echo",
    "data-actualsrc",
    "nitro-lazy-src",
)
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_CANDIDATE = re.compile(r"(\S+?)(?:\s+(\d+(?:\.\d+)?)[wx]\s*(?:,|$)|,\s|\s*$)")
_INLINE_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp|avif|svg\+xml);base64,[\w+/=\s]+")
_PLACEHOLDER = re.compile(
    r"^data:|(blank|spacer|placeholder|transparent|1x1|lazy|loading|pixel)[\w-]*\.\w+$"
)
_TRACKER = re.compile(
    r"//(feeds\d*\.feedburner\.com|feedproxy\.google\.com)/~(r|f|ff)/"
    r"|//(stats|pixel)\.(wordpress|wp)\.com/|//medium\.com/_/stat"
)
_LANGUAGE = re.compile(
    r"(?:\blang(?:uage)?-|\bhighlight-(?:source-)?|\bbrush: ?|^highlight (?!js-))([\w+#-]{1,30})"
)
_PLAYERS = (
    (
        r"//(?:www\.)?youtube(?:-nocookie)?\.com/embed/(?!videoseries)([\w-]{11})\b",
        "https://www.youtube.com/watch?v=",
    ),
    (r"//player\.vimeo\.com/video/(\d+)", "https://vimeo.com/"),
    (r"//gist\.github\.com/([\w/-]+)\.js", "https://gist.github.com/"),
)
# A code block with line numbers has up to this many wrappers, and the outermost names its language.
_WRAPPERS = 10
_ALIAS = re.compile(r"<(/?)(main|amp-img)(?=[\s>])")
_UNSEEN = (
    '[hidden], [style*="display:none"], [style*="display: none"], .katex-html, .feedflare, '
    "pre .ln, pre .lnt, pre .lineno, pre .linenos, .lntd:first-child, td.linenos, td.gutter, "
    "td.rouge-gutter"
)
# Building a tree costs more than sanitising, and many posts have nothing that needs one.
_WORK = re.compile(
    r"""<(?=[a-z])(?:iframe|embed|script|noscript|source|amp-img|main
        |pre(?!><code\ class="language-(?-i:[a-z0-9]{1,30})">[^<]*+</code></pre>)
        |img(?!\ src="https?://(?![^"]*(?:feed|stat|pixel))[\w./:-]+"
               (?:\ (?:alt|title|style|loading)="[^"<>]*"|\ (?:width|height)="[1-9]\d+")*\ ?/?>)
        |\w++\s(?!href="[^"\#\s][^"]*">)[^<>]*?(?:hidden|none|katex|flare|\#))""",
    re.IGNORECASE | re.VERBOSE,
)


def rewrite(html: str, base: str) -> str:
    """Rewrite a post's HTML. The result is still unsafe, and its links may still be relative."""
    return rewrite_tree(html, base) if _WORK.search(html) else html


def parsed(html: str) -> LexborNode:
    body = LexborHTMLParser(f"<!doctype html><body>{html}").body
    assert body is not None
    return body


def rewrite_tree(html: str, base: str) -> str:
    html = _ALIAS.sub(lambda tag: f"<{tag[1]}{'div' if tag[2] == 'main' else 'img'}", html)
    body = parsed(html)
    tree = body.parser
    _settle_noscript(body)
    # Go backwards, so that nothing is visited after the element around it has gone.
    for node in reversed(list(dict.fromkeys(body.css(_UNSEEN)))):
        if node.tag not in ("img", "body"):
            node.decompose()
    for source in body.css("picture > source[srcset]"):
        for image in source.parent.css("img:not([src], [srcset])") if source.parent else ():
            image.attrs["srcset"] = source.attrs["srcset"]
    for node in reversed(body.css("img, pre, iframe, embed, script, source, table")):
        if node.tag == "table":
            _unwrap_code_table(node)
        elif node.tag == "script" and node.attrs.sget("type").startswith("math/tex"):
            _replace_with(node, "code", node.text(), tree)
        elif node.tag == "img":
            _fix_image(node, base)
        elif node.tag == "pre":
            _fix_code(node, tree)
        elif node.tag != "source":
            _link_to_embed(node, base, tree)
        elif node.parent and node.parent.tag not in ("audio", "video"):
            node.decompose()
    _fix_footnotes(body, base)
    return body.inner_html or ""


def _settle_noscript(body: LexborNode) -> None:
    """A lazy image often comes with a twin for browsers without scripts. One of them stays."""
    for noscript in reversed(body.css("noscript")):
        if noscript.css_first("img, iframe") is None:
            noscript.decompose()
            continue
        for twin in (neighbour(noscript, "prev"), neighbour(noscript, "next")):
            if twin and twin.tag in ("img", "iframe") and _is_lazy(twin):
                twin.decompose()
                break
        noscript.unwrap()


def neighbour(node: LexborNode, side: str) -> LexborNode | None:
    other: LexborNode | None = getattr(node, side)
    return getattr(other, side) if other and other.is_empty_text_node else other


def _is_lazy(node: LexborNode) -> bool:
    attributes = node.attributes
    lazy = any(name in attributes for name in _LAZY_SOURCES)
    return lazy or _PLACEHOLDER.search(attributes.get("src") or "data:") is not None


def _fix_footnotes(body: LexborNode, base: str) -> None:
    """Links within the post keep working, under ids that cannot clash with the page's own."""
    links = body.css('a[href^="#"]')
    wanted = {unquote(link.attrs.sget("href")[1:]) for link in links}
    found = set()
    for node in body.css("[id], a[name]") if links else ():
        name = node.id or node.attrs.sget("name")
        if name in wanted and name not in found:
            node.attrs["id"] = ID_PREFIX + name
            found.add(name)
    for link in links:
        name = link.attrs.sget("href")[1:]
        within = unquote(name) in found
        link.attrs["href"] = f"#{ID_PREFIX}{name}" if within else web_link(f"#{name}", base)


def _fix_image(node: LexborNode, base: str) -> None:
    attributes = {name: value.strip() for name, value in node.attributes.items() if value}
    source = next((attributes[n] for n in _LAZY_SOURCES if n in attributes), "")
    source = source or attributes.get("src", "")
    if not source or _PLACEHOLDER.search(source):
        source = (
            _largest(next((attributes[n] for n in _SOURCE_SETS if n in attributes), "")) or source
        )
    source = source if _INLINE_IMAGE.fullmatch(source) else web_link(source, base)
    speck = {attributes.get("width"), attributes.get("height")} <= {"0", "1", "0px", "1px"}
    if not source or _TRACKER.search(source) or (speck and not _is_lazy(node)):
        node.decompose()
        return
    if re.search(r"\b(wp-smiley|emoji)\b", attributes.get("class", "")) and "alt" in attributes:
        node.replace_with(attributes["alt"])
        return
    if speck:
        del node.attrs["width"], node.attrs["height"]
    node.attrs["src"] = source


def _largest(source_set: str) -> str:
    candidates = [found.groups("1") for found in _CANDIDATE.finditer(source_set[:8000])]
    return max(candidates, key=lambda pair: float(pair[1]), default=("",))[0].lstrip(",")


def _fix_code(pre: LexborNode, tree: LexborHTMLParser) -> None:
    """Every code block becomes <pre><code class="language-x">text</code></pre>."""
    inside = list(pre.traverse())[1:]
    if any(node.tag == "img" for node in inside):
        return
    holders = [*inside[:2], *islice(_outwards(pre), _WRAPPERS)]
    language = next(filter(None, map(_language, holders)), "")
    for node in reversed(inside):
        if node.tag == "br":
            node.replace_with("\n")
        elif node.tag in ("script", "style", "button"):
            node.decompose()
        elif node.tag in ("div", "p") and node.next:
            ends_line = node.text().endswith("\n") or node.next.text().startswith("\n")
            node.insert_after("" if ends_line else "\n")
    code = tree.create_node("code")
    code.insert_child(pre.text())
    if language:
        code.attrs["class"] = f"language-{language.lower()}"
    while child := pre.first_child:
        child.decompose()
    pre.insert_child(code)


def _outwards(node: LexborNode) -> Iterator[LexborNode]:
    yield node
    if node.parent and node.parent.tag != "body":
        yield from _outwards(node.parent)


def _unwrap_code_table(table: LexborNode) -> None:
    """Replace a table by its code block, if it was only there to hold line numbers."""
    cell = table.css_first("tbody > tr:only-child > td:only-of-type")
    if cell and (code := cell.css_first("pre")) and code.text().strip() == table.text().strip():
        table.replace_with(code)


def _replace_with(node: LexborNode, tag: str, text: str, tree: LexborHTMLParser) -> None:
    element = tree.create_node(tag)
    element.insert_child(text)
    node.replace_with(element)


def _language(node: LexborNode) -> str:
    attributes = node.attributes
    given = (
        attributes.get("data-lang")
        or attributes.get("data-language")
        or attributes.get("data-code-block-lang")
    )
    found = _LANGUAGE.search(f"language-{given}" if given else attributes.get("class") or "")
    return found[1] if found else ""


def _link_to_embed(node: LexborNode, base: str, tree: LexborHTMLParser) -> None:
    attributes = node.attributes
    inner = re.search(r'href="([^"]+)"', node.text()) if node.tag == "iframe" else None
    source = attributes.get("data-src") or attributes.get("src") or (inner[1] if inner else "")
    url = "" if node.tag == "script" else web_link(source, base)
    for pattern, page in _PLAYERS:
        if found := re.search(pattern, source):
            url = page + found[1]
    if url and (inner or attributes.get("width") not in ("0", "1")):
        link = tree.create_node("a")
        link.attrs["href"] = url
        link.insert_child(attributes.get("title") or url)
        paragraph = tree.create_node("p")
        paragraph.insert_child(link)
        node.insert_before(link if node.parent and node.parent.tag == "p" else paragraph)
    node.decompose()
