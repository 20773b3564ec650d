"""Links and images, with the URLs that a browser would load."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Optional

from ..encoding.markup import SPACE, ascii_lower, split_words
from ..html.parser import PageSource, as_node
from ..tree.display import is_shown
from ..tree.nodes import Document, Element, Node
from ..tree.relatives import self_and_descendants
from ..tree.text import collapse
from ..url.resolve import absolute, is_web

Resolver = Callable[[str], Optional[str]]

# A candidate's URL runs to white space, so it may hold commas. Descriptors follow it.
_SRCSET_CANDIDATE = r"(?a)([^\s,]\S*)(?:(?<=,)|(?:[^,(]|\([^)]*\)?)*)"

# Where scripts that load pictures lazily keep the address, and what they show until then.
_LAZY_SRC = ("data-src", "data-lazy-src", "data-original", "data-lazy")
_LAZY_SRCSET = ("data-srcset", "data-lazy-srcset")
_PLACEHOLDER = (
    r"(?i)^$|^data:|(?<![a-z])(?:blank|spacer|placeholder|1x1|pixel|lazy|loading|transparent)[^/]{0,40}$"
)
_BACKGROUND = r"""(?i)background[^;]*?url\(\s*["']?([^"')]+)"""


@dataclass
class Link:
    """Where a link leads, the text that a reader sees, and the words of its `rel`."""

    url: str
    text: str
    rel: list[str]


@dataclass
class Image:
    """`url` is the picture that a reader ends up seeing. `srcset` lists the URLs of other sizes."""

    url: str
    alt: str | None
    srcset: list[str]


def links(source: PageSource) -> list[Link]:
    """Every <a href> and <area href>, less `javascript:` and those that are not URLs.

    `source` is a parsed node, or anything that `parse` takes.

    >>> ss.links(ss.parse("<a href=tea>Tea</a>", url="https://example.org/"))
    [Link(url='https://example.org/tea', text='Tea', rel=[])]
    """
    root = as_node(source)
    return [Link(url, _link_text(element), rel_of(element)) for element, url in linked_urls(root)]


def images(source: PageSource) -> list[Image]:
    """Every <img> that names an image, with the other sizes that it or its <picture> offers.

    `source` is a parsed node, or anything that `parse` takes.

    >>> ss.images(ss.parse("<img src=tea.png alt=Tea>", url="https://example.org/"))
    [Image(url='https://example.org/tea.png', alt='Tea', srcset=[])]
    """
    root = as_node(source)
    resolve = url_resolver(root.document)
    return [
        Image(url, image.get("alt"), _other_sizes(image, resolve))
        for image in self_and_descendants(root, ("img",))
        if (url := image_url(image, resolve))
    ]


def image_url(image: Element, resolve: Resolver) -> str | None:
    """The picture that an <img> ends up showing, or a box's background. None for a <noscript> copy."""
    if image.name != "img" and (drawn := re.search(_BACKGROUND, image.get("style", ""))):
        return resolve(drawn[1].strip())
    url = _loaded_url(image, resolve)
    holder = image.parent
    if isinstance(holder, Element) and holder.name == "noscript":
        for twin in _neighbours(holder, "img"):
            if is_shown(twin) and _loaded_url(twin, resolve) == url:
                return None
    return url


def _loaded_url(image: Element, resolve: Resolver) -> str | None:
    """The URL that an <img> loads. A lazy one has a placeholder as `src`, and its URL somewhere else."""
    for name in _LAZY_SRC:
        written = image.get(name, "").strip(SPACE)
        if written.startswith("{") and (first := re.search(r'"((?:https?:)?//[^"\\]+)"', written)):
            written = first[1]  # JSON, with an address for each size
        # These names are also used for flags and ids, which are no address.
        if re.match(r"(?!data:)[^{\[<#]*(?:/|\.[a-zA-Z]{3})", written) and (url := resolve(written)):
            return url
    src = image.get("src", "").strip(SPACE)
    if re.search(_PLACEHOLDER, src.partition("?")[0]):
        for url in _other_sizes(image, resolve):
            if not url.startswith("data:"):
                return url
        for holder in _neighbours(image, "noscript"):
            for twin in holder.children[:1]:
                is_tracker = twin.get("width") in ("0", "1")
                if twin.name == "img" and twin.get("alt", "") == image.get("alt", "") and not is_tracker:
                    return resolve(twin.get("src") or src)
    return resolve(src) if src else None


def _neighbours(element: Element, name: str) -> list[Element]:
    return [near for near in (element.next_sibling, element.previous_sibling) if near and near.name == name]


def _other_sizes(image: Element, resolve: Resolver) -> list[str]:
    """The URLs in the `srcset` of an <img>, after those of the <source>s that come before it."""
    offers = [image]
    sibling = image.previous_sibling
    while sibling and sibling.name != "img":
        if sibling.name == "source":
            offers.append(sibling)
        sibling = sibling.previous_sibling
    urls = []
    for offer in reversed(offers):
        srcset = next(filter(None, map(offer.get, (*_LAZY_SRCSET, "srcset"))), "")
        urls += [resolve(candidate.rstrip(",")) for candidate in re.findall(_SRCSET_CANDIDATE, srcset)]
    return list(filter(None, urls))


def linked_urls(root: Node, names: tuple[str, ...] = ("a", "area")) -> list[tuple[Element, str]]:
    resolve = url_resolver(root.document)
    return [
        (element, url)
        for element in self_and_descendants(root, names)
        if (href := element.attrs.get("href")) is not None and (url := resolve(href))
    ]


def rel_of(element: Element) -> list[str]:
    rel = element.attrs.get("rel")
    return split_words(ascii_lower(rel)) if rel else []


def url_resolver(document: Document) -> Resolver:
    """Make the function that turns a URL as written on this page into the one to load.

    The first <base href> counts for the whole page, and a query goes in the page's encoding.
    """
    base, encoding = document.url, document.encoding
    if (href := document.base_href()) is not None:
        declared = absolute(base, href, encoding)
        if declared and not declared.startswith(("javascript:", "data:")):
            base = declared

    site = absolute(base, "/") if base and is_web(base) else base

    def resolve(reference: str) -> str | None:
        return _link_url(site if reference[:1] == "/" else base, reference, encoding)

    return resolve


@lru_cache(maxsize=4096)
def _link_url(base: str | None, reference: str, encoding: str) -> str | None:
    """A link's absolute URL, or None. It is cached because a site's menus are on all its pages."""
    url = absolute(base, reference, encoding)
    return None if url is None or url.startswith("javascript:") else url


def _link_text(link: Element) -> str:
    """A link's text, or the `alt` of its picture if it has none."""
    return link.text or collapse((link.find("img") or link).get("alt", ""))
