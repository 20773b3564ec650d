"""Tables as columns and rows of text.

grid.py finds where each cell lies, cells.py what it shows, and header.py which rows name the
columns. Values stay text: "00420" is a postcode, not the number 420.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any, NamedTuple, cast

from ...errors import LimitError, ScrapeError, brief
from ...html.parser import PageSource, as_node
from ...limits import MAX_REPEATED_TEXT
from ...tree.nodes import Element, Node
from ...tree.relatives import self_and_descendants
from ...tree.results import PointsToNodes, pointer
from ...tree.text import collapse
from ...values.names import unique_names
from .cells import CellReader
from .furniture import is_pager, repeats_header
from .grid import GridMaker, GridRow, Slots
from .groups import Group, Grouping, find_groups
from .header import Header, HeaderFinder


@dataclass(repr=False)
class Table(PointsToNodes):
    """`rows` hold a value for each of `columns`, and `cells` the elements that they came from."""

    caption: str | None
    columns: list[str]
    rows: list[list[str]]

    cells = pointer(list[Slots])
    element = pointer(Element)
    _grouping = pointer(Grouping)

    def records(self, links: bool = False) -> list[dict[str, str]]:
        """The rows as dicts keyed by column. `links` adds "NAME URL" after each column with links.

        A heading between the rows is no record; it is the "group" of those below it.

        >>> ss.tables("<table><tr><th>Name<tr><td>Tea")[0].records()
        [{'Name': 'Tea'}]
        """
        records = self._every_row(links)
        if self._grouping is None:
            return records
        groups = groups_of_rows(self)
        if any(groups):
            name = unique_names([*self.columns, "group"])[-1]
            records = [{**record, name: group or ""} for record, group in zip(records, groups)]
        return [record for record, group in zip(records, groups) if group is not None]

    def _every_row(self, links: bool) -> list[dict[str, str]]:
        if not links:
            return [dict(zip(self.columns, row)) for row in self.rows]
        if self.cells is None or self.element is None:
            raise ScrapeError("a pickled or copied table has no page; ask the original for its links")
        if len(self.cells) != len(self.rows):
            raise ScrapeError("this table's rows were changed; ask for its links before that")
        from .cell_links import with_links

        return with_links(self.columns, self.rows, self.cells, self.element.document)

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_grouping": self._grouping}  # it is plain data

    def __repr__(self) -> str:
        caption = f" {brief(self.caption, 40)!r}" if self.caption else ""
        return f"<Table{caption}: {len(self.rows)} rows of {brief(repr(self.columns))}>"

    def _repr_html_(self) -> str:
        """What a notebook shows: the first rows. The classes stop it reading $5 to $9 as a formula."""
        from html import escape

        def row(tag: str, texts: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(str(text))}</{tag}>" for text in texts) + "</tr>"

        shown = self.rows[:50]
        count = f"{len(shown)} of {len(self.rows):,} rows" if len(shown) < len(self.rows) else ""
        caption = escape(": ".join(filter(None, [self.caption, count])))
        rows = row("th", self.columns) + "".join(row("td", texts) for texts in shown)
        return f'<table class="tex2jax_ignore mathjax_ignore"><caption>{caption}</caption>{rows}</table>'


def groups_of_rows(table: Table) -> list[str | None]:
    """Each row's group, or None if it is no record. A program may have sorted the rows, or taken some out."""
    groups = {id(row): group for row, group in table._grouping.rows} if table._grouping else {}
    return [groups.get(id(row), "") for row in table.rows]


def continue_groups(table: Table, earlier: Table | None) -> None:
    """Let the last group of the page before go on into this table."""
    last = earlier._grouping.last if earlier and earlier._grouping else None
    if last and table.element and table.cells and groups_of_rows(table)[0] == "":
        table._grouping = find_groups(table.element, table.cells, table.rows, last)


def tables(
    source: PageSource,
    *,
    match: str | re.Pattern[str] | None = None,
    header: int | None = None,
    hidden_cells: bool = False,
) -> list[Table]:
    """Every table of a page, in document order.

    `match` keeps the tables that hold this text or regex. `header` is the number of header
    rows, if the usual rules get it wrong. `hidden_cells` keeps rows and cells that are not shown.
    `source` is a parsed node, or anything that `parse` takes.

    >>> ss.tables("<table><tr><th>Name<tr><td>Tea")[0].rows
    [['Tea']]
    """
    if header is not None and (not isinstance(header, int) or header < 0):
        raise ValueError(f"header is a number of rows, 0 or more, not {header!r}")
    root = as_node(source)
    elements = self_and_descendants(root, ("table",))
    pattern = re.compile(re.escape(collapse(match))) if isinstance(match, str) else match
    reader = TableReader(root, header, hidden_cells)
    found = []
    for element in reversed(elements):  # a nested table first, so that its text is read once
        table, _, texts, _ = reader.read(element)
        if pattern is None or _holds(pattern, [table.caption or "", *texts.values()]):
            found.append(table)
    return found[::-1]


def _holds(pattern: re.Pattern[str], texts: list[str]) -> bool:
    return any(pattern.search(text) or pattern.search(collapse(text)) for text in texts)


class Reading(NamedTuple):
    """A table, and how it was arrived at."""

    table: Table
    grid: list[GridRow]  # title and header rows too
    texts: dict[Element | None, str]  # of each cell; None is an empty slot
    header: Header


class TableReader:
    """Reads the tables of one page, which share the limits on their size."""

    def __init__(self, root: Node, header: int | None = None, hidden_cells: bool = False) -> None:
        self.root = root
        self.headers = HeaderFinder(root.document, header)
        self.keeps_pictures = False
        self.grids = GridMaker(hidden_cells)
        self.cells = CellReader()
        self.characters = 0

    def read(self, element: Element) -> Reading:
        grid = self.grids.grid(element)
        texts = self._fill_in(grid, element)
        grid = [
            row for n, row in enumerate(grid) if row.own and (any(row.values) or self._keeps_blank(row, n))
        ]
        grid = _without_pagers(grid, texts)
        header = self.headers.find(grid, texts)
        start = header.titles + header.rows
        top, below = grid[:start], grid[start:]

        in_captions = self.cells.read([child for child in element.children if child.name == "caption"])
        captions = [*in_captions.values(), *(row.values[0] for row in top[: header.titles])]
        caption = "\n".join(dict.fromkeys(filter(None, captions))) or None
        heads = [row.values for row in top[header.titles :]]
        width = len(grid[0].slots) if grid else 0
        names = [_column_name(head[column] for head in heads) for column in range(width)]
        named = set(map(tuple, heads))
        body = [row for row in below if not (tuple(row.values) in named and repeats_header(row))]
        table = Table(caption, unique_names(names), [row.values for row in body])
        table.cells = [row.slots for row in body]
        table.element = element
        if header.rows and len(body) == 1 and body[0].is_full_width():  # "No tickets found"
            table._grouping = Grouping([(table.rows[0], None)], None)
        elif self.headers.asked != 0:  # header=0 asks for every row as it is
            table._grouping = find_groups(element, table.cells, table.rows, None)
            # Where each heading has the header under it again, the first one passed for a title.
            if table._grouping and len(body) < len(below) and header.titles:
                first = Group(collapse(captions[-1]))
                table._grouping = find_groups(element, table.cells, table.rows, first)
        return Reading(table, top + body, texts, header)

    def _fill_in(self, grid: list[GridRow], table: Element) -> dict[Element | None, str]:
        """Give each row its values, and return the text of each cell."""
        is_nested = any(around.name in ("td", "th") for around in table.ancestors())
        cells = list(chain.from_iterable(row.own for row in grid))
        texts = cast("dict[Element | None, str]", self.cells.read(cells, remember=is_nested))
        texts[None] = ""
        for row in grid:
            row.values.extend(map(texts.__getitem__, row.slots))
        self.characters += sum(map(len, chain.from_iterable(row.values for row in grid)))
        if self.characters > MAX_REPEATED_TEXT:
            raise LimitError(f"these tables come to over {MAX_REPEATED_TEXT:,} characters")
        return texts

    def _keeps_blank(self, row: GridRow, number: int) -> bool:
        """Whether to keep a row with no text: it is a header of icons, or the caller wants pictures."""
        is_header = number == 0 and self.headers.asked != 0 and all(cell.name == "th" for cell in row.own)
        return (is_header or self.keeps_pictures) and any(cell.find("img") for cell in row.own)


def _without_pagers(grid: list[GridRow], texts: dict[Element | None, str]) -> list[GridRow]:
    """Drop any pagers among the first two and the last two rows. A table that is only a pager stays."""
    middle = range(2, len(grid) - 2)
    kept = [row for number, row in enumerate(grid) if number in middle or not is_pager(row, texts)]
    return kept or grid[-1:]


def _column_name(heads: Iterable[str]) -> str:
    """Join a column's headings. A cell that spans several header rows counts once."""
    return " / ".join(collapse(head) for head, _ in groupby(filter(None, heads)))
