import io
import json
import shutil
import zipfile

import pytest

from support.community import blog_of, open_community
from support.serving import PASSWORD, Server, free_port
from support.sites import eventually

pytestmark = pytest.mark.slow


def sign_in(server, address, password=PASSWORD):
    visitor = server.visitor()
    return visitor, visitor.post("accounts/login/", login=address, password=password)


def test_an_invitation_works_once_and_needs_no_mail(site):
    server = open_community(site, community={"signup": "invite"})
    server.err.wait_for("Mail is off")
    stranger = server.visitor()
    form = {"name": "Eve", "email": "eve@example.org", "password1": PASSWORD}
    assert "By invitation" in stranger.post("accounts/signup/", **form).text
    link = server.invitation()
    ada = server.visitor()
    for visitor in (ada, stranger):
        assert visitor.get(link).url.endswith("/signup/")
    assert "common" in ada.post("accounts/signup/", **form | {"password1": "password"}).errors
    page = ada.post("accounts/signup/", **form | {"name": "Ada", "email": "ada@example.org"})
    assert page.url.endswith("/accounts/")
    assert ada.get("accounts/organise/").status == 403
    assert "By invitation" in stranger.post("accounts/signup/", **form).text
    assert stranger.get(link).status == 410
    assert "sends no mail" in stranger.get("accounts/password/reset/").text

    expired = server.invitation()
    site.sql("UPDATE store_invitation SET until = '2020-01-01 00:00:00'")
    assert stranger.get(expired).status == 410


def test_nobody_can_claim_a_members_name_or_blog(site, host):
    adas = host.serve("/ada", blog_of("Ada", "One", "Two"))
    server = open_community(site, {"url": adas, "member": "Ada Löv"})
    eventually(lambda: server.shows("One"))
    for name in ("Ada Löv", " ada  LOV ", "Ada-Löv\u200b"):
        form = {"name": name, "email": "eve@example.org", "password1": PASSWORD}
        assert "already" in server.visitor().post("accounts/signup/", **form).errors
    eve = server.join("Bo")
    assert "already" in eve.post("accounts/profile/", name="ada löv").errors
    for address in (adas, adas + "/", host.serve("/ada?x=1", host.routes["/ada"])):
        host.serve("/ada/", host.routes["/ada"])
        assert "here already" in eve.submit(address).errors

    # A name that an applicant chose is not theirs when the organiser gives it to someone.
    site.run("add", host.serve("/bo", blog_of("Bo", "By the real Bo")), "--member", "Bo")
    assert "real Bo" not in eve.get("accounts/").text
    page = eve.submit(host.serve("/eve", blog_of("Eve", "Spam")))
    assert "is submitted" in page.text
    assert "choose another name" in page.errors
    assert "member called Bo" in site.run("approve", "Bo", status=1).stderr

    ada = server.join("Ada", "--member", "ada löv")
    assert "Ada's blog" in ada.get("accounts/").text
    ada.post("accounts/profile/", name="Someone else", bio="<b>Mends</b> radios")
    eventually(lambda: server.shows("<b>Mends</b> radios", "members/ada-lov/"))
    assert [member["name"] for member in site.json("members")] == ["Ada Löv", "Bo"]

    # The same link stands in for a reset where there is no mail.
    again = server.visitor()
    again.get(server.invitation("--member", "Ada Löv"))
    again.post("accounts/signup/", email="ada@example.org", password1="another long one")
    assert "Ada's blog" in again.get("accounts/").text
    assert "/login/" in ada.get("accounts/").url


def test_an_address_must_be_confirmed_and_can_reset_the_password(site, mail):
    server = open_community(site)
    ada = server.join("Ada")
    assert "/login/" in ada.get("accounts/").url
    assert ada.post(mail.link("ada@example.org", "confirm-email")).url.endswith("/accounts/")
    forgetful = server.visitor()
    forgetful.post("accounts/password/reset/", email="ada@example.org")
    form = forgetful.get(mail.link("ada@example.org", "reset/key")).url
    forgetful.post(form, password1="a brand new one", password2="a brand new one")
    assert sign_in(server, "ada@example.org", "a brand new one")[1].url.endswith("/accounts/")
    errors = [sign_in(server, "ada@example.org")[1].errors for _ in range(6)]
    assert "not correct" in errors[0]
    assert "Too many" in errors[-1]


def test_a_mail_server_that_is_down_gets_a_plain_word(site):
    site.env["FEEDLOOM_EMAIL_URL"] = f"smtp://127.0.0.1:{free_port()}"
    server = open_community(site)
    form = {"name": "Ada", "email": "ada@example.org", "password1": PASSWORD}
    assert "cannot send mail" in server.visitor().post("accounts/signup/", **form).errors
    site.env["FEEDLOOM_EMAIL_URL"] = "smtp://ada:sec/ret@mail.example"
    message = site.run("remind", status=1).stderr
    assert "FEEDLOOM_EMAIL_URL must look like" in message
    assert "sec/ret" not in message


def test_leaving_erases_the_account_and_its_posts_from_every_output(site, new_site, host):
    sources = [
        {"url": host.serve(f"/{name}", blog_of(name, f"By {name}")), "member": name}
        for name in ("Zelda", "Bo")
    ]
    outputs = ["site", "markdown", "archive"]
    server = open_community(site, *sources, outputs=outputs, member=[{"name": "Zelda"}])
    zelda = server.join("Zelda", "--member", "Zelda")
    zelda.submit(host.serve("/second", blog_of("Zelda two", "Zelda again")))
    site.run("approve", "Zelda")
    site.run("run")
    stale = new_site()
    shutil.copy(site.settings_file, stale.path)
    shutil.copytree(site.path / "archive", stale.path / "archive")
    assert len(stale.titles()) == 3
    shutil.copytree(site.path / "archive", site.path / "older")

    export = zipfile.ZipFile(io.BytesIO(zelda.get("accounts/export/").body))
    assert "All about By Zelda" in export.read("posts/by-zelda.md").decode()
    account = json.loads(export.read("account.json"))
    assert (account["email"], len(account["posts"])) == ("zelda@example.org", 2)

    assert "/reauthenticate/" in zelda.get("accounts/leave/").url
    zelda.post("accounts/reauthenticate/", password=PASSWORD)
    assert "erased" in zelda.post("accounts/leave/").text
    eventually(lambda: not server.shows("Zelda"))
    site.run("build")
    files = site.files("public", "markdown", "archive") | {"": site.settings_file.read_bytes()}
    assert not [n for n, data in files.items() if b"zelda" in (n.encode() + data).lower()]
    assert "not correct" in sign_in(server, "zelda@example.org")[1].errors
    assert site.sql("SELECT count(*) FROM account_emailaddress") == [(0,)]
    assert b"zelda@" not in b"".join(site.files(".feedloom").values())
    server.process.kill()

    # Neither a database nor an archive from before brings them back.
    shutil.copy(site.settings_file, stale.path)
    shutil.copytree(site.path / "archive", stale.path / "archive", dirs_exist_ok=True)
    assert stale.titles("posts", "--all") == ["By Bo"]
    shutil.copytree(site.path / "older", site.path / "archive", dirs_exist_ok=True)
    assert site.titles("posts", "--all") == ["By Bo"]
    site.run("build")
    assert not [n for n, data in site.files("archive").items() if b"Zelda" in data]


def test_what_members_brought_survives_the_archive_and_accounts_a_backup(site, new_site, host):
    server = open_community(site, outputs=["archive"], collection=[{"name": "Tech"}])
    ada = server.join("Ada")
    ada.submit(host.serve("/ada", blog_of("Ada", "One")), "tech")
    server.join("Waiting").submit(host.serve("/waiting", blog_of("Waiting", "Two")))
    site.run("approve", "Ada")
    ada.post("accounts/profile/", name="Ada L", bio="Mends radios")
    ada.post(ada.get("accounts/").link("One"), action="tag", tags="#radio, diy")
    site.run("build")
    kept = b"".join(site.files("archive").values())
    assert b"example.org" not in kept
    assert b"Waiting" not in kept

    fresh = new_site()
    shutil.copy(site.settings_file, fresh.path)
    shutil.copytree(site.path / "archive", fresh.path / "archive")
    for command in ("posts", "members", "week"):
        assert fresh.json(command) == site.json(command)
    assert fresh.json("posts")[0]["tags"] == ["radio", "diy"]
    assert fresh.json("posts")[0]["collections"] == ["tech"]
    fresh.settings_file.write_text(fresh.read("feedloom.toml").replace("127.0.0.0", "10.0.0.0"))
    fresh.sync(status=1)
    assert "community.allow_networks" in fresh.feed()["error"]

    restored = new_site()
    restored.run("restore", site.path / site.run("backup").stdout.strip())
    visitor, _ = sign_in(Server(restored), "ada@example.org")
    assert "Ada's blog" in visitor.get("accounts/").text
