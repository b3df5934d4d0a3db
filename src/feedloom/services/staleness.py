"""Tells a running server when the outputs are behind what people have decided."""

from feedloom.config.site import Site
from feedloom.store import markers


def decisions_mark(site: Site) -> tuple[object, ...]:
    """Changes with the settings and the theme, and with any process's approving or hiding."""
    files = [path for name in ("theme", "pages") for path in (site.root / name).rglob("*")]
    names = [site.settings.site.logo, *(member.picture for member in site.settings.members)]
    names += (source.picture for source in site.settings.sources)
    files += [site.root / name for name in names if name]
    saved = {path: path.stat().st_mtime_ns for path in files if path.is_file()}
    return site.digest, saved, markers.get(markers.DECISIONS)
