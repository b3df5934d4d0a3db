"""Identifies the installed code, so that nothing made by other code is taken to be current."""

from functools import cache
from pathlib import Path

from feedloom.domain.digests import digest, digest_bytes

_PACKAGE = Path(__file__).parents[1]


@cache
def code_digest(*libraries: str) -> str:
    """Return a digest of all of feedloom's code and templates, and of these libraries' versions.

    It goes by content and not by file times, so two machines with the same code agree.
    """
    return digest(_package_digest(), *map(_version, libraries))


@cache
def _package_digest() -> str:
    paths = (path for path in _PACKAGE.rglob("[!.]*") if path.suffix != ".pyc" and path.is_file())
    files = {
        path.relative_to(_PACKAGE).as_posix(): digest_bytes(path.read_bytes()) for path in paths
    }
    return digest(*sorted(files.items()))


def _version(library: str) -> str:
    from importlib import metadata  # Importing it would slow every command.

    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "absent"
