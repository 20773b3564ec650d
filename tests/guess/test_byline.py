"""An article's title, author and date."""

import json
from datetime import date

import pytest

import stdscrape as ss
from stdscrape.guess.article.byline import byline_of


def byline(markup):
    return byline_of(ss.parse(markup))


def json_ld(value):
    return f"<script type=application/ld+json>{json.dumps(value)}</script>"


def test_json_ld_comes_first_and_keeps_its_zone():
    story = {
        "@type": "NewsArticle",
        "headline": "Tea &amp; jam",
        "author": [{"@id": "#ann"}, "Bo Li"],
        "datePublished": "2026-03-03T23:30:00.5-0500",
    }
    graph = [{"@type": "WebSite", "author": "Us"}, story, {"@id": "#ann", "name": "Ann Lee"}]
    title, author, published = byline("<meta name=author content=Admin>" + json_ld({"@graph": graph}))
    assert (title, author, str(published)) == ("Tea & jam", "Ann Lee; Bo Li", "2026-03-03 23:30:00-05:00")


@pytest.mark.parametrize(
    "markup",
    [
        "<meta name=author content='Ann Lee'><meta name=date content=2026-03-04><h1>Tea</h1>",
        "<h1>Tea</h1><p class=byline>Posted by Ann Lee on March 4th, 2026",
        "<h1>Tea</h1><p>Von Ann Lee<p>4. März 2026",
        "<h1><a href=/>The Daily</a></h1><h2>Tea</h2><a rel=author>Ann Lee</a><time datetime=2026-03-04></time>",
    ],
)
def test_metadata_or_the_page(markup):
    assert byline("<title>Tea | The Daily</title>" + markup) == ("Tea", "Ann Lee", date(2026, 3, 4))


def test_a_comment_is_not_the_byline():
    comment = "<div class=comment><b class=author>Bo Li</b><time>4 March 2026</time></div>"
    assert byline("<h1>Tea</h1>" + comment) == ("Tea", None, None)


@pytest.mark.parametrize("odd", [None, 7, [[]], {"name": {}}, "", "https://example.org/2026-13-45"])
def test_odd_json_ld_gives_nothing(odd):
    assert byline(json_ld({"@graph": odd, "author": odd, "datePublished": odd})) == (None, None, None)
