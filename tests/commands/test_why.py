from support.feeds import item, prose, rss
from support.hosts import Reply

RADIO, COPY = "https://blog.example/radio/", "https://team.example/radio"


def planet(site, host):
    ada = rss(item("Radio", description=prose("x")), item("Buy", category="ads"), title="Ada")
    team = rss(item("Radio", 2, description=prose("x"), link=COPY), title="Team")
    rules = [{"rule": "tag", "value": "ads"}]
    site.configure(
        host.serve("/a", ada), host.serve("/b", team), exclude=rules, url="planet.example"
    ).sync()


def why(site, url):
    answer = site.json("why", url)
    return f"{answer['state']}: {answer['reason']}"


def test_why_tells_a_posts_story(site, host):
    planet(site, host)
    story = why(site, "http://www.blog.example/radio?utm_source=x")
    assert all(
        part in story for part in ("shown: ", f"{host.base}/a", "2025-03-01T10:00:00Z", COPY)
    )
    assert why(site, "https://planet.example/posts/radio/") == story
    assert all(part in why(site, COPY) for part in ("duplicate: ", "the same text", RADIO))
    assert all(part in why(site, "blog.example/buy") for part in ("filtered: ", 'tag "ads"'))


def test_why_knows_a_post_by_a_link_that_it_had(site, host):
    site.configure(host.serve("/a", rss(item("Radio")))).sync()
    host.serve("/a", rss(item("Radio", link="https://blog.example/moved")))
    site.sync()
    assert why(site, RADIO).startswith("shown")


def test_for_an_unseen_post_why_names_the_likely_source_and_its_state(site, host):
    ada = host.serve("/a", rss(item("One", link="https://shared.example/ada/1"), title="Ada"))
    bo = host.serve("/b", rss(item("Two", link="https://shared.example/bo/2"), title="Bo"))
    site.configure(ada, bo).sync()
    host.serve("/b", Reply(status=500))
    site.sync()
    assert all(
        part in why(site, "shared.example/bo/3") for part in ("unseen: ", "Bo", "failing", "500")
    )
    assert "Ada" in why(site, "shared.example/ada/3")
    assert "No source is on other.example" in why(site, "https://other.example/")


def test_hiding_takes_the_copies_along_and_lasts_through_edits(site, host):
    planet(site, host)
    site.run("hide", RADIO)
    host.serve("/a", rss(item("Radio", guid="new", description=prose("x") + " PS"), title="Ada"))
    site.run("run", "--force")
    assert (site.titles(), site.titles("browse")) == ([], [])
    assert not any(b"x1 " in data for data in site.files().values())
    assert why(site, COPY).startswith("hidden: ")

    site.run("unhide", RADIO)
    site.sync()
    assert [post["url"] for post in site.json("posts")] == [RADIO]


def test_hiding_a_copy_leaves_the_original(site, host):
    planet(site, host)
    site.run("hide", COPY)
    assert [post["url"] for post in site.json("posts")] == [RADIO]


def test_hide_refuses_a_link_that_names_no_post_or_several(site, host):
    site.configure(host.serve("/a", rss(item("One", link=RADIO), item("Two", link=RADIO)))).sync()
    assert "no post" in site.run("hide", COPY, status=1).stderr
    assert "give an id" in site.run("hide", RADIO, status=1).stderr
    assert len(site.titles()) == 2
