"""Tells a running server when the outputs are behind what people have decided."""

from feedloom.config.site import Site
from feedloom.store import markers


def decisions_mark(site: Site) -> tuple[object, ...]:
    """Changes with the settings and the theme, and with any process's approving or hiding."""
    files = [path for name in ("theme", "pages") for path in (site.root / name).rglob("*")]
    saved = {path: path.stat().st_mtime_ns for path in files if path.is_file()}
    return site.digest, saved, markers.get(markers.DECISIONS)
