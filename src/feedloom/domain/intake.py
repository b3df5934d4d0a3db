"""Sorts a feed's items into new posts and edits, as far as a hold lets them in."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from feedloom.domain.identity import Known
from feedloom.domain.records import Feed, Item, Keys
from feedloom.domain.takeovers import Matches
from feedloom.domain.vetting import is_rewritten, is_vetted, rewrite
from feedloom.domain.withheld import Rewrite

MOST_HELD = 500  # A spammer cannot fill the database while a hold waits.

Items = Mapping[Keys, Item | None]


class Arrival(NamedTuple):
    item: Item
    position: int
    held: bool


class Edit(NamedTuple):
    post: Known
    item: Item


@dataclass(slots=True)
class Intake:
    new: list[Arrival] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    withheld: list[Rewrite] = field(default_factory=list)
    other_texts: list[int] = field(default_factory=list)  # These count the words of all but edits.


def items_by_keys(feed: Feed, stored: Sequence[Known]) -> Items:
    """Return each item once, in order. An item that is already stored unchanged maps to None."""
    unchanged = {post.digest: post.keys for post in stored}
    items: dict[Keys, Item | None] = {}
    for item in feed.items:
        if isinstance(item, Item):
            items.setdefault(item.keys, item)
        elif item in unchanged:
            items[unchanged[item]] = None
    return items


def sort_items(
    items: Items,
    matches: Matches,
    stored: Sequence[Known],
    hold: bool,
    vetted: Collection[str],
) -> Intake:
    """Sort the items. Under a hold or after an approval, only the `vetted` come in as usual."""
    held = [post for post in stored if post.held]
    room = MOST_HELD - len(held)
    repeated = _repeated_titles(matches, held)
    intake = Intake()
    for position, (keys, post) in enumerate(matches.items()):
        item = items[keys]
        in_doubt = bool(hold or vetted) and not is_vetted(keys, vetted)
        # A spammer may not edit either.
        if item and post and (post.held or not in_doubt or not (hold or is_rewritten(post, keys))):
            intake.edits.append(Edit(post, item))
        elif post:
            intake.other_texts.append(0 if post.abridged else post.words)
            if item and is_rewritten(post, keys):
                intake.withheld.append(rewrite(post, item))
        elif item:
            waits = hold and in_doubt
            if not waits or (room > 0 and keys.title not in repeated):
                intake.new.append(Arrival(item, position, waits))
                room -= waits
            intake.other_texts.append(item.words)
    return intake


def _repeated_titles(matches: Matches, held: Sequence[Known]) -> set[str]:
    """Return the titles of the held posts, if most of a feed is those again as new posts."""
    titles = {post.keys.title for post in held} - {""}
    repeats = sum(keys.title in titles for keys, post in matches.items() if not post)
    return titles if repeats > 1 and repeats * 2 > len(matches) else set()


def is_rekeyed(matches: Matches) -> bool:
    """Tell whether most of a feed's items are stored posts under links that they never had."""
    count = sum(bool(post and keys.link not in post.links) for keys, post in matches.items())
    return count > 1 and count * 2 > len(matches)


def with_stored_links(edits: Sequence[Edit], links: Mapping[int, str]) -> list[Edit]:
    """Leave out the links of a feed that makes them up, or its posts would change at every poll."""
    return [Edit(post, replace(item, url=links[post.id])) for post, item in edits]
