"""A worker: offers the buckets that are due, and syncs those that the queue hands it."""

import asyncio
import logging
import signal
from contextlib import suppress

import psycopg
from procrastinate.exceptions import ProcrastinateException

from feedloom.config.site import Site, with_current_environment
from feedloom.domain.errors import FeedloomError
from feedloom.domain.text import counted, one_line
from feedloom.services.reporting import Reporter
from feedloom.services.site.applied import applied_settings
from feedloom.services.sync.poller import DatabaseThread
from feedloom.services.sync.scheduler import due_buckets
from feedloom.services.sync.sweep import sync_bucket
from feedloom.store.db import workers
from feedloom.store.db.connection import disconnect, plain_errors
from feedloom.worker.queue import Queue

_TICK_SECONDS = 2


class Worker:
    """A worker. It follows the settings last applied to the database, never its own file."""

    def __init__(self, site: Site, reporter: Reporter) -> None:
        self._site = applied_settings(site)
        self._reporter = reporter
        if self._site.settings != site.settings:
            reporter.notice(
                "This feedloom.toml differs from the database's settings, which are used."
            )
        self._database = DatabaseThread()
        self._problem = ""
        # `_note` reports their failures once, and plainly.
        logging.getLogger("psycopg.pool").setLevel(logging.CRITICAL)
        logging.getLogger("procrastinate").setLevel(logging.CRITICAL)

    async def run(self, jobs_at_once: int) -> None:
        """Work until SIGINT or SIGTERM, and then finish the jobs that are under way."""
        # The queue's own tasks fail when a worker that stalled finds its job taken over.
        asyncio.get_running_loop().set_exception_handler(
            lambda _, about: self._note(about.get("exception") or Exception(about["message"]))
        )
        task = asyncio.create_task(self._keep_working(jobs_at_once))
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        with suppress(asyncio.CancelledError):
            await task
        self._database.close()

    async def _keep_working(self, jobs_at_once: int) -> None:
        while True:
            try:
                await self._work(jobs_at_once)
            except* (FeedloomError, ProcrastinateException, psycopg.Error) as errors:
                self._note(errors.exceptions[0])
            await asyncio.sleep(_TICK_SECONDS)

    async def _work(self, jobs_at_once: int) -> None:
        queue = Queue(self._site.environment.database_url, self._sync)
        await asyncio.to_thread(queue.create_tables)
        async with queue.app.open_async(), asyncio.TaskGroup() as tasks:
            working = tasks.create_task(queue.work(jobs_at_once))
            while not working.done():
                buckets = await self._database.call(self._due)
                if self._problem:
                    self._problem = ""
                    self._reporter.notice("Working again.")
                if freed := await queue.free_stalled():
                    self._reporter.notice(f"Took over {counted(freed, 'job')} of a dead worker.")
                await queue.offer(buckets)
                await asyncio.sleep(_TICK_SECONDS)

    def _due(self) -> list[int]:
        workers.send_heartbeat()
        with suppress(FeedloomError, OSError):  # Someone may be editing .env.
            self._site = with_current_environment(self._site)
        self._site = applied_settings(self._site)
        return due_buckets(self._site)

    def _sync(self, bucket: int) -> None:
        try:
            with plain_errors():
                report = sync_bucket(self._site, self._reporter, bucket)
            if report.tried:
                self._reporter.synced(report)
                self._reporter.troubled(report)
        except (FeedloomError, OSError) as error:
            self._note(error)
        except Exception:
            # The queue itself would say nothing.
            logging.getLogger(__name__).exception("A job failed.")
        finally:
            disconnect()

    def _note(self, error: BaseException) -> None:
        if not self._problem:
            self._problem = one_line(str(error.__cause__ or error), 300)
            self._reporter.notice(f"Waiting, after this failure: {self._problem}")
