"""Changes that come together, and changes that only look like others."""

import shutil

import pytest

from support.changes import add_typo, blog, edit, having, leave, post, published, pull, says
from support.community import open_community
from support.feeds import prose, rss
from support.hosts import Reply
from support.outcomes import EVERYTHING
from support.pages import Pages

TITLES = ("Radio", "Regret", "Canal")
RETRACTED = "I was wrong, and have taken this down..."


@pytest.fixture
def old(host):
    return {"url": host.serve("/old", blog("Di", *TITLES)), "member": "Di"}


def moved(host, *titles):
    return host.serve("/new", blog("Di", *titles or TITLES, home="new.example"))


def slugs(site):
    return sorted(post["slug"] for post in site.json("posts"))


def test_a_group_blog_with_one_of_her_posts_is_not_her_blog(site, host, old):
    site.configure(old).sync()
    items = (post("Radio", home="di.example"), post("Ours", 5), post("Also ours", 6))
    site.configure({"url": host.serve("/group", rss(*items, title="Group")), "member": "Cy"}).sync()
    assert sorted(site.titles()) == ["Also ours", "Ours", "Radio"]
    assert [member["slug"] for member in site.json("members")] == ["cy"]


def test_a_move_and_a_rename_in_one_edit_are_both_told(site, host, old):
    site.configure(old).sync()
    result = site.configure({"url": moved(host), "member": "Diana"}).run("sync")
    assert says(result, "Renamed Di to Diana", "is the blog that was at")
    assert not says(result, "Unlisted")


@pytest.mark.parametrize("way", ["by way of a typo", "by adding first"])
def test_a_blog_that_moves_in_two_edits_keeps_its_addresses(site, host, old, way):
    site.configure(old).sync()
    new = old | {"url": moved(host, "Radio", "Newer", "Newest", "Latest")}
    between = [old, new] if way == "by adding first" else [old | {"url": f"{host.base}/typo"}]
    site.configure(*between).start_warm("sync").communicate()
    site.configure(new).sync()
    assert slugs(site) == ["canal", "latest", "newer", "newest", "radio", "regret"]


def test_a_blog_that_gives_only_summaries_at_its_new_address_is_the_same(site, host, old):
    site.configure(old).sync()
    before = site.json("posts")
    site.configure(
        old | {"url": host.serve("/new", blog("Di", *TITLES, home="new.example", words=9))}
    )
    site.sync()
    assert [(p["id"], p["html"]) for p in site.json("posts")] == [
        (p["id"], p["html"]) for p in before
    ]


def test_a_hidden_post_stays_hidden_when_its_blog_is_added_under_a_new_name(site, host, old):
    site.configure(old).sync()
    site.run("hide", "regret")
    site.run("add", moved(host), "--member", "Diana")
    site.run("remove", old["url"])
    assert sorted(site.titles()) == ["Canal", "Radio"]


def test_remove_outlasts_an_earlier_file_but_not_a_new_edit(site, old, zelda):
    site.configure(old, zelda).sync()
    site.run("remove", old["url"])
    assert says(site.configure(old, zelda).run("build"), "stays off the site")
    assert published(site, "Radio") == []

    site.configure(zelda).run("build")
    assert says(site.configure(zelda, old).run("build"), "on the site again")
    assert published(site, "Radio")


def test_a_source_taken_out_by_hand_is_not_deployed_by_a_stale_machine(
    new_site, tmp_path, old, zelda
):
    target = Pages(tmp_path / "remote.git")
    laptop = new_site().configure(old, zelda, deploy=target.settings, **EVERYTHING)
    laptop.run("run")
    other = pull(new_site(), laptop).configure(zelda, deploy=target.settings, **EVERYTHING)
    other.run("run")
    assert says(laptop.run("run"), "stays off the site")
    assert having("Radio", target.files()) == []

    other.configure(old, zelda, deploy=target.settings, **EVERYTHING).run("run")
    laptop.run("run")
    assert having("Radio", target.files())


def test_a_restore_brings_back_sources_that_the_file_had_lost(site, old, zelda, tmp_path):
    site.configure(old, zelda, **EVERYTHING).run("run")
    site.run("backup", tmp_path / "backup")
    site.configure(zelda, **EVERYTHING).run("run")
    site.run("restore", tmp_path / "backup", "--yes")
    site.run("build")
    assert "Radio" in site.titles()


@pytest.mark.parametrize("command", ["build", "run"])
def test_a_typo_in_the_file_does_not_keep_a_hidden_post_up(site, old, command):
    site.configure(old).run("run")
    add_typo(site)
    assert not says(site.run(command, status=1), "Built")
    site.run("hide", "regret")
    assert says(site.run(command, status=1), "not valid TOML")
    assert published(site, "Regret") == []


def test_hide_does_not_apply_a_half_saved_file(site, old, zelda):
    site.configure(old, zelda, title="Ours").sync()
    whole = site.read("feedloom.toml")
    site.settings_file.write_text(whole.partition("[[source]]")[0])
    assert says(site.run("hide", "regret"), "half saved")
    site.settings_file.write_text(whole)
    assert not says(site.run("build"), "on the site again")


def test_a_copy_of_the_home_folder_is_a_guest(new_site, old, zelda):
    site, copy = new_site("postgres").configure(old), new_site("sqlite")
    site.sync()
    shutil.copytree(site.path, copy.path, dirs_exist_ok=True)
    copy.env["FEEDLOOM_DATABASE_URL"] = site.database_url
    site.run("add", zelda["url"])
    assert says(copy.run("sync"), "Another folder")
    assert [source["listed"] for source in copy.json("feeds")] == [True, True]


@pytest.mark.parametrize("history", ["summaries", "two at once"])
def test_the_site_follows_a_retraction_whatever_the_feed_did_before(site, host, old, history):
    site.configure(old).sync()
    if history == "summaries":
        host.serve("/old", blog("Di", *TITLES, words=9))
        site.sync()
    cut = TITLES[:1] if history == "summaries" else TITLES[:2]
    texts = {title: RETRACTED if title in cut else prose(title.lower()) for title in TITLES}
    items = (post(t, day, "di.example", description=texts[t]) for day, t in enumerate(TITLES, 1))
    host.serve("/old", rss(*items, title="Di's blog"))
    site.sync()
    assert {post["title"]: post["html"] for post in site.json("posts")} == {
        title: f"<p>{text}</p>" for title, text in texts.items()
    }


@pytest.mark.slow
def test_she_stays_gone_if_she_leaves_before_her_new_address_answers(site, host, old):
    server = open_community(site, old)
    server.out.wait_for("next run")
    di = server.join("Di", "--member", "Di")
    site.configure({"url": host.serve("/new", Reply(status=503)), "member": "Diana"}).run("build")
    leave(di)
    moved(host)
    assert says(site.run("run", "--force"), "stays off the site")
    assert site.titles() == []


@pytest.mark.slow
def test_a_post_stays_hidden_through_a_move_a_departure_and_a_return(site, host, old):
    server = open_community(site, old)
    server.out.wait_for("next run")
    di = server.join("Di", "--member", "Di")
    site.run("hide", "regret")
    edit(site, old["url"], new := moved(host))
    site.sync()
    leave(di)
    assert not says(site.run("add", new, "--member", "Di"), "stays off the site")
    assert sorted(site.titles()) == ["Canal", "Radio"]
