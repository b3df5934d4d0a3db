"""The addresses that organisers give for members without an account. No file ever has them."""

from feedloom.config.site import Site
from feedloom.store import models
from feedloom.store.db.transactions import writing
from feedloom.store.people import current_members


def save(person_id: int, address: str) -> None:
    """Write the address, and forget any failure to reach the one before it."""
    with writing():
        row = models.Member.objects.filter(id=person_id).exclude(reminder_address=address)
        row.filter(mail_trouble__isnull=False).update(mail_trouble=None, reminded_for=None)
        row.update(reminder_address=address)


def resubscribe(person_id: int) -> None:
    with writing():
        models.Member.objects.filter(id=person_id).update(reminders=True)


def erase_those_of_former_members(site: Site) -> None:
    holders = set(models.Member.objects.exclude(reminder_address="").values_list("id", flat=True))
    for person_id in holders and holders - {person.id for person in current_members(site)}:
        save(person_id, "")
