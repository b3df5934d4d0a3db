"""How a running site is, for a monitor."""

from datetime import UTC, datetime

from feedloom.config.site import Site
from feedloom.domain.errors import DatabaseError
from feedloom.services.schedule import next_fetch
from feedloom.store import sources as stored
from feedloom.store.database import disconnect, plain_errors
from feedloom.store.workers import count_workers


def health(site: Site) -> dict[str, object]:
    """It is public, so it names nothing."""
    try:
        with plain_errors():
            sources, pauses = [s for s in stored.all_sources() if s.listed], stored.pauses()
            workers = count_workers()
    except DatabaseError:
        return {"ok": False}
    finally:
        disconnect()
    now = datetime.now(UTC)
    due = min(filter(None, (next_fetch(site, s, pauses, now) for s in sources)), default=now)
    return {
        "ok": True,
        "sources": len(sources),
        "failing": sum(bool(source.polling.error) for source in sources),
        "workers": workers,
        "overdue_seconds": max(int((now - due).total_seconds()), 0),
    }
