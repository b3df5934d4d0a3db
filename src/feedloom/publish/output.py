"""An output folder. Only files that feedloom wrote, and nobody has edited since, are changed."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from feedloom.domain.digests import digest_bytes
from feedloom.publish.manifest import Manifest, Written


@dataclass(slots=True)
class Changes:
    written: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # someone's own, though out of date
    stranded: list[str] = field(default_factory=list)  # edited, or else they would be removed
    deleted: list[str] = field(default_factory=list)  # by someone, and so not written again


@dataclass(frozen=True, slots=True)
class Keeping:
    """For files that belong to a post, by its id. They may be its last copy."""

    is_stored: Callable[[str], bool] = bool
    is_withdrawn: Callable[[str], bool] = bool


class OutputFolder:
    """Every file of the output is offered in each build; on leaving, the others are removed.

    A stamp is a digest of all that a file is made from. While it stays, the file is not made.
    """

    def __init__(
        self, path: Path, output: str, keeping: Keeping | None = None, dry_run: bool = False
    ) -> None:
        self.path = path
        self.changes = Changes()
        self._keeping = keeping or Keeping()
        self.is_stored = self._keeping.is_stored
        self._dry_run = dry_run
        self._prefix = f"{path}{os.sep}"
        self._draft = path / f".feedloom-{output}.draft"
        self._manifest = Manifest(path, output)
        self._offered: dict[str, Written] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error is None:
            renamed = {offer.post for offer in self._offered.values() if offer.mark}
            for name in sorted(self._manifest.files.keys() - self._offered.keys()):
                post = self._manifest.files[name].post
                if not post or post in renamed or self._keeping.is_withdrawn(post):
                    self._remove(name)
        self._manifest.close()
        if not self._dry_run and self.path.is_dir():
            self._draft.unlink(missing_ok=True)
            if error is None:
                self._manifest.save(self._draft)

    def entries(self) -> Mapping[str, Written]:
        return self._manifest.files

    def present(self) -> list[str]:
        return [name for name in self._manifest.files if self._exists(name)]

    def needs(self, name: str, stamp: str, post: str = "", mark: str = "", words: int = 0) -> bool:
        """Offer a file. If this is true, `write` must follow."""
        self._offered[name] = Written("", stamp, post, mark, words)
        if (written := self._manifest.files.get(name)) is None:
            return True
        if self._exists(name):
            return written.stamp != stamp
        if mark and written.stamp:
            self.changes.deleted.append(name)
            return False
        return True

    def offer(self, name: str, stamp: str, render: Callable[[], str]) -> None:
        if self.needs(name, stamp):
            self.write(name, render())

    def save(self, name: str, data: bytes, post: str) -> None:
        """A file that is not offered again, and stays for as long as its post does."""
        self._offered[name] = Written("", "saved", post)
        self.write(name, data)

    def write(self, name: str, text: str | bytes, stamp: str | None = None) -> None:
        data = text.encode() if isinstance(text, str) else text
        content = _digest(data)
        path = self.path / name
        present = _digest_of(path)
        if present is None or (present != content and self._manifest.owns(name, present)):
            self.changes.written.append(name)
            if not self._dry_run:
                if present is None:
                    path.parent.mkdir(parents=True, exist_ok=True)
                offer = self._offered[name]
                self._manifest.announce(name, content, offer.post, offer.mark)
                self._draft.write_bytes(data)
                self._draft.replace(path)
        elif present != content and self._has_moved_on(name, content):
            self.changes.kept.append(name)
            return
        self.settle(name, data, stamp)

    def _has_moved_on(self, name: str, content: str) -> bool:
        """Whether this differs from what feedloom last had for the file."""
        written = self._manifest.files.get(name)
        return not written or written.content != content

    def settle(self, name: str, data: bytes, stamp: str | None = None) -> None:
        """Record this as feedloom's version of an offered file, whatever the file holds."""
        offer = self._offered[name]
        self._manifest.files[name] = offer._replace(
            content=_digest(data), stamp=stamp or offer.stamp
        )

    def is_untouched(self, name: str) -> bool:
        return self._manifest.owns(name, _digest_of(self.path / name) or "deleted")

    def forget(self, name: str) -> None:
        self._manifest.files.pop(name, None)

    def _exists(self, name: str) -> bool:
        return os.access(self._prefix + name, os.F_OK)

    def _remove(self, name: str) -> None:
        path = self.path / name
        present = _digest_of(path)
        if present is not None and not self._manifest.owns(name, present):
            self.changes.stranded.append(name)
            return
        written = self._manifest.files[name]
        if present is None and written.mark and written.stamp:
            return  # its author deleted it, which must hold if its post comes back
        self.forget(name)
        if present is not None:
            self.changes.removed.append(name)
        if self._dry_run:
            return
        # Noted first, or a build that is killed here would take this for the author's doing.
        self._manifest.announce(name, written.content, written.post, written.mark)
        path.unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (self.path / parent).rmdir()


def _digest(data: bytes) -> str:
    """A checkout that changes line ends is no edit."""
    return digest_bytes(data.replace(b"\r\n", b"\n"))


def _digest_of(path: Path) -> str | None:
    """None if nothing is there."""
    if not os.path.lexists(path):
        return None
    return _digest(path.read_bytes()) if path.is_file() and not path.is_symlink() else "not a file"
