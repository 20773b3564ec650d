"""The rules by which new records join those of a file, whatever its format."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from typing import Any

from ..errors import ScrapeError, brief
from .rows import Record, Rows, by_column, in_batches

_AS_WE_WRITE = {
    "number": re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?"),
    "date": re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:.+-]+)?"),
}


def check_key(rows: Rows, key: str) -> None:
    """A record without a key could never be found again, and would be added anew on every run."""
    if key not in rows.columns:
        raise ScrapeError(f"the key {key!r} is not one of the columns, {brief(', '.join(rows.columns), 200)}")
    if key in rows.conversions and not all(isinstance(row.get(key), (int, date)) for row in rows.records):
        del rows.conversions[key]  # 1.1 and 1.10 are two keys, and a dash is one too
    for number, record in enumerate(rows.records, 1):
        if record.get(key) in (None, ""):
            raise ScrapeError(f"record {number} has no {key!r}, which is the key; nothing was written")


def follow_objects(rows: Rows, old_columns: list[str]) -> None:
    """An author that is null stands for the file's author.name and the like, and so empties them."""
    inside: dict[str, list[str]] = {}  # the file's columns, by each name that they are a part of
    for column in old_columns:
        for dot in re.finditer(r"\.(?=\S)", column):
            inside.setdefault(column[: dot.start()].lower(), []).append(column)
    for name in [*rows.columns, *rows.null_objects]:
        parts = inside.get(name.lower())
        if parts and rows.is_null(name):
            if name in rows.columns and name not in old_columns:
                rows.columns.remove(name)
            known = set(map(str.lower, rows.columns))
            rows.columns += [part for part in parts if part.lower() not in known]


def follow_file(rows: Rows, old: Iterable[Record], has_numbers: bool = True) -> None:
    """A column that is text in the file stays text, even if today's values could be converted.

    `has_numbers` is whether the format can tell 7 from "7".
    """
    for batch in in_batches(old) if rows.conversions else ():
        for name, values in zip(list(rows.conversions), by_column(batch, rows.conversions)):
            kind = rows.conversions[name].kind
            texts = [value for value in values if value and isinstance(value, str)]
            if texts and (
                (has_numbers and kind == "number") or not all(map(_AS_WE_WRITE[kind].fullmatch, texts))
            ):
                del rows.conversions[name]


def merged(
    old: Iterable[Record],
    new: Iterable[Record],
    rows: Rows,
    key: str | None,
    key_text: Callable[[Any], str],
) -> Iterator[Record]:
    """The old records and then the new. One with a known key takes the place of its earlier self.

    Keys are compared as text, so that 7 is "7". What is not in the run's own columns is kept.
    """
    if key is None:
        yield from old
        yield from new
        return
    latest = {key_text(record[key]): record for record in new}
    unplaced, own = dict(latest), set(rows.columns)
    for record in old:
        name = key_text(record.get(key))
        if name in latest:
            unplaced.pop(name, None)
            kept = {column: value for column, value in record.items() if column not in own}
            record = {**latest[name], **kept}
        yield record
    rows.new_keys = len(unplaced)
    yield from unplaced.values()
