"""Stores the outcomes of polls. A feed's posts and its validators commit together."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from feedloom.config.site import Site
from feedloom.domain.decisions import Role, Topic
from feedloom.domain.events import EventKind
from feedloom.domain.identity import Known, identify
from feedloom.domain.ledger import coverage
from feedloom.domain.records import Feed, Item, Keys, Outcome, Source
from feedloom.domain.takeovers import suspicion
from feedloom.store import decisions, events, models, sources
from feedloom.store.db import bulk
from feedloom.store.db.transactions import writing
from feedloom.store.moves import Predecessors
from feedloom.store.posts.queries import known_posts
from feedloom.store.posts.writer import Changes, Edit, PostWriter, edit_posts


def store_outcomes(site: Site, outcomes: Sequence[Outcome]) -> list[Changes]:
    """Write the outcomes in one transaction, and return what each changed.

    Posts are matched under the write lock, since another process may be storing them too.
    """
    with writing():
        stored = sources.sources_by_id([outcome.source.id for outcome in outcomes])
        # The reply from an address that was changed meanwhile belongs to nobody.
        current = [
            replace(outcome, source=source)
            for outcome in outcomes
            if (source := stored.get(outcome.source.id)) and source.url == outcome.source.url
        ]
        batch = _Batch(site, current)
        changes = {outcome.source.id: batch.add(outcome) for outcome in current}
        batch.flush()
    return [changes.get(outcome.source.id) or Changes([]) for outcome in outcomes]


class _Batch:
    def __init__(self, site: Site, outcomes: Sequence[Outcome]) -> None:
        self._site = site
        self._known = known_posts([outcome.source.id for outcome in outcomes if outcome.feed])
        self._predecessors = Predecessors(site)
        self._writer = PostWriter()
        self._outcomes: list[Outcome] = []

    def add(self, outcome: Outcome) -> Changes:
        changes = Changes([])
        if feed := outcome.feed:
            if notices := self._predecessors.adopt(outcome.source, feed):
                changes.notices += notices
                outcome = self._after_move(outcome)
            outcome = self._add_posts(outcome, feed, changes)
        elif outcome.source.hold:
            outcome = _without_new_identity(outcome)
        self._outcomes.append(outcome)
        return changes

    def _after_move(self, outcome: Outcome) -> Outcome:
        source = sources.sources_by_id([outcome.source.id])[outcome.source.id]
        self._known |= known_posts([source.id])
        first_read_at = source.polling.first_read_at or outcome.started_at
        polling = replace(outcome.polling, first_read_at=first_read_at)
        return replace(outcome, source=source, polling=polling)

    def _add_posts(self, outcome: Outcome, feed: Feed, changes: Changes) -> Outcome:
        """Queue the feed's new posts, write its edits, and return the outcome to be saved."""
        source, now = outcome.source, outcome.started_at
        stored = self._known[source.id]
        items = _items_by_keys(feed, stored)
        matches = identify(items, stored)
        familiar = any(post and not post.held for post in matches.values())
        # `update` has no organiser, who could release what was held.
        moderated = self._site.has_file and source.listed
        doubt = suspicion(outcome) if moderated and stored and not familiar else None
        if doubt and matches and not source.hold:
            hold = decisions.new(Topic.HELD, source.keys, True, Role.FEEDLOOM, doubt)
            decisions.save(decisions.dated_last([hold]))
            source = replace(source, hold=doubt)
        edits, other_texts = [], []
        for position, (keys, post) in enumerate(matches.items()):
            item = items[keys]
            if item and post and (post.held or not source.hold):  # A spammer may not edit either.
                edits.append(Edit(post, item))
            elif post:
                other_texts.append(0 if post.abridged else post.words)
            elif item:
                self._writer.add(source, item, position, now, source.polling.first_read_at is None)
                changes.new.append(item.title)
                other_texts.append(item.words)
        changes.updated = edit_posts(edits, other_texts, now) if edits else 0
        if source.hold or doubt:
            return _without_new_identity(outcome)
        covered = coverage(
            source.polling.covered_since,
            [datetime.fromisoformat(keys.date) if keys.date else None for keys in items],
            overlaps=any(matches.values()),
            read_before=source.polling.read_at,
        )
        polling = replace(outcome.polling, covered_since=None if feed.cut_off else covered)
        return replace(outcome, polling=polling)

    def flush(self) -> None:
        self._writer.flush()
        bulk.update(models.Source, list(map(self._polling_row, self._outcomes)))
        _save_blogs(self._outcomes)
        for outcome in self._outcomes:
            before, after = outcome.source.polling.error, outcome.polling.error
            if after and not before:
                events.record(EventKind.SOURCE_FAILED, [outcome.source.id], after.code)
            elif before and not after:
                events.record(EventKind.SOURCE_RECOVERED, [outcome.source.id])

    def _polling_row(self, outcome: Outcome) -> dict[str, object]:
        source, polling = outcome.source, outcome.polling
        return {name: getattr(polling, name) for name in sources.POLLING_FIELDS} | {
            "id": source.id,
            "last_fetched_at": outcome.started_at,
            "claimed_until": None,
            "next_fetch_at": sources.next_fetch_at(self._site, source.key, polling),
        }


def _items_by_keys(feed: Feed, stored: Sequence[Known]) -> dict[Keys, Item | None]:
    """Return each item once, in order. An item that is already stored unchanged maps to None."""
    unchanged = {post.digest: post.keys for post in stored}
    items: dict[Keys, Item | None] = {}
    for item in feed.items:
        if isinstance(item, Item):
            items.setdefault(item.keys, item)
        elif item in unchanged:
            items[unchanged[item]] = None
    return items


def _without_new_identity(outcome: Outcome) -> Outcome:
    """Keep a held feed's old title and address, so that a spammer's never reach the site."""
    before = outcome.source.polling
    polling = replace(outcome.polling, fetch_url=before.fetch_url or outcome.polling.fetch_url)
    if not outcome.source.hold:  # The next poll must find the same change suspicious again.
        polling = replace(polling, served_from=before.served_from)
    return replace(outcome, polling=polling, feed=None)


def _save_blogs(outcomes: Sequence[Outcome]) -> None:
    blogs: list[tuple[Source, Feed]] = [
        (o.source, o.feed) for o in outcomes if o.feed and o.feed.blog != o.source.blog
    ]
    rows = [
        {"id": source.id} | {name: getattr(feed.blog, name) for name in sources.BLOG_FIELDS}
        for source, feed in blogs
    ]
    bulk.update(models.Source, rows)
    # Rules and reasons name the blog and its author.
    sources.reopen_posts(
        [
            source.id
            for source, feed in blogs
            if source.polling.first_read_at
            and (feed.blog.title, feed.blog.author) != (source.blog.title, source.blog.author)
        ]
    )
