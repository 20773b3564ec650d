"""CSS selectors."""

import pytest
from samples import QUERIED, ids

import stdscrape as ss


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("P.a, h2, #p1", "h p1 p3"),
        (".A", ""),
        (r".a\:b, #\70 1", "p1 p2"),
        ("h2 + p", "p1"),
        ("h2 ~ p > a", "a"),
        ("body  div/* x */ a", "a"),
        ("p:nth-child(even)", "p1 p3"),
        ("p:nth-last-of-type(-n + 2)", "p2 p3"),
        (":nth-child(2 of .a)", "p3"),
        ("div > :first-child, div :only-child, p:last-of-type", "h a p3"),
        ("p:not(.b, :empty)", "p2"),
        (":is(h2, .b) + :where(p)", "p1 p2"),
        ("div:has(> p a), p:has(+ :empty), h2:has(~ .b)", "d h p2"),
        ("[href$='.html' i], [title=x]", "a"),
        ("[type=radio], [lang|=EN]", "d i"),
        ("[type=radio s], [class^='']", ""),
        ("clipPath[viewBox]", "c"),
        ("h2:lang(en):contains('Blue pot')", "h"),
        (":checked", "i o1"),
        (":disabled", "f i"),
        ("p::before, a:hover", ""),
    ],
)
def test_what_each_selector_matches(css, expected):
    assert ids(QUERIED.select(css)) == expected


def test_a_selector_sees_above_its_element_but_finds_only_inside_it():
    div = QUERIED.select_one("#d")
    assert ids(div.select("body p a")) == "a"
    assert ids(div.select(":scope > h2, div")) == "h"
    assert div.select_one("table") is None


@pytest.mark.parametrize(
    ("css", "message"),
    [
        ("div > > p", "character 7: 'div > <HERE>> p'"),
        ("a[href", r"expected '\]'"),
        ("", "expected a selector"),
        ("a::text", "::text is not supported"),
        ("a:visible", ":visible is not supported"),
        ("a:eq(1)", "use :nth-child"),
        ("nothing:dir(rtl)", r":dir\(\) is not supported"),
        ("> a", ":scope"),
        ("//a", "XPath"),
        ("#1", "begins with a digit"),
    ],
)
def test_a_wrong_selector_says_what_is_wrong(css, message):
    with pytest.raises(ss.SelectorError, match=message):
        QUERIED.select(css)


@pytest.mark.parametrize("written", ["a&amp;b", "a&#38;b", "&#97;&b"])
def test_an_attribute_is_matched_by_its_value_not_by_its_source(written):
    assert len(ss.parse(f"<p title='{written}'>").select("[title='a&b']")) == 1


@pytest.mark.parametrize("written", ["a&quot;b", "a&#34;b", 'a"b', "&amp;&quot;&#97;&quot;b"])
def test_a_quote_in_a_value_is_matched_however_it_is_written(written):
    assert len(ss.parse(f"<p title='{written}'>").select("""[title$='a"b']""")) == 1
