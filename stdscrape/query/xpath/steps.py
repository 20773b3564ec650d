"""The steps of an XPath location path, such as `following-sibling::td[2]`.

The standard takes a step from each context node and merges the results, which makes `//a//b`
quadratic on a deep page. That is needed only if a predicate counts positions. Otherwise the
step is taken from all the nodes at once, and a walk stops where an earlier one has been.
https://www.w3.org/TR/1999/REC-xpath-19991116/#section-Location-Steps
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import chain, islice, takewhile
from typing import Any, NamedTuple

from ...encoding.markup import ascii_lower
from ...tree.nodes import Element
from ..skipping import passing
from .axes import AXES, BEYOND, XNode, in_document_order, is_ancestor, kind_of, name_of, parent_of

Variables = dict[Any, Any]  # by name; also what paths and steps have worked out so far
Evaluator = Callable[[XNode, int, int, Variables], Any]  # of a node, its position and the size


class Expression(NamedTuple):
    """A compiled expression, and what is known of it before it runs."""

    run: Evaluator
    type: str  # "nodes", "string", "number", "boolean", or "any" for a variable
    counts: bool = False  # it calls position() or last()
    is_local: bool = False  # its value depends on the context node
    searches: tuple[slice, ...] = ()  # where it has paths that begin with `//`, predicates aside
    constant: Any = None
    most: float | None = None  # for `position() < 3`: no node past this position can pass
    exists: Evaluator | None = None  # for a path: whether it finds anything, found out lazily
    opening: Callable[..., list[XNode]] | None = None  # and its first nodes: see RelativePath

    @property
    def is_positional(self) -> bool:
        """As a predicate, `[2]` means `[position() = 2]`."""
        return self.counts or self.type in ("number", "any")


class PathStep:
    """An axis, a node test and predicates. `test` is a name, "*" or a kind such as "text()"."""

    def __init__(
        self, axis: str, test: str, predicates: list[Expression], is_xml: bool, target: str = ""
    ) -> None:
        self.axis = axis
        self.test = test
        self.predicates = predicates
        self.is_xml = is_xml
        self.target = target  # of processing-instruction("target")
        self.names = {test} if is_xml else {test, ascii_lower(test)}
        self.is_positional = any(predicate.is_positional for predicate in predicates)
        # The predicates before any that counts: they ask the same of a node, wherever we came from.
        self.conditions = list(takewhile(lambda predicate: not predicate.is_positional, predicates))
        self.elements_only = not test.endswith("()")
        self.by_parent = False  # a descendant step that stands for `//` and a child step

    def from_node(self, node: XNode, variables: Variables) -> Iterable[XNode]:
        """Take the step from one node, and return the nodes nearest first."""
        if self.axis in BEYOND and (self.axis != "parent" or self.conditions):
            counting = self.predicates[len(self.conditions) :]
            return filter_nodes(self._outward(node, variables), counting, variables)
        if self.axis == "attribute" and len(self.names) == 1 and self.test[-1] not in "*)":
            has_it = type(node) is Element and self.test in node.attrs
            found: Iterable[XNode] = [(node, self.test)] if has_it else ()
        else:
            found = self._tested(AXES[self.axis](node, self.elements_only))
        return filter_nodes(found, self.predicates, variables) if self.predicates else found

    def from_nodes(self, nodes: list[XNode], variables: Variables) -> list[XNode]:
        """Take the step from a node-set, and return a node-set."""
        axis = self.axis
        if self.by_parent and self.is_positional:  # `//li[1]` is the first <li> of each parent
            candidates = list(self._tested(self._union_of_axis(nodes)))
            by_parent: dict[XNode | None, list[XNode]] = {}
            for node in candidates:
                by_parent.setdefault(parent_of(node), []).append(node)
            chosen = (filter_nodes(siblings, self.predicates, variables) for siblings in by_parent.values())
            kept = set(chain.from_iterable(chosen))
            return [node for node in candidates if node in kept]
        if len(nodes) == 1:
            found = list(self.from_node(nodes[0], variables))
            return found[::-1] if axis.startswith(("ancestor", "preceding")) else found
        if self.is_positional or axis in ("attribute", "namespace", "self", "child"):
            found = list({reached: None for node in nodes for reached in self.from_node(node, variables)})
        else:
            found = list(filter_nodes(self._tested(self._union_of_axis(nodes)), self.predicates, variables))
        return found if axis in ("attribute", "namespace", "self") else in_document_order(found)

    def accepts(self, node: XNode, variables: Variables) -> bool:
        """Tell whether a node passes the test and the conditions."""
        return any(filter_nodes(self._tested([node]), self.conditions, variables))

    def _outward(self, start: XNode, variables: Variables) -> Iterable[XNode]:
        """Return the accepted nodes on an axis, with a cache, as searches from other nodes overlap this
        one."""
        beyond = BEYOND[self.axis]
        walk = beyond if self.axis == "preceding" else AXES[self.axis]
        found = passing(
            walk(start, self.elements_only),
            lambda node: beyond(node, self.elements_only),
            lambda node: self.accepts(node, variables),
            variables.setdefault(self, {}),
        )
        return (node for node in found if not is_ancestor(node, start)) if self.axis == "preceding" else found

    def _union_of_axis(self, nodes: list[XNode]) -> Iterable[XNode]:
        """Return every node on the axis of any of these, once."""
        walk = AXES[self.axis]
        if len(nodes) == 1 or (nodes and self.axis == "preceding"):  # the last one's are all
            return walk(nodes[-1], self.elements_only)
        if nodes and self.axis == "following":  # and here, those of the one that ends first
            first = nodes[0]
            for node in nodes[1:]:
                if first not in AXES["ancestor"](node, True):
                    break
                first = node
            return walk(first, self.elements_only)
        seen: dict[XNode, None] = {}
        for node in nodes:
            for reached in walk(node, self.elements_only):
                if reached in seen:  # and so is all that lies beyond it
                    break
                seen[reached] = None
        return seen

    def _tested(self, nodes: Iterable[XNode]) -> Iterable[XNode]:
        test, names = self.test, self.names
        if test == "node()":
            return nodes
        if test.endswith("()"):
            nodes = (node for node in nodes if kind_of(node) == test[:-2])
            return (node for node in nodes if name_of(node) == self.target) if self.target else nodes
        if self.axis not in ("attribute", "namespace"):
            if not test.endswith("*"):
                return (node for node in nodes if type(node) is Element and node.name in names)
            nodes = (node for node in nodes if type(node) is Element)
        if test == "*":
            return nodes
        if test.endswith("*"):
            return (node for node in nodes if name_of(node).startswith(test[:-1]))
        return (node for node in nodes if name_of(node) in names)


def filter_nodes(
    nodes: Iterable[XNode], predicates: list[Expression], variables: Variables
) -> Iterable[XNode]:
    """Apply predicates, lazily where they allow it: `following::a[1]` stops at the first."""
    for predicate in predicates:
        nodes = _filter_by(nodes, predicate, variables)
    return nodes


def _filter_by(nodes: Iterable[XNode], predicate: Expression, variables: Variables) -> Iterable[XNode]:
    run, place = predicate.exists or predicate.run, predicate.constant
    if isinstance(place, float):
        is_valid = place.is_integer() and 1 <= place < 2**31
        return list(islice(nodes, int(place) - 1, int(place))) if is_valid else ()
    if not predicate.is_positional:
        return (node for node in nodes if run(node, 0, 0, variables))
    nodes = list(nodes if predicate.most is None else islice(nodes, int(min(predicate.most, 2**31 - 1))))
    values = (run(node, position, len(nodes), variables) for position, node in enumerate(nodes, 1))
    return [
        node
        for position, (node, value) in enumerate(zip(nodes, values), 1)
        if (value == position if isinstance(value, float) else value)
    ]
