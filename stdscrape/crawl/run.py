"""The crawl loop: fetch a page, call its handlers, queue its links, and store what came of it.

Only the fetching is done by other threads. All of this happens in the thread that iterates over the
crawler, so handlers need no locks.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..runs.error_pages import MAX_HELD, ErrorPages, Summary, summarize
from ..runs.fetcher import Fetcher
from ..runs.outcome import Outcome, Result
from ..runs.page import Page
from ..runs.report import Report
from ..runs.scheduler import REPEAT, Scheduler
from ..runs.scope import Scope, url_key
from .callbacks import Callback
from .following import Follower, page_links
from .frontier import DONE, PENDING, REDIRECTED, CrawlRequest, Frontier, RuleCall
from .rules import Handler, call_handler

if TYPE_CHECKING:
    from .crawler import Crawler
    from .state import State


@dataclass(eq=False)
class Visit:
    """The result of reading one page. The state file gets all of it at once, or none of it."""

    asked: list[CrawlRequest]  # the requests that led to the page
    target: CrawlRequest  # that of its own URL, after any redirects
    summary: Summary | None = None  # to tell whether it is an error page
    records: list[Any] = field(default_factory=list)
    callbacks: list[Callback] = field(default_factory=list)  # those that were made
    rule_calls: list[CrawlRequest] = field(default_factory=list)  # the requests whose rule's call was made


class Run:
    """One run of a crawl. `records` is the place to start reading."""

    def __init__(self, crawler: Crawler, fetcher: Fetcher, scope: Scope, state: State | None) -> None:
        self.crawler, self.fetcher, self.state = crawler, fetcher, state
        self.rules = crawler.rules
        self.report = Report(allow_failures=crawler.allow_failures)
        self.frontier = Frontier(scope, self.report, crawler.max_depth, crawler.max_pages)
        self.follower = Follower(self.frontier, self.rules, fetcher, is_stored=state is not None)
        self.error_pages = ErrorPages(queries_count=False)
        self.held: deque[Visit] = deque()  # pages that may be error pages, as later ones will show
        self.once_held: list[Visit] = []  # those that passed, and gave no record

    def records(self) -> Iterator[Any]:
        """Crawl until the queue is empty, and yield each page's records once they are stored."""
        frontier = self.frontier
        self.follower.queue_start(self.crawler.start, self.crawler.sitemaps)
        self._save()
        with closing(Scheduler(self.fetcher, self.crawler.workers, self.crawler.per_host)) as scheduler:
            scheduler.is_repeat = frontier.is_repeat
            while True:
                # A page that may yet be sent data is deferred until there is nothing else to fetch.
                for queued in frontier.take(self.follower.may_get_data):
                    scheduler.add(queued)
                if request := scheduler.next_finished():
                    assert isinstance(request, CrawlRequest) and request.outcome
                    yield from self._act_on(request, request.outcome)
                elif not frontier.queue_deferred():
                    break
        while self.held:
            yield from self._release(self.held.popleft())
        self._end()

    def _act_on(self, request: CrawlRequest, outcome: Outcome) -> list[Any]:
        """Act on one request's outcome. Returns the records that are ready."""
        self.frontier.finish(request)
        if outcome.has_failed:
            self.frontier.fail(request, outcome.reason)
            return self._save()
        visit = Visit([request], self.frontier.request_for(outcome.final_url, request.depth, request.source))
        if visit.target is not request:
            self.frontier.set_status(request, REDIRECTED)
            self.crawler.redirects[request.url] = visit.target.url
        if outcome.page:
            if request.depth == 0:
                self.frontier.scope.add_start_page(outcome.final_url)
            if problem := self._read(visit, outcome.page):
                self._fail(visit, problem)
                return self._save()
        elif outcome.reason == REPEAT:
            self.frontier.set_status(visit.target, DONE)
        else:  # a later run, with other limits, may read it
            visit.target.rule_call = visit.target.rule_call or request.rule_call
            self.frontier.set_status(visit.target, outcome.reason)
        if outcome.is_diverted and outcome.result is not Result.GONE:
            self._check_redirect(visit, outcome)
        return self._hold_or_store(visit)

    def _read(self, visit: Visit, page: Page) -> str | None:
        """Call the page's handlers and queue its links. Returns the reason, if it proves unreadable."""
        request, target = visit.asked[0], visit.target
        page.depth = target.depth = min(request.depth, target.depth)
        is_first_reading, target.read_depth = target.read_depth is None, page.depth
        self.frontier.set_status(target, DONE)
        links = page_links(page, self.fetcher)  # before a handler can edit the tree
        try:
            has_followed = self._call_handlers(visit, page)
        except Exception as error:
            if error is page.parse_error:
                return f"parse: {error}"
            if problem := self.error_pages.problem(summarize(request.url, page, [])):
                return problem  # an error page lacks what the handler expects, and that is no bug of its own
            raise
        leads_on = self.follower.queue_links(page, links, has_records=bool(visit.records))
        if is_first_reading or visit.callbacks:
            self._summarize(visit, page, has_followed, leads_on)
        return None

    def _calls_for(self, visit: Visit, page: Page) -> list[tuple[Handler, Callback | None]]:
        """List the handler calls that a page is due: one for each callback that waits for it, and one
        with no data for its rule's handler, if a link leads here and that handler has not had the page."""
        requests = list(dict.fromkeys([*visit.asked, visit.target]))
        rule_handler = self.rules.handler_for(page.url, visit.asked[0].url)
        for request in requests:
            visit.callbacks += request.callbacks
            request.callbacks = []
        calls: list[tuple[Handler | None, Callback | None]]
        calls = [(callback.handler or rule_handler, callback) for callback in visit.callbacks]
        gets_data = any(handler == rule_handler for handler, _ in calls)
        is_linked = any(request.rule_call == RuleCall.DUE for request in requests)
        if is_linked and not gets_data and visit.target.rule_call != RuleCall.MADE:
            calls.append((rule_handler, None))
        if is_linked or gets_data:
            visit.rule_calls = [request for request in requests if request.rule_call != RuleCall.MADE]
            for request in visit.rule_calls:
                request.rule_call = RuleCall.MADE
        return [(handler, callback) for handler, callback in calls if handler]

    def _call_handlers(self, visit: Visit, page: Page) -> bool:
        """Call the page's handlers, and return whether they followed anything new."""
        followed = []
        for number, (handler, callback) in enumerate(self._calls_for(visit, page)):
            own = Page(page.response) if number else page  # an earlier call may have edited the tree
            own.depth, own.data = page.depth, callback and callback.data
            parent = callback and callback._replace(data=repr(callback.data))  # as it was before the call
            visit.records += call_handler(handler, own)
            followed += [(*link, parent) for link in own.followed]
        return self.follower.queue_followed(page, followed)

    def _summarize(self, visit: Visit, page: Page, has_followed: bool, leads_on: bool) -> None:
        """Describe the page to `error_pages`, along with what only the crawl knows about it."""
        url = visit.asked[0].url
        has_handler = bool(visit.callbacks or self.rules.handler_for(page.url, url))
        if not has_handler and (not page.is_html or page.response.status_code == 204):
            return
        visit.summary = summary = summarize(url, page, visit.records, self.error_pages.needs_layout(url))
        if url in self.follower.frames:
            summary.layout = None
        is_named = bool(visit.callbacks) or self.rules.names(url)
        summary.is_wanted = is_named or (has_handler and summary.is_bare)
        summary.should_have_rows = url in self.follower.next_pages and not summary.filled
        if is_named and has_handler:  # the user wants records from it, so new links alone do not vouch for it
            leads_on = False
        self.error_pages.add(summary, has_followed or leads_on)

    def _check_redirect(self, visit: Visit, outcome: Outcome) -> None:
        """If several item pages get a 302 to one page of another kind, such as the home page, they were not read."""
        if self.rules.is_other_kind(outcome.final_url, outcome.url):
            summary = Summary(outcome.url, is_empty=True, fingerprint=url_key(outcome.final_url))
            self.error_pages.add(summary)
            if not (visit.summary and self.error_pages.problem(visit.summary)):
                visit.summary = summary

    def _hold_or_store(self, visit: Visit) -> list[Any]:
        """Store a visit and return its records, unless later pages may show that it is an error page."""
        if visit.summary and self.error_pages.is_suspect(visit.summary):
            self.held.append(visit)
            return self._release(self.held.popleft()) if len(self.held) > MAX_HELD else self._save()
        for held in self.held:
            if held.target is visit.target:  # it reached a held page, so it passes or fails with it
                held.asked += visit.asked
                held.records += visit.records
                held.callbacks += visit.callbacks
                held.rule_calls += visit.rule_calls
                return self._save()
        return self._save(visit.records, visit.callbacks)

    def _release(self, visit: Visit) -> list[Any]:
        """Fail a held page if it has proved to be an error page, and otherwise store it."""
        assert visit.summary
        if problem := self.error_pages.problem(visit.summary):
            self._fail(visit, problem)
            return self._save()
        if not visit.records and not visit.callbacks:
            visit.summary.layout = None  # it has passed that test, and the layouts of many pages take memory
            self.once_held.append(visit)
        return self._save(visit.records, visit.callbacks)

    def _fail(self, visit: Visit, reason: str) -> None:
        """Undo a visit, and fail its requests. Its callbacks are still pending in the state file."""
        for request in visit.rule_calls:
            request.rule_call = RuleCall.DUE
        if visit.target in visit.rule_calls or visit.target in visit.asked:  # no earlier visit had read it
            visit.target.read_depth = None
            self.frontier.set_status(visit.target, PENDING if visit.target.is_queued else REDIRECTED)
        for request in visit.asked:
            self.frontier.fail(request, reason)

    def _end(self) -> None:
        for visit in self.once_held:  # the same error page may have come again much later
            if visit.summary and (problem := self.error_pages.problem(visit.summary)):
                self._fail(visit, problem)
        self.frontier.skip_the_rest()
        self.frontier.fail_lost_logins()
        self._save()
        self.report.has_ended = True
        if self.state and self.report.whole:
            self.state.finish_pass()

    def _save(self, records: Iterable[Any] = (), made: Iterable[Callback] = ()) -> list[Any]:
        """Write what has changed to the state file, and return the records. A page that is held stays pending."""
        records, changed, sent = list(records), self.frontier.unsaved, self.follower.unsaved
        self.frontier.unsaved, self.follower.unsaved = {}, []
        self.report.records += len(records)
        if self.state is None:
            return records
        for visit in self.held:
            for request in (*visit.asked, visit.target):
                if request in changed:
                    self.frontier.unsaved[request] = changed.pop(request)
        return self.state.commit(list(changed), sent, list(made), records)

    def resume(self, state: State) -> bool:
        """Load the state file. Returns whether its pass has any more to do."""
        has_wider_limits = self.frontier.restore(state.requests())
        self.follower.restore(state.callbacks(self.follower.named))
        if state.is_finished is None:  # format 1 did not say
            return bool(self.frontier.queue) and self.frontier.pages_left > 0
        return has_wider_limits or not state.is_finished

    def stored_records(self, records: Iterator[Any]) -> Iterator[Any]:
        for record in records:
            self.report.records += 1
            yield record
