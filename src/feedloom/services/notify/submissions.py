"""Tells people by mail what has happened to a submission."""

import logging
from collections.abc import Iterable

from feedloom.config.site import Site
from feedloom.domain.people import Submission
from feedloom.services.notify.mail import MailError, send
from feedloom.store.db.account_tables import confirmed_addresses
from feedloom.store.people import everyone


def tell_organisers(site: Site) -> None:
    organisers = (person.id for person in everyone() if person.organiser)
    text = "Someone has submitted a blog, which waits for an organiser."
    _tell(site, organisers, "A blog waits", text, "accounts/organise/")


def tell_submitter(site: Site, submission: Submission, approved: bool, note: str = "") -> None:
    verdict = "approved" if approved else "turned down"
    text = f"An organiser has {verdict} {submission.name}. {note}".strip()
    _tell(site, [submission.person.id], f"Your blog is {verdict}", text, "accounts/")


def _tell(site: Site, people: Iterable[int], subject: str, text: str, page: str) -> None:
    """Mail these people. A failure stops nothing, since the pages say the same."""
    addresses = confirmed_addresses() if site.environment.email_url else {}
    body = f"{text}\n\n{site.settings.url and site.settings.url + page}\n"
    for person_id in filter(addresses.__contains__, people):
        try:
            send(site, person_id, addresses[person_id], subject, body)
        except MailError as error:
            logging.getLogger(__name__).error("Mail could not be sent: %s", error)
            if not error.is_about_the_address:
                return  # Someone is waiting, and each further try could take a whole timeout.
