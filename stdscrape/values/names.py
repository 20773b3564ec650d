"""Names for columns, and what counts as a record."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from .origin import PartlyRead


def unique_names(names: list[str], key: Callable[[str], str] = str) -> list[str]:
    """Make names fit to be dict keys: a missing one is "column N", a repeat gets " (2)".

    Two names are the same if their `key` is: to SQLite, "Name" and "name" are one column.
    """
    written = set(map(key, names))
    counts: dict[str, int] = {}
    result = []
    for number, name in enumerate(names, 1):
        stem = name or f"column {number}"
        if key(stem) in counts or (not name and key(stem) in written):
            count = counts.get(key(stem), 1) + 1
            while key(f"{stem} ({count})") in written:
                count += 1
            name, counts[key(stem)] = f"{stem} ({count})", count
            written.add(key(name))
        else:
            name, counts[key(stem)] = stem, 1
        result.append(name)
    return result


def fields_of(record: Any) -> dict[Any, Any] | None:
    """Return a mapping, a dataclass or a named tuple as a dict, and anything else as None."""
    if isinstance(record, Mapping):
        return dict(record)
    names = getattr(record, "__dataclass_fields__", None) or getattr(record, "_fields", None)
    return {name: getattr(record, name) for name in names} if names else None


def record_dict(record: Any) -> dict[Any, Any]:
    """Return a record as a dict, or raise TypeError. A dict is not copied."""
    if type(record) in (dict, PartlyRead):
        return record  # type: ignore[no-any-return]
    if is_table(record):
        raise TypeError("this is a list of tables, not of records; give one of them, such as tables[0]")
    if (fields := fields_of(record)) is not None:
        return fields
    raise TypeError(
        f"a record is a dict or a dataclass, not {type(record).__name__}; "
        "to save lists, name each value in columns="
    )


def records_in(given: Any) -> Any:
    """Return the records that a caller means by a `Table`, or by one record by itself."""
    if is_table(given):
        return given.records()
    is_one_dataclass = hasattr(given, "__dataclass_fields__") and not hasattr(given, "__iter__")
    return [given] if isinstance(given, Mapping) or is_one_dataclass else given


def is_table(given: Any) -> bool:
    return hasattr(given, "records") and hasattr(given, "rows")
