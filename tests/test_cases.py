"""Small inputs that other tools get wrong. The expected values in cases.json are model-labelled."""

import base64
import json
from pathlib import Path

import pytest

import stdscrape as ss

CASES = json.loads(Path(__file__).with_name("cases.json").read_bytes())


def each(kind):
    cases = [case for case in CASES if case["kind"] == kind]
    return pytest.mark.parametrize("case", cases, ids=[case["id"] for case in cases])


def source_of(case):
    return case["input"] if "input" in case else base64.b64decode(case["input_base64"])


def origin_of(case):
    return {"url": case.get("url"), "content_type": case.get("content_type")}


@each("table")
def test_a_table_has_the_labelled_columns_and_rows(case):
    table = ss.tables(source_of(case))[0]
    assert {"columns": table.columns, "rows": table.rows} == case["expect"]


@each("decode")
def test_bytes_are_decoded_as_labelled(case):
    decoded = ss.decode(source_of(case), content_type=case["content_type"])
    assert case["expect"]["contains"] in decoded.text


@each("links")
def test_links_resolve_as_labelled(case):
    page = ss.parse(source_of(case), **origin_of(case))
    assert [link.url for link in ss.links(page)] == case["expect"]["urls"]
    if "also" in case:
        assert ss.images(page)[0].srcset == case["also"]["srcset"]


@each("text")
def test_a_page_shows_the_labelled_text(case):
    assert " ".join(ss.parse(source_of(case)).text.split()) == case["expect"]["text"]


@each("feed")
def test_a_feed_has_the_labelled_entries(case):
    feed = ss.parse_feed(source_of(case), **origin_of(case))
    assert feed.title == case["expect"]["title"]
    assert len(feed.entries) == len(case["expect"]["entries"])
    for entry, expected in zip(feed.entries, case["expect"]["entries"]):
        found = {name: getattr(entry, name) for name in expected}
        if "published" in found:
            found["published"] = found["published"].isoformat()
        assert found == expected
    if "also" in case:
        assert [one.url for one in feed.entries[0].enclosures] == case["also"]["enclosures"]


@each("robots")
def test_robots_txt_allows_the_labelled_urls(case):
    robots, expect = ss.Robots(source_of(case)), case["expect"]
    urls = expect["allowed"] + expect["denied"]
    assert [url for url in urls if robots.can_fetch(expect["agent"], url)] == expect["allowed"]
