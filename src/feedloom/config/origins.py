"""Reads Feedlify's hand-written feed.json."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from feedloom.config.parser import read_text
from feedloom.config.settings import Filtered
from feedloom.config.validation import BadSetting, check
from feedloom.config.values import Address
from feedloom.domain.errors import FeedloomError
from feedloom.domain.secrets import redact


class Origin(Filtered, frozen=True, kw_only=True):
    type: str
    source: Address
    limit: Annotated[int, Meta(ge=0)] = 0  # 0 means no limit.
    name: str = ""
    member: str = ""


@dataclass
class Origins:
    usable: list[Origin] = field(default_factory=list)
    problems: list[tuple[str | None, str]] = field(default_factory=list)  # each with its source


def read_origins(path: Path) -> Origins:
    found = Origins()
    try:
        document = json.loads(read_text(path))
    except (FeedloomError, ValueError, RecursionError) as error:
        return Origins(problems=[(None, f"feed.json cannot be read: {error}")])
    origins = _lowered(document).get("origins")
    if not isinstance(origins, list):
        return Origins(problems=[(None, 'feed.json needs a list: {"origins": [...]}')])
    for number, origin in enumerate(origins, start=1):
        values = _lowered(origin)
        source = redact(str(values["source"])) if "source" in values else None
        if (kind := str(values.get("type") or "").strip().lower()) != "rss":
            problem = (
                f"the type {kind!r} is not supported, only 'rss'; any data that it left is kept"
            )
            found.problems.append(
                (source, problem if kind else f'origin {number} needs "type": "rss"')
            )
            continue
        try:
            found.usable.append(check(origin, Origin))
        except BadSetting as error:
            found.problems.append((source, f"origin {number} of feed.json: {error}"))
    return found


def _lowered(value: object) -> dict[str, object]:
    return {k.strip().lower(): v for k, v in value.items()} if isinstance(value, dict) else {}
