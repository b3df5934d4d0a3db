"""Tells a running server when the outputs are behind what people have decided."""

from feedloom.config.site import Site
from feedloom.store import markers


def decisions_mark(site: Site) -> tuple[str, str | None]:
    """Changes with the settings, and with every approval, hiding or edit from any process."""
    return site.digest, markers.get(markers.DECISIONS)
