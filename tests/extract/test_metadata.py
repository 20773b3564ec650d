"""What a page says about itself."""

import pytest
from samples import URL, page_at_url

import stdscrape as ss


def test_each_kind_of_metadata_is_read():
    found = ss.metadata(
        page_at_url(
            """<html lang=fr><title> A  pot </title><meta name=Description content=Blue>
            <link rel=canonical href=pot><link rel=alternate type=application/atom+xml href=/f>
            <meta property=og:image content=1><meta property=og:image content=2>
            <script type=application/ld+json>{"broken</script>
            <script type=application/ld+json>//<![CDATA[\n[{"a": 1,}]\n//]]></script>
            <div itemscope itemtype=T itemref=p><a itemprop=url href=u></a>
            <p itemprop=offer itemscope><b itemprop=price content=5>five</b></div><i id=p itemprop=n>x</i>"""
        )
    )
    assert (found.title, found.description, found.language) == ("A pot", "Blue", "fr")
    assert (found.canonical, found.feeds) == (URL + "pot", ["https://example.org/f"])
    assert (found.opengraph, found.meta["og:image"]) == ({"og:image": "1"}, ["1", "2"])
    assert (found.json_ld, len(found.problems)) == ([{"a": 1}], 1)
    offer = {"properties": {"price": ["5"]}}
    assert found.microdata == [
        {"type": ["T"], "properties": {"url": [URL + "u"], "offer": [offer], "n": ["x"]}}
    ]


@pytest.mark.parametrize(
    ("block", "items", "problems"),
    [
        ('{"a": 1}\n{"b": "}"}', [{"a": 1}, {"b": "}"}], 0),
        ('<![CDATA[ {"a": 1}, [{"b": 2},]; ]]> // {', [{"a": 1}, {"b": 2}], 0),
        ('{"a": 1} {"b": ', [{"a": 1}], 1),
    ],
)
def test_a_json_ld_block_may_hold_several_objects(block, items, problems):
    found = ss.metadata(f'<script type="application/ld+json">{block}</script>')
    assert (found.json_ld, len(found.problems)) == (items, problems)
