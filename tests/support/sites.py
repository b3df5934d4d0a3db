"""Drives the real command on a site in a temporary folder."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing

import psycopg
import tomlkit

from support.warm import WarmProcess


class Site:
    def __init__(self, folder, database_url=None):
        self.path = folder / "site"
        self.path.mkdir(parents=True)
        self.database_url = database_url
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("FEEDLOOM_", "XDG_"))}
        self.env = inherited | {
            "HOME": str(folder),
            "TZ": "UTC",
            "FEEDLOOM_ALLOW_NETWORKS": "127.0.0.0/8",
            "FEEDLOOM_DATABASE_URL": database_url or "",
        }
        self.env.pop("PYTHONUNBUFFERED", None)
        self.processes = []

    @property
    def settings_file(self):
        return self.path / "feedloom.toml"

    def configure(self, *sources, **settings):
        """A source is a URL, or the keys of its table."""
        tables = [source if isinstance(source, dict) else {"url": source} for source in sources]
        values = settings | ({"source": tables} if tables else {})
        self.settings_file.write_text(tomlkit.dumps(values), encoding="utf-8")
        return self

    def start(self, *args, cwd=None, **options):
        """Start the command in a new interpreter, for a test of processes, signals or kills."""
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }
        process = subprocess.Popen(
            [sys.executable, "-m", "feedloom", *map(str, args)],
            cwd=cwd or self.path,
            env=self.env,
            encoding="utf-8",
            **streams | options,
        )
        self.processes.append(process)
        return process

    def start_warm(self, *args, cwd=None):
        process = WarmProcess(args, cwd or self.path, self.env)
        self.processes.append(process)
        return process

    def run(self, *args, status=0, cwd=None):
        process = self.start_warm(*args, cwd=cwd)
        out, err = process.communicate(timeout=120)
        assert "Traceback" not in err, err
        assert process.returncode == status, f"exit {process.returncode}\n{out}\n{err}"
        return subprocess.CompletedProcess(args, status, out, err)

    def json(self, *args, status=0):
        return json.loads(self.run(*args, "--json", status=status).stdout)

    def sync(self, status=0):
        return self.json("sync", "--force", status=status)

    def titles(self, *args):
        return [post["title"] for post in self.json(*args or ["posts"])]

    def states(self):
        return {
            (post["source"], post["title"]): post["state"] for post in self.json("posts", "--all")
        }

    def feed(self):
        [source] = self.json("feeds")
        return source

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def files(self, *folders):
        paths = (
            p
            for folder in folders or ("public", "markdown")
            for p in (self.path / folder).rglob("*")
        )
        return {str(p.relative_to(self.path)): p.read_bytes() for p in paths if p.is_file()}

    def sql(self, statement):
        """For setting a scene, such as the passing of time."""
        if self.database_url:
            database = psycopg.connect(self.database_url, autocommit=True)
        else:
            database = sqlite3.connect(
                self.path / ".feedloom/feedloom.sqlite3", isolation_level=None
            )
        with closing(database):
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def close(self):
        for process in self.processes:
            if process.poll() is None:
                process.kill()
                process.wait()


class Lines:
    """The output of a running process, as it arrives."""

    def __init__(self, stream):
        self.lines = []
        self._thread = threading.Thread(target=self._gather, args=(stream,), daemon=True)
        self._thread.start()

    def _gather(self, stream):
        for line in stream:
            self.lines.append(line.rstrip("\n"))

    def having(self, text):
        return [line for line in self.lines if text in line]

    def wait_for(self, text, times=1):
        eventually(lambda: len(self.having(text)) >= times)

    def all(self):
        self._thread.join()
        return self.lines


def without_progress(errors):
    """Drop the progress lines, which a command prints only if the machine is slow enough."""
    return re.sub(r"(?m)^[\w ]+: [\d,]+ of [\d,]+\n", "", errors)


def eventually(condition, seconds=60):
    """Wait for something that must happen. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
