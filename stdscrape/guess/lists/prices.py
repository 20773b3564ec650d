"""Of the sums of money in a shop's rows, tell the price from the old price and the rest."""

from __future__ import annotations

import re
from decimal import Decimal

from ...values.numbers import is_sum, parse_price
from .alignment import Column
from .labels import label_of

_FORMER_PRICE = (
    r"(?i)(?<![a-z])(?:old|was\b|uvp)|before|compare|cross|strike|through|original|[rs]rp|^(?:del|s)\b"
)
# In a sum's class or its text: it is a saving, a charge on top, or a price by weight.
_OTHER_SUM = (
    r"(?i)\b(?:save|saving|shipping|delivery|deposit|versand|off\b|ex(?:cl)?\.? (?:tax|vat))|unit.?price"
    r"|^[-−+]|/ ?\d* ?(?:k?g|lb|m?l)\b"
)


def holds_prices(column: Column, longest: int = 30) -> bool:
    is_called_price = any("price" in above.class_name.lower() for above in column.lineage[:2])

    def is_price(text: str) -> bool:
        if len(text) > longest or "%" in text:
            return False
        return is_sum(text) or bool(is_called_price and len(text) < 16 and parse_price(text))

    return column.mostly(is_price)


def has_two_sums(text: str) -> bool:
    """ "$", "4" and ".50" are one price, but "$4 $5" is two."""
    return bool(
        re.search(r"\d[$€£]\d|\d\s+[^\d.,\s].{0,9}\d|\d[^\d.,\s]\s+\d|([$€£¥円₽]).+\1", text, re.DOTALL)
    )


def price_names(columns: list[Column]) -> dict[Column, str]:
    """Which of these are the "price" and the "old_price". One that only repeats the price is named "".

    Shops mark up a reduced price in another way than a full one, so several columns may have one name.
    """
    amounts = {
        column: _amounts(column) for column in columns if holds_prices(column) and not _has_own_name(column)
    }
    names = {column: "" for column in amounts if any(_is_piece(column, other) for other in amounts)}
    price: dict[int, Decimal] = {}  # by row
    reduced: set[int] = set()  # the rows that have an old price
    sums = [column for column in amounts if column not in names]
    plain = [column for column in sums if not _is_other_sum(column) and not _is_former(column)]
    main = [column for column in plain if not any(_is_instalment(column, full, amounts) for full in plain)]
    sums.sort(key=lambda column: (_is_former(column), column not in main, -len(amounts[column])))
    for column in sums:
        if price and column not in main and not _is_former(column):
            continue
        own = amounts[column]
        pairs = [(own[row], price[row]) for row in own if row in price]
        if not pairs and not (price and _is_former(column)):
            names[column] = "price"
            price.update(own)
        elif pairs and all(amount == other for amount, other in pairs):
            names[column] = ""
        elif _ends_range(column) and all(high >= low for high, low in pairs):
            names[column] = "max_price"
        elif _is_former(column) or _is_higher(pairs):
            if reduced.isdisjoint(own):
                names[column] = "old_price"
                reduced.update(own)
        elif all(other / 3 < amount <= other for amount, other in pairs):  # not a saving, or an instalment
            names[column] = "sale_price"
    return names


def _is_higher(pairs: list[tuple[Decimal, Decimal]]) -> bool:
    """As an old price is. A sum that is always many times the other is of another kind."""
    return all(own >= other for own, other in pairs) and any(own < 5 * other for own, other in pairs)


def _is_instalment(column: Column, full: Column, amounts: dict[Column, dict[int, Decimal]]) -> bool:
    """In any language, it is at most a third of the full sum, and takes more words: "or $9 a month"."""
    own, whole = amounts[column], amounts[full]
    is_fraction = sum(3 * own[row] <= whole.get(row, 0) for row in own) > 0.8 * len(own)
    return is_fraction and _letters_round(column, full) > _letters_round(full, column)


def _letters_round(column: Column, apart_from: Column) -> int:
    lines = [above.firsts[0].text for above in column.lineage[:2] if above not in apart_from.lineage]
    return max((sum(map(str.isalpha, line)) for line in lines if len(line) < 50), default=0)


def _ends_range(column: Column) -> bool:
    """Whether it is the $9 of "$5 – $9"."""
    part = column.firsts[0]
    pattern = r"\d\D{0,5}(?:[-–—~〜]|\b(?:to|bis|à|tot))\s*" + re.escape(part.text)
    return not _is_former(column) and any(re.search(pattern, up.text) for up in list(part.ancestors())[:2])


def _has_own_name(column: Column) -> bool:
    """The sums under "Budget" and "Spent" are no price and old price."""
    labelled = next((above for above in column.lineage[:-1][:3] if label_of(above)), None)
    if not labelled or _is_former(column):
        return False
    is_called_price = "price" in f"{label_of(labelled)} {column.class_name}".lower()
    return not is_called_price or (labelled is column and column.tag == "td")


def _is_piece(column: Column, whole: Column) -> bool:
    """Whether it is just the 4, or the 50, of the other's $4.50."""
    return all(
        text.strip(".,") in re.findall(r"\d+", whole.values.get(row, "")) and text != whole.values[row]
        for row, text in column.values.items()
    )


def _is_former(column: Column) -> bool:
    return any(re.search(_FORMER_PRICE, above.bare_step) for above in column.lineage[:4])


def _is_other_sum(column: Column) -> bool:
    return column.mostly(lambda text: re.search(_OTHER_SUM, text) or re.search(_OTHER_SUM, column.class_name))


def _amounts(column: Column) -> dict[int, Decimal]:
    return {row: price.amount for row, text in column.values.items() if (price := parse_price(text))}
