"""Reminders for members of the settings file who have no account."""

import pytest

from support.community import COMMUNITY
from support.feeds import item, rss

ADDRESS = "ada@example.org"


def configure(site, host, **ada):
    sources = [
        {"url": host.serve(f"/{n}", rss(item(n), title=n)), "member": n} for n in ("Ada", "Bo")
    ]
    sources[0] |= ada
    outputs = ["site", "archive", "markdown"]
    return site.configure(
        *sources, community=COMMUNITY, url="http://planet.example/", outputs=outputs
    )


def stored(site):
    return site.sql("SELECT name, reminder_address FROM store_member WHERE reminder_address <> ''")


def test_an_address_gets_reminders_and_stays_out_of_every_file(site, host, mail):
    configure(site, host)
    assert "not an e-mail address" in site.run("address", "Ada", "ada", status=2).stderr
    site.run("address", "Ada", f"{ADDRESS}\nBcc: bo@example.org", status=2)
    assert ADDRESS in site.run("address", "Ada", ADDRESS).stdout
    site.run("run")
    files = [*site.files("public", "archive", "markdown").values(), site.settings_file.read_bytes()]
    assert not [data for data in files if ADDRESS.encode() in data]
    assert "Ada: reminded\nBo: no confirmed address" in site.run("remind").stdout
    [message] = mail.messages
    assert message["To"] == ADDRESS
    assert "Your page: http://planet.example/members/ada/" in message.get_content()

    assert "no address" in site.run("address", "Ada", "--forget").stdout
    site.run("address", "Ada", "--forget", status=1)
    site.run("address", "Ada", ADDRESS)
    assert "Ada: reminded already" in site.run("remind").stdout


def test_an_address_follows_a_rename_and_goes_with_the_membership(site, host, mail):
    configure(site, host).run("address", "Ada", ADDRESS)
    configure(site, host, member="Adaeze").run("run")
    assert stored(site) == [("Adaeze", ADDRESS)]
    configure(site, host, member="Bo").run("members")
    assert stored(site) == [("Adaeze", ADDRESS)]
    site.run("build")
    assert stored(site) == []


@pytest.mark.any_database
def test_with_mail_off_no_address_is_taken(site, host):
    assert "mail is off" in configure(site, host).run("address", "Ada", ADDRESS, status=1).stderr
    assert stored(site) == []
