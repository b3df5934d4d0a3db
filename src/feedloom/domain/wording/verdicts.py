"""Why a post is not shown, and why a blog is held."""

VERDICTS: dict[str, str] = {}
