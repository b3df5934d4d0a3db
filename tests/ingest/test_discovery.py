import pytest

from support.feeds import page, reading

SITE = "https://blog.example"


@pytest.mark.parametrize(
    ("path", "html", "feeds"),
    [
        ("/", page("/comments/feed/", "/feed/"), ["/feed/"]),
        ("/", page("/?feed=comments-rss2", "/?feed=rss2"), ["/?feed=rss2"]),
        ("/", page(("/a", "Blog » Kommentar-Feed"), ("/b", "Blog » Feed")), ["/b"]),
        ("/", page(("/a", "No Comments » Feed"), ("/b", "No Comments » Comments Feed")), ["/a"]),
        ("/", page(("/a", "No comments")), ["/a"]),
        ("/", page("/comments/feed/"), []),
        ("/", page("/index.php?rss"), ["/index.php?rss"]),
        ("/no-comments/", page("feed"), ["/no-comments/feed"]),
        ("/tag/go/", page("/feed/", "/tag/go/feed/"), ["/tag/go/feed/", "/feed/"]),
        ("/p/", page("/feed/", "/p/feed/", body='<body class="single">'), ["/feed/", "/p/feed/"]),
        (
            "/a/",
            '<base href="/b/"><LINK REL="Alternate" TYPE="application/atom+xml" HREF=f>',
            ["/b/f"],
        ),
        ("/", '<link rel="alternate" type="application/json" href="/wp-json/wp/v2/pages/2">', []),
        ("/", '<a href="https://other.example/rss">x</a><a href="/rss.xml">RSS</a>', ["/rss.xml"]),
    ],
)
def test_a_page_leads_to_its_posts_feed(path, html, feeds):
    assert reading(html, url=SITE + path).page.feeds == tuple(SITE + feed for feed in feeds)
