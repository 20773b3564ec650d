"""XML, as an ElementTree and in our own tree."""

from pathlib import Path

import pytest

import stdscrape as ss


def test_parse_xml_reads_any_encoding_and_says_where_an_error_is():
    data = '\n<?xml version="1.0" encoding="Shift_JIS"?><!DOCTYPE a SYSTEM "a.dtd"><a>①</a>'
    assert ss.parse_xml(data.encode("cp932")).text == "①"
    with pytest.raises(ss.ParseError, match="line 3, column 6: mismatched tag"):
        ss.parse_xml("\n<a>\n<b></a>")


def test_xml_in_our_tree_keeps_case_and_prefixes():
    path = Path("a.xml")
    path.write_text('<r xmlns="u" xmlns:d="v"><link>l</link><Item d:k="1"><d:link>m</d:link></Item></r>')
    tree = ss.parse(path)
    assert (tree.text, tree.select("item"), tree.xpath("//link/text()")) == ("l\nm", [], ["l"])
    assert ss.records(tree, "Item", {"a": r"d\:link", "b": "./d:link", "c": "d|link", "k": "@d:k"}) == [
        {"a": "m", "b": "m", "c": "m", "k": "1"}
    ]
    assert tree.html == path.read_text()
    assert ss.parse("<html><P>x", content_type="application/xhtml+xml").find("p").text == "x"


def test_two_prefixes_for_one_namespace_stay_as_written():
    markup = '<r xmlns="u" xmlns:a="u" xmlns:b="u"><a:x a:n="1"/><b:x/><x xmlns=""/><x xml:lang="en"/></r>'
    children = ss.parse(markup, content_type="application/xml").find("r").children
    assert [(child.name, child.attrs) for child in children] == [
        ("a:x", {"a:n": "1"}),
        ("b:x", {}),
        ("x", {"xmlns": ""}),
        ("x", {"xml:lang": "en"}),
    ]


@pytest.mark.parametrize("doctype", ['SYSTEM "r.dtd"', '[<!ENTITY name SYSTEM "name.txt">]'])
def test_an_entity_from_another_file_is_refused_and_not_dropped(doctype):
    with pytest.raises(ss.ParseError, match="line 2, column 4: undefined entity"):
        ss.parse(f"<!DOCTYPE r {doctype}>\n<r>&name;</r>", content_type="application/xml")
