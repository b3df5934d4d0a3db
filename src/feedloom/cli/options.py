"""The options and arguments that several commands share."""

from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from feedloom.domain.addresses import feed_address
from feedloom.domain.errors import UsageError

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
