"""`paginate`: the pages of a list, for a caller who reads them in some way of their own."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing, nullcontext
from typing import Any

from ..errors import IncompleteError, ParseError
from ..extract.json_rows import json_records
from ..guess.json_list import find_json_list, is_named_for_rows
from ..net.response import Response
from ..net.session import Session
from ..net.transport import LOG
from ..paging.by_link import NextFinder
from ..paging.page_rows import PageRows, row_keys
from ..paging.paged_list import PagedList, Paging
from ..runs.error_pages import NO_RESULTS, NOTICE_LENGTH
from ..runs.fetcher import Fetcher
from ..runs.outcome import Result
from ..runs.page import Page
from ..runs.scheduler import Scheduler
from ..runs.shape import fingerprint
from ..url.page_numbers import page_number
from ..values.jsontext import value_at
from .json_reader import is_error_reply, quoted_reply
from .reader import Reader

# The keys that describe the reply itself, and so differ between replies that have the same data.
_ABOUT_THE_REPLY = re.compile(
    r"(?is).*(?:page|paging|pagination|offset|cursor|token|time|stamp|count|total|next|prev|request|nonce|trace).*"
    r"|start.*|skip|from|to|limit|size|took|now|date|_?links|_?meta|self|has_?more|elapsed.*|generated.*"
)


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
    paging = Paging(None if isinstance(next, bool) else next, param, step, max_pages)
    opened = nullcontext(session) if session else Session()
    with opened as client, closing(Scheduler(Fetcher(client, delay, robots))) as scheduler:
        pages = PagedList(scheduler, client._prepare("GET", url), paging, WholePages(bool(param)).read)
        for page, _ in pages:
            yield page.response
    last = pages.ending.outcome
    if last and pages.ending.is_failure:
        raise IncompleteError(pages.closing_line) from last.cause
    if last and not pages.count:  # there is no list at all
        raise last.error
    was_left_out = last and last.result is Result.LEFT_OUT
    next_never_matched = isinstance(next, str) and pages.count == 1 and max_pages != 1
    log = LOG.warning if was_left_out or next_never_matched else LOG.info
    log("%s", pages.closing_line)


class WholePages(Reader):
    """Gives each page as one record.

    The rows are only guessed. So a page counts as a repeat only if all of it is the same, and as
    empty only if it shows little that is new.
    """

    def __init__(self, is_numbered: bool) -> None:
        self.is_numbered = is_numbered
        self.first: Any = None  # the first reply's JSON
        self.is_json = False
        self.first_lines: set[str] = set()
        self.last_shape = ""

    def read(self, page: Page, is_first: bool) -> PageRows:
        if is_first:
            self.is_json = page.is_json
        elif not page.content.strip():
            return PageRows([])
        rows = self._read_json(page, is_first) if self.is_json else self._read_markup(page, is_first)
        return rows._replace(records=[{"page": page}]) if is_first or rows.identity else rows

    def _read_json(self, page: Page, is_first: bool) -> PageRows:
        try:
            data = page.json
        except ParseError:
            if self.first is None and page.is_json:  # JSON Lines, say
                return PageRows([], identity=fingerprint(page))
            raise
        if is_first:
            self.first, self.rows = data, find_json_list(data)
        path = self.rows
        holder = None if path is None else value_at(data, path)
        rest = _without_envelope(data, holder)
        if path is not None and type(data) is type(self.first):
            if keys := list(map(repr, json_records(data, path))):
                # A list with another name may be only a part of the page, such as its tags.
                identity = keys if is_named_for_rows(path) else [keys, rest]
                return PageRows([], keys, holder=holder, identity=repr(identity))
        is_one_record = path is None or "id" in rest
        if is_error_reply(data, self.first, has_lost_rows=holder is None and not is_one_record):
            raise ParseError(f"the JSON is not the list's, but {quoted_reply(page)}")
        has_data = (
            is_one_record and any(rest.values()) and not re.search(NO_RESULTS, repr(rest)[:NOTICE_LENGTH])
        )
        return PageRows([], holder=holder, identity=repr(rest) if has_data else "")

    def _read_markup(self, page: Page, is_first: bool) -> PageRows:
        from ..guess.lists.finder import lists

        document, text = page.document, page.document.text
        if is_first:
            self.rows = next((found.rows for found in lists(document)), None)
            self.first_lines = set(text.splitlines())
        items = document.select(self.rows) if self.rows else []
        new_text = " ".join(line for line in text.splitlines() if line not in self.first_lines)
        # "Nothing on page 7" differs from page 8 only in its number.
        shape = re.sub(r"\d+", "", new_text)
        is_repeat, self.last_shape = shape == self.last_shape, shape
        if not items and not is_first and self._is_past_the_end(page, text, new_text, is_repeat):
            return PageRows([])
        return PageRows([], row_keys(items), items, identity=fingerprint(page))

    def _is_past_the_end(self, page: Page, text: str, new_text: str, is_repeat: bool) -> bool:
        """Judge a page that has no rows by its `new_text`, which is the text that the first page lacks."""
        if len(new_text) >= NOTICE_LENGTH:
            return False
        if re.search(NO_RESULTS, new_text):
            return True
        if not self.is_numbered and page_number(page.url) is None:
            return False
        is_shorter = len(text) < sum(map(len, self.first_lines))
        if self.rows or (is_shorter and not new_text):  # it is the first page without its rows
            return True
        is_repeated_notice = is_repeat and self.last_shape not in " ".join(self.first_lines)
        return self.is_numbered and is_shorter and is_repeated_notice


def _without_envelope(data: Any, rows: Any) -> dict[str, Any]:
    """Return a reply's data other than its rows."""
    pairs = data.items() if isinstance(data, dict) else ()
    return {key: value for key, value in pairs if value is not rows and not _ABOUT_THE_REPLY.fullmatch(key)}
