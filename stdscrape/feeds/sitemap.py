"""Sitemaps: lists of a site's URLs, or of further sitemaps.

One file may hold 50,000 entries, so each is read as the parser gives it, and no whole tree is kept.
https://www.sitemaps.org/protocol.html
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import islice
from xml.etree import ElementTree

from ..errors import ParseError
from ..source import Source, read_source, root_name
from ..values.dates import read_moment
from ..xml import parse_strictly, stream_xml
from .content import feed_url
from .feed import describe, read_feed
from .repair import CUT_SHORT, find_root, repair_xml

_URL_LISTS = {"urlset", "sitemapindex"}
_CONTAINERS = {*_URL_LISTS, "url", "sitemap"}  # where a URL may stand
_EXTENSION = ("none", "extension")  # as the tag of a container, it lets only further entries be read there
_OF_SITEMAPS = {"sitemapindex": True, "sitemap": True, "urlset": False}  # a <url> goes by its list
_NOTHING_READ = "the sitemap is not empty, but none of its entries has a URL that can be read"


@dataclass
class SitemapEntry:
    """`is_sitemap` is true of an index's entries, whose URLs are those of further sitemaps."""

    url: str
    lastmod: datetime | None = None
    is_sitemap: bool = False


def parse_sitemap(
    source: Source, *, url: str | None = None, encoding: str | None = None
) -> list[SitemapEntry]:
    """Read one sitemap: a URL set, an index, a text file of URLs or a feed; gzipped or not.

    `source`, `url` and `encoding` are as for `parse_feed`.

    >>> ss.parse_sitemap("<urlset><url><loc>https://example.org/a</loc></url></urlset>")[0].url
    'https://example.org/a'
    """
    loaded = read_source(source, url, None, encoding)
    text = loaded.decoded.text
    start = find_root(text, r"(?:\w+:)?(?:urlset|sitemapindex)")
    if start is not None:
        try:
            return _read_entries(text, loaded.url)
        except ParseError:
            mended, repairs = repair_xml(text, start)  # mostly a bare & in a URL
            if CUT_SHORT in repairs or mended.count("loc>") < text.count("loc>", start):  # URLs would be lost
                raise
        return _read_entries(mended, loaded.url)
    if root_name(text) in ("rss", "feed", "rdf:rdf"):
        entries = read_feed(loaded).entries
        if entries and not any(entry.link for entry in entries):
            raise ParseError(_NOTHING_READ)
        return [SitemapEntry(entry.link, entry.updated or entry.published) for entry in entries if entry.link]
    urls = re.findall(r"(?im)^[ \t]*(https?://[^\n<]*[^\s<])", text.replace("\r", "\n"))
    if not urls or text.lstrip().startswith("<"):
        raise ParseError(f"not a sitemap: {describe(text)}")
    return [SitemapEntry(url) for url in urls]


def _read_entries(text: str, base: str | None) -> list[SitemapEntry]:
    """Read each <loc>, whether it is in an entry of any name or straight in a list. Some sites nest either."""
    entries = []
    fields: dict[str, str | None] = {}

    def end_entry(is_sitemap: bool) -> None:
        if url := feed_url(base, fields.get("loc")):
            entries.append(SitemapEntry(url, read_moment(fields.get("lastmod")), is_sitemap))
        fields.clear()

    children = stream_xml(text)
    root = next(children)
    # Each open container, its unread children, its tag, and whether its URLs are those of sitemaps.
    stack = [(root, children, _split_tag(root.tag), _split_tag(root.tag)[1] == "sitemapindex")]
    while stack:
        container, children, (own_namespace, kind), is_sitemap = stack[-1]
        for element in children:
            namespace, name = tag = _split_tag(element.tag)
            # A field has its entry's namespace; an <image:loc> is not the page's.
            if name in {"loc", "lastmod"} and namespace == own_namespace:
                if name in fields:  # the entry's own tags are missing
                    end_entry(is_sitemap)
                if not len(element):
                    fields[name] = element.text
                    continue
                fields[name] = _first_text(element)
            if name in _CONTAINERS or len(element):
                is_in_entry = container is not root and kind not in _URL_LISTS
                if is_in_entry and _is_extension(
                    element, own_namespace, kind in _CONTAINERS or "loc" in fields
                ):
                    if kind != "extension" and not _has_entries(element):
                        continue
                    tag = _EXTENSION
                if fields:
                    end_entry(is_sitemap)
                stack.append((element, iter(element), tag, _OF_SITEMAPS.get(name, is_sitemap)))
                break
        else:
            if not fields.get("loc") and kind in _CONTAINERS and container is not root:
                fields["loc"] = _loose_url(container)
            end_entry(is_sitemap)
            stack.pop()
    if not entries and not _is_empty_list(parse_strictly(text)):
        raise ParseError(_NOTHING_READ)
    return entries


@lru_cache(maxsize=1024)
def _split_tag(tag: str) -> tuple[str, str]:
    """Return a tag's namespace and name, in lower case."""
    namespace, _, name = tag.lower().rpartition("}")
    return namespace, name


def _first_text(field: ElementTree.Element) -> str | None:
    """Return the text of a field with stray tags in it. Only ten are tried, to keep the time linear."""
    inner = (text for element in islice(field.iter(), 1, 10) for text in (element.text, element.tail))
    return next((text for text in [field.text, *inner] if text and text.strip()), None)


def _is_extension(element: ElementTree.Element, own_namespace: str, is_in_known_entry: bool) -> bool:
    """Whether an element only says more about an entry's page, as <image:image> and <image:url> do."""
    namespace, name = _split_tag(element.tag)
    if name in _CONTAINERS:
        return namespace != own_namespace and not len(element)
    return namespace != own_namespace or is_in_known_entry


def _has_entries(extension: ElementTree.Element) -> bool:
    """Whether an extension holds entries, as it does if its end tag came too late."""
    for child in filter(len, extension):
        if any(_split_tag(element.tag)[1] in _CONTAINERS for element in filter(len, child.iter())):
            return True
    return False


def _loose_url(entry: ElementTree.Element) -> str | None:
    """Find the URL in an entry that has no <loc> around it."""
    texts = filter(None, [entry.text, *(child.tail for child in entry)])
    return next((text for text in texts if re.fullmatch(r"(?i)\s*(?:https?:/)?/\S+\s*", text)), None)


def _is_empty_list(root: ElementTree.Element) -> bool:
    has_only_lists = all(_split_tag(element.tag)[1] in _URL_LISTS for element in root.iter())
    return has_only_lists and not "".join(root.itertext()).strip()
