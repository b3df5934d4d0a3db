import pytest

from support.feeds import item, rss


def test_postgres_is_used_when_its_url_is_set(new_site, host):
    site = new_site("postgres")
    (site.path / ".env").write_text(
        f"FEEDLOOM_DATABASE_URL={site.env.pop('FEEDLOOM_DATABASE_URL')}"
    )
    site.configure(host.serve("/feed", rss(item("Radio")))).sync()
    assert site.sql("SELECT title FROM store_post") == [("Radio",)]
    assert not list(site.path.rglob("*.sqlite3"))


@pytest.mark.parametrize(
    "url", ["postgres://ada:hunter2@127.0.0.1:1/db", "mysql://ada:hunter2@x/db"]
)
def test_a_bad_database_url_is_an_error_without_the_password(site, url):
    site.env["FEEDLOOM_DATABASE_URL"] = url
    error = site.configure().run("feeds", status=1).stderr
    assert "postgres" in error.lower()
    assert "hunter2" not in error


def _with_an_older_database(site, host):
    site.configure(host.serve("/feed", rss(item("Radio")))).sync()
    site.sql("DROP TABLE post_words")
    site.sql("DELETE FROM django_migrations WHERE name LIKE '0002%'")
    return site


def test_sqlite_migrates_by_itself_after_a_backup(new_site, host):
    site = _with_an_older_database(new_site("sqlite"), host)
    assert "A copy of the old one" in site.run("feeds").stderr
    assert site.titles("search", "radio") == ["Radio"]
    [backup] = site.path.glob(".feedloom/backups/*")
    site.run("hide", "radio")
    site.run("restore", backup, "--yes")
    assert site.titles("search", "radio") == ["Radio"]


def test_postgres_with_data_waits_for_migrate(new_site, host):
    site = _with_an_older_database(new_site("postgres"), host)
    assert "feedloom migrate" in site.run("posts", status=1).stderr
    assert "Applied 1 migration" in site.run("migrate").stdout
    assert site.titles("search", "radio") == ["Radio"]


def test_a_database_from_a_newer_release_is_refused(site):
    site.configure().run("feeds")
    site.sql(
        "INSERT INTO django_migrations (app, name, applied) VALUES ('store', '9999', '2099-01-01')"
    )
    assert "newer feedloom" in site.run("feeds", status=1).stderr


def test_a_damaged_database_is_refused_and_left_alone(new_site):
    site = new_site("sqlite").configure()
    site.run("feeds")
    (file := site.path / ".feedloom/feedloom.sqlite3").write_bytes(b"not a database" * 100)
    assert str(file) in site.run("sync", status=1).stderr
    assert file.read_bytes() == b"not a database" * 100
