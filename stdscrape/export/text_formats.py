"""CSV, TSV, JSON, JSON Lines and Markdown.

A scraped value is a stranger's text. A spreadsheet would run `=HYPERLINK(...)` as a formula, so
in CSV and TSV such a cell gets a leading apostrophe; -5, -3°C and +44 20 7946 0000 do not.
https://owasp.org/www-community/attacks/CSV_Injection
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from types import SimpleNamespace
from typing import Any

from .rows import Record, Rows, by_column, cell_text, exact_json, joined_text

Write = Callable[[str], object]
DELIMITERS = {"csv": ",", "tsv": "\t"}

# Without a letter, what follows + or - can name no function and no cell.
_FORMULA = r"(?s)\s*(?:[=＝]|[-+@－＋＠].*?[^\W\d_])"
_FORMULA_SIGN = r'(?:[\s"]{0,20}[-=+@＝－＋＠]|[\s"]{21})'  # the limit keeps the time linear
# Nor can a number with a unit: that takes a bracket, or an operator before the name.
_MEASURE = r"\s*[-+][$€£¥]?\.?\d[\d.,]*(?:[eE][-+]?\d+)?\s?°?[^\W\d_]{0,10}[²³]?(?:/[hs])?"
# A spreadsheet that expects another separator ignores our quotes, and begins a cell after each of its own
# and each line break. Lines of prose often begin with a dash, so there it takes a call to count as a formula.
_INNER_FORMULA = r"""[ "]*(?:[=＝]|[-+@－＋＠][^;\r\n]{0,500}?(?:\w\(|\||!\w))"""


class Delimited:
    """Writes CSV or TSV. `escaped` counts the cells that were escaped as formulas."""

    has_decimal_comma = False

    def __init__(self, write: Write, format: str, newline: str, escape: bool, delimiter: str = "") -> None:
        import csv

        # csv quotes a line break only if its own line ending has it, so that is changed afterwards.
        sink = SimpleNamespace(write=write if newline == "\r\n" else lambda line: write(line[:-2] + newline))
        delimiter = delimiter or DELIMITERS[format]
        self.write_rows = csv.writer(sink, delimiter=delimiter).writerows
        # Where a cell may begin, however the file is opened.
        self.starts = "" if format == "tsv" else ";\r\n" if delimiter == "," else ",;\r\n"
        self.escape = escape
        self.escaped = 0

    def write_records(self, batches: Iterable[list[Record]], columns: list[str]) -> None:
        for batch in batches:
            self.write_rows(zip(*map(self.cells, by_column(batch, columns))))

    def cells(self, values: Sequence[Any]) -> list[str]:
        cells = list(values)
        if (joined := joined_text(cells)) is None:
            cells = list(map(_with_decimal_comma if self.has_decimal_comma else cell_text, values))
            joined = "\0".join(cells)
        # One look at them all clears nearly every column.
        may_hold_formula = self.escape and re.search(f"[\0{self.starts}]{_FORMULA_SIGN}", "\0" + joined)
        if may_hold_formula or joined.count("\0") >= len(cells):
            cells = [self._made_safe(cell.replace("\0", ""), value) for cell, value in zip(cells, values)]
        return cells

    def _made_safe(self, text: str, value: Any) -> str:
        if not self.escape:
            return text
        safe = re.sub(f"(?<=[{self.starts}])(?={_INNER_FORMULA})", "'", text) if self.starts else text
        if isinstance(value, str) and re.match(_FORMULA, text) and not re.fullmatch(_MEASURE, text):
            safe = "'" + safe
        self.escaped += safe != text
        return safe


def _with_decimal_comma(value: Any) -> str:
    return cell_text(value).replace(".", ",") if isinstance(value, (float, Decimal)) else cell_text(value)


def unescaped(cell: str) -> str:
    """Remove the apostrophes that kept a cell from being a formula."""
    cell = re.sub(f"(?<=[,;\r\n])'(?={_INNER_FORMULA})", "", cell)
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA, cell[1:]) else cell


def write_json(records: Iterable[Record], write: Write, as_lines: bool) -> int:
    """Write one record to a line, with or without a list around them. Returns how many."""
    encode = exact_json()
    # Text stays readable, but what a terminal or `splitlines` would act on is escaped.
    unfit = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
    count = 0
    for count, record in enumerate(records, 1):
        line = unfit.sub(lambda sign: f"\\u{ord(sign[0]):04x}", encode(record))
        write(line + "\n" if as_lines else ("[\n  " if count == 1 else ",\n  ") + line)
    if count and not as_lines:
        write("\n]\n")
    return count


def write_json_file(records: Iterable[Record], write: Write, format: str) -> None:
    """Write a whole "json" or "jsonl" file. With no records the first is [], as an empty file is not JSON."""
    count = write_json(records, write, as_lines=format == "jsonl")
    if not count and format == "json":
        write("[]\n")


def write_markdown(rows: Rows, write: Write) -> None:
    from ..extract.markdown.inline import escape_markdown, table_row

    def line(values: Iterable[object]) -> str:
        texts = (re.sub(r"\r\n?", "\n", cell_text(value)) for value in values)
        return table_row(list(map(escape_markdown, texts))) + "\n"

    write(line(rows.columns) + table_row(["---"] * len(rows.columns)) + "\n")
    for record in rows.records:
        write(line(map(record.get, rows.columns)))


def write_text(rows: Rows, write: Write, format: str, escape: bool, csv_newline: str = "\n") -> int:
    """Write any of the text formats. Returns how many cells were escaped as formulas."""
    if format in DELIMITERS:
        writer = Delimited(write, format, csv_newline if format == "csv" else "\n", escape)
        if rows.columns:
            writer.write_rows([writer.cells(rows.columns)])
        writer.write_records(rows.batches(), rows.columns)
        return writer.escaped
    if format == "markdown":
        write_markdown(rows, write)
    else:
        write_json_file(rows.records, write, format)
    return 0
