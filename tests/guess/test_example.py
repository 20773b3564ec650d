"""One item, typed as a person would, finds its list and exactly its columns."""

import shlex
import sys

import pytest
from apps import saved, serving
from commands import run as cli
from samples import NAMES, SHOP, URL

import stdscrape as ss

WORKS = [
    "Mend the sea wall",
    "Paint the boat shed",
    "Clear the mill pond",
    "Level the bowling green",
    "Rehang the church gate",
    "Sweep the fish quay",
]


GOODS = [("Blue teapot", "24.00"), ("Milk jug", "9.50"), ("Butter dish", "12.00"), ("Toast rack", "7.25")]


def shop(goods=GOODS, more=""):
    """A short list of goods, beside a longer list of stories."""
    items = "".join(
        f'<li><a href="/buy/{name[0]}{price}">{name}</a> <b>{price}</b> <i>Aisle {len(name)}</i></li>'
        for name, price in goods
    )
    stories = "".join(
        f'<article><h2><a href="/news/{n}">{work}</a></h2><p>The parish met on day {n} and agreed, after a long talk, to pay for it.</p></article>'
        for n, work in enumerate(WORKS)
    )
    return f"<main>{stories}</main><div class=offers><ul>{items}</ul>{more}</div>"


@pytest.mark.parametrize("title, price", [GOODS[0], GOODS[2]])
def test_an_example(title, price):
    """Any one item as an example gives all of its list, with exactly those columns, though another list is longer."""
    found = ss.records(shop(), example={"title": title, "price": price})
    assert found == [{"title": title, "price": price} for title, price in GOODS]


def test_an_example_that_is_not_on_the_page():
    """An example with a value that the page does not have is an error that says which."""
    with pytest.raises((ss.ScrapeError, ValueError), match="31.99|cost"):
        ss.records(shop(), example={"title": "Blue teapot", "cost": "31.99"})


def test_an_example_on_the_command_line(tmp_path):
    """--example names the columns, in its order, and they are read on later pages that do not hold the example."""
    with serving({"/": shop(GOODS[:2], '<a rel=next href="/2">Next</a>'), "/2": shop(GOODS[2:])}) as site:
        result = cli(
            "records",
            site + "/",
            "--example",
            "cost=9.50",
            "--example",
            "item=Milk jug",
            "--next",
            "--delay",
            "0",
            "-o",
            tmp_path / "a.csv",
        )
    assert result.returncode == 0
    assert [list(row.items()) for row in saved(tmp_path / "a.csv")] == [
        [("cost", price), ("item", title)] for title, price in GOODS
    ]


def test_an_example_in_scrape():
    """`scrape` learns from an example on the first page, and reads the later pages alike."""
    with serving({"/": shop(GOODS[:2], '<a rel=next href="/2">Next</a>'), "/2": shop(GOODS[2:])}) as site:
        found = list(
            ss.scrape(site + "/", example={"title": "Blue teapot", "price": "24.00"}, next=True, delay=0)
        )
    assert found == [{"title": title, "price": price} for title, price in GOODS]


@pytest.mark.parametrize(
    "typed", [("Olive oil", "$3.50"), ("  olive\xa0 OIL ", "3.50"), ("Olive", "$ 3.50"), ("Olive oil", 3.5)]
)
def test_an_example_is_typed_as_a_person_would(typed):
    found = ss.records(SHOP, example=dict(zip(["name", "cost"], typed)))
    assert found == [{"name": name, "cost": f"${n + 1}.50"} for n, name in enumerate(NAMES)]


def test_a_link_and_a_picture_as_examples():
    found = ss.records(
        ss.parse(SHOP, url=URL), example={"page": "/g/2", "photo": "https://example.org/2.jpg"}
    )
    assert found[5] == {"page": "https://example.org/g/5", "photo": "https://example.org/5.jpg"}


def test_words_that_every_row_has_around_the_value_are_cut_off():
    page = "".join(f"<li><h3>{name}</h3><p>by Cook {n} in Food</p>" for n, name in enumerate(NAMES))
    assert ss.records(page, example={"title": "Plum jam", "by": "Cook 1"})[4] == {
        "title": "Sea salt",
        "by": "Cook 4",
    }


def test_a_mistyped_value_is_named_with_the_nearest_text():
    with pytest.raises(
        ss.ParseError, match="name, 'Olvie oil', is not on the page; the nearest text is 'Olive oil'"
    ):
        ss.records(SHOP, example={"name": "Olvie oil"})


def test_values_from_two_items_are_refused():
    with pytest.raises(ss.ParseError, match="same item"):
        ss.records(SHOP, example={"name": "Olive oil", "cost": "$1.50"})


@pytest.mark.parametrize("example", [{}, {"name": " "}, {"name": None}, "Olive oil"])
def test_an_example_with_no_values_is_refused(example):
    with pytest.raises(ValueError, match="one item's values"):
        ss.records(SHOP, example=example)


@pytest.mark.skipif(sys.platform == "win32", reason="the command is quoted for another shell")
def test_the_printed_command_gives_the_same_records():
    with serving({"/": shop()}) as site:
        learnt = cli("records", site + "/", "--example", "item=Milk jug", "--example", "cost=9.50")
        [line] = [line for line in learnt.err.splitlines() if line.startswith("stdscrape records ")]
        kept = cli(*shlex.split(line)[1:])
        guessed = cli("records", site + "/")
    assert "--example" not in line and "Toast rack" in learnt.out == kept.out
    assert "--example" in guessed.err


def test_a_value_that_the_row_above_shares():
    rows = "".join(
        f"<tr><td>May {n // 3 + 1}<td><a href=/{n}>{name}</a><td>x{n}" for n, name in enumerate(NAMES)
    )
    found = ss.records(f"<table>{rows}</table>", example={"day": "May 1", "name": "Olive oil"})
    assert found[3] == {"day": "May 2", "name": "Rye bread"}
