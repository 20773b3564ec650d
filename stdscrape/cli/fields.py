"""The NAME=FIELD words that `records` and `crawl` take."""

from __future__ import annotations

import re
from typing import Any

from ..extract.records import is_xpath, split_attribute
from ..jobs.records import records
from ..tree.nodes import Document
from .command import UsageError
from .inputs import Records, nothing_found
from .terminal import note


def parse_fields(words: list[str]) -> dict[str, Any]:
    """`name=h3` and `tags=[li]`. CSS's own `[itemprop=name]` has a sign that no tag name has."""
    fields: dict[str, Any] = {}
    for word in words:
        name, equals, selector = word.partition("=")
        if not equals or not name or name in fields:
            raise UsageError(f"a field is NAME=SELECTOR, each with its own name, not {word!r}")
        inner = selector[1:-1]
        is_list = selector[:1] + selector[-1:] == "[]" and not re.match(r"[^\[]*[=\]]|data-[\w-]+$", inner)
        fields[name] = [inner] if is_list else selector
    return fields


def field_words(fields: dict[str, Any]) -> list[str]:
    """The words that `parse_fields` reads as these fields."""
    return [
        f"{name}={field}" if isinstance(field, str) else f"{name}=[{field[0]}]"
        for name, field in fields.items()
    ]


def is_unmatched(name: str, found: Records) -> bool:
    return all(record[name] in (None, []) for record in found)


def note_unmatched(problem: str, field: str | list[str], document: Document) -> None:
    """Say that a field finds nothing, with the typo that may be why."""
    selector = split_attribute(field if isinstance(field, str) else field[0])[0] or "*"
    if selector[0] in ">+~":  # it means nothing without its row
        note(problem)
    else:
        note(str(nothing_found(document, selector, problem, is_xpath(selector))))


class PageFields:
    """Reads the same fields from page after page, and notices a selector that matches on none."""

    def __init__(self, fields: dict[str, Any], rows: str | None = None) -> None:
        self.fields = fields
        self.rows = rows or "/*"  # the whole page
        self.unmatched = set(fields)
        self.first_page: Document | None = None
        self.last_with_rows: Document | None = None
        self.languages: set[str] = set()  # of the pages that had rows
        records("", self.rows, fields)  # a wrong selector is better found before the first request

    def read(self, document: Document) -> Records:
        self.first_page = self.first_page or document
        if found := records(document, self.rows, self.fields):
            self.last_with_rows = document
            self.languages.add(document.language)
            self.unmatched = {name for name in self.unmatched if is_unmatched(name, found)}
        return found

    def note_what_never_matched(self) -> None:
        if self.last_with_rows:
            for name in sorted(self.unmatched):
                problem = f"the field {name} matches nothing on any page"
                note_unmatched(problem, self.fields[name], self.last_with_rows)
        elif self.first_page:
            note_unmatched(f"--rows {self.rows!r} matches nothing on any page", self.rows, self.first_page)
