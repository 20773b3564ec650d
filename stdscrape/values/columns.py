"""What kind of value a column holds, judged from all of its cells.

A column is converted only if nothing can be lost: 00420, 1.10 beside 1.9 and +44 20 7946 0000 are
not numbers. Cells are shown in batches, and are not kept, so a million take no more room than ten.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from decimal import Decimal
from itertools import repeat, takewhile
from typing import Any, NamedTuple

from .dates import TO_SHAPE, is_month, read_whole_date, with_english_months
from .numbers import Written, find_number, has_sign, is_unclear, plain_digits, value_of

BLANKS = frozenset(["", "-", "--", "–", "—", "−", "n/a", "N/A", "N/a", "n.a.", "N.A."])
_NAMES_OF_CODES = re.compile(
    r"(?i)\b(?:zip|post(?:al)? ?code|postal|plz|cep|pin|tel|fax|mobile|card (?:no|number)|card$|account (?:no|number)"
    r"|isbn|issn|ean|upc|iban|ssn|ver|ip)\b|zip ?code|phone|telefon|version"
)
_LEADING_ZERO = re.compile(r"(?m)^[^\d\n]*0(?:\d|[.,'’ ]\d{3}[.,'’ ]\d|['’ ]\d)")
_YEAR_LAST = re.compile(r"[-/.]\s*\d\d?\s*[-/.]\s*\d{4}")  # as in 03/04/2026
_MOST_SHAPES = 2000


class Unit(NamedTuple):
    """What stands on each side of a column's numbers, with the space between."""

    before: str = ""
    after: str = ""
    is_grouped: bool = False  # whether the page marks thousands, as it does not in a year

    def __str__(self) -> str:
        return f"{self.before.strip()} {self.after.strip()}".strip()


class Conversion(NamedTuple):
    """How one column's text becomes its values."""

    kind: str  # "number" or "date"
    unit: Unit
    convert: Callable[[str], Any]
    convention: str = ""  # its decimal mark or order of dates, if that is known


class NumberColumn:
    """`ways` has the decimal marks under which every cell so far is a number."""

    def __init__(self, name: str) -> None:
        self.ways = set() if _NAMES_OF_CODES.search(name.replace("_", " ")) else {".", ","}
        self.way_matters = False  # it does not for 12, but does for 1,234
        self.shapes: dict[str, Written] = {}
        self.unit = Unit()
        self.ends_in_zero = False  # some fraction does, as in 1.10
        self.may_be_addresses = True  # like 192.168.100.200

    def see(self, texts: list[str]) -> None:
        joined = "\n".join(texts)
        if _LEADING_ZERO.search(joined) or joined.count("\n") >= len(texts):
            self.ways.clear()
        for shape in set(joined.translate(TO_SHAPE).split("\n")) - self.shapes.keys():
            if self.ways:
                self._see_shape(shape)
        if not self.ways:
            return
        if re.search(r"(?m)^[^\d\n]*0,\d", joined):  # no group of thousands starts with 0
            self.ways.discard(".")
        if re.search(r"(?m)^[^\d\n]*0\.\d", joined):
            self.ways.discard(",")
        self.ends_in_zero = self.ends_in_zero or bool(re.search(r"(?m)\.\d+0$", joined))
        self.may_be_addresses = self.may_be_addresses and not re.search(r"2[6-9]\d|[3-9]\d\d", joined)

    def _see_shape(self, shape: str) -> None:
        written = find_number(shape) if len(shape) <= 40 and len(self.shapes) < _MOST_SHAPES else None
        unit = written and _unit_of(shape, written)
        if not written or not unit or (self.shapes and str(unit) != str(self.unit)):
            self.ways.clear()
            return
        # A spreadsheet keeps 15 digits, and "12E4" is more often a part's number than 120,000.
        # Digits of other scripts have no shape, so their leading zeros would go unseen.
        if written.digits.count("9") > 15 or re.search(r"^9+[eE]9+$|[^\D9]", written.digits):
            self.ways.clear()
        self.ways = {mark for mark in self.ways if plain_digits(written.digits, mark)}
        self.way_matters = self.way_matters or bool(re.search("9[.,]9|^[^9]*[.,]9", shape))
        self.shapes[shape], self.unit = written, max(unit, self.unit)

    def holds_codes(self) -> bool:
        """What no single cell shows, but the column does."""
        shapes = list(self.shapes)
        digits = [written.digits for written in self.shapes.values()]
        if not has_sign(str(self.unit)) and all(shape.startswith("(") for shape in shapes):
            return True  # with no number outside brackets, they mark remarks and not losses
        if self.unit.before and not has_sign(self.unit.before):  # "USD 12.50" is money; "ISO 9001" is a name
            return not any(re.search(r"[.,]99$|9[,.'’ ]999", number) for number in digits)
        if str(self.unit):
            return self.unit.after == "s" and digits == ["9999"]  # the 1990s
        is_telephone = all(re.fullmatch(r"\+9[9 ]{7,}|9{10,}|999 999 999", shape) for shape in shapes)
        fractions = {len(shape.partition(".")[2]) for shape in shapes if re.fullmatch(r"99?\.99?", shape)}
        is_version = self.ends_in_zero and fractions == {1, 2} and all(len(shape) <= 5 for shape in shapes)
        is_address = self.may_be_addresses and all(shape.count(".") == 3 for shape in shapes)
        has_years = "(9999)" in shapes and all(re.fullmatch(r"\(?9999\)?", shape) for shape in shapes)
        return is_telephone or is_version or is_address or has_years

    def conversion(self, mark: str) -> Conversion:
        """Whole numbers are ints, unless the column also has fractions."""
        groups = str.maketrans({**dict.fromkeys(".,'’ \xa0\u202f\u2009"), mark: ".", "−": "-"})
        is_grouped = has_fractions = False
        for written in self.shapes.values():
            if written.power or re.search("9[^9eE]999", written.digits.partition(mark)[0]):
                is_grouped = True
            if written.raised or (not written.power and re.search(rf"\{mark}9|9[eE]", written.digits)):
                has_fractions = True
        make = Decimal if has_fractions else int

        def convert(text: str) -> Any:
            written = self.shapes[text.translate(TO_SHAPE)]
            plain = text[written.start : written.end].translate(groups)
            if not written.power and not written.raised:
                return make("-" + plain if written.is_negative else plain)
            number = value_of(plain, find_number(text) or written)
            return int(number) if not has_fractions and number == int(number) else number

        return Conversion("number", self.unit._replace(is_grouped=is_grouped), convert, _known(self, mark))


def _unit_of(shape: str, written: Written) -> Unit | None:
    """The unit of a cell that is a number and nothing more. "Apollo 11" and "12 Mill Lane" have none."""
    before, after = written.before.removeprefix("+").strip(), written.after
    is_money = has_sign(before + after) or bool(re.fullmatch("[A-Z]{3}", before or after))
    if is_unclear(written, is_money):
        return None
    if (written.power or written.raised) and not (is_money and len(written.raised) in (0, 2)):
        return None
    if before and not re.fullmatch(r"[A-Z]{3}|Rs\.?|Rp\.?|kr\.?|[RS]/?", before):
        if not has_sign(before) or not re.fullmatch(r"[A-Z]{0,3} ?\W[A-Z]{0,3}", before):
            return None
    is_attached = not shape[written.end : written.end + 1].isspace()
    if after and not (has_sign(after) and len(after) <= 8 and "9" not in after):
        if not _is_measure(after, is_attached):
            return None
    space_before = " " if before and shape[written.start - 1].isspace() else ""
    return Unit(before + space_before, after if is_attached or not after else " " + after)


def _is_measure(word: str, is_attached: bool) -> bool:
    """kg, °C, km/h, MB and zł are units. The ends of 21st, 12B, 1080p, 3 May and 9 pm are not."""
    if not re.fullmatch(r"[%‰]|°[CF]?|/?[^\W\d_]{1,10}[²³.]?(?:/[^\W\d_]{1,6})?", word):
        return False
    if word.lower() in ("st", "nd", "rd", "th", "am", "pm", "er", "e") or (word.istitle() and is_month(word)):
        return False
    if is_attached:
        return (
            not word.isalpha()
            or word in ("g", "m", "s", "h", "l")
            or 1 < len(word) <= 3
            or not word.isascii()
        )
    return len(word.rstrip(".")) <= 2 or not word.istitle()  # Hz and Kč, but not 12 Oak


class DateColumn:
    """`ways` has the orders, "day first" and "month first", in which every cell so far is a date."""

    def __init__(self, languages: Collection[str] = ()) -> None:
        self.languages = languages  # of the pages so far
        self.ways = {"day first", "month first"}
        self.unit = Unit()
        self.way_matters = False

    def see(self, texts: list[str]) -> None:
        in_english = with_english_months(self.languages)
        distinct = set(map(in_english, texts) if in_english else texts)
        if not _YEAR_LAST.search("\n".join(distinct)):  # so either order reads them alike
            if not all(map(read_whole_date, distinct, repeat(False))):
                self.ways.clear()
            return
        readings = {
            order: list(takewhile(bool, map(read_whole_date, distinct, repeat(order == "day first"))))
            for order in self.ways
        }
        self.ways = {order for order in self.ways if len(readings[order]) == len(distinct)}
        if len(self.ways) > 1 and readings["day first"] != readings["month first"]:
            self.way_matters = True

    def conversion(self, order: str) -> Conversion:
        is_day_first = order == "day first"
        in_english = with_english_months(self.languages)

        def convert(text: str) -> Any:
            # A later page in another language may have made a month's name unclear again.
            return read_whole_date(in_english(text) if in_english else text, is_day_first) or text

        return Conversion("date", Unit(), convert, _known(self, order))


def _known(column: NumberColumn | DateColumn, way: str) -> str:
    """A column of 12 and 25 is converted, but shows nothing of its decimal mark."""
    return way if column.way_matters or len(column.ways) == 1 else ""
