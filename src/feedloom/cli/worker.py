"""worker."""

from typing import TYPE_CHECKING, Annotated

import typer

from feedloom.cli.options import SiteOption
from feedloom.cli.summaries import print_failures, print_sync
from feedloom.cli.terminal import Notices, say
from feedloom.domain.errors import FeedloomError

if TYPE_CHECKING:
    from feedloom.services.sync import SyncReport

app = typer.Typer()


@app.command()
def worker(
    jobs: Annotated[int, typer.Option(min=1, max=16, help="Buckets to sync at once.")] = 3,
    site: SiteOption = None,
) -> None:
    """Share the polling with other machines, until stopped. Needs PostgreSQL."""
    import asyncio

    from feedloom.services.sites import locate

    own = locate(site)
    if not own.environment.database_url:
        raise FeedloomError(
            "workers share a PostgreSQL database; set FEEDLOOM_DATABASE_URL. "
            "On one machine, `feedloom run --repeat` does the same"
        )
    try:
        from feedloom.worker.worker import Worker
    except ImportError:
        raise FeedloomError("to run workers, install feedloom with its `postgres` extra") from None
    from feedloom.services.opening import connected_to

    with connected_to(own, Notices()):
        working = Worker(own, Notices(), _tell)
        say("Working. Ctrl+C stops it, after the jobs that are under way.")
        asyncio.run(working.run(jobs))
    say("Stopped.")


def _tell(report: "SyncReport") -> None:
    if report.tried:
        print_sync(report)
        print_failures(report)
