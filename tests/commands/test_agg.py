import signal
import sqlite3
import subprocess
import threading
from contextlib import closing
from itertools import pairwise

import pytest

from support.feeds import item, rss
from support.hosts import Reply
from support.sites import Lines, eventually


class Agg:
    def __init__(self, site, *args):
        self.process = site.start("agg", *args, stderr=subprocess.STDOUT)
        self.output = Lines(self.process.stdout)
        self.output.wait_for("Site:")

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        assert self.process.wait(timeout=60) == 0, self.output.all()
        assert "Shutting down feed aggregator..." in self.output.all()
        assert not self.output.having("Traceback"), self.output.lines


def blogs(new_host, *names):
    hosts = {name: new_host() for name in names}
    sources = [
        {
            "url": host.serve("/", Reply(rss(item(f"By {name}")), headers={"ETag": '"1"'})),
            "name": name,
        }
        for name, host in hosts.items()
    ]
    return hosts, sources


def in_order(hosts):
    return sorted((r.began, name) for name, host in hosts.items() for r in host.requests)


@pytest.mark.parametrize("duration", ["0s", "5", "-1m", "soon", "1d"])
def test_a_bad_duration_is_refused_with_an_example(site, duration):
    assert "1h30m" in site.configure().run("agg", duration, status=2).stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_it_fetches_at_once_prints_new_titles_and_stops_on_a_signal(site, new_host, how):
    hosts, sources = blogs(new_host, "a", "b")
    agg = Agg(site.configure(*sources), "1h")
    agg.output.wait_for("* By a")
    agg.stop(how)
    assert agg.output.lines[:2] == ["Collecting feeds every 1h0m0s", f"Site: {site.path}"]
    assert (site.titles(), hosts["b"].requests) == (["By a"], [])


def test_never_fetched_come_first_then_the_longest_unfetched_and_failures_wait_their_turn(
    site, new_host
):
    hosts, sources = blogs(new_host, "a", "b", "c", "d")
    hosts["c"].routes.clear()
    site.configure(*sources).run("sync", "b")
    site.run("sync", "a")
    agg = Agg(site, "500ms", "--force")
    eventually(lambda: len(in_order(hosts)) >= 10)
    agg.stop()
    times, names = zip(*in_order(hosts)[2:10], strict=True)
    assert "".join(names) == "cdbacdba"
    assert times[-1] - times[0] > 6 * 0.5
    assert hosts["a"].requests[-1].headers["if-none-match"] == '"1"'
    assert agg.output.having("Feed c failed: HTTP 404")


def test_a_slow_source_stalls_nothing_and_is_not_lost_by_stopping(site, new_host):
    hosts, sources = blogs(new_host, "slow", "quick")
    release = threading.Event()
    hosts["slow"].serve("/", lambda _: release.wait() and rss(item("By slow")))
    agg = Agg(site.configure(*sources, fetch={"timeout": "10m"}), "100ms", "--force")
    eventually(lambda: len(hosts["quick"].requests) >= 3)
    assert len(hosts["slow"].requests) == 1
    assert site.json("feeds")[0]["last_fetched_at"]
    site.run("sync")  # leaves a request that is under way to `agg`
    assert len(hosts["slow"].requests) == 1
    agg.stop()
    release.set()
    site.run("sync")
    assert sorted(site.titles()) == ["By quick", "By slow"]


def test_it_polls_nothing_before_it_is_due_and_says_so_once(site, new_host):
    hosts, sources = blogs(new_host, "a")
    site.configure(*sources).sync()
    agg = Agg(site, "10ms")
    agg.output.wait_for("agg --force")
    assert site.titles("browse") == site.titles("search", "by") == ["By a"]
    agg.stop()
    assert len(agg.output.having("Nothing is due. The next is a, at")) == 1
    assert len(hosts["a"].requests) == 1


def test_other_commands_work_meanwhile_and_it_follows_what_they_do(site, new_host):
    _, (a, b) = blogs(new_host, "a", "b")
    agg = Agg(site.configure(), "20ms", "--force")
    site.run("register", "ada")
    site.run("addfeed", "a", a["url"])
    agg.output.wait_for("* By a")
    assert site.titles("browse") == ["By a"]

    site.settings_file.write_text("title = ")
    agg.output.wait_for("last good settings")
    site.configure(b)
    agg.output.wait_for("* By b")
    site.run("run", "--force")
    site.run("reset", "--yes")
    assert site.titles("posts", "--all") == ["By b"]
    agg.stop()
    assert len(agg.output.having("last good settings")) == 1


def test_it_outlives_an_outage_of_the_blogs(site, host):
    agg = Agg(site.configure(host.serve("/", lambda _: None), fetch={"interval": "50ms"}), "20ms")
    agg.output.wait_for("failed", times=2)
    host.serve("/", rss(item("Back")))
    agg.output.wait_for("* Back")
    agg.stop()


def test_it_outlives_a_restart_of_postgres(new_site, postgres, host):
    site = new_site("postgres").configure(host.serve("/", rss(item("Before"))))
    agg = Agg(site, "20ms", "--force")
    agg.output.wait_for("* Before")
    postgres.stop()
    try:
        agg.output.wait_for("Waiting, as the database")
        host.serve("/", rss(item("After", 2)))
    finally:
        postgres.start()
    agg.output.wait_for("* After")
    agg.stop()
    assert site.titles() == ["After", "Before"]


def test_it_stops_while_another_process_holds_the_database(new_site, host):
    site = new_site("sqlite").configure(host.serve("/", rss(item("Radio"))))
    agg = Agg(site, "20ms", "--force")
    agg.output.wait_for("* Radio")
    with closing(sqlite3.connect(site.path / ".feedloom/feedloom.sqlite3", timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert site.titles() == ["Radio"]
        agg.stop()


def test_it_indexes_for_search_while_idle(site, host):
    agg = Agg(site.configure(host.serve("/", rss(item("Radio")))), "1h")
    eventually(lambda: site.sql("SELECT id FROM store_post WHERE search_row IS NOT NULL"))
    agg.stop()


def test_force_still_obeys_retry_after_and_spaces_one_domain(site, new_host):
    busy, plain = new_host(), new_host()
    busy.serve("/", Reply(status=429, headers={"Retry-After": "3600"}))
    site.configure(busy.base, *(plain.serve(f"/{n}", rss()) for n in range(3)))
    agg = Agg(site, "10ms", "--force")
    eventually(lambda: len(plain.requests) >= 9)
    agg.stop()
    assert len(busy.requests) == 1
    gaps = [after.began - before.began for before, after in pairwise(plain.requests)]
    assert sum(gaps) > 0.2 * len(gaps)
