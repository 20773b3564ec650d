"""The formats by their names and extensions, and what writing one reports, to a file or to a pipe."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, Optional

from ..errors import IncompleteError, counted

FORMATS = {
    **{name: name for name in ("csv", "tsv", "json", "jsonl", "markdown", "xlsx", "sqlite")},
    **{"md": "markdown", "ndjson": "jsonl", "db": "sqlite", "sqlite3": "sqlite"},
}
# Called when a run gave no records. It returns the list's columns, or None if the list is not known to be empty.
EmptyColumns = Callable[[], Optional[list[str]]]


class Saved(NamedTuple):
    """What was written, and where."""

    records: int
    escaped: int  # cells that were escaped as formulas
    path: str = ""
    shortfall: IncompleteError | None = None  # the records were not all there are
    counts: Mapping[str, int] | None = None  # with a key: the rows that are "new", "changed" and so on

    def warnings(self, escape_switch: str) -> Iterator[str]:
        if self.escaped:
            risk = "that a spreadsheet would run as a formula"
            yield f"put an apostrophe before {counted(self.escaped, 'cell')} {risk}; {escape_switch} turns that off"
        if repeated := (self.counts or {}).get("repeated"):
            advice = "a key can be several columns"
            yield f"{counted(repeated, 'record')} had the same key as a later one, which was kept; {advice}"


def memory_path(path: str) -> str:
    """Name the file in which a text file that is added to keeps what it remembers."""
    return os.path.realpath(path) + ".stdscrape"
