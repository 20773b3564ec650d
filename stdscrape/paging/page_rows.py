"""What one page of a list holds, as the reader of the list gives it to the pager."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from ..tree.nodes import Element


class PageRows(NamedTuple):
    """A page with no `records` is empty."""

    records: list[Any]
    keys: Sequence[str] = ()  # a text for each row, to know it by if it comes again
    elements: Sequence[Element] = ()  # in HTML, the rows themselves
    holder: Any = None  # in JSON, the list or object that holds them
    identity: str = ""  # to know the page by, where the rows are only a guess


def row_keys(rows: Sequence[Element], records: Sequence[Any] = ()) -> list[str]:
    """Each row's text and first link, less those of the rows inside it: an unclosed row holds all the later ones.

    A link's query often says which page it is on. So that, and the row's record, count only where
    nothing else tells the rows apart.
    """
    others, keys, links = set(rows), [], []
    for row in rows:
        pieces, link, pending = [], "", [row]
        for element in pending:  # the list grows as it is read
            if not link and element.name in ("a", "img"):
                link = element.get("href") or element.get("src", "")
            for node in element.nodes:
                if type(node) is str:
                    pieces.append(node)
                elif type(node) is Element and node not in others:
                    pending.append(node)
        keys.append(f"{''.join(pieces)} {link.partition('?')[0]}")
        links.append(link)
    if len(set(keys)) == len(keys) > 1:
        return keys
    return [repr(parts) for parts in zip_longest(keys, links, records)]
