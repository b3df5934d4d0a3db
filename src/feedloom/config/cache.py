"""Caches long settings once checked, since checking them would be most of a quick command."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import msgspec

from feedloom.config.installation import code_digest
from feedloom.config.parser import parse_settings
from feedloom.config.settings import Settings
from feedloom.domain.digests import digest

_LONG_TEXT = 30_000
_CHECKING_LIBRARIES = ("babel", "cronsim", "msgspec", "tzdata")


def checked_settings(text: str, path: Path, cache: Path) -> Settings:
    """Parse and check the settings. For a long file, this reads or writes `cache`."""
    if len(text) < _LONG_TEXT:
        with suppress(OSError):
            cache.unlink(missing_ok=True)
        return parse_settings(text, path)
    key = digest(code_digest(*_CHECKING_LIBRARIES), text).encode()
    with suppress(OSError, msgspec.DecodeError):
        if (data := cache.read_bytes()).startswith(key):
            return msgspec.json.decode(data[len(key) :], type=Settings, dec_hook=_typed)
    settings = parse_settings(text, path)
    with suppress(OSError):
        cache.write_bytes(key + msgspec.json.encode(settings, enc_hook=_plain))
    return settings


def _plain(value: object) -> object:
    return value.total_seconds() if isinstance(value, timedelta) else str(value)


def _typed(kind: Any, value: Any) -> object:
    return kind(seconds=value) if issubclass(kind, timedelta) else kind(value)
