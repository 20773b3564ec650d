"""Match CSS selectors.

A selector compiles to a filter: a function from a list of elements to those of them that
match. Working on whole lists keeps the loops in comprehensions, which is several times faster
in Python than a call for each element, and it never backtracks: `a b c d` visits each element
a fixed number of times for each of its four steps. A filter keeps the order that it is given.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...encoding.markup import ascii_lower, split_words
from ...tree.nodes import Element, Node, with_attribute
from ...tree.relatives import (
    ancestors_of,
    children_of,
    descendants_of,
    earlier_of,
    later_of,
    next_of,
    parents_of,
    previous_of,
)

Filter = Callable[[list[Element], Node], list[Element]]

# For each combinator: the elements that could stand on its left, and on its right.
_LEFT_OF = {" ": ancestors_of, ">": parents_of, "+": previous_of, "~": earlier_of}
RIGHT_OF: dict[str, Callable[[list[Element]], list[Element]]] = {
    " ": descendants_of,
    ">": children_of,
    "+": next_of,
    "~": later_of,
}
_VALUE_TESTS: dict[str, Callable[[str, str], bool]] = {
    "=": lambda value, wanted: value == wanted,
    "~=": lambda value, wanted: wanted in split_words(value),
    "|=": lambda value, wanted: value == wanted or value.startswith(wanted + "-"),
    "^=": lambda value, wanted: wanted != "" and value.startswith(wanted),
    "$=": lambda value, wanted: wanted != "" and value.endswith(wanted),
    "*=": lambda value, wanted: wanted != "" and wanted in value,
}
# https://html.spec.whatwg.org/multipage/semantics-other.html#case-sensitivity-of-selectors
_CASELESS_VALUES = frozenset(
    """accept accept-charset align alink axis bgcolor charset checked clear codetype color compact
    declare defer dir direction disabled enctype face frame hreflang http-equiv lang language link
    media method multiple nohref noresize noshade nowrap readonly rel rev rules scope scrolling
    selected shape target text type valign valuetype vlink""".split()
)


class Step(NamedTuple):
    """A compound selector, such as `a.b[c]`, and the combinator that joins it to the one before."""

    combinator: str
    narrow: Filter
    places: list[int]  # where it begins in the selector, and where each of its tests ends


def also_in(elements: list[Element], matched: Iterable[Element]) -> list[Element]:
    """The elements that are among `matched`, in their own order."""
    return list(filter(set(matched).__contains__, elements))


def any_of(filters: list[Filter]) -> Filter:
    def union(elements: list[Element], scope: Node) -> list[Element]:
        return also_in(elements, (element for narrow in filters for element in narrow(elements, scope)))

    return filters[0] if len(filters) == 1 else union


def complex_filter(steps: list[Step]) -> Filter:
    *outer, last = [step.narrow for step in steps]
    combinators = [step.combinator for step in steps[1:]]

    def match(elements: list[Element], scope: Node) -> list[Element]:
        # Right to left, gather what could match each step, and where it was looked for.
        found = last(elements, scope)
        trail = []
        for compound, combinator in zip(reversed(outer), reversed(combinators)):
            if not found:
                return found
            relatives = _LEFT_OF[combinator](found)
            trail.append((found, combinator, relatives if combinator == " " else []))
            found = compound(relatives, scope)
        # Left to right, keep those that are joined to a match of the step before.
        for candidates, combinator, relatives in reversed(trail):
            found = _joined(found, combinator, candidates, relatives)
        return found

    return match if outer else last


def has_filter(steps: list[Step]) -> Filter:
    """The argument of `:has`: the same two passes as `complex_filter`, the other way round."""

    def match(elements: list[Element], scope: Node) -> list[Element]:
        trail = []
        for step in steps:
            trail.append((elements, step.combinator))
            elements = step.narrow(RIGHT_OF[step.combinator](elements), scope)
        for candidates, combinator in reversed(trail):
            elements = also_in(candidates, _LEFT_OF[combinator](elements))
        return elements

    return match


def all_of(filters: list[Filter]) -> Filter:
    def match(elements: list[Element], scope: Node) -> list[Element]:
        for narrow in filters:
            elements = narrow(elements, scope)
        return elements

    return filters[0] if len(filters) == 1 else match


def name_filter(prefix: str | None, name: str, is_xml: bool) -> Filter:
    if prefix == "" and not is_xml:  # every element of a page has a namespace
        return lambda elements, scope: []
    if is_xml and prefix:
        return lambda elements, scope: [element for element in elements if _fits(element.name, prefix, name)]
    if name == "*":
        return lambda elements, scope: elements
    lower = name if is_xml else ascii_lower(name)
    if lower == name:
        return lambda elements, scope: [element for element in elements if element.name == name]
    # SVG keeps its capitals.
    return lambda elements, scope: [element for element in elements if element.name in (name, lower)]


def attribute_filter(
    prefix: str | None, name: str, matcher: str, wanted: str, flag: str, is_xml: bool
) -> Filter:
    lower = name if is_xml else ascii_lower(name)
    caseless = flag == "i" or (not flag and not is_xml and lower in _CASELESS_VALUES)
    wanted = ascii_lower(wanted) if caseless else wanted
    test = _VALUE_TESTS.get(matcher)

    def by_name(elements: list[Element], key: str) -> list[Element]:
        elements = with_attribute(elements, key, wanted)
        if test is None:
            return elements
        if caseless:
            return [element for element in elements if test(ascii_lower(element.attrs[key]), wanted)]
        return [element for element in elements if test(element.attrs[key], wanted)]

    def by_any_name(elements: list[Element], scope: Node) -> list[Element]:
        keys = {name, lower}
        if prefix:
            keys = {key for element in elements for key in element.attrs if _fits(key, prefix, lower)}
        return also_in(elements, (element for key in keys for element in by_name(elements, key)))

    if prefix or lower != name:
        return by_any_name
    return lambda elements, scope: by_name(elements, name)


def _joined(
    left: list[Element], combinator: str, candidates: list[Element], ancestors: list[Element]
) -> list[Element]:
    """The candidates that have an element of `left` on the other side of the combinator."""
    if combinator in "+~":
        return also_in(candidates, RIGHT_OF[combinator](left))
    holders = set(left)
    for ancestor in ancestors:  # outermost first, so a match passes down the chain
        if ancestor.parent in holders:
            holders.add(ancestor)
    return [element for element in candidates if element.parent in holders]


def _fits(qualified: str, prefix: str, local: str) -> bool:
    own_prefix, _, own_local = qualified.rpartition(":")
    return prefix in ("*", own_prefix) and local in ("*", own_local)
