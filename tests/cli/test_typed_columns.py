"""Commands turn columns of text into numbers and dates, and keep to that from day to day."""

from pathlib import Path

import pytest
from commands import run, sql


def page(*rows, name="p.html", language=""):
    head, *body = [row.split("|") for row in rows]
    cells = "".join("<tr><td>" + "<td>".join(row) for row in body)
    html = f"<html lang='{language}'><table><tr><th>{'<th>'.join(head)}{cells}</table>"
    Path(name).write_text(html, "utf-8")
    return html


def notes_of(line):
    """What a command that must succeed says beside its output."""
    done = run(*line.split())
    assert done.returncode == 0, done.err
    return done.err


def test_a_database_is_typed_by_default():
    page("Year|Price|Code|Day", "999|$1,200.50|00420|3 May 2026", "2023|n/a|10115|12 January 2026")
    assert "converted Year (number), Price ($), Day (date)" in notes_of("tables p.html -o f.db")
    assert [row[2] for row in sql("PRAGMA table_info(records)")] == ["INTEGER", "REAL", "TEXT", "TEXT"]
    assert sql("SELECT * FROM records WHERE Year > 2020") == [(2023, None, "10115", "2026-01-12")]
    assert sql("SELECT Price, Code FROM records WHERE Day > '2026-02'") == [(1200.5, "00420")]
    notes_of("tables p.html -o f.db --no-typed")
    assert sql("SELECT Price FROM records WHERE Year = 2023") == [("n/a",)]


@pytest.mark.parametrize(
    ("options", "value"),
    [("", '"1,234"'), ("--typed", '"1,234"'), ("--decimal ,", "1.234"), ("--decimal .", "1234")],
)
def test_an_ambiguous_column_stays_text_until_its_decimal_mark_is_named(options, value):
    page("n|m", "1,234|x")
    done = run("tables", "p.html", "-f", "jsonl", *options.split())
    assert done.returncode == 0 and done.out == f'{{"n": {value}, "m": "x"}}\n'
    assert ("--decimal" in done.err) == (options == "--typed")


def test_the_language_of_the_pages_settles_it(serve):
    url = serve({"/": page("n|m", "1.234|x", name="1", language="de")}).url
    page("n|m", "1.234|x", name="2", language="de")
    notes_of("tables 1 2 --jobs 2 -o f.db")
    assert sql("SELECT source, n FROM records") == [("1", 1234), ("2", 1234)]
    for line in (f"crawl {url} --field n=td", f"tables {url} --next a"):
        notes_of(line + " --delay 0 -o f.db")
        assert sql("SELECT n FROM records") == [(1234,)]


def test_json_and_feeds_keep_their_strings():
    Path("a.json").write_text('[{"a": "7", "b": 7}]')
    notes_of("get a.json -o f.db")
    assert sql("SELECT * FROM records") == [("7", 7)]
    items = "<item><guid>1.10</guid><title>1984</title></item><item><title>2001</title></item>"
    Path("a.xml").write_text(f"<rss><channel>{items}</channel></rss>")
    for _ in range(2):
        notes_of("feed a.xml --key id -o f.db --table news")
    assert sql("SELECT id, title FROM news") == [("1.10", "1984"), ("2001", "2001")]


@pytest.mark.parametrize("path", ["f.db", "f.csv", "f.jsonl"])
def test_a_column_that_was_text_yesterday_stays_text(path):
    for row in ("1|00420|5", "1|12.50 kg|6"):
        page("id|size|n", row)
        assert "converted id (number), n (number)\n" in notes_of(f"tables p.html --typed --key id -o {path}")
    assert b"12.50 kg" in Path(path).read_bytes()


@pytest.mark.parametrize("path", ["f.db", "f.csv", "f.tsv", "f.json", "f.jsonl"])
def test_a_keyed_run_says_how_many_records_are_new(path):
    for keys, new in [("ab", 2), ("ab", 0), ("bcc", 1)]:
        page("id|n", *(f"{key}|x" for key in keys))
        notes = notes_of(f"tables p.html --key id -o {path}")
        assert f"saved {len(keys)} records ({new} new) to {path}" in notes


def test_text_in_a_column_of_numbers_is_noted_and_does_not_spread():
    notes = ""
    for price in ("$5.50", "Sold out", "$6.50"):
        page("name|price", f"pot|{price}")
        notes += notes_of("tables p.html --append -o f.db")
    assert sql("SELECT price FROM records") == [(5.5,), ("Sold out",), (6.5,)]
    assert notes.count("now gets text") == 1
