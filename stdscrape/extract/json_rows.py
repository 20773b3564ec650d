"""Turn a list in JSON into records, whichever of the usual shapes it has."""

from __future__ import annotations

import re
from typing import Any

from ..values.jsontext import locate, value_at
from ..values.names import unique_names

_NUMBERED_FIELD = r"[a-z][A-Za-z_]+\d"  # such as address1 or oauth2, which is no id


def json_records(data: Any, path: str) -> list[dict[str, Any]]:
    """The rows at a path: objects, arrays beside a list of column names, or an object keyed by id."""
    rows = value_at(data, path)
    if is_keyed(rows):
        has_ids = all(key in map(str, row.values()) for key, row in rows.items())
        return [row if has_ids else {"key": key, **row} for key, row in rows.items()]
    if not isinstance(rows, list):
        return [] if rows in (None, {}, "") else [rows if isinstance(rows, dict) else {"value": rows}]
    if rows and all(isinstance(row, list) for row in rows) and (place := locate(data, path)):
        if names := _names_beside(place[0], rows):
            return [dict(zip(names, row)) for row in rows]
    return [row if isinstance(row, dict) else {"value": row} for row in rows]


def is_keyed(value: Any) -> bool:
    """Whether it is a list in the form {"17": {...}, "18": {...}}, and not one record that has objects in it."""
    rows = list(value.values()) if isinstance(value, dict) else []
    if not rows or not all(isinstance(row, dict) and row for row in rows):
        return False
    first, *others = rows
    if others and all(2 * len(first.keys() & row.keys()) > min(len(first), len(row)) for row in others):
        return True  # they have most of their keys in common
    return all(re.search(r"\d", key) and not re.fullmatch(_NUMBERED_FIELD, key) for key in value)


def _names_beside(holder: Any, rows: list[list[Any]]) -> list[str]:
    """A list beside the rows with a name for each of their values: "id", or {"name": "id"}."""
    width = max(map(len, rows))
    pending = [holder]
    for value in pending:  # the list grows as it is read, so the nearest comes first
        if isinstance(value, dict):
            pending += map(value.get, sorted(value, key=lambda key: not re.match("col|field|head", key)))
        elif isinstance(value, list) and value is not rows and len(value) == width:
            names = [
                one.get("name") or one.get("label") or one.get("id") if isinstance(one, dict) else one
                for one in value
            ]
            if all(isinstance(name, str) for name in names):
                return unique_names(list(map(str, names)))
    return []
