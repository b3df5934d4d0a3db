"""Ties a site's folder and its database to each other.

A folder remembers its database, and refuses any other. A PostgreSQL database remembers its home:
the one folder whose feedloom.toml and archive it follows. Any other folder is a guest there.
"""

import secrets
from contextlib import suppress
from pathlib import Path

import msgspec

from feedloom.config.site import Site
from feedloom.domain.digests import digest
from feedloom.domain.errors import FeedloomError
from feedloom.publish.files import replace_file
from feedloom.store import markers
from feedloom.store.db.connection import is_postgres, sqlite_path
from feedloom.store.sources import all_sources, has_sources

_SQLITE = "sqlite"


class _Tie(msgspec.Struct):
    database: str
    home: str = ""


def _tie_file(site: Site) -> Path:
    return site.state_folder / "database.json"


def _read_tie(site: Site) -> _Tie | None:
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return msgspec.json.decode(_tie_file(site).read_bytes(), type=_Tie)
    return None


def _home_id(site: Site, tie: _Tie) -> str:
    """The path is a part of it, so that a copy of the home folder is not a second home."""
    return digest(tie.home, site.root)


def refuse_a_missing_url(site: Site) -> None:
    """Refuse a PostgreSQL site without its URL, before a query makes an empty SQLite file."""
    if (tie := _read_tie(site)) and tie.database != _SQLITE and not is_postgres():
        raise FeedloomError(
            "this site's database is PostgreSQL, but FEEDLOOM_DATABASE_URL is not set, so nothing "
            "was done. Set it, in the environment or in .env. To move the site to SQLite, "
            "`feedloom backup` with it and `feedloom restore` without it"
        )


def refuse_another_database(site: Site) -> None:
    tie = _read_tie(site)
    if not (tie and is_postgres()) or tie.database == markers.get(markers.DATABASE):
        return
    is_gone = tie.database == _SQLITE and not sqlite_path(site).exists()
    # A reader outside any site, whose environment names a site's database, is a guest there.
    if not (is_gone or (site.is_personal and not is_home(site))):
        own = "SQLite" if tie.database == _SQLITE else "another PostgreSQL database"
        raise FeedloomError(
            f"FEEDLOOM_DATABASE_URL names a database that is not this site's, which is {own}, so "
            "nothing was done. To move the site, `feedloom backup` from its own database and "
            "`feedloom restore` into this one. To use this one as it is, run `feedloom adopt`"
        )


def is_home(site: Site) -> bool:
    """Tell whether this folder's settings apply to the database.

    A database that has no home yet takes any folder whose file would unlist nothing.
    """
    if not is_postgres():
        return True
    if home := markers.get(markers.HOME):
        return (tie := _read_tie(site)) is not None and _home_id(site, tie) == home
    return all(source.key in site.entries for source in all_sources() if source.in_settings)


def settle_in(site: Site) -> None:
    """Tie a home folder to its database, unless it is already or there is nothing to lose yet."""
    tie = _read_tie(site)
    if (not markers.get(markers.HOME)) if is_postgres() else (tie is None and has_sources()):
        adopt(site)


def adopt(site: Site) -> None:
    """Make this folder the home of the open database, and that database its own."""
    tie = _Tie(_SQLITE)
    if is_postgres():
        tie = _Tie(markers.get(markers.DATABASE) or "", secrets.token_hex(8))
    replace_file(str(_tie_file(site)), [msgspec.json.encode(tie)], f".draft-{secrets.token_hex(4)}")
    if is_postgres():
        markers.put(markers.HOME, _home_id(site, tie))
