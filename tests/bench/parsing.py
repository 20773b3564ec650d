"""Bytes to a tree, and links to URLs."""

from urllib.parse import urljoin

import html5lib
from bs4 import BeautifulSoup, UnicodeDammit
from harness import CORPUS, URL, big_table, job, other_pages, pages, peak_memory, race, row, shop, sizes
from justhtml import JustHTML
from parsers import just, libxml, soup
from w3lib.encoding import html_to_unicode

import stdscrape as ss


@job
def parse_job():
    peers = {"justhtml": just, "bs4+lxml": soup, "lxml": libxml}
    race("`parse`, the 93 pages", pages(), ss.parse, peers)
    for size, texts in {**sizes(), "100,000 cells": [big_table()]}.items():
        race(f"`parse`, {size}", texts, ss.parse, peers)
    ours, theirs = (
        [peak_memory(lambda p=parse, t=text: p(t)) for text in pages()] for parse in (ss.parse, soup)
    )
    worst = max(mine / other for mine, other in zip(ours, theirs))
    row(
        "`parse`, peak memory over the 93 pages",
        f"{sum(ours) / 1e6:.0f} MB",
        f"bs4+lxml {sum(theirs) / sum(ours):.1f}x (least on one page: {1 / worst:.1f}x)",
    )

    def tree_parser(text):
        parser = ss.TreeParser()
        parser.feed(text)
        parser.close()

    for size, texts in sizes().items():
        race(
            f"`TreeParser`, {size}",
            texts,
            tree_parser,
            {"bs4+html.parser": lambda text: BeautifulSoup(text, "html.parser")},
        )
    race(
        "`parse_fragment`, small",
        ["<p>A <a href=x>link</a> &amp; <b>more</b></p>"] * 3000,
        ss.parse_fragment,
        {
            "justhtml": lambda text: JustHTML(text, sanitize=False, fragment=True),
            "html5lib": html5lib.parseFragment,
        },
    )


@job
def basics_job():
    files = [path.read_bytes() for path in sorted(CORPUS.glob("conformance/legacy-encodings/*/*"))]
    for size, data in {"small": [shop(5).encode()] * 3000, "205 legacy files": files}.items():
        race(
            f"`decode`, {size}",
            data,
            ss.decode,
            {
                "bs4 UnicodeDammit": lambda one: UnicodeDammit(one, is_html=True),
                "w3lib": lambda one: html_to_unicode(None, one),
            },
        )
    hrefs = [link.url for text in other_pages() for link in ss.links(text)]
    race(
        "`resolve_url`, real links",
        hrefs,
        lambda href: ss.resolve_url(URL, href),
        {"urljoin": lambda href: urljoin(URL, href)},
    )
