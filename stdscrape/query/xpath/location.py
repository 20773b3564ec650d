"""A whole location path, such as `../h2/text()`.

One path is often asked of many nodes: as a predicate, or as a field of each row. Where it leads
out of its node it meets the same nodes again, so what it found there is cached in `variables`.
https://www.w3.org/TR/1999/REC-xpath-19991116/#location-paths
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..skipping import passing
from .axes import AXES, BEYOND, XNode, in_document_order, is_ancestor, parent_of, root_of
from .steps import PathStep, Variables

_FEW = 32  # from more nodes than this, it is quicker to go on from them all at once


def take_steps(steps: list[PathStep], nodes: list[XNode], variables: Variables) -> list[XNode]:
    for step in steps:
        nodes = step.from_nodes(nodes, variables)
    return nodes


class RelativePath:
    """A path that starts at the context node."""

    def __init__(self, steps: list[PathStep]) -> None:
        if len(steps) > 1 and (steps[0].axis, steps[0].test, steps[0].predicates) == ("self", "node()", []):
            steps = steps[1:]
        self.steps = steps
        # `../../h2` is split into `outward` steps, `../..`, and the `rest`. Many nodes lead out to the
        # same place, so the result of the rest is cached for each such place.
        goes_out = [step.axis in BEYOND for step in steps]
        splits = (end for end in range(1, len(steps)) if goes_out[end - 1] and not goes_out[end])
        end = next(splits, len(steps))
        self.outward, self.rest = steps[:end], steps[end:]
        # Siblings hold no nodes in common, so each can be searched in turn however deep.
        last = self.outward[-1]
        inward = ("self", "attribute", "child", *(["descendant"] if last.axis.endswith("sibling") else []))
        is_sideways = last.axis.startswith(("following", "preceding")) and not last.is_positional
        self.can_stop_early = is_sideways and all(step.axis in inward for step in self.rest)

    def run(self, node: XNode, position: int, size: int, variables: Variables) -> list[XNode]:
        nodes = take_steps(self.outward, [node], variables)
        if not self.rest or len(nodes) > _FEW:
            return take_steps(self.rest, nodes, variables)
        ends = [self._rest_from(start, variables) for start in nodes]
        return ends[0] if len(ends) == 1 else in_document_order({end: None for some in ends for end in some})

    def exists(self, node: XNode, position: int, size: int, variables: Variables) -> bool:
        if len(self.steps) == 1:
            return any(self.steps[0].from_node(node, variables))
        return bool(self.opening(node, variables, bool))

    def opening(self, node: XNode, variables: Variables, wanted: Callable[[Any], object]) -> list[XNode]:
        """Return enough of the path's nodes to hold the first that is wanted, if any is.
        `following-sibling::dd` has thousands, but a field or `string()` uses one."""
        starts = take_steps(self.outward[:-1], [node], variables) if self.can_stop_early else []
        if len(starts) != 1:
            return self.run(node, 1, 1, variables)
        step = self.outward[-1]
        found = self._first_sideways(starts[0], variables, wanted)
        if found is None or not self.rest or step.axis.endswith("sibling"):
            return [] if found is None else self._rest_from(found, variables)
        if (self, "within", found) not in variables:  # a match inside this one may give an earlier node
            within = AXES["descendant-or-self"](found, step.elements_only)
            matches = [inner for inner in within if step.accepts(inner, variables)]
            variables[self, "within", found] = take_steps(self.rest, matches, variables)
        ends: list[XNode] = variables[self, "within", found]
        return ends

    def _first_sideways(
        self, start: XNode, variables: Variables, wanted: Callable[[Any], object]
    ) -> XNode | None:
        """Return the first node of the sideways step, in document order, that leads to a wanted one."""
        step = self.outward[-1]

        def leads_there(node: XNode) -> bool:
            return step.accepts(node, variables) and any(map(wanted, self._rest_from(node, variables)))

        if step.axis.startswith("following"):
            nodes = AXES[step.axis](start, step.elements_only)
        elif step.axis == "preceding":  # the first is the farthest, so come from the other end
            nodes = AXES["descendant"](root_of(start), False)
        else:
            has_siblings = any(AXES[step.axis](start, False))
            nodes = AXES["child"](parent_of(start) or start, False) if has_siblings else ()
        beyond = BEYOND[step.axis.replace("preceding", "following")]
        cache = variables.setdefault((self, "cache", wanted), {})
        for found in passing(nodes, lambda node: beyond(node, step.elements_only), leads_there, cache):
            if step.axis.startswith("following"):
                return found
            if not is_ancestor(found, start):
                return None if in_document_order([start, found])[0] == start else found
        return None

    def _rest_from(self, node: XNode, variables: Variables) -> list[XNode]:
        if (self, node) not in variables:
            variables[self, node] = take_steps(self.rest, [node], variables)
        ends: list[XNode] = variables[self, node]
        return ends
