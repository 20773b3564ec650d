"""The HTML parser, without the public test set."""

import random

import pytest
from generators import tag_soup

import stdscrape as ss

BODIES = {
    "<p>a<p>b<div>c": "<p>a</p><p>b</p><div>c</div>",
    "<ul><li>a<ul><li>b</ul><li>c": "<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>",
    "<dl><dt>a<dd>b<dt>c": "<dl><dt>a</dt><dd>b</dd><dt>c</dt></dl>",
    "<b>1<p>2</b>3": "<b>1</b><p><b>2</b>3</p>",
    "<p><b>1<p>2": "<p><b>1</b></p><p><b>2</b></p>",
    "<a>1<a>2": "<a>1</a><a>2</a>",
    "<p><b><b><b><b></p>x": "<p><b><b><b><b></b></b></b></b></p><b><b><b>x</b></b></b>",
    "<table>x<tr><td>1</table>": "x<table><tbody><tr><td>1</td></tr></tbody></table>",
    "<table><col><caption>c": "<table><colgroup><col></colgroup><caption>c</caption></table>",
    "<div/>x</p></br>": "<div>x<p></p><br></div>",
    "<select><option>a<option>b<input>": "<select><option>a</option><option>b</option></select><input>",
    "<svg viewbox=1><clippath/><desc><p>x": '<svg viewBox="1"><clipPath></clipPath><desc><p>x</p></desc></svg>',
    "<svg><g><p>x": "<svg><g></g></svg><p>x</p>",
    "<math><mi>x</mi><![CDATA[<y>]]>": "<math><mi>x</mi>&lt;y&gt;</math>",
    "x<template><td>1</template>": "x<template><td>1</td></template>",
    "x<noscript><p>y</noscript>": "x<noscript><p>y</p></noscript>",
    "<pre>\n\na</pre><textarea>\n<b>&lt;</textarea>": "<pre>\na</pre><textarea>&lt;b&gt;&lt;</textarea>",
    "x<script><!--<script></script>--></script>y": "x<script><!--<script></script>--></script>y",
    "x<!--> <!-- a --!> <?b> </ c>": "x<!----> <!-- a --> <!--?b--> <!-- c-->",
    "x<template><table><form>": "x<template><table><form></form></table></template>",
    "<pre></>\na": "<pre>a</pre>",
    "a < b <3 </> c": "a &lt; b &lt;3  c",
    "<i A=1 a=2 b='>' c=\"d\"e/>": '<i a="1" b="&gt;" c="d" e=""></i>',
    "<a href=?a&copy=1&amp;b&not>&copy=&#x80;&#0;": '<a href="?a&amp;copy=1&amp;b¬">©=€\ufffd</a>',
    "a\r\nb\rc\0d<i x='\0'>": 'a\nb\ncd<i x="\ufffd"></i>',
    "x<a href='unfinished>y": "x",
    "x&#" + "9" * 5000: "x\ufffd",
}


@pytest.mark.parametrize(("markup", "body"), BODIES.items(), ids=range(len(BODIES)))
def test_the_body_is_a_browsers(markup, body):
    assert ss.parse(markup).find("body").html == f"<body>{body}</body>"


def test_dump_has_html5libs_format():
    assert ss.parse("<!DOCTYPE html><!--c--><svg xlink:href=x>t").dump().split("\n") == [
        "| <!DOCTYPE html>",
        "| <!-- c -->",
        "| <html>",
        "|   <head>",
        "|   <body>",
        "|     <svg svg>",
        '|       xlink href="x"',
        '|       "t"',
    ]


@pytest.mark.parametrize(
    ("doctype", "quirks"),
    [
        ("", True),
        ("<!doctype HTML>", False),
        ("<!DOCTYPE html junk>", True),
        ('<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 3.2 Final//EN">', True),
        ('<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">', True),
        ('<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN" "loose.dtd">', False),
    ],
)
def test_the_doctype_decides_quirks_mode(doctype, quirks):
    page = ss.parse(doctype + "<p class=A><table>")
    assert bool(page.select("p > table")) == bool(page.select(".a")) == quirks


@pytest.mark.parametrize(
    ("markup", "context", "html"),
    [
        ("<td>1", "tr", "<td>1</td>"),
        ("<td>1", "div", "1"),
        ("<b>&amp;</title>", "title", "&lt;b&gt;&amp;&lt;/title&gt;"),
        ("<lineargradient/>", "svg path", "<linearGradient></linearGradient>"),
    ],
)
def test_a_fragment_is_parsed_in_its_context(markup, context, html):
    assert ss.parse_fragment(markup, context).html == html


def test_a_frameset_takes_the_place_of_the_body():
    assert ss.parse("<frameset><frame src=a>x").html == (
        '<html><head></head><frameset><frame src="a"></frameset></html>'
    )


def test_template_contents_are_not_in_the_page():
    page = ss.parse("<template><p>x</template>")
    assert page.find("p") is None
    assert page.find("template").content.find("p").text == "x"


def test_any_soup_gives_a_sound_tree():
    rng = random.Random(2)
    for _ in range(1500):
        markup = tag_soup(rng)
        page = ss.parse(markup)
        elements = page.descendants()
        assert elements == [page.children[0], *page.children[0].descendants()], markup
        assert len(set(elements)) == len(elements), markup
        for holder in [page, *elements]:
            assert all(child.parent is holder for child in holder.children), markup
            kinds = "".join("t" if isinstance(node, str) else "-" for node in holder.nodes)
            assert "tt" not in kinds and "" not in holder.nodes, markup
