"""Damage and slips that could cost posts are refused, or mended."""

import shutil

import pytest

from support.feeds import item, rss


@pytest.fixture
def planet(site, host):
    feed = host.serve("/feed", rss(item("One"), item("Two"), item("Three", 2)))
    site.configure(feed, outputs=["site", "archive"]).run("run")
    return site


def test_a_backup_is_not_replaced_by_one_with_less(planet, new_site, tmp_path):
    file = tmp_path / "planet.sqlite3"
    for _ in range(2):
        assert "3 posts" in planet.run("backup", file).stderr
    kept = file.read_bytes()
    other = new_site()
    assert "no feedloom.toml" in other.run("backup", file, status=1).stderr
    assert "3 posts that" in other.configure().run("backup", file, status=1).stderr
    assert file.read_bytes() == kept


def test_backup_and_restore_work_amid_other_damage(planet, tmp_path):
    (planet.path / "archive/.feedloom-state/state.json").write_text("<<<<<<< HEAD")
    planet.run("backup", tmp_path / "planet.sqlite3")
    settings = planet.read("feedloom.toml")
    planet.settings_file.write_text(settings, "utf-16")
    planet.run("restore", tmp_path / "planet.sqlite3", "--yes")
    assert planet.read("feedloom.toml") == settings


def test_an_archive_that_has_lost_a_line_is_refused_or_mended(planet, new_site):
    day = planet.path / "archive/.feedloom-state/posts/2025/2025-03-01.jsonl"
    whole = day.read_text()
    day.write_text(whole.partition("\n")[2])
    fresh = new_site()
    shutil.copytree(planet.path, fresh.path, dirs_exist_ok=True, ignore=lambda *_: [".feedloom"])
    assert "lost some of its lines" in fresh.run("build", status=1).stderr
    planet.run("build")
    assert day.read_text() == whole


@pytest.mark.parametrize("pattern", ["archive/.feedloom-state/posts/*/*", "archive/*/data/*"])
def test_a_half_merged_file_is_noticed_without_any_news(planet, pattern):
    file = next(planet.path.glob(pattern))
    file.write_text("<<<<<<< HEAD\n" + file.read_text())
    before = planet.files("archive")
    assert file.name in planet.run("build", status=1).stderr
    assert planet.files("archive") == before


def test_neither_emptied_settings_nor_a_wrong_database_takes_the_site_down(planet, new_site):
    before = planet.files()
    other = new_site()
    shutil.copytree(planet.path / "public", other.path / "public")
    assert "no posts" in other.configure(title="Same").run("build", status=1).stderr
    planet.settings_file.write_text("")
    assert "emptied" in planet.run("build", status=1).stderr
    assert planet.files() == other.files() == before


def test_a_reader_outside_the_site_does_not_unlist_it(new_site, host, tmp_path):
    site = new_site("postgres").configure(host.serve("/feed", rss(item("One"))))
    site.sync()
    result = site.run("browse", cwd=tmp_path)
    assert ("One" in result.stdout, result.stderr) == (True, "")


def test_what_cannot_be_read_is_named(site):
    site.configure()
    error = site.run("add", "ada.example", "--no-fetch", "--member", "A\udcff", status=2).stderr
    assert "not UTF-8" in error
    (site.path / ".env").write_text("# ours\nFEEDLOOM_DATABASE_URL: postgres://x/y\n")
    assert ".env, line 2" in site.run("feeds", status=1).stderr
