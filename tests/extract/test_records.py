"""`records`, with selectors for its rows and fields."""

import pytest
from samples import URL, page_at_url

import stdscrape as ss


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("b", ["1", None]),
        ("a@href", [URL + "t", None]),
        ("@id", ["x", "y"]),
        (["i"], [["p", "q"], []]),
        ("> a", ["Tea", "Jam"]),
        ("+ dd", ["hot", "cold"]),
        (":scope ~ dd", ["hot", "cold"]),
        (["~ dt a"], [["Jam"], []]),
        (["+ dd, > b"], [["1", "hot"], ["cold"]]),
        ("a[href*='/'], a[title='@x']", [None, None]),
        (".//a/@href", [URL + "t", None]),
        ("i[2]", ["q", None]),
        ("a/text()", ["Tea", "Jam"]),
        ("count(i)", [2, 0]),
        ("following-sibling::dd", ["hot", "cold"]),
        (lambda row: len(row.children), [4, 1]),
    ],
)
def test_what_each_kind_of_field_gives(field, values):
    source = page_at_url(
        "<dt id=x><a href=t>Tea</a><b>1</b><i>p</i><i>q</i><dd>hot<dt id=y><a> Jam</a><dd>cold"
    )
    for rows in ("dt", "//dt"):
        assert ss.records(source, rows, {"f": field}) == [{"f": value} for value in values]


def test_a_wrong_field_raises_even_with_no_rows():
    with pytest.raises(ss.SelectorError):
        ss.records("<p>", "li", {"f": "a["})


def test_a_field_with_no_text_gives_its_value():
    markup = (
        "<li><meta itemprop=sku content=K2><input value=3><select><option>S<option>M</select><a><img alt=Jug>"
    )
    fields = {name: name for name in ("meta", "input", "select", "a")}
    assert ss.records(markup, "li", fields) == [{"meta": "K2", "input": "3", "select": "S", "a": "Jug"}]


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("//h3", ["Jug", "Pot", None]),
        ("//li/h3", ["Jug", "Pot", None]),
        ("//a@href", ["/a", None, None]),
        (["//a/@href"], [["/a", "//b"], [], []]),
        ("//a[@href='//b']", ["b", None, None]),
        ("count(//a)", [2, 0, 0]),
        ("(//a)[last()] | //i", ["b", None, "x"]),
        ("//h1", ["Shop"] * 3),
        ("2*count(//a) + -count(//i)", [4, 0, -1]),
        ("(//h4 or//h3)", [True, True, False]),
        ("//li / h3 ", ["Jug", "Pot", None]),
        ("//h1[not(//h4)]", ["Shop"] * 3),
        ("concat(//h1, '//', //h3)", ["Shop//Jug", "Shop//Pot", "Shop//"]),
        ("concat(//h1, name())", ["Shopli"] * 3),
    ],
)
def test_a_path_begins_at_its_row(field, values):
    markup = (
        "<h1>Shop</h1><h3>All</h3><li><h3>Jug</h3><a href=/a>a</a><a href=//b>b</a><li><h3>Pot</h3><li><i>x"
    )
    assert [record["it"] for record in ss.records(markup, "li", {"it": field})] == values


def test_a_path_begins_at_a_row_whose_name_has_a_prefix():
    rows = "".join(f'<a:row xml:lang="{code}"><b>{code}</b></a:row>' for code in ("en", "fr"))
    page = ss.parse(f'<list xmlns:a="a"><h1>Is</h1>{rows}</list>', xml=True)
    found = ss.records(page, "a|row", {"b": "//a:row/b", "is": "concat(//h1, ' ', lang('en'))"})
    assert found == [{"b": "en", "is": "Is true"}, {"b": "fr", "is": "Is false"}]


def test_a_field_of_the_whole_page_is_worked_out_once(monkeypatch):
    page = ss.parse("<p></p>" * 50 + "<i>2</i>" * 50)
    read = []
    monkeypatch.setattr(ss.Element, "raw_text", property(lambda element: read.append(element) or "2"))
    assert ss.records(page, "p", {"total": "sum(//i)"}) == [{"total": 100}] * 50
    assert len(read) == 50
