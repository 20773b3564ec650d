"""The value that a cell shows, for `tables`, `records` and `markdown` alike.

It is the cell's text with what its drop-downs and text boxes hold. A cell with none of those may
still say yes or no by an icon or a tick.
"""

from __future__ import annotations

import re
from itertools import filterfalse

from ...tree.controls import input_type, options_of, selected_options
from ...tree.display import is_shown
from ...tree.nodes import Element
from ...tree.text import collapse, visible_text

# These show no value: they are unseen, masked, or there to be clicked.
_NO_VALUE = frozenset("hidden password file submit reset button image checkbox radio".split())
_SOFT_SPACE = "\f"  # white space that collapses, even in an override's text


class CellReader:
    """Reads cells, and remembers them: a cell that holds a table is read after that table's cells."""

    def __init__(self) -> None:
        self.texts: dict[Element, str] = {}
        self.icons: dict[Element, str] = {}

    def read(self, cells: list[Element], remember: bool = False) -> dict[Element, str]:
        override = self._text_of
        texts = {cell: visible_text(cell, override) for cell in cells}
        blank = [cell for cell in filterfalse(texts.get, cells) if cell.children]
        icons = {cell: visible_text(cell, self._icon_of) or _icon_title(cell) for cell in blank}
        if remember:
            self.texts.update(texts)
            self.icons.update(icons)
        texts.update(icons)
        return texts

    def _text_of(self, element: Element) -> str | None:
        if element.name in ("select", "input"):
            value = control_value(element)
            return value and _gap(element, -1) + value + _gap(element, 1)
        return "" if is_footnote_mark(element) else self.texts.get(element)

    def _icon_of(self, element: Element) -> str | None:
        if element.name in ("select", "input", "img"):
            return _SOFT_SPACE + _icon_text(element) + _SOFT_SPACE
        return "" if is_footnote_mark(element) else self.icons.get(element)


def shown_value(element: Element) -> str:
    """The value of a cell, a control or a picture. Any other element gives its text, if it has some."""
    if element.name in ("select", "input", "img") and element.namespace == "html":
        return control_value(element) or _icon_text(element)
    text = "" if element.name in ("td", "th") else element.text
    text = text or CellReader().read([element])[element]
    return _with_cents(element, text) if len(element.nodes) > 1 and len(text) < 20 else text


def _with_cents(element: Element, text: str) -> str:
    """Put the decimal point into a price such as `<b>161</b><small>49</small>`, where a style draws it."""
    joined = re.fullmatch(r"(\D{0,6}\d[\d.,\s]*?)(?<=\d) ?(\d\d)(\D{0,6})", text)
    parts = [part for part in element.descendants() if part.raw_text.strip() == joined[2]] if joined else []
    marks = f"{text} {element.get('class', '')} {parts[-1].get('class', '')}" if parts else ""
    if not joined or not re.search(r"(?i)[$¢-¥₠-₿]|zł|kr|kč|price|cents|fraction|decimal", marks):
        return text
    return f"{joined[1]}{',' if '.' in joined[1] else '.'}{joined[2]}{joined[3]}"


def control_value(control: Element) -> str:
    if control.name == "select":
        chosen = selected_options(control, options_of(control))
        return ", ".join(collapse(option.get("label") or option.raw_text) for option in chosen)
    has_value = control.name == "input" and input_type(control) not in _NO_VALUE
    return collapse(control.get("value", "")) if has_value else ""


def is_footnote_mark(element: Element) -> bool:
    return element.name == "sup" and "reference" in element.classes


def _icon_text(element: Element) -> str:
    if element.name == "img":
        return collapse(element.get("alt", ""))
    return "[x]" if "checked" in element and input_type(element) in ("checkbox", "radio") else ""


def _icon_title(cell: Element) -> str:
    """What a font's icon says of itself, as in `<i class="fa fa-check" title="Yes">`."""
    icons = [child for child in cell.children if child.name in ("i", "span") and is_shown(child)]
    if len(icons) != 1:
        return ""
    is_tick = re.search(
        r"\b(?:fa|bi|mdi|\w*icon)-(?:check|ok)(?:-circle|-lg)?(?: |$)", icons[0].get("class", "")
    )
    return collapse(icons[0].get("title") or icons[0].get("aria-label") or ("[x]" if is_tick else ""))


def _gap(control: Element, step: int) -> str:
    """The space to put beside a control's value. There is none next to a sign such as $ or %."""
    place = control.position() + step
    beside = control.parent.nodes[max(place, 0) : place + 1] if control.parent else []
    if beside and isinstance(text := beside[0], str):
        return _SOFT_SPACE if (text[:1] if step > 0 else text[-1:]).isalnum() else ""
    return _SOFT_SPACE
