"""`save` writes records to a file. The old file is replaced only when the new one is complete."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import IncompleteError, ScrapeError, log_warning, require
from ..files import FilePath, is_device, refuse_crawl_state, replacing, same_file
from ..values.names import records_in
from ..values.origin import Origin
from .formats import FORMATS, EmptyColumns, Saved, memory_path
from .rows import Rows, read_rows

if TYPE_CHECKING:
    from ..values.typed import ColumnTypes


class SaveOptions(NamedTuple):
    """How to write, as `save` describes it. `report` is given the changes."""

    format: str | None = None
    columns: list[Any] | None = None
    table: str = "records"
    escape_formulas: bool = True
    append: bool = False
    keys: list[str] = []
    report: Callable[[Rows], object] | None = None
    origin: Origin | None = None
    if_empty: EmptyColumns | None = None
    languages: set[str] | None = None  # of the records' pages; it fills up as they are read


def save(
    records: Iterable[Any],
    path: FilePath,
    *,
    format: str | None = None,
    columns: Iterable[str | int] | None = None,
    table: str = "records",
    escape_formulas: bool = True,
    append: bool = False,
    key: str | int | Iterable[str | int] | None = None,
    changes: FilePath | None = None,
) -> int:
    """Write dicts or dataclasses to .csv, .tsv, .json, .jsonl, .md, .xlsx or .db.

    `columns` chooses and orders them; `table` names the SQLite table or the sheet. Returns how
    many records were written. With none, the file is left as it was and a warning is logged.
    The records of a run that is not whole go to NAME.partial.EXT, and `IncompleteError` is raised.

    Except in JSON, a nested dict becomes columns such as "author.name".
    `format` overrules the extension, and `escape_formulas` keeps a CSV's cells from running as formulas.
    `append` adds to the file. So does `key`, the column or columns by which a record replaces its earlier self.
    With a key, `changes` names a file for the list of what was added, changed and removed.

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
    keys = [] if key is None else [str(key)] if isinstance(key, (str, int)) else list(map(str, key))
    if not keys and (key is not None or changes is not None):
        raise ValueError("name the column that tells one row from another, as in key='id'")
    report = None if changes is None else changes_writer(os.fspath(changes), path, escape_formulas)
    origin, types = getattr(records, "origin", None), None
    options = SaveOptions(format, names, table, escape_formulas, append or bool(keys), keys, report, origin)
    options = options._replace(languages=getattr(records, "languages", None))
    if options.append and hasattr(records, "untyped"):  # the file may know better how to read 01/04/2026
        records, types = records.untyped()
    saved = write_file(records_in(records), path, options, types)
    if saved.shortfall:
        where = f"; its records are in {saved.path}" if saved.records else ""
        raise IncompleteError(f"{saved.shortfall}{where}; {path} was not written") from saved.shortfall
    warnings = list(saved.warnings("escape_formulas=False"))
    if not saved.records:
        warnings.append(f"no records, so {path} was left as it was")
    for warning in warnings:
        log_warning(warning)
    return saved.records


def file_format(path: str, format: str | None, append: bool = False) -> str:
    """Return the format to write, and check the path before any work is spent on records."""
    name = FORMATS.get((format or os.path.splitext(path)[1][1:]).lower())
    if name is None:
        raise ScrapeError(
            f"cannot tell what format {format or path!r} is; use one of .csv .tsv .json .jsonl .md .xlsx .db"
        )
    if append and (name in ("xlsx", "markdown") or is_device(path)):
        raise ScrapeError(f"cannot append to {path}; that takes a .csv, .tsv, .jsonl, .json or .db file")
    if os.path.isdir(path):
        raise ScrapeError(f"{path} is a folder; name the file to write")
    if not os.path.isdir(os.path.dirname(path) or "."):
        raise ScrapeError(f"cannot write {path}: its folder does not exist; create that first")
    if name == "sqlite":
        require("sqlite3", "saving to a database")
    refuse_crawl_state(path)
    return name


def partial_path(path: str) -> str:
    """Name the file for an incomplete run's records, which must not replace the complete ones."""
    stem, extension = os.path.splitext(path)
    return path if is_device(path) else f"{stem}.partial{extension}"


def changes_writer(path: str, main_path: str, escape_formulas: bool) -> Callable[[Rows], object]:
    """Return a function that writes a list of changes to `path`."""
    format = file_format(path, None)
    if same_file(path, main_path):
        raise ScrapeError(f"the changes would overwrite {main_path}; give them a file of their own")
    options = SaveOptions(format, table="changes", escape_formulas=escape_formulas)
    return lambda rows: _replace_file(rows, path, options)


def write_file(
    records: Iterable[Any], path: str, options: SaveOptions, types: ColumnTypes | None = None
) -> Saved:
    """Do the work of `save` and of the commands. `types`, if given, converts the columns on the way."""
    format = file_format(path, options.format, options.append)
    if format == "xlsx":
        from .xlsx import check_sheet

        check_sheet(path, options.table)
    origin, options = options.origin or Origin(), options._replace(format=format)
    if options.append:
        from .nightly import add_to_file, recall

        types = recall(path, options, origin, types)
    folder = os.path.dirname(os.path.realpath(path))
    can_spool = os.access(folder, os.W_OK) and not is_device(path)
    with read_rows(records, format, options.columns, folder if can_spool else None, types) as rows:
        if not rows.total or not rows.columns:
            columns = options.if_empty and options.if_empty()
            if columns is None or rows.shortfall or (options.append and not options.report):
                if options.report and not rows.shortfall:  # yesterday's changes must not pass for today's
                    from .merging import change_list

                    options.report(change_list(options.keys))
                return Saved(0, 0, path, rows.shortfall)
            rows.columns = list(options.keys or columns)  # the list is really empty, so the file says so
        if options.append and not rows.shortfall:
            return add_to_file(rows, path, options, origin)
        path = partial_path(path) if rows.shortfall else path
        return Saved(rows.total, _replace_file(rows, path, options), path, rows.shortfall)


def _replace_file(rows: Rows, path: str, options: SaveOptions) -> int:
    """Write a new file or table. Returns how many cells were escaped as formulas."""
    format = str(options.format)
    if format == "sqlite":
        from .database import write_database

        write_database(rows, path, options.table)
        return 0
    if format == "xlsx":
        from .xlsx import write_xlsx

        write_xlsx(rows, path, options.table)
        return 0
    from .text_formats import write_text

    with replacing(path) as draft, open(draft, "w", encoding="utf-8", errors="replace", newline="") as file:
        if format == "csv":  # without the mark, Excel reads UTF-8 as the local code page
            file.write("\ufeff")
        escaped = write_text(rows, file.write, format, options.escape_formulas, "\r\n")
    with suppress(OSError):
        os.remove(memory_path(path))  # it was about the records that have now gone
    return escaped
