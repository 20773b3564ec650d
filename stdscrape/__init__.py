"""stdscrape: a web scraper in Python's standard library alone.

    import stdscrape as ss

    page = ss.get("https://example.org/films")
    ss.save(ss.tables(page)[0].records(), "films.csv")

Each name is imported when first used, so a script pays only for the parts that it needs.
"""

from __future__ import annotations

import importlib

from .version import __version__ as __version__

# Importing typing for this would cost more than the rest of the file. Without the annotation,
# Jedi takes it to be always false, and so completes none of the names below.
TYPE_CHECKING: bool = False
if TYPE_CHECKING:
    from .crawl.crawler import Crawler as Crawler
    from .crawl.sitemaps import walk_sitemap as walk_sitemap
    from .encoding.charset import Decoded as Decoded, decode as decode
    from .errors import (
        FetchError as FetchError,
        HTTPError as HTTPError,
        IncompleteError as IncompleteError,
        InvalidURL as InvalidURL,
        LimitError as LimitError,
        ParseError as ParseError,
        ScrapeError as ScrapeError,
        SelectorError as SelectorError,
    )
    from .export.save import save as save
    from .extract.embedded import embedded_json as embedded_json
    from .extract.forms import Form as Form, forms as forms
    from .extract.links import Image as Image, Link as Link, images as images, links as links
    from .extract.markdown.blocks import markdown as markdown
    from .extract.metadata import Metadata as Metadata, metadata as metadata
    from .extract.tables.reader import Table as Table, tables as tables
    from .feeds.feed import parse_feed as parse_feed
    from .feeds.model import Enclosure as Enclosure, Entry as Entry, Feed as Feed
    from .feeds.sitemap import SitemapEntry as SitemapEntry, parse_sitemap as parse_sitemap
    from .guess.article.reader import Article as Article, article as article
    from .guess.lists.finder import ItemList as ItemList, lists as lists
    from .guess.next_page import next_page as next_page
    from .html.parser import parse as parse, parse_fragment as parse_fragment
    from .html.treeparser import TreeParser as TreeParser
    from .jobs.mirror import mirror as mirror
    from .jobs.paginate import paginate as paginate
    from .jobs.records import records as records
    from .jobs.scrape import scrape as scrape
    from .net.response import Response as Response
    from .net.session import Session as Session, get as get, post as post
    from .runs.page import Page as Page
    from .runs.report import Report as Report
    from .runs.robots import Robots as Robots
    from .tree.nodes import Document as Document, Element as Element
    from .url.resolve import resolve_url as resolve_url
    from .values.dates import parse_date as parse_date
    from .values.numbers import Price as Price, parse_number as parse_number, parse_price as parse_price
    from .values.typed import typed as typed
    from .xml import parse_xml as parse_xml

PUBLIC_MODULES = {
    "errors": "ScrapeError FetchError HTTPError IncompleteError InvalidURL ParseError SelectorError LimitError",
    "url.resolve": "resolve_url",
    "encoding.charset": "decode Decoded",
    "tree.nodes": "Document Element",
    "html.parser": "parse parse_fragment",
    "html.treeparser": "TreeParser",
    "xml": "parse_xml",
    "values.numbers": "parse_number parse_price Price",
    "values.dates": "parse_date",
    "values.typed": "typed",
    "extract.tables.reader": "tables Table",
    "extract.links": "links images Link Image",
    "jobs.records": "records",
    "guess.lists.finder": "lists ItemList",
    "guess.next_page": "next_page",
    "extract.forms": "forms Form",
    "extract.metadata": "metadata Metadata",
    "extract.embedded": "embedded_json",
    "extract.markdown.blocks": "markdown",
    "guess.article.reader": "article Article",
    "feeds.feed": "parse_feed",
    "feeds.model": "Feed Entry Enclosure",
    "feeds.sitemap": "parse_sitemap SitemapEntry",
    "net.response": "Response",
    "net.session": "Session get post",
    "export.save": "save",
    "runs.robots": "Robots",
    "crawl.crawler": "Crawler",
    "runs.page": "Page",
    "runs.report": "Report",
    "jobs.paginate": "paginate",
    "jobs.scrape": "scrape",
    "jobs.mirror": "mirror",
    "crawl.sitemaps": "walk_sitemap",
}
MODULE_OF = {name: module for module, names in PUBLIC_MODULES.items() for name in names.split()}

# Type checkers read the imports above. One that saw __getattr__ would accept any misspelt name.
if not TYPE_CHECKING:
    __all__ = list(MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in MODULE_OF:
            problem = f"module {__name__!r} has no attribute {name!r}"
            borrowed = importlib.import_module(".borrowed", __name__)
            hint = borrowed.hints_by_name(borrowed.PACKAGE_HINTS).get(name)
            raise AttributeError(f"{problem}; {hint}" if hint else problem)
        value = globals()[name] = getattr(importlib.import_module("." + MODULE_OF[name], __name__), name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
