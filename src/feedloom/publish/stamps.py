"""Digests of what files are made from."""

from functools import cache
from pathlib import Path

from feedloom.domain.digests import digest, digest_bytes


@cache
def renderer_stamp(package: str) -> str:
    """Of an output's code and templates, so that an upgrade makes every file anew."""
    files = (Path(__file__).parent / package).rglob("*")
    sources = sorted(path for path in files if path.is_file() and "__pycache__" not in path.parts)
    return digest(*(digest_bytes(path.read_bytes()) for path in sources))
