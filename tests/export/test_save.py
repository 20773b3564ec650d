"""Records as text files and databases."""

import csv
import json
import os
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import pytest
from commands import sql

import stdscrape as ss


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_each_text_format_writes_the_same_records():
    records = [{"a": 'é,"x"\ny', "b": None}, {"a": date(2026, 1, 2), "b": float("nan"), "c": [1, True]}]
    for extension in ("csv", "tsv", "json", "jsonl", "md"):
        assert ss.save(records, f"f.{extension}") == 2
    assert (
        Path("f.csv").read_bytes() == '\ufeffa,b,c\r\n"é,""x""\ny",,\r\n2026-01-02,,"[1, true]"\r\n'.encode()
    )
    assert Path("f.tsv").read_bytes().startswith(b"a\tb\tc\n")
    plain = [records[0], {"a": "2026-01-02", "b": None, "c": [1, True]}]
    assert json.loads(Path("f.json").read_bytes()) == plain
    assert list(map(json.loads, Path("f.jsonl").read_bytes().splitlines())) == plain
    assert Path("f.md").read_text("utf-8").split("\n")[2] == '| é,"x"<br>y |  |  |'


def test_a_column_that_first_appears_late():
    def records():
        record = {}
        for record["n"] in range(1300):  # one dict, used again and again
            yield record
        yield {"late": "x"}

    ss.save(records(), "f.csv")
    assert read_csv("f.csv") == [["n", "late"], *([str(n), ""] for n in range(1300)), ["", "x"]]


def test_links_tables_and_lists_are_records_too():
    ss.save(ss.links("<a href=u>t"), "links", format="csv", columns=["text", "url"])
    ss.save(ss.tables("<table><tr><th>text<th>url<tr><td>t<td>u")[0], "table.csv")
    ss.save([["t", "u"]], "lists.csv", columns=["text", "url"])
    assert (
        read_csv("links") == read_csv("table.csv") == read_csv("lists.csv") == [["text", "url"], ["t", "u"]]
    )


def test_a_cell_that_would_be_a_formula_gets_an_apostrophe():
    risky = ["=1+1", "+A1", "-2+cmd|x", "@SUM(1)", " \t=1", "\0=1"]
    plain = ["-5", "+3.2%", "+44 20 7946 0000", "-", "a=b", "-$5"]
    records = [{"=h": text} for text in [*risky, *plain, -1e20]]
    ss.save(records, "f.csv")
    assert sum(read_csv("f.csv"), []) == ["'=h", *("'" + one.strip("\0") for one in risky), *plain, "-1e+20"]
    ss.save(records, "f.csv", escape_formulas=False)
    assert read_csv("f.csv")[:2] == [["=h"], ["=1+1"]]


def test_sqlite_replaces_only_its_own_table():
    ss.save([{"k": 1}], "f.db", table="other")
    ss.save([{"old": 1}], "f.db")
    ss.save([{'a"); DROP TABLE other; --': "00420", "N": 1.5, "n": 10**30}], "f.db")
    assert sql("SELECT * FROM records") == [("00420", 1.5, str(10**30))]
    assert sql("SELECT * FROM other") == [(1,)]


def test_columns_that_no_record_has_are_refused():
    with pytest.raises(ss.ScrapeError, match="nmae"):
        ss.save([{"name": 1}], "f.csv", columns=["nmae"])
    with pytest.raises(TypeError):
        ss.save([{"name": 1}], "f.csv", columns="name")
    assert os.listdir() == []


def test_nested_objects_become_columns():
    def saved(records, **options):
        ss.save(records, "a.tsv", **options)
        return Path("a.tsv").read_text().splitlines()

    books = [{"id": 1, "by": None}, {"id": 2, "by": {"name": "A", "home": {"town": "B"}}}]
    assert saved(books) == ["id\tby.name\tby.home.town", "1\t\t", "2\tA\tB"]
    assert saved([{"id": 1, "by": {"name": "C"}}], key="id")[1] == "1\tC\t"
    assert saved(books[1:], columns=["by.home.town"]) == ["by.home.town", "B"]
    assert saved([{"a": {"b": 1}, "a.b": 2}]) == ["a\ta.b", '"{""b"": 1}"\t2']
    ss.save(books, "a.json")
    assert json.loads(Path("a.json").read_text()) == books


def test_text_formats_keep_every_digit():
    record = {"a": Decimal("1.2E+7"), "b": [Decimal("0.10000000000000000001")], "c": date(2026, 1, 2)}
    ss.save(iter([record] * 600), "f.jsonl")
    ss.save([record], "f.tsv")
    assert (
        Path("f.jsonl").read_text()
        == '{"a": 12000000, "b": [0.10000000000000000001], "c": "2026-01-02"}\n' * 600
    )
    assert Path("f.tsv").read_text() == "a\tb\tc\n12000000\t[0.10000000000000000001]\t2026-01-02\n"


def test_a_mixed_column_and_times_in_two_zones():
    noon = datetime(2026, 1, 2, 12, tzinfo=timezone.utc)
    earlier = datetime(2026, 1, 2, 13, tzinfo=timezone(timedelta(hours=5)))
    ss.save([{"a": 7, "at": noon}, {"a": "00420", "at": earlier}], "f.db")
    assert sql("SELECT a FROM records ORDER BY at") == [("00420",), (7,)]


def test_what_cannot_be_records_is_refused():
    with pytest.raises(TypeError, match="list of tables"):
        ss.save(ss.tables("<table><tr><th>a<th>b<tr><td>1<td>2"), "f.tsv")
    with pytest.raises(ss.ScrapeError, match="same as text"):
        ss.save([{1: "a", "1": "b"}], "f.tsv")


def test_a_number_with_a_sign_is_no_formula_and_the_rest_are_counted(caplog):
    ss.save([{2023: "-3°C", "2024": "-1e-5"}, ["=1", "-1+A1"]], "f.tsv", columns=[2023, 2024])
    assert Path("f.tsv").read_text("utf-8") == "2023\t2024\n-3°C\t-1e-5\n'=1\t'-1+A1\n"
    assert "apostrophe before 2 cells" in caplog.text
