"""A community whose current week began three days ago, so that no test stands at its edge."""

from datetime import UTC, datetime, timedelta

from support.feeds import item, rss
from support.serving import Server

NOW = datetime.now(UTC)
START = NOW.date() - timedelta(days=3)
COMMUNITY = {"week_starts": f"{START:%A}"}


def weeks_ago(weeks):
    return NOW - timedelta(weeks=weeks, minutes=1)


def blog_of(name, *titles):
    """A post a week, the first of them in this one."""
    items = (item(title, weeks_ago(n)) for n, title in enumerate(titles))
    return rss(*items, title=f"{name}'s blog")


def open_community(site, *sources, community=None, port=0, **settings):
    rules = COMMUNITY | {"signup": "open", "allow_networks": ["127.0.0.0/8"]} | (community or {})
    site.configure(*sources, community=rules, **settings)
    return Server(site, port=port)
