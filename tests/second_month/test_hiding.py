"""A hidden post stays hidden until whoever hid it says otherwise."""

import pytest

from support.changes import hide_on_the_web, published, pull, stop
from support.outcomes import EVERYTHING
from support.serving import Server


@pytest.fixture
def backup(site, ada, tmp_path):
    """A backup from before any post was hidden, of a site that keeps no archive."""
    site.configure(ada).run("run")
    site.run("backup", tmp_path / "older.sqlite3")
    return tmp_path / "older.sqlite3"


def hide_as_the_author(site):
    server = Server(site, "--preview")
    hide_on_the_web(server.join("Ada", "--member", "Ada"), "Regret")
    stop(server.process)


def test_later_hides_carry_over_when_an_older_backup_is_restored(site, backup):
    site.run("hide", "regret")
    for _ in range(2):
        result = site.run("restore", backup, "--yes")
        site.run("run", "--force")
        assert (site.titles(), published(site, "Regret")) == (["Radio"], [])
        assert any(word in result.stdout + result.stderr for word in ("hid", "takedown", "Regret"))
    site.run("unhide", "regret")
    assert site.titles() == ["Regret", "Radio"]


def test_a_hide_carries_over_for_a_post_that_is_newer_than_the_backup(site, zelda, backup):
    site.run("add", zelda["url"])
    site.run("hide", "zither")
    site.run("restore", backup, "--yes")
    site.run("add", zelda["url"])
    site.run("run")
    assert (site.titles(), published(site, "zither0")) == (["Regret", "Radio"], [])


def test_a_hide_that_was_undone_does_not_carry_over(site, backup):
    site.run("hide", "regret")
    site.run("unhide", "regret")
    site.run("restore", backup, "--yes")
    assert site.titles() == ["Regret", "Radio"]


def test_unhide_refuses_a_post_that_its_author_hid(site, new_site, ada):
    site.configure(ada, **EVERYTHING).run("run")
    hide_as_the_author(site)
    site.run("build")
    for machine in (site, pull(new_site(), site)):
        refusal = machine.run("unhide", "regret", status=1).stderr
        assert "author" in refusal or "Ada" in refusal
        machine.run("run", "--force")
        assert (machine.titles(), published(machine, "Regret")) == (["Radio"], [])


def test_an_authors_hide_is_still_the_authors_after_a_restore(site, backup):
    hide_as_the_author(site)
    site.run("restore", backup, "--yes")
    site.run("unhide", "regret", status=1)
    assert site.titles() == ["Radio"]


def test_hiding_it_too_does_not_let_an_organiser_undo_an_authors_hide(site, ada):
    site.configure(ada).run("sync")
    hide_as_the_author(site)
    site.run("hide", "regret")
    site.start_warm("unhide", "regret").communicate(timeout=60)
    assert site.titles() == ["Radio"]
