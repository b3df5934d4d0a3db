"""For a WSGI server of your own: `feedloom.web.wsgi:application`, with FEEDLOOM_SITE set."""

import os
from pathlib import Path

from feedloom.web import set_up

set_up(Path(os.environ.get("FEEDLOOM_SITE", ".")))

from feedloom.web.application import Application  # noqa: E402
from feedloom.web.middleware import current_site  # noqa: E402

application = Application(current_site())
