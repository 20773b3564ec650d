"""What a newcomer types at first either works, or says what would."""

from pathlib import Path

import pytest
from commands import run
from samples import URL

from stdscrape.cli.command import parse_arguments


def test_nothing_matches_tells_of_a_redirect(site):
    assert f"redirected to {site.url}/chart" in run("select", site.url + "/old-chart", ".item").err
    assert "redirected to" in run("records", site.url + "/old-chart", ".item", "a=b").err
    assert "redirected" not in run("select", site.url + "/chart", ".item").err


def test_a_mistyped_command_suggests_the_nearest():
    done = run("tabels", "page.html")
    assert done.returncode == 2 and "did you mean tables?" in done.err


def test_select_tells_xpath_and_gives_bare_lines():
    Path("a.html").write_text('<p>Tea, "hot"<p>Jam<br>pot')
    lines = 'Tea, "hot"\nJam pot\n'
    assert run("select", "a.html", "//p", "-f", "lines").out == lines
    assert run("select", "a.html", "a.html", "p", "-f", "lines").out == lines * 2
    done = run("records", "a.html", "p", "a=.", "b=.", "-f", "lines")
    assert (done.returncode, done.out) == (2, "") and "one column" in done.err


def test_the_text_after_is_a_field_of_the_command():
    markup = "<p><b>Price:</b> 24.00<br><p><b>Price:</b> <i>6</i>.50"
    assert run("records", "-", "p", "price=b::text-after", stdin=markup).out == "price\n24.00\n6.50\n"


@pytest.mark.parametrize(
    ("line", "selector"),
    [
        ("--next URL li name=h3", ""),
        ("URL --next li name=h3", ""),
        ("URL li --next name=h3", ""),
        ("URL li name=h3 --next -o goods.xlsx", ""),
        ("URL li --next a[rel=next] name=h3", "a[rel=next]"),
        ("URL --next a.next li name=h3", "a.next"),
    ],
)
def test_next_alone_may_stand_anywhere(line, selector):
    args = parse_arguments("records", line.replace("URL", URL).split())
    assert (args.next, args.words) == (selector, [URL, "li", "name=h3"])
