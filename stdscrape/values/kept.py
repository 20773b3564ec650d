"""Convert a column as it was converted before, for a file that already holds some of it."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from ..errors import ScrapeError
from .columns import Conversion, DateColumn, NumberColumn, Unit


class KeptType(NamedTuple):
    """A column's `kind` and `unit` in the file. `way` is the source's decimal mark or date order, if that is known."""

    name: str
    kind: str
    unit: str
    way: str

    def conversion(
        self, column: NumberColumn | DateColumn | None, guess: str, doubts: list[str]
    ) -> Conversion:
        """`column` is what today's cells are, if they are all alike, and `guess` the way that they seem to read."""
        if column and isinstance(column, NumberColumn) == (self.kind == "number"):
            way = self.way or guess
            if self.way and self.way not in column.ways:
                raise ScrapeError(
                    f"the column {self.name} was written with {self.way!r}, and now has {max(column.ways)!r}, so"
                    " nothing was added; if the site has changed, give --decimal or start a new file"
                )
            if way and str(column.unit) == self.unit:
                return column.conversion(way)
        reported: list[str] = []

        @lru_cache(maxsize=4096)
        def convert(text: str) -> Any:
            value = self._value_of(text)
            if value is text and not reported:
                reported.append(text)
                doubts.append(f"the column {self.name} holds {self.kind}s, and now gets text too: {text!r}")
            return value

        return Conversion(self.kind, Unit(after=self.unit), convert, self.way)

    def _value_of(self, text: str) -> Any:
        """One cell's value if it fits the column, or else its text."""
        cell = NumberColumn(self.name) if self.kind == "number" else DateColumn()
        cell.see([text])
        ways = cell.ways & {self.way} if self.way else cell.ways
        if not ways or (len(ways) > 1 and cell.way_matters):
            return text
        value = cell.conversion(max(ways)).convert(text)
        if str(cell.unit) == self.unit or value == 0:
            return value
        if not str(cell.unit):  # even as text, it would pass for one of the others
            raise ScrapeError(
                f"the column {self.name} holds {self.unit}, and now gets {text!r} with no unit, so nothing was"
                " added; if the site has changed, start a new file"
            )
        return text
