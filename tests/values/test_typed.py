"""Whole columns of numbers and dates."""

import pickle
import random
import re
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal as D

import pytest

import stdscrape as ss

LOCALES = [(",", "."), (".", ","), (" ", ","), ("\xa0", ","), ("\u202f", ","), ("'", "."), ("’", "."), ("", "."), ("", ","), (" ", "."), ("india", ".")]  # fmt: skip
DATE_FORMS = "%Y-%m-%d|%d/%m/%Y|%m/%d/%Y|%d.%m.%Y|%d-%m-%Y|%Y/%m/%d|%d %B %Y|%b %d, %Y|%Y.%m.%d|%a, %d %b %Y|%m-%d-%Y|%Y年%m月%d日"


def column(texts, name="x", **options):
    return [record[name] for record in ss.typed([{name: text} for text in texts], **options)]


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        ("2023|1999", [2023, 1999]),
        ("1,234,567|12|–|n/a|", [1234567, 12, None, None, None]),
        ("$24.00|$1,200.50|-$3", [D("24.00"), D("1200.50"), D(-3)]),
        ("1.234,50 €|12 €", [D("1234.50"), D(12)]),
        ("(1,200.00)|35.10", [D("-1200.00"), D("35.10")]),
        ("+5|−3|0", [5, -3, 0]),
        ("4.5%|12 %", [D("4.5"), D(12)]),
        ("12 kg|7 kg", [12, 7]),
        ("-3°C|20°C", [-3, 20]),
        ("$1.2M|$350K|$900", [1200000, 350000, 900]),
        ("$19⁹⁹|$5⁰⁰", [D("19.99"), D("5.00")]),
        ("USD 12.50|USD 3.00", [D("12.50"), D("3.00")]),
        ("0.125|1.500", [D("0.125"), D("1.500")]),
        ("8.9|8.75", [D("8.9"), D("8.75")]),
        ("2026-01-02|3 May 2024|Jan 5, 2020", [date(2026, 1, 2), date(2024, 5, 3), date(2020, 1, 5)]),
        ("03/04/2026|25/12/2026", [date(2026, 4, 3), date(2026, 12, 25)]),
        ("03/04/2026|12/25/2026", [date(2026, 3, 4), date(2026, 12, 25)]),
        ("2026-01-02T18:30+02:00", [datetime(2026, 1, 2, 16, 30, tzinfo=timezone.utc)]),
        ("Jan 2, 2026 6:30 PM", [datetime(2026, 1, 2, 18, 30)]),
        ("Jan 2, 2026 12:30\u202fPM", [datetime(2026, 1, 2, 12, 30)]),
        ("2 mars 2026 18h30|2. März 2026 18.30 Uhr", [datetime(2026, 3, 2, 18, 30)] * 2),
        ("18:30 25/04/2026|0:00 03/04/2026", [datetime(2026, 4, 25, 18, 30), datetime(2026, 4, 3)]),
        ("2026-01-02 18:30", [datetime(2026, 1, 2, 18, 30)]),
    ],
)
def test_columns_that_convert(texts, values):
    found = column(texts.split("|"))
    assert [(type(value), str(value)) for value in found] == [(type(value), str(value)) for value in values]


@pytest.mark.parametrize(
    "texts",
    """00420|10115;+44 20 7946 0000|+33 1 23;+442079460000|+15551234567;2025550143|2025550188;555 123 456|555 987 654
    4111111111111111|5500000000000004;4111 1111 1111 1111;3.9|3.10|3.11;1.2.3|1.2.4;v1.2|v1.3;192.168.100.200|172.168.200.100
    3-1|2-0;12:30|9:15;1/2|3/4;5 kg|7 lb;$5|€5;5|7 kg;Apollo 11|Apollo 13;ISO 9001|ISO 14001;PS4|PS5;12 Monkeys;12 Mill Lane|7 Mill Lane
    (2019)|2020;(5%)|(6%);5551234567|15551234567;٠٠٤٢٠|١٢٣;12 Oak|14 Oak
    4th|5th;12B|14B;1080p|720p;1980s|1990s;(2019)|(2020);12E4|13E5;5[1]|6;<5|7;1.5|1,5;10⁶|10⁷;3 May|4 May;May 2024|June 2024
    01/02/26|25/12/26;25/12/2026|12/25/2026;Updated 3 May 2024;2024-01-02|soon;2023-24|2024-25;-|n/a;1\n2;No. 5|No. 6""".replace(
        "\n    ", ";"
    ).split(";"),
)
def test_columns_that_stay_text(texts, caplog):
    assert column(texts.split("|")) == texts.split("|")
    assert not caplog.text


@pytest.mark.parametrize("name", ["ZIP", "Postal code", "post_code", "Phone", "Version"])
def test_a_name_can_show_that_digits_are_a_code(name):
    assert column(["90210", "10115"], name) == ["90210", "10115"]


def test_an_ambiguous_column_follows_the_others_then_the_language(caplog):
    def read(lang, other="x", **options):
        markup = f"<html lang={lang}><table><tr><th>N<th>Day<th>O<tr><td>1,234<td>03/04/2026<td>{other}"
        [record] = ss.typed(ss.tables(markup)[0], **options)
        return record["N"], record["Day"]

    assert read("de") == (D("1.234"), date(2026, 4, 3))
    assert read("en-US") == (1234, date(2026, 3, 4))
    assert read("de", "2.5")[0] == read("de", decimal=".")[0] == 1234
    assert read("en-US", "25/12/2026")[1] == date(2026, 4, 3)
    assert not caplog.text
    assert read("en") == (1234, "03/04/2026")
    assert read("de", "Feb 16, 2013") == ("1,234", "03/04/2026")
    assert read("es")[0] == "1,234"
    assert "column Day" in caplog.text and "column N" in caplog.text and "decimal=" in caplog.text


def test_the_callers_records_are_not_changed():
    records = [{"a": "1", "b": 2.5, "c": ["1"]}, {"b": "3"}]
    assert ss.typed(iter(records)) == [{"a": 1, "b": 2.5, "c": ["1"]}, {"b": "3"}]
    assert records[0]["a"] == "1"


def test_a_list_of_tables_is_not_taken_for_records():
    with pytest.raises(TypeError, match="list of tables"):
        ss.typed(ss.tables("<table><tr><th>a<th>b<tr><td>1<td>2"))


def written(number, group, mark, unit, minus):
    whole, _, fraction = f"{abs(number):,f}".partition(".")
    if group == "india":
        digits = whole.replace(",", "")
        pairs = [digits[:-3][::-1][start : start + 2][::-1] for start in range(0, len(digits) - 3, 2)]
        whole = ",".join([*reversed(pairs), digits[-3:]])
    else:
        whole = whole.replace(",", group)
    text = unit.format(whole + (mark + fraction if fraction else ""))
    return minus.format(text) if number < 0 else text


def test_numbers_come_back_equal_or_stay_text():
    chance, converted = random.Random(14), 0
    for _ in range(3000):
        places, size = chance.choice([0, 1, 2, 3]), 10 ** chance.randint(1, 9)
        numbers = [D(chance.randint(-size // 5, size)).scaleb(-places) for _ in range(chance.randint(1, 5))]
        unit, minus = (
            chance.choice(["{}", "${}", "{} €", "{}%", "{} kg"]),
            chance.choice(["-{}", "−{}", "({})"]),
        )
        group, mark = chance.choice(LOCALES)
        texts = [written(number, group, mark, unit, minus) for number in numbers]
        assert column(texts) in (numbers, texts), texts
        assert [ss.parse_number(text, decimal=mark) for text in texts] == numbers, texts
        converted += column(texts) == numbers
    assert converted > 2500


def test_dates_come_back_equal_or_stay_text():
    chance, converted = random.Random(14), 0
    for _ in range(1000):
        days = [date(1950, 1, 1) + timedelta(chance.randrange(30_000)) for _ in range(chance.randint(1, 4))]
        form = chance.choice(DATE_FORMS.split("|"))
        texts = [re.sub("%.", lambda code, day=day: day.strftime(code[0]), form) for day in days]
        assert column(texts) in (days, texts), texts
        converted += column(texts) == days
    assert converted > 900


def test_typed_records_can_go_to_another_process():
    records = pickle.loads(pickle.dumps(ss.typed([{"id": "1", "price": "$4.50"}])))
    assert records == [{"id": 1, "price": 4.5}]
    assert ss.save(records, "out.csv", key="id") == 1
