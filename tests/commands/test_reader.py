import os
import pty
import re

import pytest

from support.feeds import item, prose, rss


def test_gators_commands_carry_over(site, host):
    url = host.serve("/feed", rss(*(item(f"Post {n}", n) for n in (3, 2, 1))))
    site.configure()
    site.run("login", "ada", status=1)
    site.run("register", "ada")
    site.run("register", "Ada", status=1)
    site.run("addfeed", "Notes", url)
    site.run("addfeed", "Again", url, status=1)
    assert host.requests == []
    site.run("register", "bo")
    assert site.run("users").stdout == "* ada\n* bo (current)\n"
    assert all(word in site.run("feeds").stdout for word in ("Notes", url, "added by ada"))
    site.sync()
    assert site.titles("browse") == []

    site.run("follow", f"{host.base}/other", status=1)
    assert site.run("follow", url).stdout == "Notes is now followed by bo.\n"
    site.run("follow", url, status=1)
    assert site.run("following").stdout == "* Notes\n"
    assert site.run("browse").stdout.startswith(
        "Found 2 posts for user bo:\n\nMon Mar 3 2025 from Notes\n--- Post 3 ---\n"
        "    All about Post 3.\nLink: https://blog.example/post-3/\n"
    )
    site.run("unfollow", url)
    assert site.json("following") == []
    site.run("login", "ADA")
    assert len(site.titles("browse", 10)) == 3


def test_the_default_profile_follows_the_site_and_no_one_elses_feeds(site, host):
    a, b, c = (host.serve(f"/{name}", rss(item(name), title=name)) for name in "abc")
    site.configure(a, b).run("register", "ada")
    site.run("addfeed", "c", c)
    site.run("logout")
    site.sync()
    assert sorted(site.titles("browse", 9)) == sorted(site.titles("search", "about")) == ["a", "b"]
    site.run("unfollow", "b")
    assert (site.titles("browse", 9), len(site.titles())) == (["a"], 2)


def test_outside_any_site_the_reader_has_a_personal_one(site, host):
    personal = site.path.parent / ".local/share/feedloom"
    site.run("addfeed", "Notes", host.serve("/feed", rss(item("Radio"))))
    assert str(personal) in site.run("browse").stdout
    site.run("sync")
    assert site.titles("browse") == ["Radio"]
    assert "Notes" in site.run("export").stdout
    assert "in the reader" in site.run("why", "https://blog.example/radio/").stdout
    assert list(site.path.iterdir()) == []

    (site.path / "notes.txt").touch()
    site.run("backup", "copy"), site.run("reset", "--yes"), site.run("restore", "copy", "--yes")
    assert (site.titles("browse"), site.settings_file.exists()) == (["Radio"], False)


def test_browse_pages_and_filters(site, host):
    a = host.serve("/a", rss(item("Four", 4), item("Two", 2, category="Été"), title="A"))
    b = host.serve("/b", rss(item("Three", 3, category="été"), item("One", 1), title="B"))
    site.configure(a, b).sync()
    assert "--page 2" in site.run("browse").stdout
    assert site.titles("browse", "--page", 2) == ["Two", "One"]
    assert site.titles("browse", "--feed", "b") == ["Three", "One"]
    assert site.titles("browse", "--tag", "ÉTÉ") == ["Three", "Two"]
    assert site.titles("browse", 9, "--since", "2025-03-02", "--until", "2025-03-03") == [
        "Three",
        "Two",
    ]
    assert "2026-01-31" in site.run("browse", "--since", "03/04/2025", status=2).stderr

    assert "All about Four" in site.run("read").stdout
    short_id = re.search(r"ID: (\w+)", site.run("browse", "--unread").stdout)[1]
    assert "All about Three" in site.run("read", short_id).stdout
    assert site.titles("browse", "--unread") == ["Two", "One"]
    site.run("register", "ada"), site.run("follow", a)
    assert site.titles("browse", "--unread") == ["Four", "Two"]


def test_a_reader_sees_a_cross_post_once_from_whichever_copy_they_follow(site, host):
    a, b = (
        host.serve(
            f"/{day}",
            rss(item("Radio", day, link=f"/{day}/r", description=prose("x")), title=str(day)),
        )
        for day in (1, 2)
    )
    site.configure(a, b).sync()
    assert [post["source"] for post in site.json("browse")] == ["1"]
    site.run("unfollow", a)
    assert [post["source"] for post in site.json("browse")] == ["2"]


HOSTILE = "[bold red]x[/] [/nothing] :smile: \\"


def test_read_lays_a_post_out_and_its_text_stays_text(site, host):
    body = (
        f'<h2>Parts</h2><p>{HOSTILE} &#27;]0;title&#7;&#155;2J <a href="/a">link</a> &lt;b&gt;</p>'
        '<ul><li>One</li></ul><pre>if x:\n    y</pre><img src="/p.png" alt="A dial">'
        f"<table><tr><th>a<th>b<tr><td>{'Q' * 70}<td>{'Z' * 70}</table>"
    )
    site.configure(
        host.serve("/feed", rss(item("Radio", title=HOSTILE, description=body), title=HOSTILE))
    ).sync()
    for command in (["read"], ["browse"], ["search", "parts"], ["posts"], ["feeds"]):
        screen = _on_a_terminal(site, *command)
        assert HOSTILE in screen
        assert not re.search(r"[\x07\x9b]|\x1b(?!\[[\d;]*m)", screen)
    text = site.run("read", "https://blog.example/radio").stdout
    for part in (
        "• One",
        "    y",
        "link[1] <b>",
        "(Image: A dial)[2]",
        "[1] https://blog.example/a",
    ):
        assert part in text
    assert text.count("Q") == text.count("Z") == 70
    assert "Parts" in _on_a_terminal(site, "read", site.json("posts")[0]["id"], pager="missing")


def _on_a_terminal(site, *command, pager="cat"):
    site.env |= {"TERM": "xterm", "COLUMNS": "200", "PAGER": pager}
    screen, terminal = pty.openpty()
    assert site.start(*command, stdin=terminal, stdout=terminal).wait() == 0
    text = os.read(screen, 1 << 16).decode()
    os.close(screen), os.close(terminal)
    return text


def test_reset_asks_keeps_what_was_published_and_can_be_undone(site, host):
    listed, once, private = (
        host.serve(f"/{name}", rss(item(name))) for name in ("listed", "once", "private")
    )
    site.configure({"url": listed, "member": "Ada"}, once).sync()
    site.configure({"url": listed, "member": "Ada"}).run("register", "bo")
    site.run("follow", once), site.run("addfeed", "Private", private)
    host.serve("/once", rss(item("later"), item("once")))
    site.sync()

    assert "--yes" in site.run("reset", status=1).stderr
    assert len(site.titles("posts", "--all")) == 4
    backup = site.run("reset", "--yes").stdout.split()[-1]
    assert sorted(site.titles("posts", "--all")) == ["listed", "once"]
    assert [source["member"] for source in site.json("feeds")] == ["Ada", None]
    assert (site.json("users"), site.titles("browse")) == ([], ["listed"])

    site.run("restore", backup, "--yes")
    assert sorted(site.titles("browse", 9)) == ["later", "once", "private"]


@pytest.mark.parametrize(("origin", "target"), [("sqlite", "postgres"), ("postgres", "sqlite")])
def test_a_backup_restores_a_site_anywhere(new_site, host, tmp_path, origin, target):
    old, new = new_site(origin), new_site(target)
    url = host.serve("/feed", rss(item("Radio"), item("Beans", 2)))
    old.configure({"url": url, "member": "Ada"}, title="Ours").sync()
    old.run("hide", "beans"), old.run("search", "radio"), old.run("backup", tmp_path / "copy")
    new.run("restore", tmp_path / "copy")
    for command in (["posts", "--all"], ["feeds"], ["search", "radio"]):
        assert new.json(*command) == old.json(*command)
    host.serve("/feed", rss(item("Canal", 3)))
    assert new.sync()["new"] == 1


def test_backup_and_restore_destroy_nothing(new_site, host):
    site = new_site("sqlite").configure(host.serve("/feed", rss(item("Radio"))))
    site.sync()
    assert "not overwritten" in site.run("backup", "feedloom.toml", status=1).stderr
    for words in ("restore feedloom.toml", "restore nothing"):
        assert "not a sound backup" in site.run(*words.split(), status=1).stderr
    backup = site.run("backup").stdout.strip()
    assert "--yes" in site.run("restore", backup, status=1).stderr
    (site.path / ".feedloom/feedloom.sqlite3").write_bytes(b"damaged" * 1000)
    assert "was damaged" in site.run("restore", backup).stderr
    assert site.titles() == ["Radio"]
