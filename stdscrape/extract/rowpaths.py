"""XPath as a record's field.

In XPath, `//h3` searches the whole page wherever it is asked, so every record would get the first
heading. Whoever writes that means the row's own, unless no row has one.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import islice
from typing import Any

from ..errors import SelectorError
from ..query.xpath.compiler import compile_xpath
from ..tree.nodes import Element


def xpath_finder(
    field: str, rows: list[Element], is_xml: bool, wanted: Callable[[Any], object], most: int | None
) -> Callable[[Element], list[Any]]:
    """A search to make from each row. It gives at least the first `most` of what is `wanted`, or all."""
    expression, variables = compile_xpath(field, is_xml)
    if variables:
        raise SelectorError(f"a field cannot use variables: {field!r}")
    for search in reversed(expression.searches):
        field = f"{field[: search.start]} {_nearest(field[search], rows)}{field[search.stop :]}"
    expression, _ = compile_xpath(field, is_xml)
    shared: dict[Any, Any] = {}  # what lies outside the rows is worked out once for them all

    def find(row: Element) -> list[Any]:
        if expression.opening and most == 1:
            return expression.opening(row, shared, wanted)
        found = expression.run(row, 1, 1, shared)
        return found if isinstance(found, list) else [found]

    if rows and not expression.is_local:
        for_all = list(islice(filter(wanted, find(rows[0])), most))
        return lambda row: for_all
    return find


def _nearest(path: str, rows: list[Element]) -> str:
    """The path inside the row; else starting with the row itself, as `//li/b` does; else as it is."""
    choices = ["." + path]
    if not re.match(r"//\s*(?:[@.]|[\w-]+\s*(?:::|\())", path):  # its first step is only a name
        choices.append("self::" + path[2:])
    for choice in choices:
        if any(row.xpath(f"boolean({choice})") for row in rows):
            return choice
    return path
