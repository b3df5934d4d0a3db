"""One journey as a community is really run: on PostgreSQL, behind nginx, under a sub-path."""

from contextlib import closing

import pytest

from support.community import blog_of, open_community
from support.proxy import nginx
from support.serving import PASSWORD, Mail, free_port
from support.sites import eventually

pytestmark = pytest.mark.any_database  # It chooses its own.


def test_from_an_invitation_to_the_front_page(new_site, host, browser, tmp_path):
    site, port = new_site("postgres"), free_port()
    url = f"https://127.0.0.1:{port}/club/planet"
    strays = []

    def check(reply):
        is_at_home = reply.url.startswith(url) and reply.status < 400
        strays.extend([] if is_at_home else [(reply.status, reply.url)])

    def open_page(address):
        page = browser.new_context(ignore_https_errors=True).new_page()
        page.on("response", check)
        page.on("console", lambda line: line.type == "error" and strays.append(line.text))
        page.goto(address)
        return page

    def join(page, name):
        address = f"{name.lower()}@example.org"
        page.get_by_label("Name").fill(name)
        page.get_by_label("Email").fill(address)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Join").click()
        page.get_by_text(f"We have sent a mail to {address}").wait_for()
        page.goto(mail.link(address, "confirm-email"))
        page.get_by_role("button", name="Confirm").click()
        page.wait_for_url(f"{url}/accounts/")

    with closing(Mail()) as mail:
        site.env["FEEDLOOM_EMAIL_URL"] = mail.url
        server = open_community(site, title="Kampala", url=url)
        with nginx(tmp_path / "nginx", port, server.url):
            join(olga := open_page(site.run("invite", "--organiser").stdout.strip()), "Olga")
            ada = open_page(url)
            assert ada.url == f"{url}/"
            ada.get_by_role("link", name="Join, and bring the first blog").click()
            join(ada, "Ada")
            assert {cookie["secure"] for cookie in ada.context.cookies()} == {True}

            ada.get_by_role("link", name="Add a blog").click()
            feed = host.serve("/feed", blog_of("Ada", "Mending a radio"))
            ada.get_by_label("Your blog's address").fill(feed)
            ada.get_by_role("button", name="Find its feed").click()
            ada.get_by_role("button", name="Submit it").click()
            ada.get_by_text("It waits for an organiser").wait_for()
            olga.goto(mail.link("olga@example.org", "organise"))
            olga.get_by_role("button", name="Approve").click()
            olga.get_by_text("Nothing needs you").wait_for()

            eventually(lambda: server.shows("Mending a radio"))
            assert ada.goto(f"{url}/").headers["content-encoding"] == "gzip"
            ada.get_by_role("link", name="Mending a radio").first.click()
            ada.wait_for_url(f"{url}/posts/mending-a-radio/")
            ada.goto(mail.link("ada@example.org", "accounts/"))
            ada.get_by_role("link", name="Sign out").click()
            ada.get_by_role("button", name="Sign out").click()
            ada.wait_for_url(f"{url}/accounts/login/")
    assert not strays
