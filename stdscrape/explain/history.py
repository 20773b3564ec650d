"""The growing tree as a list of small changes, from which the tree at any step can be rebuilt.

A copy of the tree for each token would be quadratic. But the parser works at the end of each
list of children, so a change is only "keep this many, then add these".
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Union

from ..errors import brief
from ..tree.leaves import Leaf
from ..tree.nodes import Element, Node

Child = Union[str, Element, Leaf]


class Change(NamedTuple):
    """One change to a list: keep its first `keep` items, and then append `added`."""

    part: str  # a node's "children" or its "tag", or the document's "stack"
    node: Node
    keep: int
    added: list[Child]


class History:
    """Compares lists with how they last were, and gathers the `changes`."""

    def __init__(self) -> None:
        self.lists: dict[tuple[str, Node], list[Child]] = {}
        self.changes: list[Change] = []

    def compare(self, part: str, node: Node, now: Sequence[Child], at_most: int | None = None) -> list[Child]:
        """Note a change at the end of a list, keeping `at_most` old items, and return what was added."""
        before = self.lists.setdefault((part, node), [])
        keep = min(len(before), len(now), len(now) if at_most is None else at_most)
        while keep and before[keep - 1] is not now[keep - 1]:
            keep -= 1
        added = list(now[keep:])
        if added or keep < len(before):
            before[keep:] = added
            self.changes.append(Change(part, node, keep, added))
        return added

    def look_at(self, node: Node | None, at_most: int | None = None) -> None:
        """Note a node's children, and all inside those that are new."""
        pending = [node] if node is not None else []
        while pending:
            node = pending.pop()
            for child in self.compare("children", node, getattr(node, "content", node).nodes, at_most):
                if isinstance(child, Element) and ("tag", child) not in self.lists:
                    self.look_at_tag(child)
                    pending.append(child)

    def look_at_tag(self, element: Element) -> None:
        attrs = "".join(f" {name}={brief(value, 40)!r}" for name, value in element.attrs.items())
        tag = f"<{brief(plain_name(element) + attrs, 160)}>"
        if self.lists.get(("tag", element)) != [tag]:
            self.compare("tag", element, [tag])


def plain_name(element: Element) -> str:
    """Return an element's name without the namespace that it has while it is being parsed."""
    return element.name.rpartition(" ")[2]
