"""The state of tree construction, and the steps that the insertion modes share.

https://html.spec.whatwg.org/multipage/parsing.html#creating-and-inserting-nodes
"""

from __future__ import annotations

from itertools import groupby
from typing import Any

from ..encoding.markup import unescape
from ..errors import LimitError
from ..limits import MAX_DEPTH
from ..tree.leaves import Comment
from ..tree.nodes import Document, Element, Node
from .doctype import read_doctype
from .formatting import ActiveFormatting
from .modes import (
    AFTER_AFTER_BODY,
    AFTER_AFTER_FRAMESET,
    AFTER_BODY,
    AFTER_HEAD,
    BEFORE_HEAD,
    BEFORE_HTML,
    IN_BODY,
    IN_CAPTION,
    IN_CELL,
    IN_COLUMN_GROUP,
    IN_FRAMESET,
    IN_HEAD,
    IN_HEAD_NOSCRIPT,
    IN_ROW,
    IN_TABLE,
    IN_TABLE_BODY,
    IN_TEMPLATE,
    INITIAL,
    Attrs,
    Mode,
)
from .stack import OpenElements

TABLE_FRAME = frozenset("table tbody tfoot thead tr".split())  # these hold no content directly
_BEFORE_THE_BODY = (INITIAL, BEFORE_HTML, BEFORE_HEAD, IN_HEAD, IN_HEAD_NOSCRIPT, AFTER_HEAD)
_MODE_INSIDE = {
    **dict.fromkeys(["td", "th"], IN_CELL),
    **dict.fromkeys(["tbody", "thead", "tfoot"], IN_TABLE_BODY),
    "tr": IN_ROW,
    "caption": IN_CAPTION,
    "colgroup": IN_COLUMN_GROUP,
    "table": IN_TABLE,
    "template": IN_TEMPLATE,
    "head": IN_HEAD,
    "body": IN_BODY,
    "frameset": IN_FRAMESET,
    "html": AFTER_HEAD,
}


class TreeBuilder(OpenElements):
    """Takes tokens and builds the tree that a browser would."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.mode = INITIAL
        self.foreign: Mode | None = None  # has the first say while SVG or MathML is open
        self.template_modes: list[Mode] = []
        self.formatting = ActiveFormatting()
        self.outer_formatting: list[ActiveFormatting | None] = []  # the entries before each marker
        self.head: Element | None = None
        self.form: Element | None = None
        self.context: Element | None = None  # the element that a fragment is parsed inside
        self.frameset_ok = True  # nothing is shown yet, so a <frameset> may still replace the body
        self.fostering = False
        self.self_closing = False  # whether the current start tag ends in "/>"
        self.awaiting = ""  # an element whose contents the tokenizer must read in its own way
        self.elements: list[Element] = []  # in document order, unless a repair has moved one
        self.is_in_order = True
        # Work left for `finish`:
        self.templates: list[Element] = []
        self.foreign_roots: dict[Element, Element] = {}  # each one's outermost <svg> or <math>
        self.split_text: set[Node] = set()  # parents with text in adjacent pieces

    # Tokens

    def start_tag(self, name: str, attrs: Attrs, self_closing: bool = False) -> None:
        self.self_closing = self_closing
        (self.foreign or self.mode).start_tag(self, name, attrs)

    def end_tag(self, name: str) -> None:
        (self.foreign or self.mode).end_tag(self, name)

    def text(self, text: str) -> None:
        (self.foreign or self.mode).text(self, text)

    def raw_contents(self, name: str, text: str) -> None:
        """All the text of a <script>, <title> or the like, which also ends that element."""
        if text:
            text = unescape(text) if name in ("title", "textarea") else text
            self.stack[-1].nodes.append(text.replace("\0", "\ufffd"))
        if len(self.stack) > 1:
            self.pop()

    def comment(self, data: str) -> None:
        parent: Node
        if self.in_foreign_element():
            parent = self.stack[-1]
        elif not self.stack or self.mode in (AFTER_AFTER_BODY, AFTER_AFTER_FRAMESET):
            parent = self.document
        else:
            parent = self.stack[0 if self.mode is AFTER_BODY else -1]
        parent.nodes.append(Comment(data.replace("\0", "\ufffd")))

    def doctype(self, source: str) -> None:
        if self.mode is INITIAL:
            doctype, self.document.quirks = read_doctype(source.replace("\0", "\ufffd"))
            self.document.nodes.append(doctype)
            self.mode = BEFORE_HTML

    def finish(self) -> Document:
        """The end of the input: close what is open, and add what a page must have."""
        while self.depths["template"]:
            IN_HEAD.end_tag(self, "template")
        if self.mode in _BEFORE_THE_BODY:
            self.mode.start_tag(self, "body", "")
        for parent in self.split_text:
            _join_text(parent)
        for element in self.foreign_roots:
            element.name = element.name.partition(" ")[2]
        for template in reversed(self.templates):
            _set_aside(template)
        if "selectedcontent" in self.depths:
            from .selectedcontent import fill_selectedcontent

            fill_selectedcontent(self)
        elif self.is_in_order and not self.templates and not self.context:
            self.document.elements = self.elements  # saves the first query a walk
        return self.document

    # Inserting nodes

    def insert(self, name: str, attrs: Attrs = "") -> Element:
        """Add an element where the next node belongs, and open it."""
        stack = self.stack
        parent, depth = stack[-1], len(stack)
        element = Element(name, attrs, parent, depth)
        if self.fostering:
            self.attach(element, parent)
        else:
            parent.nodes.append(element)
            self.elements.append(element)
        if depth > MAX_DEPTH:
            raise LimitError(f"the page nests its elements more than {MAX_DEPTH:,} deep")
        self.depths[name].append(depth)
        stack.append(element)
        return element

    def insert_void(self, name: str, attrs: Attrs = "") -> None:
        """Add an element that has no contents, such as <br>."""
        self.attach(Element(name, attrs, self.document), self.stack[-1])

    def insert_raw(self, name: str, attrs: Attrs) -> None:
        """Add an element whose contents the tokenizer reads in its own way."""
        self.insert(name, attrs)
        self.awaiting = name

    def insert_text(self, text: str) -> None:
        parent = self.stack[-1]
        if self.fostering and parent.name in TABLE_FRAME:
            self.foster(text)
        else:
            if parent.nodes and type(parent.nodes[-1]) is str:
                self.split_text.add(parent)  # joined once at the end; `+=` would be quadratic
            parent.nodes.append(text)

    def attach(self, element: Element, parent: Element) -> None:
        if self.fostering and parent.name in TABLE_FRAME:
            self.foster(element)
        else:
            element.parent = parent
            parent.nodes.append(element)
            self.elements.append(element)

    def foster(self, node: str | Element) -> None:
        """ "Foster parenting": content that stands in a table but in no cell goes before it."""
        holder = self.stack[max(self.innermost(("table", "template")), 0)]
        parent: Node = holder
        index = len(holder.nodes)
        if holder.name == "table" and holder.parent is not None:
            parent, index = holder.parent, _index_from_end(holder.parent, holder)
        parent.nodes.insert(index, node)
        if isinstance(node, str):
            self.split_text.add(parent)
        else:
            node.parent = parent
            self.is_in_order = False

    def detach(self, element: Element) -> None:
        self.is_in_order = False
        parent = element.parent
        if parent is not None and parent is not self.document:
            del parent.nodes[_index_from_end(parent, element)]

    # Other shared steps

    def open_html(self, attrs: Attrs) -> None:
        root = Element("html", attrs, self.document)
        self.document.nodes.append(root)
        self.elements.append(root)
        self.splice(0, 0, [root])

    def join_form(self, control: Element) -> None:
        """A control belongs to the last <form> with no end tag yet, even if it lies outside."""
        if self.form and not self.is_open(self.form):
            self.document.form_owners[control] = self.form

    def push_marker(self) -> None:
        """Formatting that was cut off outside a cell or an object is not reopened inside it."""
        if self.formatting:
            self.outer_formatting.append(self.formatting)
            self.formatting = ActiveFormatting()
        else:  # as with most cells: the empty list can serve again
            self.outer_formatting.append(None)

    def pop_marker(self) -> None:
        outer = self.outer_formatting.pop()
        if outer or self.formatting:
            self.formatting = outer or ActiveFormatting()

    def adjusted_current(self) -> Element:
        return self.context if self.context and len(self.stack) == 1 else self.stack[-1]

    def in_foreign_element(self) -> bool:
        return self.foreign is not None and " " in self.adjusted_current().name

    def reset_mode(self) -> None:
        """The standard's "reset the insertion mode appropriately"."""
        name = self.stack[self.innermost(_MODE_INSIDE)].name
        if name == "html" and self.context:
            name = "body" if self.context.name in ("td", "th", "head") else self.context.name
        if name == "template":
            self.mode = self.template_modes[-1]
        elif name == "html" and self.head is None:
            self.mode = BEFORE_HEAD
        else:
            self.mode = _MODE_INSIDE.get(name, IN_BODY)


def _index_from_end(parent: Node, child: Element) -> int:
    """An open element is at or near the end of its parent."""
    index = len(parent.nodes) - 1
    while parent.nodes[index] is not child:
        index -= 1
    return index


def _join_text(parent: Node) -> None:
    nodes, parent.nodes = parent.nodes, []
    for kind, group in groupby(nodes, type):
        run: list[Any] = list(group)
        parent.nodes += ["".join(run)] if kind is str else run


def _set_aside(template: Element) -> None:
    """Move a template's contents to a document of their own, where queries do not look."""
    content = template.content = Document(template.document.url, template.document.encoding)
    for element in template.descendants():
        element.document = content
    for child in template.children:
        child.parent = content
    content.nodes, template.nodes = template.nodes, []
