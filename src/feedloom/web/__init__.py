"""The web server: the built site, and what needs an account."""

import os
from pathlib import Path


def set_up(root: Path) -> None:
    """Set Django up for the site in this folder. Call it before the store is imported."""
    import django

    os.environ["FEEDLOOM_SITE"] = str(root)
    os.environ["DJANGO_SETTINGS_MODULE"] = "feedloom.web.settings"
    django.setup()
