"""Each cell's URL."""

import pickle

import pytest

import stdscrape as ss

SITE = "https://example.org/"


def table(rows):
    return ss.tables(ss.parse("<table>" + rows, url=SITE))[0]


def test_a_column_with_links_is_followed_by_their_urls():
    found = table("<tr><th>Case<th>Year<tr><td rowspan=2><a href=a>A</a><td>1<tr><td>2<tr><td>B")
    assert [list(record.items()) for record in found.records(links=True)] == [
        [("Case", "A"), ("Case URL", SITE + "a"), ("Year", "1")],
        [("Case", "A"), ("Case URL", SITE + "a"), ("Year", "2")],
        [("Case", "B"), ("Case URL", ""), ("Year", "")],
    ]
    assert list(found.records()[0]) == ["Case", "Year"]


@pytest.mark.parametrize(
    "cell",
    [
        "<a href=it><img src=pdf.png></a>",
        "<a href=flag><img src=flag.png alt=Flag></a> <a href=it>Peru</a> <a href=more>more</a>",
        "<a name=top>x</a><a href='#'>x</a><a href='javascript:go()'>x</a><a href=it>x</a>",
        "<sup class=reference><a href='#n'>[1]</a></sup><p hidden><a href=no>x</a></p><a href=it>x</a>",
    ],
)
def test_which_of_a_cells_links_counts(cell):
    assert table(f"<tr><td>1<td>{cell}").records(links=True)[0]["column 2 URL"] == SITE + "it"


def test_the_pages_own_column_keeps_its_name():
    [record] = table("<tr><th>A<th>A URL<tr><td><a href=a>x</a><td>own").records(links=True)
    assert record == {"A": "x", "A URL (2)": SITE + "a", "A URL": "own"}


def test_a_table_apart_from_its_cells_says_so():
    found = table("<tr><td><a href=a>x</a><tr><td>y")
    with pytest.raises(ss.ScrapeError, match="pickled"):
        pickle.loads(pickle.dumps(found)).records(links=True)
    del found.rows[0]
    with pytest.raises(ss.ScrapeError, match="changed"):
        found.records(links=True)
