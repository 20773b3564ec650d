"""Add records to a text file.

The old records and the new are written to a draft, which then replaces the file. Writing at the end
of the file itself would be quicker, but a kill would leave half a record, and no column could be added.
"""

from __future__ import annotations

import csv
import json
import os
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import TextIO

from ..errors import ScrapeError
from .merging import follow_file, follow_objects, merged
from .rows import Record, Rows, cell_text
from .text_formats import DELIMITERS, Delimited, Write, unescaped, write_json


def append_text(rows: Rows, path: str, write: Write, format: str, key: str | None, escape: bool) -> int:
    """Write what `path` holds, and `rows`. Returns how many cells were kept from being formulas."""
    usual_limit = csv.field_size_limit(2**31 - 1)  # we write longer cells than csv reads by default
    try:
        with _open_old(path) as old:
            if format in DELIMITERS:
                return _append_delimited(rows, old, write, format, key, escape)
            follow_file(rows, _json_records(old, format))
            records = merged(_json_records(old, format), rows.records, rows, key, cell_text)
            write_json(records, write, as_lines=format == "jsonl")
            return 0
    except (ValueError, RecursionError, csv.Error) as error:
        is_encoding = isinstance(error, UnicodeError)
        cause = "its encoding is not UTF-8; save it again as UTF-8" if is_encoding else error
        raise ScrapeError(f"cannot append to {path}, which was left as it was: {cause}") from error
    finally:
        csv.field_size_limit(usual_limit)


def _open_old(path: str) -> TextIO:
    """Only a file that is not there counts as empty. One that cannot be read must not be replaced."""
    try:
        return open(path, encoding="utf-8-sig", newline="")
    except FileNotFoundError:
        return open(os.devnull, encoding="utf-8")


def _json_records(file: TextIO, format: str) -> Iterator[Record]:
    decode = json.JSONDecoder(parse_float=Decimal).decode  # a float would drop digits
    file.seek(0)
    for number, text in enumerate(file if format == "jsonl" else [file.read()], 1):
        place = f"line {number}" if format == "jsonl" else "it"
        if not text.strip():
            continue
        try:
            records = [decode(text)] if format == "jsonl" else decode(text)
        except ValueError as error:
            raise ValueError(f"{place} is not JSON ({error})") from None
        if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
            raise ValueError(f"{place} holds JSON that is not records")
        yield from records


def _append_delimited(
    rows: Rows, old: TextIO, write: Write, format: str, key: str | None, escape: bool
) -> int:
    """The file keeps its header, its cells, its line ending, and its byte order mark if it has one."""
    start = old.buffer.read(3)
    is_new_csv = not start and format == "csv"  # which is written as Excel likes it
    if is_new_csv or start == b"\xef\xbb\xbf":
        write("\ufeff")
    old.seek(0)
    first_line = next(filter(str.strip, old), "")
    _check_delimiter(first_line, format, rows.columns)
    writer = Delimited(write, format, "\r\n" if is_new_csv or first_line.endswith("\r\n") else "\n", escape)
    header = next(_lines(old, format), [])
    follow_objects(rows, list(map(unescaped, header)))
    names = _column_names(header, rows.columns)
    known = set(names)
    added = [name for name in rows.columns if name not in known]

    def old_records() -> Iterator[Record]:
        return (dict(zip(names, cells)) for cells in islice(_lines(old, format), 1, None))

    follow_file(rows, old_records(), has_numbers=False)
    new_records = (dict(zip(rows.columns, cells)) for cells in writer.body(rows))
    records = merged(old_records(), new_records, rows, key, lambda cell: unescaped(cell or ""))
    writer.write_rows([header + writer.cells(added)])
    writer.write_rows(map(record.get, names + added) for record in records)
    return writer.escaped


def _check_delimiter(line: str, format: str, columns: list[str]) -> None:
    """Where Excel separates with semicolons it also writes 1,5 for 1.5, so we cannot just follow it."""

    def fit(delimiter: str) -> tuple[int, bool]:
        cells = [unescaped(cell).strip() for cell in next(csv.reader([line], delimiter=delimiter), [])]
        return len(set(cells).intersection(columns)), len(cells) > 1

    if "\0" in line:  # as in UTF-16
        raise UnicodeError
    signs = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars"}
    ours, best = DELIMITERS[format], max(signs, key=fit)
    if fit(best) > fit(ours):
        raise ValueError(f"it is separated by {signs[best]}; save it again with {signs[ours]}")


def _lines(file: TextIO, format: str) -> Iterator[list[str]]:
    """The header's cells, and then each record's."""
    file.seek(0)
    reader = csv.reader(file, delimiter=DELIMITERS[format], strict=True)
    width = 0
    for cells in filter(None, reader):
        width = width or len(cells)
        if any(cells[width:]):
            raise ValueError(f"line {reader.line_num} has more cells than the header, which must come first")
        yield cells


def _column_names(header: list[str], columns: list[str]) -> list[str]:
    """What the records call each of the file's columns. A person may have retyped `price` as `Price`."""
    names = list(map(unescaped, header))
    theirs, ours = set(names), set(columns)
    missing = {name.strip().lower(): name for name in columns if name not in theirs}
    names = [name if name in ours else missing.pop(name.strip().lower(), name) for name in names]
    if set(names).isdisjoint(columns) and not all(map(str.strip, names)):
        raise ValueError("its first line is not a header; remove what stands above the columns' names")
    # Every column needs a name of its own, and a record's key may be "".
    first_at = {name: index for index, name in reversed(list(enumerate(names)))}
    return [name if first_at[name] == index else f"{name}\0{index}" for index, name in enumerate(names)]
