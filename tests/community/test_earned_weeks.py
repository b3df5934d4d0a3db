"""What earns a week, what repairs a miss, and what is said of a post that came too late."""

import shutil
from datetime import timedelta

import pytest

from support.community import COMMUNITY, START, weeks_ago
from support.feeds import item, prose, rss
from support.hosts import Reply

pytestmark = pytest.mark.slow

LAST_WEEK = START - timedelta(weeks=1)
OLD = item("Old", weeks_ago(9))


def configure(site, *blogs, joined=2, **settings):
    sources = ((b if isinstance(b, dict) else {"url": b}) | {"member": "Ada"} for b in blogs)
    ada = {"name": "Ada", "joined": START - timedelta(weeks=joined)}
    defaults = {"community": COMMUNITY, "outputs": ["site", "archive"], "member": [ada]}
    return site.configure(*sources, **defaults | settings)


def states(site):
    """Ada's last three weeks, the oldest first."""
    rows = site.run("week", "--weeks", 3, "--csv").stdout.splitlines()[1:]
    return [row.split(",")[3] for row in rows]


def checkout(site, new_site):
    fresh = new_site()
    shutil.copy(site.settings_file, fresh.path)
    shutil.copytree(site.path / "archive", fresh.path / "archive")
    return fresh


def post(name, weeks, **fields):
    return item(name, weeks_ago(weeks), **fields)


@pytest.mark.parametrize("first_step", ["run", "sync"])
def test_weeks_outlast_their_blog_and_a_fresh_checkout(site, new_site, host, first_step):
    kept = host.serve("/kept", rss(post("Today", 0), OLD))
    retired = host.serve("/retired", rss(post("Radio", 1), post("Beans", 2), title="Retired"))
    configure(site, kept, retired).run(first_step)
    site.run("remove", retired)
    site.run("run", "--force")
    fresh = checkout(site, new_site)
    fresh.run("run")
    for machine in (site, fresh):
        assert states(machine) == ["posted"] * 3
        assert "Streak: 3 weeks" in machine.read("public/members/ada/index.html")
        assert "1 of 1 wrote" in machine.read(f"public/weeks/{LAST_WEEK}/index.html")
        assert not [name for name, data in machine.files("public").items() if b"Radio" in data]
        assert "Radio" not in machine.run("week", "last", "--markdown").stdout
    fresh.run("hide", "https://blog.example/radio/")
    assert states(fresh) == ["posted", "missed", "posted"]


def test_a_removed_blog_earns_nothing_by_a_filtered_post_or_the_copy_of_a_hidden_one(site, host):
    text = {"description": prose("radio")}
    new = host.serve("/new", rss(post("Radio", 2, link="https://new.example/r", **text), OLD))
    old = host.serve("/old", rss(post("Advert", 1), post("Radio", 2, **text), title="Old"))
    configure(site, new, {"url": old, "exclude": [{"rule": "title", "value": "Advert"}]}).sync()
    site.run("remove", old)
    assert states(site) == ["posted", "unknown", "due"]
    site.run("hide", "https://new.example/r")
    assert states(site) == ["missed", "unknown", "due"]


@pytest.mark.parametrize("way", ["blog", "import", "backfill", "new address"])
def test_a_post_that_comes_another_way_repairs_a_miss(site, host, tmp_path, way):
    older = '<atom:link xmlns:atom="http://www.w3.org/2005/Atom" rel="next" href="/2"/>'
    url = host.serve("/feed", rss(post("Today", 0), OLD, head=older))
    configure(site, url).sync()
    assert states(site) == ["missed", "missed", "posted"]
    found = rss(post("Found", 1), OLD)
    if way == "blog":
        site.run("add", host.serve("/other", found), "--member", "Ada")
    elif way == "import":
        (tmp_path / "export.xml").write_text(found)
        site.run("import", tmp_path / "export.xml", "--source", url)
    elif way == "backfill":
        host.serve("/2", found)
        site.run("backfill", url)
    else:
        configure(site, host.serve("/moved", found))
    site.sync()
    assert states(site) == ["missed", "posted", "posted"]
    assert "late" not in site.run("why", "https://blog.example/found/").stdout


@pytest.mark.parametrize("trouble", ["down", "gone", "not polled"])
def test_a_blog_that_could_not_be_read_repairs_a_miss(site, host, trouble):
    quiet, away = host.serve("/a", rss(OLD)), host.serve("/b", rss(post("Older", 8), title="B"))
    configure(site, away, joined=0).sync()
    site.sql(f"UPDATE store_source SET read_at = '{weeks_ago(3):%F %T}'")
    host.serve("/b", Reply(status=410))
    configure(site, quiet, {"url": away, "poll": trouble != "not polled"}).sync()
    assert states(site) == ["missed", "missed", "due"]
    if trouble == "down":
        host.serve("/b", Reply(status=500))
        site.sync()
    host.serve("/b", rss(post("Meanwhile", 1), post("Older", 8), title="B"))
    configure(site, quiet, away).run("sync", "--force", away)
    assert states(site) == ["missed", "posted", "due"]


def test_held_posts_repair_a_miss_once_approved(site, host):
    url = host.serve("/feed", rss(OLD))
    configure(site, url).sync()
    fresh_start = post("Fresh start", 1, link="https://other.example/a")
    host.serve("/feed", rss(fresh_start, title="Another name"))
    site.sync()
    assert (site.feed()["state"], states(site)) == ("held", ["missed", "missed", "due"])
    site.run("approve", url)
    assert states(site) == ["missed", "posted", "due"]


def test_a_feed_covers_no_week_while_a_stranger_has_it(site, host):
    url = host.serve("/feed", rss(OLD))
    configure(site, url).sync()
    host.serve("/feed", rss(post("Pills", 0), title="Casino"))
    site.sync()
    site.run("approve", "--reject", url)
    host.serve("/feed", rss(post("Meanwhile", 1), OLD))
    # The first approval lets the blog go on, and the second is for whatever it then brought.
    site.run("approve", url)
    if site.json("approve"):
        site.run("approve", url)
    assert states(site) == ["missed", "posted", "due"]


@pytest.mark.parametrize("order", ["joined first", "joined last", "fresh checkouts"])
def test_a_post_that_appears_late_leaves_the_miss_and_is_called_late(site, new_site, host, order):
    url = host.serve("/feed", rss(OLD))
    configure(site, url, joined=0 if order == "joined last" else 2).run("run")
    host.serve("/feed", rss(post("Backdated", 1), OLD))
    for _ in range(2):
        site = checkout(site, new_site) if order == "fresh checkouts" else site
        site.run("run", "--force")
    configure(site, url).run("backfill")
    site.run("build")
    assert states(site) == ["missed", "missed", "posted"]
    why = site.run("why", "https://blog.example/backdated/").stdout
    assert "arrived late" in why
    assert f"counts for the week of {START}" in why
    assert "arrived late" in site.run("week", "last").stdout
    for page in ("members/ada", f"weeks/{LAST_WEEK}", f"weeks/{START}"):
        text = site.read(f"public/{page}/index.html")
        assert ("arrived late" in text, "missed" in text.lower()) == (True, False)


def test_an_import_repairs_a_miss_even_if_the_feed_brought_the_post_first(site, host, tmp_path):
    url = host.serve("/feed", rss(OLD))
    configure(site, url).sync()
    (tmp_path / "export.xml").write_text(feed := rss(post("Backdated", 1), OLD))
    host.serve("/feed", feed)
    site.sync()
    site.run("import", tmp_path / "export.xml", "--source", url)
    assert states(site) == ["missed", "posted", "due"]


@pytest.mark.any_database
def test_a_streak_of_nothing_is_public_only_where_misses_are(site, host):
    url = host.serve("/feed", rss(post("Radio", 2), OLD))
    for named in (False, True):
        configure(site, url, community=COMMUNITY | {"name_missed": named}).run("run")
        pages = (site.read(f"public/{page}/index.html") for page in ("members", "members/ada"))
        assert [("Streak" in p, "Streak: 0 weeks" in p) for p in pages] == [(named, named)] * 2


def test_last_weeks_summary_has_titles_links_and_streaks_and_rings_nobody(site, host):
    rude = post(
        "x",
        1,
        title="@everyone [see](https://spam.example) *now*",
        link="https://blog.example/a_(b)/@here",
    )
    configure(site, host.serve("/feed", rss(post("Today", 0), rude, post("Beans", 2), OLD))).sync()
    assert site.json("week", "last")["start"] == str(LAST_WEEK)
    assert site.run("week", "last", "--markdown").stdout.splitlines()[2:] == [
        "- Posted (1 of 1): Ada",
        "",
        "**Ada** (streak: 2 weeks)",
        "- [@\u200beveryone \\[see\\](https:\u200b//spam.example) \\*now\\*]"
        "(https://blog.example/a_%28b%29/%40here)",
    ]


def test_only_an_excuse_that_exists_can_be_taken_back(site, host):
    configure(site, host.serve("/feed", rss(OLD))).sync()
    assert "Ada has no excuse" in site.run("excuse", "Ada", "--undo", status=1).stderr
    site.run("excuse", "Ada", "last")
    assert states(site) == ["missed", "excused", "due"]
    undone = site.run("excuse", "Ada", weeks_ago(2).date(), START, "--undo").stdout
    assert undone == f"Ada is no longer excused from {LAST_WEEK} to {START - timedelta(days=1)}.\n"
    site.run("excuse", "Ada", "last", "--undo", status=1)
    assert states(site) == ["missed", "missed", "due"]
