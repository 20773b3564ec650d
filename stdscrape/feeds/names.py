"""The XML vocabularies that feeds use, and short names for their elements.

`xml.etree` calls an element `{http://purl.org/dc/elements/1.1/}creator`. A feed may bind that
address to any prefix and spell it in several ways, so we go by the address and say `dc:creator`.
"""

from __future__ import annotations

from functools import lru_cache

NAMESPACES = {
    "atom": [
        "http://www.w3.org/2005/Atom",
        "http://purl.org/atom/ns#",
        "http://example.com/necho",
        "http://purl.org/echo/",
        "http://purl.org/pie/",
    ],
    "rss": [
        "http://purl.org/rss/1.0/",
        "http://my.netscape.com/rdf/simple/0.9/",
        "http://channel.netscape.com/rdf/simple/0.9/",
        "http://backend.userland.com/rss",
        "http://backend.userland.com/rss2",
        "http://blogs.law.harvard.edu/tech/rss",
    ],
    "rdf": ["http://www.w3.org/1999/02/22-rdf-syntax-ns#"],
    "content": ["http://purl.org/rss/1.0/modules/content/"],
    "dc": ["http://purl.org/dc/elements/1.1/", "http://purl.org/dc/elements/1.0/"],
    "dcterms": ["http://purl.org/dc/terms/"],
    "media": ["http://search.yahoo.com/mrss/", "http://www.rssboard.org/media-rss"],
    "itunes": ["http://www.itunes.com/dtds/podcast-1.0.dtd", "http://example.com/DTDs/PodCast-1.0.dtd"],
    "xhtml": ["http://www.w3.org/1999/xhtml"],
}


def _simplified(uri: str) -> str:
    return uri.lower().partition("://")[2].rstrip("/")


_PREFIXES = {_simplified(uri): prefix for prefix, uris in NAMESPACES.items() for uri in uris}


@lru_cache(maxsize=1024)
def short_name(tag: str, own: str = "") -> str:
    """`dc:creator`, in lower case. RSS's names, and those in the feed's `own` namespace (that of
    its root), have no prefix."""
    uri, _, local = tag.lstrip("{").rpartition("}")
    prefix = _PREFIXES.get(_simplified(uri), uri)
    is_plain = prefix in ("", "rss") or (uri == own and prefix != "rdf")
    return local.lower() if is_plain else f"{prefix}:{local.lower()}"
