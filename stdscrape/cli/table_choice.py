"""Choose one of a page's tables, and find it again on a list's later pages."""

from __future__ import annotations

from collections import Counter

from ..errors import counted
from ..extract.tables.reader import Table, tables
from .command import Args
from .inputs import Input, Nothing, Records, nothing_found
from .terminal import note, preview


def find_tables(page: Input, args: Args) -> list[Table]:
    found = tables(page.document, match=args.match, header=args.header_rows, hidden_cells=args.hidden_cells)
    if not found and args.match and (count := len(page.document.find_all("table"))):
        raise Nothing(f"no table holds {args.match!r}; the page has {counted(count, 'table')}")
    if not found:
        raise nothing_found(page.document, "table", "no table on this page")
    return found


class TableChooser:
    """Chooses a table on a list's first page, and keeps to it on the later ones."""

    def __init__(self) -> None:
        self.first_choice: tuple[Table, int, int] | None = None

    def rows(self, page: Input, args: Args) -> Records:
        found = find_tables(page, args)
        table = self._choose(found, page, args)
        return table_rows(_with_same_columns(found, table) if args.all else [table], args)

    def _choose(self, found: list[Table], page: Input, args: Args) -> Table:
        if args.index is not None:
            return found[chosen_index(found, args.index)]
        if page.number > 1 and self.first_choice:
            return _same_table(found, *self.first_choice)
        index = _largest_group(found) if args.all else chosen_index(found)
        alike = len(_with_same_columns(found, found[index]))
        start = f"{page.name} has {len(found)} tables"
        if args.all and alike < len(found):
            note(f"{start}; --all takes the {alike} with the columns of --index {index}")
        elif not args.all and len(found) > 1:
            offer = f"; --all joins the {alike} with these columns" if alike > 1 else ""
            note(f"{start}; this is the largest, --index {index}: {describe_table(found[index])}{offer}")
        self.first_choice = found[index], index, len(found)
        return found[index]


def _with_same_columns(found: list[Table], chosen: Table) -> list[Table]:
    return [table for table in found if table.columns == chosen.columns]


def _largest_group(found: list[Table]) -> int:
    """The index of the first of the tables that have the most cells once they are joined."""
    cells: Counter[tuple[str, ...]] = Counter()
    for table in found:
        cells[tuple(table.columns)] += len(table.rows) * len(table.columns)
    return max(range(len(found)), key=lambda n: cells[tuple(found[n].columns)])


def _same_table(found: list[Table], first: Table, index: int, count: int) -> Table:
    """On a list's later page, the table that was chosen on its first. It may no longer be the largest."""

    def label(table: Table) -> object:
        return table.element and (table.element.get("id"), table.element.get("class"))

    names = {name for name in first.columns if not name.startswith("column ")}
    alike = [table for table in found if table.columns == first.columns or names.intersection(table.columns)]
    alike = [table for table in alike if label(table) == label(first)] or (alike if names else [])
    if len(found) == count and any(found[index] is table for table in alike):
        return found[index]
    if not alike or (len(found) < count and not names and label(first) == (None, None)):
        raise Nothing("the first page's table is not on this page")
    return alike[chosen_index(alike)]


def chosen_index(found: list[Table], index: int | None = None) -> int:
    """The index that was asked for, or else that of the table with the most cells."""
    if index is None:
        return max(range(len(found)), key=lambda n: len(found[n].rows) * len(found[n].columns))
    if not -len(found) <= index < len(found):
        raise Nothing(f"there is no table {index}; --index goes from 0 to {len(found) - 1}")
    return index


def table_rows(chosen: list[Table], args: Args) -> Records:
    if not any(table.rows for table in chosen):
        advice = "; --header-rows 0 reads its header as one" if chosen[0].columns else ""
        raise Nothing(f"the table has no rows{advice}")
    return [record for table in chosen for record in table.records(args.links)]


def describe_table(table: Table) -> str:
    size = f"{counted(len(table.rows), 'row')}, {counted(len(table.columns), 'column')}"
    return f"{preview(table.caption, 60)} ({size})" if table.caption else size
