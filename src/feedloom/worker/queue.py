"""The queue. It holds nothing that must be kept: a lost job's sources are simply still due."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress

import procrastinate
import psycopg
from procrastinate.exceptions import AlreadyEnqueued
from procrastinate.jobs import Status
from procrastinate.schema import SchemaManager

from feedloom.domain.digests import digest

_HEARTBEAT_SECONDS = 2
_STALLED_SECONDS = 12


class Queue:
    def __init__(self, database_url: str, sync_bucket: Callable[[int], None]) -> None:
        self._url = database_url
        # The schema is named by a digest of its tables, so that an upgrade needs no migration.
        self._schema = f"feedloom_queue_{digest(SchemaManager.get_schema())[:8]}"
        connector = procrastinate.PsycopgConnector(
            conninfo=database_url,
            kwargs={"options": f"-c search_path={self._schema}"},
            min_size=1,
            max_size=4,
            timeout=10,
        )
        self.app = procrastinate.App(connector=connector)

        @self.app.task(name="sync")
        async def sync(bucket: int) -> None:
            await asyncio.to_thread(sync_bucket, bucket)

        self._task = sync

    def create_tables(self) -> None:
        with psycopg.connect(self._url, connect_timeout=10) as connection:
            connection.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [self._schema])
            found = connection.execute("SELECT to_regnamespace(%s)", [self._schema]).fetchone()
            if found == (None,):
                connection.execute(f"CREATE SCHEMA {self._schema}")
                connection.execute(f"SET LOCAL search_path = {self._schema}")
                connection.execute(SchemaManager.get_schema())

    async def work(self, jobs_at_once: int) -> None:
        await self.app.run_worker_async(
            concurrency=jobs_at_once,
            delete_jobs="always",
            install_signal_handlers=False,
            fetch_job_polling_interval=1,
            update_heartbeat_interval=_HEARTBEAT_SECONDS,
            stalled_worker_timeout=_STALLED_SECONDS,
        )

    async def offer(self, buckets: Iterable[int]) -> None:
        """Queue a job for each bucket. A bucket has at most one under way, and one waiting."""
        for bucket in buckets:
            with suppress(AlreadyEnqueued):
                job = self._task.configure(lock=str(bucket), queueing_lock=str(bucket))
                await job.defer_async(bucket=bucket)

    async def free_stalled(self) -> int:
        """Delete dead workers' jobs, which hold their buckets' locks, and return how many.

        They are not retried, since that would clash with `offer`.
        """
        jobs = self.app.job_manager
        stalled = list(await jobs.get_stalled_jobs(seconds_since_heartbeat=_STALLED_SECONDS))
        for job in stalled:
            # Another worker was quicker.
            with suppress(procrastinate.exceptions.ConnectorException):
                await jobs.finish_job(job, Status.FAILED, delete_job=True)
        return len(stalled)
