"""The data that a Next.js page streams to React, as `self.__next_f.push([1, "chunk"])`.

The chunks are cut anywhere, so they are joined first. The stream is rows of `id:JSON` and a line
break, or of `id:T<length>,text`; other letters than T mark rows of bytes. Ids and lengths are
hexadecimal, and a length counts UTF-8 bytes. A chunk that is not UTF-8 comes as `[3, "base64"]`.
"""

from __future__ import annotations

import re
from binascii import a2b_base64
from contextlib import suppress
from itertools import groupby
from typing import Any

from ..errors import ScrapeError
from ..values.jsontext import read_json, read_literal

_PUSH = r"""__next_f\.push\(\s*\[\s*([13])\s*,\s*("[^"\\]*(?:\\.[^"\\]*)*")"""
_STREAM_ROW = rb"([0-9a-f]*):(?:([TAOoUSsLlGgMmVb])([0-9a-f]{1,8}),|(.*)\n?)|.*\n?"
# What React writes for the values that JSON lacks.
_CONSTANTS = {"$undefined": None, "$NaN": None, "$Infinity": None, "$-Infinity": None, "$-0": -0.0}

Chunk = tuple[bool, str]  # whether it is in base64, and its text


def take_chunks(script: str) -> tuple[str, list[Chunk]]:
    """A script less the chunks that it pushes, and those chunks."""
    parts = re.split(_PUSH, script)
    pushed = zip(parts[1::3], parts[2::3])
    return "".join(parts[::3]), [(kind == "3", read_literal(string, 0)[0] or "") for kind, string in pushed]


def stream_rows(chunks: list[Chunk]) -> dict[str, Any]:
    """Each row's value by its id. Rows of bytes, and those that name scripts and styles, are left out."""
    stream = _stream_bytes(chunks)
    rows = {}
    position = 0
    while position < len(stream):
        row = next(re.compile(_STREAM_ROW).finditer(stream, position))
        position = row.end() + int(row[3] or b"0", 16)
        if row[2] == b"T":
            rows[row[1].decode()] = stream[row.end() : position].decode(errors="replace")
        elif row[4]:
            with suppress(ScrapeError):
                rows[row[1].decode()] = _unescaped(read_json(row[4].decode(errors="replace")))
    return rows


def _stream_bytes(chunks: list[Chunk]) -> bytes:
    pieces = []
    for is_base64, run in groupby(chunks, key=lambda chunk: chunk[0]):
        if is_base64:
            with suppress(ValueError):
                pieces += [a2b_base64(text) for _, text in run]
        else:
            # JavaScript's strings are UTF-16, so a cut may fall between the halves of a character.
            halves = "".join(text for _, text in run).encode("utf-16", "surrogatepass")
            pieces.append(halves.decode("utf-16", "replace").encode())
    return b"".join(pieces)


def _unescaped(value: Any) -> Any:
    """A row's value, with each string that starts with $ read. A reference to another row stays as it is."""
    top = [value]
    holders: list[Any] = [top]
    for holder in holders:  # the list grows as it is read
        for key, item in holder.items() if isinstance(holder, dict) else enumerate(holder):
            if isinstance(item, (dict, list)):
                holders.append(item)
            elif isinstance(item, str) and item.startswith("$"):
                holder[key] = _marked_value(item)
    return top[0]


def _marked_value(text: str) -> Any:
    if text.startswith("$$"):  # a real dollar sign
        return text[1:]
    if text.startswith("$D"):  # a date
        return text[2:]
    if re.fullmatch(r"\$n-?[0-9]{1,600}", text):  # a BigInt
        return int(text[2:])
    return _CONSTANTS.get(text, text)
