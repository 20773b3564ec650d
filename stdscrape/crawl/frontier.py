"""A crawl's queue, and its record of every URL that it has met."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator
from enum import IntEnum

from ..limits import MAX_CRAWL_DEPTH, MAX_SEGMENT_REPEATS, MAX_URL_LENGTH
from ..runs.report import Report
from ..runs.scheduler import Request
from ..runs.scope import Scope, path_repeats, url_key
from ..url.resolve import split_url
from .callbacks import Callback

# A URL's status. Any other is the reason why it was skipped.
PENDING, DONE, REDIRECTED, FAILED = "", "done", "redirected", "failed"
# A URL with one of these is queued again if it gets more to do. One that is gone or forbidden is not.
_MAY_BE_QUEUED = (PENDING, DONE, REDIRECTED, "depth", "nofollow", "url_repeats")


class RuleCall(IntEnum):
    """Tracks the one call of its rule's handler that a page gets when a link leads to it."""

    NOT_ASKED = 0
    DUE = 1
    MADE = 2


class CrawlRequest(Request):
    """One URL of a crawl, and what is to be done with its page. `source` is the page that links to it."""

    __slots__ = ("callbacks", "depth", "is_queued", "read_depth", "rule_call", "source", "status")

    def __init__(self, url: str, depth: int, source: str | None) -> None:
        super().__init__(url)
        self.depth, self.source = depth, source
        self.status = PENDING
        self.is_queued = False
        self.rule_call = RuleCall.NOT_ASKED
        self.callbacks: list[Callback] = []
        self.read_depth: int | None = None  # the depth that its links were followed from

    @property
    def status_name(self) -> str:
        return self.status.partition(":")[0]


class Frontier:
    """`add` URLs and `take` their requests. It keeps `report` up to date, and lists what has changed
    in `unsaved`, for the state file."""

    def __init__(self, scope: Scope, report: Report, max_depth: int | None, max_pages: int | None) -> None:
        self.scope, self.report = scope, report
        self.max_depth, self.max_pages = max_depth, max_pages
        self.requests: dict[str, CrawlRequest] = {}  # by `url_key`
        self.queue: deque[CrawlRequest] = deque()
        self.deferred: dict[CrawlRequest, bool] = {}  # with whether each is still waiting
        self.counted: set[CrawlRequest] = set()  # towards max_pages
        self.unsaved: dict[CrawlRequest, None] = {}

    def knows(self, url: str, depth: int) -> bool:
        """A quick test that spares `add` most links: they were added before, and are spelt as their key."""
        request = self.requests.get(url)
        return request is not None and request.depth <= depth and bool(request.rule_call)

    def request_for(self, url: str, depth: int, source: str | None) -> CrawlRequest:
        key = url_key(url)
        if key not in self.requests:
            self.requests[key] = CrawlRequest(key if key == url else split_url(url).address, depth, source)
        return self.requests[key]

    def add(self, url: str, depth: int, source: str | None = None, callback: Callback | None = None) -> bool:
        """Ask for a page, for a callback or else for its rule. Returns whether there is anything new to do."""
        request = self.request_for(url, depth, source)
        is_new = callback is not None or not request.rule_call
        if callback:
            request.callbacks.append(callback)
        elif is_new:
            request.rule_call = RuleCall.DUE
        self.update(request, depth, is_new)
        return is_new and request.is_queued

    def update(self, request: CrawlRequest, depth: int, has_work: bool = False) -> None:
        """Queue a request if it has work to do, or if a shorter path to its page has been found.
        In that case its links are followed again, as more of them are now within max_depth."""
        if depth < request.depth:
            request.depth = depth
            has_work = has_work or self.max_depth is not None
        if has_work:
            self.unsaved[request] = None
            if not request.is_queued and request.status_name in _MAY_BE_QUEUED:
                self.enqueue(request)

    def enqueue(self, request: CrawlRequest) -> None:
        url, depth = split_url(request.url), request.depth
        if reason := self.scope.skip_reason(url) or self.scope.folder_skip_reason(url):
            self.set_status(request, reason)
        elif self.max_depth is not None and depth > self.max_depth:
            self.set_status(request, f"depth: more than {self.max_depth} links from the start")
        elif path_repeats(url):
            self.set_status(request, f"url_repeats: one name is in its path over {MAX_SEGMENT_REPEATS} times")
        elif self.max_depth is None and depth > MAX_CRAWL_DEPTH:
            self.fail(request, f"depth: more than {MAX_CRAWL_DEPTH:,} links from the start; set max_depth")
        elif len(request.url) > MAX_URL_LENGTH:
            self.fail(request, f"url_length: over {MAX_URL_LENGTH:,} characters")
        else:
            self.set_status(request, PENDING)
            request.is_queued = True
            self.report.pending += 1
            if request.read_depth is not None:  # max_pages has counted it already
                self.queue.appendleft(request)
            else:
                self.queue.append(request)

    def skip_link(self, url: str, depth: int, reason: str) -> None:
        """Leave a link out. Another link to the same URL may yet be followed."""
        if url_key(url) not in self.requests:
            self.set_status(self.request_for(url, depth, None), reason)

    @property
    def pages_left(self) -> float:
        """How many more pages max_pages allows."""
        return float("inf") if self.max_pages is None else self.max_pages - len(self.counted)

    def take(self, should_wait: Callable[[CrawlRequest], bool]) -> Iterator[CrawlRequest]:
        """Yield the queued requests, as far as max_pages allows. One that should wait is deferred, once."""
        while self.queue and (self.pages_left > 0 or self.queue[0].read_depth is not None):
            request = self.queue.popleft()
            if request not in self.deferred and should_wait(request):
                self.deferred[request] = True
                continue
            if request.read_depth is None:
                self.counted.add(request)
            request.outcome, request.was_sent = None, False
            request.rank = request.depth if self.max_depth else 0  # a page in flight may show a shorter way
            yield request

    def queue_deferred(self) -> bool:
        """Queue the requests that were deferred. Returns whether there were any."""
        waiting = [request for request, is_waiting in self.deferred.items() if is_waiting]
        self.deferred = dict.fromkeys(waiting, False)
        self.queue += waiting
        return bool(waiting)

    def is_repeat(self, request: Request, url: str) -> bool:
        """Whether the page at `url`, which a request has reached, has had all that the request would do to it."""
        assert isinstance(request, CrawlRequest)
        page = self.requests.get(url_key(url))
        if page is None or page.read_depth is None or request.callbacks:
            return False
        is_nearer = self.max_depth is not None and request.depth < page.read_depth
        return not is_nearer and (request.rule_call != RuleCall.DUE or page.rule_call == RuleCall.MADE)

    def finish(self, request: CrawlRequest) -> None:
        """Stop counting a request as pending, because it has its outcome or will not be made."""
        request.is_queued, request.outcome = False, None
        self.report.pending -= 1
        if not request.was_sent and request.read_depth is None:
            self.counted.discard(request)

    def skip_the_rest(self) -> None:
        for request in self.queue:
            self.finish(request)
            if request.status != DONE:  # as it is if a redirect led there
                self.set_status(request, f"max_pages: the crawl stopped at {self.max_pages}")

    def fail_lost_logins(self) -> None:
        """Fail the URLs that were skipped as needing a login, if similar ones were read.

        If /list?page=1 was read and /list?page=2 asks for a login, our login has expired.
        """
        skipped = [request for request in self.requests.values() if request.status_name == "login"]
        if not skipped:
            return
        read = {re.sub("[0-9]+", "0", one.url) for one in self.requests.values() if one.status == DONE}
        advice = "though pages like it were read; log in, or try again later"
        for request in skipped:
            if re.sub("[0-9]+", "0", request.url) in read:
                self.fail(request, f"{request.status}, {advice}")

    def set_status(self, request: CrawlRequest, status: str) -> None:
        """Change a URL's status, and move it to the matching count in the report."""
        report = self.report
        report.done += (status == DONE) - (request.status == DONE)
        report.redirected += (status == REDIRECTED) - (request.status == REDIRECTED)
        for reasons in report.skipped, report.failed:
            reasons.pop(request.url, None)
        if status not in (PENDING, DONE, REDIRECTED, FAILED):
            report.skipped[request.url] = status
        if request.source and status.startswith(("gone", FAILED)):
            report.linked_from[request.url] = request.source
        request.status = status
        self.unsaved[request] = None

    def fail(self, request: CrawlRequest, reason: str) -> None:
        """Mark a URL as failed. In the state file it stays pending, so the next run tries it again."""
        self.set_status(request, FAILED)
        self.report.failed[request.url] = reason
        # Saving moves it to the end of the file's queue, so that the next run tries the others first.
        if reason.startswith(("given_up", "wait")):
            del self.unsaved[request]

    def restore(self, saved: list[CrawlRequest]) -> bool:
        """Load an earlier run's URLs. Returns whether this run's limits let in any that were left out."""
        limited, pending = [], []
        for request in saved:
            self.requests[url_key(request.url)] = request
            name, status, request.status = request.status_name, request.status, ""
            if name in ("scope", "exclude", "depth", "max_pages"):
                limited.append(request)
            elif name in (PENDING, "robots", "too_large"):
                pending.append(request)
            else:
                self.set_status(request, status)
                request.read_depth = request.depth if status == DONE else None
            if name == DONE and request.depth == 0:
                self.scope.add_start_page(request.url)
            if name in (DONE, "gone", "binary"):
                self.counted.add(request)
        for request in limited:
            self.enqueue(request)
        has_wider_limits = bool(self.queue) and self.pages_left > 0
        for request in pending:
            self.enqueue(request)
        self.unsaved.clear()  # the file has them already
        return has_wider_limits
