"""Recognises, when a new address is first read, a blog that the settings had under another."""

from datetime import datetime
from functools import cached_property

from feedloom.config.site import Site
from feedloom.domain.decisions import Role, Topic
from feedloom.domain.identity import identify
from feedloom.domain.people import Standing
from feedloom.domain.records import Feed, Item, Source, SubscriptionKind
from feedloom.domain.stories import title_keys
from feedloom.store import decisions, models, people, subscriptions
from feedloom.store.db import bulk
from feedloom.store.merging import merge_people, merge_sources
from feedloom.store.posts.queries import known_posts
from feedloom.store.sources import sources_by_id


def possible_successors() -> list[int]:
    """Return the sources, never polled yet, that one edit put in the place of others."""
    in_settings = subscriptions.listings().filter(kind=SubscriptionKind.SETTINGS)
    swaps = in_settings.filter(active=False).values("changed_at")
    added = in_settings.filter(active=True, changed_at__in=swaps, source__checked_at=None)
    return list(added.filter(source__first_read_at=None).values_list("source", flat=True))


class Predecessors:
    """The sources that have dropped out of the settings, of which a new one may be the same."""

    def __init__(self, site: Site) -> None:
        self._site = site

    @cached_property
    def _dropped_at(self) -> dict[int, datetime]:
        ended = subscriptions.listings().filter(kind=SubscriptionKind.SETTINGS, active=False)
        return dict(ended.values_list("source", "changed_at"))

    def adopt(self, source: Source, feed: Feed) -> Source | None:
        """Merge into a new source the one that it replaces, if any, and return that one."""
        if not source.in_settings or source.polling.first_read_at or not self._dropped_at:
            return None
        items = [item for item in feed.items if isinstance(item, Item)]
        added_at = subscriptions.listings().get(source=source.id).changed_at
        for shared, old in sorted(self._sharing(items), key=lambda pair: -pair[0]):
            # One post is enough where one edit swapped the addresses. Otherwise most must match.
            swapped = self._dropped_at[old.id] == added_at
            if shared > (0 if swapped else len(items) / 2):
                del self._dropped_at[old.id]
                merge_sources(old, source)
                if swapped:
                    self._follow_rename(old, source)
                subscriptions.relist()
                return old
        return None

    def _sharing(self, items: list[Item]) -> list[tuple[int, Source]]:
        """Return each dropped source that has some of these items, with how many it has.

        A source that was dropped with `remove` did not move, and is left out.
        """
        titles = [title_keys(item.title)[0] for item in items]
        holders = {
            source_id
            for (source_id,) in bulk.rows_where(models.Post, "title_hash", titles, "source_id")
        }
        if not (ids := sorted(holders & self._dropped_at.keys())):
            return []
        known, sources, removals = (
            known_posts(ids),
            sources_by_id(ids),
            decisions.load(Topic.REMOVED),
        )
        return [
            (
                sum(map(bool, identify((item.keys for item in items), known[source_id]).values())),
                sources[source_id],
            )
            for source_id in ids
            for removal in [removals.in_force(sources[source_id].keys, Topic.REMOVED)]
            if not (removal and removal.by is Role.SETTINGS)
        ]

    def _follow_rename(self, old: Source, new: Source) -> None:
        """Merge the two owners, if the edit that moved the blog renamed its owner too."""
        before, after = people.person(old.member_id or 0), people.person(new.member_id or 0)
        if not (before and after) or before.key in self._site.wanted_people:
            return
        others = models.Source.objects.filter(member=after.id).exclude(first_read_at=None)
        is_newcomer = after.standing is Standing.NAMED and not after.email
        if is_newcomer and not others.exclude(id=new.id).exists():
            people.rename(merge_people([before, after]), after.name)
