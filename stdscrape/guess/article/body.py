"""A copy of the page with only the article in it, from which its text and Markdown are written."""

from __future__ import annotations

import re

from ...extract.markdown.code import is_permalink
from ...tree.display import HEADINGS
from ...tree.nodes import Document, Element, Node
from .boxes import NEVER_STORY, SITE_PARTS, Box
from .features import GOOD_HINTS

_WIKI_CONTROL = r"\[[^\d\]]{4,40}\]"  # "[edit]", in any language; "[12]" is a footnote


def copy_with(boxes: list[Box], kept: list[Box]) -> Node:
    """A new tree with the text of the `kept` blocks, and the pictures among them."""
    root = boxes[0].node
    box_of = {box.node: box for box in boxes}
    with_text = {box.node for box in kept}
    needed, with_pictures = nodes_around(kept), _nodes_with_pictures(boxes, kept)
    copy = Document(root.document.url)
    copy.base = [Element("base", {"href": href}, copy)] if (href := root.document.base_href()) else []
    top = _add_empty_copy(root, copy) if isinstance(root, Element) else copy
    stack: list[tuple[Node, Node, bool, bool]] = [(root, top, root in with_text, root in with_pictures)]
    while stack:
        original, parent, has_text, has_pictures = stack.pop()
        for node in original.nodes:
            if type(node) is str:
                parent.nodes.append(node if has_text else " ")
            elif type(node) is Element and node.name not in NEVER_STORY:
                if node.name in ("img", "hr") and not (has_text or has_pictures):
                    continue
                if original.name in HEADINGS and is_heading_control(node):
                    continue
                # Even an empty copy parts the text before it from the text after it.
                twin = _add_empty_copy(node, parent)
                if node in needed:
                    stack.append((node, twin, node in with_text, node in with_pictures))
                elif node in box_of:
                    if has_pictures and _is_illustration(box_of[node]):
                        stack.append((node, twin, False, True))  # its caption goes, but not its picture
                elif node.name not in SITE_PARTS and (has_text or node.name != "table"):
                    stack.append((node, twin, has_text, has_pictures))
                if node.name == "template" and node.namespace == "html":
                    twin.content = Document(copy.url)
                    stack.append((node.content, twin.content, has_text, has_pictures))
    return top


def nodes_around(kept: list[Box]) -> set[Node]:
    """The kept blocks' elements, and those of every box around them."""
    nodes = set()
    for box in kept:
        while box.node not in nodes:
            nodes.add(box.node)
            box = box.parent
    return nodes


def _nodes_with_pictures(boxes: list[Box], kept: list[Box]) -> set[Node]:
    """A picture stays if the box around it is mostly kept. But the page's own are logos and tracking pixels."""
    nodes = {box.node for box in boxes if box.content > box.size / 2 and box.node.name != "body"}
    return nodes | {box.parent.node for box in kept if box.parent.node.name == "body"}


def _is_illustration(box: Box) -> bool:
    """Whether it is a picture with a caption. A teaser differs by its link, and an advert by its class."""
    if box.node.name == "figure":
        return True
    is_plain = box.hints - box.parent.hints <= {*GOOD_HINTS, "named caption"}
    return bool(box.images) and box.blocks <= 2 * box.images and box.links < box.size / 2 and is_plain


def is_heading_control(element: Element) -> bool:
    """Whether this part of a heading is a permalink sign, or a wiki's link to edit the section."""
    link = element if element.name == "a" else element.find("a")
    if link is None:
        return False
    return (is_permalink(link) and link.text == element.text) or bool(
        re.fullmatch(_WIKI_CONTROL, element.text)
    )


def _add_empty_copy(element: Element, parent: Node) -> Element:
    """Add an element like this one, but empty, to `parent`."""
    attrs = element.raw_attrs
    twin = Element(element.name, attrs if isinstance(attrs, str) else attrs.copy(), parent, len(parent.nodes))
    twin.namespace = element.namespace
    parent.nodes.append(twin)
    return twin
