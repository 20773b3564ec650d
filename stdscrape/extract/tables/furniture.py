"""Rows that help a reader through a long table and are no records: pagers and repeated headers.

When in doubt a row stays data, so totals and notes do.
"""

from __future__ import annotations

import re

from ...tree.nodes import Element
from .grid import GridRow

_TURN = r"\b(?:first|prev|previous|next|last)\b|[<>«»‹›←→…]|\.\.\."
_POSITION = r"\bpage:? ?\d+ ?(?:of|/) ?\d+|\d ?(?:\.\.|[-–]|to) ?\d+ (?:out )?of \d"
_PAGER_WORD = r"\b(?:pages?|out|of|to|in|go|size|showing|items|results|records|entries)\b"
_PAGER_TEXT = rf"{_TURN}|{_PAGER_WORD}|[\d\s|:,./()\[\]·–-]+"


def is_pager(row: GridRow, texts: dict[Element | None, str]) -> bool:
    """Whether a row has only page numbers and words such as Next. `texts` has each cell's text."""
    if len(row.own) > 3:  # Previous, the position, Next
        return False
    text = " ".join(texts[cell] for cell in row.own).lower()
    if len(text) > 1000:
        return False
    has_position = re.search(_POSITION, text)
    if (len(row.own) > 1 and not has_position) or re.sub(_PAGER_TEXT, "", text):
        return False
    if has_position:
        return len(row.own) == 1 < len(row.slots) or (bool(re.search(_TURN, text)) and _links(row) != [])
    if not (links := _links(row)):
        return False
    numbers = {int(word) for word in [*links, *text.split()] if word.isdecimal() and len(word) < 4}
    turns = len(re.findall(_TURN, text))
    # In a table of one column, a lone "Next" may well be a title.
    is_turning = turns > 0 and (len(row.slots) > 1 or turns + len(numbers) > 1)
    return is_turning or (len(row.slots) > 1 and any(number + 1 in numbers for number in numbers))


def is_pager_table(columns: list[str], rows: list[list[str]]) -> bool:
    """Whether a table is one row of page numbers, as ASP.NET puts inside a grid."""
    if (
        len(rows) != 1
        or not columns[0].startswith("column ")
        or re.sub(_PAGER_TEXT, "", " ".join(rows[0]).lower())
    ):
        return False
    numbers = [int(text) for text in rows[0] if text.isdecimal() and len(text) < 6]
    return len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _links(row: GridRow) -> list[str]:
    return [link.text for cell in row.own for link in cell.find_all(["a", "button", "input"])]


def repeats_header(row: GridRow) -> bool:
    """Whether a row with the header's texts is a repeat of it. One word, or numbers, can match by chance."""
    words = {value for value in row.values if any(map(str.isalpha, value))}
    return len(words) > 1 or all(cell.name == "th" for cell in row.own)
