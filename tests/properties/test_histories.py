"""Any history of a blog keeps what docs/architecture.md says always holds."""

import shutil
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from feedloom.config.environment import Environment
from feedloom.config.parser import parse_settings
from feedloom.config.site import Site
from feedloom.domain import polling
from feedloom.domain.records import Outcome
from feedloom.services.publish.build import build
from feedloom.services.reporting import Reporter
from feedloom.services.site.open import open_to_write
from feedloom.services.sync.curate import curate
from feedloom.store.polls import store_outcomes
from feedloom.store.posts.queries import list_posts
from feedloom.store.sources import all_sources

from support.feeds import item, prose, reading, rss

pytestmark = pytest.mark.slow

SETTINGS = 'site.search = false\n[[source]]\nurl = "https://blog.example/feed"\n'


@dataclass
class Article:
    number: int
    guid: str
    link: str
    title: str
    text: str
    day: int
    in_feed: bool = True

    @property
    def time(self):
        """Two posts may share a title and a day, but one title at one exact time is one post."""
        return datetime(2025, 3, self.day, 10, self.number, tzinfo=UTC)


# Each changes what real blogs change at one time.
CHANGES = {
    "retitle": lambda a, n: {"title": f"Title {n}"},
    "rewrite": lambda a, n: {"text": prose(f"edit{n}x")},
    "rekey": lambda a, n: {"guid": f"guid-{n}"},
    "move": lambda a, n: {"link": f"https://blog.example/{n}/"},
    "migrate": lambda a, n: {"guid": f"guid-{n}", "link": f"https://new.example/{n}/"},
    "redate": lambda a, n: {"day": a.day % 28 + 1},
    "drop or restore": lambda a, n: {"in_feed": not a.in_feed},
}
histories = st.lists(
    st.tuples(st.sampled_from(["publish", "publish", *CHANGES]), st.integers(0, 3)),
    min_size=1,
    max_size=12,
)


def step(articles, number, action, which):
    if action == "publish" or not articles:
        link, text = f"https://blog.example/{number}/", prose(f"post{number}x")
        articles.append(Article(number, f"guid-{number}", link, f"Weekly {which}", text, 1 + which))
    elif (article := articles[which % len(articles)]).in_feed or action == "drop or restore":
        articles[which % len(articles)] = replace(article, **CHANGES[action](article, number))


def poll(site, articles):
    items = (
        item(a.title, a.time, guid=a.guid, link=a.link, description=a.text)
        for a in articles
        if a.in_feed
    )
    [source], now = all_sources(), datetime.now(UTC)
    outcome = Outcome(
        source, now, polling.succeeded(source.polling, now), reading(rss(*items)).feed
    )
    [changes] = store_outcomes(site, [outcome])
    curate(site, Reporter(), arrivals=None)
    return changes


def files(site):
    paths = (p for name in ("public", "markdown") for p in (site.root / name).rglob("*"))
    return {path: path.read_bytes() for path in paths if path.is_file()}


@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(history=histories)
def test_each_post_is_kept_once_and_for_good(new_site, history):
    place = new_site()
    environment = Environment(database_url=place.database_url or "")
    site = Site(
        place.path, parse_settings(SETTINGS, place.path), environment, "test", has_file=False
    )
    articles, fixed = [], []
    with open_to_write(site, Reporter()):
        for number, (action, which) in enumerate(history):
            step(articles, number, action, which)
            poll(site, articles)
            posts = sorted(list_posts(), key=lambda post: post.id)
            assert [(p.title, p.url) for p in posts] == [(a.title, a.link) for a in articles]
            assert [(p.uid, p.slug, p.published) for p in posts[: len(fixed)]] == fixed
            fixed = [(p.uid, p.slug, p.published) for p in posts]
            build(site, Reporter())
        again = poll(site, articles)
        assert (again.new, again.updated) == ([], 0)
        assert not any(built.changes.written for built in build(site, Reporter()))
        incremental = files(site)
        for name in ("public", "markdown"):
            shutil.rmtree(site.root / name)
        build(site, Reporter())
        assert files(site) == incremental
