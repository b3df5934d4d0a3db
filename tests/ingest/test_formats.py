import json
from datetime import UTC, datetime

import pytest

from feedloom.domain.records import Enclosure

from support.feeds import atom, item, items_of, reading, rss

FORMATS = {
    "RSS 0.90": """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://my.netscape.com/rdf/simple/0.9/"><channel><title>Workbench</title></channel>
        <item><title>Radio</title><link>https://blog.example/radio</link>
        <description>It hums.</description>
        <pubDate>1 Mar 2025 10:00 GMT</pubDate></item></rdf:RDF>""",
    "RSS 0.91": """<!DOCTYPE rss PUBLIC "-//Netscape Communications//DTD RSS 0.91//EN" "rss.dtd">
        <rss version="0.91"><channel><title>Workbench</title><item><title>Radio</title>
        <link>/radio</link><description>It hums.</description>
        <pubdate>Sat, 01 Mar 2025 10:00:00 GMT</pubdate></item></channel></rss>""",
    "RSS 1.0": """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://purl.org/rss/1.0/" xmlns:d="http://purl.org/dc/elements/1.1/">
        <channel><title>Workbench</title></channel><item r:about="https://blog.example/radio">
        <title>Radio</title><description>It hums.</description>
        <d:date>2025-03-01T11:00+01:00</d:date></item></r:RDF>""",
    "RSS 2.0, undeclared prefixes": """<rss><channel><title>Workbench</title>
        <item><title>Radio</title>
        <media:title>No</media:title><guid>https://blog.example/radio</guid>
        <description>No</description><content:encoded>It hums.</content:encoded>
        <dc:date>2025-03-01T10:00:00Z</dc:date></item></channel></rss>""",
    "Atom 0.3": """<feed version="0.3" xmlns="http://purl.org/atom/ns#"><title>Workbench</title>
        <entry><title>Radio</title><link rel="alternate" href="https://blog.example/radio"/>
        <modified>2025-04-01T10:00:00Z</modified><issued>2025-03-01T10:00:00Z</issued>
        <content type="text/html" mode="base64">SXQgaHVtcy4=</content></entry></feed>""",
    "Atom 1.0, prefixed": """<a:feed xmlns:a="http://www.w3.org/2005/Atom">
        <a:title>Workbench</a:title>
        <a:entry><a:title>Radio</a:title><a:link rel="replies" href="/no"/><a:link href="radio"/>
        <a:updated>2025-03-01T10:00:00Z</a:updated>
        <a:summary>It hums.</a:summary></a:entry></a:feed>""",
    "JSON Feed": """<br /><b>Notice</b>: in feed.php<br />
        {"title": "Workbench", "items": [7, {"id": 1, "title": "Radio", "tags": null,
        "url": "/radio", "content_text": "It hums.", "date_published": "2025-03-01T10:00:00Z"}]}""",
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_post(name):
    feed = reading(FORMATS[name], content_type="text/html").feed
    [post] = feed.items
    assert (feed.blog.title, post.title, post.excerpt) == ("Workbench", "Radio", "It hums.")
    assert post.url == "https://blog.example/radio"
    assert post.date == datetime(2025, 3, 1, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ("Grandma&amp;#8217;s &amp;amp; co", "Grandma’s & co"),
        ("<![CDATA[<b>Bold</b> and <em class='x'>plain</em>]]>", "Bold and plain"),
        ("<b>Raw</b> markup", "Raw markup"),
        ("The &lt;details&gt; element and List&lt;T&gt;", "The <details> element and List<T>"),
        ("&lt;code&gt;&amp;lt;b&amp;gt;&lt;/code&gt; is old", "<b> is old"),
        ("One&lt;br&gt;two", "One two"),
        ("Why &lt;br&gt; is void", "Why <br> is void"),
        ("Styling &lt;br&gt;, &lt;img src=x&gt;", "Styling <br>, <img src=x>"),
        ("R&amp;D ?a=1&amp;copy=2", "R&D ?a=1&copy=2"),
        ("\n  Spread\n out ", "Spread out"),
    ],
)
def test_titles_are_plain_text(written, title):
    assert items_of(rss(f"<item><title>{written}</title></item>"))[0].title == title


def test_an_atom_text_title_is_taken_literally():
    [post] = items_of(atom('<title type="text">&lt;b&gt;x&lt;/b&gt; &amp;amp;</title>'))
    assert post.title == "<b>x</b> &amp;"


def test_an_untitled_post_is_shown_by_its_first_words():
    [post] = items_of(rss(item("x", title=None, description="<p>a b c d e f g h i j k l</p>")))
    assert (post.title, post.keys.title) == ("a b c d e f g h i j…", "")


def test_an_excerpt_is_prose_where_there_is_any():
    table = "<table><tr><td>1</td><td>2</td></tr></table>"
    mixed = f"<p>Before <ruby>紙<rt>かみ</rt></ruby>.</p><pre>x</pre>{table}<p>And after.</p>"
    posts = items_of(rss(item("a", description=mixed), item("b", description=table)))
    assert [post.excerpt for post in posts] == ["Before 紙. And after.", "1 2"]


def test_xhtml_content_becomes_html():
    content = """<content type="xhtml" xml:base="/a/"><h:div xmlns:h="http://www.w3.org/1999/xhtml"
        ><h:b/>1 &lt; 2<h:br/><h:img src="p.png"/></h:div></content>"""
    assert items_of(atom(content))[0].html == (
        '<div><b></b>1 &lt; 2<br><img src="https://blog.example/a/p.png" loading="lazy"></div>'
    )


def test_text_content_is_not_markup():
    [post] = items_of(atom('<content type="text">Use &lt;b&gt;\n\nnow</content>'))
    assert post.html == "<p>Use &lt;b&gt;</p><p>now</p>"


def test_a_description_typed_as_text_keeps_its_paragraphs_and_brackets():
    [post] = items_of(rss(item("x", description="A List<T> here.\n\nAnd more.")))
    assert post.html == "<p>A List&lt;T&gt; here.</p><p>And more.</p>"


def test_feedburners_original_link_is_preferred():
    link = "<feedburner:origLink>https://blog.example/real?utm_medium=feed</feedburner:origLink>"
    [post] = items_of(rss(f"<item><link>https://proxy.example/~r/1</link>{link}</item>"))
    assert post.url == "https://blog.example/real"


def test_relative_links_in_a_feed_served_elsewhere_mean_the_blog():
    feed = rss(item("x", link="/p"), head="<link>https://blog.example/</link>")
    assert items_of(feed, url="https://proxy.example/ada")[0].url == "https://blog.example/p"


@pytest.mark.parametrize(
    ("written", "author"),
    [
        ("ada@mail.example (Ada L.)", "Ada L."),
        ("Ada <ada@mail.example>", "Ada"),
        ("a@mail.example", ""),
    ],
)
def test_an_author_is_named_without_an_email_address(written, author):
    assert items_of(rss(item("x", author=written)))[0].author == author


def test_tags_come_once_each_and_are_limited():
    tags = ["Radio", " radio", "Uncategorized", "#DIY", *map(str, range(100))]
    [post] = items_of(rss(item("x", category=tags)))
    assert (post.tags[:3], len(post.tags)) == (("Radio", "DIY", "0"), 50)


def test_enclosures_are_kept():
    url = "https://blog.example/1.mp3"
    attachment = {"url": url, "mime_type": "audio/mpeg", "size_in_bytes": 9}
    for document in (
        rss('<item><enclosure url="/1.mp3" type="audio/mpeg" length="9"/></item>'),
        atom('<link rel="enclosure" href="/1.mp3" type="audio/mpeg" length="9"/>'),
        json.dumps({"items": [{"attachments": [attachment]}]}),
    ):
        assert items_of(document)[0].enclosures == (Enclosure(url, "audio/mpeg", 9),)


def test_a_video_feed_gives_its_description_and_picture():
    [post] = items_of(
        atom(
            """<title>V</title><m:group xmlns:m="http://search.yahoo.com/mrss/"><m:thumbnail
            url="https://v.example/1.jpg"/><m:description>a &lt;3\nb</m:description></m:group>"""
        )
    )
    assert (post.html, post.image) == ("<p>a &lt;3<br>b</p>", "https://v.example/1.jpg")


def test_posts_without_words_are_told_apart_by_their_pictures():
    strips = (f"<item><description>&lt;img src='/{n}.png'&gt;</description></item>" for n in (1, 2))
    one, other = items_of(rss(*strips))
    assert one.keys != other.keys


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("", "sent nothing"),
        ("Service unavailable", "not a feed"),
        ('{"error": "no"}', "not a JSON Feed"),
        ('{"items": [', "damaged JSON"),
        ('{"items": ' + "[" * 100_000, "limit of nesting"),
        ("<html><body><feed>News</feed></body></html>", "web page"),
        (f"<!doctype html><html><head></head><body><pre>{rss(item('x'))}", "web page"),
        ("<html><script>x = '<rss><channel><item><title>t</title></item>'</script>", "web page"),
        (rss(*["<item/>"] * 20_001), "limit of 20,000 items"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_feed_is_named(body, problem):
    assert problem in str(reading(body).problem)
