"""How the publishing loop is doing, for a health check that may be in another process.

The loop holds a lock for as long as it lives, and leaves a file that it removes only when it is
stopped on purpose. So a file without the lock means that it has died.
"""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from feedloom.config.site import Site
from feedloom.publish.archive.files import write_file
from feedloom.services.locks import is_under_way, lock_file

_LOOP = "publisher"
_FAILING = b"failing"


def _file(site: Site) -> Path:
    return site.state_folder / f"{_LOOP}.status"


class LoopStatus:
    def __init__(self, site: Site) -> None:
        self._file = _file(site)
        self._has_ended = False
        self._lock = FileLock(lock_file(site, _LOOP), thread_local=False)

    def report(self, failing: bool) -> None:
        """Write the status. Of two loops on one site, only the one that came first does."""
        if self._has_ended:
            return
        with suppress(Timeout, OSError):
            if not self._lock.is_locked:
                self._lock.acquire(timeout=0.1)
            write_file(self._file, _FAILING if failing else b"ok")

    def end(self, on_purpose: bool) -> None:
        self._has_ended = True
        if on_purpose and self._lock.is_locked:
            self._file.unlink(missing_ok=True)
        self._lock.release(force=True)


def forget_a_dead_loop(site: Site) -> None:
    """Delete a dead loop's status, since the site is now published by single runs."""
    if _file(site).exists() and not is_under_way(site, _LOOP):
        _file(site).unlink(missing_ok=True)


def publishing_problem(site: Site) -> str:
    with suppress(FileNotFoundError):
        status = _file(site).read_bytes()
        if not is_under_way(site, _LOOP):
            return "the publishing loop has died"
        if status == _FAILING:
            return "publishing fails"
    return ""
