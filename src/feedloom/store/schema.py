"""Keeps the tables in step with this release."""

import pkgutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from django.db import connection

from feedloom.config.site import Site
from feedloom.domain.errors import FeedloomError
from feedloom.store import migrations
from feedloom.store.database import is_postgres, sqlite_path, writing


def ensure_schema(site: Site) -> Path | None:
    """Migrate, if that is safe unasked. Returns the backup that was made first, if any."""
    if not _missing():
        return None
    if is_postgres() and _holds_data():
        raise FeedloomError(
            "the PostgreSQL database is from an older feedloom. Back it up with pg_dump, "
            "stop feedloom on every machine that uses it, and run `feedloom migrate`"
        )
    return migrate(site)[1]


def migrate(site: Site) -> tuple[int, Path | None]:
    """Returns how many migrations were applied, and the backup that was made first."""
    from django.db.migrations.executor import MigrationExecutor
    from filelock import FileLock

    # Django cannot alter SQLite's tables inside a transaction, so there a file is the lock.
    with writing() if is_postgres() else FileLock(site.state_folder / "schema.lock"):
        missing = _missing()
        backup = None
        if not is_postgres():
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA journal_mode=WAL")
            if missing and _holds_data():
                backup = back_up_sqlite(site, "before-upgrade")
        executor = MigrationExecutor(connection)
        executor.migrate(executor.loader.graph.leaf_nodes())
    return len(missing), backup


def back_up_sqlite(site: Site, occasion: str) -> Path:
    path = site.state_folder / "backups" / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{occasion}.sqlite3"
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name("draft")
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(sqlite_path(site))) as live:
        live.execute("VACUUM INTO ?", [str(draft)])
    return draft.replace(path)


def _missing() -> set[str]:
    """By name alone: loading the migrations would slow every command."""
    known = {module.name for module in pkgutil.iter_modules(migrations.__path__)}
    applied = set()
    if "django_migrations" in connection.introspection.table_names():
        with connection.cursor() as cursor:
            cursor.execute("SELECT name FROM django_migrations WHERE app = 'store'")
            applied = {name for (name,) in cursor.fetchall()}
    if applied - known:
        raise FeedloomError("the database is from a newer feedloom; upgrade feedloom to open it")
    return known - applied


def _holds_data() -> bool:
    if "store_source" not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM store_source LIMIT 1")
        return cursor.fetchone() is not None
