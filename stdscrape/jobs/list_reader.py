"""Read a list's items from each page, with selectors that were given or that are found once for all pages."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

from ..extract.records import Field, is_xpath, query, read_fields, split_attribute
from ..paging.page_rows import PageRows, row_keys
from ..runs.page import Page
from ..tree.nodes import Element
from ..values.jsontext import value_at
from .fields import FieldReader, field_selector
from .json_reader import JsonReader
from .reader import Batch, Nothing, Reader, Records, nothing_found

if TYPE_CHECKING:
    from .found_list import FoundList

LINK = "\0link"  # where a record has the URL of its detail page until they are joined; no field has this name
_SAMPLE_PAGES = 10  # the fields are found from this many, which are held in memory till then


class ListReader(Reader):
    """Reads a list in HTML or JSON.

    `index` chooses among the lists that are found. `detail` is the field that links to a row's own page.
    """

    def __init__(
        self,
        rows: str | None,
        fields: Mapping[str, Field] | None,
        index: int = 0,
        detail: str | None = None,
        example: Mapping[str, object] | None = None,
    ) -> None:
        if example is not None and fields is not None:
            raise ValueError("an example finds the fields, so give one or the other")
        self.given_rows, self.index, self.detail, self.example = rows, index, detail, example
        self.given = None if fields is None else FieldReader(fields)
        self.rows, self.fields = rows, fields
        self.json = JsonReader(rows)
        self.is_json = False
        self.found: list[FoundList] = []  # sources that have the same list share one
        self.kept: list[Any] = []  # the rows and fields of each list, from an earlier run
        self.current: FoundList | None = None
        # Page 1 alone may have no sale price, or the same status in each row. So the first pages'
        # records stay blank until `completed` has found the fields from all of them.
        self.held: list[tuple[FoundList, Page, PageRows]] = []
        self.is_sampling = fields is None and example is None

    def recipe(self) -> object:
        return [super().recipe(), self.index, self.example]

    def found_selectors(self) -> Any:
        if self.is_json:
            return self.rows
        found = [[one.rows, one.fields] for one in self.found]
        return found + [one for one in self.kept if one[0] not in {one.kept_rows for one in self.found}]

    def reuse_selectors(self, selectors: Any) -> None:
        if isinstance(selectors, str):
            self.json = JsonReader(selectors)
        else:
            self.kept, self.found = selectors, []
            self.is_sampling = self.given is None and self.example is None

    def read(self, page: Page, is_first: bool) -> PageRows:
        if is_first:
            self.is_json = page.is_json
        return self._read_json(page, is_first) if self.is_json else self._read_markup(page, is_first)

    def _read_json(self, page: Page, is_first: bool) -> PageRows:
        if self.example is not None:
            raise Nothing(
                "an example is for web pages; in JSON, choose fields by their paths, as in name=author.name"
            )
        rows = self.json.read(page, is_first)
        self.rows = self.json.rows
        records = self.given.of_json(rows.records) if self.given else rows.records
        if self.detail:
            path = str((self.fields or {}).get(self.detail, self.detail))
            for record, row in zip(records, rows.records):
                record[LINK] = _detail_url(page, value_at(row, path))
        return rows._replace(records=records)

    def _read_markup(self, page: Page, is_first: bool) -> PageRows:
        if self.given_rows and self.given:
            items = query(page.document, self.given_rows)
        else:
            from .found_list import found_list_on, list_from_example

            if self.example is not None:
                self.found = self.found or [list_from_example(page, self.example, self.given_rows, self.kept)]
                self.current = self.found[0]
            elif is_first or not self.current:
                self.current = found_list_on(page, self.given_rows, self.index, self.found, self.kept)
            items = self.current.items_on(page.document)
            self.rows = self.current.rows
        if not items and is_first:
            raise nothing_found(page.document, self.rows or "", as_xpath=is_xpath(self.rows or ""))
        rows = PageRows([{} for _ in items], (), items)
        if self.current and self.is_sampling:
            self.held.append((self.current, page, rows))
        else:
            self._fill(self.current, page, rows.records, items)
        return rows._replace(keys=row_keys(items, rows.records if self.given else ()))

    def _fill(self, found: FoundList | None, page: Page, records: Records, items: list[Element]) -> None:
        if self.given:
            values = self.given.of_rows(page.document, items)
        else:
            assert found
            values = found.records_of(page, items, self.warn)
            self.fields = found.fields
        for record, own in zip(records, values):
            record.update(own)
        if self.detail:
            link = _link_field((self.fields or {}).get(self.detail, self.detail))
            for record, own in zip(records, read_fields(page.document, items, {LINK: link})):
                record[LINK] = _detail_url(page, own[LINK])

    def completed(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        first = list(islice(batches, _SAMPLE_PAGES)) if self.is_sampling else []
        self.is_sampling = False
        if self.held:
            for found in self.found:
                found.find_fields(
                    [item for owner, _, rows in self.held if owner is found for item in rows.elements]
                )
        while self.held:
            found, page, rows = self.held.pop(0)
            self._fill(found, page, rows.records, list(rows.elements))
        yield from first
        yield from batches

    def finish(self) -> None:
        if self.given:
            self.given.warn_of_unmatched(self.warn)


def _link_field(field: Field) -> Field:
    """Return the field that reads a link: "a" becomes "a@href", and a list field gives its first match."""
    if callable(field):
        return field
    selector = field_selector(field)
    has_attribute = selector != "." and (is_xpath(selector) or split_attribute(selector)[1])
    return selector if has_attribute else selector + "@href"


def _detail_url(page: Page, written: object) -> str | None:
    """Return a link's absolute URL, or None if it leads to no other page, like "#" or "javascript:"."""
    url = (page.resolve(str(written)) or "").partition("#")[0] if written else ""
    return url if url.startswith(("http://", "https://")) and url != page.url else None
