"""When two records have the same key."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from itertools import chain

from ..errors import ScrapeError, brief
from .rows import Record, Rows, cell_text

Key = tuple[str, ...]

_KEY_NUMBER = r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?"
_FRAGILE = re.compile(
    r"""(?x) (?P<leading_zero> [-+]?0\d[\d.]* | \+[\d.]+ ) | (?P<trailing_zero> -?\d+[.,]\d*0 )
           | (?P<long> \d{12,} ) | (?P<exponent> \d+[eE]\d+ ) | (?P<date> \d{4}-\d\d-\d\d )"""
)


def key_of(record: Record, names: list[str]) -> Key:
    """Keys are compared as text, so that 7 is "7", and without the spaces around them."""
    return tuple([cell_text(record.get(name)).strip() for name in names])


def check_key_columns(rows: Rows, names: list[str], typed_before: Collection[str]) -> None:
    for name in names:
        if name not in rows.columns:
            raise ScrapeError(
                f"the key {name!r} is not one of the columns, {brief(', '.join(rows.columns), 200)}"
            )
        if name in rows.conversions and name not in typed_before:
            if not all(isinstance(record.get(name), (int, date)) for record in rows.records):
                del rows.conversions[name]  # 1.1 and 1.10 are two keys, and a dash is one too


def each_key_once(rows: Rows, names: list[str]) -> Iterator[tuple[Key, Record, Collection[str]]]:
    """Each key, its last record, and the columns of that which were not read.

    A set of a million keys would take 100 MB. So each key only sets a bit that its hash chooses
    (a Bloom filter), and a record is held only if its bit was set already.
    """
    bits = bytearray(8 * rows.total)
    latest: dict[Key, tuple[int, Record] | None] = {}
    for number, record in enumerate(rows.records):
        if not any(
            key := key_of(record, names)
        ):  # it could never be found again, and would be added each run
            missing = " or ".join(map(repr, names))
            raise ScrapeError(f"record {number + 1} has no {missing}, which is the key; nothing was written")
        byte, bit = divmod(hash(key) % (8 * len(bits)), 8)
        if bits[byte] >> bit & 1:
            latest[key] = number, record
        bits[byte] |= 1 << bit
    for number, record in enumerate(rows.records):
        key = key_of(record, names)
        if last := latest.get(key, (number, record)):
            yield key, last[1], rows.unread.get(last[0], ())
        if key in latest:
            latest[key] = None


def fragile_kinds(keys: Iterable[Key]) -> set[str]:
    """The kinds of value among these keys that a spreadsheet would respell."""
    matches = map(_FRAGILE.fullmatch, chain.from_iterable(keys))
    return {str(match.lastgroup) for match in matches if match}


def refuse_respelled(old: Collection[Key], new: Collection[Key]) -> None:
    """Raise if a new key seems to be one of these old ones, which no record had."""
    meanings = {tuple(map(_meaning, key)): key for key in new}
    for key in old if meanings else ():
        if same := meanings.get(tuple(map(_meaning, key))):
            raise ValueError(
                f"a spreadsheet seems to have respelled the key {' '.join(same)} as {' '.join(key)};"
                " restore the keys, and import that column as text when you open the file"
            )


def _meaning(text: str) -> object:
    """What is left of a value in any spelling. A long number is rounded, and a date's parts change places."""
    if re.fullmatch(_KEY_NUMBER, text):
        number = float(text.replace(",", "."))
        return f"{number:.2e}" if number >= 1e11 else number
    if re.fullmatch(r"\d{1,4}(?:[-/.]\d{1,4}){2}", text):
        return tuple(sorted(int(part) % 100 for part in re.split("[-/.]", text)))
    return text
