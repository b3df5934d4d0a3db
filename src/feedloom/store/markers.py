"""What the database was last brought into step with."""

import secrets

from feedloom.store import models

SETTINGS = "settings"
SETTINGS_TEXT = "settings text"
PAST_SETTINGS = "past settings"  # their digests, the newest last
KIND_OF_SITE = "kind of site"
ARCHIVE = "archive"
DECISIONS = "decisions"


def get(name: str) -> str | None:
    return models.Marker.objects.filter(name=name).values_list("value", flat=True).first()


def put(name: str, value: str) -> None:
    models.Marker.objects.update_or_create(name=name, defaults={"value": value})


def note_decision() -> None:
    """Someone has changed what is published. A running `serve` watches for this."""
    put(DECISIONS, secrets.token_hex(8))
