"""CSS pseudo-classes, each as a filter over a list of elements (see matcher.py).

The page is as it stands after loading: nothing is hovered, focused or visited.
https://html.spec.whatwg.org/multipage/semantics-other.html#pseudo-classes
"""

from __future__ import annotations

import re
from collections.abc import Callable

from ...tree.controls import disabled_among, input_type, options_of, selected_options
from ...tree.leaves import Leaf
from ...tree.nodes import Element, Node
from ...tree.relatives import ancestors_of, children_of, inherited
from .matcher import Filter, all_of, also_in

PSEUDO_ELEMENTS = ("before", "after", "first-line", "first-letter")  # valid, but not elements
_CAN_BE_DISABLED = ("button", "input", "select", "textarea", "optgroup", "option", "fieldset")
_LEVEL_3_LINKS = ("a", "area", "link")
_CAN_BE_REQUIRED = ("input", "select", "textarea")


def negation(inner: Filter) -> Filter:
    return lambda elements, scope: also_in(elements, set(elements).difference(inner(elements, scope)))


def nth_filter(name: str, step: int, offset: int, among: Filter | None = None) -> Filter:
    """`:nth-child(an+b of S)` and its three relatives."""
    from_end, by_type = "last" in name, name.endswith("type")
    # an+b for n = 0, 1, 2...: upwards without end, downwards to 1, or b alone.
    wanted = range(offset, 10**19 if step > 0 else 0, step) if step else (offset,)

    def match(elements: list[Element], scope: Node) -> list[Element]:
        parents = {element.parent for element in elements}
        if among:
            matching = among(children_of(filter(None, parents)), scope)
            known = dict.fromkeys(parents, _number(matching, from_end, by_type))
            elements = also_in(elements, matching)
        else:
            known = {parent: _numbered_children(parent, from_end, by_type) for parent in parents}
        return [element for element in elements if known[element.parent].get(element, 1) in wanted]

    return match


def _numbered_children(parent: Node | None, from_end: bool, by_type: bool) -> dict[Element, int]:
    """Remembered, or a query on each row of a long table would count all rows again."""
    if parent is None:
        return {}
    known = parent.document.numbers.setdefault(parent, {}) if len(parent.nodes) > 32 else {}
    if (from_end, by_type) not in known:
        known[from_end, by_type] = _number(parent.children, from_end, by_type)
    return known[from_end, by_type]


def _number(elements: list[Element], from_end: bool, by_type: bool) -> dict[Element, int]:
    counts: dict[object, int] = {}
    numbers = {}
    for element in reversed(elements) if from_end else elements:
        group = (element.parent, element.name) if by_type else element.parent
        numbers[element] = counts[group] = counts.get(group, 0) + 1
    return numbers


def contains_filter(texts: list[str]) -> Filter:
    """`:contains("text")` is not CSS, but scrapers need it. Any white space matches any other."""
    patterns = [re.compile(r"\s+".join(map(re.escape, text.split()))) for text in texts]
    return lambda elements, scope: also_in(
        elements, (found for pattern in patterns for found in containing(elements, pattern))
    )


def containing(elements: list[Element], pattern: re.Pattern[str]) -> list[Element]:
    """Those whose raw text holds the pattern. Nested elements share their text, so it is joined
    and searched once, and each element is a range of it."""
    pieces: list[str] = []
    length = 0
    ranges: dict[Element, tuple[int, int]] = {}
    asked = set(elements)
    for top in ancestors_of(elements) + elements:  # outermost first
        stack = [(top, iter(top.nodes), length)] if top in asked and top not in ranges else []
        while stack:
            for node in stack[-1][1]:
                if type(node) is str:
                    pieces.append(node)
                    length += len(node)
                elif type(node) is Element:
                    stack.append((node, iter(node.nodes), length))
                    break
            else:
                element, _, start = stack.pop()
                ranges[element] = start, length
    text = "".join(pieces)
    found: set[Element] = set()
    hit = (-1, -1)  # the first match at or after the element's start
    for element in sorted(asked, key=ranges.__getitem__):
        start, end = ranges[element]
        if hit[0] < start:
            hit = match.span() if (match := pattern.search(text, start)) else (length + 1, length + 1)
        if hit[1] <= end:
            found.add(element)
    return also_in(elements, found)


def language_filter(ranges: list[str]) -> Filter:
    wanted = tuple(tag.lower() + "-" for tag in ranges)

    def match(elements: list[Element], scope: Node) -> list[Element]:
        language = inherited(elements, lambda element: element.get("lang", element.get("xml:lang")))
        return [element for element in elements if f"{language[element]}-".lower().startswith(wanted)]

    return match


def _where(test: Callable[[Element], object]) -> Filter:
    return lambda elements, scope: list(filter(test, elements))


def _is_root(element: Element) -> bool:
    return element.parent is element.document


def _is_scope(elements: list[Element], scope: Node) -> list[Element]:
    return [
        element
        for element in elements
        if element is scope or (scope is element.document and _is_root(element))
    ]


def _is_empty(element: Element) -> bool:
    return all(node == "" or isinstance(node, Leaf) for node in element.nodes)


def _disabled_controls(elements: list[Element], scope: Node) -> list[Element]:
    controls = [element for element in elements if element.name in _CAN_BE_DISABLED]
    return also_in(controls, disabled_among(controls))


def _is_checked(elements: list[Element], scope: Node) -> list[Element]:
    options = [element for element in elements if element.name == "option"]
    selects = [element for element in ancestors_of(options) if element.name == "select"]
    checked = {option for option in options if "selected" in option}
    for select in selects:
        listed = options_of(select)
        checked = checked.difference(listed).union(selected_options(select, listed))
    inputs = [element for element in elements if element.name == "input" and "checked" in element]
    checked.update(box for box in inputs if input_type(box) in ("checkbox", "radio"))
    return also_in(elements, checked)


def _is_target(element: Element) -> bool:
    return element.get("id") == (element.document.url or "").partition("#")[2] != ""


PSEUDO_CLASSES: dict[str, Filter] = {
    "root": _where(_is_root),
    "scope": _is_scope,
    "empty": _where(_is_empty),
    "first-child": _where(lambda element: not element._sibling(-1)),
    "last-child": _where(lambda element: not element._sibling(1)),
    "only-child": _where(lambda element: not element._sibling(1) and not element._sibling(-1)),
    "first-of-type": nth_filter("nth-of-type", 0, 1),
    "last-of-type": nth_filter("nth-last-of-type", 0, 1),
    "only-of-type": all_of([nth_filter("nth-of-type", 0, 1), nth_filter("nth-last-of-type", 0, 1)]),
    "any-link": _where(lambda element: element.name in ("a", "area") and "href" in element),
    "link": _where(lambda element: element.name in _LEVEL_3_LINKS and "href" in element),
    "enabled": all_of(
        [_where(lambda element: element.name in _CAN_BE_DISABLED), negation(_disabled_controls)]
    ),
    "disabled": _disabled_controls,
    "checked": _is_checked,
    "required": _where(lambda element: element.name in _CAN_BE_REQUIRED and "required" in element),
    "optional": _where(lambda element: element.name in _CAN_BE_REQUIRED and "required" not in element),
    **dict.fromkeys(["visited", "hover", "active", "focus", *PSEUDO_ELEMENTS], lambda elements, scope: []),
    "target": _where(_is_target),
}
