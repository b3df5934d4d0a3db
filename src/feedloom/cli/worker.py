"""The worker command."""

from typing import Annotated

import typer

from feedloom.cli.options import SiteOption
from feedloom.cli.reporter import LogReporter
from feedloom.cli.terminal import say
from feedloom.domain.errors import FeedloomError

app = typer.Typer()


@app.command()
def worker(
    jobs: Annotated[int, typer.Option(min=1, max=16, help="Buckets to sync at once.")] = 3,
    site: SiteOption = None,
) -> None:
    """Share the polling with other machines, until stopped. Needs PostgreSQL."""
    import asyncio

    from feedloom.services.site.locate import locate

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
    from feedloom.services.site.open import connected_to

    with connected_to(own, LogReporter()):
        working = Worker(own, LogReporter())
        say("Working. Ctrl+C stops it, after the jobs that are under way.")
        asyncio.run(working.run(jobs))
    say("Stopped.")
