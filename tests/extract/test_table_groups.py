"""Headings that span a table between its rows."""

import json
import pickle

import pytest
from commands import run

import stdscrape as ss

HEAD = "<thead><tr><th>Job<th>Cost<tbody>"


def markup(*rows, top=HEAD):
    """A row in capitals spans the table."""
    cells = (
        f"<tr><td colspan=2>{row}" if row.isupper() else row if "<" in row else f"<tr><td>{row}<td>1"
        for row in rows
    )
    return f"<table>{top}{''.join(cells)}</table>"


def summary(records):
    return " ".join(f"{record['Job']}:{record.get('group', '-')}" for record in records)


@pytest.mark.parametrize(
    ("rows", "found"),
    [
        (["N", "a", "b", "S", "c"], "a:N b:N c:S"),
        (["a", "S", "b"], "a: b:S"),
        (["UK", "N", "a"], "a:UK / N"),
        (["N", "a", "<tfoot>", "total"], "a:N total:"),
        (["a", "b", "NOTE"], "a:- b:- NOTE:-"),
        (["a", "ABOUT", "b", "MORE"], "a:- ABOUT:- b:- MORE:-"),
        (["a", "(MORE ON THE NEXT PAGE)"], "a:-"),
        (["NO TICKETS FOUND"], ""),
    ],
)
def test_a_heading_is_the_group_of_the_rows_below(rows, found):
    [table] = ss.tables(markup(*rows))
    assert summary(table.records()) == summary(table.records(links=True)) == found
    assert summary(pickle.loads(pickle.dumps(table)).records()) == found


def test_the_rows_stay_and_the_records_can_be_typed():
    [table] = ss.tables(markup("N", "a", "S", "b"))
    assert table.rows == [["N", "N"], ["a", "1"], ["S", "S"], ["b", "1"]]
    table.rows.reverse()
    assert ss.typed(table) == [{"Job": "b", "Cost": 1, "group": "S"}, {"Job": "a", "Cost": 1, "group": "N"}]


def test_the_pages_own_group_column_is_kept():
    [table] = ss.tables(markup("N", "a", top="<tr><th>group<th>Cost"))
    assert table.records() == [{"group": "a", "Cost": "1", "group (2)": "N"}]


@pytest.mark.parametrize(
    ("caption", "group"), [("<h2 class=side>North</h2>", "North"), ("<h2 class=title>Costs</h2>", "")]
)
def test_a_caption_that_looks_like_the_headings_is_the_first(caption, group):
    page = markup(
        "a", "<tr><td colspan=2><h2 class=side>South</h2>", "b", top=f"<caption>{caption}</caption>{HEAD}"
    )
    assert summary(ss.tables(page)[0].records()) == f"a:{group} b:South"


def test_a_group_goes_on_over_pages(serve):
    north, south = "<tr><th colspan=2>North", "<tr><th colspan=2>South"
    tables = [
        markup(north, "a", "b"),
        markup("c", "d"),
        markup("e", north + "-east", "f", south),
        markup("g", "h"),
    ]
    pages = {
        f"/{n}": table + f"<a rel=next href=/{n + 1}>Next</a>" * (n < 3) for n, table in enumerate(tables)
    }
    done = run("tables", serve(pages).url + "/0", "--next", "--delay", "0", "--format", "jsonl")
    found = summary(map(json.loads, done.out.splitlines()))
    assert (done.returncode, found) == (
        0,
        "a:North b:North c:North d:North e:North f:North-east g:South h:South",
    )


def test_a_notice_is_no_record(serve):
    done = run("tables", serve({"/": markup("NO TICKETS FOUND")}).url)
    assert (done.returncode, done.out) == (1, "") and "NO TICKETS FOUND" in done.err
