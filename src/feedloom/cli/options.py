"""What several commands share: options, and opening the site."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from feedloom.cli.terminal import TerminalReporter
from feedloom.domain.addresses import feed_address
from feedloom.domain.errors import UsageError

if TYPE_CHECKING:
    from feedloom.config.site import Site

SiteOption = Annotated[
    Path | None,
    typer.Option(
        "--site",
        metavar="DIR",
        envvar="FEEDLOOM_SITE",
        help="The site's folder. Default: the nearest one upward.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]

reporter = TerminalReporter()


@contextmanager
def open_site(
    folder: Path | None, or_personal: bool = False, to_sync: bool = False
) -> Iterator["Site"]:
    from feedloom.services.sites import locate, locate_for_reader

    found = locate_for_reader(folder) if or_personal else locate(folder)

    from feedloom.services.opening import opened

    with opened(found, reporter, to_sync) as site:
        yield site


@contextmanager
def open_with_accounts(folder: Path | None) -> Iterator["Site"]:
    from feedloom.services.sites import locate
    from feedloom.web import set_up

    set_up(root := locate(folder).root)

    from feedloom.services.opening import open_for_serving

    with open_site(root) as site:
        open_for_serving(site)
        yield site


def checked_date(typed: str) -> date:
    with suppress(ValueError):
        if 1970 < (day := date.fromisoformat(typed.strip())).year < 9999:
            return day
    raise UsageError(f"{typed!r} is not a date, such as 2026-01-31")


def checked_address(typed: str) -> str:
    try:
        feed_address(typed)
    except ValueError as error:
        raise UsageError(str(error)) from None
    return typed.strip()
