"""Lists, labels and revokes the invitations that are still open."""

from datetime import UTC, datetime

from django.db.models import QuerySet

from feedloom.domain.people import OpenInvitation
from feedloom.store import accounts, models
from feedloom.store.db import account_tables
from feedloom.store.db.transactions import writing
from feedloom.store.people import as_person


def open_invitations() -> list[OpenInvitation]:
    """Return those that are neither used nor expired, newest first."""
    return [
        OpenInvitation(
            row.digest,
            as_person(row.member) if row.member else None,
            row.organiser,
            row.note,
            row.until,
            row.claimant.email if row.claimant else "",
        )
        for row in _open().select_related("member", "claimant").order_by("-until")
    ]


def _open() -> QuerySet[models.Invitation]:
    return models.Invitation.objects.filter(until__gt=datetime.now(UTC))


def label(digest: str, note: str) -> None:
    with writing():
        models.Invitation.objects.filter(digest=digest).update(note=note)


def revoke(digest: str) -> bool:
    """Delete an invitation with any unconfirmed sign-up by it, and tell whether it was open."""
    with writing():
        if (row := _open().filter(digest=digest).first()) is None:
            return False
        row.delete()
        if row.claimant and row.member:
            _drop_log_in(row.member, row.organiser)
        elif row.claimant_id:
            accounts.discard_unconfirmed(row.claimant_id)
        return True


def _drop_log_in(member: models.Member, was_made_organiser: bool) -> None:
    account_tables.forget_addresses(member.id)
    accounts.set_mail_trouble(member.id, None)
    member.set_unusable_password()
    member.email = ""
    member.organiser &= not was_made_organiser
    member.save(update_fields=["password", "email", "organiser"])
