from urllib.parse import quote, urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from feedloom.domain.addresses import normalise_address, source_key
from feedloom.domain.links import link_key, web_link
from feedloom.domain.secrets import redact, secret_masks, substitute


@pytest.mark.parametrize(
    ("link", "clean"),
    [
        ("https://a.example/p?utm_source=x&id=5&fbclid=1#part", "https://a.example/p?id=5#part"),
        ("https://a.example/p?source=rss-4f2------2", "https://a.example/p"),
        ("https://a.example/p?ref=main&source=paper", "https://a.example/p?ref=main&source=paper"),
        ("https://a.example/p#xtor=RSS-1", "https://a.example/p"),
        (" https://user:pass@a.example/a b ", "https://a.example/a%20b"),
        ("/p;jsessionid=1A?PHPSESSID=2", "https://blog.example/p"),
        ("../up", "https://blog.example/up"),
        ("//cdn.example/x", "https://cdn.example/x"),
        ("javascript:alert(1)", ""),
        ("java\nscript:alert(1)", ""),
        ("http://[broken", ""),
    ],
)
def test_links_are_absolute_and_untracked(link, clean):
    assert web_link(link, "https://blog.example/a/b") == clean


@given(
    st.lists(st.sampled_from(["/a", "/.", "/..", "/b.c", "?x=1", "#f"]), min_size=1).map("".join)
)
def test_plain_links_resolve_as_the_standard_says(reference):
    base = "https://blog.example:8080/a/b?q"
    assert web_link(reference, base) == urljoin(base, reference)


def test_links_compare_without_scheme_www_and_last_slash():
    assert link_key("http://WWW.a.example/caf%C3%A9/") == link_key("https://a.example/café")
    others = ("https://a.example/p", "https://a.example/p?id=1", "https://a.example/p#a")
    assert len({link_key(link) for link in others}) == 3


@pytest.mark.parametrize(
    "typed",
    [
        "ada.example/f",
        " HTTPS://ada.example/f ",
        "feed://ada.example/f",
        "feed:https://ada.example/f",
    ],
)
def test_addresses_may_be_typed_loosely(typed):
    assert normalise_address(typed) == "https://ada.example/f"
    assert source_key(typed) == source_key("http://www.ada.example/f/")


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "ada",
        "two words.example",
        "file:///etc/passwd",
        "ada@mail.example",
        "https://",
        "http://a:b",
    ],
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(ValueError, match="not a web address"):
        normalise_address(typed)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://ada:p@ss@a.example/f", "https://a.example/f"),
        (
            "a.example/?authkey=a&privateKey=b&blog_code=c",
            "a.example/?authkey=***&privateKey=***&blog_code=c",
        ),
        ("ada:pass@a.example/f", "a.example/f"),
        (
            "https://a.example/f?feed=rss2&auth_token=abc",
            "https://a.example/f?feed=rss2&auth_token=***",
        ),
        ("https://a.example/f?apiKey=abc&author=ada", "https://a.example/f?apiKey=***&author=ada"),
        (
            "https://a.example/?key=${FEEDLOOM_SECRET_A}",
            "https://a.example/?key=${FEEDLOOM_SECRET_A}",
        ),
    ],
)
def test_an_address_is_shown_without_its_secrets(url, shown):
    assert redact(url) == shown


def test_an_address_that_is_refused_does_not_show_its_password():
    with pytest.raises(ValueError, match=r"^'http://a\.example' is not"):
        normalise_address("http://ada:pass/word@a.example")


def test_a_secret_is_blanked_where_a_feed_repeats_it_inside_another_link():
    url, secrets = (
        "https://a.example/${FEEDLOOM_SECRET_A}?key=letters",
        {"FEEDLOOM_SECRET_A": "a+b/c"},
    )
    text = "letters ?u=" + quote("https://a.example/a%2Bb/c?key=letters", safe="")
    assert (
        substitute(text, secret_masks(url, secrets))
        == "letters ?u=https%3A%2F%2Fa.example%2F***%3Fkey=***"
    )
