"""The record, inside an output folder, of what feedloom wrote there."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import msgspec

from feedloom.domain.errors import FeedloomError
from feedloom.publish.files import digest_of_file, replace_file
from feedloom.publish.recovery import Recovery

_FORMAT = 1
_LINES_AT_ONCE = 10_000
_ATTEMPT = re.compile(r"\n(\w+) (\w*) (\w*) (.+)\t")  # A line that was cut short has no tab.


class Written(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One file's entry. It is stored as an array, so the order of these fields is the format."""

    content: str  # the digest of the file
    stamp: str  # the digest of what the file was made from
    post: str = ""  # the id of a post of which the file may be the last copy
    post_key: str = ""  # a digest that identifies that post in any database
    words: int = 0  # the length of that post, if the file has all of it


class _Format(msgspec.Struct):
    format: int


class _File(_Format):
    files: dict[str, Written] = {}


class _Damaged(FeedloomError):
    """A manifest cannot be read, as after a bad merge."""


class Manifest:
    """Each write is first noted in a journal, so a build that is killed disowns no file."""

    def __init__(self, folder: Path, output: str, recovery: Recovery | None) -> None:
        self._path = folder / f".feedloom-{output}.json"
        self._journal_path = folder / f".feedloom-{output}.journal"
        self._journal: int | None = None
        self._spare_path = recovery.spare_manifest(output) if recovery else None
        try:
            self._saved = _read(self._path)
        except _Damaged:
            if not (recovery and recovery.from_damage):
                raise
            self._saved = None
        self.files = self._read_spare() if self._saved is None else dict(self._saved)
        self._attempts: dict[str, set[str]] = {}
        if self._journal_path.exists():
            for content, post, post_key, name in _ATTEMPT.findall(
                self._journal_path.read_text("utf-8", "replace")
            ):
                self._attempts.setdefault(name, set()).add(content)
                written = self.files.get(name, Written(content, "", post, post_key))
                self.files[name] = msgspec.structs.replace(written, stamp="")
            _check_names(self._journal_path, self._attempts)

    @property
    def was_in_folder(self) -> bool:
        return self._saved is not None

    @property
    def interrupted(self) -> Collection[str]:
        """The names of the files that an unfinished build wrote, or was about to write."""
        return self._attempts.keys()

    def owns(self, name: str, content: str) -> bool:
        """Whether `content` is the digest of something that feedloom wrote under this name."""
        written = self.files.get(name)
        return (written and written.content) == content or content in self._attempts.get(name, ())

    def announce(self, name: str, content: str, post: str, post_key: str) -> None:
        """Note in the journal that this file is about to be written or removed."""
        if self._journal is None:
            self._journal = os.open(
                self._journal_path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666
            )
        os.write(self._journal, f"\n{content} {post} {post_key} {name}\t".encode())

    def close(self) -> None:
        if self._journal is not None:
            os.close(self._journal)

    def save(self, draft_name: str, with_spare: bool) -> None:
        if not self.files:
            self._path.unlink(missing_ok=True)
        elif self.files != self._saved:
            replace_file(str(self._path), self._parts(), draft_name)
        if with_spare and self._spare_path:
            self._save_spare(self._spare_path)
        self._journal_path.unlink(missing_ok=True)

    def _save_spare(self, spare: Path) -> None:
        if not self.files:
            spare.unlink(missing_ok=True)
            return
        data = self._path.read_bytes()
        if not spare.exists() or spare.read_bytes() != data:
            spare.parent.mkdir(exist_ok=True)
            replace_file(str(spare), [data], f"{spare.name}.draft")

    def _read_spare(self) -> dict[str, Written]:
        """A folder that has none of the spare's files is a new one, to which it does not apply."""
        with suppress(FeedloomError):
            files = (self._spare_path and _read(self._spare_path)) or {}
            folder = self._path.parent
            if any(digest_of_file(f"{folder}/{name}") == w.content for name, w in files.items()):
                return files
        return {}

    def _parts(self) -> Iterator[bytes]:
        """Yield the JSON with a line for each file, so that git can merge two manifests."""
        names = sorted(self.files)
        yield b'{"format": %d, "files": {' % _FORMAT
        for start in range(0, len(names), _LINES_AT_ONCE):
            some = {name: self.files[name] for name in names[start : start + _LINES_AT_ONCE]}
            yield b",\n" if start else b"\n"
            yield msgspec.json.encode(some)[1:-1].replace(b'],"', b'],\n"')
        yield b"\n}}\n"


def _read(path: Path) -> dict[str, Written] | None:
    """Return the entries of a manifest, or None if there is no such file."""
    if not path.exists():
        return None
    try:
        data = path.read_bytes().removeprefix(BOM_UTF8)
        if msgspec.json.decode(data, type=_Format).format > _FORMAT:
            raise FeedloomError(f"{path} is from a newer feedloom; upgrade feedloom")
        files = msgspec.json.decode(data, type=_File).files
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _damaged(path, str(error)) from None
    _check_names(path, files)
    return files


def _check_names(path: Path, names: Iterable[str]) -> None:
    if outside := [name for name in names if not _is_inside(name)]:
        raise _damaged(path, f"it names {outside[0]!r}, which is outside the folder")


def _damaged(path: Path, why: str) -> FeedloomError:
    return _Damaged(
        f"{path} is damaged ({why}), so nothing there was changed. "
        "Restore the file, or move the folder away and build again"
    )


def _is_inside(name: str) -> bool:
    return (
        not name.startswith("/")
        and "\\" not in name
        and ":" not in name
        and (".." not in name or ".." not in PurePosixPath(name).parts)
    )
