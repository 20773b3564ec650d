"""A table's caption, columns and rows."""

import random
import re

import pytest
from generators import tag_soup

import stdscrape as ss


@pytest.mark.parametrize(
    ("markup", "options", "caption", "columns", "rows"),
    [
        ("<tr><th>A<th>B<tr><td>1<td>2<tr><td colspan=99>n", {}, None, ["A", "B"], ["12", "nn"]),
        ("<tr><td colspan=2>T<tr><th>A<th>B<tr><td>1<td>2", {}, "T", ["A", "B"], ["12"]),
        ("<tr><td colspan=2>T<tr><td>1<td>2", {}, None, ["column 1", "column 2"], ["TT", "12"]),
        ("<tr><th>A<th>B<tr><th colspan=2>S<tr><td>1<td>2", {}, None, ["A", "B"], ["SS", "12"]),
        ("<tr><th>A<th>B<th>C<tr><th>1<th>2<td><tr><th>3<th>4<td>5", {}, None, list("ABC"), ["12", "345"]),
        (
            "<tr><td><th colspan=2>A<tr><td><th>B<th>C<tr><td>1<td>2<td>3",
            {},
            None,
            ["column 1", "A / B", "A / C"],
            ["123"],
        ),
        (
            "<tr><th><img><th><img><tr><td><b>1</b><td><b>2</b><tr><td>3<td>4",
            {},
            None,
            ["column 1", "column 2"],
            ["12", "34"],
        ),
        ("<tr><td>#<th>A<th>B<tr><td>1<td>2<td>3", {}, None, list("#AB"), ["123"]),
        ("<tr><th>A<td><tr><td>1<td>2", {}, None, ["A", "column 2"], ["12"]),
        ("<tr><td>T<tr><th>A<th>B<tr><td>1<td>2", {}, "T", ["A", "B"], ["12"]),
        ("<thead><tr><th>A<th>B<tr><td>1<td>2<tr><td>3<td>4", {}, None, ["A", "B"], ["12", "34"]),
        ("<tr><th>A<th>B<tr><th>1<th>2", {}, None, ["A", "B"], ["12"]),
        ("<tr><th>A<td><tr><th>B<td>2", {}, None, ["column 1", "column 2"], ["A", "B2"]),
        ("<tr><td>1<thead><tr><td>A", {}, None, ["A"], ["1"]),
        ("<tr><th>A<th>A (2)<th>A<tr><td>1", {}, None, ["A", "A (2)", "A (3)"], ["1"]),
        (
            "<tr><td rowspan=9>1<td>2<tbody><tr><td>3<td>4",
            {"header": 0},
            None,
            ["column 1", "column 2"],
            ["12", "34"],
        ),
        ("<caption>C</caption><tr><td>A<tr><td>B<tr><td>1", {"header": 2}, "C", ["A / B"], ["1"]),
        ("<tr><th hidden>K<th>A<tr hidden><td>k<td>1", {"hidden_cells": True}, None, ["K", "A"], ["k1"]),
        (
            "<style>td{}\n.xl65\n{font-weight:700;}</style><tr><td class=xl65>A<tr><td>1",
            {},
            None,
            ["A"],
            ["1"],
        ),
        ("<tr><td><p><b><span>A<o:p></o:p></span></b><tr><td><p>1", {}, None, ["A"], ["1"]),
    ],
)
def test_which_rows_are_the_caption_and_the_header(markup, options, caption, columns, rows):
    [table] = ss.tables("<table hidden>" + markup, **options)
    assert (table.caption, table.columns, list(map("".join, table.rows))) == (caption, columns, rows)


@pytest.mark.parametrize("read", [str, ss.parse])
def test_a_style_sheet_after_the_table_can_make_its_header_bold(read):
    markup = "<table><tr><td class=xl65>Name<tr><td>Tea</table><style>.xl65 {font-weight:700}</style>"
    [table] = ss.tables(read(markup))
    assert (table.columns, table.rows) == (["Name"], [["Tea"]])


def test_choosing_tables_and_reaching_their_cells():
    markup = "<table><tr><th>Big&nbsp;tea<tr><td><table><tr><td><a href=x>Jam<td>2</table></table>"
    outer, inner = ss.tables(markup)
    assert outer.records() == [{"Big tea": "Jam\t2"}]
    assert inner.cells[0][0].find("a")["href"] == "x"
    assert ss.tables(inner.element) == [inner]
    assert ss.tables(markup, match="Big tea") == [outer]
    assert ss.tables(markup, match=re.compile("jam", re.I)) == [outer, inner]


def test_tables_leaves_no_trace_of_stopping_early():
    rng = random.Random(4)
    for _ in range(1500):
        markup = tag_soup(rng) + "<table><td>x" + tag_soup(rng) + "</table>" + tag_soup(rng)
        whole, found = ss.parse(markup), ss.tables(markup)
        assert found == ss.tables(whole), markup
        if found:
            document = found[0].element.document
            assert document.dump() == whole.dump(), markup
            assert len(document.select("*")) == len(whole.select("*")), markup


def rows(markup):
    return ss.tables(markup)[0].rows


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("<select><option>New<option selected>Sent<option>Lost</select>", "Sent"),
        ("<select><option disabled>Pick<option value=1>One</select>", "One"),
        ("<select multiple><option selected>A<option>B<option selected label=C>Cc</select>", "A, C"),
        ('<input value="3.40" readonly>', "3.40"),
        ("$<input value=3> each", "$3 each"),
        ("<input value=12><input value=34>5", "12 34 5"),
        ("a<input type=hidden value=t><input type=PASSWORD value=p><input type=submit value=Go>", "a"),
        ("<input value=3 hidden>", ""),
        ("<input type=checkbox value=7 checked>", "[x]"),
        ("<input type=checkbox value=7>", ""),
        ("<input type=checkbox checked> Paid", "Paid"),
        ("<img src=n.png alt=No>", "No"),
        ("&nbsp;<a href=y><img src=y.png alt=Yes></a>", "Yes"),
        ("<img src=f.png alt=Flag> Peru", "Peru"),
        ("<img alt=Wifi><img alt=''><img alt=Pool><img alt=Bar hidden>", "Wifi Pool"),
        ("<table><tr><td><img alt=Flag><td>Peru</table>", "Peru"),
        ("<table><tr><td><img alt=Yes></table>", "Yes"),
        ("7<sup class=reference>[1]</sup>", "7"),
    ],
)
def test_a_cell_has_one_value(cell, value):
    markup = f"<table><tr><th>Order<th>State<tr><td>41<td id=it>{cell}</table>"
    assert rows(markup) == [["41", value]]
    assert ss.records(markup, "body", {"state": "#it"}) == [{"state": value}]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<thead><tr><th>Rk<th>Who<tbody><tr><th>1<td>Ada<tr><th>Rk<th>Who", [["1", "Ada"]]),
        ("<tr><th>Rk<th>Who<tr><td>1<td>Ada<tfoot><tr><td>Rk<td>Who", [["1", "Ada"]]),
        ("<tr><th>Word<tr><td>Word<tr><th>Word<tr><td>Verb", [["Word"], ["Verb"]]),
        ("<tr><th>1<th>2<tr><td>1<td>2", [["1", "2"]]),
    ],
)
def test_a_repeated_header_is_no_row(markup, expected):
    assert rows("<table>" + markup) == expected


@pytest.mark.parametrize(
    "pager",
    [
        "<td colspan=2><table><tr><td><span>1</span><td><a href=#>2</a><td><a href=#>3</a></table>",
        "<td colspan=2><a href=#>1</a><a href=#>2</a>",
        "<td colspan=2><a href=#>...</a> 11 <a href=#>12</a>",
        "<td colspan=2><a href=#>« Prev</a> | <a href=#>Next »</a>",
        "<td colspan=2>Page 1 of 5",
        "<td>Page 1 of 5<td><a href=#>Next</a>",
    ],
)
def test_a_pager_is_no_row(pager):
    [table, *_] = ss.tables(f"<table><tr>{pager}<tr><th>Case<th>Court<tr><td>17<td>North<tr>{pager}</table>")
    assert (table.caption, table.records()) == (None, [{"Case": "17", "Court": "North"}])


@pytest.mark.parametrize(
    "last",
    [
        "<td colspan=2>Total: 57 items",
        "<td colspan=2>57",
        "<td colspan=2><a href=#>2019</a> <a href=#>2020</a>",
        "<td colspan=2>See the <a href=#>next</a> hearing",
        "<td><a href=#>1</a><td><a href=#>2</a>",
        "<td>18<td><a href=#>Next</a>",
    ],
)
def test_totals_and_notes_stay(last):
    assert len(rows(f"<table><tr><th>Case<th>Court<tr><td>17<td>North<tr>{last}</table>")) == 2


@pytest.mark.parametrize("pager", ["1..2 out of 47 <a href=?from=2>next &gt;&gt;</a>", "1-2 of 2"])
def test_a_range_of_rows_is_a_pager(pager):
    [table] = ss.tables(f"<table><tr><th>A<th>B<tr><td>1<td>2<tr><td>3<td>4<tr><th colspan=2>{pager}")
    assert table.records() == [{"A": "1", "B": "2"}, {"A": "3", "B": "4"}]


def test_an_icon_from_a_font_gives_its_title():
    cells = "<td><i class='fa fa-check' title=Yes></i><td><a href=/edit><i title=Edit></i></a><td><i title=No></i>Tea<td><i class='fa fa-check'></i>"
    assert ss.tables(f"<table><tr>{cells}")[0].rows == [["Yes", "", "Tea", "[x]"]]


@pytest.mark.parametrize(
    "icon", ["<span class=form-check><input type=checkbox></span>", "<i class=icon-not-ok></i>"]
)
def test_a_class_with_check_in_it_is_no_tick(icon):
    assert ss.tables(f"<table><tr><td>Tea<td>{icon}<td>3")[0].rows == [["Tea", "", "3"]]
