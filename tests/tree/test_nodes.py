"""Moving about in the tree, and changing it."""

import pickle
from types import SimpleNamespace

import pytest
from samples import GOODS

import stdscrape as ss


def test_an_element_knows_its_relatives_and_attributes():
    page = ss.parse(GOODS)
    tea, jam, oil = page.find("ul").children
    assert (jam.previous_sibling, jam.next_sibling, oil.next_sibling) == (tea, oil, None)
    assert page.find("a").closest("[id]") is tea.parent
    assert [one.name for one in tea.ancestors()] == ["ul", "body", "html"]
    assert (tea.classes, tea.get("x", "-"), tea.attrs["data-id"]) == (["item", "new"], "-", "1")


def test_remove_keeps_the_text_after_it_and_updates_queries():
    page = ss.parse("<p><b>1</b>a<b>2</b>b" + "<i></i>" * 40)
    assert page.select("b:nth-child(1)")[0].text == page.xpath("string(//b | //i)") == "1"
    first = page.find("b")
    first.remove()
    first.remove()
    assert page.find("p").text == "a2b"
    assert page.select("b:nth-child(1)")[0].text == "2"
    assert page.xpath("//p/text()") == ["a", "b"]
    assert (first.parent, first.html) == (None, "<b>1</b>")


def test_removing_what_holds_the_base_removes_the_base():
    page = ss.parse("<div><base href=/old/></div><base href=/new/><a href=x>", url="https://example.org/")
    assert ss.links(page)[0].url == "https://example.org/old/x"
    page.find("div").remove()
    assert ss.links(page)[0].url == "https://example.org/new/x"


def test_a_misused_element_raises():
    page = ss.parse(GOODS)
    with pytest.raises(AttributeError):
        page.find("li").txet  # noqa: B018
    with pytest.raises(KeyError, match="hfer"):
        page.find("a")["hfer"]
    with pytest.raises(TypeError, match="one element"):
        list(page.find("ul"))
    with pytest.raises(TypeError, match=r"\.html"):
        pickle.dumps(page)


def test_an_empty_element_is_true_and_equals_only_itself():
    page = ss.parse(GOODS)
    assert page.find("p")
    assert page.find("p") != ss.parse(GOODS).find("p")


def test_a_notebook_shows_text_and_tables():
    shown = []
    ss.parse("<p id=a>" + "Tea " * 99).find("p")._repr_pretty_(SimpleNamespace(text=shown.append), False)
    assert shown[0].startswith("<p id='a'> 'Tea Tea") and len(shown[0]) < 80
    table = ss.Table("<i>", ["<b>"], [["<script>&amp;"]] * 60)
    [again] = ss.tables(table._repr_html_())
    assert (again.caption, again.columns, again.rows) == ("<i>: 50 of 60 rows", ["<b>"], table.rows[:50])
