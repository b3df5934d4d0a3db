"""What `serve` does beside answering requests."""

import time
from contextlib import suppress
from datetime import datetime

from feedloom.cli import running
from feedloom.cli.options import reporter
from feedloom.cli.summaries import print_build
from feedloom.cli.terminal import complain, say
from feedloom.config.site import Site
from feedloom.domain.weeks import WEEKDAYS
from feedloom.services.build import build
from feedloom.web.reminders import remind
from feedloom.web.server import serve_in_background

_REMINDER_CHECK_SECONDS = 600


def serve(site: Site, host: str, port: int, proxy: str, preview: bool) -> None:
    running.stop_on_sigterm_too()
    with suppress(KeyboardInterrupt):
        follower = running.Follower(site, also=["site"], preview=preview)
        print_build(build(site, reporter, ["site"]))
        address = serve_in_background(site, host, port, proxy)
        if not site.environment.email_url:
            complain("Mail is off, as FEEDLOOM_EMAIL_URL is not set.")
        say(f"Serving at {address} (Ctrl+C stops it)")
        if preview:
            follower.run()
        follower.start()
        running.repeat(site, also=["site"], meanwhile=_Reminders())


class _Reminders:
    def __init__(self) -> None:
        self._next_check = 0.0

    def __call__(self, site: Site) -> None:
        today = WEEKDAYS[datetime.now(site.settings.zone).weekday()]
        if today != site.settings.community.remind_on or time.monotonic() < self._next_check:
            return
        self._next_check = time.monotonic() + _REMINDER_CHECK_SECONDS
        with running.failing_aloud("Reminding"):
            for name, why_not in remind(site):
                if not why_not:
                    say(f"Reminded {name}.")
