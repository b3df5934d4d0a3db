"""What the database was last brought into step with."""

from feedloom.store import models

SETTINGS = "settings"
ARCHIVE = "archive"


def get(name: str) -> str | None:
    return models.Marker.objects.filter(name=name).values_list("value", flat=True).first()


def put(name: str, value: str) -> None:
    models.Marker.objects.update_or_create(name=name, defaults={"value": value})
