"""What kind of value a column holds, judged from all of its cells.

A column is converted only if nothing can be lost: 00420, 1.10 beside 1.9 and +44 20 7946 0000 are
not numbers. Each column starts with every convention (decimal mark, or order of day and month), and
each cell rules out those that it does not fit. Cells are not kept, so a million take no more room than ten.

A cell's shape is its text with each digit as 9. $1,234.50 and $8,000.00 have the shape $9,999.99, which
is examined only once.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from decimal import Decimal
from itertools import repeat, takewhile
from typing import Any, NamedTuple

from .dates import TO_SHAPE, is_month, read_whole_date, with_english_months
from .numbers import NumberParts, find_number, has_sign, is_unclear, plain_digits, value_of

BLANKS = frozenset(["", "-", "--", "–", "—", "−", "n/a", "N/A", "N/a", "n.a.", "N.A."])
_NAMES_OF_CODES = re.compile(
    r"(?i)\b(?:zip|post(?:al)? ?code|postal|plz|cep|pin|tel|fax|mobile|card (?:no|number)|card$|account (?:no|number)"
    r"|isbn|issn|ean|upc|iban|ssn|ver|ip)\b|zip ?code|phone|telefon|version"
)
_LEADING_ZERO = re.compile(r"(?m)^[^\d\n]*0(?:\d|[.,'’ ]\d{3}[.,'’ ]\d|['’ ]\d)")
_YEAR_LAST = re.compile(r"[-/.]\s*\d\d?\s*[-/.]\s*\d{4}")  # as in 03/04/2026
# Far more than a real column of numbers has. They bound the memory that a column of other text can take.
_MOST_SHAPES, _LONGEST_SHAPE = 2000, 40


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
    """`conventions` has the decimal marks under which every cell so far is a number."""

    def __init__(self, name: str) -> None:
        self.conventions = set() if _NAMES_OF_CODES.search(name.replace("_", " ")) else {".", ","}
        self.convention_matters = False  # it does not for 12, but does for 1,234
        self.shapes: dict[str, NumberParts] = {}
        self.unit = Unit()
        self.ends_in_zero = False  # some fraction does, as in 1.10
        self.may_be_addresses = True  # like 192.168.100.200, whose parts are at most 255

    def see(self, texts: list[str]) -> None:
        joined = "\n".join(texts)
        if _LEADING_ZERO.search(joined) or joined.count("\n") >= len(texts):
            self.conventions.clear()
        for shape in set(joined.translate(TO_SHAPE).split("\n")) - self.shapes.keys():
            if self.conventions:
                self._see_shape(shape)
        if not self.conventions:
            return
        if re.search(r"(?m)^[^\d\n]*0,\d", joined):  # no group of thousands starts with 0
            self.conventions.discard(".")
        if re.search(r"(?m)^[^\d\n]*0\.\d", joined):
            self.conventions.discard(",")
        self.ends_in_zero = self.ends_in_zero or bool(re.search(r"(?m)\.\d+0$", joined))
        self.may_be_addresses = self.may_be_addresses and not re.search(r"2[6-9]\d|[3-9]\d\d", joined)

    def _see_shape(self, shape: str) -> None:
        is_in_bounds = len(shape) <= _LONGEST_SHAPE and len(self.shapes) < _MOST_SHAPES
        parts = find_number(shape) if is_in_bounds else None
        unit = parts and _unit_of(shape, parts)
        if not parts or not unit or (self.shapes and str(unit) != str(self.unit)):
            self.conventions.clear()
            return
        # A spreadsheet keeps 15 digits, and "12E4" is more often a part's number than 120,000.
        # Digits of other scripts have no shape, so their leading zeros would go unseen.
        if parts.digits.count("9") > 15 or re.search(r"^9+[eE]9+$|[^\D9]", parts.digits):
            self.conventions.clear()
        self.conventions = {mark for mark in self.conventions if plain_digits(parts.digits, mark)}
        self.convention_matters = self.convention_matters or bool(re.search("9[.,]9|^[^9]*[.,]9", shape))
        self.shapes[shape], self.unit = parts, max(unit, self.unit)

    def holds_codes(self) -> bool:
        """Whether the column as a whole looks like telephone numbers, versions, IP addresses or other names."""
        shapes = list(self.shapes)
        digits = [parts.digits for parts in self.shapes.values()]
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
        """Return the conversion with this decimal mark. It gives ints, unless the column has any fraction."""
        groups = str.maketrans({**dict.fromkeys(".,'’ \xa0\u202f\u2009"), mark: ".", "−": "-"})
        is_grouped = has_fractions = False
        for parts in self.shapes.values():
            if parts.power or re.search("9[^9eE]999", parts.digits.partition(mark)[0]):
                is_grouped = True
            if parts.raised or (not parts.power and re.search(rf"\{mark}9|9[eE]", parts.digits)):
                has_fractions = True
        make = Decimal if has_fractions else int

        def convert(text: str) -> Any:
            parts = self.shapes[text.translate(TO_SHAPE)]
            plain = text[parts.start : parts.end].translate(groups)
            if not parts.power and not parts.raised:
                return make("-" + plain if parts.is_negative else plain)
            number = value_of(plain, find_number(text) or parts)
            return int(number) if not has_fractions and number == int(number) else number

        return Conversion(
            "number", self.unit._replace(is_grouped=is_grouped), convert, _if_proven(self, mark)
        )


def _unit_of(shape: str, parts: NumberParts) -> Unit | None:
    """Return the unit of a cell that is a number and nothing more. "Apollo 11" and "12 Mill Lane" give None."""
    before, after = parts.before.removeprefix("+").strip(), parts.after
    is_money = has_sign(before + after) or bool(re.fullmatch("[A-Z]{3}", before or after))
    if is_unclear(parts, is_money):
        return None
    if (parts.power or parts.raised) and not (is_money and len(parts.raised) in (0, 2)):
        return None
    if before and not _is_currency_prefix(before):  # nothing else may stand before the number
        return None
    is_attached = not shape[parts.end : parts.end + 1].isspace()
    if after and not (has_sign(after) and len(after) <= 8 and "9" not in after):
        if not _is_measure(after, is_attached):
            return None
    space_before = " " if before and shape[parts.start - 1].isspace() else ""
    return Unit(before + space_before, after if is_attached or not after else " " + after)


def _is_currency_prefix(word: str) -> bool:
    """Whether it is like USD or Rs., or is a sign, which may have letters as US$ does."""
    if re.fullmatch(r"[A-Z]{3}|Rs\.?|Rp\.?|kr\.?|[RS]/?", word):
        return True
    return bool(has_sign(word) and re.fullmatch(r"[A-Z]{0,3} ?\W[A-Z]{0,3}", word))


def _is_measure(word: str, is_attached: bool) -> bool:
    """Whether a word is a unit, as kg, °C, km/h and zł are. The ends of 21st, 12B, 1080p, 3 May and 9 pm are not."""
    if not re.fullmatch(r"[%‰]|°[CF]?|/?[^\W\d_]{1,10}[²³.]?(?:/[^\W\d_]{1,6})?", word):
        return False
    if word.lower() in ("st", "nd", "rd", "th", "am", "pm", "er", "e") or (word.istitle() and is_month(word)):
        return False
    if is_attached and word.isalpha() and word.isascii():
        return word in ("g", "m", "s", "h", "l") or len(word) in (2, 3)
    return is_attached or len(word.rstrip(".")) <= 2 or not word.istitle()  # Hz and Kč, but not 12 Oak


class DateColumn:
    """`conventions` has the orders, "day first" and "month first", in which every cell so far is a date."""

    def __init__(self, languages: Collection[str] = ()) -> None:
        self.languages = languages  # of the pages so far
        self.conventions = {"day first", "month first"}
        self.unit = Unit()
        self.convention_matters = False

    def see(self, texts: list[str]) -> None:
        in_english = with_english_months(self.languages)
        distinct = set(map(in_english, texts) if in_english else texts)
        if not _YEAR_LAST.search("\n".join(distinct)):  # so either order reads them alike
            if not all(map(read_whole_date, distinct, repeat(False))):
                self.conventions.clear()
            return
        readings = {
            order: list(takewhile(bool, map(read_whole_date, distinct, repeat(order == "day first"))))
            for order in self.conventions
        }
        self.conventions = {order for order in self.conventions if len(readings[order]) == len(distinct)}
        if len(self.conventions) > 1 and readings["day first"] != readings["month first"]:
            self.convention_matters = True

    def conversion(self, order: str) -> Conversion:
        is_day_first = order == "day first"
        in_english = with_english_months(self.languages)

        def convert(text: str) -> Any:
            # A later page in another language may have made a month's name unclear again.
            return read_whole_date(in_english(text) if in_english else text, is_day_first) or text

        return Conversion("date", Unit(), convert, _if_proven(self, order))


def _if_proven(column: NumberColumn | DateColumn, convention: str) -> str:
    """Return the convention, or "" if the column shows nothing of it, as one of 12 and 25 does not."""
    return convention if column.convention_matters or len(column.conventions) == 1 else ""
