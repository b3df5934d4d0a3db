"""Compresses public text.

Account pages never come here. They hold addresses and invitations beside text that a visitor
chose, and the compressed size of such a page gives its secrets away (BREACH).
"""

import gzip
import re
from wsgiref.types import WSGIEnvironment

_TEXT = re.compile(r"text/|.*[/+](json|xml)\b")
_GZIP = re.compile(r"(^|,)\s*gzip\s*(;\s*q=(?!0\.?0*\s*(,|$))[\d.]+\s*)?(,|$)", re.IGNORECASE)
# Less gains nothing, and more would hold a thread and its memory for too long.
_SIZES = range(200, 32 * 1024 * 1024)


def is_compressible(media_type: str, size: int) -> bool:
    return size in _SIZES and bool(_TEXT.match(media_type))


def accepts_gzip(environ: WSGIEnvironment) -> bool:
    return bool(_GZIP.search(environ.get("HTTP_ACCEPT_ENCODING", "")))


def compress(data: bytes) -> bytes:
    return gzip.compress(data, compresslevel=5, mtime=0)
