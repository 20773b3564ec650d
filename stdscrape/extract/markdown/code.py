"""Code blocks and headings, without what a manual's tools add to them.

Highlighters add line numbers, and give each line an element that a style sheet puts on its own row.
Headings get a sign that links to them. None of that is the author's text.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice

from ...tree.display import BLOCKS, is_shown
from ...tree.nodes import Element

_LINE_NUMBERS = re.compile(
    r"(?i)(?:^|[ _-])(?:line-?(?:nos?|nodiv|num(?:ber)?s?)|gutter|lnt?|blob-num)(?: |$)"
)
_CODE_LINE = re.compile(r"(?i)(?:^|[ _-])(?:code)?line(?: |$)")
_LANGUAGE = re.compile(r"(?:^| )(?:lang(?:uage)?|highlight(?:-source)?)-(?!default|none)([\w+#-]+)")
_PERMALINK_SIGNS = ("¶", "§", "#", "🔗", "⚓", "\u200b", "\uf0c1")  # the last is a chain in an icon font


def is_permalink(link: Element) -> bool:
    """Whether a link is only a sign that points to a place on a page."""
    nodes = link.nodes
    if len(nodes) != 1:
        return False
    sign = nodes[0]
    if isinstance(sign, Element) and len(sign.nodes) == 1:
        sign = sign.nodes[0]
    return isinstance(sign, str) and sign.strip() in _PERMALINK_SIGNS and "#" in link.get("href", "")


def is_line_numbers(element: Element) -> bool:
    """Whether it is marked as line numbers and holds nothing else, since the code may be marked too."""
    cannot_be_selected = "user-select:none" in element.get("style", "")
    is_marked = cannot_be_selected or _LINE_NUMBERS.search(element.get("class", ""))
    return bool(is_marked and re.fullmatch(r"[\d\s]*", element.text))


def gutters_beside(around_code: Iterable[Element]) -> list[Element]:
    """The table cells of line numbers that stand beside any of these elements."""
    cells = (cell.previous_sibling for cell in around_code if cell.name == "td")
    return [cell for cell in cells if cell and is_line_numbers(cell)]


def line_numbers_of(block: Element) -> list[Element]:
    """The line numbers of a <pre>. They are inside it, or in a table cell beside its own."""
    inside = block.descendants() if _marks_lines(block) else []
    return [*gutters_beside(islice(block.ancestors(), 4)), *filter(is_line_numbers, inside)]


def _marks_lines(block: Element) -> bool:
    glances = " ".join([part._glance() for part in block.descendants()])
    return bool(re.search(r"line|gutter|\bln|user-select", glances))


def code_text(block: Element) -> str:
    """The text of a <pre>, with a break after each line's element and no line numbers."""
    if not _marks_lines(block):
        return block.text
    pieces = [""]
    owes_break = False  # a line's element has ended, and the page has not given the break itself
    stack: list[object] = list(reversed(block.nodes))  # a number stands for the end of a line's element
    while stack:
        node = stack.pop()
        if isinstance(node, Element) and node.name == "br":
            node = "\n"
        if isinstance(node, int):  # how many pieces there were at its start
            owes_break = len(pieces) == node or not pieces[-1].endswith("\n")
        elif isinstance(node, str) and node:
            pieces.append("\n" + node if owes_break and node[0] != "\n" else node)
            owes_break = False
        elif isinstance(node, Element) and is_shown(node) and not is_line_numbers(node):
            if node.name in BLOCKS or _CODE_LINE.search(node.get("class", "")):
                if owes_break:
                    pieces.append("\n")
                    owes_break = False
                stack.append(len(pieces))
            stack += reversed(node.nodes)
    return "".join(pieces).strip("\n")


def code_language(block: Element) -> str:
    """It is named in a class of the block, of the <code> in it, or of a wrapper."""
    holders = [block, block.find("code"), block.parent, block.parent and block.parent.parent]
    classes = " ".join(holder.get("class", "") for holder in holders if isinstance(holder, Element))
    found = _LANGUAGE.search(" ".join(classes.split()))
    return found[1] if found else ""
