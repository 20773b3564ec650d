"""Guess a list's selectors on its first page, and reuse them on later pages and in later runs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Any

from ..extract.hints import likely_cause
from ..extract.records import query, read_fields
from ..guess.lists.columns import FoundFields, find_fields, free_name
from ..guess.lists.finder import lists
from ..runs.page import Page
from ..tree.nodes import Document, Element
from .reader import Nothing, Records, nothing_found

_OTHER_WAYS = "`article` reads a story, and --example NAME=VALUE shows an item that is there"


class FoundList:
    """The guessed selectors of one list, `rows` and `fields`.

    `choices` is the number of lists that the page had, or 0 if the user chose the rows.
    """

    def __init__(self, rows: str, first_items: list[Element], index: int, choices: int) -> None:
        self.rows, self.first_items, self.index, self.choices = rows, first_items, index, choices
        self.fields: FoundFields = {}
        self.kept_rows: str | None = None  # if an earlier run found it, `rows` as they were then
        self.full_columns: list[str] | None = None
        self.reported: set[str] = set()
        self.sources: list[str] = []  # the names of those that have this list

    def items_on(self, document: Document) -> list[Element]:
        """Return the list's items on a page, and correct `rows` if this page shows that it is wrong."""
        items = query(document, self.rows)
        is_table = self.choices and all(one.name == "tr" and one.children[1:] for one in self.first_items[:3])
        if is_table and not all(item.children[1:] for item in items):  # a subheading, which page 1 lacked
            self.rows = f":is({self.rows}):has(> :nth-child(2))"
            items = query(document, self.rows)
        # A short page may mean that `rows` is too narrow, as `li.in-stock` is if page 1 had no others.
        if self.choices and len(items) < len(self.first_items):
            for found in lists(document)[: self.index + 1]:
                is_same_list = query(self.first_items[0].document, found.rows) == self.first_items
                if is_same_list and len(wider := query(document, found.rows)) > len(items):
                    self.rows, items = found.rows, wider
        return items

    def find_fields(self, items: list[Element]) -> None:
        """Guess the fields. Those that an earlier run found keep their names."""
        found = find_fields(items)
        self.fields = _updated_fields(self.fields, found, items) if self.fields else found

    def records_of(self, page: Page, items: list[Element], warn: Callable[[str], object]) -> Records:
        """Read the items. If a column that was full on the first page is empty here, look for it again."""
        if not self.fields:
            self.find_fields(items)
        records = read_fields(page.document, items, self.fields)
        if self.full_columns is None:
            self.full_columns = [name for name in self.fields if all(record[name] for record in records)]
        lost = [name for name in self.full_columns if not any(record[name] for record in records)]
        found = find_fields(items) if lost and len(items) > 1 else {}
        if not found:
            return records
        for name in lost:
            problem = f"the column {name!r} is empty on {page.name}"
            if name in found and found[name] not in self.fields.values():
                problem = f"the column {name!r} has moved to {found[name]} on {page.name}, and was read there"
                for record, own in zip(records, read_fields(page.document, items, {name: found[name]})):
                    record.update(own)
            if name not in self.reported:
                self.reported.add(name)
                warn(problem)
        return records


def _updated_fields(kept: FoundFields, found: FoundFields, items: list[Element]) -> FoundFields:
    """Merge today's guess into an earlier run's fields. It takes three items to trust a new column."""
    fields, has_enough_items = dict(kept), len(items) > 2
    found = {name: field for name, field in found.items() if field not in kept.values()}
    if not found:
        return fields
    old = _filled_cells(kept, items)
    for name, new in _filled_cells(found, items).items():
        # A sale changes how prices are marked up, so there today's guess is the better one.
        is_new_price = (
            name in ("price", "old_price") and len(new) >= len(old.get(name, ())) and has_enough_items
        )
        is_duplicate = any(len(new & other) > len(new) / 2 for other in old.values())
        if name in old and new != old[name] and (new > old[name] or is_new_price):
            fields[name] = found[name]
        elif has_enough_items and not is_duplicate:
            fields[free_name([name], fields)] = found[name]
    return fields


def _filled_cells(fields: FoundFields, items: list[Element]) -> dict[str, set[tuple[int, str]]]:
    """Return each column's values with the numbers of their rows. The items may be from several pages."""
    records = []
    for document, rows in groupby(items, key=lambda item: item.document):
        records += read_fields(document, list(rows), fields)
    return {name: {(n, str(one[name])) for n, one in enumerate(records) if one[name]} for name in fields}


def found_list_on(
    page: Page, rows: str | None, index: int, known: list[FoundList], kept: list[Any]
) -> FoundList:
    """Return the list on a source's first page.

    It is one that is `known` from an earlier source, one that is `kept` from an earlier run, or a new one.
    """
    document, choices = page.document, 0
    matching = [one for one in kept if query(document, one[0])]
    kept_rows, fields = (matching or kept or [(None, {})])[0]
    if rows is None:
        rows, choices = _guess_rows(document, index, kept_rows, fields)
    items = query(document, rows)
    same = next((one for one in known if query(document, one.rows) == items), None)
    if same is None:
        known.append(same := FoundList(rows, items, index, choices))
        same.kept_rows, same.fields = kept_rows, dict(fields)
    same.sources.append(page.name)
    return same


def _guess_rows(
    document: Document, index: int, kept_rows: str | None, kept_fields: FoundFields
) -> tuple[str, int]:
    """Return the selector for the rows, and the number of lists that it was chosen from."""
    found = lists(document)
    guess = found[index] if index < len(found) else None
    if kept_rows and (items := query(document, kept_rows)):
        if guess and set(query(document, guess.rows)) > set(items):
            return guess.rows, 1
        return kept_rows, 1
    # After a redesign, a list that still has most of the old columns is taken to be the same list.
    shared = kept_fields.keys() & guess.fields.keys() if guess else set()
    if kept_rows and len(shared) <= len(kept_fields) * 2 / 3:
        raise nothing_found(document, kept_rows, f"the list that earlier runs read, {kept_rows}, has gone")
    if not found:
        raise Nothing(f"no list on this page; {likely_cause(document) or _OTHER_WAYS}")
    if not guess:
        raise Nothing(f"there is no list {index}; --index goes from 0 to {len(found) - 1}")
    return guess.rows, len(found)


def list_from_example(
    page: Page, example: Mapping[str, object], rows: str | None, kept: list[Any]
) -> FoundList:
    """Return the list that has this item. A later run reuses its selectors, as the item may have gone."""
    from ..guess.lists.example import learn_selectors

    is_kept = kept and query(page.document, kept[0][0])
    selector, fields = kept[0] if is_kept else learn_selectors(page.document, example, rows)
    found = FoundList(selector, query(page.document, selector), 0, int(rows is None))
    found.kept_rows, found.fields = kept[0][0] if kept else None, fields
    return found
