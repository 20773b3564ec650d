"""Headings that span a table between its rows. Each is no record, but names the group of rows below it.

When in doubt a spanning row stays a record, as a note under the table does.
"""

from __future__ import annotations

import re
from itertools import groupby, islice
from typing import NamedTuple, cast

from ...tree.display import HEADINGS
from ...tree.nodes import Element
from ...tree.text import collapse
from .grid import Slots

_LONGEST_HEADING = 200  # characters; more is a paragraph, and would be repeated in every record
_GOES_ON = r"(?i)\bnext page\b|\bcontinued\b"


class Group(NamedTuple):
    """A group's heading."""

    name: str = ""
    look: str = ""  # how it is marked up, if that sets it apart from other text


class Grouping(NamedTuple):
    """A table's rows, sorted into groups."""

    rows: list[tuple[list[str], str | None]]  # each with its group's name, or None if it is no record
    last: Group | None  # which goes on if the table does, on another page


def find_groups(
    table: Element, rows: list[Slots], values: list[list[str]], first: Group | None
) -> Grouping | None:
    """The groups of a table's body, if it has any. `first` is the one that is open where it begins."""
    spanning = [number for number, row in enumerate(rows) if row[0] is row[-1] and row[0] and len(row) > 1]
    if len(rows) > 2 and len(rows) % 2 == 0 and spanning == list(range(1, len(rows), 2)):
        # One under every row says more about that row, unless it is marked up as a heading.
        spanning = [number for number in spanning if _is_heading(cast(Element, rows[number][0]))]
    headings = _headings(rows, values, set(spanning))
    is_cut = spanning[-1:] == [len(rows) - 1] and re.search(_GOES_ON, values[-1][0][:_LONGEST_HEADING])
    if not headings and not first and not is_cut:
        return None
    group = first or Group()
    looks = {one.look for one in [group, *headings.values()]}
    if (caption := _heading_in_caption(table)) and caption.look in looks:
        group = caption
    names: list[str | None] = []
    for number, row in enumerate(rows):
        group = headings.get(number, group)
        names.append(None if number in headings else "" if _is_in_footer(row) else group.name)
    if is_cut:  # the last row only says that the table goes on
        names[-1] = None
    return Grouping(list(zip(values, names)), group if group.name else None)


def _headings(rows: list[Slots], values: list[list[str]], spanning: set[int]) -> dict[int, Group]:
    """The groups that begin at these rows, by row number. Adjacent headings make one name, as header rows do."""
    headings: dict[int, Group] = {}
    if not spanning:
        return headings
    for is_spanning, numbers in groupby(range(len(rows)), spanning.__contains__):
        run = list(numbers)
        name = " / ".join(collapse(values[number][0]) for number in run) if is_spanning else ""
        if not name or len(name) > _LONGEST_HEADING or _is_in_footer(rows[run[-1]]):
            continue
        below, look = run[-1] + 1, _look_of(cast(Element, rows[run[-1]][0]))
        has_rows = below < len(rows) and not _is_in_footer(rows[below])
        # A page may end just after a heading, which then looks like the others.
        if has_rows or (look and any(look == group.look for group in headings.values())):
            headings.update(dict.fromkeys(run, Group(name, look)))
    return headings


def _is_heading(cell: Element) -> bool:
    return cell.name == "th" or cell.find(list(HEADINGS)) is not None


def _look_of(element: Element) -> str:
    element = element.find(list(HEADINGS)) or element
    row = element.parent if element.name == "td" else None
    classes = element.get("class") or (row.get("class") if isinstance(row, Element) else "")
    return f"{element.name}.{classes}" if classes else "th" if element.name == "th" else ""


def _heading_in_caption(table: Element) -> Group | None:
    """The table's caption as a heading, since it may be that of the first group."""
    caption = next((child for child in table.children if child.name == "caption"), None)
    if caption and (look := _look_of(caption)) and len(caption.text) <= _LONGEST_HEADING:
        return Group(collapse(caption.text), look)
    return None


def _is_in_footer(row: Slots) -> bool:
    return any(element.name == "tfoot" for element in islice(row[0].ancestors(), 2)) if row[0] else False
