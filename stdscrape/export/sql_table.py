"""An SQLite table whose columns hold each value unchanged.

A column's declared type decides how it is compared, and also converts what is put in it: an INTEGER
column turns "00420" into 420. Only BLOB converts nothing, so that is the type of a mixed column.
A STRICT table calls it ANY. https://www.sqlite.org/datatype3.html#type_affinity
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timezone
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from ..values.names import unique_names
from .rows import Record, Rows, by_column, cell_text, joined_text

if TYPE_CHECKING:
    import sqlite3

_TYPES = {str: "TEXT", int: "INTEGER", bool: "INTEGER", float: "REAL"}
TEXT_TYPE = re.compile("(?i)CHAR|CLOB|TEXT")
_READ_AS_NUMBER = re.compile(r"\s*[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?\s*", re.ASCII)
_PLAIN_INTEGER = re.compile("0|-?[1-9][0-9]{0,17}")


class SqlTable:
    """`columns` has the quoted column for each field of the records, and `types` its declared type."""

    def __init__(self, database: sqlite3.Connection, name: str, keys: list[str]) -> None:
        self.database, self.name, self.keys = database, name, keys
        self.table = sql_quoted(name)
        old = database.execute(f"PRAGMA table_info({self.table})").fetchall()
        self.old_types = {column: kind for _, column, kind, *_ in old}
        self.primary_key = [sql_quoted(column) for _, column, *_, is_key in old if is_key]
        options = "".join(self._schema()[:1]).rpartition(")")[2].upper()  # such as STRICT
        self.has_rowid = "WITHOUT" not in options
        self.row_id = ["_rowid_"] if self.has_rowid else self.primary_key
        self.is_strict = "STRICT" in options
        self.mixed_type = "ANY" if self.is_strict else "BLOB"
        self.columns: dict[str, str] = {}
        self.types: dict[str, str] = {}

    def old_columns_for(self, fields: list[str]) -> dict[str, str]:
        """Find the column that the table already has for each of these fields, if any."""
        found = {field: field for field in fields if field in self.old_types}
        spare = [column for column in self.old_types if column not in found]
        numbered = {match[1]: column for column in spare if (match := re.fullmatch(r"(.*) \(\d+\)", column))}
        by_lower = {column.lower(): column for column in spare}
        all_lower = set(map(str.lower, self.old_types))
        for field in fields:
            if field in found:
                continue
            if field in numbered and field.lower() in all_lower:  # beside Name, name became "name (2)"
                found[field] = numbered[field]
            elif field.lower() in by_lower:  # a person retyped it in another case
                found[field] = by_lower.pop(field.lower())
        return found

    def make_columns(self, rows: Rows) -> None:
        """Make or extend the table, so that it has all the columns of `rows`."""
        names = self.old_columns_for(list(map(_sql_name, rows.columns)))
        new = [field for field in rows.columns if _sql_name(field) not in names]
        new_names = unique_names([*self.old_types, *map(_sql_name, new)], str.lower)[len(self.old_types) :]
        names.update(zip(map(_sql_name, new), new_names))
        self.columns = {field: sql_quoted(names[_sql_name(field)]) for field in rows.columns}
        self.types = {field: self.old_types.get(names[_sql_name(field)], "") for field in rows.columns}
        self.types.update(self._fitting_types(rows, new))
        missing = [f"{self.columns[field]} {self.types[field]}" for field in new]
        if self.old_types:
            for column in missing:
                self.database.execute(f"ALTER TABLE {self.table} ADD COLUMN {column}")
        else:
            self.database.execute(f"CREATE TABLE {self.table} ({', '.join(missing)})")

    def _fitting_types(self, rows: Rows, fields: list[str]) -> dict[str, str]:
        """Choose the type to declare for each of these fields, from all of its values."""
        if not fields or (rows.is_all_text and not rows.conversions):  # so the records need not be read
            return dict.fromkeys(fields, "TEXT")
        found: dict[str, set[type]] = {field: set() for field in fields}
        for batch in rows.batches():
            for field, values in zip(fields, by_column(batch, fields)):
                found[field].update(map(type, self._sql_values(field, values)))
        return {field: self._type_for(kinds) for field, kinds in found.items()}

    def _type_for(self, kinds: set[type]) -> str:
        names = {_TYPES[kind] for kind in kinds if kind in _TYPES}
        if len(names) == 1:
            return names.pop()
        return "NUMERIC" if names == {"INTEGER", "REAL"} and not self.is_strict else self.mixed_type

    def insert(self, lines: Iterable[Iterable[Any]]) -> None:
        names, marks = ", ".join(self.columns.values()), ", ".join("?" * len(self.columns))
        self.database.executemany(f"INSERT INTO {self.table} ({names}) VALUES ({marks})", map(tuple, lines))

    def update(self, fields: Iterable[str], lines: list[list[Any]]) -> None:
        """Set these fields in some rows. Each line has their values, and then the row's `row_id`."""
        settings = ", ".join(f"{self.columns[field]} = ?" for field in fields)
        same_row = " AND ".join(f"{column} = ?" for column in self.row_id)
        self.database.executemany(f"UPDATE {self.table} SET {settings} WHERE {same_row}", lines)

    def lines_for(self, batch: list[Record]) -> Iterable[tuple[Any, ...]]:
        """Return each record's values as the columns need them."""
        return zip(*map(self._fitted, self.columns, by_column(batch, self.columns)))

    def _sql_values(self, field: str, values: list[Any]) -> list[Any]:
        if (text := joined_text(values)) is not None and text.isascii():
            return values
        if field in self.keys:  # 1.1 and 1.10 are two keys
            values = [
                cell_text(value) if isinstance(value, Decimal) and value.as_tuple().exponent else value
                for value in values
            ]
        return list(map(_sql_value, values))

    def _fitted(self, field: str, values: list[Any]) -> list[Any]:
        """Prepare one column's values. If its type would change any of them, make it a mixed column."""
        kind, values = self.types[field], self._sql_values(field, values)
        if TEXT_TYPE.search(kind) and float in map(type, values):  # SQLite would keep only 15 digits
            return [repr(value) if type(value) is float else value for value in values]
        if self.is_numeric(kind) and any(self._is_changed(value, kind) for value in set(values)):
            self._make_mixed(field)
        return values

    def is_numeric(self, kind: str) -> bool:
        return kind.upper() not in ("", "BLOB", self.mixed_type) and not TEXT_TYPE.search(kind)

    def _is_changed(self, value: Any, kind: str) -> bool:
        """Whether a column of numbers would refuse this value, or lose something of it. "7" loses nothing as 7."""
        if isinstance(value, str):
            if not _PLAIN_INTEGER.fullmatch(value):
                return self.is_strict or bool(_READ_AS_NUMBER.fullmatch(value))
            value = int(value)
        if "INT" in kind.upper():
            return self.is_strict and isinstance(value, float) and not value.is_integer()
        return isinstance(value, int) and float(value) != value

    def _schema(self) -> list[str]:
        """Return the statement that made the table, and then those of its indexes and triggers."""
        query = "SELECT sql FROM sqlite_master WHERE tbl_name = ? COLLATE NOCASE AND sql NOT NULL"
        return [sql for (sql,) in self.database.execute(query + " ORDER BY type != 'table'", [self.name])]

    def _make_mixed(self, field: str) -> None:
        """Make the table again with the same rowids, as SQLite cannot alter a column's type."""
        column, kind = self.columns[field], self.types[field]
        self.types[field] = self.mixed_type
        create, *others = self._schema()
        declaration = rf"(?i)([(,]\s*(?:{re.escape(column)}|{re.escape(column[1:-1])}))\s+{re.escape(kind)}"
        create, count = re.subn(declaration, rf"\1 {self.mixed_type}", create)
        if count != 1 or column in self.primary_key:
            raise self.database.DataError(
                f"the {kind} column {column} would change a value; declare it as TEXT"
            )
        columns = self.database.execute(f"PRAGMA table_info({self.table})")
        names = [sql_quoted(name) for _, name, *_ in columns]
        copied = ", ".join(["_rowid_", *names] if self.has_rowid else names)
        for statement in [
            f"CREATE TEMP TABLE stdscrape_copy AS SELECT {copied} FROM {self.table}",
            f"DROP TABLE {self.table}",
            create,
            f"INSERT INTO {self.table} ({copied}) SELECT * FROM stdscrape_copy",
            "DROP TABLE stdscrape_copy",
            *others,
        ]:
            self.database.execute(statement)


def _sql_name(name: str) -> str:
    return name.encode("utf-8", "replace").decode().replace("\0", "")


def sql_quoted(name: str) -> str:
    return '"' + _sql_name(name).replace('"', '""') + '"'


def _sql_value(value: Any) -> Any:
    """Convert a value for SQLite. A number that it cannot hold exactly becomes text."""
    if value is None or isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63):
        return value
    if isinstance(value, Decimal) and Decimal(repr(float(value))) == value:
        return float(value)
    if isinstance(value, datetime) and value.tzinfo:  # times are compared as text, so all need one zone
        with suppress(OverflowError):
            value = value.astimezone(timezone.utc)
    return cell_text(value).encode("utf-8", "replace").decode()
