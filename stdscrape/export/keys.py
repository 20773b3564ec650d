"""Keys: the column or columns that tell one row of a file from another."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from itertools import chain

from ..errors import ScrapeError, brief
from .memory import Memory
from .rows import Record, Rows, cell_text

Key = tuple[str, ...]

_KEY_NUMBER = r"[-+]?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?"
# What a spreadsheet rewrites when it saves a CSV: 00420, 1.10, 123456789012, 12E4 and 2026-03-04.
_FRAGILE = re.compile(
    r"""(?x) (?P<leading_zero> [-+]?0\d[\d.]* | \+[\d.]+ ) | (?P<trailing_zero> -?\d+[.,]\d*0 )
           | (?P<long> \d{12,} ) | (?P<exponent> \d+[eE]\d+ ) | (?P<date> \d{4}-\d\d-\d\d )"""
)


def key_of(record: Record, names: list[str]) -> Key:
    """Return a record's key as text with no spaces around it, so that 7 and " 7" are the same."""
    return tuple([cell_text(record.get(name)).strip() for name in names])


def check_key_columns(rows: Rows, names: list[str], typed_before: Collection[str]) -> None:
    """Check that the key's columns exist, and keep them as text where converting could merge two keys."""
    for name in names:
        if name not in rows.columns:
            raise ScrapeError(
                f"the key {name!r} is not one of the columns, {brief(', '.join(rows.columns), 200)}"
            )
        if name in rows.conversions and name not in typed_before:
            if not all(isinstance(record.get(name), (int, date)) for record in rows.records):
                del rows.conversions[name]  # 1.1 and 1.10 are two keys, and a dash is one too


def each_key_once(rows: Rows, names: list[str]) -> Iterator[tuple[Key, Record, Collection[str]]]:
    """Yield each key, its last record, and that record's columns that could not be read.

    A set of a million keys would take 100 MB. So each key only sets a bit that its hash chooses
    (a Bloom filter), and a record is held only if its bit was set already.
    """
    bits = bytearray(8 * rows.total)  # with 64 bits for each key, under 1% of the records are held needlessly
    latest: dict[Key, tuple[int, Record] | None] = {}
    for number, record in enumerate(rows.records):
        key = key_of(record, names)
        if not any(key):  # it could never be found again, so each run would add it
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
            latest[key] = None  # it has been given


def check_key_spelling(memory: Memory, matched: Iterable[Key], unmatched: list[Key], new: list[Key]) -> None:
    """Raise ValueError if a new key seems to be in the file already, as 420 for 00420.

    A spreadsheet respells all the keys of one kind, so only a kind that the file has lost is suspect.
    """
    old_kinds, new_kinds = _fragile_kinds(chain(matched, unmatched)), _fragile_kinds(new)
    lost = set(new_kinds if memory.fragile_keys is None else memory.fragile_keys) - old_kinds
    memory.fragile_keys = sorted(old_kinds | new_kinds)
    if not lost:
        return
    meanings = {tuple(map(_meaning, key)): key for key in new if lost & _fragile_kinds([key])}
    for key in unmatched:
        if same := meanings.get(tuple(map(_meaning, key))):
            raise ValueError(
                f"a spreadsheet seems to have respelled the key {' '.join(same)} as {' '.join(key)};"
                " restore the keys, and import that column as text when you open the file"
            )


def _fragile_kinds(keys: Iterable[Key]) -> set[str]:
    matches = filter(None, map(_FRAGILE.fullmatch, chain.from_iterable(keys)))
    return {str(match.lastgroup) for match in matches}


def _meaning(text: str) -> object:
    """Reduce a value to what survives respelling: a long number is rounded, and a date's parts change places."""
    if re.fullmatch(_KEY_NUMBER, text):
        number = float(text.replace(",", "."))
        return f"{number:.2e}" if number >= 1e11 else number  # Excel shows 12 digits as 1.23E+11
    if re.fullmatch(r"\d{1,4}(?:[-/.]\d{1,4}){2}", text):
        return tuple(sorted(int(part) % 100 for part in re.split("[-/.]", text)))
    return text
