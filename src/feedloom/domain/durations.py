"""Durations, spelled as in Go: 500ms, 10s, 1h30m."""

import re
from datetime import timedelta

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_PART = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?) *(ms|s|m|h|d) *")
_LONGEST = timedelta(days=3650)


def parse_duration(text: str) -> timedelta:
    spelling = text.strip().lower()
    seconds = sum(float(number) * _SECONDS[unit] for number, unit in _PART.findall(spelling))
    if _PART.sub("", spelling) or not 0.001 <= seconds <= _LONGEST.total_seconds():
        raise ValueError(f"{text!r} is not a duration above zero, such as 500ms, 10s, 1m or 1h30m")
    return timedelta(seconds=seconds)


def format_duration(duration: timedelta) -> str:
    if duration < timedelta(seconds=1):
        return f"{duration.microseconds / 1000:g}ms"
    minutes, seconds = divmod(duration.total_seconds(), 60)
    hours, minutes = divmod(int(minutes), 60)
    if hours:
        return f"{hours}h{minutes}m{seconds:g}s"
    return f"{minutes}m{seconds:g}s" if minutes else f"{seconds:g}s"
