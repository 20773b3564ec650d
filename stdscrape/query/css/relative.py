"""Selectors that begin with a combinator, such as `> td` or `~ dd`: they lead on from an element."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from ...tree.nodes import Document, Element
from ..skipping import passing
from ..xpath.axes import AXES, in_document_order
from .compiler import parse_selector
from .matcher import RIGHT_OF, Step


def relative_finder(
    selector: str, document: Document, wanted: Callable[[Element], object], most: int | None
) -> Callable[[Element], list[Element]]:
    """A search to make from many elements of a page. It gives the `wanted` elements that one
    leads to, in document order: at least the first `most`, or all."""
    routes = [_legs(steps) for steps in parse_selector(selector, document.is_xml, document.quirks, True)]
    names_scope = ":scope" in selector.lower()  # then no two elements search alike
    notes: dict[int, dict[Any, Any]] = {}  # for each leg, by its place in the selector

    def along(leg: list[Step], start: Element, scope: Element, is_last: bool) -> Iterator[Element]:
        def reach(elements: list[Element]) -> Iterator[Element]:
            found = leg[0].narrow(elements, scope)
            for step in leg[1:]:
                found = step.narrow(RIGHT_OF[step.combinator](found), scope)
            return (end for end in in_document_order(found) if not is_last or wanted(end))

        if leg[0].combinator != "~":
            return reach(RIGHT_OF[leg[0].combinator]([start]))
        known = {} if names_scope else notes.setdefault(leg[0].places[0], {})
        siblings = passing(_later(start), _later, lambda sibling: any(reach([sibling])), known)
        return (end for sibling in siblings for end in reach([sibling]))

    def find(scope: Element) -> list[Element]:
        found: set[Element] = set()
        for legs in routes:
            ends = iter([scope])
            for leg in legs:
                if start := next(ends, None):  # what comes after a later sibling comes after this one too
                    ends = along(leg, start, scope, leg is legs[-1])
            found.update(islice(ends, most))
        return in_document_order(found)

    return find


def _legs(steps: list[Step]) -> list[list[Step]]:
    """The steps, cut before each `~` that searches the first element's own siblings."""
    legs: list[list[Step]] = []
    is_inside = False
    for step in steps:
        is_inside = is_inside or step.combinator in " >"
        if not legs or (step.combinator == "~" and not is_inside):
            legs.append([])
        legs[-1].append(step)
    return legs


def _later(element: Element) -> Iterable[Any]:
    return AXES["following-sibling"](element, True)
