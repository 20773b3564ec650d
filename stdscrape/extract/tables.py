"""Tables as columns and rows of text.

grid.py finds where each cell lies. This module reads the cells and decides which rows are the
title and the header. Values stay text: "00420" is a postcode, not the number 420.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, takewhile

from ..errors import LimitError, brief
from ..html.parser import PageSource, as_node
from ..limits import MAX_REPEATED_TEXT
from ..results import PointsToNodes, pointer
from ..tree.nodes import Element, Node
from ..tree.text import collapse, is_shown, visible_text
from .grid import GridMaker, GridRow, Slots
from .links import self_and_descendants

_BOLD_STYLE = r"(?i)font-weight\s*:\s*(?:bold|[6-9]00)"


@dataclass(repr=False)
class Table(PointsToNodes):
    """`rows` hold a value for each of `columns`, and `cells` the elements that they came from."""

    caption: str | None
    columns: list[str]
    rows: list[list[str]]

    cells = pointer(list[Slots])
    element = pointer(Element)

    def records(self) -> list[dict[str, str]]:
        """The rows as dicts keyed by column."""
        return [dict(zip(self.columns, row)) for row in self.rows]

    def __repr__(self) -> str:
        caption = f" {brief(self.caption, 40)!r}" if self.caption else ""
        return f"<Table{caption}: {len(self.rows)} rows of {brief(repr(self.columns))}>"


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
    """
    if header is not None and (not isinstance(header, int) or header < 0):
        raise ValueError(f"header is a number of rows, 0 or more, not {header!r}")
    root = as_node(source)
    elements = self_and_descendants(root, ("table",))
    pattern = re.compile(re.escape(collapse(match))) if isinstance(match, str) else match
    reader = TableReader(root, header, hidden_cells)
    found = []
    for element in reversed(elements):  # a nested table first, so that its text is read once
        table = reader.read(element)
        if pattern is None or _holds(pattern, [table.caption or "", *reader.texts.values()]):
            found.append(table)
    return found[::-1]


def _holds(pattern: re.Pattern[str], texts: list[str]) -> bool:
    return any(pattern.search(text) or pattern.search(collapse(text)) for text in texts)


class TableReader:
    """Reads the tables of one page. After `read`, its attributes say what it found and why."""

    def __init__(self, root: Node, header: int | None = None, hidden_cells: bool = False) -> None:
        self.root = root
        self.header = header
        self.grids = GridMaker(hidden_cells)
        self.table_texts: dict[Element, str] = {}
        self.characters = 0
        self.grid: list[GridRow] = []
        self.texts: dict[Element | None, str] = {}
        self.title_rows = self.header_rows = 0
        self.reason = ""

    def read(self, element: Element) -> Table:
        grid = self.grids.grid(element)
        texts = self.texts = {cell: visible_text(cell, self._override) for row in grid for cell in row.own}
        texts[None] = ""
        values = [list(map(texts.__getitem__, row.slots)) for row in grid]
        self.characters += sum(map(len, chain.from_iterable(values)))
        if self.characters > MAX_REPEATED_TEXT:
            raise LimitError(f"these tables come to over {MAX_REPEATED_TEXT:,} characters")
        # A row that only has the ends of cells from above is not drawn.
        kept = [n for n, row in enumerate(grid) if row.own and any(values[n])]
        self.grid, values = [grid[n] for n in kept], [values[n] for n in kept]
        self._find_header()

        start = self.title_rows + self.header_rows
        captions = [self._text(one) for one in element.children if one.name == "caption"]
        captions += [row[0] for row in values[: self.title_rows]]
        heads = values[self.title_rows : start]
        width = len(values[0]) if values else 0
        names = [_column_name(row[column] for row in heads) for column in range(width)]
        caption = "\n".join(dict.fromkeys(filter(None, captions))) or None
        table = Table(caption, unique_names(names), values[start:])
        table.cells = [row.slots for row in self.grid[start:]]
        table.element = element
        return table

    def _text(self, element: Element) -> str:
        return visible_text(element, self._override)

    def _override(self, element: Element) -> str | None:
        if element.name == "sup" and "reference" in element.classes:
            return ""  # a footnote marker
        if element.name == "table":
            if element not in self.table_texts:
                self.table_texts[element] = self._text(element)
            return self.table_texts[element]
        return None

    def _find_header(self) -> None:
        rows = self.grid
        titles = 0
        while titles < len(rows) - 1 and self.header != 0 and _is_full_width(rows[titles]):
            titles += 1
        count, self.reason = self._count_header_rows(rows[titles:])
        if not count:  # with no header below it, only a heading cell is a title
            plain = (n for n in range(titles) if rows[n].own[0].name != "th" and not rows[n].in_thead)
            titles = next(plain, titles)
        self.title_rows, self.header_rows = titles, count

    def _count_header_rows(self, rows: list[GridRow]) -> tuple[int, str]:
        if self.header is not None:
            return min(self.header, len(rows)), "that many were asked for"
        if rows and rows[0].in_thead:
            count = _count_leading(row.in_thead and not _is_full_width(row) for row in rows)
            return count or 1, "they are in <thead>"
        count = _count_leading(self._is_heading(row) and not _is_full_width(row) for row in rows)
        if count:
            return (1 if count == len(rows) else count), "they come first and hold only <th> cells"
        if len(rows) > 1 and self._is_bold(rows[0]) and not all(map(self._is_bold, rows)):
            return 1, "the first row is all bold"
        return 0, "there is no <thead>, no leading row of <th> and no bold first row"

    def _is_heading(self, row: GridRow) -> bool:
        """A blank <td> may fill the corner, but `<th>name<td>` is a label with no value."""
        if any(cell.name == "td" and self.texts[cell] for cell in row.own):
            return False
        return row.own[-1].name == "th" or any(cell.name == "th" for cell in row.own[1:])

    def _is_bold(self, row: GridRow) -> bool:
        if not any(cell.name == "td" and self.texts[cell] for cell in row.own):
            return False
        tr = row.own[0].parent
        if isinstance(tr, Element) and self._sets_bold(tr):
            return True
        pending = row.own[::-1]
        while pending:  # look for any text that is not inside something bold
            element = pending.pop()
            if not self._sets_bold(element) and is_shown(element) and self._override(element) != "":
                if element.name == "table" or any(
                    type(node) is str and node.strip() for node in element.nodes
                ):
                    return False
                pending += element.children[::-1]
        return True

    def _sets_bold(self, element: Element) -> bool:
        return (
            element.name in ("b", "strong", "th")
            or bool(re.search(_BOLD_STYLE, element.get("style", "")))
            or ("class" in element and not self._bold_classes.isdisjoint(element.classes))
        )

    @cached_property
    def _bold_classes(self) -> set[str]:
        """Excel and Google Sheets make a cell bold through a rule like `.xl65 {font-weight:700}`."""
        sheets = "}".join(style.raw_text for style in self.root.document.find_all("style"))
        rules = (rule.rpartition("{") for rule in sheets.split("}"))
        return {
            name[1]
            for selector, _, body in rules
            if re.search(_BOLD_STYLE, body)
            and (name := re.search(r"(?:\A|\n|\.waffle )[ \t]*(?:td)?\.([\w-]+)\Z", selector.rstrip()[-99:]))
        }


def _is_full_width(row: GridRow) -> bool:
    return len(row.slots) > 1 and row.slots[0] is row.slots[-1] is row.own[0]


def _count_leading(flags: Iterable[bool]) -> int:
    return sum(1 for _ in takewhile(bool, flags))


def _column_name(heads: Iterable[str]) -> str:
    """A header cell that spans several rows is named once."""
    return " / ".join(collapse(head) for head, _ in groupby(filter(None, heads)))


def unique_names(names: list[str]) -> list[str]:
    """Names that can be dict keys: a missing one is "column N", a repeat gets " (2)"."""
    written = set(names)
    counts: dict[str, int] = {}
    result = []
    for number, name in enumerate(names, 1):
        stem = name or f"column {number}"
        if stem in counts or (not name and stem in written):
            counts.setdefault(stem, 1)
            while (name := f"{stem} ({counts[stem] + 1})") in written:
                counts[stem] += 1
            written.add(name)
        else:
            name, counts[stem] = stem, 1
        result.append(name)
    return result
