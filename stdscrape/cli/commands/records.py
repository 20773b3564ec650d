"""The `records` command: a record for each row of a list."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...extract.records import is_xpath, query
from ...jobs.records import records
from ...tree.nodes import Document, Element
from ..command import PAGING, READING, Args, UsageError, command, option, whole
from ..fields import field_words, is_unmatched, note_unmatched, parse_fields
from ..inputs import Input, Nothing, Records, is_url, nothing_found
from ..output import emit
from ..retyping import show_command
from ..sources import Batch, Sources
from ..terminal import note

_FIELD_WORD = re.compile(r"([^=\[\]/:(@]+)=(.*)", re.DOTALL)
_SAMPLE_PAGES = 10  # the fields are found from this many, which are held in memory till then


@command(
    "records SOURCE... [ROWS [NAME=FIELD...]]",
    option("-i --index N", "with no ROWS: which of the page's lists (default: 0, the best)", type=whole),
    option("--detail FIELD", "each row's link to a page of its own, such as a@href or a column's name"),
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
    if not written:  # each page's guess builds on those before it, which other processes would not know of
        args.jobs = 1
    reader, sources = _ListReader(rows, parse_fields(written)), Sources(args, words)
    batches = sources.read_all(reader.read, reader.row_texts)
    if not written:
        batches = reader.settled(batches)
    if args.detail:
        from ..detail import Details

        batches = Details(sources, parse_fields(args.field)).join(batches)
    try:
        status = emit(args, sources.records(batches), sources.languages)
    finally:
        for guess in reader.guesses:
            named = words if len(reader.guesses) == 1 else guess.sources
            note(f"{guess.summary}; to keep or change the selectors, run:")
            show_command("records", [*named, guess.rows, *field_words(guess.fields)], args, omit="--index")
    sources.say_how_it_ended()
    return status


def _is_source(word: str) -> bool:
    """Whether the last word is one more source, and not ROWS. A page's file is one even if it is missing."""
    is_named_as_page = re.search(r"(?i)\.[xsm]?html?(?:\.gz)?$", word)
    return word == "-" or is_url(word) or os.path.isfile(word) or bool(is_named_as_page)


class _Guess:
    """Selectors that were found, and the sources that they were used for."""

    def __init__(self, rows: str, fields: dict[str, Any], first_items: list[Element], summary: str) -> None:
        self.rows = rows
        self.first_items = first_items
        self.fields = self.first_fields = fields
        self.summary = summary
        self.sources: list[str] = []
        self.held: list[tuple[Document, Records]] = []

    def widen(self, document: Document, index: int) -> None:
        """A short page may show that `rows` is too narrow, as `li.in-stock` is where page 1 had no others."""
        from ...guess.lists.finder import lists

        if (count := len(query(document, self.rows))) < len(self.first_items):
            for found in lists(document)[: index + 1]:
                is_same_list = query(self.first_items[0].document, found.rows) == self.first_items
                if is_same_list and len(query(document, found.rows)) > count:
                    self.rows = found.rows

    def settle(self) -> None:
        """Find the fields again from all the pages that are held, and rewrite their records."""
        from ...guess.lists.columns import find_fields

        if len(self.held) > 1:
            self.fields = find_fields([row for page, _ in self.held for row in query(page, self.rows)])
            for page, found in self.held:
                for record, better in zip(found, records(page, self.rows, self.fields)):
                    for name in self.first_fields:  # what --detail has put there stays
                        del record[name]
                    record.update(better)
        self.held.clear()


class _ListReader:
    """Finds what was left out. A list's later pages, and sources like an earlier one, share its selectors."""

    def __init__(self, rows: str | None, fields: dict[str, Any]) -> None:
        self.given_rows, self.given_fields = rows, fields
        self.current = _Guess(rows or "", fields, [], "")
        self.guesses: list[_Guess] = []
        self.is_holding = not fields

    def settled(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        """Hold back the first pages. Page 1 alone may have no sale price, or the same status in each row."""
        first = list(islice(batches, _SAMPLE_PAGES))
        self.is_holding = False
        for guess in self.guesses:
            guess.settle()
        yield from first
        yield from batches

    def read(self, page: Input, args: Args) -> Records:
        document = page.document
        if not self.given_fields and (page.number == 1 or not self.guesses):
            self.current = self._guess(document, args.index or 0)
            self.current.sources.append(page.name)
        elif not self.given_rows:
            self.current.widen(document, args.index or 0)
        rows, fields = self.current.rows, self.current.fields
        if not (found := records(document, rows, fields)):
            raise nothing_found(document, rows, as_xpath=is_xpath(rows))
        if self.is_holding:
            self.current.held.append((document, found))
        for name, field in self.given_fields.items():
            if is_unmatched(name, found):
                note_unmatched(f"{page.name}: the field {name} matches nothing in any row", field, document)
        if args.detail:
            from ..detail import with_detail_links

            return with_detail_links(found, document, rows, fields.get(args.detail, args.detail))
        return found

    def row_texts(self, page: Input, found: Records) -> list[str]:
        """Two rows are the same only if all their text is, and not just the fields that were chosen."""
        from ...paging.contents import own_texts

        guess = self.current
        if guess.fields != guess.first_fields:  # a page that comes again must read as it did before
            found = records(page.document, guess.rows, guess.first_fields)
        texts = own_texts(query(page.document, guess.rows))
        return [f"{record} {text}" for record, text in zip(found, texts)]

    def _guess(self, document: Document, index: int) -> _Guess:
        from ...guess.lists.columns import find_fields
        from ...guess.lists.finder import lists
        from ..hints import likely_cause

        rows, summary = self.given_rows, "found the fields"
        if rows is None:
            if not (found := lists(document)):
                raise Nothing("; ".join(filter(None, ["no list on this page", likely_cause(document)])))
            if index >= len(found):
                raise Nothing(f"there is no list {index}; --index goes from 0 to {len(found) - 1}")
            rows, summary = found[index].rows, "found a list"
            if len(found) > 1:
                summary = f"took --index {index} of {len(found)} lists, which `explain list` shows"
        if not (items := query(document, rows)):
            raise nothing_found(document, rows, as_xpath=is_xpath(rows))
        for guess in self.guesses:
            if query(document, guess.rows) == items:
                return guess
        self.guesses.append(_Guess(rows, find_fields(items), items, summary))
        return self.guesses[-1]
