"""Keeps the tables in step with this release."""

import pkgutil
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from django.db import connection, connections

from feedloom.config.site import Site
from feedloom.domain.errors import FeedloomError
from feedloom.store import migrations
from feedloom.store.database import is_postgres, writing


def ensure_schema(site: Site) -> Path | None:
    """Migrate, if that is safe unasked. Returns the backup that was made first, if any."""
    if not missing_migrations():
        return None
    if is_postgres() and _holds_data():
        raise FeedloomError(
            "the PostgreSQL database is from an older feedloom. Back it up with pg_dump, "
            "stop feedloom on every machine that uses it, and run `feedloom migrate`"
        )
    return migrate(site)[1]


def migrate(site: Site) -> tuple[int, Path | None]:
    """Returns how many migrations were applied, and the backup that was made first."""
    with _alone(site):
        missing = missing_migrations()
        backup = None
        if not is_postgres():
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA page_size=16384")  # so that most posts fit in one
                cursor.execute("PRAGMA journal_mode=WAL")
            if missing and _holds_data():
                snapshot_sqlite(backup := backup_path(site, "before-upgrade"))
        apply_migrations("store")
    return len(missing), backup


def ensure_account_tables(site: Site) -> None:
    with _alone(site):
        apply_migrations("account")


def apply_migrations(app: str, alias: str = "default") -> None:
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connections[alias])
    executor.migrate(executor.loader.graph.leaf_nodes(app))


def _alone(site: Site) -> AbstractContextManager[object]:
    from filelock import FileLock

    # Django cannot alter SQLite's tables inside a transaction, so there a file is the lock.
    return writing() if is_postgres() else FileLock(site.state_folder / "schema.lock")


def backup_path(site: Site, occasion: str) -> Path:
    folder = site.state_folder / "backups"
    folder.mkdir(exist_ok=True)
    stem = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{occasion}"
    paths = (folder / f"{stem}{f'-{n}' if n else ''}.sqlite3" for n in count())
    return next(path for path in paths if not path.exists())


def snapshot_sqlite(path: Path) -> None:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(path)])


def missing_migrations(alias: str = "default") -> set[str]:
    """By name alone: loading the migrations would slow every command."""
    known = {module.name for module in pkgutil.iter_modules(migrations.__path__)}
    applied = set()
    if "django_migrations" in connections[alias].introspection.table_names():
        with connections[alias].cursor() as cursor:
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
