"""Reads feedloom.toml."""

import re
import tomllib
from pathlib import Path

from feedloom.config.settings import Settings
from feedloom.config.validation import BadSetting, KeyPath, check
from feedloom.domain.errors import SettingsError


def read_text(path: Path) -> str:
    """Read a file that a person saved. A byte order mark is dropped, and line ends are kept."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SettingsError(f"{path}, line {line}: not UTF-8 text; save it as UTF-8") from None


def parse_settings(text: str, path: Path) -> Settings:
    try:
        return check(tomllib.loads(text), Settings)
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path} is not valid TOML: {error}") from None
    except BadSetting as error:
        raise SettingsError(f"{path}, line {_line_of(error.path, text)}: {error}") from None


def _line_of(path: KeyPath, text: str) -> int:
    """Find a key's line by following its path through the text. tomllib keeps no positions."""
    position = 0
    for key, following in zip(path, (*path[1:], None), strict=False):
        if isinstance(key, str):
            mention = rf"""^[^#\n]*?(?:^|[\[{{,.])[ \t"']*({re.escape(key)})[ \t"']*[\]=.]"""
            found = list(re.compile(mention, re.MULTILINE | re.IGNORECASE).finditer(text))
            found = [match for match in found if match.start(1) >= position]
            headers = [match for match in found if "[[" in match[0]]
            if isinstance(following, int) and following < len(headers):
                position = headers[following].start(1)
            elif found:
                position = found[0].start(1)
    return text.count("\n", 0, position) + 1
