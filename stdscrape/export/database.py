"""Records as one table of an SQLite database. Its other tables are left alone.

A column's declared type decides how it is compared, and also converts what is put in it: an INTEGER
column turns "00420" into 420. Only BLOB converts nothing, so that is the type of a mixed column.
https://www.sqlite.org/datatype3.html#type_affinity
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import datetime, timezone
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from ..errors import ScrapeError
from ..files import is_device, refuse_crawl_state, replacing
from ..values.names import unique_names
from .merging import follow_file, follow_objects
from .rows import BATCH_SIZE, Rows, by_column, cell_text, joined_text

if TYPE_CHECKING:
    import sqlite3

_TYPES = {str: "TEXT", int: "INTEGER", bool: "INTEGER", float: "REAL"}
_TEXT_TYPE = re.compile("(?i)CHAR|CLOB|TEXT")
_READ_AS_NUMBER = re.compile(r"\s*[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?\s*", re.ASCII)
_PLAIN_INTEGER = re.compile("0|-?[1-9][0-9]{0,17}")


def write_database(rows: Rows, path: str, table: str, append: bool = False, key: str | None = None) -> None:
    import sqlite3  # a Python may lack it, and the one-file edition must still load

    if is_device(path):  # SQLite needs a file that it can move about in
        with replacing(path) as draft:
            write_database(rows, draft, table)
        return
    refuse_crawl_state(path)
    is_new = not os.path.exists(path)
    try:
        # One transaction: the old table changes only when the new one is whole.
        with closing(sqlite3.connect(os.path.abspath(path), timeout=60, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE")
            if not rows.columns:  # an empty list keeps the columns that it had
                old = database.execute(f"PRAGMA table_info({_quoted(table)})")
                rows.columns = [column for _, column, *_ in old] or ["value"]
            if not append:
                database.execute(f"DROP TABLE IF EXISTS {_quoted(table)}")
            _SqlTable(database, table, rows).add(key)
            database.execute("COMMIT")
    except sqlite3.Error as error:
        if is_new:
            with suppress(OSError):
                os.remove(path)
        raise ScrapeError(f"cannot write {path}: {error}") from error


class _SqlTable:
    """A table, which is made or extended so that it has all the columns of `rows`."""

    def __init__(self, database: sqlite3.Connection, name: str, rows: Rows) -> None:
        self.database, self.name, self.rows = database, name, rows
        self.table = _quoted(name)
        old = database.execute(f"PRAGMA table_info({self.table})").fetchall()
        follow_objects(rows, [column for _, column, *_ in old])
        declared = {_quoted(column).lower(): (_quoted(column), kind) for _, column, kind, *_ in old}
        # Each field of the records has a quoted column, and that has a declared type.
        self.columns = dict(zip(rows.columns, map(_quoted, unique_names(rows.columns, str.lower))))
        self.types: dict[str, str] = {}
        for field, column in self.columns.items():
            if column.lower() in declared:
                # The table's own spelling, as SQLite would not know É for é.
                self.columns[field], self.types[field] = declared[column.lower()]
                self._follow_column(field)
        new_types = _fitting_types(rows, [field for field in rows.columns if field not in self.types])
        self.types.update(new_types)
        missing = [f"{self.columns[field]} {kind}" for field, kind in new_types.items()]
        if old:
            for column in missing:
                database.execute(f"ALTER TABLE {self.table} ADD COLUMN {column}")
        else:
            database.execute(f"CREATE TABLE {self.table} ({', '.join(missing)})")

    def _follow_column(self, field: str) -> None:
        """Its type and its first rows show what it holds; there may be a million more."""
        rows, kind = self.rows, self.types[field]
        conversion = rows.conversions.get(field)
        if _is_numeric(kind):
            if rows.typist and not conversion and any(type(row.get(field)) is str for row in rows.records):
                rows.typist.doubts.append(f"the column {field} holds numbers, and now gets text too")
        elif conversion and conversion.kind == "number" and _TEXT_TYPE.search(kind):
            del rows.conversions[field]
        elif conversion:
            first = self.database.execute(
                f"SELECT {self.columns[field]} FROM {self.table} LIMIT {BATCH_SIZE}"
            )
            follow_file(rows, [{field: value} for (value,) in first])

    def add(self, key: str | None) -> None:
        marks = ", ".join("?" * len(self.columns))
        insert = f"INSERT INTO {self.table} ({', '.join(self.columns.values())}) VALUES ({marks})"
        for batch in self.rows.batches():
            lines = zip(*map(self._fitted, self.columns, by_column(batch, self.columns)))
            if key is None:
                self.database.executemany(insert, lines)
            else:
                self._replace(lines, key, insert)

    def _replace(self, lines: Iterable[tuple[Any, ...]], key: str, insert: str) -> None:
        """An update keeps what a person has put in other columns. The index spares reading the table."""
        column, place = self.columns[key], self.rows.columns.index(key)
        index = _quoted(f"{self.name} by {column.lower()}")
        self.database.execute(f"CREATE INDEX IF NOT EXISTS {index} ON {self.table} ({column})")
        update = (
            f"UPDATE {self.table} SET {' = ?, '.join(self.columns.values())} = ? WHERE {column} IN (?, ?)"
        )
        for line in lines:
            text = str(line[place])  # 7 and "7" are one key, in a mixed column too
            number = int(text) if _PLAIN_INTEGER.fullmatch(text) else line[place]
            if not self.database.execute(update, (*line, text, number)).rowcount:
                self.database.execute(insert, line)
                self.rows.new_keys += 1

    def _fitted(self, field: str, values: list[Any]) -> list[Any]:
        """The values as their column needs them. If its type would change one, the type has to go."""
        kind, text = self.types[field], joined_text(values)
        if text is None or not text.isascii():
            values = list(map(_sql_value, values))
        if text is None and _TEXT_TYPE.search(kind):  # SQLite's own text for a float has only 15 digits
            return [repr(value) if type(value) is float else value for value in values]
        if _is_numeric(kind) and any(_is_changed(value, kind) for value in set(values)):
            self._make_mixed(self.columns[field], kind)
            self.types[field] = "BLOB"
        return values

    def _make_mixed(self, column: str, kind: str) -> None:
        """SQLite cannot alter a type, so the table is made again, with its indexes and triggers."""
        create, *others = [
            sql
            for (sql,) in self.database.execute(
                "SELECT sql FROM sqlite_master WHERE tbl_name = ? COLLATE NOCASE AND sql NOT NULL"
                " ORDER BY type != 'table'",
                [self.name],
            )
        ]
        declaration = rf"(?i)([(,]\s*(?:{re.escape(column)}|{re.escape(column[1:-1])}))\s+{re.escape(kind)}"
        create, count = re.subn(declaration, r"\1 BLOB", create)
        if count != 1:
            raise self.database.DataError(
                f"the {kind} column {column} would change a value; declare it as TEXT"
            )
        for statement in [
            f"CREATE TEMP TABLE stdscrape_copy AS SELECT * FROM {self.table}",
            f"DROP TABLE {self.table}",
            create,
            f"INSERT INTO {self.table} SELECT * FROM stdscrape_copy",
            "DROP TABLE stdscrape_copy",
            *others,
        ]:
            self.database.execute(statement)


def _fitting_types(rows: Rows, fields: list[str]) -> dict[str, str]:
    """The type to declare for each of these fields, from all of its values."""
    if not fields or (rows.is_all_text and not rows.conversions):  # so the records need not be read
        return dict.fromkeys(fields, "TEXT")
    found: dict[str, set[type]] = {field: set() for field in fields}
    for batch in rows.batches():
        for field, values in zip(fields, by_column(batch, fields)):
            found[field].update(map(type, map(_sql_value, values)) if joined_text(values) is None else [str])
    return {field: _type_for(kinds) for field, kinds in found.items()}


def _type_for(kinds: set[type]) -> str:
    names = {_TYPES[kind] for kind in kinds if kind in _TYPES}
    if len(names) == 1:
        return names.pop()
    return "NUMERIC" if names == {"INTEGER", "REAL"} else "BLOB"


def _is_numeric(kind: str) -> bool:
    return kind.upper() not in ("", "BLOB") and not _TEXT_TYPE.search(kind)


def _is_changed(value: Any, kind: str) -> bool:
    """Whether a column of numbers would lose something of this value. "7" loses nothing as 7."""
    if isinstance(value, str):
        if not _PLAIN_INTEGER.fullmatch(value):
            return bool(_READ_AS_NUMBER.fullmatch(value))
        value = int(value)
    return isinstance(value, int) and float(value) != value and "INT" not in kind.upper()


def _quoted(name: str) -> str:
    return '"' + _sql_value(name).replace("\0", "").replace('"', '""') + '"'  # type: ignore[no-any-return]


def _sql_value(value: Any) -> Any:
    """A number that SQLite cannot hold exactly is kept as text."""
    if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, Decimal) and Decimal(repr(float(value))) == value:
        return float(value)
    if isinstance(value, datetime) and value.tzinfo:  # times are compared as text, so all need one zone
        with suppress(OverflowError):
            value = value.astimezone(timezone.utc)
    return cell_text(value).encode("utf-8", "replace").decode()
