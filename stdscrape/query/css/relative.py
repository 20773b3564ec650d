"""Selectors that begin with a combinator, such as `> td` or `~ dd`, which start at a given element."""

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
    """Make a search to run from many elements of a page. It returns the `wanted` elements that the selector
    leads to from one of them, in document order: at least the first `most`, or all."""
    alternatives = [
        _segments(steps) for steps in parse_selector(selector, document.is_xml, document.quirks, True)
    ]
    names_scope = ":scope" in selector.lower()  # then no two elements search alike
    caches: dict[int, dict[Any, Any]] = {}  # for each segment, by its place in the selector

    def follow(segment: list[Step], start: Element, scope: Element, is_last: bool) -> Iterator[Element]:
        def ends_from(elements: list[Element]) -> Iterator[Element]:
            found = segment[0].narrow(elements, scope)
            for step in segment[1:]:
                found = step.narrow(RIGHT_OF[step.combinator](found), scope)
            return (end for end in in_document_order(found) if not is_last or wanted(end))

        if segment[0].combinator != "~":
            return ends_from(RIGHT_OF[segment[0].combinator]([start]))
        cache = {} if names_scope else caches.setdefault(segment[0].places[0], {})
        siblings = passing(_later(start), _later, lambda sibling: any(ends_from([sibling])), cache)
        return (end for sibling in siblings for end in ends_from([sibling]))

    def find(scope: Element) -> list[Element]:
        found: set[Element] = set()
        for segments in alternatives:
            ends = iter([scope])
            for segment in segments:
                if start := next(ends, None):  # what comes after a later sibling comes after this one too
                    ends = follow(segment, start, scope, segment is segments[-1])
            found.update(islice(ends, most))
        return in_document_order(found)

    return find


def _segments(steps: list[Step]) -> list[list[Step]]:
    """Cut the steps before each `~` that searches the first element's own siblings."""
    segments: list[list[Step]] = []
    is_inside = False
    for step in steps:
        is_inside = is_inside or step.combinator in " >"
        if not segments or (step.combinator == "~" and not is_inside):
            segments.append([])
        segments[-1].append(step)
    return segments


def _later(element: Element) -> Iterable[Any]:
    return AXES["following-sibling"](element, True)
