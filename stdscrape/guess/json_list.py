"""Find where a JSON reply keeps its list."""

from __future__ import annotations

import re
from typing import Any

from ..extract.json_rows import is_keyed

# The empty last choice matches the path "": a reply that is itself the list.
_NAMES_FOR_ROWS = r"(?i)items|results?|data|rows|records|hits|entries|docs|list|edges|nodes|content|values?|"
_NAMES_FOR_OTHERS = (
    r"(?i)_?(?:errors|warnings|links|included|columns|fields|facets|facet_results|aggregations|meta)"
)


def find_json_list(data: Any) -> str | None:
    """The path of the list with a name such as "items", or else of the largest list of objects or arrays."""
    ranks: dict[str, tuple[bool, int]] = {}
    pending: list[tuple[str, Any]] = [("", data)]
    for path, value in pending:  # the list grows as it is read
        name, start = path.rpartition(".")[2], path + "." if path else ""
        if re.fullmatch(_NAMES_FOR_OTHERS, name):
            continue
        if isinstance(value, list) and [type(part) for part in value[:3]] == [dict, list]:  # [envelope, rows]
            pending.append((start + "1", value[1]))
        elif isinstance(value, list) or is_keyed(value):
            has_rows = isinstance(value, dict) or not value or isinstance(value[0], (dict, list))
            if has_rows or is_named_for_rows(path):
                ranks[path] = is_named_for_rows(path), len(repr(value))
        elif isinstance(value, dict) and path.count(".") < 20:
            pending += [(start + key, inner) for key, inner in value.items()]
    return max(ranks, key=ranks.__getitem__, default=None)


def is_named_for_rows(path: str) -> bool:
    return bool(re.fullmatch(_NAMES_FOR_ROWS, path.rpartition(".")[2]))
