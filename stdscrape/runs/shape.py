"""Describe a page so that it can be compared with others, in any language."""

from __future__ import annotations

import hashlib
from collections import Counter

from ..extract.embedded import embedded_json
from ..extract.links import linked_urls
from ..tree.nodes import Document, Element
from ..url.page_numbers import page_number
from ..values.jsontext import lists_in
from .page import Page
from .scope import key_without_sid, query_grows

_LANDMARKS = frozenset("header nav main aside footer".split())
_MAX_LAYOUT_ELEMENTS = 60  # a site's template is near the top of its tree.


def page_layout(document: Document) -> frozenset[str]:
    """The style sheets and scripts that a page loads, and the names of its outermost elements.

    These come from the site's template, so its real pages share them, and an error page from a
    proxy or a database driver does not.
    """
    assets = document.select("link[rel~=stylesheet], script[src]")
    parts = {(asset.get("href") or asset.get("src", "")).partition("?")[0].split("/")[-1] for asset in assets}
    elements = document.find_all("body", limit=1)
    for element in elements:  # the list grows as it is read, so the outer elements come first
        names = {child: _layout_name(child) for child in element.children[:_MAX_LAYOUT_ELEMENTS]}
        counts = Counter(names.values())
        for child, name in names.items():
            is_content = name and counts[name] > 1  # a template's parts do not repeat
            if len(elements) < _MAX_LAYOUT_ELEMENTS and not is_content:
                elements.append(child)
                parts.add(name)
    is_fragment = not (assets or document.find(["title", "header", "footer"]))
    return frozenset() if is_fragment else frozenset(parts - {""})


def _layout_name(element: Element) -> str:
    label = element.get("id") or " ".join(element.classes[:1])
    return f"{element.name} {label}" if label or element.name in _LANDMARKS else ""


def heading_of(document: Document) -> str:
    """The page's own heading, and not the site's name in its header."""
    headings = document.select("h1") + document.select("h2")
    own = next((heading for heading in headings if not heading.closest("body > header, nav")), None)
    heading = own or document.find("title")
    return heading.text if heading else ""


def fingerprint(page: Page) -> str:
    """A digest of what a page shows. Its bytes will not do, as their tokens change on every request."""
    content = page.content
    if page.is_html:
        content = "\n".join(_shown_parts(page.document)).encode("utf-8", "replace")
    return hashlib.sha256(content).hexdigest()[:20]


def _is_other_page(here: str, url: str) -> bool:
    return url.partition("?")[0] == here.partition("?")[0] and page_number(url) is not None


def _shown_parts(document: Document) -> list[str]:
    text, here = document.text, document.url or ""
    parts = [text, *(title.text for title in document.find_all("title", limit=1))]
    parts += [picture.get("src", "") for picture in document.find_all(["img", "frame"])]
    own_key = key_without_sid(here)
    for _, url in linked_urls(document):
        # Links to the page itself, and its pager's, change with the URL that it was asked for by.
        if url.startswith("http") and not query_grows(here, url) and not _is_other_page(here, url):
            if (key := key_without_sid(url)) != own_key:
                parts.append(key)
    # Where JavaScript draws the rows, they are in a script, beside settings that hold tokens.
    for value in embedded_json(document).values():
        if len(text) < 200:  # the HTML is only a shell, so all of the JSON is content
            parts.append(repr(value))
        else:
            parts += [repr(rows) for _, rows in lists_in(value)]
    return parts
