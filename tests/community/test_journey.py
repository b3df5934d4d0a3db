from support.community import blog_of, open_community
from support.feeds import page as home_page
from support.serving import PASSWORD
from support.sites import eventually

violations = []


def sign_up(browser, start, name, mail):
    page = browser.new_context().new_page()
    page.on("console", lambda line: "Content Security" in line.text and violations.append(line))
    page.goto(start)
    address = f"{name.lower()}@example.org"
    page.get_by_label("Name").fill(name)
    page.get_by_label("Email").fill(address)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Join").click()
    page.wait_for_url("**/confirm-email/")
    page.goto(mail.link(address, "confirm-email"))
    page.get_by_role("button", name="Confirm").click()
    page.wait_for_url("**/accounts/")
    return page


def test_from_sign_up_to_the_front_page(site, host, mail, browser):
    host.serve("/feed", blog_of("Ada", "Mending a radio", "Last week"))
    address = host.serve("/", home_page("/feed"))
    server = open_community(site, title="Kampala", collection=[{"name": "Tech"}, {"name": "Food"}])
    organiser = sign_up(browser, server.invitation("--organiser"), "Olga", mail)
    ada = sign_up(browser, f"{server.url}accounts/signup/", "Ada", mail)
    assert mail.messages[-1]["Subject"].startswith("[Kampala]")

    ada.get_by_role("link", name="Add a blog").click()
    ada.get_by_label("Your blog's address").fill(address)
    ada.get_by_role("button", name="Find its feed").click()
    ada.get_by_role("link", name="Mending a radio").wait_for()
    assert f"{address}feed" in ada.inner_text("main")
    ada.get_by_label("Tech").check()
    ada.get_by_role("button", name="Submit it").click()
    ada.get_by_text("It waits for an organiser").wait_for()
    assert site.feed()["state"] == "pending"
    site.run("run", "--force")
    assert not [name for name, data in site.files().items() if b"Ada" in data]

    organiser.get_by_role("link", name="Queue").click()
    organiser.get_by_role("button", name="Approve").click()
    organiser.get_by_text("Nothing needs you").wait_for()
    eventually(lambda: server.shows("Mending a radio"))
    assert [(message["To"], message["Subject"]) for message in mail.messages[-2:]] == [
        ("olga@example.org", "[Kampala] A blog waits"),
        ("ada@example.org", "[Kampala] Your blog is approved"),
    ]

    ada.get_by_role("link", name="Kampala").click()
    ada.get_by_role("link", name="Mending a radio").wait_for()
    ada.goto(f"{server.url}weeks/{site.json('week')['start']}/")
    assert "1 of 1 wrote" in ada.inner_text("main")
    ada.get_by_role("link", name="Ada", exact=True).first.click()
    ada.wait_for_url("**/members/ada/")
    assert [(m["name"], m["state"]) for m in site.json("week")["members"]] == [("Ada", "posted")]
    assert server.shows("Mending a radio", "collections/tech/")
    assert not server.shows("Mending a radio", "collections/food/")
    assert not violations
