"""The value that follows a label, as in `<b>Price:</b> 24.00`. It has no element of its own."""

from __future__ import annotations

import re
from typing import Any

from ..tree.display import BLOCKS, CELLS, is_shown
from ..tree.nodes import Element
from .skipping import passing


def line_after(label: Element, cache: dict[Any, Any] | None = None) -> str:
    """Return the first line of text after an element, inside its parent and before the next label. Calls that
    share a `cache` pass over each stretch with no text just once."""
    if label.parent is None:
        return ""
    siblings = label.parent.nodes
    line = Element("span", "", label.parent)  # not in the tree: it only holds the nodes to read

    def beyond(index: int) -> range:
        return range(index + 1, len(siblings))

    known = {} if cache is None else cache.setdefault(label.parent, {})
    texts = passing(beyond(label.position()), beyond, lambda index: _has_text(siblings[index]), known)
    for index in range(next(texts, len(siblings)), len(siblings)):
        node = siblings[index]
        if isinstance(node, str):
            line.nodes.append(node)
        elif isinstance(node, Element) and is_shown(node):
            if _is_next_label(node, label, bool(line.nodes)):
                break
            line.nodes.append(node)
            if node.name == "br" or node.name in BLOCKS or node.name in CELLS:
                break
    return re.split("[\n\t]", line.text.strip())[0]


def _has_text(node: object) -> bool:
    if isinstance(node, Element):
        return is_shown(node) and bool(node.text)
    return isinstance(node, str) and bool(node.strip())


def _is_next_label(node: Element, label: Element, follows_text: bool) -> bool:
    """A value may be marked up as its label is, so the colon decides, or else the order."""
    if node.name != label.name or node.classes != label.classes:
        return False
    colons = (":", "\uff1a")
    return node.text.endswith(colons) if label.text.endswith(colons) else follows_text
