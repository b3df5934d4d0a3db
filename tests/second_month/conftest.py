import pytest

from support.changes import members_blog
from support.deploy_hosts import Netlify, Vercel
from support.pages import Pages


@pytest.fixture
def ada(new_host):
    """Ada's blog, with a post to keep and one to take down."""
    return members_blog(new_host(), "Ada", "Radio", "Regret")


@pytest.fixture
def zelda(new_host):
    return members_blog(new_host(), "Zelda", "Zither")


@pytest.fixture(params=["git", "netlify", "vercel"])
def target(request, tmp_path):
    """Each kind of host that a site can be deployed to."""
    if request.param == "git":
        yield Pages(tmp_path / "remote.git")
    else:
        with {"netlify": Netlify, "vercel": Vercel}[request.param]() as server:
            yield server
            server.shutdown()
