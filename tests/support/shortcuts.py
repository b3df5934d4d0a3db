"""Spares warm commands work that is the same in every test. Cold commands still do all of it.

Each shortcut replaces a function of a library, so none depends on how feedloom is laid out.
"""

import asyncio
import gc
import os
import pickle
import runpy
import sys
from functools import cache

import jinja2
import typer.main
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db import transaction
from django.db.migrations.executor import MigrationExecutor


def take_all(folder):
    """The folder holds what one command leaves for the next."""
    PBKDF2PasswordHasher.iterations = 1  # A million rounds would slow each sign-up and sign-in.
    typer.main.get_command = cache(typer.main.get_command)
    share_compiled_templates(folder)
    replay_first_migrations(folder)
    fork_parsers()


def share_compiled_templates(folder):
    """Jinja checks a template's source against the cache, so sites can share one."""
    shared = jinja2.FileSystemBytecodeCache(str(folder))
    jinja2.FileSystemBytecodeCache = lambda *args, **options: shared


def replay_first_migrations(folder):
    """Django takes far longer to work out the SQL for a new database than the SQL takes to run."""
    migrate = MigrationExecutor.migrate

    def replay_or_migrate(executor, targets, *args, **options):
        connection = executor.connection
        script = folder / f"{connection.vendor}-{hash(tuple(targets))}.pickle"
        if connection.introspection.table_names():
            migrate(executor, targets, *args, **options)
        elif script.exists():
            with transaction.atomic(connection.alias), connection.cursor() as cursor:
                for statement in pickle.loads(script.read_bytes()):
                    cursor.execute(*statement)
        else:
            with connection.execute_wrapper(recording := _Recording()):
                migrate(executor, targets, *args, **options)
            recording.save(script)

    MigrationExecutor.migrate = replay_or_migrate


class _Recording:
    def __init__(self):
        self._statements = []

    def __call__(self, execute, sql, params, many, context):
        if not sql.lstrip().startswith("SELECT"):
            self._statements.append((sql, params))
        return execute(sql, params, many, context)

    def save(self, path):
        # A row that a migration inserts may be meant to differ in each database, as an id does.
        inserts = (sql for sql, params in self._statements if params and sql.startswith("INSERT"))
        if all("django_migrations" in sql for sql in inserts):
            draft = path.with_suffix(f".{os.getpid()}")
            draft.write_bytes(pickle.dumps(self._statements))
            draft.replace(path)


def fork_parsers():
    """Run `python -m MODULE` in the forked child itself, which has the imports already."""
    start = asyncio.create_subprocess_exec

    def start_warm(*command, **options):
        if command[0] == sys.executable and command[-2:-1] == ("-m",):
            options["preexec_fn"] = lambda: _run_module(command[-1])
        return start(*command, **options)

    asyncio.create_subprocess_exec = start_warm


def _run_module(name):
    try:
        gc.freeze()  # The parent's objects must not be collected, as their files are closed here.
        # The parent waits until a pipe is closed, which it takes to mean that the program began.
        os.closerange(3, os.sysconf("SC_OPEN_MAX"))
        sys.stdin, sys.stdout = os.fdopen(0), os.fdopen(1, "w")
        runpy.run_module(name, run_name="__main__")
    finally:
        os._exit(0)
