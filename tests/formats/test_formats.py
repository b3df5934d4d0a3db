"""Each numbered folder is a site as a release wrote it. Later releases must open it whole."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from support.serving import PASSWORD, Server

# A folder such as 1-community holds a richer site of that format, and has tests of its own.
VERSIONS = sorted(path for path in Path(__file__).parent.iterdir() if path.name.isdigit())


def unpack(version, site):
    shutil.copytree(version / "site", site.path, dirs_exist_ok=True)
    database = site.path / "database.sqlite3"
    database.write_bytes(gzip.decompress((version / "database.sqlite3.gz").read_bytes()))
    return database


def assert_holds_it_all(site, version):
    expected = json.loads((version / "expected.json").read_text("utf-8"))
    for command, rows in expected.items():
        found = site.json(*command.split())
        found = found["members"] if command.startswith("week") else found
        # A later release may say more of each.
        assert [
            {key: now[key] for key in then} for now, then in zip(found, rows, strict=True)
        ] == rows
    mine = site.read("markdown/posts/mending-a-radio.md")
    site.run("build")
    assert site.read("markdown/posts/mending-a-radio.md") == mine
    assert sorted(site.files("markdown/posts")) == sorted(
        f"markdown/posts/{path.name}" for path in (version / "site/markdown/posts").iterdir()
    )


@pytest.mark.parametrize("version", VERSIONS, ids=lambda version: version.name)
class TestASiteOfEachFormat:
    def test_opens_from_its_database(self, site, version):
        database = unpack(version, site)
        shutil.rmtree(site.path / "archive")
        if site.database_url:
            site.run("restore", database, "--yes")
        else:
            (site.path / ".feedloom").mkdir()
            database.rename(site.path / ".feedloom/feedloom.sqlite3")
        assert_holds_it_all(site, version)
        assert site.titles("search", "hummed") == ["Mending a radio"]
        visitor = Server(site, "--preview").visitor()
        home = visitor.post("accounts/login/", login="ada@example.org", password=PASSWORD)
        assert "Mending a radio" in home.text

    def test_opens_from_its_archive_alone(self, site, version):
        unpack(version, site).unlink()
        assert_holds_it_all(site, version)
        assert "hidden" in site.states().values()


def test_there_is_one_to_open():
    assert VERSIONS[0].name == "1"
