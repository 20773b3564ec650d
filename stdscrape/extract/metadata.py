"""What a page says about itself, for search engines, social sites and feed readers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..encoding.charset import media_type
from ..errors import ScrapeError
from ..html.parser import PageSource, as_node
from ..tree.nodes import Element, Node, with_attribute
from ..tree.relatives import self_and_descendants
from ..tree.text import collapse
from .embedded import json_in_block
from .links import linked_urls, rel_of
from .microdata import microdata_items

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml")
_OPENGRAPH_PREFIXES = ("og:", "article:", "book:", "profile:", "music:", "video:", "product:", "fb:")


@dataclass
class Metadata:
    """`opengraph` has each property's first value; `meta` has every value of every <meta>.
    `problems` names the JSON-LD blocks that could not be read."""

    title: str | None
    description: str | None
    canonical: str | None
    language: str | None
    feeds: list[str]
    opengraph: dict[str, str]
    meta: dict[str, list[str]]
    json_ld: list[Any]
    microdata: list[dict[str, Any]]
    problems: list[str]


def metadata(source: PageSource) -> Metadata:
    """A page's title, description, canonical URL, feeds, OpenGraph, JSON-LD and microdata.

    `source` is a parsed node, or anything that `parse` takes.

    >>> ss.metadata("<title>Shop</title>").title
    'Shop'
    """
    root = as_node(source)
    meta = meta_of(root)
    opengraph = {name: texts[0] for name, texts in meta.items() if name.startswith(_OPENGRAPH_PREFIXES)}
    linked = linked_urls(root, ("link",))
    canonical = [url for link, url in linked if "canonical" in rel_of(link)]
    html = next(iter(root.document.children), None)
    json_ld, problems = json_ld_of(root)
    return Metadata(
        title=page_title(root) or opengraph.get("og:title"),
        description=page_description(root),
        canonical=canonical[0] if canonical else None,
        language=html.get("lang") if html else None,
        feeds=_feeds_among(linked),
        opengraph=opengraph,
        meta=meta,
        json_ld=json_ld,
        microdata=microdata_items(root),
        problems=problems,
    )


def meta_of(root: Node, holding: str = "") -> dict[str, list[str]]:
    """The contents of the <meta>s, by name. For speed, those that are not `holding` a word may be left out."""
    meta: dict[str, list[str]] = {}
    for element in with_attribute(self_and_descendants(root, ("meta",)), "content", holding):
        attrs = element.attrs
        written = attrs.get("property", "").replace("http://ogp.me/ns#", "og:").strip()
        name = attrs.get("name", "").lower().strip()
        for key in filter(None, [name] if name == written else [written, name]):
            meta.setdefault(key, []).append(attrs["content"])
    return meta


def page_description(root: Node) -> str | None:
    meta = meta_of(root, holding="description")
    descriptions = meta.get("description", []) + meta.get("og:description", [])
    return next(filter(None, map(collapse, descriptions)), None)


def page_title(root: Node) -> str | None:
    """An icon's <title> is not the page's."""
    titles = (title for title in self_and_descendants(root, ("title",)) if title.namespace != "svg")
    return next((title.text for title in titles), None) or None


def advertised_feeds(root: Node) -> list[str]:
    return _feeds_among(linked_urls(root, ("link",)))


def _feeds_among(linked: list[tuple[Element, str]]) -> list[str]:
    urls = (
        url
        for link, url in linked
        if {"alternate", "feed"}.intersection(rel_of(link)) and media_type(link.get("type")) in _FEED_TYPES
    )
    return list(dict.fromkeys(urls))


def json_ld_of(root: Node) -> tuple[list[Any], list[str]]:
    items: list[Any] = []
    problems = []
    scripts = with_attribute(self_and_descendants(root, ("script",)), "type", holding="ld+json")
    blocks = [script for script in scripts if media_type(script.get("type")) == "application/ld+json"]
    for number, block in enumerate(blocks, 1):
        if not block.raw_text.strip():
            continue
        try:
            for value in json_in_block(block):
                items += filter(None, value if isinstance(value, list) else [value])
        except ScrapeError as error:
            problems.append(f"JSON-LD block {number}: {error}")
    return items, problems
