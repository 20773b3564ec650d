"""Lay text out in columns. Widths are counted in cells: a Chinese character takes two, and an accent none."""

from __future__ import annotations

import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest

from .terminal import harmless

_DIRECTION_OVERRIDES = "[\u202a-\u202e\u2066-\u2069]"  # they make text read as something else


def terminal_width() -> int | None:
    try:
        return os.get_terminal_size(sys.stdout.fileno()).columns or None
    except (OSError, ValueError):
        return None


def text_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )


def aligned(rows: list[list[str]], room: int | None = None) -> Iterator[str]:
    """Yield the lines of a table whose first row is its header. To fit in `room`, cells wrap at
    spaces; nothing is cut, so a URL can still be copied."""
    cells = [[_cell_lines(text) for text in row] for row in rows]
    columns = [[line for cell in column for line in cell] for column in zip(*cells)]
    # One enormous cell must not pad every other row to its size.
    widths = [min(max(map(text_width, column)), 200) for column in columns]
    if room and sum(widths) + 2 * len(widths) - 2 > room:
        longest_words = [max(map(text_width, " ".join(column).split()), default=0) for column in columns]
        widths = _fitted(widths, longest_words, room - 2 * len(widths) + 2)
        cells = [[_wrapped(cell, width) for cell, width in zip(row, widths)] for row in cells]
    cells.insert(1, [["-" * width] for width in widths])
    for row in cells:
        for parts in zip_longest(*row, fillvalue=""):
            padded = (part + " " * (width - text_width(part)) for part, width in zip(parts, widths))
            yield "  ".join(padded).rstrip() + "\n"


def _cell_lines(text: str) -> list[str]:
    if not text.isprintable():
        text = re.sub(_DIRECTION_OVERRIDES, "", harmless(text.replace("\r\n", "\n").replace("\t", " ")))
    return text.split("\n")


def _fitted(widths: list[int], floors: list[int], room: int) -> list[int]:
    """Lower a ceiling over the columns until they fit, or none can give any more."""
    for ceiling in range(max(widths), 11, -1):  # text that wraps at under 12 cells is hard to read
        fitted = [min(width, max(ceiling, floor)) for width, floor in zip(widths, floors)]
        if sum(fitted) <= room:
            return fitted
    return widths  # wrapping would not help


def _wrapped(lines: list[str], width: int) -> list[str]:
    wrapped = []
    for line in lines:
        current, *words = line.split(" ")
        for word in words:
            if text_width(f"{current} {word}") > width:
                wrapped.append(current)
                current = word
            else:
                current += " " + word
        wrapped.append(current)
    return wrapped
