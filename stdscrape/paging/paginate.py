"""Follow a list from page to page. next_link.py or page_param.py finds the next, and list_end.py the last."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from ..errors import IncompleteError, ParseError, ScrapeError, SelectorError, counted
from ..limits import MAX_PAGINATION
from ..net.request import Call
from ..net.response import Response
from ..net.session import Session
from ..net.transport import LOG
from ..runs.fetcher import Fetcher
from ..runs.outcome import Outcome, Result
from ..runs.page import Page
from ..url.masking import mask_url
from .contents import Contents, JsonList, MarkupList, RowReader
from .list_end import ListEnd, Promise, Stop, broken_at, ended_at_empty
from .next_link import Linking, NextFinder
from .page_param import Numbering, Slot

_MOST_EMPTY_REPLIES = 5  # in a row, from an API that each time says there is more
_MOST_EMPTY_CURSORS = 100  # a cursor that moves is surer than a link, which may be printed on any page


def paginate(
    url: str,
    *,
    next: str | NextFinder | None = None,
    param: str | None = None,
    step: int | None = None,
    max_pages: int | None = None,
    session: Session | None = None,
    delay: float = 1.0,
    robots: bool = True,
) -> Iterator[Response]:
    """Each page of a list, lazily. A list that breaks off raises `IncompleteError`.

    The next page is the one that a `Link` header names or `next_page` finds; or the link that the
    selector `next` finds; or the same URL with the number in the query's `param` raised by
    `step`. That is 1, or a pageful for a name such as "offset".

    On JSON, `next` is a path such as "links.next". It may also be a function of the `Response`.
    Either gives the next URL, or with `param` a cursor to send under that name, or None at the end.

    It stops at `max_pages`, and waits `delay` seconds between requests, which go through `session`
    and obey robots.txt unless `robots` is false.

    >>> len(list(ss.paginate("http://127.0.0.1:8000/shop", next="a.next", delay=0)))
    3
    """
    with nullcontext(session) if session else Session() as client:
        fetcher = Fetcher(client, delay, robots)
        first = client.prepare("GET", url)
        pages = PagedList(fetcher, first, way=next, param=param, step=step, max_pages=max_pages)
        for page, _ in pages:
            page.give_up_tree()
            yield page.response
    last = pages.stop.outcome
    if last and pages.stop.is_failure:
        raise IncompleteError(pages.closing_line) from last.cause
    if last and not pages.count:  # there is no list at all
        raise last.error
    if (last and last.result is Result.LEFT_OUT) or (isinstance(next, str) and pages.count == 1 != max_pages):
        LOG.warning("%s", pages.closing_line)
    else:
        LOG.info("%s", pages.closing_line)


class PagedList:
    """Iterating gives each page with its records. `stop` then says why there are no more.

    `read_rows` is for a caller who knows what the rows are; without it they are guessed at.
    """

    def __init__(
        self,
        fetcher: Fetcher,
        first: Call,
        *,
        way: str | NextFinder | None,
        param: str | None,
        step: int | None,
        max_pages: int | None,
        encoding: str | None = None,
        allow_failures: int = 0,
        read_rows: RowReader | None = None,
    ) -> None:
        if step is not None and (step < 1 or way or not param):
            raise ValueError("step= is how far a number in param= moves, and is 1 or more")
        self.fetcher = fetcher
        slot = Slot(first, param) if param else None
        self.linking = Linking(fetcher.session, first, way, slot)
        self.max_pages = max_pages
        self.encoding = encoding
        self.allow_failures = allow_failures
        self.read_rows = read_rows
        self.numbering = Numbering(slot, step) if slot and not way else None
        self.count = 0
        self.stop = Stop("it was not read to its end")
        self.passed_over: list[Outcome] = []  # numbered pages that failed, and were allowed to
        self._end = ListEnd()
        self._empty_replies = 0
        self._shape: JsonList | MarkupList | None = None
        self._promise = Promise.NONE

    @property
    def closing_line(self) -> str:
        if not self.count and self.stop.outcome:
            return self.stop.reason
        how = "broke off" if self.stop.is_failure else "ended"
        return f"the list {how} after {counted(self.count, 'page')}: {self.stop.reason}"

    def __iter__(self) -> Iterator[tuple[Page, Sequence[Any]]]:
        stop = None
        pager = self.numbering or self.linking
        while stop is None and self.count != self.max_pages:
            outcome = replace(self.fetcher.fetch(pager.call), url=pager.url)
            if page := outcome.page:
                records, stop = self._take(outcome, page)
                if records is not None:
                    self.count += 1
                    yield page, records
            else:
                stop = self._end.at_unread(outcome, self._promise)
            if stop and stop.outcome and stop.is_failure and self._pass_over(stop.outcome):
                stop = None
        self.stop = stop or Stop("that is as many as were asked for")

    def _pass_over(self, failure: Outcome) -> bool:
        """Only a numbered list can go on after a page has failed. If it does, it turns the page."""
        if not self.numbering or len(self.passed_over) >= self.allow_failures:
            return False
        self.passed_over.append(failure)
        if failure.url == self.numbering.url:
            self.numbering.turn([], None)
        self._promise, self._end.gap = Promise.NONE, None
        return True

    def _take(self, outcome: Outcome, page: Page) -> tuple[Sequence[Any] | None, Stop | None]:
        """The page's records, or None if it is not of the list; and the stop, or None if
        the page has been turned."""
        try:
            contents = self._read(page)
        except SelectorError:
            raise
        except ScrapeError as error:
            return None, broken_at(outcome, f"parse: {error}")
        if self._may_be_empty_for_now(page, contents):
            if not (stop := self._turn(outcome, page, contents, [])) or stop.is_failure:
                return None, stop
        linked = self.numbering.linked_from(page) if self.numbering else []
        if self.numbering and (shared := self._end.overlap(contents, self.numbering.step)):
            return None, self._lengthen_step(self.numbering, outcome, contents, shared)
        # Some numbered lists print Next on every page, past their end too. That promises nothing.
        stop = self._end.at_page(outcome, page, contents, Promise.NONE if linked else self._promise)
        if self.numbering and not stop:
            stop = self._end.at_number(outcome, contents, self.numbering.number, self.numbering.step)
        if self.count >= MAX_PAGINATION and self.max_pages is None and not stop:
            stop = broken_at(outcome, f"limit: it has over {MAX_PAGINATION:,} pages; set max_pages")
        if stop and self.numbering and self.numbering.may_count_from_one and not stop.is_failure:
            return None, self._turn(outcome, page, contents, linked)  # page 0 was another name for page 1
        if stop:
            is_first = not self.count and not stop.is_failure  # an empty list has one page
            return (contents.records if is_first else None), stop
        return (None if self._end.gap else contents.records), self._turn(outcome, page, contents, linked)

    def _lengthen_step(
        self, numbering: Numbering, outcome: Outcome, contents: Contents, shared: int
    ) -> Stop | None:
        """The overlap of an offset's first two pages measures a pageful, if we know what a row is."""
        pageful = numbering.step + shared
        knows_rows = contents.guessed_rows is not None
        if numbering.is_offset and knows_rows and self.count == 1 and numbering.step == 1:
            numbering.turn_again(pageful)
            return None
        problem = f"its rows overlap the last page's; set step= (--page-step), perhaps to {pageful}"
        return broken_at(outcome, f"overlap: {problem}")

    def _read(self, page: Page) -> Contents:
        if self.encoding:
            page.give_up_tree()
            page.response.encoding = self.encoding
        if self._shape is None:
            self._shape = JsonList() if page.is_json else MarkupList(page.document, bool(self.numbering))
        is_blank = not page.response.content.strip()
        return self._shape.read(page, None if self.count and is_blank else self.read_rows)

    def _may_be_empty_for_now(self, page: Page, contents: Contents) -> bool:
        """An API that filters its rows may send none, and a link to more."""
        is_empty = contents.rows == [] and contents.says_no_results and page.is_json
        self._empty_replies = self._empty_replies + 1 if is_empty else 0
        most = _MOST_EMPTY_CURSORS if self.linking.slot else _MOST_EMPTY_REPLIES
        return not self.numbering and 0 < self._empty_replies <= most

    def _turn(self, outcome: Outcome, page: Page, contents: Contents, linked: list[int]) -> Stop | None:
        if self.numbering:
            if contents.rows == [] and not self.count:
                return ended_at_empty(page.url)
            is_count_sure = isinstance(self._shape, JsonList)  # markup may have adverts among its rows
            self.numbering.turn(linked, len(contents.rows or []) if is_count_sure else None)
            self._promise = Promise.ROWS if self.numbering.number in linked else Promise.NONE
            return None
        try:
            if self.linking.turn(page):
                self._promise = self.linking.promise
                return None
        except ParseError as error:
            return broken_at(outcome, f"parse: {error}")
        # Some APIs end with a reply that has no rows, and the cursor that it was asked for with.
        if self.linking.leads_back and contents.rows != [] and (stop := self._end.at_way_back(outcome)):
            return stop
        if not self.count:
            return Stop(f"found no second page, as {mask_url(page.url)} has no {self.linking.sought}")
        return Stop(f"{mask_url(page.url)} has no further {self.linking.sought}")
