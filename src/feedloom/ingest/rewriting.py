"""Makes a post's HTML work away from its blog: absolute links, real images, no frames."""

import re
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from feedloom.domain.links import web_link

ID_PREFIX = "post-"
_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-echo", "data-url")
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_CANDIDATE = re.compile(r"(\S+?)(?:\s+(\d+(?:\.\d+)?)[wx]\s*(?:,|$)|,\s|\s*$)")
_INLINE_IMAGE = re.compile(r"data:image/(png|jpeg|gif|webp|avif|svg\+xml);base64,[\w+/=\s]+")
_PLACEHOLDER = re.compile(r"^data:|(blank|spacer|placeholder|transparent|1x1|lazy)[\w-]*\.\w+$")
_TRACKER = re.compile(
    r"//(feeds\d*\.feedburner\.com|feedproxy\.google\.com)/~(r|f|ff)/"
    r"|//(stats|pixel)\.(wordpress|wp)\.com/|//medium\.com/_/stat"
)
_LANGUAGE = re.compile(r"(?:\blang(?:uage)?-|\bhighlight-(?:source-)?|\bbrush: ?)([\w+#-]{1,30})")
_PLAYERS = (
    (
        r"//(?:www\.)?youtube(?:-nocookie)?\.com/embed/([\w-]{11})\b",
        "https://www.youtube.com/watch?v=",
    ),
    (r"//player\.vimeo\.com/video/(\d+)", "https://vimeo.com/"),
    (r"//gist\.github\.com/([\w/-]+)\.js", "https://gist.github.com/"),
)
_UNSEEN = '[hidden], [style*="display:none"], [style*="display: none"], .katex-html, .feedflare'


def rewrite(html: str, base: str) -> tuple[str, list[str]]:
    """The HTML, still unsafe, and the addresses of its images."""
    tree = LexborHTMLParser(f"<!doctype html><body>{html}")
    body = tree.body
    if body is None:
        return "", []
    if "<noscript" in html:
        _settle_noscript(body)
    if "hidden" in html or "none" in html or "katex" in html or "feedflare" in html:
        for node in reversed(body.css(_UNSEEN)):
            if node.tag not in ("img", "body"):
                node.decompose()
    images = []
    anchors = []
    # Last first, so that nothing is visited after the element around it has gone.
    for node in reversed(body.css("a, img, pre, iframe, embed, script, audio, video, source")):
        match node.tag:
            case "a":
                anchors += _fix_link(node, base)
            case "img":
                images += _fix_image(node, base)
            case "pre":
                _fix_code(node, tree)
            case "iframe" | "embed" | "script":
                _link_to_embed(node, base, tree)
            case _:
                _fix_media(node, base)
    if anchors or " id=" in html:
        _fix_anchors(body, {anchor for anchor in anchors if anchor}, base)
    return body.inner_html or "", images[::-1]


def _settle_noscript(body: LexborNode) -> None:
    """A lazy image often comes with a twin for browsers without scripts. One of them stays."""
    for noscript in reversed(body.css("noscript")):
        if noscript.css_first("img, iframe") is None:
            noscript.decompose()
            continue
        for twin in (_neighbour(noscript, "prev"), _neighbour(noscript, "next")):
            if twin and twin.tag in ("img", "iframe") and _is_lazy(twin):
                twin.decompose()
                break
        noscript.unwrap()


def _neighbour(node: LexborNode, side: str) -> LexborNode | None:
    other: LexborNode | None = getattr(node, side)
    return getattr(other, side) if other and other.is_empty_text_node else other


def _is_lazy(node: LexborNode) -> bool:
    attributes = node.attributes
    lazy = any(name in attributes for name in _LAZY_SOURCES)
    return lazy or _PLACEHOLDER.search(attributes.get("src") or "data:") is not None


def _fix_link(node: LexborNode, base: str) -> list[str]:
    """Returns the name that the link points to, if that is within the post."""
    href = (node.attrs.get("href") or "").strip()
    if href.startswith("#"):
        node.attrs["href"] = href
        return [unquote(href[1:]) or "#"]
    if not href.lower().startswith(("mailto:", "tel:")):
        _set(node, "href", web_link(href, base))
    return []


def _fix_anchors(body: LexborNode, wanted: set[str], base: str) -> None:
    """Footnotes keep working, under ids that cannot clash with the page's own."""
    found = set()
    for node in body.css("[id], a[name]"):
        name = node.id or node.attrs.get("name") or ""
        _set(node, "id", ID_PREFIX + name if name in wanted and name not in found else "")
        found.add(name)
    for link in body.css('a[href^="#"]') if wanted else ():
        href = link.attrs["href"] or ""
        within = unquote(href[1:]) in found
        _set(link, "href", f"#{ID_PREFIX}{href[1:]}" if within else web_link(href, base))


def _fix_image(node: LexborNode, base: str) -> list[str]:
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
        return []
    if re.search(r"\b(wp-smiley|emoji)\b", attributes.get("class", "")) and "alt" in attributes:
        node.replace_with(attributes["alt"])
        return []
    if speck:
        del node.attrs["width"], node.attrs["height"]
    node.attrs["src"] = source
    return [source]


def _largest(source_set: str) -> str:
    candidates = [found.groups("1") for found in _CANDIDATE.finditer(source_set[:8000])]
    return max(candidates, key=lambda pair: float(pair[1]), default=("",))[0].lstrip(",")


def _fix_code(pre: LexborNode, tree: LexborHTMLParser) -> None:
    """Every code block becomes <pre><code class="language-x">text</code></pre>."""
    holders = [pre.css_first("code"), pre, pre.parent, pre.parent and pre.parent.parent]
    language = next(filter(None, map(_language, filter(None, holders))), "")
    if pre.css_first("img"):
        return
    for line_break in pre.css("br"):
        line_break.replace_with("\n")
    for line in pre.css("div, p"):
        if line.next and not line.text().endswith("\n") and not line.next.text().startswith("\n"):
            line.insert_after("\n")
    code = tree.create_node("code")
    code.insert_child(pre.text())
    if language:
        code.attrs["class"] = f"language-{language.lower()}"
    while child := pre.first_child:
        child.decompose()
    pre.insert_child(code)


def _language(node: LexborNode) -> str:
    attributes = node.attributes
    given = attributes.get("data-lang") or attributes.get("data-language")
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


def _fix_media(node: LexborNode, base: str) -> None:
    if node.tag == "source" and node.parent and node.parent.tag not in ("audio", "video"):
        node.decompose()
        return
    for name in ("src", "poster"):
        _set(node, name, web_link(node.attrs.get(name) or "", base))


def _set(node: LexborNode, name: str, value: str) -> None:
    if value:
        node.attrs[name] = value
    elif name in node.attrs:
        del node.attrs[name]
