"""Of the sums of money in a shop's rows, tell the price from the old price and the rest."""

from __future__ import annotations

import re
from decimal import Decimal

from ...values.numbers import is_sum, parse_price
from .alignment import Column
from .labels import nearest_label

Amounts = dict[int, Decimal]  # by the number of their row

_FORMER_PRICE = (
    r"(?i)(?<![a-z])(?:old|was\b|uvp)|before|compare|cross|strike|through|original|[rs]rp|^(?:del|s)\b"
)
# In a sum's class or its text: it is a saving, a charge on top, an instalment, or a price by weight.
_OTHER_SUM = r"(?i)\b(?:save|saving|shipping|delivery|off\b)|unit.?price|^[-−+]|/ ?\d* ?(?:k?g|lb|m?l)\b"


def holds_prices(column: Column) -> bool:
    def is_price(text: str) -> bool:
        if len(text) > 30 or "%" in text or not re.search(r"\d", text):
            return False
        is_called_price = any("price" in above.class_name.lower() for above in column.lineage[:2])
        return is_sum(text) or bool(is_called_price and len(text) < 16 and parse_price(text))

    return column.mostly(is_price)


def has_two_sums(text: str) -> bool:
    """Whether a text has two sums, as "$4 $5" does. The pieces of "$ 4 .50" are one."""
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
    found: dict[str, Amounts] = {"price": {}, "old_price": {}}
    for column in sorted(sums, key=lambda column: (_is_former(column), -len(amounts[column]))):
        name = _price_name(column, amounts[column], found["price"], found["old_price"])
        if name is not None:
            names[column] = name
            found.get(name, {}).update(amounts[column])
    return names


def _price_name(column: Column, own: Amounts, prices: Amounts, old_prices: Amounts) -> str | None:
    """Name a sum by comparing it with the prices found so far. "" is a repeat, and None is some other sum."""
    pairs = [(own[row], price) for row, price in prices.items() if row in own]
    if pairs and all(amount == price for amount, price in pairs):
        return ""
    if not pairs and not (prices and _is_former(column)):
        return "price"
    is_higher = all(price <= amount for amount, price in pairs)
    if _is_former(column) or (is_higher and not _ends_range(column)):
        return "old_price" if old_prices.keys().isdisjoint(own) else ""
    if all(price / 3 < amount <= price for amount, price in pairs):
        return "sale_price"
    return "max_price" if _ends_range(column) else None


def _may_be_price(column: Column) -> bool:
    """Whether a sum may be a price. A saving is not, and nor is a sum with a label such as "Budget"."""
    label = nearest_label(column)
    has_own_name = label and "price" not in f"{label} {column.class_name}".lower()
    is_other = re.search(_OTHER_SUM, column.class_name) or column.mostly(re.compile(_OTHER_SUM).search)
    return _is_former(column) or not (has_own_name or is_other)


def _is_instalment(column: Column, full: Column, amounts: dict[Column, Amounts]) -> bool:
    """Whether it is like "or $9 a month": at most a third of the full sum, and with more words around it."""
    own, whole = amounts[column], amounts[full]
    is_fraction = sum(3 * own[row] <= whole.get(row, 0) for row in own) > 0.8 * len(own)
    return is_fraction and _letters_around(column, full) > _letters_around(full, column)


def _letters_around(column: Column, apart_from: Column) -> int:
    lines = [above.firsts[0].text for above in column.lineage[:2] if above not in apart_from.lineage]
    return max((sum(map(str.isalpha, line)) for line in lines if len(line) < 50), default=0)


def _ends_range(column: Column) -> bool:
    """Whether it is the $9 of "$5 – $9"."""
    part = column.firsts[0]
    pattern = r"\d\D{0,5}(?:[-–—~〜]|\bto)\s*" + re.escape(part.text)
    return any(re.search(pattern, above.text) for above in list(part.ancestors())[:2])


def _is_former(column: Column) -> bool:
    """Whether its tag or class says that it is an old price, as <del> does."""
    return any(re.search(_FORMER_PRICE, above.bare_step) for above in column.lineage[:4])


def _amounts(column: Column) -> Amounts:
    return {row: price.amount for row, text in column.values.items() if (price := parse_price(text))}
