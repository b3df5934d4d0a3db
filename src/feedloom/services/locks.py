"""Keeps two processes from doing the same work on one site at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from feedloom.config.site import Site
from feedloom.services.reporting import Reporter

_PATIENCE_SECONDS = 0.5


def lock_file(site: Site, work: str) -> Path:
    return site.state_folder / f"{work}.lock"


def is_under_way(site: Site, work: str) -> bool:
    try:
        with FileLock(lock_file(site, work), blocking=False):
            return False
    except Timeout:
        return True


@contextmanager
def exclusively(site: Site, work: str, reporter: Reporter) -> Iterator[None]:
    lock = FileLock(lock_file(site, work))
    try:
        lock.acquire(timeout=_PATIENCE_SECONDS)
    except Timeout:
        reporter.notice(f"Waiting for another {work} of this site to finish...")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
