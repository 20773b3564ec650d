"""Of the sums of money in a shop's rows, tell the price from the old price and the rest."""

from __future__ import annotations

import re
from decimal import Decimal

from ...values.numbers import is_sum, parse_price
from .alignment import Column
from .labels import inner_label, label_of

_FORMER_PRICE = (
    r"(?i)(?<![a-z])(?:old|was\b|uvp)|before|compare|cross|strike|through|original|[rs]rp|^(?:del|s)\b"
)
# In a sum's class or its text: it is a saving, a charge on top, an instalment, or a price by weight.
_OTHER_SUM = r"(?i)\b(?:save|saving|shipping|delivery|off\b)|unit.?price|^[-−+]|/ ?\d* ?(?:k?g|lb|m?l)\b"


def holds_prices(column: Column, longest: int = 30) -> bool:
    def is_price(text: str) -> bool:
        if len(text) > longest or "%" in text or not re.search(r"\d", text):
            return False
        is_called_price = any("price" in above.class_name.lower() for above in column.lineage[:2])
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
        column: _amounts(column) for column in columns if holds_prices(column) and _may_be_price(column)
    }
    sums = [
        column for column in amounts if not any(_is_instalment(column, full, amounts) for full in amounts)
    ]
    names: dict[Column, str] = {}
    found: dict[str, dict[int, Decimal]] = {"price": {}, "old_price": {}}  # the amounts, by row
    for column in sorted(sums, key=lambda column: (_is_former(column), -len(amounts[column]))):
        own = amounts[column]
        pairs = [(own[row], price) for row, price in found["price"].items() if row in own]
        if pairs and all(amount == price for amount, price in pairs):
            names[column] = ""
        elif not pairs and not (found["price"] and _is_former(column)):
            names[column] = "price"
        elif _is_former(column) or (
            all(price <= amount for amount, price in pairs) and not _ends_range(column)
        ):
            names[column] = "old_price" if found["old_price"].keys().isdisjoint(own) else ""
        elif all(price / 3 < amount <= price for amount, price in pairs):
            names[column] = "sale_price"
        elif _ends_range(column):
            names[column] = "max_price"
        found.get(names.get(column, ""), {}).update(own)
    return names


def _may_be_price(column: Column) -> bool:
    """The sums under "Budget" and "Spent" are no price and old price, and nor is a saving."""
    label = inner_label(column) or next(filter(None, map(label_of, column.lineage[:-1][:3])), "")
    has_own_name = label and "price" not in f"{label} {column.class_name}".lower()
    is_other = re.search(_OTHER_SUM, column.class_name) or column.mostly(re.compile(_OTHER_SUM).search)
    return _is_former(column) or not (has_own_name or is_other)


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
    pattern = r"\d\D{0,5}(?:[-–—~〜]|\bto)\s*" + re.escape(part.text)
    return any(re.search(pattern, above.text) for above in list(part.ancestors())[:2])


def _is_former(column: Column) -> bool:
    return any(re.search(_FORMER_PRICE, above.bare_step) for above in column.lineage[:4])


def _amounts(column: Column) -> dict[int, Decimal]:
    return {row: price.amount for row, text in column.values.items() if (price := parse_price(text))}
