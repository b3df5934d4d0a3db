"""Which collections a post is in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from feedloom.domain.digests import digest
from feedloom.domain.reasons import Reason
from feedloom.domain.rules import Filter, Subject
from feedloom.domain.slugs import slugify

GENERAL = "general"


@dataclass(frozen=True, slots=True)
class Collection:
    slug: str
    title: str
    rules: Filter
    chosen: bool  # Some sources name it. If none does, it draws on all of them.


@dataclass(frozen=True, slots=True)
class Policy:
    """All that the settings say about the posts of one source."""

    filters: tuple[Filter, ...]
    collections: tuple[Collection, ...]  # The source's posts may be in these.
    general: Filter


@dataclass(frozen=True, slots=True)
class Placing:
    objection: Reason | None = None  # This says why the post is filtered out altogether.
    collections: tuple[str, ...] = (GENERAL,)
    refusals: tuple[Reason, ...] = ()  # These say why other collections did not take it.


_DEFAULT_PLACING = Placing()


def collection_slug(name: str) -> str:
    slug = slugify(name, f"collection-{digest(name)[:6]}")
    return "docs-collection" if slug == "docs" else slug  # Feedlify skips a folder called docs


def open_to(names: Iterable[str], collections: Sequence[Collection]) -> tuple[Collection, ...]:
    """Return the collections that are open to a source which names these."""
    slugs = set(map(collection_slug, names))
    return tuple(c for c in collections if c.slug in slugs or not (c.chosen or c.slug == GENERAL))


def place(subject: Subject, policy: Policy) -> Placing:
    if not (policy.filters or policy.collections or policy.general):
        return _DEFAULT_PLACING
    if objection := next(
        filter(None, (rules.objection(subject) for rules in policy.filters)), None
    ):
        return Placing(objection, ())
    objections = {c.slug: c.rules.objection(subject) for c in policy.collections}
    refusals = tuple(filter(None, objections.values()))
    if slugs := tuple(slug for slug, objection in objections.items() if not objection):
        return Placing(None, slugs, refusals)
    objection = policy.general.objection(subject)
    return Placing(objection, () if objection else (GENERAL,), refusals)
