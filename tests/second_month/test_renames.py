"""A member's name is a label: changing it loses no page, week, excuse or account."""

from datetime import timedelta

import pytest

from support.changes import edit, leave, members_blog, published, pull, says, sign_in, stop
from support.community import COMMUNITY, START, open_community, weeks_ago
from support.feeds import item, rss
from support.outcomes import EVERYTHING
from support.serving import Server
from support.sites import eventually

HOLIDAY = weeks_ago(1).date()


@pytest.fixture
def di(site, host):
    """Di joined three weeks ago, and wrote in each week but the last, for which she is excused."""
    feed = rss(*(item(f"Post {n}", weeks_ago(n)) for n in (0, 2, 3, 4)))
    source = {"url": host.serve("/feed", feed), "member": "Di"}
    member = {"name": "Di", "joined": START - timedelta(weeks=3)}
    site.configure(source, member=[member], community=COMMUNITY, **EVERYTHING).run("sync")
    site.run("excuse", "Di", HOLIDAY)
    site.run("build")
    return source


def slugs(site):
    return {member["name"]: member["slug"] for member in site.json("members")}


def week(site, *day):
    return {member["name"]: member["state"] for member in site.json("week", *day)["members"]}


def assert_di_is_now(name, site):
    assert week(site, HOLIDAY) == {name: "excused"}
    assert [(m["name"], m["slug"], m["streak"]) for m in site.json("members")] == [(name, "di", 3)]
    assert name in site.read("public/members/di/index.html")


def test_a_renamed_member_keeps_her_page_streak_and_excuse(site, di):
    edit(site, '"Di"', '"Diana"')
    result = site.run("run")
    assert_di_is_now("Diana", site)
    assert says(result, "Di", "Diana")
    assert not says(site.run("run"), "Di", "Diana")


def test_a_member_whom_only_a_source_names_can_be_renamed(site, ada):
    site.configure(ada, community=COMMUNITY).run("run")
    site.run("excuse", "Ada")
    edit(site, '"Ada"', '"Adaeze"')
    site.run("run")
    assert (slugs(site), week(site)) == ({"Adaeze": "ada"}, {"Adaeze": "excused"})


def test_a_member_can_be_renamed_again_and_back(site, di):
    for old, new in (("Di", "Diana"), ("Diana", "Lady D"), ("Lady D", "Di")):
        edit(site, f'"{old}"', f'"{new}"')
        site.run("run")
        assert_di_is_now(new, site)


def test_a_rename_that_a_fresh_checkout_sees_first_reaches_every_machine(site, new_site, di):
    edit(site, '"Di"', '"Diana"')
    today = pull(new_site(), site)
    today.run("run")
    assert_di_is_now("Diana", today)
    for machine in (new_site(), site):
        pull(machine, today).run("run")
        assert_di_is_now("Diana", machine)


def test_a_renamed_member_keeps_her_account(site, di):
    server = Server(site, "--preview")
    visitor = server.join("Di", "--member", "Di")
    edit(site, '"Di"', '"Diana"')
    eventually(lambda: server.shows("Diana", "members/"))
    for one in (visitor, sign_in(server, "Di")):
        assert "Post 0" in one.get("accounts/").text


def test_a_renamed_member_who_leaves_has_her_posts_erased(site, ada, zelda):
    server = open_community(site, ada, zelda, **EVERYTHING)
    visitor = server.join("Zelda", "--member", "Zelda")
    edit(site, '"Zelda"', '"Griselda"')
    eventually(lambda: server.shows("Griselda", "members/") and server.shows("Zither"))
    leave(visitor)
    stop(server.process)
    site.run("run")
    assert site.titles("posts", "--all") == ["Regret", "Radio"]
    assert published(site, "Zither") == published(site, "Griselda") == []


def test_formerly_renames_a_member_who_has_no_blog(site, ada):
    site.configure(ada, member=[{"name": "Di"}], community=COMMUNITY).run("excuse", "Di")
    site.configure(ada, member=[{"name": "Diana", "formerly": ["Di"]}], community=COMMUNITY)
    site.run("run")
    assert (slugs(site), week(site)["Diana"]) == ({"Ada": "ada", "Diana": "di"}, "excused")


def test_formerly_merges_two_people(site, new_site, host, di):
    second = members_blog(host, "Diana", "Dahlias")
    settings = {"community": COMMUNITY, **EVERYTHING}
    member = {"name": "Di", "joined": START - timedelta(weeks=3)}
    site.configure(di, second, member=[member], **settings).run("run")
    assert slugs(site).keys() == {"Di", "Diana"}

    member |= {"name": "Diana", "formerly": ["Di"]}
    site.configure(di | {"member": "Diana"}, second, member=[member], **settings).run("run")
    for machine in (site, pull(new_site(), site)):
        [diana] = machine.json("members")
        assert sorted(diana["blogs"]) == sorted([di["url"], second["url"]])
        assert week(machine, HOLIDAY) == {"Diana": "excused"}


def test_giving_a_blog_to_another_member_is_no_rename(site, ada, zelda):
    site.configure(ada, zelda, community=COMMUNITY).run("excuse", "Zelda")
    edit(site, '"Zelda"', '"Ada"')
    site.run("run")
    assert (slugs(site), week(site)) == ({"Ada": "ada"}, {"Ada": "due"})


def test_giving_away_one_of_two_blogs_is_no_rename(site, ada, zelda):
    site.configure(ada, zelda | {"member": "Ada"}, community=COMMUNITY).run("excuse", "Ada")
    site.configure(ada, zelda, community=COMMUNITY).run("run")
    assert slugs(site) == {"Ada": "ada", "Zelda": "zelda"}
    assert week(site) == {"Ada": "excused", "Zelda": "due"}
