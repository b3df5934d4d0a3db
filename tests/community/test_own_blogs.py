"""Members move, check and remove their own blogs."""

import pytest

from support.changes import (
    PROMPTLY,
    add_typo,
    edit,
    leave,
    post,
    published,
    pull,
    remove_blog_on_the_web,
    says,
    stop,
)
from support.community import open_community, weeks_ago
from support.feeds import rss
from support.hosts import Reply, redirect
from support.sites import eventually

TITLES = ("Radio", "Valves", "Aerials", "Solder", "Morse")
OUTPUTS = ["site", "markdown", "archive"]


def weekly(*titles, home="old.example", title="Ada's blog"):
    """A post a week, the first of them in this one."""
    return rss(*(post(name, weeks_ago(n), home) for n, name in enumerate(titles)), title=title)


def with_ada(site, url, *others, **settings):
    """Returns the server and Ada, whose blog the settings name, once it has been read."""
    member = [{"name": "Ada", "joined": weeks_ago(4).date()}]
    source = {"url": url, "member": "Ada"}
    server = open_community(site, source, *others, member=member, outputs=OUTPUTS, **settings)
    eventually(lambda: server.shows("Radio"))
    return server, server.join("Ada", "--member", "Ada")


def move(visitor, address):
    return visitor.post(visitor.get("accounts/").link("has moved"), address=address)


def check(visitor):
    home = visitor.get("accounts/")
    return visitor.post(next(action for action in home.actions if "check" in action))


def identities(site):
    return [(one["id"], one["title"], one["state"]) for one in site.json("posts", "--all")]


def on_a_phone(browser, visitor):
    context = browser.new_context(viewport={"width": 360, "height": 740}, java_script_enabled=False)
    cookies = visitor.cookies.items()
    context.add_cookies([{"name": k, "value": v, "url": visitor.base} for k, v in cookies])
    page = context.new_page()
    page.goto(f"{visitor.base}accounts/")
    return page


def test_a_member_checks_moves_and_removes_a_blog(site, new_host, browser):
    old, new = new_host(), new_host()
    server, ada = with_ada(site, old.serve("/feed", weekly(*TITLES)))
    site.run("hide", "solder")
    before, pages = (
        identities(site),
        set(site.files("public/posts")) - {"public/posts/solder/index.html"},
    )
    [member] = site.json("members")
    old.serve("/feed", Reply(status=410))
    site.sync(status=1)

    page = on_a_phone(browser, ada)
    assert "we have stopped asking for it" in page.inner_text("main")
    page.get_by_role("button", name="Check now").click()
    assert "could not be read: HTTP 410" in page.inner_text(".notice.error")
    eventually(lambda: server.shows("Its feed is gone", "status/"), PROMPTLY)
    old.serve("/feed", weekly(*TITLES))
    page.get_by_role("link", name="Ada's blog").click()
    blog_page = page.url
    page.get_by_role("button", name="Check now").click()
    assert "was read just now, and had no new post" in page.inner_text(".notice")
    assert page.url == blog_page
    eventually(lambda: not server.shows("Its feed is gone", "status/"), PROMPTLY)

    old.serve("/feed", Reply(status=404))
    page.get_by_role("button", name="Check now").click()
    assert "There is no feed at its address" in page.inner_text("main")
    page.get_by_role("link", name="My blog has moved").click()
    page.get_by_label("Its new address").fill(f"{new.base}/nothing")
    page.get_by_role("button", name="Move it").click()
    assert "No feed could be read there" in page.inner_text(".errorlist")
    address = new.serve("/feed", weekly(*TITLES[:2], home="new.example"))
    page.get_by_label("Its new address").fill(address)
    page.get_by_role("button", name="Move it").click()
    assert f"has moved to {address}" in page.inner_text(".notice")
    assert page.url == blog_page
    eventually(lambda: b"new.example/radio" in server.visitor().get("posts/radio/").body, PROMPTLY)
    assert identities(site) == before
    assert pages <= set(site.files("public/posts"))
    assert site.json("members") == [member | {"blogs": [address]}]

    page.get_by_role("link", name="Remove this blog").click()
    assert "its 5 posts leave the site" in page.inner_text("main")
    page.get_by_role("link", name="Cancel").click()
    assert site.feed()["state"] == "ok"
    page.get_by_role("link", name="Remove this blog").click()
    page.get_by_role("button", name="Remove it").click()
    assert "No blog yet" in page.inner_text("main")
    eventually(lambda: not server.shows("Radio"), PROMPTLY)
    assert "[[source]]" not in site.read("feedloom.toml")


def test_an_organiser_approves_a_move_and_is_asked_before_erasing(site, new_host, browser):
    old, new = new_host(), new_host()
    server = open_community(site)
    ada, olga = server.join("Ada"), server.join("Olga", "--organiser")
    ada.submit(first := old.serve("/feed", weekly(*TITLES)))
    site.run("approve", "Ada")
    address = new.serve(
        "/feed", rss(post("Oscillators", weeks_ago(0), "new.example"), title="Anew")
    )
    assert "waits for an organiser" in move(ada, address).text
    member = on_a_phone(browser, ada)
    member.get_by_role("link", name="Withdraw").click()
    assert f"Your blog stays at {first}" in member.inner_text("main")
    assert len(site.json("approve")) == 1
    member.get_by_role("button", name="Withdraw it").click()
    assert site.json("approve") == []

    move(ada, address)
    move(ada, address)
    [waiting] = site.json("approve")
    assert f"a move from {first}" in waiting["reason"]
    site.run("run", "--force")
    assert published(site, "Oscillators") == published(site, new.base) == []
    page = on_a_phone(browser, olga)
    page.get_by_role("link", name="Queue").click()
    assert f"a move from {first}" in page.inner_text(".card")
    page.get_by_role("button", name="Approve").click()
    eventually(lambda: server.shows("Oscillators"), PROMPTLY)
    assert (site.feed()["url"], site.feed()["state"]) == (address, "ok")
    assert sorted(site.titles()) == sorted(("Oscillators", *TITLES))

    [(number,)] = site.sql("SELECT id FROM store_member WHERE name = 'Ada'")
    for action in ("remove", "erase"):
        page.goto(f"{server.url}accounts/organise/people/{number}/{action}/")
        assert "Anew, with its 6 posts" in page.inner_text("main")
    assert len(site.titles()) == 6
    page.get_by_role("button", name="Erase them").click()
    assert "Ada is erased" in page.inner_text(".notice")
    assert site.json("feeds") == []


@pytest.mark.slow
def test_a_move_outlasts_the_file_a_fresh_checkout_and_a_restore(
    site, new_site, new_host, tmp_path
):
    old, new = new_host(), new_host()
    first = old.serve("/feed", weekly(*TITLES))
    server, ada = with_ada(site, first)
    site.run("backup", tmp_path / "older.sqlite3")
    stale = pull(new_site(), site)
    stale.run("run")
    mend = add_typo(site)
    address = new.serve("/feed", weekly(*TITLES[:2], home="new.example"))
    assert "has moved to" in move(ada, address).text
    mend()
    stop(server.process)
    before, asked = identities(site), len(old.requests)

    def assert_moved(copy):
        copy.run("run", "--force")
        assert [(s["url"], s["state"]) for s in copy.json("feeds") if s["posts"]] == [
            (address, "ok")
        ]
        assert identities(copy) == before
        assert len(old.requests) == asked

    assert "already" in site.run("add", address, "--name", "Sparks").stdout
    assert site.read("feedloom.toml").count("[[source]]") == 1
    assert_moved(site)
    assert_moved(pull(new_site(), site))
    assert_moved(pull(stale, site))
    edit(site, first, f"{new.base}/typo")
    site.run("build")
    edit(site, f"{new.base}/typo", first)
    assert_moved(site)
    site.run("restore", tmp_path / "older.sqlite3", "--yes")
    assert_moved(site)
    for now, then in ((first, address), (address, first)):
        edit(site, now, then)
        assert_moved(site)

    third = new.serve("/third", weekly(*TITLES[:2], home="third.example"))
    edit(site, first, third)
    site.run("run")
    assert [s["url"] for s in site.json("feeds") if s["posts"]] == [third]


@pytest.mark.slow
def test_a_moved_blog_is_trusted_as_a_submitted_one(site, new_site, new_host):
    old, allowed, private = (new_host(f"127.0.0.{number}") for number in (1, 2, 3))
    site.env["FEEDLOOM_SECRET_KEY_OF_ADA"] = "hushhush"
    old.serve("/feed?key=hushhush", weekly(*TITLES))
    first = old.base + "/feed?key=${FEEDLOOM_SECRET_KEY_OF_ADA}"
    _, ada = with_ada(site, first, community={"allow_networks": ["127.0.0.2/32"]})
    hidden = private.serve("/feed", weekly(*TITLES))
    assert "private address" in move(ada, allowed.serve("/hop", redirect(302, hidden))).errors
    assert "token" in move(ada, first.replace(old.base, allowed.base)).errors
    assert "has moved to" in move(ada, allowed.serve("/feed", weekly(*TITLES))).text
    site.run("build")
    allowed.serve("/feed", redirect(302, hidden))
    for copy in (site, pull(new_site(), site)):
        copy.sync(status=1)
        assert "community.allow_networks" in copy.feed()["error"]
    assert not private.requests
    assert "hushhush" not in str(allowed.requests)

    leave(ada)
    site.run("build")
    assert published(site, allowed.base) == []


@pytest.mark.slow
def test_a_move_takes_no_blog_publishes_no_spam_and_needs_approval_under_a_hold(site, new_host):
    old, new = new_host(), new_host()
    bos = {"url": new.serve("/bo", weekly("Bread", "Cake", title="Bo's")), "member": "Bo"}
    server, ada = with_ada(site, first := old.serve("/feed", weekly(*TITLES)), bos)
    assert "here already" in move(ada, bos["url"]).errors
    assert "here already" in move(ada, new.serve("/copy", weekly("Bread", "Cake"))).errors
    assert "we read already" in move(ada, first).errors
    for title, count in (("Casino", 1), ("Ada's blog", 3)):
        spam = weekly("Radio", *(f"Casino {n}" for n in range(count)), title=title)
        assert "waits for an organiser" in move(ada, new.serve("/spam", spam)).text
    site.run("run", "--force")
    assert published(site, "Casino") == published(site, "/spam") == []
    site.run("approve", "--reject", "Ada")

    old.serve("/feed", weekly("Casino night", title="Casino"))
    assert "It is held" in check(ada).text
    address = new.serve("/feed", weekly(*TITLES))
    assert "waits for an organiser" in move(ada, address).text
    assert sorted(one["state"] for one in site.json("approve")) == ["held", "pending"]
    site.run("approve", "--reject", first)
    asked = len(old.requests)
    page = check(ada)
    assert "an organiser stopped it" in page.errors
    assert "ask an organiser to resume it" in page.text
    assert len(old.requests) == asked
    site.run("approve", "ada@example.org")
    assert [row["state"] for row in site.json("feeds")] == ["ok", "ok"]
    site.run("run", "--force")
    assert published(site, "Casino") == []
    assert not server.err.having("Traceback")


@pytest.mark.slow
@pytest.mark.any_database
def test_checks_are_limited_and_rejected_submissions_are_not_counted(site, host):
    server, ada = with_ada(
        site, host.serve("/feed", weekly(*TITLES)), community={"blogs_per_member": 1}
    )
    ada.submit(host.serve("/one", weekly("One", title="One")))
    second = host.serve("/two", weekly("Two", title="Two"))
    assert "as many blogs" in ada.submit(second).errors
    site.run("approve", "--reject", "Ada")
    assert "is submitted" in ada.submit(second).text

    host.serve(
        "/feed",
        rss(
            post("News", weeks_ago(0)),
            post("Valves", weeks_ago(1), "old.example"),
            title="Ada's blog",
        ),
    )
    assert "had 1 new post" in check(ada).text
    eventually(lambda: server.shows("News"), PROMPTLY)
    host.serve("/feed", Reply(status=429, headers={"Retry-After": "3600"}))
    assert "HTTP 429" in check(ada).errors
    asked = len(host.requests)
    answers = [check(ada).errors for _ in range(9)]
    assert "was not read: its server has asked for a pause" in answers[0]
    assert "too many times" in answers[-1]
    assert len(host.requests) == asked


@pytest.mark.slow
def test_posts_at_the_new_address_repair_the_weeks_that_the_old_feed_lacked(site, host):
    posts = [post(name, weeks_ago(n)) for n, name in enumerate(reversed(TITLES))]
    _, ada = with_ada(site, host.serve("/old", rss(*posts[3:])))
    site.sync()
    assert site.json("members")[0]["streak"] == 0
    assert "had 3 new posts" in move(ada, host.serve("/new", rss(*posts))).text
    assert site.json("members")[0]["streak"] == 5


@pytest.mark.slow
@pytest.mark.any_database
def test_an_organiser_moves_a_blog_at_once_and_returns_to_its_owner(site, host):
    server, ada = with_ada(site, host.serve("/old", weekly(*TITLES)))
    olga = server.join("Olga", "--organiser")
    person = olga.get(olga.get("accounts/organise/people/").link("Ada"))
    address = host.serve(
        "/new", weekly("Radio", "Valves", "Oscillators", "Coils", "Fuses", title="Anew")
    )
    assert olga.post(person.link("has moved"), address=address).url == person.url
    assert site.feed()["url"] == address
    assert "pending" not in [one["state"] for one in site.json("approve")]

    blog_page = ada.get("accounts/").link("Anew").partition("?")[0]
    assert ada.post(f"{blog_page}check/", next="//127.0.0.3/").url == f"{server.url}accounts/"


def test_remove_keeps_the_member_whose_only_blog_it_was(site, host):
    site.configure(title="Planet")
    url = host.serve("/feed", weekly("Radio"))
    site.run("add", url, "--member", "Ada")
    assert says(site.run("remove", url), "Ada", "stays a member")
    assert [(m["name"], m["blogs"]) for m in site.json("members")] == [("Ada", [])]
    site.run("add", url, "--member", "Ada")
    site.run("remove", url)
    assert site.read("feedloom.toml").count("Ada") == 1
    site.configure(title="Planet")
    assert site.json("members") == []


@pytest.mark.slow
@pytest.mark.any_database
def test_a_member_who_removes_their_only_blog_stays_one(site, host):
    server = open_community(site, {"url": host.serve("/feed", weekly("Radio")), "member": "Ada"})
    eventually(lambda: server.shows("Radio"))
    remove_blog_on_the_web(server.join("Ada", "--member", "Ada"), "Ada's blog")
    site.run("build")
    assert [(m["name"], m["blogs"]) for m in site.json("members")] == [("Ada", [])]
