"""The paths that lead to an element."""

import random

from generators import TAGS, tag_soup

import stdscrape as ss


def test_paths_are_short_and_stable():
    page = ss.parse("<div id=main><p class='css-1x9k2f note'><b></b></p><p id=ember12><b></b></div><p>")
    assert [one.css_path for one in page.select("div, b")] == ["#main", "p.note > b", "p:nth-of-type(2) > b"]
    assert page.find("div").xpath_path == "//div[@id='main']"


def test_paths_select_just_their_element():
    rng = random.Random(3)
    tags = [*TAGS, "o:p", "a.b", "clipPath", "b\\", "é", "p id=A", "p id='1 \"'", "i class=-2", "i class=A"]
    for _ in range(400):
        markup = tag_soup(rng, tags)
        for page in (ss.parse(markup), ss.parse_fragment(markup)):
            for element in page.descendants():
                assert page.select(element.css_path) == [element], markup
                assert page.xpath(element.xpath_path) == [element], markup
