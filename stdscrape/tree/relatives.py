"""Move from many elements to all their relatives at once.

Asking each of 100,000 siblings for those before it takes quadratic time. Asked of the whole
set, every element is visited once. CSS combinators are built on this.
Each function gives every relative once, in no promised order unless it says so.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from .nodes import Element, Node, with_attribute

_Value = TypeVar("_Value")


def self_and_descendants(root: Node, names: tuple[str, ...]) -> list[Element]:
    """Return the elements with these names, in document order, including the root if it is one."""
    inside = [element for element in root.descendants() if element.name in names]
    return [root, *inside] if isinstance(root, Element) and root.name in names else inside


def elements_by_id(root: Node) -> dict[str, Element]:
    """Map each id to its element. Of two elements with one id, the first counts."""
    return {element["id"]: element for element in reversed(with_attribute(root.descendants(), "id"))}


def parents_of(elements: Iterable[Element]) -> list[Element]:
    return [node for node in {element.parent: None for element in elements} if type(node) is Element]


def ancestors_of(elements: Iterable[Element]) -> list[Element]:
    """Return all the elements' ancestors, each after its own ancestors."""
    found: dict[Element, None] = {}
    for element in elements:
        node = element.parent
        if node not in found:
            path = []
            while type(node) is Element and node not in found:
                path.append(node)
                node = node.parent
            for node in reversed(path):
                found[node] = None
    return list(found)


def children_of(nodes: Iterable[Node]) -> list[Element]:
    return [child for node in nodes for child in node.nodes if type(child) is Element]


def descendants_of(nodes: Iterable[Node]) -> list[Element]:
    found: dict[Element, None] = {}
    level = children_of(nodes)
    while level := [element for element in level if element not in found]:
        found.update(dict.fromkeys(level))
        level = children_of(level)
    return list(found)


def previous_of(elements: Iterable[Element]) -> list[Element]:
    return [sibling for element in elements if (sibling := element.previous_sibling)]


def next_of(elements: Iterable[Element]) -> list[Element]:
    return [sibling for element in elements if (sibling := element.next_sibling)]


def earlier_of(elements: Iterable[Element]) -> list[Element]:
    return _all_siblings(elements, -1)


def later_of(elements: Iterable[Element]) -> list[Element]:
    return _all_siblings(elements, 1)


def _all_siblings(elements: Iterable[Element], step: int) -> list[Element]:
    found: dict[Element, None] = {}
    for element in elements:
        sibling = element._sibling(step)
        while sibling and sibling not in found:  # all beyond a known one are known too
            found[sibling] = None
            sibling = sibling._sibling(step)
    return list(found)


def inherited(
    elements: list[Element], own: Callable[[Element], _Value | None]
) -> dict[Node | None, _Value | None]:
    """Map each element to `own(element)` or, if that is None, to the value of its nearest ancestor."""
    values: dict[Node | None, _Value | None] = {}
    for element in ancestors_of(elements) + elements:
        value = own(element)
        values[element] = values.get(element.parent) if value is None else value
    return values
