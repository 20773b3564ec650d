"""`explain`: what it says is what the code did."""

from pathlib import Path

import pytest
from commands import run

import stdscrape as ss


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "fetch {}/old-chart --auth a:s3cret",
            ["> GET /old-chart", "Authorization: ***", "moved for good", "reusing"],
        ),
        ("fetch {}/busy", ["< 503", "trying again in 1 s", "< 200"]),
        ("charset {}/tokyo", ["shift_jis  wins", "東京の映画館", "windows-1252        “Œ‹ž"]),
        ("tokens {}/messy", ["3:9          start tag  b"]),
        (
            "tree {}/messy",
            ["line 4, column 1: <p> closed because <div> began", "moved to before the table", "|     <h1>"],
        ),
        (
            "select {}/chart table>tr>td",
            ["1        table\n", "table>tr    <- this step leaves none", "<tbody>"],
        ),
        ("select {}/shop //li[9]/a", ["3        //li\n", "//li[9]    <- this step leaves none"]),
        ("table {}/times", ["th: Screen  <", "has rowspan=2", "The header is 2 rows"]),
        ("robots {}/staff/jobs", ["User-agent: *", "Allow: /staff/jobs  11      wins", "is allowed"]),
    ],
)
def test_each_topic_shows_what_happened(cli, site, line, expected):
    done = cli("explain", *line.replace("{}", site.url).split())
    assert done.returncode == 0
    assert [text for text in expected if text not in done.out] == []


def line_with(words, done):
    [line] = [line for line in done.out.splitlines() if words in line]
    return line.split()


def test_table_says_why_it_took_that_table():
    menu = "<nav><table>" + "<tr><td>a<td>b" * 9 + "</table></nav>"
    data = "<table><tr><th>x<th>y" + "<tr><td>1<td>2" * 3 + "</table>"
    done = run("explain", "table", "-", stdin=menu + "<table><tr><td>z</table>" + data)
    assert "Table 2 of the page's 3 is taken because it has the most cells" in done.out
    assert line_with("a menu, a form", done)[:2] == ["0", "18"]
    assert line_with("  wins", done)[:2] == ["2", "6"]
    assert "--index asks" in run("explain", "table", "-", "-i", "0", stdin=menu + data).out
    assert "only table" in run("explain", "table", "-", stdin=data).out


def test_list_marks_the_winner_and_says_what_ruled_a_group_out():
    prose = "".join(f"<p>Paragraph {n} of the shop's story, which goes on a while.</p>" for n in range(4))
    goods = "".join(f"<li><a href=/{n}>A fine teapot, number {n}</a> <b>{n}.50</b></li>" for n in range(9))
    done = run("explain", "list", "-", stdin=f"<div>{prose}</div><ul>{goods}</ul>")
    assert line_with("  wins", done)[:2] == ["0", "9"]
    assert line_with("  ruled out: ", done)[:2] == ["1", "4"]


def test_a_page_has_a_heading_its_source_and_a_viewport(cli, site):
    cli("explain", "table", site.url + "/times?a=<img>&password=s3cret", "-o", "table.html")
    page = ss.parse(Path("table.html"))
    assert page.find("h1").text == "stdscrape explain table"
    assert page.find("p").text == f"Source: {site.url}/times?a=<img>&password=***"
    assert page.select("meta[name=viewport]") and not page.select("img")
