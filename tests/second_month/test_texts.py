"""No feed destroys a text, and yet an author can take their own words back."""

import pytest

from support.changes import post, published, pull
from support.feeds import prose, rss
from support.outcomes import EVERYTHING

TITLES = ("Radio", "Beans", "Canal")
RETRACTION = "I was wrong, and have taken this down..."
SUMMARIES = {
    "first 50 words": lambda title: f"<p>{prose(title.lower(), 50)}</p>",
    "written by hand": lambda title: f"A few thoughts on my {title.lower()}.",
}


def whole(title):
    return f"<p>{prose(title.lower(), 400)}</p>"


def feed(**texts):
    """Each post has its whole text, unless another is given under its title."""
    texts = {title: whole(title) for title in TITLES} | texts
    return rss(*(post(title, day, description=texts[title]) for day, title in enumerate(texts, 1)))


def summaries(kind, *more):
    return feed(**{title: SUMMARIES[kind](title) for title in (*TITLES, *more)})


def texts(site):
    return {shown["title"]: shown["html"] for shown in site.json("posts")}


@pytest.fixture
def turn_to(site, host):
    """The site has read the whole texts. This function changes the feed, and runs again."""
    site.configure(host.serve("/feed", feed()), **EVERYTHING).run("run")

    def turn(document, machine=site):
        host.serve("/feed", document)
        machine.run("run", "--force")

    return turn


@pytest.mark.parametrize("kind", SUMMARIES)
def test_whole_texts_are_kept_when_a_feed_turns_to_summaries(site, turn_to, kind):
    before, files = texts(site), site.files()
    turn_to(summaries(kind))
    assert texts(site) == before
    assert site.files() == files
    turn_to(summaries(kind, "Newer"))
    assert texts(site).items() > before.items()


@pytest.mark.parametrize("kind", SUMMARIES)
def test_a_fresh_checkout_keeps_them_too_day_after_day(site, new_site, turn_to, kind):
    before, yesterday = texts(site), site
    for _ in range(2):
        today = pull(new_site(), yesterday)
        turn_to(summaries(kind), today)
        assert texts(today) == before
        yesterday = today


def test_a_kept_text_stays_when_its_summary_is_edited(site, turn_to):
    before = texts(site)
    turn_to(summaries("written by hand"))
    turn_to(summaries("written by hand").replace("my radio", "my old radio"))
    assert texts(site) == before


def test_edits_are_followed_again_once_the_whole_texts_are_back(site, turn_to):
    turn_to(summaries("first 50 words"))
    turn_to(feed(Radio=whole("Wireless")))
    assert texts(site)["Radio"] == whole("Wireless")


@pytest.mark.parametrize("fresh", [False, True], ids=["same database", "fresh checkout"])
def test_the_site_follows_an_author_who_cuts_one_post(site, new_site, turn_to, fresh):
    machine = pull(new_site(), site) if fresh else site
    turn_to(feed(Radio=RETRACTION), machine)
    assert RETRACTION in machine.read("public/posts/radio/index.html")
    assert published(machine, "radio0") == []
    assert b"radio399" not in b"".join(machine.files("archive").values())
    assert machine.titles("search", "radio399") == []
    assert texts(machine)["Beans"] == whole("Beans")


@pytest.mark.parametrize("cut", [RETRACTION, "Withdrawn."])
def test_recover_brings_back_the_longer_text_until_it_is_undone(site, new_site, turn_to, cut):
    turn_to(feed(Radio=cut))
    site.run("recover", "radio")
    turn_to(feed(Radio=cut, Newer="The feed has changed since."))
    assert "radio399" in site.read("public/posts/radio/index.html")
    fresh = pull(new_site(), site)
    fresh.run("run")
    assert texts(site)["Radio"] == texts(fresh)["Radio"] == whole("Radio")

    site.run("recover", "--undo", "radio")
    site.run("run", "--force")
    assert cut in texts(site)["Radio"]
    assert published(site, "radio399") == []


def test_the_longer_text_outlasts_a_second_cut_and_a_backup(site, new_site, turn_to, tmp_path):
    turn_to(feed(Radio=RETRACTION))
    turn_to(feed(Radio="Withdrawn."))
    site.run("backup", tmp_path / "backup.sqlite3")
    restored = new_site()
    restored.run("restore", tmp_path / "backup.sqlite3")
    restored.run("recover", "radio")
    assert texts(restored)["Radio"] == whole("Radio")
