"""Gather records of any shape into plain rows under one list of columns.

A header must be written first, but a column may first appear in the last record. So a stream of
records is kept in a temporary file as it comes, and memory stays small.
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime, timezone
from decimal import Decimal
from functools import cache
from itertools import chain, islice, repeat
from typing import TYPE_CHECKING, Any

from ..errors import IncompleteError, LimitError, ScrapeError
from ..values.names import fields_of, record_dict
from ..values.origin import PartlyRead, with_values

if TYPE_CHECKING:
    from ..values.columns import Unit
    from ..values.typed import ColumnTypes
    from .spool import Spool

Record = dict[str, Any]  # values are those of JSON, and Decimal, date and datetime
_AS_THEY_ARE = frozenset([str, int, bool, type(None), date])
_ADDRESSES = ("source", "source (file or URL)", "url")  # these stay text: a file may be named 2023
BATCH_SIZE = 500  # enough to spread the cost of each step, and few enough to take little memory


class Rows:
    """All of a run's records, with the columns that they have between them. `folder` is where to keep many."""

    def __init__(self, folder: str | None = None, types: ColumnTypes | None = None) -> None:
        self.folder, self.types = folder, types
        self.columns: list[str] = []
        self.null_objects: list[str] = []  # null in some records, and flattened into columns in the rest
        self.unread: dict[int, list[str]] = {}  # by a record's number, the columns whose page was not read
        self.has_chosen_columns = False  # the caller named them, so the records may have others
        self.total = 0
        self.is_all_text = True  # before any conversion
        self.shortfall: IncompleteError | None = None
        # What is done to the columns as they are read. To remove one leaves its column as text.
        self.conversions = types.conversions if types else {}
        self.units: dict[str, Unit] = {}
        self._spool: Spool | None = None
        self._in_memory: list[list[Record]] = []

    def add(self, batch: list[Record], may_spool: bool = True) -> None:
        self.total += len(batch)
        if may_spool and len(batch) == BATCH_SIZE:
            from .spool import Spool

            self._spool = self._spool or Spool(self.folder)
            self._spool.add(batch)
        else:
            self._in_memory.append(batch)

    def add_one(self, record: Record) -> None:
        batch = self._in_memory.pop() if self._in_memory else []
        self.total -= len(batch)
        batch.append(record)
        self.add(batch)

    @property
    def records(self) -> Iterator[Record]:
        """Iterate over the records, from the first each time."""
        return chain.from_iterable(self.batches())

    def batches(self) -> Iterator[list[Record]]:
        for batch in chain(self._spool or (), self._in_memory):
            yield list(map(self.types.convert, map(dict, batch))) if self.types else batch

    def null_among(self, names: Iterable[str]) -> list[str]:
        """Return those of these columns that have no value in any record."""
        nulls = dict.fromkeys(names)
        if nulls:
            for record in self.records:
                for name in record.keys() & nulls.keys():
                    if record[name] not in (None, {}):
                        del nulls[name]
        return list(nulls)

    def __enter__(self) -> Rows:
        return self

    def __exit__(self, *error: object) -> None:
        if self._spool:
            self._spool.close()


class UntilShortfall:
    """Yields a run's records. If the run raises `IncompleteError` they just end, and `shortfall` has the error."""

    def __init__(self, records: Iterable[Any]) -> None:
        self.records = records
        self.shortfall: IncompleteError | None = None

    def __iter__(self) -> Iterator[Any]:
        try:
            yield from self.records
        except IncompleteError as error:
            self.shortfall = error


@contextmanager
def read_rows(
    records: Iterable[Any],
    format: str,
    columns: list[Any] | None,
    folder: str | None = None,
    types: ColumnTypes | None = None,
) -> Iterator[Rows]:
    """Read all the records. `folder` is where to keep them, if there are many."""
    run = UntilShortfall(records)
    names: dict[str, None] = {}
    objects: set[str] = set()  # the names that were flattened into columns
    is_list = isinstance(records, list)
    dicts = map(record_dict, run) if columns is None else _with_columns(run, columns)
    with Rows(folder, types) as rows:
        # A generator may reuse one dict, so each of its records is copied as it comes.
        for batch in in_batches(dicts if is_list else plain_records(dicts)):
            if PartlyRead in map(type, batch):
                numbered = enumerate(batch, rows.total)
                rows.unread.update((n, one.unread) for n, one in numbered if isinstance(one, PartlyRead))
            kinds = _kinds_in(batch)
            if is_list and not (kinds <= _AS_THEY_ARE and _are_text(set().union(*batch))):
                batch = list(plain_records(batch))
                kinds = _kinds_in(batch)
            if dict in kinds and columns is None and format not in ("json", "jsonl"):
                batch = [_flatten(record, objects) for record in batch]
            rows.is_all_text &= kinds == {str}
            if set().union(*batch).difference(names):
                names.update(dict.fromkeys(chain.from_iterable(batch)))
            if types:
                types.see(batch)
            rows.add(batch, may_spool=not is_list)  # a list is in memory anyway
        if types:
            types.decide()
            for name in _ADDRESSES:
                rows.conversions.pop(name, None)
        rows.units = {str(name): unit for name, unit in getattr(records, "units", {}).items()}
        rows.units.update((name, conversion.unit) for name, conversion in rows.conversions.items())
        # An author that is null needs no column beside author.name.
        rows.null_objects = rows.null_among(name for name in names if name in objects)
        for name in rows.null_objects:
            del names[name]
        rows.has_chosen_columns = columns is not None
        rows.columns, rows.shortfall = list(names), run.shortfall
        yield rows


def _kinds_in(batch: list[Record]) -> set[type]:
    return set(map(type, chain.from_iterable(map(dict.values, batch))))


def _are_text(keys: Iterable[Any]) -> bool:
    return {str}.issuperset(map(type, keys))


def _flatten(record: Record, objects: set[str], prefix: str = "") -> Record:
    """Flatten {"author": {"name": 1}} to {"author.name": 1}, unless that would take another column's name."""
    flat: Record = {}
    for key, value in record.items():
        name = prefix + key
        inner = _flatten(value, objects, name + ".") if type(value) is dict else {}
        if inner and not any(column in flat or column[len(prefix) :] in record for column in inner):
            objects.add(name)
            flat.update(inner)
        else:
            flat[name] = value
    return flat


def _with_columns(records: Iterable[Any], columns: list[Any]) -> Iterator[Record]:
    """Yield just these columns of each record. A record that is a list has their values in order."""
    names = list(map(str, columns))
    wanted = {*names, *(name.partition(".")[0] for name in names)}
    record, is_found = {}, False
    for record in records:
        if isinstance(record, (list, tuple)) and not fields_of(record) and len(record) <= len(names):
            record = dict(zip(names, record))
        record = _with_text_keys(record_dict(record))
        is_found = is_found or not wanted.isdisjoint(record)
        yield with_values(record, {name: _column_value(record, name) for name in names})
    if record and not is_found:
        raise ScrapeError(f"no record has any of the columns {columns}; the last one has {list(record)}")


def _column_value(record: Any, name: str) -> Any:
    """Return a column's value, where the column may be named "author.name"."""
    if name in record or "." not in name:
        return record.get(name)
    outer, _, inner = name.partition(".")
    fields = fields_of(record.get(outer))
    return _column_value(fields, inner) if fields else None


def in_batches(items: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH_SIZE)):
        yield batch


def by_column(batch: list[Record], names: Iterable[str]) -> list[list[Any]]:
    """Return a list of values for each column. They are mostly alike, so one test can often cover them all."""
    return [list(map(dict.get, batch, repeat(name))) for name in names]


def joined_text(values: Sequence[Any]) -> str | None:
    """Join a column's values with NULs, or return None if any is not text."""
    try:
        return "\0".join(values)
    except TypeError:
        return None


def plain_records(records: Iterable[Any]) -> Iterator[Record]:
    """Copy dicts, dataclasses or named tuples into new dicts of plain values."""
    for record in records:
        try:
            yield _plain_record(record)
        except RecursionError:
            raise LimitError("a record is nested too deeply to write, or holds itself") from None


def _plain_record(record: Any) -> Record:
    plain = _with_text_keys(record_dict(record))
    for name, value in plain.items():
        if type(value) not in _AS_THEY_ARE:
            plain[name] = _made_plain(value)
    return plain


def _with_text_keys(record: dict[Any, Any]) -> Record:
    renamed = record.copy() if _are_text(record) else dict(zip(map(str, record), record.values()))
    if len(renamed) < len(record):
        texts = list(map(str, record))
        clashing = [key for key in record if texts.count(str(key)) > 1]
        raise ScrapeError(f"the keys {clashing} are the same as text, so a value would be lost; rename one")
    return renamed


def _made_plain(value: Any) -> Any:
    """Convert a value to one that a `Record` can hold: NaN to None, and anything unknown to its text."""
    if type(value) in _AS_THEY_ARE:
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Decimal):
        return Decimal(value) if value.is_finite() else None
    if type(value) is datetime:  # not every time zone can be written down, but its offset can
        offset = value.utcoffset()
        return value.replace(tzinfo=None if offset is None else timezone(offset))
    if isinstance(value, Mapping) or hasattr(value, "__dataclass_fields__"):
        return _plain_record(value)
    if isinstance(value, (list, tuple, set, frozenset)):
        return [_made_plain(inner) for inner in value]
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    # str() may give back a subclass, which may behave oddly; joining makes a plain one.
    return value.isoformat() if hasattr(value, "isoformat") else "".join([str(value)])


def cell_text(value: Any) -> str:
    """Return a plain value as the text of one cell. Lists and dicts are written as JSON."""
    if isinstance(value, str):
        return value
    if type(value) in (int, float):
        return str(value)
    if value is None:
        return ""
    if isinstance(value, Decimal):
        return format(value, "f")  # never as 1.2E+6
    if isinstance(value, date):
        return value.isoformat()
    return exact_json()(value)


@cache
def exact_json() -> Callable[[object], str]:
    """Return a function like `json.dumps` that writes dates in ISO 8601, and Decimals with all their digits."""
    import json

    # `json` can be given only a string for a Decimal. A mark that no page can guess shows which
    # quotes to take off again.
    mark = os.urandom(8).hex()

    def as_string(value: Decimal | date) -> str:
        return mark + cell_text(value) + mark if isinstance(value, Decimal) else cell_text(value)

    encode = json.JSONEncoder(ensure_ascii=False, default=as_string).encode
    return lambda value: encode(value).replace('"' + mark, "").replace(mark + '"', "")
