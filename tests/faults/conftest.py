import time

import pytest

from support.feeds import item, prose, rss
from support.hosts import Reply


@pytest.fixture
def sources(new_host):
    """Two members with a title and a cross-post in common, whose fate the order must not decide."""
    shared = {"title": "Shared", "description": prose("shared")}
    feeds = {
        "Bo": rss(item("Hello", 9), item("Copy", 5, **shared), item("Beans", 4)),
        "Ada": rss(item("Hello", 2, link="https://ada.example/"), item("Own", 1, **shared)),
    }
    hosts = {name: new_host() for name in feeds}

    def slowly(handler):
        time.sleep(0.5)  # so that Bo's is stored first, and apart
        return Reply(feeds["Ada"])

    return [
        {"url": hosts["Bo"].serve("/feed", feeds["Bo"]), "member": "Bo"},
        {"url": hosts["Ada"].serve("/feed", slowly), "member": "Ada"},
    ]
