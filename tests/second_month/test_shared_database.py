"""A site knows its own database, and a database knows its site's own folder."""

import shutil
import signal
from contextlib import closing

import psycopg
import pytest

from support.changes import PROMPTLY, published, stop
from support.sites import eventually

pytestmark = pytest.mark.any_database

VARIABLE = "FEEDLOOM_DATABASE_URL"


@pytest.fixture
def site(new_site, ada):
    site = new_site("postgres").configure(ada)
    site.run("run")
    return site


@pytest.fixture
def other_folder(new_site, site):
    """A second folder on the same database, with the settings file as it was at the start."""
    folder = new_site("sqlite")
    folder.env[VARIABLE] = site.database_url
    shutil.copy(site.settings_file, folder.settings_file)
    return folder


def listed(site):
    return sorted(feed["member"] for feed in site.json("feeds") if feed["listed"])


def test_a_run_without_the_database_url_is_refused(site):
    site.run("hide", "regret")
    site.run("build")
    before = site.files()
    site.env[VARIABLE] = ""
    for command in ("run", "build", "posts"):
        assert VARIABLE in site.run(command, status=1).stderr
    assert site.files() == before
    assert not list(site.path.rglob("feedloom.sqlite3"))

    site.env[VARIABLE] = site.database_url
    site.run("run")
    assert site.files() == before


def test_a_site_that_moved_to_postgresql_does_not_fall_back_on_its_old_file(
    new_site, postgres, ada, tmp_path
):
    site = new_site("sqlite").configure(ada)
    site.run("run")
    site.run("backup", tmp_path / "backup.sqlite3")
    site.env[VARIABLE] = postgres.new_database()
    site.run("restore", tmp_path / "backup.sqlite3", "--yes")
    site.run("hide", "regret")
    site.run("build")
    site.env[VARIABLE] = ""
    assert VARIABLE in site.run("run", status=1).stderr
    assert published(site, "Regret") == []


def test_another_database_is_refused_until_it_is_adopted(site, postgres):
    site.run("hide", "regret")
    site.run("build")
    site.env[VARIABLE] = postgres.new_database()
    assert "adopt" in site.run("run", status=1).stderr
    assert published(site, "Regret") == []
    site.run("adopt")
    site.run("sync")
    assert "Radio" in site.titles()


@pytest.mark.parametrize("command", ["feeds", "sync --force", "build", "hide regret"])
def test_a_command_beside_a_stale_file_unlists_nothing(site, other_folder, zelda, command):
    site.run("add", zelda["url"], "--member", "Zelda")
    other_folder.run(*command.split())
    assert listed(other_folder) == ["Ada", "Zelda"]
    assert "Zither" in other_folder.titles()


def test_a_folder_that_only_looked_first_is_not_the_sites_own(new_site, ada, zelda):
    site, visitor = new_site("postgres").configure(ada, zelda), new_site("sqlite").configure(ada)
    visitor.env[VARIABLE] = site.database_url
    visitor.run("feeds")
    site.run("sync")
    assert listed(visitor) == ["Ada", "Zelda"]


def test_adopt_makes_another_folder_the_sites_own(site, other_folder, ada, zelda):
    other_folder.configure(ada, zelda).run("sync")
    assert listed(other_folder) == ["Ada"]
    other_folder.run("adopt")
    other_folder.run("sync")
    site.run("sync")
    assert listed(site) == ["Ada", "Zelda"]


def stop_a_worker_inside_a_write(folder, database_url):
    """Starts a worker, and stops it while a lock on the posts holds up its transaction."""
    with closing(psycopg.connect(database_url)) as database:
        tables = database.execute("SELECT tablename FROM pg_tables WHERE tablename ^@ 'store_post'")
        database.execute(f"LOCK {', '.join(name for (name,) in tables)} IN SHARE MODE")
        worker = folder.start("worker")
        waiting = "SELECT FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        eventually(lambda: database.execute(waiting).rowcount)
        worker.send_signal(signal.SIGSTOP)
    return worker


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "titles"),
    [("hide regret", ["Radio", "Zither"]), ("sync --force", ["Radio", "Regret", "Zither"])],
    ids=["hide", "sync"],
)
def test_a_stopped_worker_loses_the_write_lock_in_seconds(
    site, other_folder, zelda, command, titles
):
    site.run("add", zelda["url"], "--no-fetch")
    shutil.copy(site.settings_file, other_folder.settings_file)
    worker = stop_a_worker_inside_a_write(other_folder, site.database_url)
    writer = site.start(*command.split())
    notice = writer.communicate(timeout=PROMPTLY)[1].lower()
    assert writer.returncode == 0
    assert "lock" in notice or "wait" in notice

    # The worker outlives being cut off, and the post that it was writing is stored once.
    worker.send_signal(signal.SIGCONT)
    site.run("sync", "--force")
    assert sorted(site.titles()) == titles
    assert len(site.json("posts", "--all")) == 3
    stop(worker)
