"""Fetches the sources that are due, and stores and judges what they hold."""

import asyncio
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime

from feedloom.config.site import Site
from feedloom.domain.records import Source, SourceState
from feedloom.services.ledger import ledgers
from feedloom.services.locks import exclusively
from feedloom.services.opening import refresh
from feedloom.services.poller import Polled, polling
from feedloom.services.reporting import Reporter
from feedloom.services.schedule import bucket_of, next_fetch, paused_until
from feedloom.services.sources import find_source
from feedloom.store import sources as stored
from feedloom.store.curation import see_again_unjudged


@dataclass(frozen=True, slots=True)
class SyncReport:
    fetched: int
    unchanged: int
    failed: int
    new: int
    updated: int
    sources: int  # that could have been polled
    failing: list[Source]  # whether or not they were tried this time
    held: list[Source]
    moved: list[tuple[Source, str]]
    paused: list[tuple[Source, datetime]]
    next_due: datetime | None

    @property
    def tried(self) -> int:
        return self.fetched + self.unchanged + self.failed

    @property
    def all_failed(self) -> bool:
        return 0 < self.failed == self.tried


def sync(
    site: Site,
    reporter: Reporter,
    only: Sequence[str] = (),
    force: bool = False,
    bucket: int | None = None,
) -> SyncReport:
    """A worker gives the `bucket` whose lock it holds."""
    # A second sync waits, and then finds little due, rather than asking every server again.
    with exclusively(site, "sync", reporter) if bucket is None else nullcontext():
        now = datetime.now(UTC)
        sources = [source for source in stored.all_sources() if source.polled]
        if bucket is not None:
            sources = [source for source in sources if bucket_of(source) == bucket]
        chosen = {find_source(text, sources).id for text in only} or {s.id for s in sources}
        pauses = stored.pauses()
        due = [
            source
            for source in sources
            if source.id in chosen
            and (when := next_fetch(site, source, pauses, now, force))
            and when <= now
        ]
        if bucket is None:
            see_again_unjudged(now)
        with reporter.progress("Fetching sources", len(due)) as advance:
            polls = asyncio.run(_poll_all(site, reporter, due, now, advance)) if due else []
        site = refresh(site, reporter)
        ledgers(site)  # a miss is settled by the poll that shows it, before a late post can arrive
        return _report(site, chosen, polls)


def poll_now(site: Site, reporter: Reporter, source_ids: Collection[int]) -> None:
    """Without waiting for a sync that is under way."""
    if sources := [source for source in stored.all_sources() if source.id in source_ids]:
        asyncio.run(_poll_all(site, reporter, sources, datetime.now(UTC), lambda steps: None))
    refresh(site, reporter)


async def _poll_all(
    site: Site,
    reporter: Reporter,
    sources: Sequence[Source],
    now: datetime,
    advance: Callable[[int], None],
) -> list[Polled]:
    async def poll(source: Source) -> Polled | None:
        polled = await poller.poll(source, now)
        for problem in polled.problems if polled else ():
            reporter.notice(problem)
        advance(1)
        return polled

    async with polling(site) as poller:
        with _first_error():
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(poll(source)) for source in sources]
    return [polled for task in tasks if (polled := task.result())]


@contextmanager
def _first_error() -> Iterator[None]:
    """When the database fails, every poll fails for the same reason."""
    try:
        yield
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


def _report(site: Site, chosen: set[int], polls: Sequence[Polled]) -> SyncReport:
    now = datetime.now(UTC)
    sources = [source for source in stored.sources_by_id(chosen).values() if source.id in chosen]
    pauses = stored.pauses()
    failed = sum(bool(polled.error) for polled in polls)
    fetched = sum(polled.changed for polled in polls)
    held = {source.id: source for source in sources if source.state is SourceState.HELD}
    return SyncReport(
        fetched=fetched,
        unchanged=len(polls) - fetched - failed,
        failed=failed,
        new=sum(len(polled.new_titles) for polled in polls),
        updated=sum(polled.updated for polled in polls),
        sources=len(sources),
        failing=[
            source
            for source in sources
            if source.polling.failures and (next_fetch(site, source, pauses, now, force=True))
        ],
        held=list(held.values()),
        moved=[(p.source, p.moved_to) for p in polls if p.moved_to and p.source.id not in held],
        paused=[(source, until) for source in sources if (until := paused_until(source, pauses))],
        next_due=min(
            filter(None, (next_fetch(site, s, pauses, now) for s in sources)), default=None
        ),
    )
