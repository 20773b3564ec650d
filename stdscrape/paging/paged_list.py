"""The list loop: fetch a page, see what kind of answer it is, and then turn the page or end the list.

Past its end, a site may answer with a 404, an empty page or the last page again. A site that is
broken gives the same answers. So wherever the list seems to end, more.py is asked whether its last
page shows that there is more.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import HTTPError, ParseError, ScrapeError, SelectorError, counted
from ..extract.links import linked_urls
from ..extract.login import offers_logout
from ..limits import MAX_PAGINATION
from ..net.request import Call
from ..runs.error_pages import NO_RESULTS, NOTICE_LENGTH, ErrorPages, summarize
from ..runs.outcome import Outcome, Result
from ..runs.page import Page
from ..runs.scheduler import Request, Scheduler
from ..runs.scope import url_key
from ..url.login import is_login_url
from ..url.masking import mask_url
from .by_link import LinkPager, NextFinder, envelope_of
from .by_number import NumberPager, echoed_parameter, guessed_parameter
from .envelope import Envelope
from .more import Evidence
from .page_rows import PageRows

_NOT_UNDERSTOOD = "though the page before named a next one; a cursor needs the right param= (--page-param)"

_WRONG_LIST = "so they may be adverts or a menu; choose the list with example= (--example) or a selector"
# How many empty pages in a row to look past, if the list says that it goes on.
_MOST_EMPTY_REPLIES = 100  # an API that filters its rows may send many replies with none
_MOST_EMPTY_PAGES = 5  # a Next link is less sure, as it may be printed on any page


class Paging(NamedTuple):
    """How to go from page to page, as `paginate` describes it."""

    next: str | NextFinder | None = None
    param: str | None = None
    step: int | None = None
    max_pages: int | None = None

    def check(self) -> None:
        if self.step is not None and (self.step < 1 or self.next or not self.param):
            raise ValueError("step= is how far a number in param= moves, and is 1 or more")


class AcceptedPage(NamedTuple):
    """A page whose rows were new."""

    outcome: Outcome
    page: Page
    rows: PageRows


class Gap(NamedTuple):
    """A page with no new rows. It is the end of the list, unless a later one has some."""

    outcome: Outcome
    problem: str
    leads_on: bool = False  # it shows by itself that the list goes on, so it may be empty on purpose


class Ending(NamedTuple):
    """Why a list has no more pages."""

    reason: str  # to follow "the list ended: "
    outcome: Outcome | None = None  # of the page that it ended at, if that was not read
    next_was_tried: bool = False  # or was ruled out; then a mere Next link is no sign of more

    @property
    def is_failure(self) -> bool:
        return self.outcome is not None and self.outcome.has_failed


class PagedList:
    """Iterating gives each page that has rows. `ending` then says why there are no more.

    `read` gives a page's rows, and is told whether it is the first.
    """

    def __init__(
        self, scheduler: Scheduler, first: Call, paging: Paging, read: Callable[[Page, bool], PageRows]
    ) -> None:
        paging.check()
        self.scheduler, self.first, self.paging, self.read = scheduler, first, paging, read
        self.pager: LinkPager | NumberPager
        if paging.param and not paging.next:
            self.pager = NumberPager(first, paging.param, paging.step)
        else:
            self.pager = LinkPager(scheduler.fetcher.session, first, paging.next, paging.param)
        self.allow_failures = 0
        self.passed_over: list[Outcome] = []  # numbered pages that failed, and were allowed to
        self.ending = Ending("it was not read to its end")
        self.count = 0
        self.is_number_guessed = False  # see _go_on_by_number
        self.last: AcceptedPage | None = None
        self.gaps: list[Gap] = []  # the pages since the last that had rows
        self.evidence, self.error_pages = Evidence(first.url), ErrorPages()
        self.seen: set[int] = set()  # the identity of each page with rows
        self.overlapping: int | None = None  # that of the last page which overlapped
        self.accept: str | None = None
        self.request: Request | None = None  # one that has been made ahead

    def start(self) -> Request:
        """Ask for the next page, without waiting for it."""
        call = self.pager.call
        if self.accept:
            call = replace(call, headers={**call.headers, "accept": self.accept})
        self.request = self.request or self.scheduler.add(Request(call.url, call), goes_first=True)
        return self.request

    def __iter__(self) -> Iterator[tuple[Page, PageRows]]:
        ending = None
        while ending is None and self.count != self.paging.max_pages:
            outcome, earlier = self._fetch(), self.last
            try:
                ending = self._act_on(outcome)  # None if it has turned the page
            except ParseError as error:  # what names the next page is of no use
                ending = _failure(outcome, f"parse: {error}")
            if self.last and self.last is not earlier:  # its rows were accepted
                yield self.last.page, self.last.rows
        is_users_limit = self.count == self.paging.max_pages and (ending is None or not ending.is_failure)
        self.ending = ending or Ending("that is as many as were asked for")
        if not is_users_limit:
            self._ask_for_signs_of_more()

    @property
    def is_cut_short(self) -> bool:
        """Whether it broke off with pages unread. allow_failures covers the page that failed, but not those."""
        outcome = self.ending.outcome
        return bool(self.count and outcome and self.ending.is_failure and outcome.name != "more")

    @property
    def may_have_missed_rows(self) -> bool:
        """Whether rows may be missing though the run is whole: it met a limit, or a dead Next link."""
        has_dead_link = not self.paging.param and any(gap.outcome.page is None for gap in self.gaps)
        return self.count == self.paging.max_pages or has_dead_link or self.ending.outcome is not None

    @property
    def closing_line(self) -> str:
        if not self.count and self.ending.outcome:
            return self.ending.reason
        how = "broke off" if self.ending.is_failure else "ended"
        return f"the list {how} after {counted(self.count, 'page')}: {self.ending.reason}"

    # What came?

    def _fetch(self) -> Outcome:
        outcome, self.request = self.scheduler.wait(self.start()), None
        # Some servers choose their format by the Accept header, and their next links do not say which.
        page, earlier = outcome.page, self.last and self.last.page
        if page and earlier and not self.accept:
            if page.media_type != earlier.media_type and page.content.strip():
                self.accept = earlier.media_type or "*/*"
                return self._fetch()
        return replace(outcome, url=self.pager.url)

    def _act_on(self, outcome: Outcome) -> Ending | None:
        """See whether the answer is a failure, a gap, a repeat, an overlap or new rows, and handle it."""
        page = outcome.page
        if page is None:
            is_gap = not outcome.has_failed or (self.count and _says_out_of_range(outcome))
            return self._after_gap(outcome, PageRows([])) if is_gap else self._after_failure(outcome)
        try:
            rows = self.read(page, not self.count and not self.gaps)
        except SelectorError:
            raise
        except ScrapeError as error:
            return self._after_failure(outcome.failed(f"parse: {error}"))
        if rows.records and (_identity(rows) in self.seen or self._is_first_page_again(rows)):
            return self._after_repeat(outcome, rows)
        if problem := self._problem_with(outcome.url, page, rows):
            return self._after_failure(outcome.failed(problem))
        if not rows.records:
            return self._after_gap(outcome, rows)
        if moved := self._overlap(rows):
            return self._after_overlap(outcome, rows, moved)
        return self._after_rows(outcome, page, rows)

    def _problem_with(self, url: str, page: Page, rows: PageRows) -> str | None:
        """Return why an HTML page is an error page, or None. The reader of JSON checks its own."""
        if page.is_json or (self.last and self.last.page.is_json):
            return None
        summary = summarize(url, page, rows.records, self.error_pages.needs_layout(url))
        if not rows.records:
            if page.response.status_code == 204:
                return None
            if self.last and _login_has_ended(self.last.page, page):
                return "login: it has no rows, and the login has ended; log in again"
            # After a short page, the list is likely to be over, whatever the link says.
            is_expected = self.pager.expects_rows and self.evidence.is_last_page_full and not self.gaps
            summary.should_have_rows = is_expected and not page.document.select_one("a[href*=page]")
        # Any page with rows shows the layout. The fingerprint is left out, as a repeat is this loop's to judge.
        self.error_pages.add(replace(summary, is_empty=not rows.records, fingerprint=""))
        return self.error_pages.problem(summary)

    def _is_first_page_again(self, rows: PageRows) -> bool:
        """Whether a page number that we tried gave the first page again, though its adverts or prices may differ."""
        if not self.last:
            return False
        if self.is_number_guessed and self.count == 1:
            return _share_a_key_column(self.last.rows.records, rows.records)
        if not self.pager.is_trial or self.pager.is_offset:
            return False
        shared = set(rows.keys) & set(self.last.rows.keys)
        return not rows.identity and len(shared) > max(len(rows.keys) / 2, 1)

    def _overlap(self, rows: PageRows) -> int:
        """Count a numbered page's rows that stood lower down on the page before, if that shows that the
        step is too short. A pinned row stays in its place, and a new row pushes down only one."""
        pager, earlier = self.pager, self.last.rows.keys if self.last else ()
        places = {key: place for place, key in enumerate(earlier)}
        if not isinstance(pager, NumberPager) or len(places) < len(earlier):
            return 0  # rows that are alike tell nothing
        moved = sum(places.get(key, -1) > place for place, key in enumerate(rows.keys))
        if pager.is_offset:
            # Two equal rows may meet at a page's edge, so a single one counts only if the step was a guess.
            is_guess = pager.is_trial or not self.evidence.is_last_page_full
            return moved if moved > 1 or is_guess else 0
        # If the number counts rows after all, a step of 1 on pages of 10 moves 9 of them up.
        expected = len(earlier) - pager.step
        return moved if expected > 0 and moved >= expected / 2 else 0

    # What next? Each of these turns the page and returns None, or returns the ending.

    def _after_rows(self, outcome: Outcome, page: Page, rows: PageRows) -> Ending | None:
        """Accept a page's rows, unless an unexplained gap came before it, and turn the page."""
        for gap in self.gaps:
            if not gap.leads_on:
                return _failure(gap.outcome, f"empty: it {gap.problem}, but the page after it has rows")
        if self.count >= MAX_PAGINATION and self.paging.max_pages is None:
            return _failure(outcome, f"limit: it has over {MAX_PAGINATION:,} pages; set max_pages")
        pager = self.pager
        self.evidence.note(page, rows, pager.number, pager.is_offset)
        self.seen.add(_identity(rows))
        self.count, self.last, self.gaps = self.count + 1, AcceptedPage(outcome, page, rows), []
        envelope = envelope_of(page, rows)
        if envelope.has_more is False and not self.evidence.sign_of_more(next_was_tried=True):
            # A number or a cursor can always be sent again, so the flag decides. A next URL overrules it.
            if self.paging.param or not pager.turn(page, rows):
                return Ending(f"{mask_url(page.url)} says that it is the last page", next_was_tried=True)
            return None
        if pager.turn(page, rows) or self._go_on_by_number(page, rows, envelope):
            return None
        assert isinstance(pager, LinkPager)
        if pager.leads_back:
            return Ending(f"{mask_url(page.url)} leads back to an earlier page")
        return Ending(f"{mask_url(page.url)} has no {pager.sought(page)}")

    def _go_on_by_number(self, page: Page, rows: PageRows, envelope: Envelope) -> bool:
        """With nothing named, ask for the second page of JSON by a number, if anything suggests one."""
        if self.paging.next or self.count > 1 or not page.is_json:
            return False
        if not (name := echoed_parameter(envelope)):
            has_more = bool(self.evidence.sign_of_more(next_was_tried=False))
            name = guessed_parameter(self.first, has_more and not envelope.next_token)
            if not name or (not has_more and envelope.is_only_page(len(rows.records))):
                return False
            self.is_number_guessed = True
        self.pager, self.paging = NumberPager(self.first, name, None), self.paging._replace(param=name)
        return self.pager.turn(page, rows)

    def _after_gap(self, outcome: Outcome, rows: PageRows) -> Ending | None:
        """Handle a page with no rows. It may be in the middle of the list, so look a little further."""
        page, pager = outcome.page, self.pager
        if outcome.result is Result.LEFT_OUT:
            return Ending(str(outcome.error), outcome, next_was_tried=bool(self.gaps))
        if not self.count and not self.gaps:  # it is the first page
            if pager.try_another_start(is_empty=page is not None):
                return None
            if page is None:
                return Ending(str(outcome.error), outcome)
        if page is None and pager.expects_new_page:
            return _failure(outcome, f"http: there is no such page, {_NOT_UNDERSTOOD}")
        return self._add_gap(outcome, rows)

    def _add_gap(self, outcome: Outcome, rows: PageRows) -> Ending | None:
        """Note a gap and turn the page, unless the list is over or has had too many gaps in a row."""
        page, pager = outcome.page, self.pager
        has_more = envelope_of(page, rows).has_more if page else None
        is_over = pager.is_past_pager or has_more is False
        if page and not has_more:
            self.evidence.note_empty(page.url)
        has_turned = page is not None and pager.turn(page, rows)
        leads_on = bool(has_more) or (has_turned and (isinstance(pager, LinkPager) or pager.expects_rows))
        self.gaps.append(Gap(outcome, "has no rows" if page else "is missing", leads_on))
        if is_over or len(self.gaps) > self._most_gaps(page, bool(has_more)):
            return self._ended_at_gap()
        return None if has_turned else self._look_past_gap()

    def _most_gaps(self, page: Page | None, has_more: bool) -> int:
        """How many pages with no rows may follow each other, going by the latest of them."""
        if has_more or (page and page.is_json and self.pager.expects_new_page):
            return _MOST_EMPTY_REPLIES
        if self.gaps[-1].leads_on:
            return _MOST_EMPTY_PAGES if self.count else 1
        return 1 if self.count else 0

    def _look_past_gap(self) -> Ending | None:
        """After a short page the list is over. After a full one, the next number may show that it is not."""
        can_go_on = self.count and self.evidence.is_last_page_full and self.pager.skip(self._last_url)
        return None if can_go_on else self._ended_at_gap()

    def _ended_at_gap(self) -> Ending:
        return Ending(f"{mask_url(self.gaps[0].outcome.url)} {self.gaps[0].problem}", next_was_tried=True)

    def _after_repeat(self, outcome: Outcome, rows: PageRows) -> Ending | None:
        """Handle a page that was read before. Past its end, a list often repeats its first or last page."""
        pager = self.pager
        assert self.last and outcome.page
        is_last_again = self.count == 1 or _identity(rows) == _identity(self.last.rows)
        if isinstance(pager, NumberPager) and pager.try_further(len(rows.keys)):
            return None
        if self.gaps:
            return self._ended_at_gap()
        if pager.expects_new_page and not (pager.may_repeat and is_last_again):
            return _failure(outcome, f"overlap: it repeats an earlier page, {_NOT_UNDERSTOOD}")
        if self.count == 1 and isinstance(pager, LinkPager) and _has_new_text(outcome.page, self.last.page):
            return _failure(outcome, f"overlap: the page is new but its rows are not, {_WRONG_LIST}")
        self.evidence.tried.add(url_key(outcome.url))
        if is_last_again:  # if even the second page is the same, the site may not know the parameter
            reason = f"{mask_url(outcome.url)} has the same rows as the page before"
            return Ending(reason, next_was_tried=self.count > 1)
        self.gaps.append(Gap(outcome, "leads back to the same rows as an earlier page"))
        return self._look_past_gap()

    def _after_overlap(self, outcome: Outcome, rows: PageRows, moved: int) -> Ending | None:
        """Correct an offset that moved too little. For a page number, the user must give the step."""
        pager = self.pager
        assert isinstance(pager, NumberPager)
        if pager.is_offset and _identity(rows) != self.overlapping:
            self.overlapping = _identity(rows)
            pager.lengthen_step(moved)
            return None
        advice = f"set step= (--page-step), perhaps to {pager.step + moved}"
        return _failure(outcome, f"overlap: its rows overlap the last page's; {advice}")

    def _after_failure(self, outcome: Outcome) -> Ending | None:
        """Fail the list, unless the page lies past its end or `allow_failures` lets us skip it."""
        pager = self.pager
        if isinstance(outcome.cause, HTTPError) and outcome.cause.response.status_code in (400, 422):
            if not self.count and pager.try_another_start(is_empty=False):
                return None
            if self.is_number_guessed and self.count == 1:
                return Ending(f"the server refused {mask_url(outcome.url)}")
        if self.gaps and not self.gaps[0].leads_on:  # we were only looking further
            return self._ended_at_gap()
        if pager.is_past_pager:
            return Ending(f"{mask_url(self._last_url)} is the last in its pager", next_was_tried=True)
        if pager.number is not None and len(self.passed_over) < self.allow_failures:
            self.passed_over.append(outcome)
            self.evidence.note_failed(outcome.url)
            pager.skip(self._last_url)
            return None
        return _failure(outcome)

    @property
    def _last_url(self) -> str:
        return self.last.outcome.url if self.last else self.first.url

    def _ask_for_signs_of_more(self) -> None:
        """Turn a normal ending into a failure, if the last page shows that the list goes on."""
        ending = self.ending
        if not self.last or ending.is_failure:
            return
        sign = self.evidence.sign_of_more(ending.next_was_tried)
        advice = "try again later, or say where the next page is with next= (--next) or param= (--page-param)"
        if ending.outcome and ending.outcome.name == "robots":
            if not sign and self.pager.expects_rows and not self.gaps:
                sign = "it links to that page"
            advice = (
                "take only what is allowed with max_pages= (--max-pages), or see robots= (--ignore-robots)"
            )
        problem = f"the list has more pages, as {sign}; {advice}" if sign else self.evidence.displaced_rows()
        if problem:
            failure = self.last.outcome.failed(f"more: {problem}")
            self.ending = Ending(f"{ending.reason}, but {problem}", failure)


def _failure(outcome: Outcome, reason: str = "") -> Ending:
    """End the list in failure. A page that was read needs a `reason` why it is of no use."""
    failure = outcome.failed(reason) if reason else outcome
    return Ending(str(failure.error), failure)


def _login_has_ended(earlier: Page, page: Page) -> bool:
    """Whether the earlier page offered to log out, and this one offers only to log in."""
    if not offers_logout(earlier.document) or offers_logout(page.document):
        return False
    return any(is_login_url(url) for _, url in linked_urls(page.document))


def _has_new_text(page: Page, earlier: Page) -> bool:
    """Whether a page says more that is new than a notice, a clock or another page number would."""
    if not page.is_html:
        return False
    lines = set(page.document.text.splitlines()).difference(earlier.document.text.splitlines())
    return len(lines) > 2 and sum(map(len, lines)) > NOTICE_LENGTH


def _share_a_key_column(earlier: list[Any], later: list[Any]) -> bool:
    """Whether an ID, or a text that differs from row to row, has the same values on both pages."""
    for name in earlier[0] if len(earlier) > 1 and set(map(type, earlier + later)) == {dict} else ():
        one, other = ([str(row.get(name)) for row in rows] for rows in (earlier, later))
        is_key = name == "id" or not one[0].isdigit()  # a "position" may start again on each page
        if is_key and one == other and len(set(one)) == len(one):
            return True
    return False


def _identity(rows: PageRows) -> int:
    return hash(rows.identity or tuple(rows.keys))


def _says_out_of_range(outcome: Outcome) -> bool:
    """Whether an error only says that the page is past the end, as some APIs do with a 400."""
    if not isinstance(outcome.cause, HTTPError):
        return False
    response = outcome.cause.response
    return response.status_code in (400, 416, 422) and bool(re.search(NO_RESULTS, response.text[:500]))
