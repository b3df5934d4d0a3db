"""SIGKILL, spread over all the statements and file operations of a command."""

import os
import signal
import subprocess
import sys

import pytest

from support.feeds import item, rss
from support.outcomes import EVERYTHING, outcome

MOMENTS = int(os.environ.get("KILL_MOMENTS", 7))
DYING = """
import os, sys
from django.db.backends.utils import CursorWrapper
from feedloom.cli.main import main

steps, last = 0, int(sys.argv.pop(1))
def step():
    global steps
    steps += 1
    if steps == last:
        os.kill(os.getpid(), 9)
execute = CursorWrapper._execute_with_wrappers
CursorWrapper._execute_with_wrappers = lambda *args, **kw: step() or execute(*args, **kw)
sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove") and step())
try:
    main()
finally:
    print(steps)
"""


def dying(site, step, *args):
    command = [sys.executable, "-B", "-c", DYING, str(step), *args]
    return subprocess.run(command, cwd=site.path, env=site.env, capture_output=True, timeout=120)


def first_run(site, sources):
    site.configure(*sources, **EVERYTHING)
    return ["run"]


def later_run(site, sources):
    site.configure(*sources, **EVERYTHING).run("run")
    site.configure(*sources, **EVERYTHING, title="New").run("hide", "beans")
    return ["run"]


def an_import(site, sources):
    site.configure(**EVERYTHING).run("feeds")
    (site.path / "old.xml").write_text(rss(*(item(f"Old {n}", n) for n in range(1, 9))))
    return ["import", "old.xml", "--source", sources[0]["url"]]


@pytest.mark.parametrize("scene", [first_run, later_run, an_import])
@pytest.mark.slow
def test_the_next_run_gives_what_an_undisturbed_one_would_have(new_site, sources, scene):
    calm = new_site()
    steps = int(dying(calm, 0, *scene(calm, sources)).stdout.split()[-1])
    calm.run("build")
    expected = outcome(calm)
    moments = MOMENTS if scene is first_run else MOMENTS // 2
    for number in range(1, moments + 1):
        site, step = new_site(), steps * number // (moments + 1)
        command = scene(site, sources)
        before = site.files("public")
        assert dying(site, step, *command).returncode == -signal.SIGKILL
        for name, data in site.files("public").items():
            assert "/." in name or data in (before.get(name), expected.get(name)), (step, name)
        site.run(*command)
        if scene is an_import:
            site.run("build")
        assert outcome(site) == expected, step


def test_the_first_migration_and_its_record_commit_together(new_site):
    site = new_site("sqlite").configure()
    (site.path / ".feedloom").mkdir()
    site.sql("CREATE TABLE django_migrations (id integer PRIMARY KEY, app, name, applied)")
    site.sql(
        "CREATE TRIGGER refuse BEFORE INSERT ON django_migrations "
        "BEGIN SELECT RAISE(ABORT, 'killed'); END"
    )
    site.run("feeds", status=1)
    site.sql("DROP TRIGGER refuse")
    assert site.json("feeds") == []
