"""Lists, labels and revokes the invitations that are still open."""

from datetime import UTC, datetime

from feedloom.domain.people import OpenInvitation
from feedloom.store import models
from feedloom.store.db.transactions import writing
from feedloom.store.people import as_person


def open_invitations() -> list[OpenInvitation]:
    """Return those that are neither used nor expired, newest first."""
    rows = models.Invitation.objects.filter(until__gt=datetime.now(UTC)).select_related("member")
    return [
        OpenInvitation(
            row.digest,
            as_person(row.member) if row.member else None,
            row.organiser,
            row.note,
            row.until,
        )
        for row in rows.order_by("-until")
    ]


def label(digest: str, note: str) -> None:
    with writing():
        models.Invitation.objects.filter(digest=digest).update(note=note)


def revoke(digest: str) -> bool:
    """Delete an invitation, and tell whether it was still open."""
    with writing():
        rows = models.Invitation.objects.filter(digest=digest, until__gt=datetime.now(UTC))
        return bool(rows.delete()[0])
