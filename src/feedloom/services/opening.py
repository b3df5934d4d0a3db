"""Opens a site's database so that it agrees with feedloom.toml as it is now."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from feedloom.config.parser import parse_settings
from feedloom.config.site import Site, load_site
from feedloom.domain.digests import digest
from feedloom.domain.text import counted
from feedloom.services.archive import take_in
from feedloom.services.curate import curate
from feedloom.services.reporting import Reporter
from feedloom.store import markers, schema
from feedloom.store.database import connected
from feedloom.store.listing import apply_settings, name_blogs


@contextmanager
def connected_to(site: Site, reporter: Reporter) -> Iterator[None]:
    with connected(site):
        if backup := schema.ensure_schema(site):
            reporter.notice(f"Upgraded the database. A copy of the old one is in {backup}")
        yield


@contextmanager
def opened(site: Site, reporter: Reporter, to_sync: bool = False) -> Iterator[Site]:
    """A sync judges what a killed one stored along with the rest, as that one would have."""
    with connected_to(site, reporter):
        site = load_site(site.root, site)
        # A reader whose environment names a site's database is a guest there.
        if site.environment.database_url and markers.get(markers.KIND_OF_SITE) == "published":
            site = shared_settings(replace(site, is_shared=True)) if site.is_personal else site
        yield apply(site, reporter) if to_sync else catch_up(site, reporter)


def refresh(site: Site, reporter: Reporter) -> Site:
    """Read the settings again, take in the archive's news, and judge the posts that wait."""
    current = shared_settings(site) if site.is_shared else load_site(site.root, site)
    return catch_up(current, reporter)


def shared_settings(site: Site) -> Site:
    """With the settings that were last applied to the database."""
    text = markers.get(markers.SETTINGS_TEXT) or ""
    if text == site.text:
        return site
    settings = parse_settings(text, site.settings_file)
    return replace(site, settings=settings, text=text, digest=digest(text))


def catch_up(site: Site, reporter: Reporter) -> Site:
    """With the settings as they were loaded."""
    apply(site, reporter)
    name_blogs()
    curate(site, reporter)
    return site


def apply(site: Site, reporter: Reporter) -> Site:
    if site.is_shared:
        return site
    taken = take_in(site)
    dropped = apply_settings(site, datetime.now(site.settings.zone).date())
    # `update` has no site to speak of: it starts from the archive each time, and unlists nothing.
    if taken and site.has_file:
        reporter.notice(f"Took in {counted(taken, 'post')} from the archive.")
    for source in dropped if site.has_file else ():
        reporter.notice(
            f"Unlisted {source.shown_url}. Any posts are kept, and come back if you add it again."
        )
    return site


def open_for_serving(site: Site) -> None:
    """For every thread, until the process ends."""
    with opened(site, Reporter()):
        schema.ensure_account_tables(site)


def migrate(site: Site) -> tuple[int, Path | None]:
    with connected(site):
        return schema.migrate(site)
