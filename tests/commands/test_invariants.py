"""What docs/architecture.md says always holds."""

import shutil

from support.feeds import item, prose, rss
from support.hosts import Reply

AWKWARD = (
    item("Radio"),
    item("Radio"),
    item("Undated", None),
    item("Ahead", pubDate="Fri, 01 Mar 2205 10:00:00 GMT"),
    item("Bare", None, guid=None, link=None, title=None),
    item("One", guid="shared", link="https://blog.example/"),
    item("Two", guid="shared", link="https://blog.example/"),
)


def modified(site):
    return {name: (site.path / name).stat().st_mtime_ns for name in site.files()}


def test_1_the_same_bytes_change_no_post_and_no_file(site, host):
    site.configure(host.serve("/feed", rss(*AWKWARD))).run("run")
    posts, files = site.json("posts", "--all"), modified(site)
    assert len(posts) == 6
    for head in ("", "<lastBuildDate>now</lastBuildDate>"):
        host.serve("/feed", rss(*AWKWARD, head=head))
        assert "0 new posts, 0 updated" in site.run("run", "--force").stdout
        assert (site.json("posts", "--all"), modified(site)) == (posts, files)


def test_2_posts_and_their_validators_commit_together(site, host):
    site.configure(host.serve("/feed", Reply(rss(item("Radio")), headers={"ETag": '"1"'}))).sync()
    host.serve("/feed", Reply(rss(item("Beans", 2), item("Radio")), headers={"ETag": '"2"'}))
    for table, column in (("store_body", "html"), ("store_source", "conditions")):
        _refuse_writes(site, table, column)
        assert "the database" in site.run("sync", "--force", status=1).stderr
        site.sql(f"DROP TRIGGER refuse{f' ON {table}' if site.database_url else ''}")
        assert site.sql("SELECT count(*) FROM store_post") == [(1,)]
    site.sync()
    assert [request.headers.get("if-none-match") for request in host.requests[1:]] == ['"1"'] * 3
    assert site.titles() == ["Beans", "Radio"]


def _refuse_writes(site, table, column):
    event = "INSERT" if table == "store_body" else f"UPDATE OF {column}"
    action = "BEGIN SELECT RAISE(ABORT, 'disk full'); END"
    if site.database_url:
        site.sql(
            "CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql "
            "AS $$ BEGIN RAISE 'disk full'; END $$"
        )
        action = "EXECUTE FUNCTION refuse()"
    site.sql(f"CREATE TRIGGER refuse BEFORE {event} ON {table} FOR EACH ROW {action}")


def test_3_id_slug_and_date_never_change_and_leaving_the_feed_deletes_nothing(site, host):
    def fixed():
        return [(post["id"], post["slug"], post["published"]) for post in site.json("posts")]

    site.configure(host.serve("/feed", rss(item("Beans", 2), item("Radio")))).sync()
    before = fixed()
    host.serve("/feed", rss(item("Wireless", 9, guid="id-radio", description="All about Radio.")))
    assert site.sync()["updated"] == 1
    assert (fixed(), site.titles()) == (before, ["Beans", "Wireless"])
    host.serve("/feed", rss())
    site.sync()
    assert fixed() == before


def test_4_posts_are_stored_before_they_are_judged_and_verdicts_are_reversible(site, host):
    text = prose("radio")
    ada = host.serve(
        "/a", rss(item("Radio", description=text), item("Buy", category="Ads"), title="A")
    )
    team = host.serve("/b", rss(item("Radio", 2, description=text, link="/r"), title="B"))
    site.configure(ada, team, exclude=[{"rule": "tag", "value": "ads"}]).sync()
    posts = {post["state"]: post for post in site.json("posts", "--all")}
    assert 'tag "ads"' in posts["filtered"]["reason"]
    assert "“Radio” on A" in posts["duplicate"]["reason"]

    site.configure(team)
    assert site.states() == {
        ("A", "Radio"): "unlisted",
        ("A", "Buy"): "unlisted",
        ("B", "Radio"): "shown",
    }
    site.configure(ada, team)
    assert site.states() == {
        ("A", "Radio"): "shown",
        ("A", "Buy"): "shown",
        ("B", "Radio"): "duplicate",
    }
    assert len(host.requests) == 2


def test_5_a_bad_source_fails_no_other_and_removes_nothing(site, host):
    site.configure(host.serve("/a", rss(item("Radio"))), host.serve("/b", rss())).run("run")
    radio = site.read("public/posts/radio/index.html")
    for number, fault in enumerate([Reply(status=500), Reply(status=410), "<html>", b"\xff\x00"]):
        host.routes = {"/a": fault, "/b": rss(item(f"Post {number}"))}
        assert "1 failed. 1 new post" in site.run("run", "--force").stdout
        assert site.read("public/posts/radio/index.html") == radio


def test_6_following_a_feed_never_publishes_it(site, new_site, host):
    public = host.serve("/a", rss(item("Radio", 2, description=prose("x"))))
    copy = item("Radio", description=prose("x"), link="https://private.example/")
    site.configure(public).run("addfeed", "Private", host.serve("/b", rss(item("Diary"), copy)))
    site.run("run")
    assert site.titles("browse", 5) == ["Radio", "Diary"]
    unfollowed = new_site().configure(public)
    unfollowed.run("run")
    assert site.files() == unfollowed.files()
    assert site.read("feedloom.toml") == unfollowed.read("feedloom.toml")


def test_7_a_build_touches_only_its_own_unedited_files(site, host):
    posts = [item("Edited"), item("Dropped"), item("Plain")]
    site.configure(host.serve("/feed", rss(*posts))).run("run")
    theirs = {
        "public/CNAME": b"planet.example",
        "public/posts/edited/index.html": b"mine",
        "markdown/posts/edited.md": b"mine",
        "markdown/posts/dropped.md": b"mine",
        "markdown/posts/later.md": b"mine first",
    }
    for name, data in theirs.items():
        (site.path / name).write_bytes(data)
    host.serve(
        "/feed",
        rss(item("Edited", description="New"), item("Plain", description="New"), item("Later")),
    )
    site.configure(host.base + "/feed", exclude=[{"rule": "title", "value": "Dropped"}])

    assert "markdown/posts/edited.md" in site.run("run", "--force").stderr
    assert theirs.items() <= site.files().items()
    assert "New" in site.read("markdown/posts/plain.md")
    assert not (site.path / "public/posts/dropped").exists()


def test_7_an_incremental_build_equals_a_clean_one(site, new_site, host):
    a, b = host.base + "/a", host.base + "/b"
    old = item("Old", pubDate="Tue, 31 Dec 2024 23:00:00 GMT")
    copy = item("Radio", 2, description=prose("x"), link="https://team.example/r")
    steps = [
        ({"/a": rss(old, item("Radio", description=prose("x"))), "/b": rss()}, [a, b], {}),
        ({"/b": rss(copy, title="Team")}, [a, b], {}),
        ({"/b": rss(copy, title="Renamed")}, [{"url": a, "member": "Ada"}, b], {}),
        ({"/a": rss(item("Old", category="new"))}, [a, b], {"timezone": "Asia/Tokyo"}),
        ({}, [b], {"title": "Other", "site": {"content": "excerpt"}}),
    ]
    for routes, sources, settings in steps:
        host.routes |= routes
        site.configure(*sources, **settings).run("run", "--force")
        clean = new_site()
        shutil.copytree(
            site.path,
            clean.path,
            dirs_exist_ok=True,
            ignore=shutil.ignore_patterns("public", "markdown"),
        )
        clean.env["FEEDLOOM_DATABASE_URL"] = site.env["FEEDLOOM_DATABASE_URL"]
        clean.run("build")
        assert site.files() == clean.files()
