"""`find` and `find_all`."""

import re

import pytest
from samples import GOODS

import stdscrape as ss


@pytest.mark.parametrize(
    ("args", "tests", "texts"),
    [
        (["LI"], {}, ["Tea more", "Jam", "Oil"]),
        ([["a", "p"]], {}, ["more", ""]),
        ([re.compile("^a")], {}, ["more"]),
        ([lambda element: "href" in element], {}, ["more"]),
        ([], {"class_": "item"}, ["Tea more", "Jam"]),
        ([], {"class_": "new item"}, ["Tea more"]),
        ([], {"class_": ["new", "sold"]}, ["Tea more", "Oil"]),
        ([], {"class_": re.compile("^ne")}, ["Tea more"]),
        (["li", {"data-id": "2"}], {}, ["Jam"]),
        (["li"], {"data_id": lambda value: int(value) > 1}, ["Jam"]),
        (["li"], {"data_id": False}, ["Oil"]),
        ([], {"href": True}, ["more"]),
        (["li"], {"text": "Jam"}, ["Jam"]),
        (["li"], {"limit": 1}, ["Tea more"]),
        (["li"], {"recursive": False}, []),
    ],
)
def test_each_kind_of_filter(args, tests, texts):
    page = ss.parse(GOODS)
    found = page.find_all(*args, **tests)
    assert [element.text for element in found] == texts
    assert page.find(*args, **tests) is (found[0] if found else None)


def test_searches_see_through_character_references():
    page = ss.parse("<p CLASS='&#97;b'>")
    assert page.find(class_="ab").name == "p"
    assert len(ss.parse("<p CLASS='&#97;b'>").select(".ab")) == 1


def test_none_for_id_or_class_asks_for_elements_without_one():
    page = ss.parse("<p id=a>Tea<p class=b>Jam")
    assert (page.find("p", id=None).text, page.find("p", class_=None).text) == ("Jam", "Tea")


def test_text_finds_the_innermost_match():
    page = ss.parse("<div><div><p><b>Price:</b> 24</p></div></div><ul><li>Price list<ul><li><a>Price 2</a>")
    price = re.compile("Price")
    assert page.find(text=price).name == "b"
    assert [found.name for found in page.find_all(text=price)] == ["b", "li", "a"]
    assert page.find(text="Price 2").name == "a"
    assert page.find(text=re.compile("Price: 24")).name == "p"
    assert page.find_all("div", text=price) == page.select("div div")


def test_a_selector_or_a_mistyped_keyword_raises():
    page = ss.parse(GOODS)
    with pytest.raises(ss.SelectorError, match=r"select\('li.item'\)"):
        page.find_all("li.item")
    with pytest.raises(TypeError, match="class_"):
        page.find_all("li", clas_="item")
