"""The record, inside an output folder, of what feedloom wrote there."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

import msgspec

from feedloom.domain.errors import FeedloomError
from feedloom.publish.files import replace_file

_FORMAT = 1
_LINES_AT_ONCE = 10_000
_ATTEMPT = re.compile(r"\n(\w+) (\w*) (\w*) (.+)\t")  # a line that was cut short has no tab


class Written(msgspec.Struct, frozen=True, array_like=True, gc=False):
    content: str  # a digest of the file
    stamp: str  # a digest of what it was made from
    post: str = ""  # its id, if the file may be the last copy of a post
    mark: str = ""  # names that post in any database
    words: int = 0  # of that post, if the file has all of it


class _Format(msgspec.Struct):
    format: int


class _File(_Format):
    files: dict[str, Written] = {}


class Manifest:
    """Each write is first noted in a journal, so a build that is killed disowns no file."""

    def __init__(self, folder: Path, output: str) -> None:
        self._path = folder / f".feedloom-{output}.json"
        self._journal_path = folder / f".feedloom-{output}.journal"
        self._journal: int | None = None
        self._saved = self._read()
        self.files = dict(self._saved)
        self._attempts: dict[str, set[str]] = {}
        if self._journal_path.exists():
            for content, post, mark, name in _ATTEMPT.findall(
                self._journal_path.read_text("utf-8", "replace")
            ):
                self._attempts.setdefault(name, set()).add(content)
                written = self.files.get(name, Written(content, "", post, mark))
                self.files[name] = msgspec.structs.replace(written, stamp="")
        if outside := [name for name in self.files if not _is_inside(name)]:
            raise self._damaged(f"it names {outside[0]!r}, which is outside the folder")

    @property
    def interrupted(self) -> Collection[str]:
        """The files that an unfinished build wrote, or was about to."""
        return self._attempts.keys()

    def owns(self, name: str, content: str) -> bool:
        written = self.files.get(name)
        return (written and written.content) == content or content in self._attempts.get(name, ())

    def announce(self, name: str, content: str, post: str, mark: str) -> None:
        if self._journal is None:
            self._journal = os.open(
                self._journal_path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666
            )
        os.write(self._journal, f"\n{content} {post} {mark} {name}\t".encode())

    def close(self) -> None:
        if self._journal is not None:
            os.close(self._journal)

    def save(self, draft_name: str) -> None:
        if not self.files:
            self._path.unlink(missing_ok=True)
        elif self.files != self._saved:
            replace_file(str(self._path), self._parts(), draft_name)
        self._journal_path.unlink(missing_ok=True)

    def _parts(self) -> Iterator[bytes]:
        """A line for each file, so that git can merge two of these."""
        names = sorted(self.files)
        yield b'{"format": %d, "files": {' % _FORMAT
        for start in range(0, len(names), _LINES_AT_ONCE):
            some = {name: self.files[name] for name in names[start : start + _LINES_AT_ONCE]}
            yield b",\n" if start else b"\n"
            yield msgspec.json.encode(some)[1:-1].replace(b'],"', b'],\n"')
        yield b"\n}}\n"

    def _read(self) -> dict[str, Written]:
        if not self._path.exists():
            return {}
        try:
            data = self._path.read_bytes().removeprefix(BOM_UTF8)
            if msgspec.json.decode(data, type=_Format).format > _FORMAT:
                raise FeedloomError(f"{self._path} is from a newer feedloom; upgrade feedloom")
            return msgspec.json.decode(data, type=_File).files
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self._damaged(str(error)) from None

    def _damaged(self, why: str) -> FeedloomError:
        return FeedloomError(
            f"{self._path} is damaged ({why}), so nothing there was changed. "
            "Restore the file, or move the folder away and build again"
        )


def _is_inside(name: str) -> bool:
    return (
        not name.startswith("/")
        and "\\" not in name
        and ":" not in name
        and (".." not in name or ".." not in PurePosixPath(name).parts)
    )
