"""Excuses, late posts, streaks and addresses for reminders, on a phone without JavaScript."""

from datetime import timedelta

from support.community import START, blog_of, open_community, weeks_ago
from support.feeds import item, rss
from support.serving import PASSWORD, free_port
from support.sites import eventually


def sign_in(browser, server, name):
    phone = {"viewport": {"width": 375, "height": 700}, "java_script_enabled": False}
    page = browser.new_context(**phone).new_page()
    page.goto(f"{server.url}accounts/login/")
    page.locator("[name=login]").fill(f"{name.lower()}@example.org")
    page.locator("[name=password]").fill(PASSWORD)
    press(page, "Sign in")
    return page


def press(within, name):
    within.get_by_role("button", name=name).click()


def open_person(page, server, name):
    page.goto(f"{server.url}accounts/organise/people/")
    page.get_by_role("link", name=name, exact=True).click()


def text(page):
    page.wait_for_load_state()
    return page.inner_text("main")


def day(weeks, days=0):
    when = START + timedelta(weeks=weeks, days=days)
    return f"{when.day} {when:%B %Y}"


def excuse(page, first, last=None):
    page.get_by_label("From", exact=True).fill(str(START + timedelta(weeks=first)))
    page.get_by_label("To", exact=True).fill(str(START + timedelta(weeks=last)) if last else "")
    press(page, "Excuse these weeks")


def test_excuses_a_late_post_and_a_streak(site, host, browser):
    old = item("Old", weeks_ago(9))
    sources = [
        {"url": host.serve("/ada", rss(old)), "member": "Ada"},
        {"url": host.serve("/bo", blog_of("Bo", "One", "Two", "Three")), "member": "Bo"},
    ]
    members = [{"name": name, "joined": START - timedelta(weeks=2)} for name in ("Ada", "Bo")]
    server = open_community(site, *sources, member=members)
    server.join("Olga", "--organiser"), server.join("Ada", "--member", "Ada")
    olga, ada = sign_in(browser, server, "Olga"), sign_in(browser, server, "Ada")
    eventually(lambda: server.shows("Old"))
    open_person(olga, server, "Bo")
    assert "remind" not in text(olga).lower()

    open_person(olga, server, "Ada")
    excuse(olga, 3, 2)
    assert "must not come before" in text(olga)
    excuse(olga, -2), excuse(olga, 2, 3), excuse(olga, 4)
    holiday, extension = f"{day(2)} to {day(3, 6)}", f"{day(4)} to {day(4, 6)}"
    assert olga.get_by_role("button", name="Undo").count() == 3
    stale = olga.context.new_page()
    stale.goto(olga.url)
    ada.reload()
    assert f"{holiday} upcoming" in text(ada)
    assert ada.get_by_role("button", name="Undo").count() == 0
    for page, answer in ((olga, f"No longer excused from {holiday}"), (stale, "has no excuse")):
        press(page.get_by_role("listitem").filter(has_text=holiday), "Undo")
        assert answer in text(page)
    ada.reload()
    assert (holiday in text(ada), extension in text(ada)) == (False, True)

    host.serve("/ada", rss(item("Backdated", weeks_ago(1)), old))
    site.run("run", "--force")
    for page in (olga, ada):
        page.reload()
        assert f"A post for the week of {day(-1)} arrived late" in text(page)
    ada.get_by_role("link", name="Backdated").click()
    assert "It arrived late" in text(ada)
    eventually(lambda: server.shows("arrived late", "members/ada/"))
    ada.goto(f"{server.url}members/")
    assert "Streak: 3 weeks" in ada.get_by_role("article").filter(has_text="Bo").inner_text()
    ada.get_by_role("link", name="Ada", exact=True).click()
    assert "Streak: 1 week" in text(ada)
    assert "arrived late" in text(ada)


def test_a_member_without_an_account_is_reminded_until_they_unsubscribe(site, host, mail, browser):
    names = ("Ada", "Bo", "Cy")
    sources = [{"url": host.serve(f"/{n}", rss(item(n), title=n)), "member": n} for n in names]
    port = free_port()
    server = open_community(site, *sources, url=f"http://127.0.0.1:{port}/", port=port)
    server.join("Olga", "--organiser").post(mail.link("olga@example.org", "confirm-email"))
    olga = sign_in(browser, server, "Olga")
    for name in reversed(names):
        open_person(olga, server, name)
        olga.get_by_label("Address for reminders").fill(f"{name.lower()}@home.example")
        press(olga, "Save the address")
        assert "is saved" in text(olga)
    assert "Sent 3" in site.run("remind").stdout

    ada = browser.new_page()
    ada.goto(mail.link("ada@home.example", "unsubscribe"))
    press(ada, "Stop reminding me")
    assert "no more reminders" in text(ada)
    olga.get_by_label("Address for reminders").fill("ada@work.example")
    press(olga, "Save the address")
    assert "They have unsubscribed" in text(olga)
    assert "Ada: unsubscribed" in site.run("remind").stdout
    press(olga, "They have asked for reminders again")
    assert "Ada: reminded already" in site.run("remind").stdout
    press(olga, "Forget the address")
    assert "is erased" in text(olga)

    open_person(olga, server, "Bo")
    olga.get_by_role("link", name="Remove them").click()
    press(olga, "Remove")
    server.join("Cy", "--member", "Cy")
    assert site.sql("SELECT name FROM store_member WHERE reminder_address <> ''") == []
    assert "has an account" in site.run("address", "Cy", "cy@home.example", status=1).stderr
