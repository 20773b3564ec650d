"""Feeds, XML and sitemaps."""

from xml.etree import ElementTree

import fastfeedparser
import feedparser
import feedparser_rs
from bs4 import BeautifulSoup
from harness import CORPUS, URL, job, peak_memory, race, row
from scrapy.utils.sitemap import Sitemap

import stdscrape as ss


@job
def feeds_job():
    def is_read_by_all(data):
        try:
            return (
                ss.parse_feed(data).entries and fastfeedparser.parse(data) and feedparser.parse(data).entries
            )
        except ValueError:
            return False

    def with_feedparser(parse, **options):
        return lambda data: [
            (
                one.get("title"),
                one.get("link"),
                one.get("published_parsed"),
                one.get("content") or one.get("summary"),
            )
            for one in parse(data, **options)["entries"]
        ]

    files = list(
        filter(
            is_read_by_all, (path.read_bytes() for path in sorted(CORPUS.glob("conformance/real-feeds/*/*")))
        )
    )
    peers = {
        "feedparser, no sanitising": with_feedparser(
            feedparser.parse, sanitize_html=False, resolve_relative_uris=False
        ),
        "feedparser": with_feedparser(feedparser.parse),
        "fastfeedparser (lxml)": with_feedparser(fastfeedparser.parse),
        "feedparser-rs": lambda data: [
            (one.title, one.link, one.published, one.content or one.summary)
            for one in feedparser_rs.parse(data).entries
        ],
    }
    for size, data in {
        f"{len(files)} real feeds": files,
        "small": [one for one in files if len(one) < 5000] * 5,
    }.items():
        race(
            f"`parse_feed`, {size}",
            data,
            lambda one: [(e.title, e.link, e.published, e.content_html) for e in ss.parse_feed(one).entries],
            peers,
        )
    xml = [
        one
        for one in files
        if not ss.parse_feed(one).repairs and ss.decode(one).encoding == "utf-8" and one.startswith(b"<")
    ]
    race("`parse_xml`, real feeds", xml, ss.parse_xml, {"xml.etree alone": ElementTree.fromstring})
    for count, times in ((20, 300), (50_000, 1)):
        urls = "".join(
            f"<url><loc>{URL}?id={n}</loc><lastmod>2026-{n % 12 + 1:02}-{n % 28 + 1:02}T10:{n % 60:02}:{n % 59:02}Z</lastmod></url>"
            for n in range(count)
        )
        data = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'.encode()
        race(
            f"`parse_sitemap`, {count:,} URLs",
            [data] * times,
            ss.parse_sitemap,
            {
                "bs4+lxml": lambda one: [url.loc.text for url in BeautifulSoup(one, "xml").find_all("url")],
                "Scrapy (lxml, no dates)": lambda one: list(Sitemap(one)),
            },
        )
    row(
        "`parse_sitemap`, 50,000 URLs, peak memory",
        f"{peak_memory(lambda: ss.parse_sitemap(data)) / 1e6:.0f} MB",
        "",
    )
