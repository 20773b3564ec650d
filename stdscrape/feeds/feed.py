"""`parse_feed`: find out what kind of feed a source is, and read it.

Servers label feeds carelessly, so the content decides. What is not a feed raises an error that
says what it is: an error page must never look like a feed with no news.
"""

from __future__ import annotations

import re

from ..errors import ParseError
from ..source import Loaded, Source, read_source, root_name
from ..values.jsontext import read_json
from ..xml import parse_strictly
from .json_feed import read_json_feed
from .model import Feed
from .repair import CUT_SHORT, find_root, repair_xml
from .xml_feed import read_xml_feed

_FEED_ROOTS = r"rss|(?:\w+:)?feed|rdf:RDF|channel"


def parse_feed(
    source: Source, *, url: str | None = None, content_type: str | None = None, encoding: str | None = None
) -> Feed:
    """Read RSS, Atom or JSON Feed, repairing it if need be. `url` is where it came from.

    `source` is a Response, bytes, a str, a Path or a file; `content_type` and `encoding` overrule what it says.

    >>> ss.parse_feed("<rss><channel><item><title>Salt Road</title></item></channel></rss>").entries[0].title
    'Salt Road'
    """
    return read_feed(read_source(source, url, content_type, encoding))


def read_feed(loaded: Loaded) -> Feed:
    text = loaded.decoded.text
    if re.match(r"""\s*(?:\{|\[\s*[{\["\]\d])""", text):
        feed = read_json_feed(read_json(text), loaded.url)
    else:
        repairs: list[str] = []
        try:
            root = parse_strictly(text)
        except ParseError as error:
            start = find_root(text, _FEED_ROOTS)
            if start is None:
                raise ParseError(f"not a feed: {describe(text)}") from None
            mended, repairs = repair_xml(text, start)
            try:
                root = parse_strictly(mended)
            except ParseError:
                raise error from None  # its line and column are those of the real file
            repairs = repairs or [f"rewrote it to get past {error}"]
        feed = read_xml_feed(root, loaded.url, repairs)
    if feed is None:
        raise ParseError(f"not a feed: {describe(text)}")
    if CUT_SHORT in feed.repairs and not feed.entries:
        raise ParseError("the feed is cut short before its first entry is whole; fetch it again")
    return feed


def advertised_feed(loaded: Loaded) -> str | None:
    """Return the URL of the feed that a web page names, or None if the source is not a web page."""
    text = loaded.decoded.text
    if not is_html(text) or find_root(text, _FEED_ROOTS) is not None or text.lstrip()[:1] == "{":
        return None
    from ..extract.metadata import advertised_feeds
    from ..html.parser import build_document

    urls = advertised_feeds(build_document(loaded, xml=False))
    if not urls:
        raise ParseError(f"{loaded.name} is an HTML page, and advertises no feed; give the feed's own URL")
    # The page of a tag or an author names the whole site's feed first, and then its own.
    topic = re.search(r"\b(?:tag|cat|category|author)[=/][^/&]+(?=/?$)", loaded.url or "")
    return next((url for url in urls if topic and topic[0] in url), urls[0])


def describe(text: str) -> str:
    """Say what a text is, for the error that says it is not a feed or a sitemap."""
    text, root = text.strip(), root_name(text)
    if not text:
        return "the source is empty"
    if text[0] in "{[":
        return "it is JSON, with no JSON Feed version"
    if is_html(text):
        return "it is an HTML page (`stdscrape meta` or metadata() lists the feeds that it names)"
    return f"it is XML whose root is <{root}>" if root and text[0] == "<" else "it is plain text"


def is_html(text: str) -> bool:
    return bool(re.search(r"(?i)<(?:!doctype html|html|head|body)[\s>]", text[:4096])) or (
        root_name(text) in ("p", "div", "h1", "br", "title", "meta", "link", "script", "table", "center")
    )
