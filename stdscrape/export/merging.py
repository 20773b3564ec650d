"""Merge new records into the rows of a file, whatever its format, and list what changed.

A record whose key is in the file updates that row, and any other becomes a new row. To find the
rows that have left the site, each run writes its time into the `last_seen` of the rows that it
gives. A row that still has the time of the job's previous run has just been removed. One with an
older time was reported before, so no row is reported twice.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from datetime import datetime, timezone
from decimal import Decimal
from typing import Any

from ..errors import ScrapeError
from ..values.names import unique_names
from ..values.origin import Origin
from .keys import check_key_columns
from .memory import Memory
from .rows import Record, Rows, cell_text

SEEN_COLUMNS = ["first_seen", "last_seen"]
# How `cell_text` writes each kind of value. A column with any other text in it is a column of text.
_SAVED_AS = {
    "number": re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?"),
    "date": re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:.+-]+)?"),
}
_RUN_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+\+00:00")


class Merge:
    """One run's merge. The writer of each format calls `start`, then `updates` for each record,
    `note_removed`, and `finish`; and `commit` once the file has been written."""

    def __init__(
        self,
        rows: Rows,
        keys: list[str],
        memory: Memory,
        origin: Origin,
        report: Callable[[Rows], object] | None,
    ) -> None:
        self.rows, self.keys, self.memory, self.origin, self.report = rows, keys, memory, origin, report
        self.job = memory.job_for(origin)
        self.has_times = bool(keys and (report or any(job.runs or job.next_runs for job in memory.jobs)))
        self.counts = Counter({"new": 0})
        self.changes = change_list(keys, rows.folder)
        self.listed: set[str] = set()  # the last_seen of the rows that any job still lists
        self.matched_runs: set[str] = set()  # the last_seen of the rows that this run gave again
        self.own: list[str] = []  # the columns that this run writes, less the key's
        self.now = ""
        if self.has_times and (clash := set(SEEN_COLUMNS).intersection(rows.columns)):
            raise ScrapeError(f"the records have a column {min(clash)}, which `changes` needs; rename it")
        check_key_columns(rows, keys, memory.types)

    def start(self, old_columns: list[str], times_in_file: Callable[[], set[str]]) -> None:
        """Choose the columns to write and the time of this run. `times_in_file` reads the last_seen column."""
        rows = self.rows
        _expand_null_objects(rows, old_columns)
        if not rows.has_chosen_columns:  # a column that this job no longer gives is written as empty
            vanished = set(old_columns).difference(rows.columns)
            rows.columns += [name for name in self.job.columns if name in vanished]
        self.own = [name for name in rows.columns if name not in self.keys]
        if self.has_times:
            rows.columns += SEEN_COLUMNS
            self._find_latest_runs(times_in_file if "last_seen" in old_columns else None)
            now = datetime.now(timezone.utc)
            self.now = now.isoformat(timespec="seconds")
            if self.now[:19] <= max(self.listed)[:19]:  # two runs in one second need different times
                self.now = now.isoformat(timespec="microseconds")

    def _find_latest_runs(self, times_in_file: Callable[[], set[str]] | None) -> None:
        for job in self.memory.jobs:
            if not times_in_file:  # the column was deleted, which starts the list of changes afresh
                job.runs = []
            elif job.next_runs and job.next_runs[-1] in times_in_file():  # killed just before `commit`
                job.runs = job.next_runs
            job.next_runs = []
            self.listed.update(job.runs)
        if self.job.runs:
            return
        # This job is new, but its rows may be in the file. They are its own unless another site writes there.
        latest = max(times_in_file(), default="") if times_in_file and not self.listed else ""
        self.listed.add(latest)
        others = [job for job in self.memory.jobs if job.sources != self.job.sources]
        if not any(job.runs or job.columns for job in others):
            self.job.runs = [latest]

    def keep_text_columns(self, old: Iterable[Record], has_numbers: bool = True) -> None:
        """Do not convert a column in which the file has text, unless its type is remembered.

        `has_numbers` is whether the format can tell 7 from "7".
        """
        conversions = self.rows.conversions
        names = [name for name in conversions if name not in self.memory.types]
        if not names:
            return
        for record in old:
            for name in names:
                value = record.get(name)
                if value and isinstance(value, str) and name in conversions:
                    kind = conversions[name].kind
                    if (has_numbers and kind == "number") or not _SAVED_AS[kind].fullmatch(value):
                        del conversions[name]

    def updates(self, old: Record | None, new: Record, unread: Collection[str] = ()) -> Record:
        """Return the cells to set in `old`, the row with this record's key, or a new row if that is None."""
        if old is None:
            self._note_added({}, new)
            return {**new, "first_seen": self.now, "last_seen": self.now} if self.has_times else new
        cells = {
            name: value
            for name in self.own
            if (value := new.get(name)) != old.get(name) and not _is_same(old.get(name), value)
            if name not in unread
        }
        if self.has_times and not self._is_listed(old.get("last_seen") or ""):  # it has come back
            self._note_added(old, {**old, **cells})
        elif cells:
            self.counts["changed"] += 1
            for name, value in cells.items():
                self._note(new, "changed", name, old.get(name), value)
        if self.has_times:
            cells["last_seen"] = self.now
            if not old.get("first_seen"):
                cells["first_seen"] = self.now
        return cells

    def _is_listed(self, last_seen: str) -> bool:
        """Whether a job's latest run gave the row, or any job has given it since this one last ran."""
        if last_seen and last_seen not in self.matched_runs and not _RUN_TIME.fullmatch(str(last_seen)):
            raise ScrapeError(
                f"a spreadsheet seems to have respelled last_seen as {last_seen!r}, so nothing was added;"
                " restore that column, or delete it to start the list of changes afresh"
            )
        self.matched_runs.add(last_seen)
        return last_seen in self.listed or last_seen >= min(self.job.runs, default="never")

    def note_removed(self, unmatched: Iterable[Record]) -> None:
        """Of the rows that no record matched, report those that this job's previous run gave."""
        if not any(self.job.runs):
            # A job whose selectors were edited counts as new. It takes over from the one whose rows it matched.
            for job in self.memory.jobs:
                if job.sources == self.job.sources and self.matched_runs.intersection(job.runs):
                    self.job.runs = job.runs
        if self.origin.has_all_rows:
            for old in unmatched:
                if (old.get("last_seen") or "") in self.job.runs:
                    self.counts["removed"] += 1
                    self._note(old, "removed")

    def _note_added(self, old: Record, new: Record) -> None:
        self.counts["new"] += 1
        if self.report:
            filled = [name for name in self.own if cell_text(new.get(name)) or cell_text(old.get(name))]
            for name in filled or [""]:
                self._note(new, "added", name, None, new.get(name))

    def _note(self, record: Record, change: str, column: str = "", old: Any = None, new: Any = None) -> None:
        if self.report:
            values = [*map(record.get, self.keys), change, column, old, new]
            cells = [None if value == "" else value for value in values]
            self.changes.add_one(dict(zip(self.changes.columns, cells)))

    def finish(self) -> bool:
        """Report the changes, and bring the memory up to date. Returns whether it is worth keeping."""
        if self.report:
            self.report(self.changes)
        job, types = self.job, self.rows.types
        if self.origin.sources:  # nothing shows whether other records come from one script or from two
            job.selectors = self.origin.selectors
            job.columns = list(dict.fromkeys(job.columns + self.own))
        if types:
            from ..values.kept import remember_types

            remember_types(types, self.memory.types, job.conventions)
        if self.has_times:
            job.next_runs = [self.now] if self.origin.has_all_rows else [*job.runs, self.now]
        return bool(self.origin.sources or self.memory.types or self.has_times)

    def commit(self) -> None:
        """Note that the file now has this run's rows."""
        if self.job.next_runs:
            self.job.runs, self.job.next_runs = self.job.next_runs, []


def change_list(keys: list[str], folder: str | None = None) -> Rows:
    """Make an empty list of changes, with its columns."""
    changes = Rows(folder)
    changes.columns = unique_names([*keys, "change", "column", "old", "new"])
    changes.is_all_text = False
    return changes


def _is_same(old: Any, new: Any) -> bool:
    """Compare a stored value with a new one. A spreadsheet may have saved 4.50 as 4,5 and true as TRUE."""
    text = cell_text(old)
    if type(new) in (int, float, Decimal) and re.fullmatch(r"-?(?:0|[1-9]\d*)(?:[.,]\d+)?", text):
        return Decimal(text.replace(",", ".")) == Decimal(str(new))
    return (text.lower() if type(new) is bool else text) == cell_text(new)


def _expand_null_objects(rows: Rows, old_columns: list[str]) -> None:
    """Replace a column "author" that is always null with the file's "author.name" and the like, to empty them."""
    inside: dict[str, list[str]] = {}  # the file's columns, by each name that they are a part of
    for column in old_columns:
        for dot in re.finditer(r"\.(?=\S)", column):
            inside.setdefault(column[: dot.start()].lower(), []).append(column)
    nulls = rows.null_among(name for name in [*rows.columns, *rows.null_objects] if name.lower() in inside)
    unwanted = set(nulls).difference(old_columns)
    known = set(map(str.lower, rows.columns))
    parts = dict.fromkeys(
        part for name in nulls for part in inside[name.lower()] if part.lower() not in known
    )
    rows.columns = [name for name in rows.columns if name not in unwanted] + list(parts)
