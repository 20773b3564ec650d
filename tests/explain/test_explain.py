"""`explain`: what it says is what the code did."""

import pytest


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
