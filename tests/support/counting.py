"""Runs a feedloom command, and then prints the work that it did as JSON.

    python counting.py MARKER,MARKER COMMAND...

Work is counted and never timed, so a busy machine does not change the figures. They are those of
the command's own process, without its parsers.
"""

import json
import sys
import threading
from collections import Counter

from django.db.backends.utils import CursorWrapper

from feedloom.cli.main import main

work = Counter()


def count_calls():
    """Count calls of functions, in Python or in C, other than those that this file makes."""

    def profile(frame, event, argument):
        if event in ("call", "c_call") and frame.f_code.co_filename != __file__:
            work["calls"] += 1

    threading.setprofile(profile)
    sys.setprofile(profile)


def count_queries():
    execute = CursorWrapper._execute_with_wrappers

    def counted(*args, **options):
        work["queries"] += 1
        return execute(*args, **options)

    CursorWrapper._execute_with_wrappers = counted


def count_rows(markers):
    """Count all rows that are fetched, and under each marker those that contain it."""

    def counted(rows):
        for row in rows:
            work["rows"] += 1
            for marker in markers:
                work[marker] += any(marker in value for value in row if isinstance(value, str))
        return rows

    def fetchone(self):
        row = self.cursor.fetchone()
        return row and counted([row])[0]

    CursorWrapper.fetchone = fetchone
    CursorWrapper.fetchmany = lambda self, *size: counted(self.cursor.fetchmany(*size))
    CursorWrapper.fetchall = lambda self: counted(self.cursor.fetchall())
    CursorWrapper.__iter__ = lambda self: iter(self.fetchall())


if __name__ == "__main__":
    count_queries()
    count_rows(markers=sys.argv.pop(1).split(","))
    count_calls()
    try:
        main()
    finally:
        print(json.dumps(work))
