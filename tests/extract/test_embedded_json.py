"""Data in a page's scripts."""

import json

import pytest

import stdscrape as ss


def test_data_is_found_by_its_name_and_code_is_skipped():
    markup = r"""<script type=application/json id=bad>{</script>
    <script type=application/json id=__NEXT_DATA__>{"a": NaN}</script>
    <script>if (a == [1]) f(); var code = {f: function () {}}, none = {};
    window.S = {"t": "a = [2]; }"}
    let js = {a: 'it\'s', /* b: 1, */ 2: [.5, !0, undefined,], u: "http://x", // c
    }; window["p"] = JSON.parse('{"q":"\\u00e9"}'); S = [3];</script>"""
    assert ss.embedded_json(markup) == {
        "__NEXT_DATA__": {"a": None},
        "S": {"t": "a = [2]; }"},
        "js": {"a": "it's", "2": [0.5, True, None], "u": "http://x"},
        "p": {"q": "é"},
        "S (2)": [3],
    }


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("var a = {colour: 0xFF8800, b: [-0Xe, '0x1']};", {"a": {"colour": 0xFF8800, "b": [-14, "0x1"]}}),
        ("const a = {title: `Oak shelf`};", {"a": {"title": "Oak shelf"}}),
        ("a = [`it's (\\${1});\n\\``]", {"a": ["it's (${1});\n`"]}),
        ("a = [`${b}`]; c = JSON.parse(`[1]`)", {"c": [1]}),
    ],
)
def test_hexadecimal_and_template_literals_are_read(code, found):
    assert ss.embedded_json(f"<script>{code}</script>") == found


def test_a_next_js_stream_may_be_cut_anywhere():
    stream = '1:I[7,[],""]\n:HL["/a.css"]\n2:Tb,é\nx=[1]\u20ac5:["$",{"sku":"KT-204"}]\n'
    for cut in range(len(stream)):
        pushes = [f"self.__next_f.push([1,{json.dumps(part)}])" for part in (stream[:cut], stream[cut:])]
        found = ss.embedded_json("".join(f"<script>{push}</script>" for push in pushes))
        assert found == {"__next_f": {"2": "é\nx=[1]€", "5": ["$", {"sku": "KT-204"}]}}
