"""Opens a site's database: to write to it, to take something down, or only to look."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from feedloom.config.site import Site, load_site, load_without_settings
from feedloom.domain.errors import DatabaseError, FeedloomError
from feedloom.services.reporting import Reporter
from feedloom.services.site import home
from feedloom.services.site.applied import applied_settings
from feedloom.services.site.locate import is_site
from feedloom.services.site.reconcile import (
    apply_file,
    catch_up,
    is_reconciled,
    reconcile,
)
from feedloom.store.db import schema
from feedloom.store.db.account_tables import mend_blank_addresses
from feedloom.store.db.connection import connected, disconnect, is_postgres, plain_errors
from feedloom.store.db.transactions import rehearsing, writing
from feedloom.store.posts.queries import count_posts


@contextmanager
def connected_to(site: Site, reporter: Reporter) -> Iterator[None]:
    """Connect to the site's own database, in this release's format. The file is not applied."""
    with connected(site):
        home.refuse_a_missing_url(site)
        if backup := schema.ensure_schema(site):
            reporter.notice(f"Upgraded the database. A copy of the old one is in {backup}")
            catch_up(site, reporter)
        home.refuse_another_database(site)
        yield


@contextmanager
def open_to_write(site: Site, reporter: Reporter) -> Iterator[Site]:
    with connected_to(site, reporter):
        site = reconcile(site, reporter)
        yield site


@contextmanager
def open_to_take_down(root: Path, reporter: Reporter) -> Iterator[Site]:
    """Open a site, with the last good settings if need be, so that no typo keeps a post up."""
    site = load_without_settings(root) if is_site(root) else load_site(root)
    with connected_to(site, reporter):
        try:
            site = reconcile(load_site(root), reporter, unattended=True)
        except DatabaseError:
            raise
        except FeedloomError as error:
            reporter.notice(f"Going on with the last good settings: {error}")
        yield applied_settings(site)


@contextmanager
def open_to_look(site: Site, reporter: Reporter) -> Iterator[Site]:
    with connected_to(site, reporter), previewed(site, reporter) as previewed_site:
        yield previewed_site


@contextmanager
def previewed(site: Site, reporter: Reporter) -> Iterator[Site]:
    """Show the database as the file and the archive would make it, and then forget that."""
    if not home.is_home(site):
        yield applied_settings(site)
    elif is_reconciled(site):
        yield site
    else:
        with rehearsing():
            site = load_site(site.root, site)
            apply_file(site, reporter)
            yield site


def settings_in_use(site: Site) -> Site:
    """Return the site with its file's settings at home, and with the database's in a guest."""
    return site if home.is_home(site) else applied_settings(site)


def require_home(site: Site) -> None:
    if not home.is_home(site):
        raise FeedloomError(
            "another folder is this database's home, so its feedloom.toml is the one to edit. "
            "If the site has moved here, run `feedloom adopt`"
        )


def adopt(site: Site, reporter: Reporter) -> tuple[str, int]:
    """Make this folder the home of the database that it is given, and apply its file.

    Return what kind of database that is, and how many posts it holds.
    """
    with connected(site):
        schema.ensure_schema(site)
        with writing():
            home.adopt(site)
        reconcile(site, reporter)
        return "PostgreSQL" if is_postgres() else "SQLite", count_posts()


def prepare_for_requests(site: Site) -> None:
    """Apply the settings and make the account tables.

    The database stays configured for all threads.
    """
    with open_to_write(site, Reporter()):
        schema.ensure_account_tables(site)
        with writing():
            mend_blank_addresses()


@contextmanager
def using_the_database() -> Iterator[None]:
    """Word the database's errors plainly, and connect anew after one."""
    try:
        with plain_errors():
            yield
    except DatabaseError:
        disconnect()
        raise


def migrate(site: Site, reporter: Reporter) -> tuple[int, Path | None]:
    with connected(site):
        home.refuse_a_missing_url(site)
        result = schema.migrate(site)
        home.refuse_another_database(site)
        catch_up(site, reporter)
        if home.is_home(site):
            home.settle_in(site)
        return result
