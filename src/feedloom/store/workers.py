"""Who is at work. A worker's connection holds a shared lock, which ends when it dies."""

from django.db import connection

from feedloom.store.database import is_postgres

_LOCK = (int.from_bytes(b"feed"), int.from_bytes(b"work"))
_HOLDERS = """FROM pg_locks WHERE locktype = 'advisory' AND classid = %s AND objid = %s
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


def report_for_duty() -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            f"""SELECT pg_advisory_lock_shared(%s, %s)
            WHERE NOT EXISTS (SELECT {_HOLDERS} AND pid = pg_backend_pid())""",
            _LOCK * 2,
        )


def count_workers() -> int:
    if not is_postgres():
        return 0
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) {_HOLDERS}", _LOCK)
        return int(cursor.fetchone()[0])
