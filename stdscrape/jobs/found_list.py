"""Selectors that were guessed on a list's first page, and are kept to on its others."""

from __future__ import annotations

from ..extract.hints import likely_cause
from ..extract.records import query, read_fields
from ..guess.lists.columns import FoundFields, find_fields
from ..guess.lists.finder import lists
from ..runs.page import Page
from ..tree.nodes import Document, Element
from .reader import Nothing, Records


class FoundList:
    """`rows` and `fields` are ordinary selectors. `choices` is the number of lists that the page had,
    or 0 if the user chose the rows."""

    def __init__(self, rows: str, first_items: list[Element], index: int, choices: int) -> None:
        self.rows, self.first_items, self.index, self.choices = rows, first_items, index, choices
        self.fields: FoundFields = {}
        self.sources: list[str] = []  # the names of those that have this list

    def items_on(self, document: Document) -> list[Element]:
        """A short page may show that `rows` is too narrow, as `li.in-stock` is where page 1 had no others."""
        items = query(document, self.rows)
        if self.choices and len(items) < len(self.first_items):
            for found in lists(document)[: self.index + 1]:
                is_same_list = query(self.first_items[0].document, found.rows) == self.first_items
                if is_same_list and len(wider := query(document, found.rows)) > len(items):
                    self.rows, items = found.rows, wider
        return items

    def find_fields(self, items: list[Element]) -> None:
        self.fields = find_fields(items)

    def records_of(self, document: Document, items: list[Element]) -> Records:
        if not self.fields:
            self.find_fields(items)
        return read_fields(document, items, self.fields)


def found_list_on(page: Page, rows: str | None, index: int, known: list[FoundList]) -> FoundList:
    """The list on a source's first page: one that is `known` from an earlier source, or else a new one."""
    document, choices = page.document, 0
    if rows is None:
        if not (found := lists(document)):
            raise Nothing("; ".join(filter(None, ["no list on this page", likely_cause(document)])))
        if index >= len(found):
            raise Nothing(f"there is no list {index}; --index goes from 0 to {len(found) - 1}")
        rows, choices = found[index].rows, len(found)
    items = query(document, rows)
    same = next((one for one in known if query(document, one.rows) == items), None)
    if same is None:
        known.append(same := FoundList(rows, items, index, choices))
    same.sources.append(page.name)
    return same
