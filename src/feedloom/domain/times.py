"""Times as they are written for programs."""

from datetime import UTC, datetime


def utc_text(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat()[:19] + "Z"
