"""Lay a table's cells out in rows and columns, as a browser draws them.

A cell's column is not its place in its <tr>: cells from the rows above may reach down and
push it to the right.
https://html.spec.whatwg.org/multipage/tables.html#forming-a-table
"""

from __future__ import annotations

from typing import NamedTuple, Optional

from ...encoding.markup import read_integer
from ...errors import LimitError
from ...limits import MAX_SLOTS
from ...tree.display import is_hidden
from ...tree.nodes import Element

Slots = list[Optional[Element]]


class GridRow(NamedTuple):
    """One row, as it is drawn."""

    slots: Slots  # the cell in each column; one that spans stands in all of its slots
    own: list[Element]  # the cells that begin in this row
    in_thead: bool
    values: list[str]  # the text in each slot, which reader.py fills in

    def is_full_width(self) -> bool:
        return len(self.slots) > 1 and self.slots[0] is self.slots[-1] is self.own[0]


class GridMaker:
    """Lays out the tables of one page, which share one limit on their size."""

    def __init__(self, hidden_cells: bool) -> None:
        self.hidden_cells = hidden_cells
        self.added_slots = 0

    def grid(self, table: Element) -> list[GridRow]:
        rows: list[GridRow] = []
        width = 0  # up to the last column in which a cell begins
        for name, group in self._row_groups(table):
            width = max(width, self._place_group(group, name == "thead", rows))
        # colspan=99 is a common way to say "full width", and a browser draws no such columns.
        width = max(width, min((len(row.slots) for row in rows if row.own), default=0))
        self._count(sum(width - len(row.slots) for row in rows if len(row.slots) < width))
        for row in rows:
            if len(row.slots) != width:
                row.slots[:] = row.slots[:width] + [None] * (width - len(row.slots))
        return rows

    def _parts(self, parent: Element, names: tuple[str, ...]) -> list[Element]:
        keep_all = self.hidden_cells
        return [
            node
            for node in parent.nodes
            if type(node) is Element
            and node.name in names
            and (keep_all or not node.raw_attrs or not is_hidden(node))
        ]

    def _row_groups(self, table: Element) -> list[tuple[str, list[Element]]]:
        """The first <thead> is drawn at the top and footers at the bottom, wherever written."""
        sections = self._parts(table, ("thead", "tbody", "tfoot"))
        head = next((section for section in sections if section.name == "thead"), None)
        groups = [("thead", self._parts(head, ("tr",)))] if head else []
        groups.append(("tbody", self._parts(table, ("tr",))))  # only XML has bare rows
        sections.sort(key=lambda section: section.name == "tfoot")
        return groups + [("tbody", self._parts(body, ("tr",))) for body in sections if body is not head]

    def _place_group(self, group: list[Element], in_thead: bool, rows: list[GridRow]) -> int:
        """Add a row group's rows. Returns how many columns its cells begin in."""
        width = 0
        hanging: dict[int, tuple[Element, int]] = {}  # column: the cell above, and its last row
        for number, row in enumerate(group):
            own = self._parts(row, ("td", "th"))
            slots: Slots = []
            last_start = 0
            above, hanging = hanging, {}  # what reaches into this row, and what into the next
            for cell in own:
                while above and len(slots) in above:  # this column is taken
                    slots.append(above[len(slots)][0])
                slots.append(cell)
                last_start = len(slots)
                if cell.raw_attrs and "span" in cell._glance():  # few cells do
                    across = min(read_integer(cell.get("colspan"), 1), 1000) or 1
                    down = read_integer(cell.get("rowspan"), 1) or len(group)  # 0: to the end
                    self._count(across * min(down, len(group) - number) - 1)  # before any is made
                    slots += [cell] * (across - 1)
                    if down > 1:
                        columns = range(len(slots) - across, len(slots))
                        hanging.update(dict.fromkeys(columns, (cell, number + down - 1)))
            if above:  # fill in those to the right of the last cell, and pass on the longer ones
                gap = max(max(above) + 1 - len(slots), 0)
                self._count(max(gap - len(above), 0))
                slots += [None] * gap
                for column, (cell, last_row) in above.items():
                    slots[column] = cell
                    if last_row > number:
                        hanging[column] = cell, last_row
            width = max(width, last_start)
            rows.append(GridRow(slots, own, in_thead, []))
        return width

    def _count(self, slots: int) -> None:
        self.added_slots += slots
        if self.added_slots > MAX_SLOTS:
            raise LimitError(f"spans and short rows add over {MAX_SLOTS:,} slots to these tables")
