"""An Excel workbook: a zip of a few XML files (ECMA-376, SpreadsheetML).

Unlike CSV it says what each cell is, so text stays text: 00420 keeps its zeros, and =1+1 is
not a formula.
"""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from decimal import Context, Decimal
from functools import lru_cache
from html import escape
from itertools import count
from typing import Any

from ..errors import LimitError, ScrapeError, counted, log_warning
from ..files import is_device, replacing
from ..values.columns import Unit
from .rows import Rows, by_column, cell_text

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL, _MOST_FORMATS = 1_048_576, 16_384, 32_767, 200  # Excel's own limits
_FORBIDDEN_NAME = r"(?i)[\0-\x1f\[\]:*?/\\\ud800-\udfff\ufffe\uffff]|^'|'$|^history$|^\s*$"
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_PART_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_PART_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_PART_TYPE}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{_PART_TYPE}.styles+xml"/></Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="book" Type="{_RELATION}/officeDocument" Target="xl/workbook.xml"/>
</Relationships>""",
    "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="sheet" Type="{_RELATION}/worksheet" Target="worksheets/sheet1.xml"/>
<Relationship Id="styles" Type="{_RELATION}/styles" Target="styles.xml"/></Relationships>""",
}
# The format writes what XML cannot hold as _x0007_, so a real "_x0007_" needs escaping too.
_NEEDS_CODE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")
_FROZEN_HEADER = """<sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>"""
# A date is a count of days. Excel takes 1900 for a leap year, so the count holds only from that March.
_DAY_ZERO, _FIRST_DAY = datetime(1899, 12, 30), 61
_NO_UNIT = Unit()
_EXCEL_DIGITS = Context(prec=15)
_WIDEST = 60  # characters in a column
# A cell names a style by number, and the style has a format code.
_DAY_CODE, _TIME_CODE, _UTC_CODE = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", 'yyyy-mm-dd hh:mm:ss" UTC"'
_TEXT_STYLE, _HEADER_STYLE = 1, 2  # both have the "Text" format, so that editing a cell does not convert it
_FIRST_FORMAT = 164  # lower numbers are built in
_FIXED_STYLES = [
    '<xf xfId="0"/>',
    '<xf xfId="0" numFmtId="49" applyNumberFormat="1"/>',
    '<xf xfId="0" numFmtId="49" fontId="1" applyNumberFormat="1" applyFont="1"/>',
]
_FONTS_AND_FILLS = """<fonts><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills><borders><border/></borders>
<cellStyleXfs><xf/></cellStyleXfs>"""
_ExcelNumber = tuple[object, str, str]  # the number, its format code, and how it will look


def check_sheet(path: str, sheet: str) -> None:
    """Raise unless Excel accepts the sheet's name and saving would lose no other sheet."""
    if re.search(_FORBIDDEN_NAME, sheet) or len(sheet.encode("utf-16-le")) > 2 * 31:
        raise ScrapeError(
            f"Excel forbids the sheet name {sheet!r}; use 1 to 31 characters, without [ ] : * ? / \\ "
            "or an apostrophe at either end, and not History"
        )
    names = _sheet_names(path)
    if any(name.lower() != sheet.lower() for name in names):
        same = f", or replace that sheet with table={names[0]!r} (--table)" if len(names) == 1 else ""
        raise ScrapeError(
            f"{path} holds {', '.join(map(repr, names))}, and saving the sheet {sheet!r} would replace "
            f"the whole workbook; save to another file, or delete this one first{same}"
        )


def _sheet_names(path: str) -> list[str]:
    """List a workbook's sheets. A file that is not a workbook has none."""
    if not os.path.isfile(path) or is_device(path) or not zipfile.is_zipfile(path):
        return []
    from xml.etree import ElementTree

    try:
        with zipfile.ZipFile(path) as archive, archive.open("xl/workbook.xml") as part:
            return [sheet.get("name", "") for sheet in ElementTree.parse(part).iterfind(".//{*}sheet")]
    except Exception as error:  # each layer of a damaged zip has errors of its own
        raise ScrapeError(f"cannot tell which sheets {path} holds; save to another file") from error


def write_xlsx(rows: Rows, path: str, sheet: str) -> None:
    check_sheet(path, sheet)  # the path or the file may have changed during the run
    if rows.total >= _MOST_ROWS:
        raise LimitError("that is more rows than Excel holds; save as .csv or .db")
    cells = _CellWriter(rows)
    packing = zipfile.ZIP_DEFLATED if getattr(zipfile, "zlib", None) else zipfile.ZIP_STORED
    # The widths and the header stand before the rows, but are known only after them, so the rows wait on disk.
    with (
        replacing(path) as draft,
        tempfile.TemporaryFile(dir=os.path.dirname(draft)) as body,
        zipfile.ZipFile(draft, "w", packing, compresslevel=1) as archive,
    ):
        body.writelines(cells.lines())
        area = f"$A$1:${_column_letters(len(cells.names) - 1)}${rows.total + 1}"
        for part, text in _PARTS.items():
            archive.writestr(part, text)
        archive.writestr("xl/workbook.xml", _workbook_xml(sheet, area))
        archive.writestr("xl/styles.xml", cells.styles_xml())
        # A part over 2 GiB needs the ZIP64 extension, which some older programs cannot read.
        with archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=body.tell() > 2e9) as file:
            file.write(f"<worksheet {_MAIN}>{_FROZEN_HEADER}{cells.columns_xml()}<sheetData>".encode())
            file.write(cells.header())
            body.seek(0)
            shutil.copyfileobj(body, file)
            file.write(f'</sheetData><autoFilter ref="{area.replace("$", "")}"/></worksheet>'.encode())
    if cells.too_long:
        log_warning(f"wrote {counted(cells.too_long, 'number')} as text, as Excel keeps only 15 digits")
    for name in filter(cells.continued.__contains__, rows.columns):
        log_warning(
            f"{name!r} has text over Excel's {_LONGEST_CELL:,} characters for a cell; "
            f"it goes on in the column {cells.continued[name]!r}"
        )


def _workbook_xml(sheet: str, area: str) -> str:
    reference = "'" + sheet.replace("'", "''") + "'!" + area
    return f"""<workbook {_MAIN} xmlns:r="{_RELATION}">
<sheets><sheet name="{escape(sheet)}" sheetId="1" r:id="sheet"/></sheets>
<definedNames><definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1"
>{escape(reference)}</definedName></definedNames></workbook>"""


class _CellWriter:
    """Makes the rows' XML, and notes the styles and widths that they need."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.codes = {_DAY_CODE: 0, _TIME_CODE: 1, _UTC_CODE: 2}  # each format code's place in their list
        self.names = list(rows.columns)
        self.widths = {name: _widest([name]) + 3 for name in self.names}  # with room for the filter's button
        self.too_long = 0  # numbers that had to be text
        self.continued: dict[str, str] = {}  # the column in which each column's long texts go on
        self.rests: dict[str, dict[int, str]] = {}  # what such a column has yet to get, by row

    def header(self) -> bytes:
        if len(self.names) > _MOST_COLUMNS or max(map(len, self.names), default=0) > _LONGEST_CELL:
            raise LimitError("that is more columns, or a longer name, than Excel holds; save as .csv")
        cells = [
            _text_cells(_column_letters(index), [1], [name], _HEADER_STYLE)[0]
            for index, name in enumerate(self.names)
        ]
        return f'<row r="1">{"".join(cells)}</row>'.encode()

    def lines(self) -> Iterator[bytes]:
        first = 2
        for batch in self.rows.batches():  # a column at a time, as its cells have much in common
            numbers = range(first, first + len(batch))
            given = dict(zip(self.rows.columns, by_column(batch, self.rows.columns)))
            columns = []
            for index, name in enumerate(self.names):  # a long text adds a name as the list is read
                values = given.get(name) or list(map(self.rests.pop(name, {}).get, numbers))
                columns.append(self._cells(_column_letters(index), name, values, numbers))
            yield "".join(
                f'<row r="{row}">{"".join(cells)}</row>' for row, *cells in zip(numbers, *columns)
            ).encode()
            first += len(batch)

    def _cut(self, name: str, row: int, text: str) -> str:
        """Return as much of a text as a cell holds. The rest of "text" goes to a new column, "text (2)"."""
        units = text.encode("utf-16-le", "surrogatepass")[: 2 * _LONGEST_CELL]  # Excel counts an emoji as two
        start = units.decode("utf-16-le", "surrogatepass")
        start = start if text.startswith(start) else text[: len(start) - 1]  # and not half of one
        if start != text:
            if name not in self.continued:
                stem = name if name in self.rows.columns else name.rpartition(" ")[0]
                numbered = (f"{stem} ({number})" for number in count(2))
                new = next(one for one in numbered if one not in self.names)
                self.continued[name], self.widths[new] = new, 0
                self.names.append(new)
            self.rests.setdefault(self.continued[name], {})[row] = text[len(start) :]
        return start

    def _cells(self, letter: str, name: str, values: Sequence[Any], numbers: range) -> list[str]:
        cells = dict.fromkeys(numbers, "")
        texts: dict[int, str] = {}  # by row
        shown, unit = [], self.rows.units.get(name, _NO_UNIT)
        for row, value in zip(numbers, values):
            if type(value) is str:
                texts[row] = value
            elif isinstance(value, bool):
                cells[row] = f'<c r="{letter}{row}" t="b"><v>{value:d}</v></c>'
                shown.append("FALSE")
            elif number := self._number(value, unit):
                cells[row] = f'<c r="{letter}{row}" s="{self._style(number[1])}"><v>{number[0]}</v></c>'
                shown.append(number[2])
            elif value is not None:
                texts[row] = cell_text(value)
        if max(map(len, texts.values()), default=0) > _LONGEST_CELL // 2:
            texts = {row: self._cut(name, row, text) for row, text in texts.items()}
        cells.update(zip(texts, _text_cells(letter, list(texts), list(texts.values()), _TEXT_STYLE)))
        self.widths[name] = max(self.widths[name], _widest([*shown, *texts.values()]))
        return list(cells.values())

    def _number(self, value: Any, unit: Unit) -> _ExcelNumber | None:
        if type(value) not in (int, float, Decimal):
            return _as_days(value) if isinstance(value, date) else None
        number = _as_number(value, unit)
        self.too_long += number is None
        return number

    def _style(self, code: str) -> int:
        """Return the style with this format code, or the plain one if there is no room for more."""
        if code not in self.codes and len(self.codes) >= _MOST_FORMATS:
            return 0
        return len(_FIXED_STYLES) + self.codes.setdefault(code, len(self.codes))

    def styles_xml(self) -> str:
        formats, styles = "", "".join(_FIXED_STYLES)
        for number, code in enumerate(self.codes, _FIRST_FORMAT):
            formats += f'<numFmt numFmtId="{number}" formatCode="{escape(code)}"/>'
            styles += f'<xf xfId="0" numFmtId="{number}" applyNumberFormat="1"/>'
        return (
            f"<styleSheet {_MAIN}><numFmts>{formats}</numFmts>{_FONTS_AND_FILLS}<cellXfs>{styles}</cellXfs>"
            '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
        )

    def columns_xml(self) -> str:
        columns = [
            f'<col min="{number}" max="{number}" width="{min(width + 2, _WIDEST)}" customWidth="1"/>'
            for number, width in enumerate(self.widths.values(), 1)
        ]
        return f"<cols>{''.join(columns)}</cols>"


def _as_number(value: float | Decimal, unit: Unit) -> _ExcelNumber | None:
    """Prepare a number for a cell. Returns None if Excel, which keeps 15 digits, would change it."""
    places: int | None = None
    if isinstance(value, int):
        if abs(value) >= 10**15:
            return None
        places = 0
    elif isinstance(value, Decimal):
        # Excel's numbers end near 1e308, and its formats at 30 decimal places.
        if abs(value.adjusted()) > 300 or _EXCEL_DIGITS.plus(value) != value:
            return None
        exponent = int(value.as_tuple().exponent)
        places = max(-exponent, 0) if exponent >= -30 and value.adjusted() < 15 else None
    shown = str(value) if places is None else f"{value:,.{places}f}"
    return value, _number_code(places, unit), unit.before + shown + unit.after


@lru_cache(maxsize=1000)
def _number_code(places: int | None, unit: Unit) -> str:
    """Make a format code such as "$"#,##0.00. With no `places`, the spreadsheet chooses how many."""
    digits = "General" if places is None else "#,##0" if unit.is_grouped else "0"
    fraction = "." + "0" * places if places else ""
    return _literal(unit.before) + digits + fraction + _literal(unit.after)


def _literal(text: str) -> str:
    """Quote text for a format code, where a bare % would multiply by 100 and m would be a month."""
    # A quote would end the text, and LibreOffice misreads an escaped one, so a look-alike stands in.
    text = "".join(filter(str.isprintable, text)).replace('"', "″")
    return f'"{text}"' if text else ""


def _as_days(value: date) -> _ExcelNumber | None:
    """Prepare a date for a cell, or return None if it is too early. Excel has no time zones, so it gets UTC."""
    if isinstance(value, datetime):
        offset = value.utcoffset()
        days = (value.replace(tzinfo=None) - _DAY_ZERO - (offset or timedelta())) / timedelta(days=1)
        code = _TIME_CODE if offset is None else _UTC_CODE
    else:
        days, code = (value - _DAY_ZERO.date()).days, _DAY_CODE
    return (days, code, code) if days >= _FIRST_DAY else None


def _text_cells(letter: str, rows: list[int], texts: list[str], style: int) -> list[str]:
    joined = "".join(texts)  # one look at them all clears most columns
    if not joined.isprintable() or any(sign in joined for sign in ("&", "<", ">", "_x")):
        texts = [
            _NEEDS_CODE.sub(lambda sign: f"_x{ord(sign[0]):04X}_", escape(text, quote=False))
            for text in texts
        ]
        texts = [text.replace("\r", "&#13;") for text in texts]  # XML reads a bare one as a line feed
    start = f's="{style}" t="inlineStr"><is><t xml:space="preserve">'
    return [f'<c r="{letter}{row}" {start}{text}</t></is></c>' for row, text in zip(rows, texts)]


def _widest(texts: list[str]) -> int:
    """Measure the widest text. A Chinese, Japanese or Korean character takes the room of two."""
    joined = "".join(texts)
    letters = () if joined.isascii() else set(joined)
    if doubled := {ord(letter): "ww" for letter in letters if unicodedata.east_asian_width(letter) in "WF"}:
        texts = [text[:_WIDEST].translate(doubled) for text in texts]
    return max(map(len, texts), default=0)


def _column_letters(index: int) -> str:
    """Name a column as Excel does: A, B, ... Z, AA, AB, ..."""
    higher, last = divmod(index, 26)
    return (_column_letters(higher - 1) if higher else "") + chr(ord("A") + last)
