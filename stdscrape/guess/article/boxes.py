"""A page as nested boxes, each with a count of its text; and a copy of the page with only some of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from ...tree.display import (
    BLOCKS,
    CELLS,
    HEADINGS,
    NAMES_WITH_RULES,
    NEVER_SHOWN,
    PLAIN,
    Style,
    layout_of,
    mentions_style,
)
from ...tree.nodes import Document, Element, Node
from ...tree.relatives import ancestors_of, self_and_descendants

LISTS = ("ul", "ol", "dl", "table")
_ITEMS = frozenset(["li", "dt", "dd"])  # their text is their list's
_BOX_NAMES = (BLOCKS - _ITEMS) | {*CELLS, "button", "noscript", "label"}
_EDGES = ("nav", "aside", "footer")  # outside <main> and <article>, these are the site's
_NEVER_STORY = NEVER_SHOWN | {"select", "textarea", "input", "svg"}
_HEADING_CONTROL = r"[¶§#🔗]|\[[^\d\]]{4,40}\]"  # a link to the section, or a wiki's "[edit]"


class Box:
    """A block element. Its own text is what no box inside it holds; a box with some is a "block"."""

    def __init__(self, node: Node, parent: Box | None, glance: str = "") -> None:
        self.node = node
        self.parent = parent or self  # so that looking upwards never fails
        self.in_main: bool = node.name in ("main", "article") or bool(parent and parent.in_main)
        self.glance = glance  # at its attributes: boxes with the same one have the same hints
        self.pieces: list[str] = []
        self.text = ""
        self.linked = 0  # how many characters of `text` are in links or buttons
        # These count the boxes inside it too. `items` are a list's items or a table's cells.
        self.size = self.links = self.prose = self.blocks = self.items = self.images = self.headlines = 0
        # And these are for features.py to fill in:
        self.hints: frozenset[str] = frozenset()
        self.path = 0
        self.score = self.content = 0.0


def boxes_of(root: Node) -> list[Box]:
    """The boxes that show some text, each before those inside it. The page's own edges are not read."""
    # An edge that lacks its end tag may hold the story.
    around_story = set(ancestors_of(self_and_descendants(root, ("h1", "main", "article"))))
    box = Box(root, None)
    boxes = [box]
    # For each open element: the nodes still to read, their box and style, and whether they are in a link.
    stack: list[tuple[Iterator[Any], Box, Style, bool]] = [(iter(root.nodes), box, PLAIN, False)]
    while stack:
        remaining, box, style, in_link = stack[-1]
        for node in remaining:
            if type(node) is str:
                if style.is_visible and (box.pieces or not node.isspace()):
                    box.pieces.append(node)
                    if in_link:
                        box.linked += len(node.strip()) + 1
                continue
            name = node.name
            if name in _NEVER_STORY or (name in _EDGES and not box.in_main and node not in around_story):
                continue
            if name == "img":
                box.images += 1
            elif name == "br" or name in _ITEMS:
                box.pieces.append(" ")
                box.items += name != "br"
            inner, inner_style = node.nodes, style
            if not inner and name not in ("template", "slot"):
                continue
            glance = node._glance() if node.raw_attrs else ""
            if name in NAMES_WITH_RULES or (glance and mentions_style(glance)):
                if not (layout := layout_of(node, style, "", remaining)):
                    continue
                inner, inner_style, _ = layout
            if name in _BOX_NAMES:
                box = Box(node, box, glance)
                boxes.append(box)
            is_link = name == "button" or (name == "a" and "href" in glance)
            stack.append((iter(inner), box, inner_style, in_link or is_link))
            break
        else:
            stack.pop()
    _add_up(boxes)
    return _with_wholes_joined([box for box in boxes if box.size])


def _add_up(boxes: list[Box]) -> None:
    for box in reversed(boxes):
        if box.pieces and (text := " ".join("".join(box.pieces).split())):
            box.text, box.linked = text, min(box.linked, len(text))
            box.size += len(text)
            box.links += box.linked
            box.prose += max(0, len(text) - box.linked - 40 * (box.items or 1))  # a label or a date is none
            box.blocks += 1
        if (parent := box.parent) is not box:
            parent.size += box.size
            parent.links += box.links
            parent.prose += box.prose
            parent.blocks += box.blocks
            if box.node.name not in LISTS:  # a list's items are its own
                parent.items += 1 if box.node.name in CELLS else box.items
            parent.images += box.images
            parent.headlines += box.headlines or box.node.name == "h1"


def _with_wholes_joined(boxes: list[Box]) -> list[Box]:
    """Make one block of each box that is kept or left whole."""
    outer = []
    whole_around: dict[Box, Box] = {}
    for box in boxes:
        if whole := whole_around.get(box.parent):
            whole.pieces.append(box.text)
            whole_around[box] = whole
        else:
            outer.append(box)
            if _is_whole(box):
                box.pieces, whole_around[box] = [box.text], box
    for box in outer:
        if box in whole_around:
            box.text, box.linked = " ".join(filter(None, box.pieces)), box.links
    return outer


def _is_whole(box: Box) -> bool:
    """Code, lists and tables would mislead with gaps, unless they lay out the page. A menu's parts fare alike."""
    if box.node.name in LISTS and box.blocks <= 2 * box.items and box.size < 300 * box.items:
        return True
    return box.node.name == "pre" or (box.links > 0.9 * box.size and not box.prose)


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
    # A picture stays if the box around it is mostly kept. But the page's own are logos and tracking pixels.
    shows_pictures = {box.node for box in boxes if box.content > box.size / 2 and box.node.name != "body"}
    shows_pictures.update(box.parent.node for box in kept if box.parent.node.name == "body")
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
                if original.name in HEADINGS and _is_control(node):
                    continue
                twin = _twin_of(node, parent)  # even an empty one parts the text before it from that after
                if node in needed:
                    stack.append((node, twin, is_kept[node], node in shows_pictures))
                elif node.name == "figure" and node in is_kept:  # its caption goes, but not its picture
                    stack.append((node, twin, False, has_pictures))
                elif node not in is_kept and node.name not in _EDGES and (has_text or node.name != "table"):
                    stack.append((node, twin, has_text, has_pictures))
                if node.name == "template" and node.namespace == "html":
                    twin.content = Document(copy.url)
                    stack.append((node.content, twin.content, has_text, has_pictures))
    return top


def _is_control(element: Element) -> bool:
    return bool(re.fullmatch(_HEADING_CONTROL, element.text) and (element.name == "a" or element.find("a")))


def _twin_of(element: Element, parent: Node) -> Element:
    """Add an element like this one, but empty, to `parent`."""
    attrs = element.raw_attrs
    twin = Element(element.name, attrs if isinstance(attrs, str) else attrs.copy(), parent, len(parent.nodes))
    twin.namespace = element.namespace
    parent.nodes.append(twin)
    return twin
