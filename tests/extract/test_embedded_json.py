"""Data in a page's scripts."""

import base64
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


def streamed(*chunks):
    scripts = (f"<script>self.__next_f.push({json.dumps(chunk)})</script>" for chunk in chunks)
    return ss.embedded_json("".join(scripts))["__next_f"]


def test_next_js_escapes_are_read_and_references_are_kept():
    row = {"price": "$$5.00", "more": ["$D2026-03-04T05:06:07.000Z", "$n12", "$undefined", "$1a", "$"]}
    found = streamed([1, f"0:{json.dumps(row)}\n1:T3,$$5"])
    assert found == {
        "0": {"price": "$5.00", "more": ["2026-03-04T05:06:07.000Z", 12, None, "$1a", "$"]},
        "1": "$$5",
    }


@pytest.mark.parametrize(
    "chunk", [[1, "1:o3,\x01\n\x03"], [3, base64.b64encode(b"1:o3,\xff\n\xc8").decode()]]
)
def test_a_row_of_bytes_does_not_lose_the_next_row(chunk):
    assert streamed(chunk, [1, '0:{"name":"Tea"}\n']) == {"0": {"name": "Tea"}}
