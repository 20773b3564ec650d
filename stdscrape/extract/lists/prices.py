"""Of the sums of money in a shop's rows, tell the price from the old price and the rest."""

from __future__ import annotations

import re
from decimal import Decimal

from ...values.numbers import parse_price
from .alignment import Column

_CURRENCY = r"[$¢-¥₠-₿円元]|^(?:USD|EUR|GBP|CHF|zł|kr\.?|Kč|руб\.?)$"
_FORMER_PRICE = r"(?i)(?<![a-z])(?:old|was\b)|before|compare|cross|strike|original|rrp|^(?:del|s)\b"


def holds_prices(column: Column, longest: int = 30) -> bool:
    is_called_price = any("price" in above.class_name.lower() for above in column.lineage[:2])

    def is_price(text: str) -> bool:
        if len(text) > longest or "%" in text or not (price := parse_price(text)):
            return False
        # `parse_price` takes any word beside the number for its currency, even "reviews".
        return bool(re.search(_CURRENCY, price.currency or "")) or (is_called_price and len(text) < 16)

    return column.mostly(is_price)


def price_names(columns: list[Column]) -> dict[Column, str]:
    """Which of these are the "price" and the "old_price". One that only repeats the price is named "".

    Shops mark up a reduced price in another way than a full one, so several columns may be the price.
    """
    amounts = {column: _amounts(column) for column in columns if holds_prices(column)}
    names = {column: "" for column in amounts if any(_is_piece(column, other) for other in amounts)}
    price: dict[int, Decimal] = {}  # by row
    for column in sorted(
        [column for column in amounts if column not in names],
        key=lambda column: (_is_former(column), -len(amounts[column])),
    ):
        own = amounts[column]
        pairs = [(own[row], price[row]) for row in own if row in price]
        if not pairs and not (price and _is_former(column)):
            names[column] = "price"
            price.update(own)
        elif pairs and all(amount == other for amount, other in pairs):
            names[column] = ""
        elif _is_former(column) or all(amount >= other for amount, other in pairs):
            names[column] = "old_price"
        elif all(other / 3 < amount <= other for amount, other in pairs):  # not a saving, or an instalment
            names[column] = "sale_price"
    return names


def _is_piece(column: Column, whole: Column) -> bool:
    """Whether it is just the 4, or the 50, of the other's $4.50."""
    return all(
        text.strip(".,") in re.findall(r"\d+", whole.values.get(row, "")) and text != whole.values[row]
        for row, text in column.values.items()
    )


def _is_former(column: Column) -> bool:
    return any(re.search(_FORMER_PRICE, above.step) for above in column.lineage[:3])


def _amounts(column: Column) -> dict[int, Decimal]:
    return {row: price.amount for row, text in column.values.items() if (price := parse_price(text))}
