"""Add records to a text file.

The old records and the new are written to a draft, which then replaces the file. Writing at the end
of the file itself would be quicker, but a kill would leave half a record, and no column could be added.
"""

from __future__ import annotations

import csv
import json
import os
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, TextIO

from ..errors import ScrapeError
from ..files import replacing
from .keys import Key, each_key_once, fragile_kinds, key_of, refuse_respelled
from .memory import write_memory_file
from .merging import Merge
from .rows import Record, cell_text, in_batches
from .text_formats import DELIMITERS, Delimited, Write, unescaped, write_json


def append_text(merge: Merge, path: str, format: str, escape: bool) -> int:
    """Returns how many cells were kept from being formulas."""
    with replacing(path) as draft:
        with open(draft, "w", encoding="utf-8", errors="replace", newline="") as file:
            escaped = _write_merged(merge, path, file.write, format, escape)
        # Two files cannot be replaced at once. So the memory is first written to fit either the old or the new.
        if merge.finish() or merge.keys:
            write_memory_file(path, merge.memory)
    if merge.has_times:
        merge.commit()
        write_memory_file(path, merge.memory)
    return escaped


def _write_merged(merge: Merge, path: str, write: Write, format: str, escape: bool) -> int:
    usual_limit = csv.field_size_limit(2**31 - 1)  # we write longer cells than csv reads by default
    try:
        with _open_old(path) as old:
            if format in DELIMITERS:
                return DelimitedFile(old, format, merge.rows.columns + merge.keys).add(merge, write, escape)
            write_json(_merged_json(merge, old, format), write, as_lines=format == "jsonl")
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


class KeyMatcher:
    """Is shown each of a file's rows, and then gives the records that none of them matched."""

    def __init__(self, merge: Merge) -> None:
        self.merge = merge
        keyed = each_key_once(merge.rows, merge.keys) if merge.keys else ()
        self.records = {key: (record, unread) for key, record, unread in keyed}
        self.matched: set[Key] = set()
        self.unmatched: list[tuple[Key, Any]] = []  # the file's own keys, with their last_seen

    def updates(self, old: Record) -> Record:
        if not any(key := key_of(old, self.merge.keys)):
            return {}
        if key not in self.records:
            self.unmatched.append((key, old.get("last_seen")))
            return {}
        self.matched.add(key)
        return self.merge.updates(old, *self.records[key])

    def new_records(self, may_be_respelled: bool = False) -> Iterable[Record]:
        if not self.merge.keys:
            return self.merge.rows.records
        merge, memory = self.merge, self.merge.memory
        merge.all_matched()
        merge.counts["repeated"] = merge.rows.total - len(self.records)
        for key, last_seen in self.unmatched:
            merge.missing({**dict(zip(merge.keys, key)), "last_seen": last_seen})
        new, others = (
            [key for key in self.records if key not in self.matched],
            [key for key, _ in self.unmatched],
        )
        if may_be_respelled:
            # A spreadsheet respells all the keys of one kind, so look for a kind that the file no longer has.
            kinds, new_kinds = fragile_kinds([*self.matched, *others]), fragile_kinds(new)
            lost = set(new_kinds if memory.fragile_keys is None else memory.fragile_keys) - kinds
            refuse_respelled(others, [key for key in new if lost and lost & fragile_kinds([key])])
            memory.fragile_keys = sorted(kinds | new_kinds)
        return (self.merge.updates(None, self.records[key][0]) for key in new)


def _merged_json(merge: Merge, old: TextIO, format: str) -> Iterator[Record]:
    merge.follow_types(_json_records(old, format))
    merge.start(  # JSON has no header, and keeps its objects whole
        [name for name in merge.job.columns if "." not in name] + ["last_seen"],
        lambda: {cell_text(record.get("last_seen")) for record in _json_records(old, format)},
    )
    matcher = KeyMatcher(merge)
    for record in _json_records(old, format):
        yield {**record, **matcher.updates(record)}
    yield from matcher.new_records()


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


class DelimitedFile:
    """A CSV or TSV file. It keeps its separator, its line ending, its byte order mark, and each line that
    no record changes."""

    def __init__(self, file: TextIO, format: str, columns: list[str]) -> None:
        self.file, self.format = file, format
        start = file.buffer.read(3)
        is_new_csv = not start and format == "csv"  # which is written as Excel likes it
        self.has_mark = is_new_csv or start == b"\xef\xbb\xbf"
        file.seek(0)
        first_line = next(filter(str.strip, file), "")
        self.newline = "\r\n" if is_new_csv else "".join(re.findall(r"[\r\n]+$", first_line)) or "\n"
        self.delimiter = _delimiter_of(first_line, DELIMITERS[format], columns)
        self.header = next((cells for _, cells in self._lines() if cells), [])
        self.names = _column_names(self.header, columns)

    def add(self, merge: Merge, write: Write, escape: bool) -> int:
        rows = merge.rows
        merge.follow_types(self._records(), has_numbers=False)
        self.names = _column_names(self.header, rows.columns + merge.job.columns)
        merge.start(self.names, lambda: {record.get("last_seen", "") for record in self._records()})
        self.names = _column_names(self.header, rows.columns)
        known = set(self.names)
        added = [name for name in rows.columns if name not in known]
        names = self.names + added
        writer = Delimited(write, self.format, self.newline, escape, self.delimiter)
        writer.has_decimal_comma = self.delimiter != "," and self._has_decimal_comma(rows.columns)
        matcher = KeyMatcher(merge)
        write("\ufeff" * self.has_mark)
        lines = self._lines()
        for text, cells in lines:
            if cells:
                break
            write(text)
        if added:
            writer.write_rows([self.header + writer.cells(added)])
        else:
            write(text.rstrip("\r\n") + self.newline)
        for text, cells in lines:
            if merge.keys and (updates := matcher.updates(old := self._record(text, cells))):
                updates.update((name, old.get(name)) for name in merge.keys)
                record = dict(zip(self.names, cells))
                record.update(zip(updates, writer.cells(list(updates.values()))))
                writer.write_rows([map(record.get, names)])
            else:
                line = text.rstrip("\r\n")
                padding = self.delimiter * (len(names) - len(cells)) if cells and added else ""
                write(line + padding + (text[len(line) :] or self.newline))
        writer.write_records(in_batches(matcher.new_records(may_be_respelled=True)), names)
        return writer.escaped

    def _lines(self) -> Iterator[tuple[str, list[str]]]:
        """Each row as it is written, and its cells. The first that has any is the header."""
        self.file.seek(0)
        taken: list[str] = []  # a row is several lines if a cell has a line break

        def read_lines() -> Iterator[str]:
            for line in self.file:
                taken.append(line)
                yield line

        reader, width = csv.reader(read_lines(), delimiter=self.delimiter, strict=True), 0
        for cells in reader:
            width = width or len(cells)
            if any(cells[width:]):
                raise ValueError(
                    f"line {reader.line_num} has more cells than the header, which must come first"
                )
            yield "".join(taken), cells
            taken.clear()

    def _record(self, text: str, cells: list[str]) -> Record:
        return dict(zip(self.names, map(unescaped, cells) if "'" in text else cells))

    def _records(self) -> Iterator[Record]:
        records = (self._record(text, cells) for text, cells in self._lines() if cells)
        next(records, None)  # the header
        return records

    def _has_decimal_comma(self, columns: list[str]) -> bool:
        """Where a spreadsheet separates with semicolons, it mostly writes 1.5 as 1,5."""
        cells = (record.get(name, "") for record in self._records() for name in columns)
        fractions = (cell for cell in cells if re.fullmatch(r"-?\d+[.,](?:\d\d?|\d{4,})", cell))
        return "," in next(fractions, "")


def _delimiter_of(header: str, usual: str, columns: list[str]) -> str:
    """The separator that gives the most of our columns' names, or else more than one name."""

    def fit(delimiter: str) -> tuple[int, bool]:
        cells = [
            unescaped(cell).strip().lower() for cell in next(csv.reader([header], delimiter=delimiter), [])
        ]
        return len(set(cells).intersection(map(str.lower, columns))), len(cells) > 1

    if "\0" in header:  # as in UTF-16
        raise UnicodeError
    return max([usual, ",", "\t", ";", "|"], key=fit)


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
