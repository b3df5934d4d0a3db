from selectolax.lexbor import LexborHTMLParser

from support.feeds import item, prose, rss
from support.repositories import titles


def listed(site, page):
    return sorted(link.text() for link in LexborHTMLParser(site.read(f"public/{page}")).css("h3 a"))


def test_a_collection_is_a_category_a_folder_and_a_feed(site, host):
    ada = host.serve("/a", rss(item("Radio"), item("Rant", category="opinion"), title="Ada"))
    bo = host.serve("/b", rss(item("Beans"), item("Python tips"), title="Bo"))
    tables = [
        {
            "name": "Tech",
            "title": "Making things",
            "exclude": [{"rule": "tag", "value": "opinion"}],
        },
        {"name": "python", "include": [{"rule": "title", "value": r"\bpython\b", "regex": True}]},
    ]
    sources = ({"url": ada, "collections": ["tech"]}, bo)
    site.configure(*sources, collection=tables, outputs=["site", "archive"]).run("run")

    expected = {"tech": ["Radio"], "python": ["Python tips"], "general": ["Beans", "Rant"]}
    for name, posts in expected.items():
        assert titles(site.path / "archive" / name) == posts
        assert listed(site, f"collections/{name}/index.html") == posts
        assert site.read(f"public/collections/{name}/feed.xml").count("<entry>") == len(posts)
    assert '<a href="./collections/tech/" dir="auto">Making things</a>' in site.read(
        "public/index.html"
    )
    assert '<outline text="tech"' in site.read("public/feeds.opml")
    assert (
        'exclude rule of the collection Tech matches it: tag "opinion"'
        in site.json("why", "rant")["reason"]
    )

    site.configure(*sources, outputs=["site", "archive"]).run("build")
    assert titles(site.path / "archive/tech") == ["Radio", "Rant"]
    assert not (site.path / "archive/python").exists()
    assert not (site.path / "public/collections/python").exists()
    assert len(host.requests) == 2


def test_a_cross_post_is_in_the_collections_of_all_its_copies(site, host):
    sources = (
        {
            "url": host.serve(
                f"/{name}", rss(item("Radio", link=f"/{name}/r", description=prose("x")))
            ),
            "collections": [name],
        }
        for name in ("C++", "C", "docs")
    )
    site.configure(*sources, outputs=["archive"]).run("run")
    assert [titles(site.path / "archive" / name) for name in ("cpp", "c", "docs-collection")] == [
        ["Radio"]
    ] * 3


def test_a_private_feeds_address_is_not_in_the_public_opml(site, host):
    site.configure(host.serve("/a?token=1", rss()), host.serve("/b", rss())).run("run")
    assert [f"/{name}" in site.read("public/feeds.opml") for name in ("a?", 'b"')] == [False, True]
