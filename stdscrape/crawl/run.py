"""One run of a crawl: take each outcome, call its handler, queue its links, store the result.

All of this happens in the thread that iterates over the crawler, so handlers need no locks.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..errors import ScrapeError
from ..runs.error_pages import (
    PROMISED_AND_EMPTY,
    apology,
    has_values,
    is_only_apology,
    is_place_for_login,
    says_no_results,
)
from ..runs.fetcher import Fetcher, only_text
from ..runs.outcome import Outcome, Result
from ..runs.page import NoDataYet, Page
from ..runs.report import Report
from ..runs.scope import Scope, url_key
from .fingerprints import fingerprint
from .following import Follower, page_links, turns_the_page
from .frontier import DONE, EMPTY, REDIRECTED, REPEAT, Frontier, Job, Mark
from .held_pages import HeldPages
from .page_data import Delivery
from .scheduler import Scheduler

if TYPE_CHECKING:
    from .crawler import Crawler
    from .state import State


class Run:
    """`records` is the place to start reading."""

    def __init__(self, crawler: Crawler, fetcher: Fetcher, scope: Scope, state: State | None) -> None:
        self.crawler = crawler
        self.fetcher = fetcher
        self.state = state
        self.report = Report(allow_failures=crawler.allow_failures)
        self.frontier = Frontier(scope, self.report, crawler.max_depth, crawler.max_pages)
        self.follower = Follower(self.frontier, crawler.rules, fetcher)
        self.session_ids = self.follower.session_ids
        self.held = HeldPages(self.frontier, crawler.rules)
        self.promised: set[str] = set()  # the next pages of lists that had records
        self.delivery = Delivery(self.frontier)
        self.put_off: deque[tuple[Job, Outcome, str]] = deque()  # each with its page's URL on the shelf

    def records(self) -> Iterator[Any]:
        """The crawl loop."""
        for url in self.crawler.start:
            self.frontier.offer(url, 0)
        if self.crawler.sitemaps:
            self.follower.queue_sitemap_pages(self.crawler.start)
        yield from self._store([])
        with closing(self.delivery.shelf):
            while self.report.pending or self.delivery.late or self.frontier.nearer:
                yield from self._fetch_all()
                if self.frontier.nearer:
                    self._follow_again(self.frontier.nearer.popleft())
                elif self.delivery.late:
                    yield from self._store(self._deliver_late(self.delivery.late.popleft()))
                elif self.put_off:
                    job, outcome, url = self.put_off.popleft()
                    outcome.page = Page(self.delivery.shelf.get(url))
                    yield from self._finish(job, outcome)
        last_records = self._store(self.held.judge())
        self.report.end()
        if self.state and self.report.whole:
            self.state.finish_pass()
        yield from last_records

    def _fetch_all(self) -> Iterator[Any]:
        scheduler = Scheduler(self.fetcher, self.frontier, self.crawler.workers, self.crawler.per_host)
        for job, outcome in scheduler.outcomes():
            if outcome.page:
                outcome.page.may_wait = self.report.pending > 1  # another page may yet send it data
            try:
                yield from self._finish(job, outcome)
            except NoDataYet:
                assert outcome.page
                self.delivery.keep(outcome.page)
                self.put_off.append((job, replace(outcome, page=None), outcome.page.url))

    def _finish(self, job: Job, outcome: Outcome) -> list[Any]:
        records = self._take(job, outcome)
        self.frontier.close(job)
        return self._store(records)

    def _deliver_late(self, url: str) -> list[Any]:
        """Call the handler of a page that was read, for the data that has come since."""
        landed = self.delivery.landing(url)
        handler = landed and self.crawler.rules.handler_for(landed, url)
        if not landed or not (parcels := self.delivery.take(url)):
            return []
        depth = self.frontier.depth_of(landed)  # the data may have come a longer way
        page: Page | None
        if landed in self.delivery.shelf:
            page = Page(self.delivery.shelf.get(landed))
        elif self.delivery.reads_data.get(id(handler)) is False:  # it would only give the same again
            return []
        else:  # an earlier run read it
            page = self._fetch_again(url)
        if page is None:
            return []
        page.depth = depth
        handler = self.crawler.rules.handler_for(page.url, url)
        records = self.delivery.handle(handler, page, parcels)[0] if handler else []
        labels = tuple(parcel.label for parcel in parcels)
        return self.held.add_records(Mark(page.url, depth, DONE, delivered=labels), records)

    def _follow_again(self, nearer: Mark) -> None:
        """Queue the links of a page that has proved nearer the start. We have its records already."""
        was_read = self.delivery.landing(nearer.url)
        if was_read and not self.frontier.is_full and (page := self._fetch_again(nearer.url)):
            page.depth = nearer.depth
            self.follower.queue_links(page, page_links(page, self.fetcher.session.user_agent))
            for url in self.delivery.followed.get(url_key(page.url), []):
                self.frontier.offer(url, page.depth + 1, page.url)
            self._store([])

    def _fetch_again(self, url: str) -> Page | None:
        outcome = self.fetcher.fetch(only_text(self.fetcher.session.prepare_found(url)))
        if not outcome.page:
            self.report.add(outcome)
        return outcome.page

    def resume(self, state: State) -> bool:
        """Take over what the state file holds. Returns whether its pass has any more to do."""
        limited, unsettled = [], []
        for mark in state.marks():
            if mark.name in ("scope", "depth", "max_pages"):  # this run's limits may be wider
                limited.append(mark)
            elif mark.name in ("", "robots", "too_large"):
                unsettled.append(mark)
            else:
                self.frontier.restore(mark)
                self.held.remember(mark)
                if mark.fingerprint:
                    self.session_ids.add(mark.url, mark.fingerprint)
            if mark.name == REDIRECTED:
                self.delivery.moved[url_key(mark.url)] = mark.url  # the file does not say where to
        for parcel in state.parcels():
            self.delivery.add(parcel)
        for mark in limited:
            self.frontier.offer(mark.url, mark.depth, mark.source)
        has_wider_limits = self.frontier.has_work
        for mark in unsettled:
            self.frontier.offer(mark.url, mark.depth, mark.source)
        self.frontier.unsaved.clear()  # the file has them already
        if state.is_finished is None:
            return self.frontier.has_work
        return has_wider_limits or not state.is_finished

    def stored_records(self, records: Iterator[Any]) -> Iterator[Any]:
        for record in records:
            self.report.count_records(1)
            yield record

    def _store(self, records: list[Any]) -> list[Any]:
        """Write what has changed to the state file, all or nothing."""
        marks, parcels = self.frontier.unsaved, self.delivery.unsaved
        self.frontier.unsaved, self.delivery.unsaved = [], []
        self.report.count_records(len(records))
        if self.state and (marks or records or parcels):
            return self.state.commit(marks, records, parcels)
        return records

    def _take(self, job: Job, outcome: Outcome) -> list[Any]:
        """Act on one outcome, and return its records."""
        if page := outcome.page:
            try:
                return self._read(job, outcome, page)
            except ScrapeError as error:
                if error is not page.unreadable:
                    raise  # the handler's fault, and the job stays pending
                outcome = outcome.failed(f"parse: {error}")
        if outcome.name == "login" and job.depth and self._is_members_link(job.url):
            return self.held.settle([Mark(job.url, job.depth, outcome.reason)], [])
        if outcome.result is Result.FAILED:
            return self._fail(job, outcome.reason)
        marks = _redirect_marks(job, outcome)
        if outcome.reason == REPEAT:
            self._note_repeat(job, outcome.landed)
        else:
            marks.append(Mark(outcome.landed, job.depth, outcome.reason, source=job.source))
        if outcome.result is Result.LEFT_OUT and self._is_astray(outcome):
            return self.held.hold(job, outcome.landed, marks, [])
        return self.held.settle(marks, [])

    def _read(self, job: Job, outcome: Outcome, page: Page) -> list[Any]:
        """Queue a page's links and call its handler, unless it is known or is an error page."""
        marks = _redirect_marks(job, outcome)
        excuse = apology(page)
        if excuse and is_only_apology(page, excuse):
            return self._fail(job, f"empty: it only says {excuse!r}")
        is_stand_in = bool(excuse) or self._is_astray(outcome)  # several URLs may be sent to this one
        if self.frontier.has_read(page.url):  # by way of another URL
            self._note_repeat(job, page.url)
            return self.held.hold(job, page.url, marks, []) if is_stand_in else self.held.settle(marks, [])
        version = self.session_ids.version_of(page)
        if version and self.session_ids.is_repeat(page.url, version):
            return self.held.settle([Mark(job.url, job.depth, REDIRECTED)], [])

        page.depth = job.depth
        links = page_links(page, self.fetcher.session.user_agent)  # before a handler edits the tree
        job.leads_on |= self.follower.queue_links(page, links)  # if it is put off, they will not be new again
        handler = self.crawler.rules.handler_for(page.url, job.url)
        parcels = self.delivery.take(job.url, page.url)
        records, has_followed = self.delivery.handle(handler, page, parcels) if handler else ([], False)
        gave_values = has_values(records, page)
        if gave_values:
            self.promised.update(url for url, rel in links if rel and turns_the_page(url, rel))
        elif job.url in self.promised and not says_no_results(page):
            return self._fail(job, PROMISED_AND_EMPTY)

        self.frontier.claim(page.url, job.depth)
        if version:
            self.session_ids.add(page.url, version)
        self.delivery.note_landing(job.url, page.url)
        done = Mark(page.url, job.depth, DONE, version, delivered=tuple(parcel.label for parcel in parcels))
        if gave_values and not excuse:  # the usual case
            return self.held.settle([*marks, done], records)

        # The page gave no values, or has an excuse. Is there a good reason for that?
        if marks and is_stand_in:
            done = done._replace(fingerprint=None, source=job.source)
            return self.held.hold(job, page.url, [*marks, done], records)
        identity = version or fingerprint(page)
        done = done._replace(fingerprint=identity, source=job.source)
        is_passed_through = not handler and (not page.is_html or page.response.status_code == 204)
        if not excuse and (job.leads_on or has_followed or is_passed_through or says_no_results(page)):
            return self.held.settle([*marks, done], records)
        if marks or records or parcels:
            return self.held.hold(job, identity, [*marks, done], records)
        return self.held.settle([done._replace(outcome=EMPTY)], [])

    def _note_repeat(self, job: Job, landed: str) -> None:
        self.delivery.note_landing(job.url, landed)
        self.frontier.offer(landed, job.depth)  # this may be the shorter way to it

    def _fail(self, job: Job, reason: str) -> list[Any]:
        self.frontier.fail(job.url, job.depth if job.is_begun else None, reason, job.source)
        return []

    def _is_members_link(self, url: str) -> bool:
        """Every shop has a "My account" link, which leads to a login. No rule asked for it by name."""
        return is_place_for_login(url) and not self.crawler.rules.names(url)

    def _is_astray(self, outcome: Outcome) -> bool:
        return outcome.is_diverted and self.crawler.rules.is_astray(outcome.landed, outcome.url)


def _redirect_marks(job: Job, outcome: Outcome) -> list[Mark]:
    is_same_page = outcome.landed == job.url or url_key(outcome.landed) == url_key(job.url)
    return [] if is_same_page else [Mark(job.url, job.depth, REDIRECTED)]
