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
