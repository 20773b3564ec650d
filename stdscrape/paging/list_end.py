"""Tell whether a list has ended, or has broken off. This is the only place that does.

Past its end, a site may answer with a 404, an empty page, "no results" or the last page again.
When in doubt the list goes on: an extra page does less harm than a lost one.
"""

from __future__ import annotations

import re
from contextlib import suppress
from enum import Enum
from typing import NamedTuple

from ..errors import HTTPError, ParseError
from ..extract.links import linked_urls
from ..runs.error_pages import NO_RESULTS, PROMISED_AND_EMPTY, apology
from ..runs.outcome import Outcome, Result
from ..runs.page import Page
from ..url.masking import mask_url
from ..url.page_numbers import leads_back, page_number
from .contents import Contents

_NOT_UNDERSTOOD = "though the page before named a next one; a cursor needs the right param= (--page-param)"
_NAMES_FOR_MORE = r"(?i)(?:has_?)?more|has_?next(?:_?page)?"
_NAMES_FOR_ROW_TOTAL = r"(?i)count|total_?(?:count|results|items|records|elements|entries)?"
_NAMES_FOR_PAGE_TOTAL = r"(?i)(?:total_?|num_?)?pages|page_?count|last_?page"


class Promise(Enum):
    """What the page before said of this one. A cursor or a postback that a site has forgotten, or
    does not understand, brings a 404 or the first page again, and that is not the list's end."""

    NONE = "none"  # the page is our own guess
    ROWS = "rows"  # a link led to it, so it must not be empty
    NEW_PAGE = "new"  # nor missing, nor a repeat
    NEW_OR_LAST_PAGE = "new or last"  # Next may stay on the last page


class Stop(NamedTuple):
    """Why a list has no more pages."""

    reason: str  # to follow "the list ended: "
    outcome: Outcome | None = None  # of the page that it ended at, if that was not read

    @property
    def is_failure(self) -> bool:
        return self.outcome is not None and self.outcome.result is Result.FAILED


def broken_at(outcome: Outcome, reason: str = "") -> Stop:
    """A page that was read needs a `reason` why it is of no use."""
    failure = outcome.failed(reason) if reason else outcome
    return Stop(str(failure.error), failure)


def ended_at_empty(url: str) -> Stop:
    return Stop(f"{mask_url(url)} has no rows")


def _says_out_of_range(outcome: Outcome) -> bool:
    """Some APIs answer a page past the end with a 400 that says so."""
    if not isinstance(outcome.cause, HTTPError):
        return False
    response = outcome.cause.response
    return response.status_code in (400, 416, 422) and bool(re.search(NO_RESULTS, response.text[:500]))


def _count_moved(rows: list[str] | None, earlier: list[str] | None) -> int:
    """How many of a page's rows stood lower down on the page before. A header or advert stays put."""
    places = {row: place for place, row in enumerate(earlier or [])}
    if len(places) < len(earlier or []):  # rows that are all alike tell nothing
        return 0
    return sum(places.get(row, -1) > place for place, row in enumerate(rows or []))


def _differ_in_one_number(url: str, other: str) -> bool:
    ours, theirs = (re.split("([0-9]+)", one.partition("#")[0]) for one in (url, other))
    return len(ours) == len(theirs) and sum(a != b for a, b in zip(ours, theirs)) == 1


class ListEnd:
    """Is shown each page in turn, and answers with a Stop or with None."""

    def __init__(self) -> None:
        self.gists: set[int] = set()
        self.last_gist = 0
        self.row_count = 0
        self.first_url = ""
        self.last_page: Page | None = None  # of those that had rows
        self.first_shape = self.last_shape = ""
        self.first_apology: str | None = None  # words that a page with rows has too
        self.last = Contents("", None)
        self.gap: Outcome | None = None  # a page with no rows, which may or may not be the end

    def at_unread(self, outcome: Outcome, promise: Promise) -> Stop:
        if self.gap:
            return ended_at_empty(self.gap.url)
        if outcome.result is Result.GONE and promise in (Promise.NEW_PAGE, Promise.NEW_OR_LAST_PAGE):
            return broken_at(outcome, f"http: there is no such page, {_NOT_UNDERSTOOD}")
        if self.gists and (outcome.result is Result.GONE or _says_out_of_range(outcome)):
            return Stop(f"there is no page at {mask_url(outcome.url)}")
        return broken_at(outcome)

    def at_page(self, outcome: Outcome, page: Page, contents: Contents, promise: Promise) -> Stop | None:
        if not self.gists:
            self.first_url = page.url
            self.first_apology = apology(page) if contents.rows else None
        if contents.rows == [] or (contents.trouble and not contents.rows):
            return self._at_empty_page(outcome, page, contents, promise)
        gist = hash(contents.gist)
        if gist in self.gists:
            if promise is Promise.NEW_PAGE or (
                promise is Promise.NEW_OR_LAST_PAGE and gist != self.last_gist
            ):
                return broken_at(outcome, f"overlap: it repeats an earlier page, {_NOT_UNDERSTOOD}")
            if gist != self.last_gist and (stop := self.at_way_back(outcome)):
                return stop
            return Stop(f"{mask_url(page.url)} has the same rows as an earlier page")
        if self.gap and contents.rows:
            return broken_at(self.gap, "empty: it has no rows, but the page after it has")
        self.last_gist, self.last_page = gist, page
        self.gists.add(gist)
        self.row_count += len(contents.rows) if contents.rows else 1
        return None

    def at_way_back(self, outcome: Outcome) -> Stop | None:
        """Some pagers wrap round at their end. That is no end if the last page shows that there is more."""
        page = self.last_page
        if not page or leads_back(self.first_url, page.url):  # a list may count down
            return None
        sign = self._says_more(page) if page.is_json else self._links_further(page, outcome)
        problem = f"overlap: it leads back to an earlier page, though {sign}"
        return broken_at(outcome, problem) if sign else None

    def _says_more(self, page: Page) -> str | None:
        """An API may say so outright, or give a total that has not been reached."""
        counts = {_NAMES_FOR_ROW_TOTAL: self.row_count, _NAMES_FOR_PAGE_TOTAL: len(self.gists)}
        pending = []
        with suppress(ParseError):  # JSON Lines, say
            pending.append(page.response.json())
        for data in pending:  # it grows by the objects inside, but never by the rows
            for key, value in data.items() if isinstance(data, dict) else ():
                pending.append(value)
                if value is True and re.fullmatch(_NAMES_FOR_MORE, key):
                    return f"its {key} is true"
                for names, count in counts.items():
                    if type(value) is int and value > count and re.fullmatch(names, key):
                        return f"its {key} is {value:,}, and only {count:,} came"
        return None

    def _links_further(self, page: Page, outcome: Outcome) -> str | None:
        furthest = max(page_number(page.url) or 0, page_number(outcome.url) or 0)
        for _, url in linked_urls(page.document):
            if (page_number(url) or 0) > furthest and _differ_in_one_number(url, page.url):
                return f"the list goes on to {mask_url(url)}"
        return None

    def overlap(self, contents: Contents, step: int) -> int:
        """How many rows this page shares with the last, if that shows that `step` is too short."""
        shared = 0
        for rows, earlier in (contents.rows, self.last.rows), (contents.guessed_rows, self.last.guessed_rows):
            moved = _count_moved(rows, earlier)
            if 2 * moved >= len(earlier or []) - step > 0:  # fewer is just a list that has had new rows
                shared = max(shared, moved)
        return shared

    def at_number(self, outcome: Outcome, contents: Contents, number: int, step: int) -> Stop | None:
        """Numbered pages may go on for ever, with nothing on them."""
        has_new_rows = contents.rows and contents.rows != self.last.rows
        self.last = contents
        # "Nothing on page 7" differs from page 8 only in its numbers, and is short.
        shape = re.sub(rf"\b(?:{number - step}|{number}|{number + step})\b", "", contents.gist)
        is_short = len(shape) < len(self.first_shape) and shape not in self.first_shape
        is_filler = shape == self.last_shape and is_short and not has_new_rows
        self.first_shape, self.last_shape = self.first_shape or shape, shape
        return Stop(f"{mask_url(outcome.url)} differs only in its number") if is_filler else None

    def _at_empty_page(
        self, outcome: Outcome, page: Page, contents: Contents, promise: Promise
    ) -> Stop | None:
        if self.gap:
            return ended_at_empty(self.gap.url)
        if contents.trouble:
            return broken_at(outcome, f"parse: {contents.trouble}")
        if (words := apology(page)) and words != self.first_apology:
            return broken_at(outcome, f"empty: it has no rows, and says {words!r}")
        if contents.says_no_results:
            return ended_at_empty(outcome.url)
        if promise is not Promise.NONE:
            return broken_at(outcome, PROMISED_AND_EMPTY)
        if self.gists:  # look one page further, to be sure
            self.gap = outcome
        return None
