"""XPath 1.0."""

import math

import pytest
from samples import QUERIED, ids

import stdscrape as ss


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("//P[2]/@id", ["p2"]),
        ("(//p | //h2)[last()]/@id", ["p3"]),
        ("//a/ancestor::*[2]/@id", ["d"]),
        ("//a/preceding::*[@id][1]/@id", ["p1"]),
        ("//a/following::*[1]/@id", ["p3"]),
        ("//p/preceding-sibling::*/@id", ["h", "p1", "p2"]),
        ("//p[a]/text() | //p[1]/@class", ["a b", "2 "]),
        ("//*[. = 1]/following-sibling::p[not(node())]/@id", ["p3"]),
        ("//svg/clipPath/@viewBox", ["0"]),
        ("id('a p1')/@id", ["p1", "a"]),
        ("count(//p[lang('en')]) div 2", 1.5),
        ("normalize-space(//h2)", "Blue pot"),
        ("concat(substring('12345', 1.5, 2.6), translate('ab', 'ab', 'X'), -0, 1 div 0)", "234X0Infinity"),
        ("//p = 1 and //p != 1", True),
        ("-5 mod 2 * round(2.5)", -3.0),
        ("string(0.00000001)", "0.00000001"),
    ],
)
def test_what_each_expression_gives(path, expected):
    found = QUERIED.xpath(path)
    assert (found, type(found)) == (expected, type(expected))


def test_xpath_variables_and_context():
    div = QUERIED.find("div")
    assert ids(div.xpath("p[$n] | p[@title = $t]", variables={"n": 1, "t": "X"})) == "p1 p2"
    assert QUERIED.xpath("$e/..", variables={"e": div.children}) == [div]
    assert math.isnan(div.xpath("number(h2)"))


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("//a[", "character 5"),
        ("//a[@b='c]", "string is not closed"),
        ("//x[ends-with(., 'a')]", r"ends-with\(\) is not in XPath 1.0"),
        ("count(1)", "expected elements"),
        ("contains('a')", "number of arguments"),
        ("sideways::a", "no axis"),
        ("$x", "not in variables"),
    ],
)
def test_a_wrong_expression_says_what_is_wrong(path, message):
    with pytest.raises(ss.SelectorError, match=message):
        QUERIED.xpath(path)
