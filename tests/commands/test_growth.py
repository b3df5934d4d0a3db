"""The work for a little news does not grow with the history."""

import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta

from support.feeds import item, rss

COUNTING = """
import sys
from django.db.backends.utils import CursorWrapper
from feedloom.cli.main import main
from feedloom.store import posts

counts = {"queries": 0, "posts read": 0}
def counting(name, function):
    def counted(*args, **options):
        counts[name] += 1
        return function(*args, **options)
    return counted
CursorWrapper._execute_with_wrappers = counting("queries", CursorWrapper._execute_with_wrappers)
posts._post = counting("posts read", posts._post)
try:
    main()
finally:
    print(*counts.values())
"""


def blog(numbers):
    last = datetime(2025, 6, 20, tzinfo=UTC)
    items = (
        item(f"P{n}", last - timedelta(hours=n * 24 if n > 10 else n), category="x")
        for n in numbers
    )
    return rss(*items)


def cost_of_a_post(site, host, history):
    url = host.serve(f"/{history}", blog(range(1, history + 1)))
    site.configure(url, outputs=["site", "markdown", "archive"], site={"search": False}).run("run")
    before = site.files("public", "markdown", "archive")
    host.serve(f"/{history}", blog(range(10)))
    command = [sys.executable, "-c", COUNTING, "run", "--force"]
    result = subprocess.run(command, cwd=site.path, env=site.env, capture_output=True, check=True)
    after = site.files("public", "markdown", "archive")
    written = sum(before.get(name) != data for name, data in after.items())
    return (*map(int, result.stdout.splitlines()[-1].split()), written)


def test_queries_posts_read_and_files_written_follow_the_news(new_site, host):
    small, large = (cost_of_a_post(new_site(), host, history) for history in (210, 2110))
    assert min(small) > 0
    assert small == large


def test_a_build_on_several_cores_equals_one_on_a_single_core(site, host):
    site.configure(host.serve("/feed", blog(range(900)))).run("run")
    forked = site.files()
    for folder in ("public", "markdown"):
        shutil.rmtree(site.path / folder)
    site.start("build", preexec_fn=lambda: os.sched_setaffinity(0, {0})).wait()
    assert site.files() == forked
