"""Decide which of a table's rows are its title and its header.

HTML has <thead> and <th> for this, but many tables use neither, or use <th> for row labels too.
When in doubt a row stays data, where the user can still see it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from ...tree.display import is_shown
from ...tree.nodes import Document, Element
from .cells import is_footnote_mark
from .grid import GridRow

_BOLD_STYLE = r"(?i)font-weight\s*:\s*(?:bold|[6-9]00)"
_SHEET_CLASS = r"(?:xl|s)\d+"


class Header(NamedTuple):
    """How many rows at the top are not data, and why."""

    titles: int  # rows at the top that are the caption
    rows: int  # rows after those that name the columns
    reason: str


class HeaderFinder:
    """`asked` is the number of header rows, if the caller gave it."""

    def __init__(self, document: Document, asked: int | None) -> None:
        self.document = document
        self.asked = asked
        self.texts: dict[Element | None, str] = {}

    def find(self, rows: list[GridRow], texts: dict[Element | None, str]) -> Header:
        self.texts = texts
        pairs = zip(rows, rows[1:]) if self.asked != 0 else ()
        titles = _count_leading(self._is_title(row, below) for row, below in pairs)
        count, reason = self._count(rows[titles:])
        if not count:  # with no header below it, only a heading cell is a title
            titles = _count_leading(row.own[0].name == "th" or row.in_thead for row in rows[:titles])
        return Header(titles, count, reason)

    def _count(self, rows: list[GridRow]) -> tuple[int, str]:
        if self.asked is not None or not rows:
            return min(self.asked or 0, len(rows)), "that many were asked for"
        # A <thead> that was never closed holds the data too.
        if rows[0].in_thead and not (rows[-1].in_thead and len(rows) > 1 and self._has_data(rows[-1].own)):
            count = _count_leading(row.in_thead and not row.is_full_width() for row in rows)
            return count or 1, "they are in <thead>"
        if self._is_heading(rows[0], rows[1:2]) and not rows[0].is_full_width():
            count = 1 + _count_leading(self._continues(row, above) for above, row in zip(rows, rows[1:]))
            return (1 if count == len(rows) else count), "they come first and hold <th> cells"
        if rows[0].in_thead or (self._is_bold(rows[0]) and not all(map(self._is_bold, rows))):
            return 1, "it is the first in <thead>" if rows[0].in_thead else "the first row is all bold"
        return 0, "there is no <thead>, no leading row of <th> and no bold first row"

    def _has_data(self, cells: list[Element]) -> bool:
        return any(cell.name == "td" and self.texts[cell] for cell in cells)

    def _is_title(self, row: GridRow, below: GridRow) -> bool:
        """Whether it is one cell across the table, or a lone cell above a row of headings."""
        is_alone = len(row.own) == 1 < len(below.own) and not any(row.slots[1:])
        return row.is_full_width() or (
            is_alone and row.own[0] not in below.slots and self._is_heading(below, [])
        )

    def _is_heading(self, row: GridRow, below: list[GridRow]) -> bool:
        """Whether it is a row of <th>, apart from its corner cell."""
        # `<th>name<td>` above others like it is not a header, but a label with no value.
        corner, *rest = row.own
        headings = sum(cell.name == "th" for cell in rest)
        if self._has_data(rest):
            return False
        if corner.name == "td":
            return headings > bool(self.texts[corner])
        return bool(headings) or not rest or any(lower.own[0].name == "td" for lower in below)

    def _continues(self, row: GridRow, above: GridRow) -> bool:
        """Whether it is a further header row. It may have a <td> only as a blank under a blank."""
        return (
            not row.is_full_width()
            and any(cell.name == "th" for cell in row.own)
            and not any(
                cell
                and cell.name == "td"
                and cell is not over
                and (self.texts[cell] or (column and self.texts[over]))
                for column, (cell, over) in enumerate(zip(row.slots, above.slots))
            )
            and not (len(row.own) > 1 and all(cell.name == "td" for cell in row.own[1:]))
        )

    def _is_bold(self, row: GridRow) -> bool:
        tr = row.own[0].parent
        pending = [] if isinstance(tr, Element) and self._sets_bold(tr) else row.own[::-1]
        while pending:  # look for any text that is not inside something bold
            element = pending.pop()
            if not self._sets_bold(element) and is_shown(element) and not is_footnote_mark(element):
                if element.name == "table" or any(
                    type(node) is str and node.strip() for node in element.nodes
                ):
                    return False
                pending += element.children[::-1]
        return self._has_data(row.own)

    def _sets_bold(self, element: Element) -> bool:
        return (
            element.name in ("b", "strong", "th")
            or ("style" in element and bool(re.search(_BOLD_STYLE, element["style"])))
            or any(
                re.fullmatch(_SHEET_CLASS, name) and name in self._bold_classes for name in element.classes
            )
        )

    @cached_property
    def _bold_classes(self) -> set[str]:
        """The classes by which Excel and Google Sheets make a cell bold: `.xl65 {font-weight:700}`."""
        names = set()
        for style in self.document.find_all("style"):
            sheet = style.raw_text
            for bold in re.finditer(r"font-weight: ?(?:bold|700)", sheet):
                selector = sheet[max(bold.start() - 500, 0) : bold.start()].rpartition("{")[0][-40:]
                names.update(re.findall(r"(?:\.(xl\d+)|\.waffle \.(s\d+))\s*$", selector)[:1])
        return {name for pair in names for name in pair if name}


def _count_leading(flags: Iterable[bool]) -> int:
    return sum(1 for _ in takewhile(bool, flags))
