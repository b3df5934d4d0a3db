"""Serves the built site's files while builds replace them.

A build renames a new file over the old one. So a file is opened first, and its size, its validators
and its content are all taken from that one open file, never from its name.
"""

import mimetypes
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from http import HTTPStatus
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote
from wsgiref.types import StartResponse, WSGIEnvironment
from wsgiref.util import FileWrapper

from django.utils.http import http_date, parse_http_date_safe

from feedloom.web.compression import accepts_gzip, compress, is_compressible

_INDEX = "index.html"
_BLOCK_BYTES = 256 * 1024
_RANGE = re.compile(r"bytes=(\d{1,18})-(\d{0,18})|bytes=-(\d{1,18})")
# Python knows these late, or takes them from the system, which may have them wrong.
_MEDIA_TYPES = {
    ".atom": "application/atom+xml",
    ".avif": "image/avif",
    ".js": "text/javascript",
    ".opml": "text/x-opml",
    ".rss": "application/rss+xml",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    ".xml": "text/xml",
}

Headers = dict[str, str]


class Files:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"].encode("latin-1").decode(errors="replace")
        if not _is_public(path):
            return self._not_found(environ, start)
        name = self._folder / (path[1:] + _INDEX if path.endswith("/") else path[1:])
        try:
            file = name.open("rb")
        except OSError:
            # Path.is_file would raise for a name that is too long.
            if not path.endswith("/") and os.path.isfile(name / _INDEX):  # noqa: PTH113
                return add_slash(environ, start)
            return self._not_found(environ, start)
        with ExitStack() as unsent:
            unsent.enter_context(file)
            if environ["REQUEST_METHOD"] not in ("GET", "HEAD"):
                return _answer(start, HTTPStatus.METHOD_NOT_ALLOWED, {"Allow": "GET, HEAD"})
            if path.endswith(f"/{_INDEX}"):
                return _redirect(environ, start, "./")
            body = _send(environ, start, file, _media_type(name))
            if not isinstance(body, list):
                unsent.pop_all()  # The server reads the file later, and closes it.
            return body

    def _not_found(self, environ: WSGIEnvironment, start: StartResponse) -> list[bytes]:
        try:
            page = (self._folder / "404.html").read_bytes()
        except OSError:
            page = b"Not found"
        headers = {"Content-Type": "text/html; charset=utf-8", "Vary": "Accept-Encoding"}
        if accepts_gzip(environ):
            page, headers["Content-Encoding"] = compress(page), "gzip"
        return _send_bytes(environ, start, HTTPStatus.NOT_FOUND, headers, page)


def add_slash(environ: WSGIEnvironment, start: StartResponse) -> list[bytes]:
    last = environ["PATH_INFO"].rpartition("/")[2]
    return _redirect(environ, start, f"{quote(last, encoding='latin-1')}/")


def _redirect(environ: WSGIEnvironment, start: StartResponse, target: str) -> list[bytes]:
    """Redirect to a relative address, which is right whatever a proxy did to the path."""
    if query := environ.get("QUERY_STRING"):
        target += "?" + quote(query, safe="%&=+/:,;@", encoding="latin-1")
    return _answer(start, HTTPStatus.FOUND, {"Location": target})


def _is_public(path: str) -> bool:
    """Refuse the manifest, drafts and other dot files, and any way out of the folder."""
    rest = path.removeprefix("/.well-known")
    return path.startswith("/") and not any(part in rest for part in ("/.", "//", "\\", "\0"))


def _media_type(name: Path) -> str:
    guessed, packing = mimetypes.guess_type(name)
    known = _MEDIA_TYPES.get(name.suffix.lower()) or (None if packing else guessed)
    if known and known.startswith("text/"):
        return f"{known}; charset=utf-8"
    return known or "application/octet-stream"


def _send(
    environ: WSGIEnvironment, start: StartResponse, file: BinaryIO, media_type: str
) -> Iterable[bytes]:
    facts = os.fstat(file.fileno())
    size, status = facts.st_size, HTTPStatus.OK
    may_compress = is_compressible(media_type, size)
    compressing = may_compress and accepts_gzip(environ) and "HTTP_RANGE" not in environ
    tag = f'"{facts.st_mtime_ns:x}-{size:x}{"-gzip" * compressing}"'
    headers = {
        "ETag": tag,
        "Last-Modified": http_date(facts.st_mtime),
        "Cache-Control": "max-age=0, public",
    } | ({"Vary": "Accept-Encoding"} if may_compress else {})
    if _is_unchanged(environ, tag, int(facts.st_mtime)):
        return _answer(start, HTTPStatus.NOT_MODIFIED, headers)
    headers["Content-Type"] = media_type
    if compressing:
        headers["Content-Encoding"] = "gzip"
        return _send_bytes(environ, start, status, headers, compress(file.read()))
    is_same = environ.get("HTTP_IF_RANGE", tag) in (tag, headers["Last-Modified"])
    part = _wanted_part(environ.get("HTTP_RANGE", ""), size) if is_same else None
    if part is not None:
        if not part:
            refusal = {"Content-Range": f"bytes */{size}"}
            return _answer(start, HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, refusal)
        headers["Content-Range"] = f"bytes {part[0]}-{part[-1]}/{size}"
        size, status = len(part), HTTPStatus.PARTIAL_CONTENT
    _answer(start, status, headers | {"Accept-Ranges": "bytes", "Content-Length": str(size)})
    if environ["REQUEST_METHOD"] == "HEAD":
        return []
    if part:
        return _read_part(file, part)
    body: Iterable[bytes] = environ.get("wsgi.file_wrapper", FileWrapper)(file, _BLOCK_BYTES)
    return body


def _is_unchanged(environ: WSGIEnvironment, tag: str, modified: int) -> bool:
    if (known := environ.get("HTTP_IF_NONE_MATCH")) is not None:
        return tag in known  # It is a list, and a proxy may have made our tag a weak one.
    since = parse_http_date_safe(environ.get("HTTP_IF_MODIFIED_SINCE", ""))
    return since is not None and since >= modified


def _wanted_part(header: str, size: int) -> range | None:
    """Return the bytes that a Range header asks for. One that is not a single range is ignored."""
    if not (match := _RANGE.fullmatch(header)):
        return None
    first, last, tail = match.groups()
    if tail:
        return range(max(size - int(tail), 0), size)
    return range(int(first), min(int(last) + 1, size) if last else size)


def _read_part(file: BinaryIO, part: range) -> Iterator[bytes]:
    with file:
        file.seek(part.start)
        for place in part[::_BLOCK_BYTES]:
            yield file.read(min(_BLOCK_BYTES, part.stop - place))


def _send_bytes(
    environ: WSGIEnvironment,
    start: StartResponse,
    status: HTTPStatus,
    headers: Headers,
    data: bytes,
) -> list[bytes]:
    _answer(start, status, headers | {"Content-Length": str(len(data))})
    return [] if environ["REQUEST_METHOD"] == "HEAD" else [data]


def _answer(start: StartResponse, status: HTTPStatus, headers: Headers) -> list[bytes]:
    """Begin the response, and return an empty body."""
    start(f"{status.value} {status.phrase}", list(headers.items()))
    return []
