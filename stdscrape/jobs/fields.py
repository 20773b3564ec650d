"""Read the same fields from page after page, and notice a selector that matches on none of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ..extract.records import Field, is_xpath, query, read_fields, split_attribute
from ..runs.page import Page
from ..tree.nodes import Document, Element
from ..values.jsontext import value_at
from .reader import Records, nothing_found


class FieldReader:
    """Reads the user's fields from rows. On JSON, a field is a path inside the row."""

    def __init__(self, fields: Mapping[str, Field]) -> None:
        if not isinstance(fields, Mapping):
            raise TypeError('fields is a dict from column name to selector, like {"name": "h3"}')
        self.fields = fields
        self.unmatched = dict.fromkeys(fields)
        self.last_page: Document | None = None  # that had rows, for the hint
        self.has_read = False

    def of_page(self, page: Page) -> dict[str, Any]:
        """Return one record for the whole page."""
        if page.is_json:
            return dict(self.of_json([page.json])[0])
        return next(iter(self.of_rows(page.document, query(page.document, "/*"))), dict.fromkeys(self.fields))

    def of_rows(self, document: Document, rows: list[Element]) -> Records:
        self.last_page = document if rows and self.unmatched else self.last_page
        return self._noted(read_fields(document, rows, self.fields))

    def of_json(self, rows: Records) -> Records:
        def value(row: Any, field: Field) -> Any:
            return field(row) if callable(field) else value_at(row, field_selector(field))

        return self._noted([{name: value(row, field) for name, field in self.fields.items()} for row in rows])

    def _noted(self, records: Records) -> Records:
        self.has_read |= bool(records)
        for name in list(self.unmatched):
            if any(record[name] not in (None, []) for record in records):
                del self.unmatched[name]
        return records

    def warn_of_unmatched(self, warn: Callable[[str], object]) -> None:
        """Name each field that found nothing, with the typo that may be why."""
        if not self.has_read:
            return
        for name in self.unmatched:
            problem = f"the field {name} matches nothing in any row"
            selector = split_attribute(field_selector(self.fields[name]))[0]
            # A selector such as "> td" means nothing without its row, so it gets no hint.
            if self.last_page and selector and selector[0] not in ">+~":
                problem = str(nothing_found(self.last_page, selector, problem, is_xpath(selector)))
            warn(problem)


def field_selector(field: Field) -> str:
    """Return "li" for the fields "li" and ["li"], and "" for a function."""
    if callable(field):
        return ""
    return field if isinstance(field, str) else field[0]
