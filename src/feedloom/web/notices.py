"""Tells people by mail what has happened to a submission."""

import logging

from allauth.account.models import EmailAddress
from django.core.mail import send_mail

from feedloom.config.site import Site
from feedloom.domain.accounts import Submission
from feedloom.domain.text import one_line
from feedloom.web.settings import MAIL_IS_ON


def tell_organisers(site: Site) -> None:
    text = "Someone has submitted a blog, which waits for an organiser."
    _send(site, "A blog waits", text, "accounts/organise/", user__organiser=True)


def tell_submitter(site: Site, submission: Submission, approved: bool, note: str = "") -> None:
    verdict = "approved" if approved else "turned down"
    text = f"An organiser has {verdict} {submission.name}. {note}".strip()
    _send(site, f"Your blog is {verdict}", text, "accounts/", user=submission.person.id)


def _send(site: Site, subject: str, text: str, page: str, **to: object) -> None:
    """The pages say the same, so a mail that fails stops nothing."""
    addresses = EmailAddress.objects.filter(verified=True, **to).values_list("email", flat=True)
    body = f"{text}\n\n{site.settings.url and site.settings.url + page}\n"
    try:
        for address in addresses if MAIL_IS_ON else ():
            send_mail(f"[{one_line(site.settings.title)}] {subject}", body, None, [address])
    except OSError as error:
        logging.getLogger("django").error("Mail could not be sent: %s", error)
