"""The text that a reader sees, in the spirit of the DOM's `innerText`.

Joining text nodes glues `<li>12<li>34` into 1234, and putting spaces between them splits
`<b>S</b>oup`. So the text is joined with a mark at each block, cell and <br>; its white space is
collapsed in one go; and each run of marks then becomes one separator.
Style sheets are not read: an element is hidden only by its name or its own attributes.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Optional

from .leaves import Leaf

if TYPE_CHECKING:
    from .nodes import Element, Node

# https://html.spec.whatwg.org/multipage/rendering.html#non-replaced-elements
BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li
    listing main menu nav ol optgroup option p plaintext pre search section summary table tbody
    text textarea tfoot thead tr ul xmp""".split()
)
PREFORMATTED = frozenset("pre listing plaintext xmp textarea script style".split())
NOT_SHOWN = frozenset(
    """head title script style template iframe noembed noframes datalist rp audio video
    selectedcontent""".split()
)
_NOT_SHOWN_IN_SVG = frozenset("desc metadata defs annotation annotation-xml".split())
_DISPLAY = re.compile(r"(?:^|;)\s*display\s*:\s*([\w-]+)\s*(!\s*important)?", re.IGNORECASE)
_MAY_NOT_SHOW = NOT_SHOWN | _NOT_SHOWN_IN_SVG | {Leaf.name}
# A mark is a NUL, which no tree holds, and a letter: the edge of a block or a cell, or a line
# break, space or tab that must be kept.
_MARK_OF = {**dict.fromkeys(BLOCKS, "\0b"), "td": "\0c", "th": "\0c", "br": "\0r"}
_MARKS = re.compile("(\0.(?:\0.)* ?)")

# Gives the text to use for an element, "" to leave it out, or None to read it as usual.
Override = Callable[["Element"], Optional[str]]


def collapse(text: str) -> str:
    """Trim, and make each run of white space or no-break spaces one space."""
    if text.isascii():
        return " ".join(text.split())
    # str.split() would also take the ideographic and typographic spaces, which are content.
    for space in "\n\t\r\f\xa0\u202f\u2007":
        text = text.replace(space, " ")
    return " ".join(filter(None, text.split(" "))).strip()


def is_hidden(element: Element) -> bool:
    return _display(element) == "none"


def _display(element: Element) -> str:
    """The `display` that an element's own attributes give it, or ""."""
    raw = element.raw_attrs
    if isinstance(raw, str) and "hidden" not in (raw := raw.lower()) and "display" not in raw:
        return ""  # decided without splitting the attributes
    attrs = element.attrs
    declared: list[tuple[str, str]] = _DISPLAY.findall(attrs.get("style", ""))
    if declared:  # the last declaration wins, unless an earlier one is !important
        return max(reversed(declared), key=lambda found: bool(found[1]))[0].lower()
    return "" if attrs.get("hidden", "until-found") == "until-found" else "none"


def is_shown(element: Element) -> bool:
    if element.name == Leaf.name:
        return False
    if element.namespace == "xml":
        return True
    if element.namespace != "html" and element.name in _NOT_SHOWN_IN_SVG:
        return False
    return element.name not in NOT_SHOWN and not (element.raw_attrs and is_hidden(element))


def visible_text(root: Node, override: Override | None = None) -> str:
    """`override` is asked about each <sup> and cell."""
    nodes = root.nodes
    if len(nodes) == 1 and type(text := nodes[0]) is str and root.name not in PREFORMATTED:
        return collapse(text)
    if root.name == "template":
        nodes = getattr(root, "content", root).nodes
    is_xml = root.document.is_xml
    marked = collapse("".join(_xml_pieces(root) if is_xml else _html_pieces(root.name, nodes, override)))
    if "\0" not in marked:
        return marked
    parts = _MARKS.split(marked.replace(" \0", "\0"))
    indent = "" if parts[0] else _white_space("\0b" + parts[1]).lstrip("\n")
    parts[1::2] = map(_white_space, parts[1::2])
    if not parts[-1]:
        del parts[-2:]
    return "".join(parts if parts[0] else [indent, *parts[2:]] if parts[2:] else ())


def _html_pieces(name: str, nodes: list[Any], override: Override | None) -> list[str]:
    pieces: list[str] = []
    add = pieces.append
    in_pre = name in PREFORMATTED
    stack = [(iter(nodes), "", in_pre)]  # what is left of each open element, and its closing mark
    while stack:
        remaining, closing, in_pre = stack[-1]
        for node in remaining:
            if type(node) is str:
                add(_protected(node) if in_pre else node)
                continue
            name = node.name
            if name in _MAY_NOT_SHOW and not is_shown(node):
                continue
            mark = _MARK_OF.get(name, "")
            if node.raw_attrs and (display := _display(node)):
                if display == "none":
                    continue
                mark = mark or "\0b" * (display in ("block", "flex", "grid", "list-item", "table"))
            if mark:
                add(mark)
            inner = node.nodes
            if override and name in ("sup", "td", "th") and (known := override(node)) is not None:
                add(_protected(known) + mark)
            elif len(inner) == 1 and type(inner[0]) is str and not in_pre and name not in PREFORMATTED:
                add(inner[0] + mark)
            elif inner:
                stack.append((iter(inner), mark, in_pre or name in PREFORMATTED))
                break
        else:
            stack.pop()
            add(closing)
    return pieces


def _xml_pieces(root: Node) -> Iterator[str]:
    """XML has no blocks, so children get a line each unless they stand in running text."""
    pending: list[Any] = [root]
    while pending:
        node = pending.pop()
        if type(node) is str:
            yield node
        elif not isinstance(node, Leaf):
            mark = "" if any(type(child) is str and child.strip() for child in node.nodes) else "\0b"
            pending += [one for child in reversed(node.nodes) for one in (child, mark)]


def _protected(text: str) -> str:
    """White space as marks, so that it is not collapsed."""
    return text.replace("\n", "\0r").replace(" ", "\0s").replace("\xa0", "\0s").replace("\t", "\0t")


@lru_cache(maxsize=1024)
def _white_space(marks: str) -> str:
    """What a run of marks stands for. The edge of a block or cell swallows all but an indent."""
    letters = marks.replace("\0", "").replace(" ", "")
    edge = "\n" if "b" in letters else "\t" if "c" in letters else ""
    kept = re.split("[bcr]", letters)[-1] if edge else letters
    return edge + kept.replace("r", "\n").replace("s", " ").replace("t", "\t")
