"""The text that a reader sees, in the spirit of the DOM's `innerText`.

Joining text nodes glues `<li>12<li>34` into 1234, and putting spaces between them splits
`<b>S</b>oup`. So inline text is gathered into runs, and only a block, a cell or a <br> ends one.
Style sheets are not read: an element is hidden only by its name or its own attributes.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Optional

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
_SEPARATORS = {**dict.fromkeys(BLOCKS, "\n"), "td": "\t", "th": "\t"}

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
    """Whether the element has `hidden`, or a style attribute that says `display: none`."""
    raw = element.raw_attrs
    if isinstance(raw, str) and "hidden" not in (raw := raw.lower()) and "none" not in raw:
        return False  # decided without splitting the attributes
    attrs = element.attrs
    shown = _DISPLAY.findall(attrs["style"]) if "style" in attrs else None
    if shown:  # the last declaration wins, unless an earlier one is !important
        return bool(max(reversed(shown), key=lambda found: bool(found[1]))[0].lower() == "none")
    return attrs.get("hidden", "until-found") != "until-found"


def is_shown(element: Element) -> bool:
    if element.namespace != "html":
        if element.namespace == "xml":
            return True
        if element.name in _NOT_SHOWN_IN_SVG:
            return False
    return element.name not in NOT_SHOWN and not (element.raw_attrs and is_hidden(element))


def visible_text(root: Node, override: Override | None = None) -> str:
    is_xml = root.document.is_xml
    preformatted = root.name in PREFORMATTED and not is_xml
    nodes = getattr(root, "content", root).nodes if root.name == "template" else root.nodes
    if len(nodes) == 1 and type(nodes[0]) is str and not preformatted:
        return collapse(nodes[0])

    text = _Lines()
    run = text.run
    # For each open element: what is left of it, what follows it, and how its text is treated.
    stack: list[tuple[Iterator[str | Element | Leaf], str, bool, bool]] = [
        (iter(nodes), "\n", preformatted, is_xml and _holds_fields(root))
    ]
    while stack:
        remaining, after, preformatted, holds_fields = stack[-1]
        for node in remaining:
            if isinstance(node, str):
                run.append(node)
            elif isinstance(node, Leaf) or not is_shown(node):
                continue
            elif node.name == "br":
                text.break_line(preformatted)
            else:
                gap = ("\n" if holds_fields else "") if is_xml else _SEPARATORS.get(node.name, "")
                if gap:
                    text.end_run(gap, preformatted)
                if override and (known := override(node)) is not None:
                    if known:
                        run.append(known)
                        text.end_run(gap, True)
                elif node.nodes:
                    keeps = preformatted or (node.name in PREFORMATTED and not is_xml)
                    stack.append((iter(node.nodes), gap, keeps, is_xml and _holds_fields(node)))
                    break
        else:
            stack.pop()
            if after:
                text.end_run(after, preformatted)
    return "".join(text.pieces)


def _holds_fields(node: Node) -> bool:
    """XML has no blocks, so children get a line each unless they stand in running text."""
    return not any(type(child) is str and child.strip() for child in node.nodes)


class _Lines:
    """Joins runs of text. Separators are held back until text follows, so none is doubled."""

    __slots__ = ("breaks", "gap", "pieces", "run")

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.run: list[str] = []
        self.gap = ""  # the widest boundary since the last text
        self.breaks = 0  # the <br> tags since then

    def end_run(self, gap: str, preformatted: bool) -> None:
        if self.run:
            text = "".join(self.run)
            self.run.clear()
            if preformatted:
                text = text.replace("\xa0", " ").rstrip().lstrip("\n")
            else:
                text = collapse(text)
            if text:
                if self.pieces:
                    self.pieces.append(self.gap or "\n" * self.breaks)
                self.pieces.append(text)
                self.gap, self.breaks = gap, 0
                return
        if gap and self.gap != "\n":
            self.gap = gap

    def break_line(self, preformatted: bool) -> None:
        if preformatted:
            self.run.append("\n")
        else:
            self.end_run("", False)
            self.breaks += 1
