"""The `records` command: a record for each row of a list."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from ...extract.lists.columns import find_fields
from ...extract.lists.finder import lists
from ...extract.records import query, records
from ...tree.nodes import Document
from ..command import PAGING, READING, Args, UsageError, command, option, whole
from ..fields import field_words, note_unmatched, parse_fields
from ..hints import likely_cause
from ..inputs import Input, Nothing, Records, is_url, nothing_found
from ..output import emit
from ..retyping import show_command
from ..sources import Batch, Reader, RowTexts, Sources
from ..terminal import note

_FIELD_WORD = re.compile(r"([^=\[\]/:(@]+)=(.*)", re.DOTALL)


@command(
    "records SOURCE... [ROWS [NAME=FIELD...]]",
    option("-i --index N", "with no ROWS: which of the page's lists (default: 0, the best)", type=whole),
    option("--detail FIELD", "each row's link to a page of its own, such as a@href"),
    option("--field NAME=FIELD", "a column from that page", action="append", default=[]),
    *PAGING,
    *READING,
)
def run_records(args: Args) -> int:
    """Print a record for each item of a page's main list, or each element that ROWS selects.

    A FIELD is looked for inside each row, in CSS or XPath: h3 is its text, a@href an attribute,
    and [li] all the matches. What you leave out is found, and printed as a command to keep.

    example:
        stdscrape records https://example.org/shop --next -o items.xlsx
        stdscrape records https://example.org/shop li.item name=h3 link=a@href --next a.next -o items.xlsx
        stdscrape records https://example.org/shop li.item name=h3 --detail a@href --field isbn=.isbn
    """
    words = list(args.words)
    written: list[str] = []
    while len(words) > 1 and _FIELD_WORD.fullmatch(words[-1]) and not os.path.isfile(words[-1]):
        written.insert(0, words.pop())
    if written and len(words) == 1:
        raise UsageError("the selector for the rows is missing; it goes before the fields")
    rows = words.pop() if written or (len(words) > 1 and not _is_source(words[-1])) else None
    if rows is not None and args.index is not None:
        raise UsageError("--index chooses among the lists that are found, so it cannot go with ROWS")
    if bool(args.detail) != bool(args.field):
        raise UsageError("--detail names each row's link, and --field what to read there; give both")
    if rows is not None and written:
        reader = partial(_record_rows, rows, parse_fields(written))
        sources = Sources(args, words)
        return sources.write(_batches(sources, reader, partial(_row_texts, rows)))
    # Each page's guess builds on those before it, which other processes would not know of.
    guesser, args.jobs = _Guesser(rows), 1
    sources = Sources(args, words)
    batches = _batches(sources, guesser.read, guesser.row_texts)
    try:
        status = emit(args, sources.records(batches), sources.languages)
    finally:
        for guess in guesser.guesses:
            named = words if len(guesser.guesses) == 1 else guess.sources
            note(f"{guess.summary}; to keep or change the selectors, run:")
            show_command("records", [*named, guess.rows, *field_words(guess.fields)], args, omit="--index")
    sources.say_how_it_ended()
    return status


def _batches(sources: Sources, read: Reader, row_texts: RowTexts) -> Iterator[Batch]:
    batches = sources.read_all(read, row_texts)
    if sources.args.detail:
        from ..detail import Details

        batches = Details(sources, parse_fields(sources.args.field)).join(batches)
    return batches


def _is_source(word: str) -> bool:
    """Whether the last word is one more source, and not ROWS. A page's file is one even if it is missing."""
    is_named_as_page = re.search(r"(?i)\.[xsm]?html?(?:\.gz)?$", word)
    return word == "-" or is_url(word) or os.path.isfile(word) or bool(is_named_as_page)


class _Guess(NamedTuple):
    """Selectors that were found, and the sources that they were used for."""

    rows: str
    fields: dict[str, Any]
    summary: str
    sources: list[str]


class _Guesser:
    """Finds what was left out. A list's later pages, and sources like an earlier one, keep its selectors."""

    def __init__(self, rows: str | None) -> None:
        self.rows = rows
        self.guesses: list[_Guess] = []
        self.current: _Guess | None = None

    def read(self, page: Input, args: Args) -> Records:
        document = page.document
        if page.number == 1 or self.current is None:
            self.current = self._guess(document, args.index or 0)
            self.current.sources.append(page.name)
        return _some_records(document, self.current.rows, self.current.fields, args.detail)

    def row_texts(self, page: Input, records: Records) -> list[str]:
        assert self.current
        return _row_texts(self.current.rows, page, records)

    def _guess(self, document: Document, index: int) -> _Guess:
        rows, summary = self.rows, "found the fields"
        if rows is None:
            if not (found := lists(document)):
                raise Nothing("; ".join(filter(None, ["no list on this page", likely_cause(document)])))
            if index >= len(found):
                raise Nothing(f"there is no list {index}; --index goes from 0 to {len(found) - 1}")
            rows, summary = found[index].rows, "found a list"
            if len(found) > 1:
                summary = f"took --index {index} of {len(found)} lists, which `explain list` shows"
        if not (items := query(document, rows)):
            raise nothing_found(document, rows)
        for guess in self.guesses:
            if query(document, guess.rows) == items:
                return guess
        self.guesses.append(_Guess(rows, find_fields(items), summary, []))
        return self.guesses[-1]


def _some_records(document: Document, rows: str, fields: dict[str, Any], detail: str | None) -> Records:
    if not (found := records(document, rows, fields)):
        raise nothing_found(document, rows)
    if detail:
        from ..detail import with_detail_links

        return with_detail_links(found, document, rows, detail)
    return found


def _record_rows(rows: str, fields: dict[str, Any], page: Input, args: Args) -> Records:
    document = page.document
    found = _some_records(document, rows, fields, args.detail)
    for name, field in fields.items():
        if all(row[name] in (None, []) for row in found):
            note_unmatched(f"{page.name}: the field {name} matches nothing in any row", field, document)
    return found


def _row_texts(rows: str, page: Input, records: Records) -> list[str]:
    """Two rows are the same only if all their text is, and not just the fields that were chosen."""
    from ...crawl.contents import own_texts

    assert page.page
    return [f"{record} {text}" for record, text in zip(records, own_texts(query(page.page.document, rows)))]
