"""`save`: records into a file. What was there before is replaced only by something whole."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import IncompleteError, ScrapeError, require
from ..files import FilePath, is_device, locked, refuse_crawl_state, replacing, same_file
from ..values.names import records_in
from .formats import FORMATS, EmptyColumns, Saved, escaped_note
from .rows import Rows, read_rows
from .text_formats import write_text

if TYPE_CHECKING:
    from ..values.typed import Typist


class SaveOptions(NamedTuple):
    """How to write, as `save` describes it."""

    format: str | None
    columns: list[Any] | None
    table: str
    escape_formulas: bool
    append: bool
    key: str | None
    if_empty: EmptyColumns | None = None


def save(
    records: Iterable[Any],
    path: FilePath,
    *,
    format: str | None = None,
    columns: Iterable[str | int] | None = None,
    table: str = "records",
    escape_formulas: bool = True,
    append: bool = False,
    key: str | int | None = None,
) -> int:
    """Write dicts or dataclasses to .csv, .tsv, .json, .jsonl, .md, .xlsx or .db.

    `columns` chooses and orders them; `table` names the SQLite table or the sheet. Returns how
    many records were written. With none, the file is left as it was and a warning is logged.
    The records of a run that is not whole go to NAME.partial.EXT, and `IncompleteError` is raised.

    Except in JSON, a nested dict becomes columns such as "author.name".
    `format` overrules the extension, and `escape_formulas` keeps a CSV's cells from running as formulas.
    `append` adds to the file. So does `key`, the column by which a record replaces its earlier self.

    >>> ss.save([{"name": "Blue teapot", "price": 24}], "goods.csv")
    1
    """
    path = os.fspath(path)
    state = getattr(records, "state", None)
    if isinstance(state, (str, os.PathLike)) and same_file(state, path):
        raise ScrapeError(f"{path} is the crawl's state file; save to another name")
    if isinstance(columns, str):
        raise TypeError(f"columns is a list of names, like [{columns!r}]")
    names = None if columns is None else list(columns)
    key = None if key is None else str(key)
    options = SaveOptions(format, names, table, escape_formulas, append or key is not None, key)
    saved = write_file(records_in(records), path, options)
    if saved.shortfall:
        where = f"; its records are in {saved.path}" if saved.records else ""
        raise IncompleteError(f"{saved.shortfall}{where}; {path} was not written") from saved.shortfall
    if saved.escaped or not saved.records:
        import logging

        message = f"no records, so {path} was left as it was"
        if saved.escaped:
            message = escaped_note(saved.escaped, "escape_formulas=False")
        logging.getLogger("stdscrape").warning("%s", message)
    return saved.records


def file_format(path: str, format: str | None, append: bool = False) -> str:
    """The format to write, checked before any work is spent on records."""
    name = FORMATS.get((format or os.path.splitext(path)[1][1:]).lower())
    if name is None:
        raise ScrapeError(
            f"cannot tell what format {format or path!r} is; use one of .csv .tsv .json .jsonl .md .xlsx .db"
        )
    if name == "sqlite":
        require("sqlite3", "saving to a database")
    if append and (name in ("xlsx", "markdown") or is_device(path)):
        raise ScrapeError(f"cannot append to {path}; that takes a .csv, .tsv, .jsonl, .json or .db file")
    if os.path.isdir(path):
        raise ScrapeError(f"{path} is a folder; name the file to write")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise ScrapeError(f"cannot write {path}: its folder does not exist; create that first")
    refuse_crawl_state(path)
    return name


def partial_path(path: str) -> str:
    """Where a part of the records goes, so that it never passes for the whole or replaces it."""
    stem, extension = os.path.splitext(path)
    return path if is_device(path) else f"{stem}.partial{extension}"


def write_file(
    records: Iterable[Any], path: str, options: SaveOptions, typist: Typist | None = None
) -> Saved:
    format = file_format(path, options.format, options.append)
    if format == "xlsx":
        from .xlsx import check_sheet

        check_sheet(path, options.table)
    folder = os.path.dirname(os.path.realpath(path))
    can_park = os.access(folder, os.W_OK) and not is_device(path)
    with read_rows(records, format, options.columns, folder if can_park else None, typist) as rows:
        if not rows.total or not rows.columns:
            columns = options.if_empty and options.if_empty()
            if columns is None or rows.shortfall or options.append:
                return Saved(0, 0, path, rows.shortfall)
            rows.columns = columns  # yesterday's records must not pass for today's
        if rows.shortfall:
            path, options = partial_path(path), options._replace(append=False, key=None)
        if options.key is not None:
            from .merging import check_key

            check_key(rows, options.key)
        # Two runs that had both read the old file would each write it without the other's records.
        with locked(path, wait=True) if options.append else nullcontext():
            escaped = _write_rows(rows, path, format, options)
    return Saved(rows.total, escaped, path, rows.shortfall, None if options.key is None else rows.new_keys)


def _write_rows(rows: Rows, path: str, format: str, options: SaveOptions) -> int:
    """Returns how many cells were kept from being formulas."""
    if format == "sqlite":
        from .database import write_database

        write_database(rows, path, options.table, options.append, options.key)
        return 0
    if format == "xlsx":
        from .xlsx import write_xlsx

        write_xlsx(rows, path, options.table)
        return 0
    with replacing(path) as draft, open(draft, "w", encoding="utf-8", errors="replace", newline="") as file:
        if options.append:
            from .append import append_text

            return append_text(rows, path, file.write, format, options.key, options.escape_formulas)
        if format == "csv":  # without the mark, Excel reads UTF-8 as the local code page
            file.write("\ufeff")
        return write_text(rows, file.write, format, options.escape_formulas, "\r\n")
