"""Each fails by the name of its limit, or is read, under a cap on memory, while the rest go on."""

import gzip
import json
import resource
import ssl
import time
import zipfile

import pytest
import trustme

from support.feeds import item, rss
from support.hosts import Reply, redirect

pytestmark = pytest.mark.slow

MEGABYTE = 2**20


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (700 * MEGABYTE, 700 * MEGABYTE))


def endless(start, piece, pause=0.0):
    def reply(handler):
        handler.wfile.write(start)
        while True:
            handler.wfile.write(piece)
            time.sleep(pause)

    return reply


def zipped(data):
    return Reply(gzip.compress(data, 1), headers={"Content-Encoding": "gzip"})


def sync_capped(site):
    process = site.start("run", preexec_fn=capped)
    errors = process.communicate(timeout=120)[1]
    assert (process.returncode, "Traceback" in errors) == (0, False), errors
    return [source["error"] or "" for source in site.json("feeds")]


@pytest.mark.any_database
def test_servers_that_never_end_or_lead_astray(site, new_host):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("other.example").configure_cert(context)
    ok = b"HTTP/1.0 200 OK\r\n"
    faults = [
        ("fetch.timeout", endless(ok + b"\r\n", b" ", 0.2)),
        ("fetch.timeout", endless(ok + b"X: ", b"x", 0.2)),
        ("headers were over the limit", endless(ok, b"X-More: and more\r\n" * 100)),
        ("32 MB", endless(ok + b"\r\n", b" " * MEGABYTE)),
        ("32 MB", zipped(b" " * 300 * MEGABYTE)),
        ("broke off", Reply(rss(item("Half")), headers={"Content-Length": "99999"})),
        ("10 redirects", redirect(302, "/feed")),
        ("not a valid http", redirect(302, "file:///feed.xml")),
        ("20,000 items", zipped(rss("<item><title>x</title></item>" * 20_001).encode())),
        ("nesting", rss(f"<item>{'<a>' * 100_000}{'</a>' * 100_000}</item>")),
        ("nesting", '{"items": ' + "[" * 100_000),
        ("1 GB", zipped(rss("<a b=''/>" * 3_000_000).encode())),
    ]
    urls = [new_host().serve("/feed", reply) for _, reply in faults]
    urls += [new_host(tls=context).serve("/feed", rss()), new_host().serve("/", rss(item("Fine")))]
    errors = sync_capped(site.configure(*urls, fetch={"timeout": "8s"}))
    for words, error in zip([*(words for words, _ in faults), "certificate"], errors, strict=False):
        assert words in error
    assert site.titles() == ["Fine"]


@pytest.mark.any_database
def test_many_servers_that_each_send_all_that_they_may(site, new_host):
    large = zipped(rss(item("Large")).encode() + b" " * 30 * MEGABYTE)
    urls = [new_host().serve("/feed", large) for _ in range(30)]
    assert set(sync_capped(site.configure(*urls, fetch={"timeout": "100s"}))) == {""}


def test_posts_that_are_too_much_of_a_thing(site, new_host):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    odd = {"id": "1", "title": "NUL\0 half\ud83d", "content_html": "a\0\udc00", "tags": ["\0x"]}
    feeds = [
        rss(item("Tags", category=[f"tag{n}" for n in range(100_000)])),
        rss(item("Title", title="long " * 200_000)),
        rss(item("Deep", description="<div>" * 100_000 + "bottom")),
        f'<!DOCTYPE rss [<!ENTITY e0 "ha">{laughs}]>' + rss("<item><title>&e12;</title></item>"),
        rss(item("Crowd", description=f"<b {' '.join(f'a{n}' for n in range(500_000))}>in</b>")),
        json.dumps({"title": "\ud800\0", "items": [odd]}),
    ]
    urls = [new_host().serve("/feed", feed) for feed in feeds]
    site.configure(*urls, outputs=["site", "markdown", "archive"])
    assert set(sync_capped(site)) == {""}
    posts = {post["feed"]: post for post in site.json("posts")}
    tags, title, deep, entities, crowd, unspeakable = (posts[url] for url in urls)
    assert (len(tags["tags"]), len(title["title"]), deep["html"]) == (50, 500, "<p>bottom</p>")
    assert (entities["title"], unspeakable["title"]) == ("&e12;", "NUL half")
    assert crowd["html"] == "<p>in</p>"
    assert site.titles("search", "half") == ["NUL half"]


def test_a_zip_is_never_unpacked_and_its_members_are_limited(site):
    index = "post_id,post_date,is_published,type,audience,title\n"
    index += "1.big,2025-01-01T00:00:00Z,true,newsletter,everyone,Big\n"
    with zipfile.ZipFile(site.path / "export.zip", "w", zipfile.ZIP_DEFLATED) as export:
        export.writestr("posts.csv", index)
        export.writestr("../escaped.html", "<p>Out</p>")
        export.writestr("posts/1.big.html", b" " * 100 * MEGABYTE)
    result = site.configure().run("import", "export.zip", "--source", "substack:ada", status=1)
    assert "over the size limit" in result.stderr
    assert not list(site.path.parent.rglob("escaped.html"))
