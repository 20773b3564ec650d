"""CSV, TSV, JSON, JSON Lines and Markdown.

A scraped value is a stranger's text. A spreadsheet would run `=HYPERLINK(...)` as a formula, so
in CSV and TSV such a cell gets a leading apostrophe; -5, -3°C and +44 20 7946 0000 do not.
https://owasp.org/www-community/attacks/CSV_Injection
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any

from .rows import Record, Rows, by_column, cell_text, exact_json, joined_text

Write = Callable[[str], object]
DELIMITERS = {"csv": ",", "tsv": "\t"}

# Without a letter, what follows + or - can name no function and no cell.
_FORMULA = r"(?s)\s*(?:[=＝]|[-+@－＋＠].*?[^\W\d_])"
_MAY_HOLD_FORMULA = r"\0\s*[-=+@＝－＋＠]"
# Nor can a number with a unit: that takes a bracket, or an operator before the name.
_MEASURE = r"\s*[-+][$€£¥]?\.?\d[\d.,]*(?:[eE][-+]?\d+)?\s?°?[^\W\d_]{0,10}[²³]?(?:/[hs])?"


class Delimited:
    """Writes CSV or TSV. `escaped` counts the cells that were kept from being formulas."""

    def __init__(self, write: Write, format: str, newline: str, escape: bool) -> None:
        import csv

        # csv quotes a line break only if its own line ending has it, so that is changed afterwards.
        sink = SimpleNamespace(write=write if newline == "\r\n" else lambda line: write(line[:-2] + newline))
        self.write_rows = csv.writer(sink, delimiter=DELIMITERS[format]).writerows
        self.escape = escape
        self.escaped = 0

    def body(self, rows: Rows) -> Iterator[Sequence[str]]:
        for batch in rows.batches():
            yield from zip(*map(self.cells, by_column(batch, rows.columns)))

    def cells(self, values: Sequence[Any]) -> list[str]:
        cells = list(values)
        if (joined := joined_text(cells)) is None:
            cells = list(map(cell_text, values))
            joined = "\0".join(cells)
        # One look at them all clears nearly every column.
        if joined.count("\0") >= len(cells) or (self.escape and re.search(_MAY_HOLD_FORMULA, "\0" + joined)):
            for index, value in enumerate(values):
                text = cells[index].replace("\0", "")
                is_risky = isinstance(value, str) and re.match(_FORMULA, text)
                if self.escape and is_risky and not re.fullmatch(_MEASURE, text):
                    text = "'" + text
                    self.escaped += 1
                cells[index] = text
        return cells


def unescaped(cell: str) -> str:
    """A cell without the apostrophe that kept it from being a formula."""
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA, cell[1:]) else cell


def write_json(records: Iterable[Record], write: Write, as_lines: bool) -> int:
    """One record to a line, with or without a list around them. Returns how many."""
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


def write_markdown(rows: Rows, write: Write) -> None:
    from ..extract.markdown.inline import escape_markdown, table_row

    def line(values: Iterable[object]) -> str:
        texts = (re.sub(r"\r\n?", "\n", cell_text(value)) for value in values)
        return table_row(list(map(escape_markdown, texts))) + "\n"

    write(line(rows.columns) + table_row(["---"] * len(rows.columns)) + "\n")
    for record in rows.records:
        write(line(map(record.get, rows.columns)))


def write_text(rows: Rows, write: Write, format: str, escape: bool, csv_newline: str = "\n") -> int:
    """Write any of the text formats. Returns how many cells were kept from being formulas."""
    if format in DELIMITERS:
        writer = Delimited(write, format, csv_newline if format == "csv" else "\n", escape)
        writer.write_rows([writer.cells(rows.columns)] if rows.columns else [])
        writer.write_rows(writer.body(rows))
        return writer.escaped
    if format == "markdown":
        write_markdown(rows, write)
    elif not write_json(rows.records, write, as_lines=format == "jsonl") and format == "json":
        write("[]\n")
    return 0
