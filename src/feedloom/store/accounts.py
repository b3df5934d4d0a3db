"""Accounts, and the invitations that lead to them."""

import hashlib
import secrets
from datetime import UTC, date, datetime

from django.contrib.auth.hashers import make_password
from django.db.models import Q

from feedloom.domain.accounts import Invitation, Person, Standing, member_key
from feedloom.domain.slugs import free_slug
from feedloom.store import account_tables, markers, models
from feedloom.store.database import writing


def as_person(row: models.Member) -> Person:
    return Person(
        id=row.id,
        name=row.name,
        slug=row.slug,
        joined=row.joined,
        standing=Standing(row.standing),
        bio=row.bio,
        email=row.email,
        organiser=row.organiser,
        reminders=row.reminders,
    )


def people() -> list[Person]:
    """Applicants and former members too."""
    return sorted(map(as_person, models.Member.objects.all()), key=lambda p: p.name.casefold())


def person(number: int) -> Person | None:
    row = models.Member.objects.filter(id=number).first()
    return as_person(row) if row else None


def account_row(name: str, invitation: Invitation | None, today: date) -> models.Member:
    """The row that a new account's address and password go into. The invitation is used up."""
    if invitation and invitation.member:
        row = models.Member.objects.get(id=invitation.member.id)
        account_tables.forget_addresses(row.id)
        models.Invitation.objects.filter(member=row).delete()
    else:
        mark = f"applicant-{secrets.token_hex(16)}"
        row = models.Member(key=mark, slug=mark, name=name, joined=today)
        row.standing = Standing.APPLICANT
    if invitation:
        models.Invitation.objects.filter(digest=_digest(invitation.token)).delete()
        row.organiser |= invitation.organiser
    return row


def admit(who: Person, today: date) -> None:
    """They are a member from now on, whether or not feedloom.toml names them."""
    row = models.Member.objects.filter(id=who.id)
    if who.standing is Standing.APPLICANT:
        slugs = set(models.Member.objects.values_list("slug", flat=True))
        row.update(
            key=member_key(who.name), slug=free_slug(who.name, "member", slugs), joined=today
        )
    row.update(standing=Standing.ADMITTED)


def edit_profile(who: Person, name: str, bio: str, reminders: bool) -> None:
    with writing():
        row = models.Member.objects.filter(id=who.id)
        row.update(name=name, bio=bio, reminders=reminders)
        row.filter(standing=Standing.ADMITTED).update(key=member_key(name))
        if name != who.name:  # rules and reasons name the author
            models.Post.objects.filter(source__member=who.id).update(pending=True)
        markers.note_decision()


def close(who: Person) -> None:
    """They are no member and have no account. Their name stays with their posts."""
    with writing():
        account_tables.forget_addresses(who.id)
        models.Invitation.objects.filter(member=who.id).delete()
        models.Submission.objects.filter(member=who.id).delete()
        models.Member.objects.filter(id=who.id).update(
            standing=Standing.NAMED, email="", password=make_password(None), organiser=False
        )
        markers.note_decision()


def stop_reminders(number: int) -> None:
    with writing():
        models.Member.objects.filter(id=number).update(reminders=False)


def claim_reminder(number: int, week: date, dry_run: bool) -> bool:
    """False if they have had that week's, or another process is sending it."""
    with writing():
        row = models.Member.objects.filter(
            Q(reminded_for=None) | Q(reminded_for__lt=week), id=number
        )
        return row.exists() if dry_run else bool(row.update(reminded_for=week))


def release_reminder(number: int) -> None:
    with writing():
        models.Member.objects.filter(id=number).update(reminded_for=None)


def invite(member: Person | None, organiser: bool, until: datetime) -> str:
    """Returns the token, of which only a digest is kept."""
    token = secrets.token_urlsafe(24)
    with writing():
        models.Invitation.objects.filter(until__lt=datetime.now(UTC)).delete()
        models.Invitation.objects.create(
            digest=_digest(token),
            member_id=member.id if member else None,
            organiser=organiser,
            until=until,
        )
    return token


def invitation(token: str) -> Invitation | None:
    valid = models.Invitation.objects.filter(digest=_digest(token), until__gt=datetime.now(UTC))
    if (row := valid.first()) is None:
        return None
    return Invitation(token, as_person(row.member) if row.member else None, row.organiser)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
