"""The record that every kind of export is read into, and access to the files in a zip."""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from w3lib.encoding import html_to_unicode

from feedloom.domain import limits
from feedloom.domain.entries import Entry
from feedloom.domain.errors import SourceError
from feedloom.domain.records import Blog


@dataclass
class Export:
    blog: Blog
    addresses: tuple[str, ...]  # those that its source may have, best first
    entries: Callable[[str], Iterable[Entry]]  # It takes the address of the source's feed.
    # The titles of what is not imported are listed under its kind, such as "draft".
    left_out: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def read_whole(stream: IO[bytes], name: object) -> bytes:
    with stream:
        data = stream.read(limits.RESPONSE_BYTES + 1)
    if len(data) > limits.RESPONSE_BYTES:
        raise SourceError(f"{name} is over the size limit of {limits.RESPONSE_BYTES >> 20} MB")
    return data


class Files:
    """A zip, or the folder that a browser made of it. Nothing is ever extracted."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._zip = None if path.is_dir() else _open_zip(path)
        names = (
            self._zip.namelist()
            if self._zip
            else [p.relative_to(path).as_posix() for p in path.rglob("*") if p.is_file()]
        )
        self.names = sorted(name for name in names if "__MACOSX" not in name and "/._" not in name)

    def text(self, name: str) -> str:
        try:
            stream = self._zip.open(name) if self._zip else (self._path / name).open("rb")
            return html_to_unicode(None, read_whole(stream, name))[1]
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise SourceError(f"{name} cannot be unpacked ({error})") from None


def _open_zip(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except zipfile.BadZipFile:
        raise SourceError("it is a damaged zip; download it again") from None
