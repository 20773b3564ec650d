"""The state that form controls start in, which the parser, CSS and `forms` all ask about.

https://html.spec.whatwg.org/multipage/form-elements.html#selectedness-setting-algorithm
"""

from __future__ import annotations

from ..encoding.markup import ascii_lower, read_integer
from .nodes import Element
from .relatives import ancestors_of, inherited


def input_type(element: Element) -> str:
    return ascii_lower(element.get("type", ""))


def disabled_among(controls: list[Element]) -> set[Element]:
    """Return the controls that are disabled, by their own attribute or by a <fieldset> around them."""
    switched_off: set[Element] = set()
    for ancestor in ancestors_of(controls):
        if ancestor.name == "fieldset" and "disabled" in ancestor:
            legends = [child for child in ancestor.children if child.name == "legend"]
            switched_off.update(set(ancestor.children).difference(legends[:1]))  # the first stays usable
    by_fieldset = inherited(controls, lambda element: element in switched_off or None)

    def is_disabled(control: Element) -> bool:
        if control.name in ("option", "optgroup"):
            return is_disabled_option(control)
        return "disabled" in control or bool(by_fieldset[control])

    return set(filter(is_disabled, controls))


def is_disabled_option(option: Element) -> bool:
    group = option.parent
    return "disabled" in option or (
        type(group) is Element and group.name == "optgroup" and "disabled" in group
    )


def options_of(select: Element) -> list[Element]:
    options = []
    pending = select.children[::-1]
    while pending:
        element = pending.pop()
        if element.name == "option":
            options.append(element)
        elif element.name not in ("select", "datalist"):
            pending += element.children[::-1]
    return options


def selected_options(select: Element, options: list[Element]) -> list[Element]:
    """Return the chosen options. A drop-down has the last one marked, or else the first not disabled."""
    marked = [option for option in options if "selected" in option]
    if "multiple" in select:
        return marked
    if marked or read_integer(select.get("size"), 1) > 1:
        return marked[-1:]
    return [option for option in options if not is_disabled_option(option)][:1]
