from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from feedloom.domain.ledger import Ledger, Member, Ruling, Writing, coverage
from feedloom.domain.records import Polling
from feedloom.domain.weeks import WEEK, Calendar, weeks_between

CALENDAR = Calendar(6, UTC)
FIRST = date(2025, 1, 5)


def day(number):
    """Noon, so many days after the first week began."""
    return datetime(2025, 1, 5, 12, tzinfo=UTC) + timedelta(days=number)


def post(published, seen=None, story=None, **values):
    return Writing(story or str(published), day(published), day(seen or published), **values)


def ledger(writings, now, **rulings):
    weeks = {FIRST + int(name[1:]) * WEEK: ruling for name, ruling in rulings.items()}
    return Ledger(Member("Ada", "ada", FIRST, rulings=weeks), writings, CALENDAR, day(now))


def states(book):
    return [book.state(week).value for week in weeks_between(FIRST, book.this_week)]


def test_only_a_miss_breaks_a_streak():
    rulings = {"w1": Ruling(day(14)), "w3": Ruling(day(28), excused=True, decided_at=day(29))}
    book = ledger([post(0), post(14), post(35)], 43, **rulings)
    assert states(book) == ["posted", "missed", "posted", "excused", "unknown", "posted", "due"]
    assert [book.streak(week) for week in weeks_between(FIRST, book.this_week)] == [
        1,
        0,
        1,
        1,
        1,
        2,
        2,
    ]


@pytest.mark.parametrize(
    ("seen", "expected"),
    [
        (7, ["posted", "unknown", "due"]),
        (9, ["missed", "posted", "due"]),
        (17, ["missed", "unknown", "due"]),
    ],
)
def test_a_late_post_repairs_no_miss(seen, expected):
    late = post(3, seen, absent_at=day(seen - 1))
    book = ledger([late], 18, w0=Ruling(day(7)))
    assert (states(book), book.arrived_late(FIRST)) == (expected, expected[0] == "missed")


def test_a_copy_counts_once_and_an_undated_backlog_never():
    book = ledger([post(0, story="a"), post(8, story="a"), post(9, undated_backlog=True)], 10)
    assert states(book) == ["posted", "due"]


def test_a_member_is_active_for_four_weeks():
    assert [ledger([post(0)], now).active for now in (27, 28)] == [True, False]


def test_a_miss_needs_every_live_blog_to_cover_the_whole_week():
    book = ledger([], 22)
    whole = Polling(covered_since=day(-9), read_at=day(21))
    assert book.newly_missed([whole]) == [FIRST, FIRST + WEEK, FIRST + 2 * WEEK]
    assert book.newly_missed([whole, replace(whole, covered_since=day(1), read_at=day(20))]) == [
        FIRST + WEEK
    ]
    assert book.newly_missed([whole, Polling(read_at=day(21))]) == book.newly_missed([]) == []


def test_a_feed_that_rolled_over_unseen_leaves_a_gap():
    assert coverage(day(0), [day(30), day(20)], overlaps=True, read_before=day(10)) == day(0)
    assert coverage(day(0), [day(30), day(20)], overlaps=False, read_before=day(10)) == day(20)
    assert coverage(day(0), [None], overlaps=False, read_before=day(10)) is None


@pytest.mark.parametrize("days", [(-900, 30, 20), (30, -900, 20), (20, 25, 30)])
def test_a_pinned_or_edited_post_does_not_make_a_feed_reach_further_back(days):
    assert coverage(None, list(map(day, days)), overlaps=False, read_before=None) == day(20)


def test_no_week_is_missed_that_an_undated_post_or_a_removed_blog_may_have_filled():
    blog = Polling(covered_since=day(-9), read_at=day(28))
    writings = [post(1, undated_backlog=True), post(15, listed=False)]
    assert ledger(writings, 29).newly_missed([blog]) == [FIRST + WEEK, FIRST + 3 * WEEK]


@pytest.mark.parametrize("weekday", range(7))
def test_an_excuse_outlasts_a_change_of_the_day_that_weeks_start_on(weekday):
    calendar = Calendar(weekday, UTC)
    member = Member("Ada", "ada", FIRST, rulings={FIRST + WEEK: Ruling(None, True, day(1))})
    week = calendar.week_of(day(10))
    assert Ledger(member, [], calendar, day(30)).state(week) == "excused"


zones = st.sampled_from(
    ["Europe/Berlin", "America/Santiago", "Pacific/Kiritimati", "Australia/Lord_Howe"]
)
moments = st.datetimes(datetime(2024, 1, 1), datetime(2027, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001


@given(moments, zones.map(ZoneInfo), st.integers(0, 6))
def test_every_moment_is_in_exactly_its_week_in_any_zone(moment, zone, weekday):
    calendar = Calendar(weekday, zone)
    week = calendar.week_of(moment)
    assert week.weekday() == weekday
    assert calendar.start(week) <= moment < calendar.start(week + WEEK)


@given(st.sets(st.integers(0, 55), max_size=8), st.sets(st.integers(0, 55)), st.integers(1, 4))
def test_whatever_the_outages_and_however_short_the_feed_a_week_with_a_post_is_never_missed(
    days, polls, length
):
    member, blog, held = Member("Ada", "ada", FIRST), Polling(), {}
    for now in sorted(polls):
        feed = sorted((published for published in days | {-30} if published <= now), reverse=True)[
            :length
        ]
        since = coverage(
            blog.covered_since, list(map(day, feed)), bool(held.keys() & feed), blog.read_at
        )
        blog = Polling(covered_since=since, read_at=day(now))
        held = {published: post(published, now) for published in feed} | held
        missed = Ledger(member, held.values(), CALENDAR, day(now)).newly_missed([blog])
        member = replace(member, rulings=member.rulings | dict.fromkeys(missed, Ruling(day(now))))

    book = Ledger(member, held.values(), CALENDAR, day(56))
    for week in weeks_between(FIRST, book.this_week - WEEK):
        wrote = any(CALENDAR.week_of(day(published)) == week for published in days)
        assert book.state(week) != ("missed" if wrote else "posted")
        if len(polls) == 56 and week < CALENDAR.week_of(day(55)) and length > 1:
            assert book.state(week) != "unknown"
