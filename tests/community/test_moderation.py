import pytest

from support.changes import remove_blog_on_the_web
from support.community import START, blog_of, open_community, weeks_ago
from support.feeds import item, page, prose, rss
from support.hosts import redirect
from support.sites import eventually

pytestmark = pytest.mark.slow


def test_submitted_addresses_are_guarded_by_the_communitys_networks_alone(site, new_host):
    allowed, inside = new_host("127.0.0.2"), new_host("127.0.0.3")
    private = inside.serve("/feed", blog_of("Inside", "Secret"))
    site.env["FEEDLOOM_SECRET_KEY"] = "hunter2-hunter2"
    server = open_community(
        site,
        community={"allow_networks": ["127.0.0.2/32"], "blogs_per_member": 1},
        fetch={"allow_networks": ["127.0.0.0/8"]},
        markdown={"images": "download"},
    )
    ada = server.join("Ada")
    for address in (
        private,
        allowed.serve("/hop", redirect(302, private)),
        allowed.serve("/page", page(private)),
    ):
        assert "community.allow_networks" in ada.submit(address).errors
    prying = f"{allowed.base}/?k=${{FEEDLOOM_SECRET_KEY}}"
    assert "token" in ada.submit(prying).errors
    assert ada.submit(allowed.serve("/prying", page(prying))).errors
    assert "not a web address" in ada.submit("my blog").errors

    picture = f'<p>Look <img src="{inside.base}/a.png"></p>'
    assert not ada.submit(allowed.serve("/feed", rss(item("Hi", description=picture)))).errors
    assert "as many blogs" in ada.submit(allowed.serve("/2", blog_of("Two", "Two"))).errors
    site.run("approve", "Ada")
    site.run("build")
    allowed.serve("/feed", redirect(302, private))
    site.sync(status=1)
    assert "community.allow_networks" in ada.get("accounts/").text
    assert not inside.requests
    assert not [path for path in allowed.paths if "hunter2" in path]


def test_no_page_can_ask_for_another_sources_secret(site, host):
    site.env["FEEDLOOM_SECRET_KEY"] = "hunter2-hunter2"
    site.configure(host.serve("/", redirect(301, "/feed?k=${FEEDLOOM_SECRET_KEY}")))
    host.serve("/feed?k=${FEEDLOOM_SECRET_KEY}", rss(item("One")))
    site.sync()
    site.start("sync", "--force").wait()
    assert not [path for path in host.paths if "hunter2" in path]


def test_members_and_organisers_decide_and_the_site_follows(site, host):
    copy = {"description": prose("same"), "title": "Shared"}
    bos = host.serve("/bo", rss(item("B", weeks_ago(2), **copy), title="Bo's blog"))
    server = open_community(site, {"url": bos, "member": "Bo"})
    olga, ada = server.join("Olga", "--organiser"), server.join("Ada")
    adas = host.serve("/ada", rss(item("A", weeks_ago(1), **copy), item("Mine"), title="Ada's"))
    ada.submit(adas)
    olga.post(olga.get("accounts/organise/").actions[0], reject="", note="Too few posts")
    home = ada.get("accounts/")
    assert "Too few posts" in home.text
    assert site.json("approve") == []
    ada.post(home.link("Dismiss"))
    ada.submit(adas)
    assert [row["state"] for row in site.json("approve")] == ["pending"]
    site.run("approve", adas)
    eventually(lambda: server.shows("Mine"))

    mine = ada.get("accounts/posts/").link("Mine")
    settings = site.read("feedloom.toml")
    site.settings_file.write_text(f"{settings}[[oops")
    assert [ada.post(mine, action="hide").status for _ in range(2)] == [200, 200]
    eventually(lambda: not server.shows("Mine"))
    site.settings_file.write_text(settings)
    assert olga.post(mine, action="unhide").status == 403
    ada.post(mine, action="unhide")
    eventually(lambda: server.shows("Mine"))
    olga.post(mine, action="hide")
    assert "Whoever runs this site hid it" in ada.get(mine).text
    ada.post(mine, action="hide")
    assert ada.post(mine, action="unhide").status == 403

    shared = ada.get("accounts/posts/").link("Shared")
    assert "merged with" in ada.get(shared).text
    olga.post(shared, action="split")
    host.serve("/bo", rss(item("B", weeks_ago(2), **copy, category="new"), title="Bo's blog"))
    site.sync()
    assert site.titles() == ["Shared", "Shared"]
    site.run("split", "--undo", "https://blog.example/a/")
    assert site.titles() == ["Shared"]

    bo = olga.get("accounts/organise/people/").link("Bo")
    excuse = bo.partition("?")[0] + "excuse/"
    olga.post(excuse, first=START, last=START)
    assert site.json("week")["members"][1]["state"] == "excused"
    assert olga.post(excuse, first="0001-01-01", last=START).errors
    olga.post(olga.get(bo).link("Remove them"))
    assert "Bo" not in site.read("feedloom.toml")
    eventually(lambda: not server.shows("Bo", "members/"))
    remove_blog_on_the_web(ada, "Ada's")
    eventually(lambda: not server.shows("Shared"))
    assert len(site.titles("posts", "--all")) == 3
    assert not server.err.having("Traceback")


def test_a_blog_can_be_given_to_its_owner_and_a_member_can_change_blogs(site, host):
    old = host.serve("/old", blog_of("Old", "Long ago"))
    server = open_community(site, {"url": old, "member": "Ada"})
    ada, eve = server.join("Ada", "--member", "Ada"), server.join("Eve")
    new = host.serve("/new", blog_of("New", "Lately"))
    for visitor in (eve, ada):
        visitor.submit(new)
    assert "submitted it too" in site.run("approve", new, status=1).stderr
    assert "from Eve" in site.run("approve", "eve@example.org").stdout
    site.run("remove", new)
    assert "it was Eve's" in site.json("approve")[0]["reason"]
    site.run("approve", "Ada")
    remove_blog_on_the_web(ada, "Old's blog")
    assert [(m["name"], m["blogs"]) for m in site.json("members")] == [("Ada", [new]), ("Eve", [])]


@pytest.mark.parametrize("change", ["title", "domain"])
def test_a_feed_that_changes_hands_is_held(site, new_host, change):
    old, new = new_host(), new_host()
    url = old.serve("/feed", blog_of("Ada", "Radio"))
    site.configure({"url": url, "member": "Ada"}, outputs=["site", "markdown", "archive"]).sync()
    title = "Casino" if change == "title" else "Ada's blog"
    buyer = old if change == "title" else new
    if change == "domain":
        old.serve("/feed", redirect(301, f"{new.base}/feed"))
    buyer.serve("/feed", rss(item("Casino 1", 5), title=title))
    assert "held" in site.run("run", "--force").stderr
    # Neither a second poll nor the old title makes it trusted.
    buyer.serve("/feed", rss(item("Casino 2", 6), item("Casino 1", 5), title="Ada's blog"))
    site.run("run", "--force")
    assert site.feed()["state"] == "held"
    assert site.json("why", "https://blog.example/casino-2/")["state"] == "held"
    published = b"".join(site.files("public", "markdown", "archive").values())
    assert b"Casino" not in published
    assert new.base.encode() not in published

    if change == "title":
        site.run("approve", "--reject", "Ada")
        assert (site.feed()["state"], site.titles()) == ("gone", ["Radio"])
    else:
        site.run("approve", url)
        assert (site.feed()["state"], site.feed()["fetch_url"]) == ("ok", f"{new.base}/feed")
        assert site.titles() == ["Radio", "Casino 2", "Casino 1"]
    assert site.json("approve") == []


def test_a_new_title_or_all_new_posts_alone_hold_nothing(site, host):
    site.configure(host.serve("/feed", rss(item("One")))).sync()
    host.serve("/feed", rss(item("Two", 2)))
    site.sync()
    host.serve("/feed", rss(item("Three", 3), item("Two", 2), title="Renamed"))
    site.sync()
    assert (site.feed()["name"], site.titles()) == ("Renamed", ["Three", "Two", "One"])
