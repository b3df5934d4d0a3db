"""Counts the running workers. Each one's connection holds a shared lock, which ends with it."""

from django.db import connection

from feedloom.store.db.connection import is_postgres

_LOCK = (int.from_bytes(b"feed"), int.from_bytes(b"work"))
_HOLDERS = """FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND classid = %s AND objid = %s AND datname = current_database()"""
# A worker reports every few seconds. One that is stopped keeps its lock, but polls nothing.
_AWAKE = "state_change > clock_timestamp() - interval '30s'"


def send_heartbeat() -> None:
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
        cursor.execute(f"SELECT count(*) {_HOLDERS} AND {_AWAKE}", _LOCK)
        return int(cursor.fetchone()[0])
