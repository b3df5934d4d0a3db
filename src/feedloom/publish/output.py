"""An output folder. Only files that feedloom wrote, and nobody has edited since, are changed."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from feedloom.domain.digests import digest_bytes
from feedloom.publish.manifest import Manifest, Written


@dataclass(slots=True)
class Changes:
    written: int = 0
    removed: int = 0
    kept: list[str] = field(default_factory=list)  # someone's own, though out of date
    orphans: list[str] = field(default_factory=list)  # of posts that the database lacks


class OutputFolder:
    """Every file of the output is offered in each build; on leaving, the others are removed.

    A stamp is a digest of all that a file is made from. While it stays, the file is not made.
    """

    def __init__(self, path: Path, output: str, is_stored: Callable[[str], bool]) -> None:
        """`is_stored` takes a post's id. The file of a post that the database lacks stays."""
        self._is_stored = is_stored
        self.changes = Changes()
        self._path = path
        self._prefix = f"{path}{os.sep}"
        self._draft = path / f".feedloom-{output}.draft"
        self._manifest = Manifest(path, output)
        self._offered: dict[str, tuple[str, str]] = {}

    def __enter__(self) -> Self:
        self._path.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._manifest.close()
        self._draft.unlink(missing_ok=True)
        if error is None:
            for name in sorted(self._manifest.files.keys() - self._offered.keys()):
                self._remove(name)
            self._manifest.save(self._draft)

    def needs(self, name: str, stamp: str, post: str = "") -> bool:
        """Offer a file. If this is true, `write` must follow."""
        self._offered[name] = stamp, post
        written = self._manifest.files.get(name)
        return not (written and written.stamp == stamp and os.access(self._prefix + name, os.F_OK))

    def offer(self, name: str, stamp: str, render: Callable[[], str]) -> None:
        if self.needs(name, stamp):
            self.write(name, render())

    def write(self, name: str, text: str) -> None:
        data = text.encode()
        content = _digest(data)
        path = self._path / name
        present = _digest_of(path)
        if present != content:
            if present is not None and not self._may_change(name, present):
                return
            self._manifest.announce(name, content)
            if present is None:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._draft.write_bytes(data)
            self._draft.replace(path)
            self.changes.written += 1
        self._manifest.files[name] = Written(content, *self._offered[name])

    def _may_change(self, name: str, present: str) -> bool:
        if not self._manifest.owns(name, present):
            self.changes.kept.append(name)
            return False
        post = self._manifest.files[name].post
        if post and not self._is_stored(post):
            self.changes.orphans.append(name)
            return False
        return True

    def _remove(self, name: str) -> None:
        path = self._path / name
        present = _digest_of(path)
        if present is not None and not self._may_change(name, present):
            return
        del self._manifest.files[name]
        if present is not None:
            path.unlink()
            self.changes.removed += 1
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (self._path / parent).rmdir()


def _digest(data: bytes) -> str:
    """A checkout that changes line ends is no edit."""
    return digest_bytes(data.replace(b"\r\n", b"\n"))


def _digest_of(path: Path) -> str | None:
    """None if nothing is there."""
    if not os.path.lexists(path):
        return None
    return _digest(path.read_bytes()) if path.is_file() and not path.is_symlink() else "not a file"
