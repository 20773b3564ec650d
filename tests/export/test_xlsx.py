"""What a workbook holds, and how it shows it."""

import zipfile
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal as D
from xml.etree import ElementTree

import pytest

import stdscrape as ss


def part(name, tag):
    with zipfile.ZipFile("f.xlsx") as archive:
        return ElementTree.fromstring(archive.read(f"xl/{name}.xml")).findall(".//{*}" + tag)


def saved(records):
    """Each cell below the header: its text, or its number and format code."""
    ss.save(records, "f.xlsx")
    codes = {one.get("numFmtId"): one.get("formatCode") for one in part("styles", "numFmt")}
    styles = [codes.get(style.get("numFmtId")) for style in part("styles", "cellXfs")[0]]
    return [
        cell.findtext(".//{*}t") or (float(cell.findtext("{*}v")), styles[int(cell.get("s"))])
        for row in part("worksheets/sheet1", "row")[1:]
        for cell in row
    ]


def test_xlsx_keeps_text_as_text():
    ss.save([{"a": "00420", "b": "=1+1", "c": 7, "d": 10**17, "e": " <\7>_x0041_"}], "f.xlsx")
    with zipfile.ZipFile("f.xlsx") as archive:
        parts = {name: ElementTree.fromstring(archive.read(name)) for name in archive.namelist()}
    row = parts["xl/worksheets/sheet1.xml"].find("{*}sheetData")[1]
    assert [(cell.get("t"), "".join(cell.itertext())) for cell in row] == [
        ("inlineStr", "00420"),
        ("inlineStr", "=1+1"),
        (None, "7"),
        ("inlineStr", "100000000000000000"),
        ("inlineStr", " <_x0007_>_x005F_x0041_"),
    ]


@pytest.mark.parametrize("letter, in_first_cell", [("x", 32_767), ("\U0001f600", 16_383)])
def test_a_long_text_goes_on_in_new_columns(letter, in_first_cell, caplog):
    long = letter * (2 * in_first_cell + 5)
    cells = saved([{"a": "short", "a (2)": "own"}] * 600 + [{"a": long, "a (2)": "own"}])
    assert cells[-4:] == [letter * in_first_cell, "own", letter * in_first_cell, letter * 5]
    assert [one.text for one in part("worksheets/sheet1", "t")[:4]] == ["a", "a (2)", "a (3)", "a (4)"]
    assert part("worksheets/sheet1", "autoFilter")[0].get("ref") == "A1:D602"
    assert "goes on in the column 'a (3)'" in caplog.text


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("$1,200.50", (1200.5, '"$"#,##0.00')),
        ("1.234,5 €", (1234.5, '#,##0.0" €"')),
        ("45%", (45, '0"%"')),
        ("2023", (2023, "0")),
        ("0.1234", (0.1234, "0.0000")),
        ("$1.2M", (1_200_000, '"$"#,##0')),
        ('5 €";@', (5, '0" €″;@"')),
        ("3 May 2024", (45415, "yyyy-mm-dd")),
    ],
)
def test_a_typed_value_is_shown_as_the_page_showed_it(text, cell):
    assert saved(ss.typed([{"a": text}])) == [cell]


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        (D("-2.50"), (-2.5, "0.00")),
        (D("6.02e23"), (6.02e23, "General")),
        (0.1, (0.1, "General")),
        (10**15 - 1, (10**15 - 1, "0")),
        (date(1900, 3, 1), (61, "yyyy-mm-dd")),
        (date(1900, 2, 28), "1900-02-28"),
        (datetime(2024, 5, 3, 18), (45415.75, "yyyy-mm-dd hh:mm:ss")),
        (
            datetime(2024, 5, 3, 20, tzinfo=timezone(timedelta(hours=2))),
            (45415.75, 'yyyy-mm-dd hh:mm:ss" UTC"'),
        ),
    ],
)
def test_numbers_and_dates_get_a_format_that_shows_them_whole(value, cell):
    assert saved([{"a": value}]) == [cell]


@pytest.mark.parametrize("value", [10**15 + 1, D("0.1234567890123456"), D("1e400")])
def test_a_number_that_excel_would_round_is_text_with_a_warning(value, caplog):
    assert D(saved([{"a": value}])[0]) == value
    assert "15 digits" in caplog.text


def test_formats_stay_within_excels_limit():
    cells = saved(ss.typed([{f"c{n}": f"5 {chr(0x6000 + n)}" for n in range(300)}]))
    assert [cell[0] for cell in cells] == [5] * 300
    assert len(part("styles", "numFmt")) == 200


def test_the_header_is_frozen_and_filters_and_the_columns_fit_the_last_row_too():
    last = {"a": 10**12, "b": "東京都千代田区", "c": "x" * 500}
    ss.save(iter([*[{"a": 1}] * 1200, last]), "f.xlsx", table="Tom's <b>")
    assert part("worksheets/sheet1", "autoFilter")[0].get("ref") == "A1:C1202"
    assert part("workbook", "definedName")[0].text == "'Tom''s <b>'!$A$1:$C$1202"
    assert part("worksheets/sheet1", "pane")[0].get("state") == "frozen"
    assert [column.get("width") for column in part("worksheets/sheet1", "col")] == ["19", "16", "60"]


@pytest.mark.parametrize("name", ["", "a/b", "Q1?", "'a", "History", "x" * 32, "😀" * 16, "a\n"])
def test_a_sheet_name_that_excel_forbids_is_refused(name):
    records = iter([{"a": 1}])
    with pytest.raises(ss.ScrapeError, match="forbids"):
        ss.save(records, "f.xlsx", table=name)
    assert list(records) == [{"a": 1}]  # before any work was done


def test_a_second_sheet_does_not_destroy_the_first():
    ss.save([{"a": 1}], "f.xlsx", table="May")
    ss.save([{"a": 2}], "f.xlsx", table="May")
    with pytest.raises(ss.ScrapeError, match=r"holds 'May'.*another file"):
        ss.save([{"a": 3}], "f.xlsx", table="June")
    assert [value.text for value in part("worksheets/sheet1", "v")] == ["2"]


def test_a_workbook_that_has_gained_a_sheet_is_not_replaced():
    with zipfile.ZipFile("f.xlsx", "w") as archive:
        sheets = '<sheet name="records"/><sheet name="Notes"/>'
        archive.writestr("xl/workbook.xml", f'<workbook xmlns="x"><sheets>{sheets}</sheets></workbook>')
    with pytest.raises(ss.ScrapeError, match="'records', 'Notes'"):
        ss.save([{"a": 1}], "f.xlsx")


def test_a_carriage_return_reads_back_as_one():
    assert saved([{"address": "Flat 4\r\nMill Lane"}]) == ["Flat 4\r\nMill Lane"]
