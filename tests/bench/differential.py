"""Compare generated documents with selectolax (trees and CSS) and lxml (XPath). Not for CI.

usage: .venv-bench/bin/python tests/bench/differential.py [COUNT]
"""

import math
import random
import re
import sys

import harness  # noqa: F401 (it sets sys.path)
from generators import css_selector, tag_soup, xml_tree, xpath_nodes, xpath_value
from lxml import etree
from selectolax.lexbor import LexborHTMLParser

import stdscrape as ss

# Where selectolax departs from the standard, by a pattern of the markup. Chromium agrees with us.
EXPLAINED = {
    "it does not escape text in an SVG or MathML element named like <style>": r"<(svg|math).*<(style|script|xmp|plaintext)",
    "it reopens formatting inside <textarea>": r"<(a|b|i|font|nobr)\b.*<textarea",
    "it ends a <colgroup> at a doctype": r"<col.*<!DOCTYPE",
    "it drops the white space within text that a column group or frameset ignores": r"<col|<frameset",
}


def trees(rng):
    markup = tag_soup(rng)
    return markup, ss.parse(markup).html, LexborHTMLParser(markup).html


def selectors(rng):
    markup, css = xml_tree(rng).replace("<a", "<x-a").replace("</a", "</x-a"), css_selector(rng)
    css = css.replace("a", "x-a").replace("lx-ast", "last").replace("hx-as", "has")
    theirs = {node.mem_id: node.html for node in LexborHTMLParser(markup).css(css)}
    return (markup, css), [one.html for one in ss.parse(markup).select(css)], list(theirs.values())


def xpaths(rng):
    def plain(value):
        if isinstance(value, float):
            return "NaN" if math.isnan(value) else value
        if not isinstance(value, list):
            return value
        # lxml leaves the document out of a result.
        nodes = (one for one in value if not isinstance(one, ss.Document))
        return [
            one
            if isinstance(one, str)
            else one.text
            if getattr(one, "tag", 0) is etree.Comment
            else one.xpath("count(preceding::* | ancestor::*)")
            for one in nodes
        ]

    markup, path = xml_tree(rng), rng.choice([xpath_nodes, xpath_value])(rng)
    return (
        (markup, path),
        plain(ss.parse(markup, xml=True).children[0].xpath(path)),
        plain(etree.fromstring(markup).xpath(path)),
    )


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100_000
    for compare in (trees, selectors, xpaths):
        results = (compare(random.Random(seed)) for seed in range(count))
        different = sorted((one for one in results if one[1] != one[2]), key=lambda one: len(str(one[0])))
        print(f"{compare.__name__}: {len(different)} of {count} differ")
        for reason, pattern in EXPLAINED.items() if compare is trees else ():
            rest = [one for one in different if not re.search(pattern, one[0], re.DOTALL)]
            print(f"  {len(different) - len(rest)}: {reason}")
            different = rest
        for case, ours, theirs in different[:12]:
            print(f"  {case!r}\n    ours   {ours!r}\n    theirs {theirs!r}")
