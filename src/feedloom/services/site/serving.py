"""Lets other commands find where `serve` listens."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from feedloom.config.site import Site
from feedloom.services.locks import is_under_way, lock_file

USUAL_ADDRESS = "http://127.0.0.1:8000/"


@contextmanager
def announcing(site: Site, address: str) -> Iterator[None]:
    """Write down this process's address. Its lock tells that note from a killed server's."""
    for note in _notes(site):
        if not is_under_way(site, note.stem):
            _discard(site, note)
    note = site.state_folder / f"serve-{os.getpid()}.address"
    try:
        with FileLock(lock_file(site, note.stem)):
            note.write_text(address)
            yield
    finally:
        _discard(site, note)


def served_address(site: Site) -> str | None:
    """Return the address at which this machine reaches a running `serve`, if there is one."""
    for note in _notes(site):
        with suppress(FileNotFoundError):
            if is_under_way(site, note.stem) and (address := note.read_text()):
                # Listening on every address is not an address that a browser can open.
                return address.replace("//0.0.0.0:", "//127.0.0.1:").replace("[::]", "[::1]")
    return None


def _notes(site: Site) -> list[Path]:
    return sorted(site.state_folder.glob("serve-*.address"))


def _discard(site: Site, note: Path) -> None:
    note.unlink(missing_ok=True)
    lock_file(site, note.stem).unlink(missing_ok=True)
