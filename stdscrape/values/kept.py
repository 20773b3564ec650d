"""Convert a column as it was converted before, for a file that already holds some of it."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from ..errors import ScrapeError
from .columns import Conversion, DateColumn, NumberColumn, Unit
from .typed import ColumnTypes


def kept_types(
    types: ColumnTypes | None,
    kinds: dict[str, list[str]],
    conventions: dict[str, str],
    languages: set[str] | None,
) -> ColumnTypes:
    """Make `types` keep to a file's kind and unit for each column, and to the job's conventions."""
    if not types:  # none were asked for, but text must not be mixed into the file's numbers and dates
        types = ColumnTypes()
        types.converts_new_columns = False
        types.languages = set() if languages is None else languages
    for name, (kind, unit) in kinds.items():
        convention = types.decimal if kind == "number" and types.decimal else conventions.get(name, "")
        types.kept[name] = KeptType(name, kind, unit, convention, types.languages)
    return types


def remember_types(types: ColumnTypes, kinds: dict[str, list[str]], conventions: dict[str, str]) -> None:
    """Add what this run found to what the file remembers. A column that was always empty has no kind yet."""
    for name in types.examples:
        conversion = types.conversions.get(name)
        kinds.setdefault(name, [conversion.kind, str(conversion.unit)] if conversion else ["text", ""])
        if conversion and conversion.convention:
            conventions[name] = conversion.convention


class KeptType(NamedTuple):
    """A column's `kind` and `unit` in the file, and its decimal mark or date order if that is known."""

    name: str
    kind: str
    unit: str
    convention: str
    languages: set[str]  # of the pages, which may settle what a month's name means

    def conversion(
        self, column: NumberColumn | DateColumn | None, guess: str, doubts: list[str]
    ) -> Conversion:
        """Return the conversion for today's cells. `column` is None unless they are all of one kind.

        `guess` is the convention that they seem to have.
        """
        if column and isinstance(column, NumberColumn) == (self.kind == "number"):
            convention = self.convention or guess
            if self.convention and self.convention not in column.conventions:
                raise ScrapeError(
                    f"the column {self.name} was written with {self.convention!r}, and now has"
                    f" {max(column.conventions)!r}, so nothing was added;"
                    " if the site has changed, give --decimal or start a new file"
                )
            if convention and str(column.unit) == self.unit:
                return column.conversion(convention)
        reported: list[str] = []

        @lru_cache(maxsize=4096)
        def convert(text: str) -> Any:
            value = self._value_of(text)
            if value is text and not reported:
                reported.append(text)
                doubts.append(f"the column {self.name} holds {self.kind}s, and now gets text too: {text!r}")
            return value

        return Conversion(self.kind, Unit(after=self.unit), convert, self.convention)

    def _value_of(self, text: str) -> Any:
        """Return one cell's value if it fits the column, or else its text."""
        cell = NumberColumn(self.name) if self.kind == "number" else DateColumn(self.languages)
        cell.see([text])
        conventions = cell.conventions & {self.convention} if self.convention else cell.conventions
        if not conventions or (len(conventions) > 1 and cell.convention_matters):
            return text
        value = cell.conversion(max(conventions)).convert(text)
        if str(cell.unit) == self.unit or value == 0:
            return value
        if not str(cell.unit):  # even as text, it would pass for one of the others
            raise ScrapeError(
                f"the column {self.name} holds {self.unit}, and now gets {text!r} with no unit, so nothing was"
                " added; if the site has changed, start a new file"
            )
        return text
