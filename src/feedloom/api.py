"""feedloom from Python."""

import json
import os
import subprocess
import sys
from typing import Any

from feedloom.domain.errors import FeedloomError


def update_repository(root: str | os.PathLike[str]) -> dict[str, Any]:
    """Update a Feedlify repository as `feedloom update ROOT` does, and return its report.

    Origins that fail are in the report's "errors". If nothing could be done, FeedloomError is
    raised. The work is done in another process, so the caller may have threads, an event loop or
    Django settings of its own.
    """
    command = [sys.executable, "-P", "-m", "feedloom", "update", "--json", "--", os.fspath(root)]
    result = subprocess.run(
        command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL
    )
    if not result.stdout:
        raise FeedloomError(result.stderr.rpartition("Error: ")[2].strip())
    report: dict[str, Any] = json.loads(result.stdout)
    return report
