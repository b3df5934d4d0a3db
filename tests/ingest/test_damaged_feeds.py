import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.feeds import atom, item, items_of, reading, rss

GOOD = rss(item("Café"), item("Next"))


def around(broken):
    return rss(item("Before"), f"<item>{broken}</item>", item("After"))


@pytest.mark.parametrize(
    "document",
    [
        f"\n\n  {GOOD}",
        f"<br><b>Warning</b>: headers already sent in <b>feed.php</b><br>\n{GOOD}",
        f"{GOOD}\n<!-- cached -->junk<script>x()</script>",
        f"<!-- an <rss> feed -->{GOOD}",
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace('"1.0"', '"1.0" encoding="ISO-8859-1"').encode("latin-1"),
        GOOD.replace("</channel></rss>", "<item><title>Cut off</title><description>Half a"),
        GOOD.replace("<rss ", '<rss xmlns="http://odd.example/rss" '),
    ],
    ids=range(9),
)
def test_a_feed_is_read_whatever_stands_around_it(document):
    assert [post.title for post in items_of(document)] == ["Café", "Next"]


def test_the_charset_of_the_header_is_used():
    body = rss(item("Привет")).encode("koi8-r")
    assert items_of(body, content_type="text/xml; charset=koi8-r")[0].title == "Привет"


@pytest.mark.parametrize(
    ("broken", "title"),
    [
        ("Q&A & more&", "Q&A & more&"),
        ("caf&eacute;&nbsp;&mdash; &unknown;", "café — &unknown;"),
        ("a\x00b\x08c&#8;d&#146;s", "abcd’s"),
        ("&#55357;&#56832; &", "😀 &"),
        ("1 < 2 <3", "1 < 2 <3"),
        ("Vec<T> & co", "Vec<T> & co"),
        ("<![CDATA[R&D]]> & x]]>", "R&D & x]]>"),
    ],
)
def test_a_broken_title_is_mended_and_costs_no_other_item(broken, title):
    titles = [post.title for post in items_of(around(f"<title>{broken}</title>"))]
    assert titles == ["Before", title, "After"]


@pytest.mark.parametrize(
    "slip",
    [
        '<enclosure url="/a.mp3">',
        "<category>List<T></category><category>a<br>b</category>",
        '<category domain="a "b" c">x</category>',
        "<enclosure url=/a.mp3 length=1 length=2/>",
        *("</p>", "<!-- ", "<b", "<?php ", "<comments>https://blog.example/", "<a:b:c>"),
        "<description><![CDATA[Never closed</description>",
        "<description><![CDATA[a <![CDATA[b]]> c]]></description>",
    ],
)
def test_a_slip_costs_no_other_field_and_no_other_item(slip):
    after = "<item><title><![CDATA[After]]></title><!-- last --></item>"
    posts = items_of(
        rss(item("Before"), f"<item>{slip}<title>Slip</title><link>/s</link></item>", after)
    )
    assert [post.title for post in posts] == ["Before", "Slip", "After"]
    assert posts[1].url == "https://blog.example/s"


@pytest.mark.parametrize(
    "document",
    [
        GOOD.replace("<item>", '<atom:link href="/feed" rel="self"><item>', 1),
        GOOD.replace("</item>", "</item><br><b>Warning</b>: x<br>", 1),
        GOOD.replace("</item>", "", 1),
    ],
    ids=range(3),
)
def test_a_slip_between_items_costs_none(document):
    assert [post.title for post in items_of(document)] == ["Café", "Next"]


def test_unescaped_html_swallows_nothing():
    broken = "<description><p>One<br>two <img src=/a.png></description><title>Raw</title>"
    before, post, after = items_of(around(broken))
    assert (before.title, post.title, after.title) == ("Before", "Raw", "After")
    assert post.html == '<p>One<br>two <img src="https://blog.example/a.png" loading="lazy"></p>'


def test_mending_leaves_cdata_as_it_is():
    broken = "<title>&</title><description><![CDATA[<pre>a &amp;&amp; &lt;b></pre>]]></description>"
    assert items_of(around(broken))[1].html == "<pre><code>a &amp;&amp; &lt;b&gt;</code></pre>"


def test_entities_are_never_expanded_and_no_dtd_is_loaded(tmp_path, host):
    (secret := tmp_path / "secret").write_text("classified")
    doctype = f"""<!DOCTYPE rss SYSTEM "{host.base}/dtd" [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">
        <!ENTITY file SYSTEM "{secret.as_uri()}">]>"""
    [post] = items_of(doctype + rss("<item><title>&b; &file;</title></item>"))
    assert (post.title, host.requests) == ("&b; &file;", [])


@pytest.mark.parametrize("depth", [600, 50_000])
def test_deep_xhtml_is_kept_as_text(depth):
    content = f'<content type="xhtml">{"<div>" * depth}deep{"</div>" * depth}</content>'
    assert items_of(atom(content))[0].html == "<p>deep</p>"


def test_other_deep_xml_fails_by_name():
    assert "limit of nesting" in str(reading(around("<x>" * 3000 + "</x>" * 3000)).problem)


pieces = st.sampled_from(
    [
        *("<item>", "</item>", "<title>", "</title>", "<description>", "</description>", "<link>"),
        *(
            "</link>",
            "<![CDATA[",
            "]]>",
            "<!--",
            "-->",
            "&",
            "&#0;",
            "&#xD800;",
            "<",
            ">",
            '"',
            "x",
        ),
        *(
            "<x:y>",
            "<pubDate>",
            "</pubDate>",
            "99",
            "<channel>",
            "</rss>",
            "http://[",
            "<a xml:base='",
        ),
    ]
)


@settings(max_examples=500)
@given(st.lists(pieces, max_size=20).map("".join), st.binary(max_size=8))
def test_no_damage_crashes_the_parser(text, junk):
    result = reading(f"<rss><channel><item>{text}".encode() + junk + b"</item></channel></rss>")
    assert result.feed or result.problem


def test_a_document_that_mending_leaves_empty_fails_by_name():
    assert "damaged beyond repair" in str(reading("<rss <a:1>x</rss>").problem)
