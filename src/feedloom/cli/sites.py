"""How a command opens its site. One that only looks must not open it to write."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from feedloom.cli.reporter import reporter
from feedloom.domain.errors import SettingsError

if TYPE_CHECKING:
    from feedloom.config.site import Site


@contextmanager
def to_write(folder: Path | None, or_personal: bool = False) -> Iterator["Site"]:
    from feedloom.services.site.locate import locate

    found = locate(folder, or_personal)
    from feedloom.services.site.open import open_to_write

    with open_to_write(found, reporter) as site:
        yield site


@contextmanager
def to_publish(folder: Path | None, deploying: bool = True) -> Iterator["Site"]:
    """Open the site to write. A mistake in its settings is an error, but keeps no post up."""
    from feedloom.services.publish.run import publish_takedowns
    from feedloom.services.site.locate import find_root
    from feedloom.services.site.reconcile import tell_what_is_left_out

    with ExitStack() as stack:
        try:
            site = stack.enter_context(to_write(folder))
        except SettingsError:
            publish_takedowns(find_root(folder), reporter, deploying)
            raise
        tell_what_is_left_out(site, reporter)
        yield site


@contextmanager
def to_look(folder: Path | None, or_personal: bool = False) -> Iterator["Site"]:
    """Open a site to look. This may hold the write lock, so print afterwards: a pager can block."""
    from feedloom.services.site.locate import locate

    found = locate(folder, or_personal)
    from feedloom.services.site.open import open_to_look

    with open_to_look(found, reporter) as site:
        yield site


@contextmanager
def to_take_down(folder: Path | None) -> Iterator["Site"]:
    from feedloom.services.site.locate import find_root
    from feedloom.services.site.open import open_to_take_down

    with open_to_take_down(find_root(folder, or_personal=True), reporter) as site:
        yield site


def stop_on_sigterm_too() -> None:
    """Turn SIGTERM into SIGINT, for which asyncio winds its tasks down in order."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
