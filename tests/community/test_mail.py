"""Mail, against a real SMTP server: secured, refusing and hanging."""

import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from support.community import blog_of, open_community
from support.feeds import item, rss
from support.serving import PASSWORD, Mail, free_port
from support.sites import eventually

pytestmark = pytest.mark.slow

# Mail to 127.0.0.1 needs no STARTTLS, so the secured servers are at another address.
ELSEWHERE = "127.0.0.2"
ADA = {"name": "Ada", "email": "ada@example.org", "password1": PASSWORD}


def confirmed(server, mail, name, *invited_as):
    visitor = server.join(name, *invited_as)
    page = visitor.post(mail.link(f"{name.lower()}@example.org", "confirm-email"))
    assert page.url.endswith("/accounts/")
    return visitor


def trouble(site):
    rows = site.sql("SELECT name, CAST(mail_trouble AS text) FROM store_member")
    return {name: text for name, text in rows if text}


def check_login(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"planet", b"a/b#c"), handled=False)


@pytest.mark.any_database
@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_mail_goes_over_tls_with_a_log_in_or_not_at_all(site, tmp_path, scheme):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(ELSEWHERE).configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    security = {
        "smtp": {"tls_context": tls, "require_starttls": True},
        "smtps": {"ssl_context": tls, "auth_require_tls": False},
    }[scheme]
    options = security | {"authenticator": check_login, "auth_required": True}
    with closing(Mail(ELSEWHERE, **options)) as mail, closing(Mail(ELSEWHERE)) as plain:

        def url(password="a%2Fb%23c", port=mail.port):
            return f"{scheme}://planet:{password}@{ELSEWHERE}:{port}?from=planet@example.org"

        site.env |= {"FEEDLOOM_EMAIL_URL": url(), "SSL_CERT_FILE": str(tmp_path / "authority.pem")}
        port = free_port()
        here = {"url": f"http://127.0.0.1:{port}/", "port": port}
        server = open_community(site, member=[{"name": "Ada"}], **here)
        confirmed(server, mail, "Ada", "--member", "Ada")
        assert mail.messages[0]["From"] == "planet@example.org"

        for wrong, why in (
            (url("wrong"), "refused the site's user name and password (535"),
            (url(port=plain.port), "offers no secure connection"),
            (url(port=free_port()), "could not be reached (Connection refused)"),
        ):
            site.env["FEEDLOOM_EMAIL_URL"] = wrong
            assert why in site.run("remind", status=1).stderr
        site.env["FEEDLOOM_EMAIL_URL"] = url()
        trusted = site.env.pop("SSL_CERT_FILE")
        assert "certificate is not valid" in site.run("remind", status=1).stderr
        assert "mail_certificate" in trouble(site)["Ada"]
        assert (len(mail.messages), plain.messages) == (1, [])

        site.env["SSL_CERT_FILE"] = trusted
        assert "Ada: reminded" in site.run("remind").stdout
        assert (len(mail.messages), trouble(site)) == (2, {})


@pytest.mark.any_database
def test_a_mail_server_that_hangs_is_given_up_on_and_the_site_stays_up(site, mail):
    server = open_community(site)
    mail.hangs = True

    def ask_for_a_reset(number):
        return server.visitor().post("accounts/password/reset/", email=f"{number}@example.org")

    with ThreadPoolExecutor(14) as threads:
        ada = server.visitor()
        joining = threads.submit(ada.post, "accounts/signup/", **ADA)
        eventually(lambda: site.sql("SELECT 1 FROM account_emailaddress"))
        resets = threads.map(ask_for_a_reset, range(13))
        assert server.visitor().get("accounts/login/").status == 200
        assert not joining.done()
        for page in (joining.result(), *resets):
            assert "cannot send mail" in page.errors
    assert "mail_timed_out" in trouble(site)["Ada"]
    mail.hangs = False
    assert "We have sent" in ada.post("accounts/confirm-email/", send_again="").text
    assert ada.post(mail.link("ada@example.org", "confirm-email")).url.endswith("/accounts/")


def test_an_organiser_hears_who_missed_a_notice_or_a_reminder(site, host, mail):
    port = free_port()
    source = {"url": host.serve("/bo", rss(item("Old"))), "member": "Bo"}
    server = open_community(site, source, url=f"http://127.0.0.1:{port}/", port=port)
    olga = confirmed(server, mail, "Olga", "--organiser")
    confirmed(server, mail, "Bo", "--member", "Bo")
    confirmed(server, mail, "Ada").submit(host.serve("/ada", blog_of("Ada", "One")))
    mail.refusal = "550 <b>No</b> such mailbox"
    site.run("approve", "Ada")
    assert "Bo: the mail server refused their address" in site.run("remind").stdout
    queue = olga.get("accounts/organise/")
    for name in ("Ada", "Bo"):
        told = f"could not be mailed at {name.lower()}@example.org"
        assert told in queue.errors
        assert told in olga.get(queue.link(name)).errors
    assert "550 <b>No</b> such mailbox" in queue.errors

    mail.refusal = ""
    server.visitor().post("accounts/password/reset/", email="ada@example.org")
    assert list(trouble(site)) == ["Bo"]


@pytest.mark.any_database
def test_no_page_tells_who_has_an_account_and_no_address_is_flooded(site, mail):
    server = open_community(site)
    confirmed(server, mail, "Ada")

    def answers(path, **fields):
        addresses = ("ada@example.org", f"nobody{len(mail.messages)}@example.org")
        pages = {one: server.visitor().post(path, **fields, email=one) for one in addresses}
        return {page.text.replace(one, "") for one, page in pages.items()}

    for mail.refusal in ("451 Later", ""):
        assert len(answers("accounts/password/reset/")) == 1
        assert len(answers("accounts/signup/", name="Eve", password1=PASSWORD)) == 1
    pest = server.visitor()
    pages = [pest.post("accounts/password/reset/", email="ada@example.org") for _ in range(3)]
    assert [bool(page.errors) for page in pages] == [False, False, True]
    assert "No mail was sent this time" in pages[-1].errors
    assert [message["To"] for message in mail.messages].count("ada@example.org") == 5


def test_an_invitation_stays_open_until_its_address_is_confirmed(site, mail):
    server = open_community(site, community={"signup": "invite"}, member=[{"name": "Bo"}])
    for name, options in (("Ada", ["--organiser"]), ("Bo", ["--member", "Bo"])):
        link = server.invitation(*options)
        wrong, right = f"{name.lower()}@exmaple.org", f"{name.lower()}@example.org"
        for address in (wrong, right, right):
            visitor = server.visitor()
            assert "Join" in visitor.get(link).text
            page = visitor.post("accounts/signup/", name=name, email=address, password1=PASSWORD)
            assert f"We have sent a mail to {address}" in page.text
        assert "no longer works" in server.visitor().get(mail.link(wrong, "confirm-email")).text
        # Confirming in another browser signs nobody in, and still uses the invitation up.
        assert "/login/" in server.visitor().post(mail.link(right, "confirm-email")).url
        assert server.visitor().get(link).status == 410
    assert site.sql("SELECT name, email, organiser FROM store_member ORDER BY name") == [
        ("Ada", "ada@example.org", True),
        ("Bo", "bo@example.org", False),
    ]

    # A new password for a confirmed address needs no mail, so it works during an outage.
    mail.refusal = "451 Later"
    bo, link = server.visitor(), server.invitation("--member", "Bo")
    bo.get(link)
    page = bo.post("accounts/signup/", email="bo@example.org", password1="another long one")
    assert page.url.endswith("/accounts/")
    assert server.visitor().get(link).status == 410


def test_an_address_that_the_first_release_blanked_comes_back(site):
    server = open_community(site)
    server.join("Ada")
    server.process.kill()
    site.sql("UPDATE store_member SET email = ''")
    assert "accounts/invite/" in open_community(site).invitation("--member", "ada@example.org")
