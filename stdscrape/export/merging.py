"""The rules by which new records join those of a file, whatever its format, and what that changed."""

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
from .rows import Record, Rows, by_column, cell_text, in_batches

SEEN_COLUMNS = ["first_seen", "last_seen"]
_AS_WE_WRITE = {
    "number": re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?"),
    "date": re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:.+-]+)?"),
}


class Merge:
    """One run's way into a file. The file's writer calls `start`; then, if there is a key, `updates` for each
    record, `all_matched`, and `missing` for each row that none had; and `finish` just before the file is replaced.

    A row is still listed if its last_seen is the time of some job's latest run. So the file itself
    shows which rows have been reported as removed, and none is reported twice.
    """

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
        self.met: set[str] = set()  # the last_seen of the rows that this run gave again
        self.now = ""
        if self.has_times and (clash := set(SEEN_COLUMNS).intersection(rows.columns)):
            raise ScrapeError(f"the records have a column {min(clash)}, which `changes` needs; rename it")
        check_key_columns(rows, keys, memory.types)

    def start(self, old_columns: list[str], times_in_file: Callable[[], set[str]]) -> None:
        """Settle the columns that this run writes, and the rows that count as listed."""
        rows, old = self.rows, set(old_columns)
        _follow_objects(rows, old_columns)
        # A column that this job wrote before, and has no more, is emptied in the rows that it gives.
        current = set(rows.columns)
        if not rows.has_chosen_columns:
            rows.columns += [name for name in self.job.columns if name in old and name not in current]
        self.own = [name for name in rows.columns if name not in self.keys]
        if not self.has_times:
            return
        rows.columns += SEEN_COLUMNS
        for job in self.memory.jobs:
            if job.next_runs and job.next_runs[-1] in times_in_file():  # killed as it finished
                job.runs = job.next_runs
            job.runs, job.next_runs = job.runs if "last_seen" in old else [], []
        self.listed = {time for job in self.memory.jobs for time in job.runs}
        if not self.job.runs:  # the job is new to the file's memory, but its rows may not be new to the file
            latest = max(times_in_file(), default="") if "last_seen" in old and not self.listed else ""
            self.listed.add(latest)
            if not any(
                job.runs or job.columns
                for job in self.memory.jobs
                if job is not self.job and job.sources != self.job.sources
            ):
                self.job.runs = [latest]
        now = datetime.now(timezone.utc)
        self.now = now.isoformat(timespec="seconds")
        if self.now[:19] <= max(self.listed)[:19]:  # each run needs a time of its own
            self.now = now.isoformat(timespec="microseconds")

    def follow_types(self, old: Iterable[Record], has_numbers: bool = True) -> None:
        """Where the file does not remember a column's type, text in it shows that it is to stay text.

        `has_numbers` is whether the format can tell 7 from "7".
        """
        conversions = self.rows.conversions
        names = [name for name in conversions if name not in self.memory.types]
        for batch in in_batches(old) if names else ():
            for name, values in zip(names, by_column(batch, names)):
                texts = [value for value in values if value and isinstance(value, str)]
                if texts and name in conversions:
                    kind = conversions[name].kind
                    if (has_numbers and kind == "number") or not all(
                        map(_AS_WE_WRITE[kind].fullmatch, texts)
                    ):
                        del conversions[name]

    def updates(self, old: Record | None, new: Record, unread: Collection[str] = ()) -> Record:
        """The cells to set in the `old` row that has this record's key. With no such row, they make a new one."""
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
        if last_seen not in self.met and not re.fullmatch(
            rf"|{_AS_WE_WRITE['date'].pattern}\+00:00", str(last_seen)
        ):
            raise ScrapeError(
                f"a spreadsheet seems to have respelled last_seen as {last_seen!r}, so nothing was added;"
                " restore that column, or delete it to start the list of changes afresh"
            )
        self.met.add(last_seen)
        return last_seen in self.listed or last_seen >= min(self.job.runs, default="never")

    def all_matched(self) -> None:
        """A job whose selectors were edited is new, but takes over from the one whose rows it has just given."""
        for job in self.memory.jobs if self.has_times and not any(self.job.runs) else ():
            if job.sources == self.job.sources and self.met.intersection(job.runs):
                self.job.runs = job.runs

    def missing(self, old: Record) -> None:
        if not self.has_times:
            self.counts["missing"] += 1
        elif self.origin.has_all_rows and (old.get("last_seen") or "") in self.job.runs:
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
            values = [*map(record.get, self.keys), change, column or None, old, new]
            self.changes.add_one(
                dict(zip(self.changes.columns, [None if one == "" else one for one in values]))
            )

    def finish(self) -> bool:
        """Report the changes, and bring the memory up to date. Returns whether it is worth keeping."""
        if self.report:
            self.report(self.changes)
        job, types = self.job, self.rows.types
        if self.origin.sources:  # nothing shows whether other records come from one script or from two
            job.selectors = self.origin.selectors
            job.columns = list(dict.fromkeys(job.columns + self.own))
        for name, (kind, unit, convention) in types.decided().items() if types else ():
            self.memory.types.setdefault(name, [kind, unit])
            if convention:
                job.conventions[name] = convention
        if self.has_times:
            job.next_runs = [self.now] if self.origin.has_all_rows else [*job.runs, self.now]
        return bool(self.origin.sources or self.memory.types or self.has_times)

    def commit(self) -> None:
        """The file has this run's rows now."""
        if self.job.next_runs:
            self.job.runs, self.job.next_runs = self.job.next_runs, []


def change_list(keys: list[str], folder: str | None = None) -> Rows:
    changes = Rows(folder)
    changes.columns = unique_names([*keys, "change", "column", "old", "new"])
    changes.is_all_text = False
    return changes


def _is_same(old: Any, new: Any) -> bool:
    """A file may hold a value as text, and a spreadsheet may have written 4.50 as 4,5 and true as TRUE."""
    text = cell_text(old)
    if type(new) in (int, float, Decimal) and re.fullmatch(r"-?(?:0|[1-9]\d*)(?:[.,]\d+)?", text):
        return Decimal(text.replace(",", ".")) == Decimal(str(new))
    return (text.lower() if type(new) is bool else text) == cell_text(new)


def _follow_objects(rows: Rows, old_columns: list[str]) -> None:
    """An author that is null stands for the file's author.name and the like, and so empties them."""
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
