"""The web server: the built site, and what needs an account."""

import os
from pathlib import Path


def set_up(root: Path) -> None:
    """For the site in this folder. It must come before the store is imported."""
    import django

    os.environ["FEEDLOOM_SITE"] = str(root)
    os.environ["DJANGO_SETTINGS_MODULE"] = "feedloom.web.settings"
    django.setup()
