"""A backup is an SQLite database with feedloom.toml inside, whichever database it came from."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from feedloom.domain.errors import FeedloomError
from feedloom.domain.events import EventKind
from feedloom.store import events, markers, models
from feedloom.store.db import account_tables, bulk
from feedloom.store.db.connection import attached, is_postgres
from feedloom.store.db.schema import apply_migrations, missing_migrations, snapshot_sqlite
from feedloom.store.db.transactions import writing
from feedloom.store.decisions import erased_names
from feedloom.store.posts.search import clear_index

_COPY = "copy"
_SETTINGS = "feedloom.toml"
_ROWS_AT_ONCE = 500


def write_backup(path: Path, settings_text: str) -> None:
    """Write a backup that is consistent even while other processes write."""
    with TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch) / "draft"
        if not is_postgres():
            snapshot_sqlite(draft)
        with _migrated(draft):
            if is_postgres():
                with transaction.atomic(), transaction.atomic(_COPY), connection.cursor() as cursor:
                    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                    _copy_rows("default", _COPY)
            rows = models.Marker.objects.using(_COPY)
            rows.update_or_create(name=_SETTINGS, defaults={"value": settings_text})
        draft.chmod(0o600)
        draft.replace(path)


def settings_in(path: Path) -> str | None:
    """Check that the file is a sound backup, and return its settings.

    A backup that was made before an upgrade has none.
    """
    try:
        with _reading(path) as copy:
            [(verdict,)] = copy.execute("PRAGMA quick_check(1)")
            rows = copy.execute("SELECT value FROM store_marker WHERE name = ?", [_SETTINGS])
            found = rows.fetchone()
    except sqlite3.Error as error:
        verdict = str(error) if path.exists() else "there is no such file"
    if verdict != "ok":
        raise FeedloomError(f"{path} is not a sound backup of feedloom's ({verdict})")
    return str(found[0]) if found else None


def count_posts_only_in(path: Path) -> int:
    """Count the posts in a backup that the open database has neither kept nor erased."""
    known = {*models.Post.objects.values_list("uid", flat=True), *erased_names()}
    with _reading(path) as copy:
        rows = copy.execute("SELECT uid FROM store_post WHERE uid != ''")
        return sum(uid not in known for (uid,) in rows)


def _reading(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True))


@contextmanager
def replacing_from(path: Path, scratch_parent: Path) -> Iterator[None]:
    """Replace every row of the open database. The block runs in the same transaction."""
    with TemporaryDirectory(dir=scratch_parent) as scratch:
        copy = shutil.copyfile(path, Path(scratch) / "copy")
        # A database that was copied has its latest changes in its log.
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}-wal", f"{copy}-wal")
        with _migrated(copy):
            if account_tables.exist(_COPY):
                apply_migrations("account")
            tables = _tables("default")
            with writing(), connection.cursor() as cursor:
                last_event = events.latest(EventKind)
                identity = markers.get(markers.DATABASE) or ""
                for model in tables:
                    cursor.execute(f"DELETE FROM {model._meta.db_table}")
                _copy_rows(_COPY, "default")
                events.continue_after(last_event)
                for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                    cursor.execute(statement)
                models.Marker.objects.filter(name=_SETTINGS).delete()
                markers.put(markers.DATABASE, identity)
                clear_index()
                yield


@contextmanager
def _migrated(path: Path) -> Iterator[None]:
    with attached(_COPY, path):
        if missing_migrations(_COPY):
            apply_migrations("store", _COPY)
        if account_tables.exist() or account_tables.exist(_COPY):
            apply_migrations("account", _COPY)
        yield


def _tables(alias: str) -> list[type[Model]]:
    tables = list(apps.get_app_config("store").get_models())
    if account_tables.exist(alias):
        tables.append(MigrationLoader(None).project_state().apps.get_model("account.EmailAddress"))
    return tables


def _copy_rows(origin: str, target: str) -> None:
    for model in _tables(origin):
        rows = model._default_manager.using(origin).values().iterator(_ROWS_AT_ONCE)
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            bulk.insert(model, some, target)
