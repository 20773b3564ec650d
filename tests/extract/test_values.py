"""Cells, fields, pictures, data in scripts and forms give the value that a reader sees."""

import json

import pytest

import stdscrape as ss

BASE = "http://example.test/"
DOT = "data:image/gif;base64,R0lGODlhAQABAAAAACw="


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


def test_fields_that_have_no_text():
    markup = (
        "<li><meta itemprop=sku content=K2><input value=3><select><option>S<option>M</select><a><img alt=Jug>"
    )
    fields = {name: name for name in ("meta", "input", "select", "a")}
    assert ss.records(markup, "li", fields) == [{"meta": "K2", "input": "3", "select": "S", "a": "Jug"}]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<thead><tr><th>Rk<th>Who<tbody><tr><th>1<td>Ada<tr><th>Rk<th>Who", [["1", "Ada"]]),
        ("<tr><th>Rk<th>Who<tr><td>1<td>Ada<tfoot><tr><td>Rk<td>Who", [["1", "Ada"]]),
        ("<tr><th>Word<tr><td>Word<tr><th>Word<tr><td>Verb", [["Word"], ["Verb"]]),
        ("<tr><th>1<th>2<tr><td>1<td>2", [["1", "2"]]),
    ],
)
def test_repeated_header(markup, expected):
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
def test_pager(pager):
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


def test_a_field_of_the_whole_page_is_worked_out_once(monkeypatch):
    page = ss.parse("<p></p>" * 50 + "<i>2</i>" * 50)
    read = []
    monkeypatch.setattr(ss.Element, "raw_text", property(lambda element: read.append(element) or "2"))
    assert ss.records(page, "p", {"total": "sum(//i)"}) == [{"total": 100}] * 50
    assert len(read) == 50


def test_a_path_begins_at_a_row_whose_name_has_a_prefix():
    rows = "".join(f'<a:row xml:lang="{code}"><b>{code}</b></a:row>' for code in ("en", "fr"))
    page = ss.parse(f'<list xmlns:a="a"><h1>Is</h1>{rows}</list>', xml=True)
    found = ss.records(page, "a|row", {"b": "//a:row/b", "is": "concat(//h1, ' ', lang('en'))"})
    assert found == [{"b": "en", "is": "Is true"}, {"b": "fr", "is": "Is false"}]


@pytest.mark.parametrize(
    ("markup", "names"),
    [
        (f'<img src="{DOT}" data-lazy-src=/kite.jpg>', ["kite.jpg"]),
        ("<img src=/img/blank.gif data-src=/lamp.jpg>", ["lamp.jpg"]),
        ("<img src=grey.gif data-original=lamp.jpg>", ["lamp.jpg"]),
        (f'<img src="{DOT}" data-srcset="/a-400.jpg 400w, /a-800.jpg 800w">', ["a-400.jpg"]),
        ("<img src=a.jpg data-srcset='b.jpg 2x' data-lazy=true data-src='{\"a\": \"/b\"}'>", ["a.jpg"]),
        ("<img src='a.jpg?d=blank' srcset='b.jpg 2x'>", ["a.jpg?d=blank"]),
        ("""<img src=e1.gif data-src='{"small": "//example.test/s.jpg"}'>""", ["s.jpg"]),
        ("<picture><source data-srcset=a.webp><img src=spacer.gif></picture>", ["a.webp"]),
        (f'<img src="{DOT}" alt=A><noscript><img src=a.jpg alt=A></noscript>', ["a.jpg"]),
        ("<p><noscript><img src=a.jpg></noscript><img data-src=a.jpg>", ["a.jpg"]),
        ("<img data-src=a.jpg><noscript><img src=b.jpg></noscript>", ["a.jpg", "b.jpg"]),
    ],
)
def test_lazy_picture(markup, names):
    page = ss.parse(markup, url=BASE)
    assert [image.url for image in ss.images(page)] == [BASE + name for name in names]
    assert ss.markdown(page).count("](" + BASE) == len(names)
    assert BASE + names[0] in ss.markdown(page)


def test_an_inline_picture_stays():
    markup = f'<img src="{DOT}" data-id=a.jpg><noscript><img src=/count width=1></noscript>'
    assert [image.url for image in ss.images(markup)] == [DOT, "/count"]


@pytest.mark.parametrize(
    ("block", "items", "problems"),
    [
        ('{"a": 1}\n{"b": "}"}', [{"a": 1}, {"b": "}"}], 0),
        ('<![CDATA[ {"a": 1}, [{"b": 2},]; ]]> // {', [{"a": 1}, {"b": 2}], 0),
        ('{"a": 1} {"b": ', [{"a": 1}], 1),
    ],
)
def test_several_objects_in_a_block(block, items, problems):
    found = ss.metadata(f'<script type="application/ld+json">{block}</script>')
    assert (found.json_ld, len(found.problems)) == (items, problems)


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("var a = {colour: 0xFF8800, b: [-0Xe, '0x1']};", {"a": {"colour": 0xFF8800, "b": [-14, "0x1"]}}),
        ("const a = {title: `Oak shelf`};", {"a": {"title": "Oak shelf"}}),
        ("a = [`it's (\\${1});\n\\``]", {"a": ["it's (${1});\n`"]}),
        ("a = [`${b}`]; c = JSON.parse(`[1]`)", {"c": [1]}),
    ],
)
def test_javascript_literals(code, found):
    assert ss.embedded_json(f"<script>{code}</script>") == found


def test_next_js_stream_cut_anywhere():
    stream = '1:I[7,[],""]\n:HL["/a.css"]\n2:Tb,é\nx=[1]\u20ac5:["$",{"sku":"KT-204"}]\n'
    for cut in range(len(stream)):
        pushes = [f"self.__next_f.push([1,{json.dumps(part)}])" for part in (stream[:cut], stream[cut:])]
        found = ss.embedded_json("".join(f"<script>{push}</script>" for push in pushes))
        assert found == {"__next_f": {"2": "é\nx=[1]€", "5": ["$", {"sku": "KT-204"}]}}


BOX, TWIN = "<input type=checkbox name=n value=1 checked>", "<input type=hidden name=n value=0>"


@pytest.mark.parametrize(
    ("controls", "values", "target", "body"),
    [
        ("<input name=u><button name=go>", {"u": "ann"}, "/a", "u=ann&go="),
        ("<button name=go value=1></button><input name=u>", {}, "/a", "go=1&u="),
        ("<input name=q><button name=q value=1>", {"q": "tea"}, "/a", "q=tea&q=1"),
        ("<button name=go>", {"go": False}, "/a", ""),
        ("<button name=go>", {"go": "else"}, "/a", "go=else"),
        ("<button name=go></button><button name=no>", {"no": True}, "/a", "no="),
        ("<button name=go disabled></button><button name=delete>", {}, "/a", ""),
        ("<button type=button name=b></button><input type=image>", {}, "/a", "x=0&y=0"),
        ("<button name=go></button><input type=image name=m>", {"m.x": 4}, "/a", "m.x=4&m.y=0"),
        ("</form><button form=f name=out>", {}, "/a", "out="),
        ("<input name=u><button formaction=/b formmethod=get></button><button name=no>", {}, "/b?u=", ""),
        ("<button formaction=/b>", {"": False}, "/a", ""),
        (TWIN + BOX, {"n": False}, "/a", "n=0"),
        (TWIN + BOX, {"n": True}, "/a", "n=0&n=1"),
        (BOX.replace("checked", "") + TWIN, {"n": True}, "/a", "n=1&n=0"),
        (TWIN + BOX, {"n": None}, "/a", ""),
    ],
)
def test_submit(serve, controls, values, target, body):
    server = serve({"*": f"<form id=f method=post action=/a>{controls}"})
    with ss.Session() as session:
        session.submit(ss.forms(session.get(server.url))[0], values)
    assert (server.requests[1].target, server.requests[1].body.decode()) == (target, body)


def test_markdown_gives_a_cells_controls_as_tables_does():
    markup = "<table><tr><th>Size<th>Price<tr><td><select><option>S<option selected>M</select><td><input value=3.40>"
    assert ss.markdown(markup).endswith("| M | 3.40 |") and ss.tables(markup)[0].rows == [["M", "3.40"]]
