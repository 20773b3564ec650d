"""Add a run's records to a file that earlier runs wrote. Only `append=True` and `key=` need this."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..files import locked, writing
from ..values.origin import Origin
from .formats import Saved
from .memory import Memory, read_memory_file
from .merging import Merge
from .rows import Rows

if TYPE_CHECKING:
    from ..values.typed import ColumnTypes
    from .save import SaveOptions


def recall(path: str, options: SaveOptions, origin: Origin, types: ColumnTypes | None) -> ColumnTypes | None:
    """Before a job runs, give it the selectors that it found last time. Returns the types to read it with."""
    memory = _read_memory(path, options)
    job = memory.job_for(origin)
    origin.selectors = job.selectors or origin.selectors
    if not types and all(kind == "text" for kind, _ in memory.types.values()):
        return None
    from ..values.kept import kept_types

    return kept_types(types, memory.types, job.conventions, options.languages)


def add_to_file(rows: Rows, path: str, options: SaveOptions, origin: Origin) -> Saved:
    # Two runs that had both read the old file would each write it without the other's records.
    with locked(path, wait=True):
        merge = Merge(rows, options.keys, _read_memory(path, options), origin, options.report)
        with merge.changes:
            if options.format == "sqlite":
                from .database import write_database

                write_database(rows, path, options.table, merge)
                escaped = 0
            else:
                from .append import append_text

                escaped = append_text(merge, path, str(options.format), options.escape_formulas)
    return Saved(rows.total, escaped, path, counts=merge.counts if options.keys else None)


def _read_memory(path: str, options: SaveOptions) -> Memory:
    if options.format == "sqlite":
        from .database import read_database_memory

        return read_database_memory(path, options.table)
    with writing(path):
        return read_memory_file(path)
