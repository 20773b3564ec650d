"""<selectedcontent>, the one element that the parser fills with a copy of another.

https://html.spec.whatwg.org/multipage/form-elements.html#the-selectedcontent-element
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..tree.controls import options_of, selected_options
from ..tree.nodes import Element, Node

if TYPE_CHECKING:
    from .builder import TreeBuilder


def fill_selectedcontent(builder: TreeBuilder) -> None:
    """Copy the contents of each <select>'s chosen <option> into its <selectedcontent>."""
    for select in Node.descendants(builder.document):  # not cached: the tree is yet to change
        if select.name == "select" and "multiple" not in select:
            inside = select.descendants()
            builder.count_repairs(len(inside))
            target = next((inner for inner in inside if inner.name == "selectedcontent"), None)
            chosen = selected_options(select, options_of(select))
            if target and chosen and all(outer.name != "option" for outer in target.ancestors()):
                _copy_contents(chosen[0], target)


def _copy_contents(source: Element, target: Element) -> None:
    pending = [(source, target)]
    while pending:
        source, target = pending.pop()
        target.nodes = list(source.nodes)
        for index, node in enumerate(target.nodes):
            if isinstance(node, Element):
                copy = target.nodes[index] = Element(node.name, dict(node.attrs), target)
                copy.namespace = node.namespace
                if hasattr(node, "content"):
                    copy.content = node.content
                pending.append((node, copy))
