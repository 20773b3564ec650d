"""Choose one of a page's tables, and find the same one again on later pages."""

from __future__ import annotations

from collections import Counter
from copy import copy
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from ..errors import brief, counted
from ..extract.tables.furniture import is_pager_table
from ..extract.tables.reader import Table, continue_groups, groups_of_rows, tables
from ..paging.page_rows import PageRows
from ..runs.page import Page
from .reader import Nothing, Reader, nothing_found


class Choice(NamedTuple):
    """Describes the table that was chosen on a first page. It was number `place` of `tables` there."""

    columns: list[str]
    label: list[str | None]  # its id and class
    place: int
    tables: int


@dataclass(eq=False, repr=False)
class TableChooser(Reader):
    """Takes the table at `index`, or else the largest. With `joins`, it adds those with the same columns."""

    index: int | None = None
    match: str | None = None
    joins: bool = False
    links: bool = False
    header: int | None = None
    hidden_cells: bool = False
    first: Choice | None = None
    chosen: list[Choice] = field(default_factory=list)  # each `first` of this run
    kept: list[Choice] = field(default_factory=list)  # those of an earlier run into the same file
    earlier: Table | None = None  # that of the page before

    def tables_on(self, page: Page) -> list[Table]:
        found = tables(page.document, match=self.match, header=self.header, hidden_cells=self.hidden_cells)
        if not found and self.match and (count := len(page.document.find_all("table"))):
            raise Nothing(f"no table holds {self.match!r}; the page has {counted(count, 'table')}")
        if not found:
            raise nothing_found(page.document, "table", "no table on this page")
        return found

    def recipe(self) -> object:
        return ["table", self.index, self.match, self.joins, self.links]

    def found_selectors(self) -> Any:
        return list(map(list, self.kept or self.chosen))

    def reuse_selectors(self, selectors: Any) -> None:
        self.kept, self.first = [Choice(*choice) for choice in selectors], None

    def read(self, page: Page, is_first: bool) -> PageRows:
        found = self.tables_on(page)
        table = self._choose(found, page, is_first)
        chosen = _with_same_columns(found, table) if self.joins else [table]
        if not any(table.rows for table in chosen):
            advice = "; --header-rows 0 reads its header as one" if table.columns else ""
            raise Nothing(f"the table has no rows{advice}")
        continue_groups(chosen[0], None if is_first else self.earlier)
        records = [record for table in chosen for record in table.records(self.links)]
        if not records:
            notice = next(row[0] for table in chosen for row in table.rows)
            raise Nothing(f"the table has no rows; it says {brief(notice)!r}")
        self.earlier = copy(chosen[-1])  # which leaves its page behind
        rows = [
            (row, next(filter(None, slots), None))
            for table in chosen
            for row, slots, group in zip(table.rows, table.cells or (), groups_of_rows(table))
            if group is not None
        ]
        elements = [element for _, cell in rows if cell and (element := next(cell.ancestors(), None))]
        return PageRows(records, [repr(row) for row, _ in rows], elements)

    def _choose(self, found: list[Table], page: Page, is_first: bool) -> Table:
        if self.index is not None:
            return found[chosen_index(found, self.index)]
        if self.first and (same := _same_table(found, self.first, may_guess=not is_first)):
            return same
        if self.first and not is_first:
            raise Nothing("the first page's table is not on this page")
        for choice in self.kept:
            if same := _same_table(found, choice, may_guess=True):
                self.first = choice
                return same
        if self.kept:
            raise Nothing(
                f"the table that earlier runs read, with {brief(', '.join(self.kept[0].columns))}, has gone"
            )
        return self._choose_largest(found, page)

    def _choose_largest(self, found: list[Table], page: Page) -> Table:
        index = _largest_group(found) if self.joins else chosen_index(found)
        alike = len(_with_same_columns(found, found[index]))
        start = f"{page.name} has {len(found)} tables"
        if self.joins and alike < len(found):
            self.tell(f"{start}; --all takes the {alike} with the columns of --index {index}")
        elif not self.joins and len(found) > 1:
            offer = f"; --all joins the {alike} with these columns" if alike > 1 else ""
            self.tell(f"{start}; this is the largest, --index {index}: {describe_table(found[index])}{offer}")
        self.first = Choice(found[index].columns, _table_label(found[index]), index, len(found))
        if self.first not in self.chosen:
            self.chosen.append(self.first)
        return found[index]


def _table_label(table: Table) -> list[str | None]:
    return [table.element.get("id"), table.element.get("class")] if table.element else [None, None]


def _size(table: Table) -> int:
    """Count a table's cells. A pager, a menu or a search form gets -1, as it may be larger than the data."""
    around = list(islice(table.element.ancestors(), 20)) if table.element else []
    is_menu = any(element.name == "nav" or element.get("role") == "navigation" for element in around)
    is_pager = is_pager_table(table.columns, table.rows) and table.element and table.element.find("a")
    has_headings = not all(name.startswith("column ") for name in table.columns)
    is_form = not has_headings and table.element and table.element.select_one("select, input[type=text i]")
    return -1 if is_menu or is_pager or is_form else len(table.rows) * len(table.columns)


def _with_same_columns(found: list[Table], chosen: Table) -> list[Table]:
    return [table for table in found if table.columns == chosen.columns]


def _largest_group(found: list[Table]) -> int:
    """Return the index of the first of the tables that have the most cells once they are joined."""
    cells: Counter[tuple[str, ...]] = Counter()
    for table in found:
        cells[tuple(table.columns)] += _size(table)
    return max(range(len(found)), key=lambda n: cells[tuple(found[n].columns)])


def _same_table(found: list[Table], first: Choice, may_guess: bool) -> Table | None:
    """Find the table that was chosen before, which may no longer be the largest.

    On another source it must have the same headings. With `may_guess`, as on a list's later page,
    one shared heading is enough, or the same id and class.
    """
    names = {name for name in first.columns if not name.startswith("column ")}
    if may_guess:
        alike = [
            table for table in found if table.columns == first.columns or names.intersection(table.columns)
        ]
    else:
        alike = [table for table in found if names and table.columns == first.columns]
    alike = [table for table in alike if _table_label(table) == first.label] or (alike if names else [])
    if len(found) == first.tables and any(found[first.place] is table for table in alike):
        return found[first.place]
    if not alike or (len(found) < first.tables and not names and not any(first.label)):
        return None
    return max(alike, key=_size)


def chosen_index(found: list[Table], index: int | None = None) -> int:
    """Return the index that was asked for, or else that of the table with the most cells."""
    if index is None:
        index = max(range(len(found)), key=lambda n: _size(found[n]))
        if _size(found[index]) < 0:
            raise Nothing(
                f"this page's only tables are menus, forms or pagers; --index {index} takes one all the same"
            )
    if not -len(found) <= index < len(found):
        raise Nothing(f"there is no table {index}; --index goes from 0 to {len(found) - 1}")
    return index


def describe_table(table: Table) -> str:
    size = f"{counted(len(table.rows), 'row')}, {counted(len(table.columns), 'column')}"
    return f"{brief(' '.join(table.caption.split()), 60)} ({size})" if table.caption else size
