"""`explain tree`: each repair is named, where it was made."""

import pytest
from commands import run

from stdscrape.explain.rule_words import RULE_WORDS
from stdscrape.explain.tokens import Token, rules_for
from stdscrape.html import modes


def explained(markup):
    done = run("explain", "tree", "-", stdin=markup)
    assert done.returncode == 0
    return done.out


def test_a_sound_page_needs_no_repairs():
    markup = """<!DOCTYPE html><html><head><meta charset=utf-8><title>t</title><link rel=x></head><body>
    <div><p><a href=x><b>a</b></a><br><img src=y></p><ul><li>b</li></ul><hr><h1>c</h1></div><script>d</script>
    <form><input name=e><select><option>f</option></select><textarea>g</textarea></form><svg><path/></svg>
    <table><colgroup><col></colgroup><tbody><tr><td>h</td></tr></tbody></table><template>i</template></body></html>"""
    assert explained(markup).startswith("0 repairs")


@pytest.mark.parametrize(
    ("markup", "what", "where"),
    [
        ("<title>a</title>", "<html> added", '"before html" mode'),
        ("<title>a</title>", "<head> added", '"before head" mode'),
        ("<link>a", "<head> closed", '"in head" mode'),
        ("", "<body> added", '"after head" mode'),
        ("<table><td>", "<tbody> added", '"in table" mode'),
        ("<table><td>", "<tr> added", '"in table body" mode'),
        ("<table><td><td>", "<td> closed because <td>", '"in cell" mode'),
        ("<table><td><tr>", "<tr> closed because <tr>", '"in row" mode'),
        ("<table><td><p><div>", "<p> closed", '"in body" mode'),
        ("<table><tr>a", "the text 'a' moved", '"in table" mode'),
        ("<table><tr></i>", "</i> ignored", '"in body" mode'),
        ("<p><template><i></template>", "<i> closed", '"in head" mode'),
        ("<b><i></b></i>", "</i> ignored (<i> is closed already", '"in body" mode'),
        ("<div><form></div></form>", "</form> ignored", '"in body" mode'),
        ("<table><tbody><td>", "<tr> added before <td> (a cell must be in a row", '"in table body" mode'),
        ("<svg><p>", "<svg> closed", '"in foreign content" mode'),
        ("<div><svg></div>", "<svg> closed", '"in body" mode'),
        ("<body></body><p>", "<p> read as part of <body>", '"after body" mode'),
        ("<head></head><link>", "<link> moved into <head>", '"after head" mode'),
        ("<body a><body a b>", "<body> gave b to the first", '"in body" mode'),
        ("<head><html lang=en>", "<html> gave lang to the first", '"in body" mode'),
        ("<body a><body a>", "<body> ignored", '"in body" mode'),
        ("<frameset>a", "the text 'a' dropped", '"in frameset" mode'),
        ('<a href="x>a</a>', "the tag <a swallows the rest", "the tokenizer"),
        ('<a href="x>a</a><a href="y">', "<a> may have swallowed text", "the tokenizer"),
        ("<!--a<p>", "the comment 'a<p>' swallows the rest", "the tokenizer"),
        ("<svg><![CDATA[a<p>", "the text 'a<p>' swallows the rest", "the tokenizer"),
        ("<![CDATA[a]]>", "'<![CDATA[' began a comment", "the tokenizer"),
        ("<title>a</title b='<p>", "</title> swallows the rest", "the tokenizer"),
        ("<title>a</p>", "<title> swallows the rest", '"text" mode'),
        ("<textarea>\n</p>", "<textarea> swallows the rest", '"text" mode'),
        ("<script><!--<script></script>", "<script> swallows the rest", '"text" mode'),
    ],
)
def test_a_repair_names_the_mode_that_made_it(markup, what, where):
    lines = [line for line in explained(markup).splitlines() if f": {what}" in line]
    assert len(lines) == 1 and lines[0].endswith(f"; {where})")


@pytest.mark.parametrize("start", ["<plaintext>", "<svg><desc><plaintext>", "<xmp>", "<svg><desc><title>"])
def test_what_looks_like_cdata_in_raw_text_is_just_text(start):
    said = explained(f"<body>{start}<![CDATA[a")
    assert said.count("swallows the rest") == 1 and "the tokenizer" not in said


def test_every_rule_of_the_parser_is_said_in_words():
    rules = {"raw_contents"}
    for mode in (value for value in vars(modes).values() if isinstance(value, modes.Mode)):
        for kind in ("start", "end", "text", "comment", "doctype", "eof"):
            for name in [*mode.starts, *mode.ends, "other"]:
                rules.update(rule for _, rule in rules_for(Token(kind, name, {}, 0), mode) if rule)
    assert rules == set(RULE_WORDS)


def test_xml_is_not_shown_as_html():
    markup = "<?xml version='1.0'?><rss><Link>a</Link></rss>"
    assert explained(markup).endswith('| <rss>\n|   <Link>\n|     "a"\n')
    assert "is XML" in run("explain", "tree", "-", "--steps", stdin=markup).err
    assert "malformed XML" in run("explain", "tree", "-", stdin=markup + "<").err


def test_lines_are_parsed_in_their_context():
    markup = "<table><td>\n<td>\n<p>"
    assert run("explain", "tree", "-", "--steps", "--lines", "2-2", stdin=markup).out.splitlines()[:5] == [
        "line 2, column 1: <td>",
        "  mode:   in cell > in row",
        "  rule:   open a cell (start_cell)",
        '  repair: <td> closed because <td> began (its end tag may be left out; "in cell" mode)',
        "  stack:  html body table tbody tr td",
    ]
    for lines in ("4", "0-1", "3-2", "x"):
        assert run("explain", "tree", "-", "--lines", lines, stdin=markup).returncode == 2
