"""`records --detail`: join each row of a list with the page that it links to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing, nullcontext
from typing import Any

from ..crawl.shelf import Shelf
from ..errors import ParseError
from ..extract.links import url_resolver
from ..extract.records import is_xpath, split_attribute
from ..jobs.records import records
from ..runs.fetcher import only_text
from ..runs.page import Page
from ..runs.scope import url_key
from ..tree.nodes import Document
from ..url.resolve import is_web
from .command import UsageError
from .empty_sources import alike_and_empty, fingerprint_if_empty
from .fields import PageFields
from .inputs import Records
from .progress import showing_progress
from .sources import Batch, Sources
from .terminal import note

_LINK = "\0link"  # where a row has its link until it is joined; no field can be given this name


def with_detail_links(found: Records, document: Document, rows: str, link: str | list[str]) -> Records:
    """A link such as "#" or "javascript:" leads to no page."""
    field = link if isinstance(link, str) else link[0]  # of a column of links, the first
    if field == "." or not (is_xpath(field) or split_attribute(field)[1]):
        field += "@href"  # "a" means the link, and not its text
    resolve, here = url_resolver(document), document.url
    for record, row in zip(found, records(document, rows, {_LINK: field})):
        url = row[_LINK] and resolve(str(row[_LINK]))
        record[_LINK] = url if url and is_web(url) and not (here and url_key(url) == url_key(here)) else None
    return found


class Details:
    """The step between a list's batches and the output. It keeps each page's values on a shelf."""

    def __init__(self, sources: Sources, fields: dict[str, Any]) -> None:
        self.sources = sources
        self.reader = PageFields(fields)
        self.shelf = Shelf()
        self.empty: list[tuple[str, str]] = []  # each such page's URL and fingerprint

    def join(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        sources, has_rows = self.sources, False
        progress = nullcontext() if sources.is_paged else showing_progress(lambda: sources.report)
        with closing(self.shelf), progress:
            for name, rows in batches:
                has_rows = has_rows or bool(rows)
                yield name, (self._joined(row, name) for row in rows)
        for outcome in alike_and_empty(self.empty):
            sources.count_unread(outcome)
        if has_rows and not self.shelf.places:
            note("--detail finds no URL in any row; it is like a@href, and a saved page needs --url")
        self.reader.note_what_never_matched()

    def _joined(self, row: dict[str, Any], list_name: str) -> dict[str, Any]:
        if clash := sorted(self.reader.fields.keys() & row.keys()):
            raise UsageError(f"the list has a column {clash[0]} too; give that --field another name")
        url = row.pop(_LINK)
        return {**row, **dict.fromkeys(self.reader.fields), **(self._values(url, list_name) if url else {})}

    def _values(self, url: str, list_name: str) -> Any:
        fetcher = self.sources.fetcher
        trip = fetcher.begin(only_text(fetcher.session.prepare_found(url)))
        outcome = None
        while outcome is None:
            # It may have moved to a page that we know.
            if trip.call.url in self.shelf and not trip.is_diverted:
                values = self.shelf.get(trip.call.url)
                if trip.history:
                    self.shelf.put([url], values)
                return values
            outcome = fetcher.objection(trip) or fetcher.advance(trip)
        try:
            values = self._read(url, outcome.page) if outcome.page else {}
        except ParseError as error:
            values, outcome = {}, outcome.failed(f"parse: {error}")
        if outcome.page:
            self.sources.report.done += 1
        else:
            self.sources.count_unread(outcome, list_name)
        self.shelf.put([url, outcome.landed] if outcome.page else [url], values)
        return values

    def _read(self, url: str, page: Page) -> dict[str, Any]:
        if encoding := self.sources.args.encoding:
            page = Page(page.response)
            page.response.encoding = encoding
        found = self.reader.read(page.document)[:1]
        if likeness := fingerprint_if_empty(page, found, may_be_search=False):
            self.empty.append((url, likeness))
        return found[0] if found else {}
