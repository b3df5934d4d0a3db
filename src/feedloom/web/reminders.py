"""E-mails the members who are still due, at most once a week."""

from collections.abc import Iterator
from datetime import date
from smtplib import SMTPRecipientsRefused

from allauth.account.models import EmailAddress
from django.core.mail import EmailMessage
from django.core.signing import Signer
from django.template.loader import render_to_string

from feedloom.config.site import Site
from feedloom.domain.errors import FeedloomError
from feedloom.domain.ledger import Ledger, WeekState
from feedloom.domain.text import one_line
from feedloom.domain.weeks import last_day
from feedloom.services.ledger import ledgers
from feedloom.store import accounts
from feedloom.store.sources import all_sources
from feedloom.web.settings import MAIL_IS_ON


def unsubscriber() -> Signer:
    return Signer(salt="reminders", sep=".")


def remind(site: Site, dry_run: bool = False) -> Iterator[tuple[str, str]]:
    """Yields the name of each who is due, and why they got no mail; '' if they got one."""
    if not MAIL_IS_ON:
        raise FeedloomError("mail is off; set FEEDLOOM_EMAIL_URL to send reminders")
    if not site.settings.url:
        raise FeedloomError("a reminder needs a link to unsubscribe; set `url` in feedloom.toml")
    addresses = dict(EmailAddress.objects.filter(verified=True).values_list("user", "email"))
    willing = {person.id for person in accounts.people() if person.reminders}
    ailing = {s.member_id for s in all_sources() if s.listed and (s.polling.error or s.hold)}
    for ledger in ledgers(site):
        member, week = ledger.member, ledger.this_week
        if ledger.first_week > week or ledger.state(week) is not WeekState.DUE:
            continue
        if member.id not in addresses:
            yield member.name, "no confirmed address"
        elif member.id not in willing:
            yield member.name, "unsubscribed"
        elif not accounts.claim_reminder(member.id, week, dry_run):
            yield member.name, "reminded already this week"
        elif dry_run:
            yield member.name, ""
        else:
            message = _message(site, ledger, week, member.id in ailing)
            yield member.name, _send(message, member.id, addresses[member.id])


def _message(site: Site, ledger: Ledger, week: date, ailing: bool) -> EmailMessage:
    home = f"{site.settings.url}accounts/"
    stop = f"{home}unsubscribe/{unsubscriber().sign(str(ledger.member.id))}/"
    values = {"name": ledger.member.name, "last_day": last_day(week), "ailing": ailing}
    values |= {"streak": ledger.streak(week), "home": home, "stop": stop}
    return EmailMessage(
        f"[{one_line(site.settings.title)}] No post from you yet this week",
        render_to_string("feedloom/reminder.txt", values),
        headers={
            "List-Unsubscribe": f"<{stop}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
    )


def _send(message: EmailMessage, member: int, address: str) -> str:
    message.to = [address]
    try:
        message.send()
    except SMTPRecipientsRefused:
        return "the mail server refused their address"
    except OSError as error:
        accounts.release_reminder(member)
        raise FeedloomError(f"the mail server failed: {one_line(str(error), 200)}") from None
    return ""
