"""Connects to a site's database: SQLite, or PostgreSQL when FEEDLOOM_DATABASE_URL is set."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from django.db import Error, connection, connections

from feedloom.config.site import Site
from feedloom.domain.errors import DatabaseError, FeedloomError
from feedloom.domain.text import one_line

BUSY_SECONDS = 120


def sqlite_path(site: Site) -> Path:
    return site.state_folder / "feedloom.sqlite3"


def is_postgres() -> bool:
    return connection.vendor == "postgresql"


@contextmanager
def connected(site: Site) -> Iterator[None]:
    """Point Django at this site's database. A process has one site open at a time."""
    url = site.environment.database_url
    disconnect()
    _configure("default", _postgres(url) if url else _sqlite(sqlite_path(site)))
    try:
        with plain_errors():
            yield
    finally:
        disconnect()


@contextmanager
def attached(alias: str, path: Path) -> Iterator[None]:
    """Make an SQLite file available as a second database, under this alias."""
    _configure(alias, _sqlite(path))
    try:
        yield
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def _configure(alias: str, database: dict[str, Any]) -> None:
    connections.settings[alias] = connections.configure_settings({"default": database})["default"]
    with suppress(AttributeError):
        del connections[alias]


def disconnect() -> None:
    """Close this thread's connection. The next query opens another."""
    connections.close_all()


def set_aside_if_damaged(site: Site, aside: Path) -> bool:
    """Move an SQLite database that cannot be read out of the way."""
    if is_postgres():
        return False
    path = sqlite_path(site)
    try:
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as database:
            if database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
                return False
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname not in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            raise
    for file in path.parent.glob(f"{path.name}*"):
        file.rename(f"{aside}{file.name.removeprefix(path.name)}")
    return True


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (Error, sqlite3.Error) as error:
        name = "PostgreSQL" if is_postgres() else connection.settings_dict["NAME"]
        why = one_line(str(error), 300)
        if "malformed" in why or "not a database" in why:
            why += ". `feedloom restore FILE` brings back a backup"
        elif "unable to open" in why:
            why += ". Is its folder read-only, or another user's?"
        raise DatabaseError(f"the database ({name}) failed: {why}") from error


def _sqlite(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": BUSY_SECONDS,
            "init_command": "PRAGMA synchronous=NORMAL",
        },
    }


def _postgres(url: str) -> dict[str, Any]:
    try:
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise FeedloomError(
            "FEEDLOOM_DATABASE_URL is set, but the driver for PostgreSQL is missing; "
            "install feedloom with its `postgres` extra"
        ) from None
    options: dict[str, Any] = {}
    with suppress(ProgrammingError):  # Its message would quote the password.
        options = conninfo_to_dict(url)
    if "dbname" not in options:
        raise FeedloomError("FEEDLOOM_DATABASE_URL must look like postgres://USER:PASS@HOST/NAME")
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": options.pop("dbname"),
        "OPTIONS": {"connect_timeout": 10, **options},
    }
