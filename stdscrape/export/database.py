"""Records as one table of an SQLite database. Its other tables are left alone."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from ..errors import ScrapeError
from ..files import is_device, refuse_crawl_state, replacing
from .rows import BATCH_SIZE, Rows, cell_text, in_batches
from .sql_table import TEXT_TYPE, SqlTable, sql_quoted

if TYPE_CHECKING:
    import sqlite3

    from .memory import Memory
    from .merging import Merge

# A number as Python writes it. Eighteen digits always fit SQLite's 64-bit integers.
_SHORT_NUMBER = re.compile(r"(?:0|-0(?=\.)|-?[1-9][0-9]{0,17})(\.[0-9]+)?")


@contextmanager
def _connected(path: str) -> Iterator[sqlite3.Connection]:
    import sqlite3  # a Python may lack it, and the one-file edition must still load

    refuse_crawl_state(path)
    is_new = not os.path.exists(path)
    try:
        with closing(sqlite3.connect(os.path.abspath(path), timeout=60, isolation_level=None)) as database:
            yield database
    except sqlite3.Error as error:
        raise ScrapeError(f"cannot write {path}: {error}") from error
    finally:
        with suppress(OSError):
            if is_new and not os.path.getsize(path):
                os.remove(path)


def write_database(rows: Rows, path: str, name: str, merge: Merge | None = None) -> None:
    """Replace a table, or with a `merge` add to it, in one transaction."""
    if is_device(path):  # SQLite needs a file that it can move about in
        with replacing(path) as draft:
            write_database(rows, draft, name)
        return
    with _connected(path) as database:
        database.execute("BEGIN IMMEDIATE")
        if not merge:
            # An empty list keeps the columns that it had.
            rows.columns = rows.columns or list(SqlTable(database, name, []).old_types) or ["value"]
            database.execute(f"DROP TABLE IF EXISTS {sql_quoted(name)}")
        table = SqlTable(database, name, merge.keys if merge else [])
        if merge:
            _start_merge(table, merge)
        table.make_columns(rows)
        if merge and merge.keys:
            _merge_by_key(table, merge)
        else:
            for batch in rows.batches():
                table.insert(table.lines_for(batch))
        _replace_memory(database, name, merge)
        database.execute("COMMIT")


def _replace_memory(database: sqlite3.Connection, name: str, merge: Merge | None) -> None:
    if _has_table(database, "stdscrape_memory"):
        database.execute("DELETE FROM stdscrape_memory WHERE name = ?", [name])
    if merge and merge.finish():
        merge.commit()
        database.execute(
            "CREATE TABLE IF NOT EXISTS stdscrape_memory (name TEXT COLLATE NOCASE, memory TEXT)"
        )
        database.execute("INSERT INTO stdscrape_memory VALUES (?, ?)", [name, merge.memory.as_json()])


def read_database_memory(path: str, name: str) -> Memory:
    """Read what a table remembers. One that has been dropped starts afresh."""
    from .memory import Memory, parse_memory

    if os.path.exists(path):
        with _connected(path) as database:
            if _has_table(database, name) and _has_table(database, "stdscrape_memory"):
                for (text,) in database.execute("SELECT memory FROM stdscrape_memory WHERE name = ?", [name]):
                    return parse_memory(text, f"the table stdscrape_memory in {path}")
    return Memory()


def _has_table(database: sqlite3.Connection, name: str) -> bool:
    return bool(database.execute(f"PRAGMA table_info({sql_quoted(name)})").fetchall())


def _start_merge(table: SqlTable, merge: Merge) -> None:
    old = table.old_columns_for(list(dict.fromkeys(merge.rows.columns + merge.job.columns)))
    _follow_column_types(table, merge, old)
    query = f"SELECT DISTINCT last_seen FROM {table.table}"
    merge.start([*table.old_types, *old], lambda: {time or "" for (time,) in table.database.execute(query)})


def _follow_column_types(table: SqlTable, merge: Merge, columns: dict[str, str]) -> None:
    """Where no type is remembered, go by a column's declared type and its first rows. There may be a million."""
    types = merge.rows.types
    for field, column in columns.items():
        if not types or field in merge.memory.types:
            continue
        kind, conversion = table.old_types[column], types.conversions.get(field)
        if table.is_numeric(kind):
            if not conversion and field in types.examples:
                del types.examples[field]  # so that it is not remembered as text
                types.doubts.append(f"the column {field} holds numbers, and now gets text too")
        elif conversion and conversion.kind == "number" and TEXT_TYPE.search(kind):
            del types.conversions[field]
        elif conversion:
            query = f"SELECT {sql_quoted(column)} FROM {table.table} LIMIT {BATCH_SIZE}"
            merge.keep_text_columns({field: value} for (value,) in table.database.execute(query).fetchall())


def _merge_by_key(table: SqlTable, merge: Merge) -> None:
    """Update only the cells that differ, which keeps what a person has put in other columns."""
    from .keys import each_key_once

    execute, fields = table.database.execute, list(table.columns)
    keys = [table.columns[name] for name in merge.keys]
    index = sql_quoted(f"{table.name} by {', '.join(keys).lower()}")
    execute(f"CREATE INDEX IF NOT EXISTS {index} ON {table.table} ({', '.join(keys)})")
    select = f"SELECT {', '.join([*table.columns.values(), *table.row_id])} FROM {table.table} WHERE "
    same_key = " AND ".join(f"({column} IS ? OR {column} IS ?)" for column in keys)
    count = 0
    for batch in in_batches(each_key_once(merge.rows, merge.keys)):
        count += len(batch)
        added = []
        updates: dict[tuple[str, ...], list[list[Any]]] = {}  # grouped by the fields that they set
        for line, (_, _, unread) in zip(table.lines_for([record for _, record, _ in batch]), batch):
            new = dict(zip(fields, line))
            key = [form for name in merge.keys for form in _key_forms(new[name])]
            if not (matches := execute(select + same_key, key).fetchall()):
                added.append(merge.updates(None, new).values())
            for old in matches:
                if cells := merge.updates(dict(zip(fields, old)), new, unread):
                    updates.setdefault(tuple(cells), []).append([*cells.values(), *old[len(fields) :]])
        table.insert(added)
        for names, lines in updates.items():
            table.update(names, lines)
    merge.counts["repeated"] = merge.rows.total - count
    if merge.has_times:
        with closing(execute(select + "last_seen IS NOT ?", [merge.now])) as unmatched:
            merge.note_removed(dict(zip(fields, line)) for line in unmatched)
    else:
        merge.counts["missing"] = execute(f"SELECT count(*) FROM {table.table}").fetchone()[0] - count


def _key_forms(value: Any) -> tuple[Any, Any]:
    """Return the two forms in which a table may hold a key: "7" and 7, or "" and NULL."""
    text = cell_text(value).strip()
    if number := _SHORT_NUMBER.fullmatch(text):
        if not number[1] or repr(float(text)) == text:
            return text, float(text) if number[1] else int(text)
    return text, value if text else None
