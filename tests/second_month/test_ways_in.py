"""Every way in which a post arrives obeys the same rules."""

import pytest

from support.changes import blog, post, published, pull, stop
from support.feeds import rss
from support.outcomes import EVERYTHING
from support.sites import eventually

NEXT_PAGE = '<link xmlns="http://www.w3.org/2005/Atom" rel="next" href="/older"/>'
TOKEN = "s3cr3t-4711"


@pytest.fixture
def copies(new_host):
    """Two members' blogs with one cross-post. Bo's copy is the later, and is listed first."""
    feeds = {
        "Bo": rss(post("Shared", 5, "bo.example"), title="Bo's blog"),
        "Ada": rss(post("Shared", 1, "ada.example"), title="Ada's blog"),
    }
    return [{"url": new_host().serve("/feed", feeds[name]), "member": name} for name in feeds]


def by_sync(site, sources):
    site.configure(*sources).run("sync")


def by_agg(site, sources):
    agg = site.configure(*sources).start_warm("agg", "500ms")
    eventually(lambda: len(site.json("posts", "--all")) == 2)
    stop(agg)


def by_a_sync_each(site, sources):
    for source in sources:
        site.configure(*sources).run("sync", source["url"])


def by_add(site, sources):
    site.configure()
    for source in sources:
        site.run("add", source["url"], "--member", source["member"])


@pytest.mark.parametrize("bring_in", [by_sync, by_agg, by_a_sync_each, by_add])
def test_the_earlier_copy_is_the_original_whichever_is_polled_first(site, copies, bring_in):
    bring_in(site, copies)
    assert site.states() == {
        ("Ada's blog", "Shared"): "shown",
        ("Bo's blog", "Shared"): "duplicate",
    }


def test_a_copy_that_was_built_is_not_displaced_by_another_members(site, new_site, copies):
    site.configure(copies[0], **EVERYTHING).run("run")
    site.configure(*copies, **EVERYTHING)
    for machine in (pull(new_site(), site), site):
        machine.run("run")
        assert [shown["member"] for shown in machine.json("posts")] == ["Bo"]


@pytest.fixture
def hijacked(site, host):
    """The address of a held blog, whose new owner has more spam on an older page."""
    url = host.serve("/feed", blog("Ada", "Radio"))
    site.configure({"url": url, "member": "Ada"}, **EVERYTHING).run("run")
    host.serve("/feed", rss(post("Casino tonight", 9), title="Casino", head=NEXT_PAGE))
    host.serve("/older", rss(post("Casino bonus", 8), title="Casino"))
    site.run("run", "--force")
    assert site.feed()["state"] == "held"
    return url


def backfill(site, url):
    site.run("backfill", url)


def import_a_saved_feed(site, url):
    file = site.path.parent / "saved.xml"
    file.write_text(rss(post("Casino bonus", 8), title="Casino"))
    site.run("import", file, "--source", url)


@pytest.mark.parametrize("bring_in", [backfill, import_a_saved_feed])
def test_older_posts_of_a_held_blog_are_held_until_it_is_approved(site, hijacked, bring_in):
    bring_in(site, hijacked)
    site.run("build")
    assert site.states()["Ada's blog", "Casino bonus"] == "held"
    assert published(site, "Casino") == []
    site.run("approve", hijacked)
    assert site.titles() == ["Casino tonight", "Casino bonus", "Radio"]


@pytest.mark.parametrize("bring_in", [backfill, import_a_saved_feed])
def test_older_posts_of_a_rejected_blog_are_not_published(site, hijacked, bring_in):
    site.run("approve", "--reject", hijacked)
    bring_in(site, hijacked)
    site.run("build")
    assert (site.titles(), published(site, "Casino")) == (["Radio"], [])


def test_a_hold_does_not_end_when_the_feed_shows_an_old_post_again(site, host, hijacked):
    disguised = rss(post("Casino again", 10), post("Radio", 1, "ada.example"), title="Ada's blog")
    host.serve("/feed", disguised)
    site.run("run", "--force")
    assert (site.titles(), published(site, "Casino")) == (["Radio"], [])
    assert site.feed()["state"] == "held"


@pytest.mark.parametrize("rejected", [False, True], ids=["held", "rejected"])
def test_a_fresh_checkout_publishes_nothing_new_from_such_a_blog(
    site, new_site, host, hijacked, rejected
):
    if rejected:
        site.run("approve", "--reject", hijacked)
    site.run("build")
    disguised = rss(post("Casino again", 10), post("Radio", 1, "ada.example"), title="Ada's blog")
    host.serve("/feed", disguised)
    fresh = pull(new_site(), site)
    fresh.run("run")
    assert (fresh.titles(), published(fresh, "Casino")) == (["Radio"], [])


@pytest.mark.parametrize("secret", ["token", "password"])
def test_private_feeds_in_an_imported_list_are_only_followed(site, host, ada, secret):
    feed = blog("Patron", "Paywalled")
    if secret == "token":
        private = host.serve(f"/feed?token={TOKEN}", feed)
    else:
        private = host.serve("/feed", feed).replace("//", f"//me:{TOKEN}@")
    outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in (ada["url"], private))
    file = site.path.parent / "mine.opml"
    file.write_text(f'<opml version="2.0"><body>{outlines}</body></opml>')
    site.configure(**EVERYTHING)

    result = site.run("import", file)
    site.run("import", file)
    site.run("run")
    assert (site.titles(), published(site, "Paywalled")) == (["Regret", "Radio"], [])
    assert "Paywalled" in site.titles("browse", 9)
    assert "follow" in (result.stdout + result.stderr).lower()
    assert TOKEN not in site.read("feedloom.toml") + result.stdout + result.stderr
    assert published(site, TOKEN) == []
