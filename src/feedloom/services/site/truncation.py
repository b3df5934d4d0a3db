"""Tells a settings file that is blank or half saved from one that someone has shortened."""

import re

from msgspec.structs import replace

from feedloom.config.settings import Settings
from feedloom.config.site import Site
from feedloom.domain.errors import SettingsError
from feedloom.domain.plans import Plan
from feedloom.domain.text import counted

_NOTHING = r"(?:[ \t\r]*+(?:#.*)?\n)*+[ \t\r]*+"


def refuse_a_truncated_file(site: Site, before: Site, plan: Plan, unattended: bool) -> None:
    """Raise an error if the file seems blank or half saved.

    `unattended` says that nobody asked for this file to be applied; it was merely saved.
    """
    lost = sum(source.listed for source in plan.dropped)
    had_settings = replace(before.settings, sources=(), members=()) != Settings()
    if (lost or had_settings) and re.fullmatch(_NOTHING, site.text + "\n"):
        raise SettingsError(
            f"{site.settings_file} has been emptied. Bring it back; or, to unlist every source, "
            "write a title in it"
        )
    if not lost:
        return
    rest = before.text.removeprefix(site.text)
    if rest != before.text and not re.match(rf"{_NOTHING}\[", rest):
        raise SettingsError(
            f"{site.settings_file} breaks off in the middle of a table, as if it were half saved. "
            "Bring the rest back; or, if you meant it, add a comment at its end"
        )
    kept = list(site.entries)
    if unattended and kept == list(before.entries)[: len(kept)] and (lost > 1 or not kept):
        raise SettingsError(
            f"{site.settings_file} has lost its last {counted(lost, 'source')}, as if it were half "
            "saved. If you meant it, run `feedloom build`"
        )
