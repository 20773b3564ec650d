"""The text that a reader sees, in the spirit of the DOM's `innerText`.

Joining text nodes glues `<li>12<li>34` into 1234, and putting spaces between them splits
`<b>S</b>oup`. So the text is made in three steps, shown here with | for the edge of a block:

    1. Join it, with a mark at each block, cell and <br>.   "| 12  ||34 |"
    2. Collapse its white space, all in one go.             "| 12 ||34 |"
    3. Cut it at the marks, and drop the empty parts.       "12", a new line, "34"

Which elements show, and how, is decided in display.py.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Optional

from .display import (
    BLOCKS,
    CELLS,
    NAMES_WITH_RULES,
    NEVER_SHOWN,
    PLAIN,
    PREFORMATTED,
    Style,
    layout_of,
    may_be_styled,
)
from .leaves import Leaf

if TYPE_CHECKING:
    from .nodes import Element, Node

# A mark is a letter after a NUL. The parser lets no NUL into a tree, so no page can forge one.
_BLOCK_EDGE, _CELL_EDGE = "\0b", "\0c"
_KEPT_BREAK, _KEPT_SPACE, _KEPT_TAB = "\0r", "\0s", "\0t"
_MARK_OF = {**dict.fromkeys(BLOCKS, _BLOCK_EDGE), **dict.fromkeys(CELLS, _CELL_EDGE), "br": _KEPT_BREAK}

# Gives the text to use for an element, "" to leave it out, or None to read it as usual.
Override = Callable[["Element"], Optional[str]]
_MAY_BE_OVERRIDDEN = frozenset("sup td th select input img".split())
_RULED_OR_OVERRIDDEN = NAMES_WITH_RULES | _MAY_BE_OVERRIDDEN


def collapse(text: str) -> str:
    """Trim, and make each run of white space or no-break spaces one space. Soft hyphens go."""
    if text.isascii() or text.isprintable():  # a printable text has only plain spaces
        return " ".join(text.split())
    text = text.replace("\xad", "").replace("\xa0", " ").replace("\u202f", " ").replace("\u2007", " ")
    # str.split() would also take the ideographic and typographic spaces, which are content.
    words = text.encode("utf-8", "surrogatepass").split()
    return b" ".join(words).decode("utf-8", "surrogatepass").strip()


def visible_text(root: Node, override: Override | None = None) -> str:
    """Return what a reader sees of a node. `override` is asked about each of `_MAY_BE_OVERRIDDEN`."""
    nodes = root.nodes
    if len(nodes) == 1 and type(only := nodes[0]) is str and not _may_have_style(root):
        return collapse(only)  # as in most cells and links: there is nothing to mark
    pieces = _xml_pieces(root) if root.document.is_xml else _html_pieces(root, override)
    text = collapse("".join(pieces))
    return _marks_to_separators(text) if "\0" in text else text


def _may_have_style(root: Any) -> bool:
    has_attrs = root is not root.document and root.raw_attrs
    return root.name in PREFORMATTED or bool(has_attrs and may_be_styled(root))


def _html_pieces(root: Any, override: Override | None) -> list[str]:
    """Return the text that shows, in order, with each element's mark before and after its contents."""
    contents, style = root.nodes, PLAIN
    if root.name in NAMES_WITH_RULES or _may_have_style(root):
        contents, style, _ = layout_of(root, PLAIN, "", None) or ([], PLAIN, False)
    special_names = _RULED_OR_OVERRIDDEN if override else NAMES_WITH_RULES
    pieces = [" "]  # never empty, so that there is always a last character
    # For each open element: the nodes still to read in it, their style, and the mark that ends it.
    stack = [(iter(contents), style, "")]
    while stack:
        remaining, style, end_mark = stack[-1]
        for node in remaining:
            if type(node) is str:
                pieces.append(node if style is PLAIN else _styled(node, style))
                continue

            name = node.name
            if name in special_names or (node.raw_attrs and may_be_styled(node)):
                contents, inner_style, mark = _read_special(node, style, pieces, remaining, override)
            else:
                contents, inner_style, mark = node.nodes, style, _MARK_OF.get(name, "")

            if not contents:  # the mark comes just once, so that a <br> is one line break
                pieces.append(mark)
            elif len(contents) == 1 and inner_style is PLAIN and type(contents[0]) is str:
                pieces.append(f"{mark}{contents[0]}{mark}")  # the commonest case needs no stack
            else:
                pieces.append(mark)
                stack.append((iter(contents), inner_style, mark))
                break  # go into this element; its parent's loop resumes afterwards
        else:
            pieces.append(end_mark)
            stack.pop()
    return pieces


def _read_special(
    node: Any, style: Style, pieces: list[str], siblings: Iterator[Any], override: Override | None
) -> tuple[list[Any], Style, str]:
    """Return the contents, their style and the mark of a node that may be hidden, styled or overridden."""
    name = node.name
    if name in NEVER_SHOWN:
        return [], style, ""
    contents, mark = node.nodes, _MARK_OF.get(name, "")
    if name in NAMES_WITH_RULES or may_be_styled(node):
        layout = layout_of(node, style, _last_character(pieces), siblings)
        if layout is None:
            return [], style, ""
        contents, style, is_block = layout
        if is_block and not mark:
            mark = _BLOCK_EDGE
    if override and name in _MAY_BE_OVERRIDDEN and (text := override(node)) is not None:
        return [text], style._replace(keeps="all", script=""), mark
    return contents, style, mark


def _last_character(pieces: list[str]) -> str:
    while not pieces[-1]:  # an inline element's mark, or invisible text
        pieces.pop()
    return pieces[-1][-1]


def _xml_pieces(root: Node) -> Iterator[str]:
    """XML has no blocks, so children get a line each unless they stand in running text."""
    pending: list[Any] = [root]
    while pending:
        node = pending.pop()
        if type(node) is str:
            yield node
        elif not isinstance(node, Leaf):
            has_text = any(type(child) is str and child.strip() for child in node.nodes)
            for child in reversed(node.nodes):
                pending += [child, "" if has_text else _BLOCK_EDGE]


def _styled(text: str, style: Style) -> str:
    """Return what shows of some text. White space that is kept becomes marks, so that it is not collapsed."""
    text = style.shown(text)
    if style.keeps:
        text = text.replace("\n", _KEPT_BREAK)
    if style.keeps == "all":
        text = text.replace("\t", _KEPT_TAB).replace(" ", _KEPT_SPACE).replace("\xa0", _KEPT_SPACE)
    return text


def _marks_to_separators(text: str) -> str:
    """Make a line of each block that has any text, with a tab between its cells."""
    lines = []
    for block in filter(None, text.replace(" \0", "\0").split(_BLOCK_EDGE)):  # no space shows before a mark
        if "\0" in block:
            cells = map(_with_kept_space, filter(None, block.split(_CELL_EDGE)))
            lines.append("\t".join(filter(None, cells)))
        else:
            lines.append(block.lstrip(" "))
    return "\n".join(filter(None, lines))


def _with_kept_space(text: str) -> str:
    """Put back the white space that was kept. The edge of a block or cell swallows all but an indent."""
    text = text.lstrip(" ")
    if "\0" not in text:
        return text
    for mark, space in ((_KEPT_BREAK, "\n"), (_KEPT_TAB, "\t"), (_KEPT_SPACE, " ")):
        text = text.replace(mark + " ", mark).replace(mark, space)
    first_word = len(text) - len(text.lstrip("\n\t "))
    first_line = text.rfind("\n", 0, first_word) + 1
    return text[first_line:].rstrip("\n\t ")
