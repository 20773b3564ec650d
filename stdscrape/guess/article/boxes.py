"""A page as nested boxes, each with a count of its text."""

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
from ...tree.nodes import Element, Node
from ...tree.relatives import ancestors_of, self_and_descendants

LISTS = ("ul", "ol", "dl", "table")
_ITEMS = frozenset(["li", "dt", "dd"])  # their text is their list's
_COUNTED_TAGS = _ITEMS | {"img", "br"}
_BOX_NAMES = (BLOCKS - _ITEMS) | {*CELLS, "button", "noscript", "label"}
SITE_PARTS = ("nav", "aside", "footer")  # outside <main> and <article>, these are the site's
NEVER_STORY = NEVER_SHOWN | {"select", "textarea", "input", "svg"}
# Both are round numbers, set by reading pages and not fitted.
_LABEL_LENGTH = 40  # a label or a date is shorter, so only the characters past these count as prose
_ITEM_LENGTH = 300  # a list or table with longer items, on average, lays out the page


class Box:
    """A block element. Its own text is what no box inside it holds; a box with some is a "block"."""

    # A page has thousands of boxes, and slots make them quicker to build.
    __slots__ = """node parent in_main glance pieces text linked size links prose blocks items images headlines
        hints path score content""".split()

    def __init__(self, node: Node, parent: Box | None, glance: str = "") -> None:
        self.node = node
        self.parent = parent or self  # so that looking upwards never fails
        self.in_main: bool = node.name in ("main", "article") or bool(parent and parent.in_main)
        self.glance = glance  # the text of its attributes, from `Element._glance`
        self.pieces: list[str] = []
        self.text = ""
        self.linked = 0  # how many characters of `text` are in links or buttons
        # These count the boxes inside it too. `items` are a list's items or a table's cells.
        self.size = self.links = self.prose = self.blocks = self.items = self.images = self.headlines = 0
        # And these are for features.py to fill in:
        self.hints: frozenset[str] = frozenset()
        self.path = 0
        self.score = self.content = 0.0

    def add_text(self, text: str, in_link: bool) -> None:
        self.pieces.append(text)
        if in_link:
            self.linked += len(text.strip()) + 1

    def count(self, element: Element) -> None:
        """Note a picture, or an item or line break, which parts the words on either side."""
        if element.name == "img":
            self.images += 1
        else:
            self.pieces.append(" ")
            self.items += element.name in _ITEMS


def boxes_of(root: Node) -> list[Box]:
    """The boxes that show some text, each before those inside it."""
    boxes = _read_boxes(root)
    _add_up(boxes)
    return _with_wholes_joined([box for box in boxes if box.size])


def _read_boxes(root: Node) -> list[Box]:
    """Walk the tree, and give each piece of text to the nearest box around it."""
    # A <nav> or the like that lacks its end tag may hold the story.
    around_story = set(ancestors_of(self_and_descendants(root, ("h1", "main", "article"))))
    boxes = [Box(root, None)]
    # For each open element: the nodes still to read, their box and style, and whether they are in a link.
    stack: list[tuple[Iterator[Any], Box, Style, bool]] = [(iter(root.nodes), boxes[0], PLAIN, False)]
    while stack:
        remaining, box, style, in_link = stack[-1]
        for node in remaining:
            if type(node) is str:
                if style.is_visible and (box.pieces or not node.isspace()):
                    box.add_text(node, in_link)
                continue
            name = node.name
            if name in NEVER_STORY or (name in SITE_PARTS and not box.in_main and node not in around_story):
                continue
            if name in _COUNTED_TAGS:
                box.count(node)
            if not node.nodes and name not in ("template", "slot"):
                continue
            inner, inner_style = node.nodes, style
            glance = node._glance() if node.raw_attrs else ""
            if name in NAMES_WITH_RULES or (glance and mentions_style(glance)):
                if not (layout := layout_of(node, style, "", remaining)):
                    continue  # it is hidden
                inner, inner_style, _ = layout
            if name in _BOX_NAMES:
                box = Box(node, box, glance)
                boxes.append(box)
            is_link = name == "button" or (name == "a" and "href" in glance)
            stack.append((iter(inner), box, inner_style, in_link or is_link))
            break  # go into the element; `remaining` keeps our place
        else:
            stack.pop()
    return boxes


def _add_up(boxes: list[Box]) -> None:
    """Finish each box's text, and add its counts to those of the box around it."""
    for box in reversed(boxes):
        if box.pieces and (text := " ".join("".join(box.pieces).split())):
            box.text, box.linked = text, min(box.linked, len(text))
            box.size += len(text)
            box.links += box.linked
            box.prose += max(0, len(text) - box.linked - _LABEL_LENGTH * (box.items or 1))
            box.blocks += 1
        if (parent := box.parent) is not box and (box.size or box.images or box.items):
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
    """Whether it is code, a menu, or a list or table that does not lay out the page. Half of one would mislead."""
    if box.node.name in LISTS and box.blocks <= 2 * box.items and box.size < _ITEM_LENGTH * box.items:
        return True
    return box.node.name == "pre" or (box.links > 0.9 * box.size and not box.prose)
