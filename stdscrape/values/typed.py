"""`typed`: turn whole columns of text into numbers and dates, exactly when nothing can be lost."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ..errors import log_warning
from .columns import BLANKS, Conversion, DateColumn, NumberColumn, Unit
from .names import is_table, record_dict, records_in
from .numbers import check_decimal
from .origin import Origin

if TYPE_CHECKING:
    from .kept import KeptType

# By the Unicode CLDR. A language whose regions differ settles nothing without its region.
_POINT_LANGUAGES = "en ja zh ko he th hi ms ga mt fil de-ch it-ch es-mx es-us es-pe".split()
_COMMA_LANGUAGES = """de fr it nl pt ru uk pl cs sk sl hr sr bg ro hu el tr sv da nb nn no fi et lv lt id vi ca
    es-es es-ar es-co es-cl""".split()
_UNSETTLED_MARK = ("en-za", "fr-ch")
_DAY_FIRST_LANGUAGES = """de fr it nl pt es ru uk pl cs sk sl hr sr bg ro el tr da nb nn no fi et id vi ca he hi th
    en-gb en-au en-nz en-ie en-in""".split()
_AMERICAN_DATE = re.compile(r"[A-Z][a-z]{2,8}\.? \d\d?, \d{4}")


class ColumnTypes:
    """Finds each column's type. Call `see` with each batch of records, then `decide`, then `convert`.

    `doubts` gets a warning for each column that stays text because it can be read in two ways.
    """

    def __init__(self, decimal: str | None = None) -> None:
        check_decimal(decimal)
        self.decimal = decimal
        self.languages: set[str] = set()  # of the pages that the records are from
        self.conversions: dict[Any, Conversion] = {}
        self.doubts: list[str] = []
        self._candidates: dict[Any, list[NumberColumn | DateColumn]] = {}  # what each column may still be
        self.examples: dict[Any, str] = {}  # each column's first text
        self._typed_already: set[Any] = set()
        self.kept: dict[Any, KeptType] = {}  # the columns that a file already has, and their types there
        self.converts_new_columns = True

    def see(self, records: list[dict[Any, Any]]) -> None:
        columns: dict[Any, list[Any]] = defaultdict(list)
        for record in records:
            for name, value in record.items():
                columns[name].append(value)
        for name, values in columns.items():
            if name not in self._candidates:
                self._candidates[name] = [NumberColumn(str(name)), DateColumn(self.languages)]
            if self._candidates[name] or name in self.kept:
                self._see_column(name, values)

    def _see_column(self, name: Any, values: list[Any]) -> None:
        if not {str, type(None)}.issuperset(map(type, values)):  # it has been typed already
            self._candidates[name] = []
            self._typed_already.add(name)
            return
        texts = [text for value in values if value and (text := value.strip()) not in BLANKS]
        if texts:
            self.examples.setdefault(name, texts[0])
            for column in self._candidates[name]:
                column.see(texts)
            self._candidates[name] = [column for column in self._candidates[name] if column.conventions]

    def decide(self) -> None:
        """Choose each column's conversion, now that all of its cells have been seen."""
        columns = {
            name: column
            for name in self.examples
            for column in self._candidates[name]
            if not (isinstance(column, NumberColumn) and column.holds_codes())
        }
        usual = self._usual_conventions()
        # The conventions that some column leaves no doubt of, each with that column's unit.
        proven = {
            (max(one.conventions), str(one.unit)) for one in columns.values() if len(one.conventions) == 1
        }
        for name, example in self.examples.items():
            column, kept = columns.get(name), self.kept.get(name)
            convention = self._convention_for(column, proven, usual) if column else ""
            if kept:
                if kept.kind != "text" and name not in self._typed_already:
                    self.conversions[name] = kept.conversion(column, convention, self.doubts)
            elif not column or not self.converts_new_columns:
                continue
            elif convention:
                self.conversions[name] = column.conversion(convention)
            elif not (self.decimal and isinstance(column, NumberColumn)):
                self.doubts.append(_doubt(name, example, column))

    def _usual_conventions(self) -> frozenset[str]:
        """Return the decimal mark and the date order on which all the pages' languages agree."""
        if not self.languages:
            return frozenset()
        languages = set(self.languages)
        # "Feb 16, 2013" on a German page shows a table from elsewhere, whose 1,199 may not be German.
        if any(map(_AMERICAN_DATE.match, self.examples.values())):
            languages.add("en-US")
        return frozenset.intersection(*map(_conventions_of, languages))

    def _convention_for(
        self, column: NumberColumn | DateColumn, proven: set[tuple[str, str]], usual: frozenset[str]
    ) -> str:
        """Choose a column's convention, or "". An ambiguous one follows the others, or else the language."""
        if self.decimal and isinstance(column, NumberColumn):
            return self.decimal if self.decimal in column.conventions else ""
        if len(column.conventions) == 1 or not column.convention_matters:
            return max(column.conventions)
        evidence = {convention for convention, _ in proven}
        if isinstance(column, NumberColumn) and any("." in one.digits for one in column.shapes.values()):
            # Programs write a rating of 4.5 with a point in any language, so that says nothing of 1.299 €.
            unit = str(column.unit)
            if (".", unit) not in proven or ("," in usual and not unit):
                evidence.discard(".")
        fitting = column.conventions & evidence or column.conventions & usual
        return min(fitting) if len(fitting) == 1 else ""

    def convert(self, record: dict[Any, Any]) -> dict[Any, Any]:
        """Change a record in place, and return it."""
        for name, value in record.items():
            if value is not None and (conversion := self.conversions.get(name)):
                text = value.strip()
                record[name] = None if text in BLANKS else conversion.convert(text)
        return record


class TypedRecords(list[dict[Any, Any]]):
    """A list of records that also knows its columns' units, so that a spreadsheet can show them."""

    units: dict[Any, Unit]
    origin: Origin | None = None
    source: Iterable[Any]  # what `typed` was given, if it has an origin
    selectors: Any = None  # those that it guessed
    texts: list[dict[Any, Any]]  # the records as they were given
    types: ColumnTypes | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {"units": self.units}  # the rest cannot go to another process

    def untyped(self) -> tuple[Iterable[dict[Any, Any]], ColumnTypes | None]:
        """Return the records as text, for `save` to type as its file needs. Edited records stay as they are."""
        if not self.types or self != [self.types.convert(record.copy()) for record in self.texts]:
            return self, None
        types = ColumnTypes(self.types.decimal)
        types.languages = self.types.languages
        return self._as_remembered() if self.origin else self.texts, types

    def _as_remembered(self) -> Iterator[dict[Any, Any]]:
        """The job ran before the file could give it the selectors of earlier runs. Run it again if they differ."""
        assert self.origin
        if self.origin.selectors == self.selectors:
            yield from self.texts
        else:
            log_warning(
                "today's guess differs from the file's columns, so the pages are read again for those"
            )
            yield from self.source


def typed(records: Iterable[Any], *, decimal: str | None = None) -> list[dict[Any, Any]]:
    """A list of the records, or of a `Table`'s, with whole columns as numbers or dates.

    A column is converted only if all of it reads one way. `decimal`, "." or ",", settles 1,234.

    >>> ss.typed([{"zip": "00420", "price": "$1,200.50"}, {"zip": "10115", "price": "n/a"}])
    [{'zip': '00420', 'price': Decimal('1200.50')}, {'zip': '10115', 'price': None}]
    """
    types = ColumnTypes(decimal)
    if is_table(records) and (element := getattr(records, "element", None)):
        types.languages.add(element.document.language)
    dicts = map(record_dict, records_in(records))
    texts = list(dicts) if isinstance(records, list) else [one.copy() for one in dicts]  # dicts may be reused
    result = TypedRecords(record.copy() for record in texts)
    result.texts, result.types, result.origin = texts, types, getattr(records, "origin", None)
    if result.origin:
        result.source, result.selectors = records, result.origin.selectors
    types.languages.update(getattr(records, "languages", ()))  # which `scrape` knows, now that it has run
    for start in range(0, len(result), 2000):
        types.see(result[start : start + 2000])
    types.decide()
    for record in result:
        types.convert(record)
    result.units = {name: conversion.unit for name, conversion in types.conversions.items()}
    for doubt in types.doubts:
        log_warning(doubt)
    return result


def _conventions_of(language: str) -> frozenset[str]:
    """Return the decimal mark and the date order that a language tag such as "en-GB" settles."""
    tag = language.lower().replace("_", "-").strip()
    base = tag.partition("-")[0]
    settled = set()
    if tag in _POINT_LANGUAGES or (base in _POINT_LANGUAGES and tag not in _UNSETTLED_MARK):
        settled.add(".")
    elif tag in _COMMA_LANGUAGES or (base in _COMMA_LANGUAGES and tag not in _UNSETTLED_MARK):
        settled.add(",")
    if tag == "en-us":
        settled.add("month first")
    elif tag != "es-us" and (tag in _DAY_FIRST_LANGUAGES or base in _DAY_FIRST_LANGUAGES):
        settled.add("day first")
    return frozenset(settled)


def _doubt(name: Any, example: str, column: NumberColumn | DateColumn) -> str:
    if isinstance(column, NumberColumn):
        return f"the column {name} stays text, as {example!r} can be read two ways; give decimal= (--decimal) as . or ,"
    return (
        f"the column {name} stays text, as nothing shows whether {example!r} has its day or its month first"
    )
