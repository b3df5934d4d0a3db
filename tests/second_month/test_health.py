"""`/health` tells a monitor when decisions no longer reach the public."""

import json

import pytest

from support.changes import PROMPTLY, having, visit_by_wsgi
from support.serving import Server
from support.sites import Lines, eventually

pytestmark = pytest.mark.slow

WELL, UNWELL = (200, True), (503, False)


def health(visitor):
    page = visitor.get("health")
    return page.status, json.loads(page.body)["ok"]


def start_the_loop(site):
    loop = site.start("run", "--repeat")
    Lines(loop.stdout).wait_for("next run")
    return loop


def under_serve(site):
    server = Server(site)
    server.out.wait_for("next run")
    return server.visitor()


def beside_a_wsgi_server(site):
    start_the_loop(site)
    return visit_by_wsgi(site)


@pytest.mark.parametrize("start", [under_serve, beside_a_wsgi_server])
def test_a_failed_build_shows_in_health_and_is_tried_again(site, ada, start):
    visitor = start(site.configure(ada, schedule="1d"))
    assert health(visitor) == WELL
    folder = site.path / "markdown"
    aside = folder.rename(site.path / "aside")
    folder.write_text("in the way")
    site.run("hide", "regret")
    eventually(lambda: health(visitor) == UNWELL, PROMPTLY)

    folder.unlink()
    aside.rename(folder)
    eventually(lambda: health(visitor) == WELL)
    assert having("Regret", site.files("public", "markdown")) == []


@pytest.mark.parametrize("target", ["netlify"], indirect=True)
class TestAHostThatFailsForAWhile:
    @pytest.fixture
    def visitor(self, site, ada, target):
        site.env |= target.environment
        site.configure(ada, schedule="1d", deploy=target.settings | {"interval": "1ms"})
        visitor = under_serve(site)
        target.breaks = True
        site.run("hide", "regret")
        eventually(lambda: target.deploys[-1]["state"] == "error")
        return visitor

    def test_shows_in_health(self, visitor, target):
        eventually(lambda: health(visitor) == UNWELL, PROMPTLY)
        target.breaks = False
        eventually(lambda: health(visitor) == WELL)

    def test_is_tried_again_without_waiting_for_the_schedule(self, visitor, target):
        target.breaks = False
        eventually(lambda: having("Regret", target.files()) == [])


def test_health_is_not_ok_while_the_loop_is_dead(site, ada):
    loop = start_the_loop(site.configure(ada, schedule="1d"))
    visitor = visit_by_wsgi(site)
    assert health(visitor) == WELL
    loop.kill()
    eventually(lambda: health(visitor) == UNWELL, seconds=120)
    start_the_loop(site)
    eventually(lambda: health(visitor) == WELL, PROMPTLY)


def test_a_failing_blog_does_not_make_the_site_unwell(site, ada, host):
    visitor = under_serve(site.configure(ada, f"{host.base}/missing"))
    assert health(visitor) == WELL
