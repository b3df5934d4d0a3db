"""How a running site is, for a monitor."""

from datetime import UTC, datetime

from feedloom.config.site import Site
from feedloom.domain.errors import DatabaseError
from feedloom.services.publish.status import publishing_problem
from feedloom.services.site.applied import applied_settings
from feedloom.services.sync.scheduler import next_fetch
from feedloom.store.db.connection import disconnect, plain_errors
from feedloom.store.db.workers import count_workers
from feedloom.store.sources import all_sources, load_pauses


def health(site: Site) -> dict[str, object]:
    """Return the health report. It is public, so it names no blog and no file."""
    try:
        with plain_errors():
            site = applied_settings(site)
            sources, pauses = [s for s in all_sources() if s.listed], load_pauses()
            workers = count_workers()
    except DatabaseError:
        return {"ok": False, "problem": "the database is away"}
    finally:
        disconnect()
    now = datetime.now(UTC)
    due = min(filter(None, (next_fetch(site, s, pauses, now) for s in sources)), default=now)
    problem = publishing_problem(site)
    return {
        "ok": not problem,
        "sources": len(sources),
        "failing": sum(bool(source.error) for source in sources),
        "workers": workers,
        "overdue_seconds": max(int((now - due).total_seconds()), 0),
    } | ({"problem": problem} if problem else {})
