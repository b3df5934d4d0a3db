"""Adds sources to feedloom.toml, and unlists sources."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from feedloom.config.editor import drop_sources, put_sources
from feedloom.config.site import Site, load_site
from feedloom.domain.addresses import feed_address, source_key
from feedloom.domain.errors import FeedloomError
from feedloom.domain.platforms import platform_named, recognise
from feedloom.domain.records import Outcome, Source
from feedloom.domain.secrets import redact
from feedloom.services.opening import apply, refresh
from feedloom.services.reporting import Reporter
from feedloom.services.sources import at_address, by_address, find_source
from feedloom.store import sources as stored
from feedloom.store import submissions
from feedloom.store.history import count_teasers
from feedloom.store.writer import store_outcomes


@dataclass(frozen=True, slots=True)
class Added:
    source: Source
    was_listed: bool
    posts: int | None  # None if it was not fetched
    advice: list[str]


def add(
    site: Site,
    reporter: Reporter,
    address: str,
    *,
    name: str = "",
    member: str = "",
    collections: Sequence[str] = (),
    fetch: bool = True,
) -> Added:
    """Add a source, or give new values to one that is listed. The fetch is its first poll."""
    listed = [source for source in stored.all_sources() if source.listed]
    present = at_address(address, listed)
    outcome = None
    if fetch and not present:
        outcome = asyncio.run(try_out(site, address))
        if not outcome.feed:
            raise FeedloomError(
                f"{redact(address)} was not added: {outcome.polling.error}.\n"
                "To add it all the same, use --no-fetch"
            )
        present = at_address(outcome.polling.fetch_url, listed)
    url = present.url if present else address
    collections = list(dict.fromkeys((*(present.collections if present else ()), *collections)))
    member = member or (present.member if present and present.submitted else "")
    put_sources(site, [{"url": url, "name": name, "member": member, "collections": collections}])
    refresh(site, reporter)
    if outcome and not present:
        store_outcomes([replace(outcome, source=_stored(url))])
        refresh(site, reporter)
    source = _stored(url)
    posts = (
        stored.tallies().get(source.id, stored.Tally()).posts if source.polling.read_at else None
    )
    return Added(source, present is not None, posts, _advice(source, posts))


def _advice(source: Source, posts: int | None) -> list[str]:
    platform = platform_named(source.blog.platform or recognise("", feed_address(source.url)).name)
    advice = []
    if posts and count_teasers(source) == posts:
        advice.append(
            "Its feed holds only teasers. `full_text = true` on the source fetches their pages, if "
            "robots.txt allows; `feedloom import` takes an export, or saved Hackernoon stories."
        )
    if platform.name:
        advice.append(platform.advice or "For its older posts, run `feedloom backfill`.")
    return advice


def add_missing(site: Site, reporter: Reporter, addresses: Sequence[str]) -> Site:
    listed = by_address([source for source in stored.all_sources() if source.listed])
    missing = [address for address in addresses if source_key(address) not in listed]
    if missing:
        put_sources(site, [{"url": address} for address in missing])
    return apply(load_site(site.root, site), reporter)


def remove(site: Site, reporter: Reporter, texts: Sequence[str]) -> list[Source]:
    listed = [source for source in stored.all_sources() if source.listed]
    chosen = {source.key: source for source in (find_source(text, listed) for text in texts)}
    unlist(site, reporter, chosen.values())
    return list(chosen.values())


def unlist(site: Site, reporter: Reporter, sources: Collection[Source]) -> None:
    if keys := {source.key for source in sources} & site.entries.keys():
        drop_sources(site, keys)
    submissions.change([source.id for source in sources], datetime.now(UTC), listed=False)
    refresh(site, reporter)


def _stored(url: str) -> Source:
    return find_source(url, stored.all_sources())


async def try_out(site: Site, address: str, submitted: bool = False) -> Outcome:
    """Poll a source that is not stored yet."""
    from feedloom.services.poller import polling

    source = Source(0, source_key(address), address, submitted=submitted)
    async with polling(site) as poller, poller.crawler.poll(source, datetime.now(UTC)) as outcome:
        if outcome is None:
            raise FeedloomError(f"the server of {redact(address)} asks for a pause; try later")
        return outcome
