"""Formatting elements, such as <b> and <a>, and the repair of tags that overlap.

In `<p><b>one<p>two` the second paragraph is bold as well: the parser remembers formatting
that was cut off, and opens it again. In `<b>one<p>two</b>three` the "adoption agency" moves the
paragraph out of the <b> and puts a copy of the <b> inside it.
https://html.spec.whatwg.org/multipage/parsing.html#the-list-of-active-formatting-elements
"""

from __future__ import annotations

from collections.abc import Hashable
from itertools import islice
from typing import TYPE_CHECKING

from ..tree.nodes import Element
from .stack import SCOPE, SPECIAL

if TYPE_CHECKING:
    from .builder import TreeBuilder


class ActiveFormatting(list[Element]):
    """The list's entries since the last marker. A table cell starts a list of its own."""

    __slots__ = ("counts",)

    def __init__(self) -> None:
        # Entries by name and by likeness, so that a long list is searched only with cause.
        self.counts: dict[Hashable, int] = {}

    def add(self, element: Element) -> None:
        counts, name = self.counts, element.name
        counts[name] = counts.get(name, 0) + 1
        if name != "a":  # one <a> closes the last, so there are never three
            likeness = _likeness(element)
            counts[likeness] = counts.get(likeness, 0) + 1
            if counts[likeness] > 3:  # the "Noah's Ark clause": keep three of a kind
                self.discard(self._earliest_like(element))
        self.append(element)

    def discard(self, element: Element) -> None:
        del self[-1 if self[-1] is element else self.index(element)]
        self.counts[element.name] -= 1
        if element.name != "a":
            self.counts[_likeness(element)] -= 1

    def last(self, name: str) -> Element | None:
        if self.counts.get(name):
            for element in reversed(self):
                if element.name == name:
                    return element
        return None

    def _earliest_like(self, element: Element) -> Element:
        """The first of the three that are alike. They are near the end of a list that may be long."""
        alike = (
            other for other in reversed(self) if other.name == element.name and other.attrs == element.attrs
        )
        return list(islice(alike, 3))[-1]


def _likeness(element: Element) -> Hashable:
    return element.name, element.raw_attrs and frozenset(element.attrs.items()) or ""


def reopen_formatting(builder: TreeBuilder) -> None:
    """The standard's "reconstruct the active formatting elements"."""
    entries = builder.formatting
    first = len(entries)
    while first and not builder.is_open(entries[first - 1]):
        first -= 1
    for index in range(first, len(entries)):
        builder.count_repairs(1)
        entries[index] = builder.insert(entries[index].name, dict(entries[index].attrs))


def adoption_agency(builder: TreeBuilder, name: str) -> None:
    """https://html.spec.whatwg.org/multipage/parsing.html#adoption-agency-algorithm"""
    stack, entries = builder.stack, builder.formatting
    if stack[-1].name == name:  # properly nested, as nearly all are
        if entries and entries[-1] is stack[-1]:
            entries.discard(builder.pop())
            return
        if not entries.counts.get(name) or stack[-1] not in entries:
            builder.pop()
            return
    for _ in range(8):
        element = entries.last(name)
        if element is None:
            builder.close(name, SPECIAL)  # as "any other end tag"
            return
        if not builder.is_open(element):
            entries.discard(element)
            return
        if not builder.reachable(element.index, SCOPE):
            return
        inside = map(stack.__getitem__, range(element.index + 1, len(stack)))  # a slice would copy it all
        block = next((inner for inner in inside if inner.name in SPECIAL), None)
        if block is None:
            while builder.pop() is not element:
                pass
            entries.discard(element)
            return
        _adopt(builder, element, block)


def _adopt(builder: TreeBuilder, element: Element, block: Element) -> None:
    """Move the "furthest block" out of a formatting element, and copy that inside the block."""
    stack, entries = builder.stack, builder.formatting
    builder.count_repairs(len(entries) // 16)  # for searching the list
    moving = block
    still_open = [block]
    bookmark = None
    # The "inner loop": up to three formatting elements in between go along, as copies.
    for count, between in enumerate(reversed(stack[element.index + 1 : block.index]), 1):
        if not entries.counts.get(between.name) or between not in entries:
            continue
        if count > 3:
            entries.discard(between)
            continue
        copy = Element(between.name, dict(between.attrs), builder.document)
        entries[entries.index(between)] = copy
        bookmark = bookmark or copy
        builder.detach(moving)
        moving.parent = copy
        copy.nodes.append(moving)
        still_open.insert(0, copy)
        moving = copy
    builder.detach(moving)
    builder.attach(moving, stack[element.index - 1])

    inner = Element(element.name, dict(element.attrs), block)
    inner.nodes, block.nodes = block.nodes, [inner]
    builder.count_repairs(len(inner.nodes) // 16)
    for child in inner.children:
        child.parent = inner
    builder.split_text.add(inner)
    entries[entries.index(element)] = inner
    if bookmark:
        del entries[entries.index(inner)]
        entries.insert(entries.index(bookmark) + 1, inner)
    builder.splice(element.index, block.index + 1, [*still_open, inner])
