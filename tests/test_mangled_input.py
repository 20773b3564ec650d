"""Mangled input is read or refused, and never crashes a reader."""

import random

import pytest
from generators import css_selector, mangle, tag_soup, xpath_value

import stdscrape as ss

PAGE = ss.parse("<a j=1>t<b><c k>3</c><!--c--></b></a>")


def read_page(markup):
    page = ss.parse(markup, url="http://example.org/")
    readers = (ss.tables, ss.links, ss.images, ss.forms, ss.metadata, ss.embedded_json, ss.markdown)
    return page.text, page.html, page.dump(), [read(page) for read in readers]


FEED = """<?xml version="1.0"?><rss xmlns:a="b"><channel><title>t &amp;</title><item><link>/x</link><a:b c="d"/>
<description><![CDATA[<p>]]></description><pubDate>Mon, 9 Mar 2026 7:05:01 -0700</pubDate></item></channel></rss>"""
FUZZED = {
    "html": (tag_soup, read_page),
    "css": (css_selector, PAGE.select),
    "xpath": (xpath_value, PAGE.xpath),
    "url": (
        lambda rng: "https://u:p@[::1]:80/a/../%41?b#c",
        lambda text: ss.resolve_url("http://a/", text, encoding="gbk"),
    ),
    "host": (lambda rng: "http://0x7f.bü.1", lambda text: ss.resolve_url(text, "x")),
    "feed": (lambda rng: FEED, lambda text: [one.summary for one in ss.parse_feed(text).entries]),
    "xml": (lambda rng: FEED, lambda text: ss.parse(text, xml=True).html),
    "json feed": (
        lambda rng: '{"version":"jsonfeed.org/1","items":[{"id":1,"url":"a","tags":["b"]}]}',
        ss.parse_feed,
    ),
    "sitemap": (
        lambda rng: "<urlset><url><loc>a</loc><lastmod>2026-01-02T03:04Z</lastmod></url></urlset>",
        ss.parse_sitemap,
    ),
    "date": (
        lambda rng: rng.choice(
            ["Mon, 9 Mar 2026 7:05:01 pm -0700", "2026-03-09T07:05:01.5+01:00", "9.3.2026"]
        ),
        lambda text: ss.parse_feed(f"<channel><item><pubDate><![CDATA[{text}]]></pubDate></item></channel>"),
    ),
    "script": (
        lambda rng: r"a = {b: ['c\u00e9', 1.5e3], /* d */}",
        lambda text: ss.embedded_json("<script>" + text),
    ),
    "robots": (
        lambda rng: "User-agent: *\nAllow: /a*%41$\nCrawl-delay: 1.5\nRequest-rate: 1/5\nSitemap: /s",
        lambda text: [
            (one := ss.Robots(text)).verdict(text[:9], text[20:]),
            one.site_maps(),
            one.crawl_delay("a"),
        ],
    ),
}
SIGNS = [
    *"<>&;\"'/\\()[]{}:=@#$*|,.+-%?! \n\0é\ud800٣²",
    "9" * 30,
    "</",
    "<!",
    "]]>",
    "&#",
    "xmlns:",
    "<item>",
]


@pytest.mark.parametrize("name", FUZZED)
def test_nothing_but_a_scrape_error_escapes(name, rounds=600):
    make, read = FUZZED[name]
    rng = random.Random(name)
    accepted = 0
    for _ in range(rounds):
        text = mangle(rng, make(rng), SIGNS)
        try:
            read(text)
            accepted += 1
        except ss.ScrapeError:
            pass
        except Exception as error:
            pytest.fail(f"{text!a}: {error!r}")
    assert accepted > rounds / 50
