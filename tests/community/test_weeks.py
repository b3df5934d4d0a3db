import csv
import shutil
from datetime import timedelta

from support.community import COMMUNITY, NOW, START, weeks_ago
from support.feeds import item, prose, rss
from support.hosts import Reply


def community(site, sources, **settings):
    members = [{"name": name, "joined": START - timedelta(weeks=2)} for name in sources]
    tables = ({"url": url, "member": name} for name, url in sources.items())
    return site.configure(*tables, member=members, **{"community": COMMUNITY} | settings)


def week(site, back=0):
    answer = site.json("week", weeks_ago(back).date())
    return {m["name"]: (m["state"], m["posts"], m["streak"]) for m in answer["members"]}


def blog(*weeks):
    return rss(*(item(f"Post {n}", weeks_ago(n)) for n in weeks))


def test_an_outage_is_never_a_miss_and_resolves_by_itself(site, host):
    sources = {
        "Ada": host.serve("/a", blog(0, 1, 2)),
        "Bo": host.serve("/b", rss(item("Old", weeks_ago(9)))),
        "Cy": host.serve("/c", Reply(status=500)),
        "Di": host.serve("/d", rss(item("Undated", None))),
    }
    community(site, sources).sync()
    answer = site.json("week")
    assert (answer["start"], answer["end"]) == (str(START), str(START + timedelta(days=6)))
    assert week(site) == {
        "Ada": ("posted", 1, 3),
        "Bo": ("due", 0, 0),
        "Cy": ("due", 0, 0),
        "Di": ("due", 0, 0),
    }
    assert [state for state, _, _ in week(site, 1).values()] == [
        "posted",
        "missed",
        "unknown",
        "unknown",
    ]
    assert week(site, 3) == {}

    host.serve("/c", rss(item("During", weeks_ago(1)), item("Before", weeks_ago(9))))
    host.serve("/b", rss(item("Backdated", weeks_ago(1)), item("Old", weeks_ago(9))))
    site.sync()
    assert (week(site, 1)["Cy"], week(site, 2)["Cy"][0]) == (("posted", 1, 1), "missed")
    assert (week(site, 1)["Bo"][0], week(site)["Bo"][0]) == ("missed", "posted")
    assert [(m["name"], m["active"]) for m in site.json("members")][-2:] == [
        ("Cy", True),
        ("Di", False),
    ]


def test_a_post_merged_under_anothers_counts_and_shows_on_the_members_page(site, host):
    def copy(name, weeks):
        return host.serve(
            f"/{name}",
            rss(item("Radio", weeks_ago(weeks), link=f"/{name}/r", description=prose("x"))),
        )

    community(site, {"Ada": copy("a", 1), "Bo": copy("b", 0)}).run("run")
    assert (week(site, 1)["Ada"][0], week(site)["Bo"][0]) == ("posted", "posted")
    for page in ("members/bo/index.html", "members/bo/feed.xml", f"weeks/{START}/index.html"):
        assert "Radio" in site.read(f"public/{page}")


def test_misses_are_named_in_public_only_by_choice(site, host):
    sources = {"Ada": host.serve("/a", blog(1, 9)), "Bo": host.serve("/b", blog(9))}
    for named in (False, True):
        community(site, sources, community=COMMUNITY | {"name_missed": named}).run("run")
        pages = b"".join(
            data for name, data in site.files("public").items() if name.endswith("index.html")
        )
        chat = site.run("week", weeks_ago(1).date(), "--markdown").stdout
        assert (b"missed" in pages.lower(), "Bo" in chat, "Posted (1 of 2): Ada" in chat) == (
            named,
            named,
            True,
        )


def test_the_grid_and_the_spreadsheet_hold_names_as_text(site, host):
    community(site, {'=HYPERLINK("x"), Ada': host.serve("/a", blog(0, 2, 9))}).sync()
    assert "Ada   #x#  streak 1" in site.run("week", "--weeks", 4).stdout
    rows = list(csv.DictReader(site.run("week", "--weeks", 4, "--csv").stdout.splitlines()))
    assert [row["state"] for row in rows] == ["posted", "missed", "posted"]
    assert rows[0]["name"] == '\'=HYPERLINK("x"), Ada'
    assert "2026-01-31" in site.run("week", "last week", status=2).stderr


def test_excuses_misses_and_join_dates_survive_a_fresh_checkout(site, new_site, host):
    community(site, {"Ada": host.serve("/a", blog(9))}, outputs=["archive"]).sync()
    site.run("excuse", "ada", weeks_ago(1).date(), NOW.date())
    site.run("excuse", "ada", "--undo")
    assert "no member" in site.run("excuse", "nobody", status=1).stderr
    site.run("build")
    fresh = new_site().configure({"url": f"{host.base}/a", "member": "Ada"}, community=COMMUNITY)
    shutil.copytree(site.path / "archive", fresh.path / "archive")
    host.serve("/a", blog(2, 9))
    fresh.sync()
    assert [week(fresh, back)["Ada"][0] for back in (2, 1, 0)] == ["missed", "excused", "due"]


def test_a_feed_that_is_cut_off_and_a_blog_that_is_removed_cause_no_miss(site, host):
    whole = blog(9, 2, 1)
    cut = host.serve("/a", whole[: whole.index("Post 2")])
    quiet, retired = host.serve("/b", blog(8)), host.serve("/c", rss(item("Mine", weeks_ago(1))))
    community(site, {"A B": cut, "A-B": quiet})
    site.run("add", retired, "--member", "A-B"), site.sync()
    site.run("remove", retired)
    assert [state for state, _, _ in week(site, 1).values()] == ["unknown", "posted"]
    host.serve("/a", whole)
    site.sync()
    site.run("excuse", "A-B", weeks_ago(2).date())
    assert [state for state, _, _ in week(site, 2).values()] == ["posted", "excused"]
