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
from .scope import query_grows, url_key

_LANDMARKS = frozenset("header nav main aside footer".split())
_MOST_BOXES = 60  # of a layout. A site's frame is near the top of its tree.


def page_layout(document: Document) -> frozenset[str]:
    """The style sheets and scripts that a page loads, and the names of its outermost boxes.

    These come from the site's template, so its real pages share them, and an error page from a
    proxy or a database driver does not.
    """
    assets = document.select("link[rel~=stylesheet], script[src]")
    parts = {(asset.get("href") or asset.get("src", "")).partition("?")[0].split("/")[-1] for asset in assets}
    boxes = document.find_all("body", limit=1)
    for box in boxes:  # the list grows as it is read, so the outer boxes come first
        names = {child: _box_name(child) for child in box.children[:_MOST_BOXES]}
        counts = Counter(names.values())
        for child, name in names.items():
            if len(boxes) < _MOST_BOXES and not (name and counts[name] > 1):  # what repeats is content
                boxes.append(child)
                parts.add(name)
    is_fragment = not (assets or document.find(["title", "header", "footer"]))
    return frozenset() if is_fragment else frozenset(parts - {""})


def _box_name(box: Element) -> str:
    label = box.get("id") or " ".join(box.classes[:1])
    return f"{box.name} {label}" if label or box.name in _LANDMARKS else ""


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
    own_key = url_key(here, keeps_doubtful_ids=False)
    for _, url in linked_urls(document):
        # Links to the page itself, and its pager's, change with the URL that it was asked for by.
        if url.startswith("http") and not query_grows(here, url) and not _is_other_page(here, url):
            if (key := url_key(url, keeps_doubtful_ids=False)) != own_key:
                parts.append(key)
    # Where JavaScript draws the rows, they are in a script, beside settings that hold tokens.
    for value in embedded_json(document).values():
        parts += [repr(value)] if len(text) < 200 else [repr(rows) for _, rows in lists_in(value)]
    return parts
