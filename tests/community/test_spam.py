"""No spam is ever public: not by a takeover, a stale card, a second approval or a churning feed."""

import pytest

from support.changes import pull
from support.community import NOW, blog_of, open_community, weeks_ago
from support.feeds import item, rss
from support.serving import PASSWORD
from support.sites import eventually

EVERYTHING = {"outputs": ["site", "markdown", "archive"]}
OWN = [item(f"Radio {n}", weeks_ago(n)) for n in range(5)]
TITLE = "Ada's blog"


def spam(number):
    return [item(f"Casino {n}", NOW) for n in range(number)]


def assert_no_spam(site):
    site.run("run", "--force")
    assert b"Casino" not in b"".join(site.files("public", "markdown", "archive").values())


@pytest.fixture
def ada(site, host):
    url = host.serve("/feed", rss(*OWN, title=TITLE))
    site.configure({"url": url, "member": "Ada"}, **EVERYTHING).run("run")
    return url


@pytest.mark.parametrize(
    "feed",
    [rss(*spam(3), OWN[0], title="Casino"), rss(*spam(5), title=TITLE)],
    ids=["hacked", "replaced"],
)
def test_a_takeover_waits_and_a_rejection_lasts(site, host, ada, feed):
    host.serve("/feed", feed)
    assert_no_spam(site)
    host.serve("/feed", rss(*spam(7), *OWN, title=TITLE))
    assert_no_spam(site)
    listing = site.run("approve").stdout
    assert ("(Ada)" in listing, "7 posts" in listing, listing.count("- Casino")) == (True, True, 7)

    site.run("approve", "--reject", ada)
    host.serve("/feed", rss(*spam(8), *OWN, title="Casino"))
    assert_no_spam(site)
    assert "Casino 7" in site.run("approve", ada).stderr
    assert_no_spam(site)
    assert [row["posts"] for row in site.json("approve")] == [["Casino 7"]]


def test_ending_a_hold_publishes_neither_later_posts_nor_a_later_title(site, host, ada):
    host.serve("/feed", rss(item("Moved", NOW), title="Ada writes"))
    site.sync()
    host.serve("/feed", rss(*spam(1), item("Moved", NOW), title="Casino"))
    site.run("approve", "Ada")
    assert_no_spam(site)
    assert (site.titles()[0], site.feed()["state"]) == ("Moved", "held")


@pytest.mark.parametrize("options", [(), ("--stop",)], ids=["held", "stopped"])
def test_edits_under_a_hold_wait_on_a_card(site, host, ada, options):
    site.run("hold", *options, ada)
    edited = item("Radio 0", weeks_ago(0), description="Visit the Casino")
    host.serve("/feed", rss(edited, *OWN[1:], title=TITLE))
    site.run("approve", ada)
    assert_no_spam(site)
    change = "A published post becomes “Radio 0”: Visit the Casino"
    assert [row["changes"] for row in site.json("approve")] == [[change]]
    assert change in site.run("approve", ada).stderr
    assert (site.json("approve"), site.json("posts")[0]["excerpt"]) == ([], "Visit the Casino")


def test_an_approval_publishes_no_description_that_came_later(site, host, ada):
    site.run("hold", ada)
    host.serve("/feed", rss(*OWN, title=TITLE, head="<description>Casino</description>"))
    site.run("approve", ada)
    assert_no_spam(site)


def test_one_approval_in_a_fresh_checkout_ends_a_hold(site, new_site, host, ada):
    host.serve("/feed", rss(item("Anew", NOW), title="Ada writes"))
    site.run("run", "--force")
    fresh = pull(new_site(), site).configure({"url": ada, "member": "Ada"}, **EVERYTHING)
    fresh.run("run")
    fresh.run("approve", ada)
    assert (fresh.feed()["name"], fresh.feed()["state"]) == ("Ada writes", "ok")


def test_a_blog_is_held_stopped_and_resumed_by_hand(site, host, ada):
    site.run("hold", TITLE)
    host.serve("/feed", rss(item("Doubtful", NOW), *OWN, title=TITLE))
    assert "an organiser chose to hold it" in site.run("sync", "--force").stderr
    assert "Doubtful" not in site.titles()
    site.run("approve", TITLE)
    assert (site.titles()[0], site.feed()["state"]) == ("Doubtful", "ok")

    site.run("hold", "--stop", ada)
    assert (site.feed()["state"], site.feed()["next_fetch_at"]) == ("gone", None)
    assert "is stopped" in site.run("approve").stderr
    site.run("approve", ada)
    host.serve("/feed", rss(item("Later", NOW), *OWN, title=TITLE))
    site.sync()
    assert "Later" in site.titles()


def test_many_posts_are_hidden_at_once_or_not_at_all(site, ada):
    links = [f"https://blog.example/radio-{n}/" for n in range(3)]
    site.run("hide", *links, "https://blog.example/none/", status=1)
    assert len(site.titles()) == 5
    site.run("hide", *links)
    assert site.titles() == ["Radio 3", "Radio 4"]
    site.run("unhide", *links[:2])
    assert len(site.titles()) == 4


def churned(fetch, **fields):
    return rss(
        *(
            item(
                f"Post {n}",
                weeks_ago(20 - fetch).replace(minute=n),
                guid=f"{fetch}-{n}",
                link=f"https://blog.example/{fetch}/{n}",
                **fields,
            )
            for n in range(10)
        )
    )


def test_a_feed_that_makes_up_its_keys_does_not_grow(site, host):
    site.configure(host.serve("/feed", churned(0))).sync()
    site.run("hide", "https://blog.example/0/3")
    said = []
    for fetch in range(1, 5):
        host.serve("/feed", churned(fetch))
        said.append(site.run("sync", "--force"))
    assert ["makes up new links" in run.stderr for run in said] == [False, True, False, False]
    assert "0 new posts, 0 updated" in said[-1].stdout
    assert (len(site.titles()), len(site.titles("posts", "--all"))) == (9, 10)
    assert "makes up new links" in site.run("feeds").stdout


def test_one_that_makes_up_its_texts_too_is_held_and_does_not_grow(site, host):
    site.configure(host.serve("/feed", ""))
    for fetch in range(4):
        host.serve("/feed", churned(fetch, description=f"Served at {fetch}"))
        site.sync()
    assert (len(site.titles()), len(site.titles("posts", "--all"))) == (10, 20)
    assert "earlier titles again" in site.json("approve")[0]["reason"]


@pytest.mark.slow
def test_a_submission_publishes_what_its_card_showed(site, host):
    server = open_community(site, **EVERYTHING)
    ada, url = server.join("Ada"), host.serve("/feed", rss(*OWN, title=TITLE))
    ada.submit(url)
    host.serve("/feed", 503)
    site.run("approve", "Ada")
    host.serve("/feed", rss(*spam(1), *OWN[:4], title=TITLE))
    assert_no_spam(site)
    assert (len(site.titles()), site.json("approve")[0]["posts"]) == (4, ["Casino 0"])


@pytest.mark.slow
def test_approving_a_cleaned_blog_again_leaves_its_old_spam_off(site, host):
    server = open_community(site)
    ada, url = server.join("Ada"), host.serve("/feed", rss(*spam(1), *OWN, title=TITLE))
    ada.submit(url)
    site.run("approve", "Ada")
    site.run("remove", url)
    host.serve("/feed", rss(*OWN, title=TITLE))
    assert not ada.submit(url).errors
    site.run("approve", "Ada")
    assert site.titles() == [f"Radio {n}" for n in range(5)]
    assert [row["posts"] for row in site.json("approve")] == [["Casino 0"]]
    site.run("approve", "Ada")
    assert (len(site.titles()), site.json("approve")) == (6, [])


@pytest.mark.slow
@pytest.mark.any_database
def test_an_organiser_decides_on_a_card_in_the_browser(site, host, browser):
    url = host.serve("/feed", blog_of("Ada", "Radio"))
    server = open_community(site, {"url": url, "member": "Ada"})
    server.join("Olga", "--organiser")
    eventually(lambda: server.shows("Radio"))
    page = browser.new_page()
    page.goto(f"{server.url}accounts/organise/")
    page.get_by_label("Email").fill("olga@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_text("Nothing needs you").wait_for()

    essays = [item(f"Essay {n}", weeks_ago(n)) for n in range(13)]
    host.serve("/feed", rss(*spam(1), *essays, title="Ada writes"))
    site.sync()
    page.reload()
    card = page.inner_text("article")
    assert all(words in card for words in ("Ada’s", "14 posts wait", "“Ada writes”", "Essay 12"))
    host.serve("/feed", rss(item("Late 0", NOW), *spam(1), *essays, title="Ada writes"))
    site.sync()
    page.get_by_label("Publish Casino 0").uncheck()
    page.get_by_role("button", name="Publish the ticked posts").click()
    page.get_by_text("Approved 13 posts of Ada's blog, and hid 1.").wait_for()
    assert "1 post waits" in page.inner_text("article")
    states = {title: state for (_, title), state in site.states().items()}
    assert (states["Essay 0"], states["Casino 0"], states["Late 0"]) == ("shown", "hidden", "held")

    page.get_by_role("button", name="Hide them all").click()
    page.get_by_role("heading", name="Stopped blogs").wait_for()
    host.serve("/feed", rss(*essays, title=TITLE))
    page.get_by_role("link", name=TITLE).click()
    for button, state in (("Resume", "ok"), ("Hold its new", "held"), ("Stop reading", "gone")):
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()
        assert (site.feed()["state"], "/blogs/" in page.url) == (state, True)
