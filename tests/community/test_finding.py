"""An organiser of 60 members and 1,000 posts finds people and posts, and acts on many."""

import json
import re
import subprocess
import sys

import pytest

from support.browser import violations
from support.changes import visit_by_wsgi
from support.community import COMMUNITY, START, blog_of, open_community, weeks_ago
from support.feeds import item, prose, rss
from support.serving import PASSWORD, Visitor
from support.sites import eventually

pytestmark = pytest.mark.slow

NAMES = ["Zoë", "Álvaro", "Ada", "Émile", "Яна", "<b>Bo</b>", *(f"Mia {n:02}" for n in range(54))]
POSTS = "accounts/organise/posts/"
PEOPLE = "accounts/organise/people/"
ADVERT = (
    '<p>Buy <a href="https://pills.example/buy">cheap vitamins</a> &lt;b&gt;now</p>'
    '<img src="https://tracker.example/dot.png" alt="A jar">'
)
QUERIES = """
import json, sys
import feedloom.web.wsgi
from django.db import connection
from django.test import Client
from feedloom.store.models import Member
client = Client(HTTP_HOST="localhost")
client.force_login(Member.objects.get(organiser=True))
made = {}
def note(execute, sql, *rest):
    made[path].append(sql.split()[0])
    return execute(sql, *rest)
for path in sys.argv[1:]:
    made[path] = []
    with connection.execute_wrapper(note):
        assert client.get("/" + path).status_code == 200, path
print(json.dumps(made))
"""


def members(host, names):
    """Each has 17 weekly posts, and every third has not written this week."""
    sources = []
    for n, name in enumerate(names):
        posts = [
            item(
                f"Note {n}x{week}",
                weeks_ago(week + (n % 3 == 0)),
                description=prose(f"w{n}x{week}y"),
            )
            for week in range(17)
        ]
        if name == "Ada":
            posts[5] = item("Good news", weeks_ago(5), description=ADVERT)
        sources.append({"url": host.serve(f"/{n}", rss(*posts, title=f"Blog {n}")), "member": name})
    return sources


def organiser_in(browser, server, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto(server.invitation("--organiser"))
    page.get_by_label("Name").fill("Olga")
    page.get_by_label("Email").fill("olga@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Join").click()
    return page


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def check_page(page):
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert violations(page) == []


def titles(page):
    return [link.text() for link in page.tree.css(".rows li > a")]


@pytest.fixture
def crowd(site, host):
    joined = [{"name": name, "joined": START.replace(year=START.year - 1, day=1)} for name in NAMES]
    site.configure(*(sources := members(host, NAMES)), community=COMMUNITY, member=joined).sync()
    return open_community(site, *sources, member=joined)


@pytest.mark.any_database
def test_an_organiser_on_a_phone_finds_people_and_posts_and_hides_many(site, crowd, browser):
    page = organiser_in(browser, crowd, 360)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    names = page.locator("tbody th a")

    press(page, "People", "link")
    assert names.all_inner_texts()[:4] == ["Ada", "Álvaro", "<b>Bo</b>", "Émile"]
    assert names.all_inner_texts()[-3:] == ["Olga", "Zoë", "Яна"]
    assert page.locator("tbody tr").first.inner_text().split()[:4] == ["Ada", "posted", "17", "17"]
    assert page.evaluate("document.documentElement.scrollHeight") < 3000
    check_page(page)
    assert [one["name"] for one in site.json("week")["members"][:2]] == ["Ada", "Álvaro"]
    press(page, "Still due (20)", "link")
    page.get_by_role("searchbox").fill("emi")
    press(page, "Find")
    assert names.all_inner_texts() == ["Émile"]
    filtered = page.url
    press(page, "Émile", "link")
    check_page(page)
    press(page, "Make a link")
    page.reload()
    assert page.get_by_text("An account for Émile").count() == 1
    page.get_by_label("From").fill(str(START))
    press(page, "Excuse these weeks")
    press(page, "Remove them", "link")
    press(page, "Cancel", "link")
    press(page, "Back", "link")
    assert page.url == filtered
    assert "Excused (1)" in page.inner_text(".tabs")

    press(page, "All posts", "link")
    assert "1,020 posts · page 1 of 34" in page.inner_text("main")
    check_page(page)
    page.get_by_role("searchbox").fill("VITAMÍNS")
    press(page, "Find")
    results = page.url
    press(page, "Good news", "link")
    assert page.locator(".transcript p").all_inner_texts() == [
        "Buy cheap vitamins <b>now",
        "[picture: A jar]",
    ]
    assert "https://pills.example/buy" in page.inner_text("main")
    assert "https://tracker.example/dot.png" in page.inner_text("main")
    check_page(page)
    press(page, "Hide it")
    press(page, "Back", "link")
    assert page.url == f"{results.partition('?')[0]}?q=VITAM%C3%8DNS"
    assert page.locator(".rows .state").all_inner_texts() == ["hidden"]

    press(page, "Clear the filters", "link")
    page.get_by_label("State").select_option(label="shown (1,019)")
    press(page, "Find")
    press(page, "Older", "link")
    second_page = page.url
    press(page, "Hide the ticked posts")
    assert "Tick at least one post" in page.inner_text(".notice")
    for box in page.get_by_role("checkbox").all()[:2]:
        box.check()
    press(page, "Hide the ticked posts")
    check_page(page)
    press(page, "Hide 2 posts")
    assert (page.url, page.inner_text(".tally b")) == (second_page, "1,017 posts")

    page.get_by_role("searchbox").fill("note")
    press(page, "Find")
    press(page, "Hide all that match")
    assert site.sql("SELECT count(*) FROM store_post WHERE state = 'hidden'")[0][0] == 3
    press(page, "Hide 1,017 posts")
    eventually(lambda: not crowd.shows("Note"))
    page.goto(f"{crowd.url}{POSTS}?state=hidden")
    page.get_by_label("Member").select_option(label="Álvaro (17)")
    press(page, "Find")
    press(page, "Show all that match again")
    press(page, "Show 17 posts again")
    assert "17 posts" in page.inner_text(".notice")
    assert sorted(site.titles()) == sorted(f"Note 1x{week}" for week in range(17))
    assert all(url.startswith(crowd.url) for url in requested)


@pytest.mark.any_database
def test_invitations_are_listed_and_revoked_and_a_reload_makes_none(site, browser):
    server = open_community(site, community={"signup": "closed"})
    page = organiser_in(browser, server, 1280)
    press(page, "People", "link")
    assert 'put signup = "invite" under [community]' in page.inner_text("main")
    assert not page.get_by_role("button", name="Make an invitation").count()
    site.settings_file.write_text(site.read("feedloom.toml").replace("closed", "invite"))
    eventually(lambda: page.reload() and page.get_by_label("Whom is it for").count())

    from_the_terminal = server.invitation()
    page.get_by_label("Whom is it for").fill("<i>Nia</i>")
    press(page, "Make an invitation")
    link = page.input_value("#invitation")
    page.reload()
    assert page.input_value("#invitation") == link
    nia, other = page.locator(".invitations li").all_inner_texts()
    assert re.match(r"For <i>Nia</i>\s+Made \d+ \w+ \d{4}.* open until \d+ \w+ \d{4}", nia)
    assert other.startswith("For whoever has the link")
    check_page(page)
    digest = page.get_by_role("button", name="Revoke").first.get_attribute("value")
    press(page, "Revoke")
    assert server.visitor().get(link).status == 410
    assert server.visitor().get(from_the_terminal).status == 200

    otto = server.join("Otto", "--organiser")
    again = otto.post("accounts/organise/invitations/revoke/", invitation=digest)
    assert "no longer open" in again.errors
    assert "at most 80" in otto.post(PEOPLE, note="x" * 81).errors
    assert len(site.sql("SELECT until FROM store_invitation")) == 1


@pytest.mark.parametrize("invited_as", [["--organiser"], ["--member", "Ada"]])
def test_revoking_cancels_a_sign_up_that_is_not_confirmed(site, host, mail, invited_as):
    server = open_community(site, {"url": host.serve("/a", blog_of("Ada", "One")), "member": "Ada"})
    olga = server.join("Olga", "--organiser")
    olga.post(mail.link("olga@example.org", "confirm-email"))
    eve = server.join("Eve", *invited_as)
    mail.refusal = "550 No such user"
    form = {"name": "Nia", "email": "nia@example.org", "password1": PASSWORD}
    assert server.visitor().post("accounts/signup/", **form).errors
    assert [a.text() for a in olga.get(f"{PEOPLE}?show=not-reached").tree.css("th a")] == ["Nia"]

    page = olga.get(PEOPLE)
    assert "Used by eve@example.org" in page.text
    digest = page.tree.css_first("button[name=invitation]").attributes["value"]
    page = olga.post("accounts/organise/invitations/revoke/", invitation=digest)
    assert "eve@example.org" not in page.text
    assert [a.text() for a in page.tree.css("th a")] == ["Ada", "Nia", "Olga"]
    eve.post(mail.link("eve@example.org", "confirm-email"))
    eve.post("accounts/login/", login="eve@example.org", password=PASSWORD)
    assert "/login/" in eve.get("accounts/").url


def test_posts_in_any_state_are_found_but_never_what_a_reader_only_follows(site, host):
    def tea(*names):
        return rss(*(item(n, weeks_ago(0), description=f"Green tea. {prose(n)}") for n in names))

    ada = {"url": host.serve("/ada", tea("Kept", "Hidden", "Sponsored")), "member": "Ada"}
    bo = {"url": host.serve("/bo", tea("Removed")), "member": "Bo"}
    site.configure(
        ada,
        bo,
        community=COMMUNITY | {"signup": "open"},
        exclude=[{"rule": "title", "value": "Sponsored"}],
    ).sync()
    site.run("hide", "hidden")
    site.run("register", "rae")
    site.run("follow", bo["url"])
    site.run("addfeed", "Private", host.serve("/private", tea("Private")))
    site.run("remove", bo["url"])
    host.serve("/bo", tea("Removed", "Later"))
    site.sync()
    ids = dict(site.sql("SELECT title, uid FROM store_post"))
    assert {"Private", "Later"} < set(ids)

    # This server has no loop, so nothing is indexed until the terminal searches.
    olga = visit_by_wsgi(site)
    member = Visitor(olga.base)
    for who, name, options in (
        (olga, "Olga", ["--organiser"]),
        (member, "Ada", ["--member", "Ada"]),
    ):
        link = site.run("invite", *options).stdout.strip()
        who.get(link[link.index("accounts/") :])
        who.post("accounts/signup/", name=name, email=f"{name}@example.org", password1=PASSWORD)
    for is_indexed in (False, True):
        assert bool(site.sql("SELECT max(search_row) FROM store_post")[0][0]) == is_indexed
        for query, expected in {
            "q=TEA": "Hidden Kept Removed Sponsored",
            "q=%22green+tea%22+spons*": "Sponsored",
            "q=%22tea+green%22": "",
            "q=tea&state=filtered": "Sponsored",
            "q=https://blog.example/removed/": "Removed",
            f"q={ids['Kept']}": "Kept",
            "q=https://blog.example/private/": "",
            "q=later": "",
            "q=bo": "Removed",
            "q=%00%22(*": "",
            "page=99999999999999999999": "Hidden Kept Removed Sponsored",
        }.items():
            assert sorted(titles(olga.get(f"{POSTS}?{query}"))) == expected.split(), query
        assert sorted(titles(member.get("accounts/posts/?q=tea"))) == [
            "Hidden",
            "Kept",
            "Sponsored",
        ]
        site.run("search", "tea")

    assert "Green tea" in olga.get(f"accounts/posts/{ids['Removed']}/").text
    [(blog, owner)] = site.sql(f"SELECT id, member_id FROM store_source WHERE url = '{bo['url']}'")
    assert titles(olga.get(f"{POSTS}?blog={blog}")) == ["Removed"]
    assert titles(olga.get(f"{PEOPLE}{owner}/")) == ["Removed"]
    assert titles(member.get(f"accounts/posts/?member={owner}")) == []
    for title in ("Private", "Later"):
        assert olga.get(f"accounts/posts/{ids[title]}/").status == 404
        assert olga.get(f"{POSTS}many/?ticked=hide&post={ids[title]}").errors
    for query, names in {"ADA%40example": ["Ada"], "workb+ad": ["Ada"], "%3F": []}.items():
        assert [a.text() for a in olga.get(f"{PEOPLE}?q={query}").tree.css("th a")] == names
    page = olga.post(f"{PEOPLE}{owner}/remove/", next=f"/{PEOPLE}?show=former")
    assert [a.text() for a in page.tree.css("th a")] == ["Bo"]
    assert titles(olga.get(f"{POSTS}?member={owner}")) == ["Removed"]
    assert "whole number" in olga.get(f"{POSTS}?member=Ada").errors
    assert "no such filter" in olga.get(f"{PEOPLE}?show=nobody").errors


def test_hiding_many_covers_what_was_counted_and_respects_authors(site, host):
    feed = host.serve("/ada", blog_of("Ada", "One", "Two", "Three"))
    server = open_community(site, {"url": feed, "member": "Ada"})
    olga, ada = server.join("Olga", "--organiser"), server.join("Ada", "--member", "Ada")
    eventually(lambda: server.shows("Three"))

    def count(page):
        return page.tree.css_first("[name=counted]").attributes["value"]

    asked = olga.get(f"{POSTS}many/?all=hide&state=shown&next=//elsewhere.example/")
    assert "Hide 3 posts?" in asked.text
    assert asked.link("Cancel") == f"/{POSTS}"
    ada.post(ada.get("accounts/posts/").link("Two"), action="hide")
    stale = olga.post(asked.url, counted=count(asked))
    assert "Nothing was done" in stale.errors
    assert site.titles() == ["One", "Three"]
    done = olga.post(f"{POSTS}many/?all=hide&state=shown", counted=count(stale))
    assert "Hid 2 posts" in done.text
    assert site.titles() == []

    asked = olga.get(f"{POSTS}many/?all=unhide")
    assert "Show 2 posts again?" in asked.text
    assert "1 more is left out" in asked.text
    olga.post(asked.url, counted=count(asked))
    assert site.titles() == ["One", "Three"]
    eventually(lambda: not site.sql("SELECT id FROM store_post WHERE search_row IS NULL"))


def test_own_tags_do_not_double_a_feeds_in_another_case(site, host):
    feed = host.serve("/ada", rss(item("Radio", weeks_ago(0), category=["Électronique"])))
    server = open_community(site, {"url": feed, "member": "Ada"})
    ada = server.join("Ada", "--member", "Ada")
    eventually(lambda: server.shows("Radio"))
    page = ada.post(
        ada.get("accounts/posts/").link("Radio"), action="tag", tags="éLECTRONIQUE, DIY"
    )
    assert "Tags: Électronique, DIY " in page.text
    assert site.json("posts")[0]["tags"] == ["Électronique", "DIY"]
    eventually(lambda: server.shows("DIY", "posts/radio/"))
    assert not server.shows("éLECTRONIQUE", "posts/radio/")


@pytest.mark.any_database
def test_the_pages_only_read_and_ask_no_more_of_a_larger_site(site, host):
    site.configure(*members(host, NAMES[:3]), community=COMMUNITY).sync()
    site.sql("UPDATE store_member SET organiser = true WHERE name = 'Ada'")
    paths = [
        *(PEOPLE, f"{PEOPLE}1/", f"{PEOPLE}?q=a&show=due"),
        *(POSTS, f"{POSTS}?q=note&member=1", f"{POSTS}many/?all=hide"),
        f"accounts/posts/{site.json('posts')[0]['id']}/",
    ]

    def queries():
        done = subprocess.run(
            [sys.executable, "-c", QUERIES, *paths],
            cwd=site.path,
            env=site.env,
            capture_output=True,
        )
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    few = queries()
    # Rows are read 900 at a time, so this site stays below that.
    site.configure(*members(host, NAMES[:50]), community=COMMUNITY).sync()
    assert queries() == few
    assert {verb for verbs in few.values() for verb in verbs} == {"SELECT"}
