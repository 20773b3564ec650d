"""Add records to a text file.

The old records and the new are written to a draft, which then replaces the file. Writing at the end
of the file itself would be quicker, but a kill would leave half a record, and no column could be added.
"""

from __future__ import annotations

import csv
import json
import os
import re
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from itertools import islice, tee
from typing import Any, TextIO

from ..errors import ScrapeError
from ..files import replacing
from .keys import Key, check_key_spelling, each_key_once, key_of
from .memory import write_memory_file
from .merging import Merge
from .rows import Record, cell_text, in_batches
from .text_formats import DELIMITERS, Delimited, Write, unescaped, write_json_file

_CsvLines = Iterator[tuple[str, list[str]]]


def append_text(merge: Merge, path: str, format: str, escape: bool) -> int:
    """Merge the records into a file. Returns how many cells were escaped as formulas."""
    with replacing(path) as draft:
        with open(draft, "w", encoding="utf-8", errors="replace", newline="") as file:
            escaped = _write_merged(merge, path, file.write, format, escape)
        # Two files cannot be replaced at once, so the memory is first written to fit either the old or the new.
        if merge.finish() or merge.keys:
            write_memory_file(path, merge.memory)
    if merge.has_times:
        merge.commit()
        write_memory_file(path, merge.memory)
    return escaped


def _write_merged(merge: Merge, path: str, write: Write, format: str, escape: bool) -> int:
    usual_limit = csv.field_size_limit(2**31 - 1)  # we write longer cells than csv reads by default
    try:
        # Only a file that is missing counts as empty. One that cannot be read must not be replaced.
        with _open_old(path) as old:
            if format in DELIMITERS:
                return DelimitedFile(old, format, merge.rows.columns + merge.keys).add(merge, write, escape)
            write_json_file(_merged_json(merge, old, format), write, format)
            return 0
    except (ValueError, RecursionError, csv.Error) as error:
        is_encoding = isinstance(error, UnicodeError)
        cause = "its encoding is not UTF-8; save it again as UTF-8" if is_encoding else error
        raise ScrapeError(f"cannot append to {path}, which was left as it was: {cause}") from error
    finally:
        csv.field_size_limit(usual_limit)


def _open_old(path: str) -> TextIO:
    try:
        return open(path, encoding="utf-8-sig", newline="")
    except FileNotFoundError:
        return open(os.devnull, encoding="utf-8")


class KeyMatcher:
    """Looks up the new record for each row of a file, and then gives the records that no row had."""

    def __init__(self, merge: Merge) -> None:
        self.merge = merge
        keyed = each_key_once(merge.rows, merge.keys) if merge.keys else ()
        self.records = {key: (record, unread) for key, record, unread in keyed}
        self.matched: set[Key] = set()
        self.unmatched: list[tuple[Key, Any]] = []  # the file's other keys, with their last_seen

    def match(self, key: Key, last_seen: Any) -> tuple[Record, Collection[str]] | None:
        """Return the record with a row's key, and its columns that could not be read."""
        if key in self.records:
            self.matched.add(key)
            return self.records[key]
        if any(key):
            self.unmatched.append((key, last_seen))
        return None

    def new_records(self, may_be_respelled: bool = False) -> Iterable[Record]:
        merge = self.merge
        if not merge.keys:
            return merge.rows.records
        merge.counts["repeated"] = merge.rows.total - len(self.records)
        if merge.has_times:
            merge.note_removed(dict(zip(merge.keys, key), last_seen=time) for key, time in self.unmatched)
        else:
            merge.counts["missing"] = len(self.unmatched)
        new = [key for key in self.records if key not in self.matched]
        if may_be_respelled:
            check_key_spelling(merge.memory, self.matched, [key for key, _ in self.unmatched], new)
        return (merge.updates(None, self.records[key][0]) for key in new)


def _merged_json(merge: Merge, old: TextIO, format: str) -> Iterator[Record]:
    merge.keep_text_columns(_json_records(old, format))
    merge.start(  # JSON has no header, and keeps its objects whole
        [name for name in merge.job.columns if "." not in name] + ["last_seen"],
        lambda: {cell_text(record.get("last_seen")) for record in _json_records(old, format)},
    )
    matcher = KeyMatcher(merge)
    for record in _json_records(old, format):
        if found := matcher.match(key_of(record, merge.keys), record.get("last_seen")):
            record.update(merge.updates(record, *found))
        yield record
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
        self.has_bom = is_new_csv or start == b"\xef\xbb\xbf"
        file.seek(0)
        first_line = next(filter(str.strip, file), "")
        self.newline = "\r\n" if is_new_csv else "".join(re.findall(r"[\r\n]+$", first_line)) or "\n"
        self.delimiter = _delimiter_of(first_line, DELIMITERS[format], columns)
        self.header = next((cells for _, cells in self._lines() if cells), [])
        self.names = _column_names(self.header, columns)

    def add(self, merge: Merge, write: Write, escape: bool) -> int:
        """Write the header, the old rows and then the new. Returns how many cells were escaped as formulas."""
        rows = merge.rows
        merge.keep_text_columns(self._records(), has_numbers=False)
        self.names = _column_names(self.header, rows.columns + merge.job.columns)
        merge.start(self.names, lambda: {record.get("last_seen", "") for record in self._records()})
        self.names = _column_names(self.header, rows.columns)  # `start` may have added columns
        self.names = list(dict.fromkeys(self.names + rows.columns))
        writer = Delimited(write, self.format, self.newline, escape, self.delimiter)
        writer.has_decimal_comma = self.delimiter != "," and self._has_decimal_comma(rows.columns)
        if self.has_bom:
            write("\ufeff")
        lines = self._lines()
        for text, cells in lines:
            if cells:
                break
            write(text)  # a blank line above the header
        if added := self.names[len(self.header) :]:
            writer.write_rows([self.header + writer.cells(added)])
        else:
            write(text.rstrip("\r\n") + self.newline)
        matcher = KeyMatcher(merge)
        self._write_old_rows(lines, matcher, writer, write)
        writer.write_records(in_batches(matcher.new_records(may_be_respelled=True)), self.names)
        return writer.escaped

    def _write_old_rows(self, lines: _CsvLines, matcher: KeyMatcher, writer: Delimited, write: Write) -> None:
        """Most rows have no new record, so only their keys are read and their text is copied."""
        merge, names = matcher.merge, self.names
        key_places = [names.index(name) for name in merge.keys]
        time_place = names.index("last_seen") if merge.has_times else 0
        for text, cells in lines:
            if cells and (lacking := len(names) - len(cells)) > 0:
                cells += [""] * lacking
                if len(names) > len(self.header):  # the new columns get empty cells
                    line = text.rstrip("\r\n")
                    text = line + self.delimiter * lacking + text[len(line) :]
            values = list(map(unescaped, cells)) if "'" in text else cells
            found = cells and matcher.match(
                tuple([values[n].strip() for n in key_places]), values[time_place]
            )
            if found and (updates := merge.updates(old := dict(zip(names, values)), *found)):
                updates.update((name, old[name]) for name in merge.keys)
                record = dict(zip(names, cells))
                record.update(zip(updates, writer.cells(list(updates.values()))))
                writer.write_rows([record.values()])
            else:
                write(text if text[-1] in "\r\n" else text + self.newline)

    def _lines(self) -> _CsvLines:
        """Yield each row's text and its cells. The first row that has any cells is the header."""
        self.file.seek(0)
        lines, copies = tee(self.file)
        reader = csv.reader(lines, delimiter=self.delimiter, strict=True)
        width = lines_read = 0
        for cells in reader:
            width = width or len(cells)
            if len(cells) > width and any(cells[width:]):
                raise ValueError(
                    f"line {reader.line_num} has more cells than the header, which must come first"
                )
            text = next(copies)
            if reader.line_num > lines_read + 1:  # a cell has a line break in it
                text += "".join(islice(copies, reader.line_num - lines_read - 1))
            lines_read = reader.line_num
            yield text, cells

    def _records(self) -> Iterator[Record]:
        rows = (map(unescaped, cells) if "'" in text else cells for text, cells in self._lines() if cells)
        return (dict(zip(self.names, cells)) for cells in islice(rows, 1, None))  # past the header

    def _has_decimal_comma(self, columns: list[str]) -> bool:
        """Whether the first fraction in these columns is written as 1,5. One such as 1,500 shows nothing."""
        cells = (record.get(name, "") for record in self._records() for name in columns)
        fractions = (cell for cell in cells if re.fullmatch(r"-?\d+[.,](?:\d\d?|\d{4,})", cell))
        return "," in next(fractions, "")


def _delimiter_of(header: str, usual: str, columns: list[str]) -> str:
    """Choose the separator that gives the most of our columns' names, or else more than one name."""

    def fit(delimiter: str) -> tuple[int, bool]:
        cells = [
            unescaped(cell).strip().lower() for cell in next(csv.reader([header], delimiter=delimiter), [])
        ]
        return len(set(cells).intersection(map(str.lower, columns))), len(cells) > 1

    if "\0" in header:  # as in UTF-16
        raise UnicodeError
    return max([usual, ",", "\t", ";", "|"], key=fit)


def _column_names(header: list[str], columns: list[str]) -> list[str]:
    """Return the records' name for each of the file's columns. A person may have retyped `price` as `Price`."""
    names = list(map(unescaped, header))
    theirs, ours = set(names), set(columns)
    missing = {name.strip().lower(): name for name in columns if name not in theirs}
    names = [name if name in ours else missing.pop(name.strip().lower(), name) for name in names]
    if set(names).isdisjoint(columns) and not all(map(str.strip, names)):
        raise ValueError("its first line is not a header; remove what stands above the columns' names")
    # Every column needs a name of its own, and a record's key may be "".
    first_at = {name: index for index, name in reversed(list(enumerate(names)))}
    return [name if first_at[name] == index else f"{name}\0{index}" for index, name in enumerate(names)]
