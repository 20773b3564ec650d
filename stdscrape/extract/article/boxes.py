"""A page as nested boxes, each with a count of its text; and a copy of the page with only some of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...tree.display import (
    BLOCKS,
    CELLS,
    NAMES_WITH_RULES,
    NEVER_SHOWN,
    PLAIN,
    Style,
    layout_of,
    mentions_style,
)
from ...tree.nodes import Document, Element, Node

_BOX_NAMES = BLOCKS | {"button", "noscript", "label"}
_NEVER_STORY = frozenset(["select", "textarea", "input", "svg"])  # their words are never part of a story


class Box:
    """A block element. Its own text is what no box inside it holds; a box with some is a "block"."""

    def __init__(self, node: Node, parent: Box | None) -> None:
        self.node = node
        self.parent = parent or self  # so that looking upwards never fails
        self.pieces: list[str] = []
        self.text = ""
        self.linked = 0  # how many characters of `text` are in links
        # These count the boxes inside it too:
        self.size = self.links = self.blocks = self.images = 0
        self.prose = 0.0
        # And these are for features.py to fill in:
        self.hints: dict[str, float] = {}
        self.path = 0
        self.score = self.belief = self.content = 0.0


def boxes_of(root: Node) -> list[Box]:
    """The boxes that show some text, each before those inside it."""
    box = Box(root, None)
    boxes = [box]
    stack: list[tuple[Iterator[Any], Box, Style, bool]] = [(iter(root.nodes), box, PLAIN, False)]
    while stack:
        remaining, box, style, in_link = stack[-1]
        for node in remaining:
            if type(node) is str:
                if style.is_visible and (box.pieces or not node.isspace()):
                    box.pieces.append(node)
                    if in_link:
                        box.linked += len(" ".join(node.split())) + 1
                continue
            name = node.name
            if name in NEVER_SHOWN or name in _NEVER_STORY:
                continue
            inner, inner_style = node.nodes, style
            if name == "img":
                box.images += 1
            elif name == "br" or name in CELLS:
                box.pieces.append(" ")
            if not inner and name not in ("template", "slot"):
                continue
            if name in NAMES_WITH_RULES or (node.raw_attrs and mentions_style(node._glance())):
                if not (layout := layout_of(node, style, "", remaining)):
                    continue
                inner, inner_style, _ = layout
            is_box = name in _BOX_NAMES or (name in CELLS and _lays_out(node))
            if is_box and box.node.name != "pre":  # code is kept or left whole, even with a <div> to a line
                box = Box(node, box)
                boxes.append(box)
            stack.append((iter(inner), box, inner_style, in_link or (name == "a" and _leads_away(node))))
            break
        else:
            stack.pop()
    _add_up(boxes)
    return [box for box in boxes if box.size]


def _lays_out(cell: Element) -> bool:
    """A cell of data belongs to its row. One with lines of its own is a part of the page."""
    return any(child.name in BLOCKS or child.name == "br" for child in cell.children)


def _leads_away(link: Element) -> bool:
    return "href" in link


def _add_up(boxes: list[Box]) -> None:
    for box in reversed(boxes):
        if box.pieces:
            box.text = " ".join("".join(box.pieces).split())
        if box.text:
            box.linked = min(box.linked, len(box.text))
            box.size += len(box.text)
            box.links += box.linked
            box.prose += max(0, len(box.text) - box.linked - 40)  # a label or a date is no prose
            box.blocks += 1
        if (parent := box.parent) is not box:
            parent.size += box.size
            parent.links += box.links
            parent.prose += box.prose
            parent.blocks += box.blocks
            parent.images += box.images


def copy_with(boxes: list[Box], kept: list[Box]) -> Node:
    """A new tree with the text of the `kept` blocks, and the pictures among them."""
    root = boxes[0].node
    is_kept = dict.fromkeys((box.node for box in boxes), False)
    needed = {root}
    for box in kept:
        is_kept[box.node] = True
        while box.node not in needed:
            needed.add(box.node)
            box = box.parent
    # A picture stays if the box around it is mostly kept.
    shows_pictures = {box.node for box in boxes if box.node in needed and box.content > box.size / 2}
    copy = Document(root.document.url)
    copy.base = [Element("base", {"href": href}, copy)] if (href := root.document.base_href()) else []
    top = _twin_of(root, copy) if isinstance(root, Element) else copy
    stack: list[tuple[Node, Node, bool, bool]] = [(root, top, is_kept[root], root in shows_pictures)]
    while stack:
        original, parent, has_text, has_pictures = stack.pop()
        for node in original.nodes:
            if type(node) is str:
                parent.nodes.append(node if has_text else " ")
            elif type(node) is Element and node.name not in _NEVER_STORY:
                if node.name in ("img", "hr") and not (has_text or has_pictures):
                    continue
                twin = _twin_of(node, parent)  # even an empty one parts the text before it from that after
                if node in needed:
                    stack.append((node, twin, is_kept[node], node in shows_pictures))
                elif node.name == "figure" and node in is_kept:  # its caption goes, but not its picture
                    stack.append((node, twin, False, has_pictures))
                elif node not in is_kept:
                    stack.append((node, twin, has_text, has_pictures))
                if node.name == "template" and node.namespace == "html":
                    twin.content = Document(copy.url)
                    stack.append((node.content, twin.content, has_text, has_pictures))
    return top


def _twin_of(element: Element, parent: Node) -> Element:
    """Add an element like this one, but empty, to `parent`."""
    attrs = element.raw_attrs
    twin = Element(element.name, attrs if isinstance(attrs, str) else attrs.copy(), parent, len(parent.nodes))
    twin.namespace = element.namespace
    parent.nodes.append(twin)
    return twin
