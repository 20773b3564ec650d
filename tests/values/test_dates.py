"""Dates, as pages write them."""

from datetime import date, datetime, timezone

import pytest

import stdscrape as ss


def test_parse_date():
    assert ss.parse_date("3 March 2026") == ss.parse_date("2026-03-03+02:00") == date(2026, 3, 3)
    assert ss.parse_date("2026-03-03T10:00+02:00") == datetime(2026, 3, 3, 8, tzinfo=timezone.utc)
    assert [ss.parse_date(text) for text in ("03/04/2026", "soon", "")] == [None] * 3


@pytest.mark.parametrize("text", ["1 March 2026 cet", "CET 1 March 2026", "1 March 2026 NZDT ", "2026 MAR"])
def test_a_zone_never_moves_a_day_that_has_no_time(text):
    assert ss.parse_date(text) == date(2026, 3, 1)


def column(language, *cells):
    page = f"<html lang={language}><table><tr><th>day" + "".join(f"<tr><td>{cell}" for cell in cells)
    return [record["day"] for record in ss.typed(ss.tables(page)[0])]


def test_a_whole_name_beats_the_start_of_a_longer_one():
    texts = ["červen 2026", "3. června 2026", "červenec 2026", "3. července 2026"]
    assert [ss.parse_date(text).month for text in texts] == [6, 6, 7, 7]


def test_the_pages_language_settles_a_months_name():
    days = column("hr-HR", "24. listopada 2026.", "1. lip 2026.", "2. srpnja 2026.")
    assert days == [date(2026, 10, 24), date(2026, 6, 1), date(2026, 7, 2)]
    assert column("pl", "24 listopada 2026") == column("cs", "24. lis 2026") == [date(2026, 11, 24)]


def test_with_no_language_a_croatian_date_is_not_read_as_polish():
    assert ss.parse_date("24. listopada 2026.") is None
    assert ss.parse_date("24 listopada 2026") == ss.parse_date("24. listopadu 2026") == date(2026, 11, 24)


@pytest.mark.parametrize(
    ("time", "hour", "minute"),
    [
        ("8.30pm UTC", 20, 30),
        ("1 a.m.", 1, 0),
        ("12am", 0, 0),
        ("noon", 12, 0),
        ("12 noon", 12, 0),
        ("midnight", 0, 0),
        ("3pm -05:00", 20, 0),
        ("10h30 +01:00", 9, 30),
    ],
)
def test_a_time_with_no_colon(time, hour, minute):
    assert ss.parse_date(f"16 May 2020 at {time}") == datetime(2020, 5, 16, hour, minute, tzinfo=timezone.utc)


def test_djangos_times_make_a_column():
    found = column("en", "Feb. 6, 2025, 12:30 a.m.", "Feb. 7, 2025, 1 a.m.", "March 8, 2025, noon")
    assert found == [datetime(2025, 2, 6, 0, 30), datetime(2025, 2, 7, 1), datetime(2025, 3, 8, 12)]
