"""What workers on several machines must agree on: the settings, and who polls which domain."""

from dataclasses import replace
from datetime import UTC, datetime

from feedloom.config.site import Site, load_site
from feedloom.domain.digests import digest
from feedloom.domain.errors import DatabaseError, FeedloomError
from feedloom.services.opening import catch_up, shared_settings
from feedloom.services.reporting import Reporter
from feedloom.services.schedule import bucket_of, next_fetch
from feedloom.store import markers
from feedloom.store import sources as stored

_STALE = "This feedloom.toml seems to be an earlier one, so the database's is used."


class SharedSite:
    """The settings that any machine applied last. A stale copy here must not unlist sources."""

    def __init__(self, own: Site, reporter: Reporter) -> None:
        self._own, self._reporter = own, reporter
        self._shared = replace(own, is_shared=True)
        past = (markers.get(markers.PAST_SETTINGS) or "").split()
        listed = {s.key for s in stored.all_sources() if s.listed and not s.submitted}
        if digest(own.settings) not in past and listed <= own.entries.keys():
            catch_up(own, reporter)
        elif own.settings != shared_settings(own).settings:
            reporter.notice(_STALE)

    def current(self) -> Site:
        try:
            if (own := load_site(self._own.root, self._own)) is not self._own:
                if self._own.settings == shared_settings(self._shared).settings:
                    catch_up(own, self._reporter)
                else:
                    self._reporter.notice(_STALE)
                self._own, self._shared = own, replace(own, is_shared=True)
        except DatabaseError:
            raise
        except (FeedloomError, OSError):
            pass  # a file that is being edited may be wrong for a while
        self._shared = shared_settings(self._shared)
        return self._shared


def due_buckets(site: Site) -> list[int]:
    """Those that have waited longest come first."""
    now, pauses = datetime.now(UTC), stored.pauses()
    times = ((next_fetch(site, s, pauses, now), s) for s in stored.all_sources())
    due = sorted((when, bucket_of(source)) for when, source in times if when and when <= now)
    return list(dict.fromkeys(bucket for _, bucket in due))
