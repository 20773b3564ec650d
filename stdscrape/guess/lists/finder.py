"""A page's lists, as selectors that `records` takes: a guess that can be read, kept and corrected."""

from __future__ import annotations

from functools import cached_property

from ...html.parser import PageSource, as_node
from ...tree.nodes import Node
from .columns import FoundFields, find_fields
from .members import rows_selector
from .ranking import Candidate, ranked_groups


class ItemList:
    """One of a page's lists. `records(page, found.rows, found.fields)` reads it."""

    def __init__(self, root: Node, candidate: Candidate) -> None:
        self._root = root
        self._candidate = candidate

    @cached_property
    def rows(self) -> str:
        """A CSS selector for the items."""
        return rows_selector(self._candidate)

    @cached_property
    def fields(self) -> FoundFields:
        """Each column's name, and its field."""
        return find_fields(self._root.select(self.rows))

    def __getstate__(self) -> dict[str, object]:
        """The selectors are worked out when first read. They are all that is pickled and compared."""
        return {"rows": self.rows, "fields": self.fields}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ItemList) and self.__getstate__() == other.__getstate__()

    def __repr__(self) -> str:
        return f"ItemList(rows={self.rows!r}, fields={self.fields!r})"


def lists(source: PageSource) -> list[ItemList]:
    """Up to ten of a page's lists, best first. A page that has only menus has none.

    `source` is a parsed node, or anything that `parse` takes.

    >>> ss.lists("<ul><li><h3>Tea</h3><b>$4</b><li><h3>Jam</h3><b>$3</b></ul>")
    [ItemList(rows='ul > li', fields={'title': 'h3', 'price': '> b'})]
    """
    root = as_node(source)
    found = ranked_groups(root)
    return [ItemList(root, candidate) for candidate in found] if found and not found[0].ruled_out_by else []
