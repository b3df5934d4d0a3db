import re
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from feedloom.domain.durations import format_duration, parse_duration
from feedloom.domain.slugs import slugify
from feedloom.domain.text import count_words, first_words, one_line, text_key


@pytest.mark.parametrize(
    ("title", "slug"),
    [
        ("Don't panic: it’s Crème Brûlée!", "dont-panic-its-creme-brulee"),
        ("Заметки о старом радио, й", "заметки-о-старом-радио-й"),
        ("東京の朝、ガラス", "東京の朝-ガラス"),
        ("हिन्दी में लेख", "हिन्दी-में-लेख"),
        ("한국어 제목", "한국어-제목"),
        ("Straße in Łódź", "strasse-in-lodz"),
        ("../../etc/passwd", "etc-passwd"),
        ("CON", "con-post"),
        ("🎉❤️", "post"),
        ("word " * 40, "word-" * 11 + "word"),
    ],
)
def test_slugs_are_readable_in_any_script(title, slug):
    assert slugify(title, "post") == slug


@given(st.text(max_size=300))
def test_any_slug_is_a_safe_file_name(title):
    slug = slugify(title, "post")
    assert 0 < len(slug.encode()) <= 160
    assert slug == slug.lower()
    assert not re.search(r'[\x00-\x20<>:"/\\|?*.#%()]', slug)


def test_an_excerpt_has_fifty_words():
    words = [f"w{number}" for number in range(51)]
    assert first_words("\n ".join(words), 50) == " ".join(words[:50]) + "…"
    assert first_words(" ".join(words[:50]) + " ", 50) == " ".join(words[:50])


def test_scripts_without_spaces_are_measured_alike():
    assert first_words("東京" * 500, 50) == "東京" * 50 + "…"
    assert count_words("東京" * 500) == 500
    assert 200 < len(first_words("ภาษาไทยง่าย" * 100, 50)) < 300


def test_texts_are_equal_however_an_engine_sets_them():
    assert text_key('It\'s  "done" -- at\nlast...') == text_key("It’s “done” — at\xa0last…")
    assert text_key("It is done") != text_key("It is gone")


def test_a_line_holds_nothing_that_a_terminal_obeys():
    assert one_line("a\x1b[31m\x00b\u202e\r\n c\x92s\ud800") == "a[31mb c’s"


@pytest.mark.parametrize(
    ("typed", "written"),
    [("500ms", "500ms"), ("10s", "10s"), ("1m", "1m0s"), ("1h30m", "1h30m0s"), ("1.5s", "1.5s")],
)
def test_durations_are_written_as_go_writes_them(typed, written):
    assert format_duration(parse_duration(typed)) == written


def test_a_duration_may_be_typed_loosely():
    assert parse_duration(" 1H 30m ") == timedelta(minutes=90)


@pytest.mark.parametrize(
    "typed", ["", "0", "0s", "10", "-1m", "1 minute", "m", "1x", "9" * 20 + "h"]
)
def test_anything_else_is_refused_with_an_example(typed):
    with pytest.raises(ValueError, match="1h30m"):
        parse_duration(typed)
