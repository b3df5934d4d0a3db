"""Why a source could not be read."""

FAILURES: dict[str, str] = {}
