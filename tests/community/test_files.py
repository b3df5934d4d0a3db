"""How `serve` hands out the built site, and where it says that it is."""

import gzip
import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from feedloom.publish.files import replace_file

from support.community import blog_of, open_community
from support.serving import Server

pytestmark = [pytest.mark.slow, pytest.mark.any_database]

GZIP = {"Accept-Encoding": "br, gzip"}


def fetch(server, path, headers=None, method="GET"):
    with closing(HTTPConnection(urlsplit(server.url).netloc, timeout=30)) as connection:
        connection.request(method, path, headers=headers or {})
        reply = connection.getresponse()
        return reply.status, reply.headers, reply.read()


def test_a_file_that_is_being_replaced_is_served_old_or_new(site):
    server = Server(site.configure())
    versions = [b"old " * 500, b"newer " * 900]
    name = str(site.path / "public/changing.html")
    replace_file(name, versions[:1], ".draft")
    done = threading.Event()

    def build():
        for version in itertools.takewhile(lambda _: not done.is_set(), itertools.cycle(versions)):
            replace_file(name, [version], ".draft")

    def visit(number):
        status, headers, body = fetch(server, "/changing.html", GZIP if number % 2 else {})
        return status, gzip.decompress(body) if headers["Content-Encoding"] else body

    with ThreadPoolExecutor(5) as threads:
        threads.submit(build)
        try:
            served = set(threads.map(visit, range(600)))
        finally:
            done.set()
    assert served == {(200, version) for version in versions}


def test_text_is_compressed_unless_it_may_hold_a_secret(site, host):
    site.configure(host.serve("/feed", blog_of("Ada", "One", "Two")), url="http://127.0.0.1/")
    site.sync()
    server = Server(site, "--preview")
    for path in ("/", "/style.css", "/feed.xml", "/feed.json", "/accounts/accounts.css", "/no"):
        status, headers, body = fetch(server, path, GZIP)
        assert status == (404 if path == "/no" else 200)
        assert (headers["Content-Encoding"], headers["Vary"]) == ("gzip", "Accept-Encoding"), path
        assert gzip.decompress(body) == fetch(server, path)[2]
    (site.path / "public/photo.webp").write_bytes(bytes(range(256)) * 8)
    for path, asked in (
        ("/", {"Accept-Encoding": "gzip;q=0, br"}),
        ("/photo.webp", GZIP),
        ("/accounts/login/", GZIP),
    ):
        status, headers, _ = fetch(server, path, asked)
        assert (status, headers["Content-Encoding"]) == (200, None), path


def test_validators_ranges_and_folders(site):
    server = Server(site.configure())
    file = site.path / "public/é.mp3"
    file.write_bytes(b"0123456789")
    path = "/%C3%A9.mp3"
    _, headers, _ = fetch(server, path)
    assert headers["Content-Type"] == "audio/mpeg"
    assert fetch(server, path, {"If-None-Match": f'"x", W/{headers["ETag"]}'})[0] == 304
    assert fetch(server, path, {"If-Modified-Since": headers["Last-Modified"]})[0] == 304
    assert fetch(server, path, {"If-Modified-Since": "never"})[0] == 200
    _, head, nothing = fetch(server, path, method="HEAD")
    assert (head["Content-Length"], nothing) == ("10", b"")
    for wanted, part in (("2-4", b"234"), ("0-0", b"0"), ("7-", b"789"), ("-2", b"89")):
        assert fetch(server, path, {"Range": f"bytes={wanted}"})[::2] == (206, part)
    assert fetch(server, path, {"Range": "bytes=10-"})[0] == 416
    assert fetch(server, path, {"Range": "bytes=x"})[::2] == (200, b"0123456789")

    # An edit within the same second, to the same size, is still another file.
    replace_file(str(file), [b"9876543210"], ".draft")
    for stale in ({"If-None-Match": headers["ETag"]}, {"If-Range": headers["ETag"]}):
        wish = stale | ({"Range": "bytes=5-"} if "If-Range" in stale else {})
        assert fetch(server, path, wish)[::2] == (200, b"9876543210")

    assert fetch(server, "/status?a=b")[1]["Location"] == "status/?a=b"
    assert fetch(server, "/status/index.html")[1]["Location"] == "./"
    assert fetch(server, "/", method="POST")[0] == 405
    for missing in ("/../feedloom.toml", "/style.css/", "/status//", "/%ff", "/" + "x" * 300):
        assert fetch(server, missing)[0] == 404, missing


def test_a_sub_path_needs_no_last_slash(site):
    server = open_community(site, url="https://planet.example/club/planet")
    status, headers, _ = fetch(server, "/club/planet?from=flyer", {"Host": "planet.example"})
    assert (status, headers["Location"]) == (302, "planet/?from=flyer")
    assert fetch(server, "/club/planets", {"Host": "planet.example"})[0] == 404


def test_invite_names_the_port_that_serve_is_on(site):
    first, second = open_community(site), Server(site)
    for running in (first, second):
        result = site.run("invite")
        if running is second:
            assert result.stdout.startswith(second.url)
        assert running.visitor().get(result.stdout.strip()).url.endswith("/signup/")
        assert "not running" not in result.stderr
        running.process.kill()
        running.process.wait()
    result = site.run("invite")
    assert result.stdout.startswith("http://127.0.0.1:8000/accounts/invite/")
    assert "not running" in result.stderr
