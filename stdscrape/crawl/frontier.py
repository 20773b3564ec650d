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
    """A page that a link leads to goes to its rule's handler, once. This says how far that has got."""

    NOT_ASKED = 0
    DUE = 1
    MADE = 2


class CrawlRequest(Request):
    """One URL of a crawl, and what is to be done with its page. `source` is the page that links to it."""

    __slots__ = ("callbacks", "depth", "fingerprint", "is_queued", "read_at", "rule_call", "source", "status")

    def __init__(self, url: str, depth: int, source: str | None) -> None:
        super().__init__(url)
        self.depth, self.source = depth, source
        self.status = PENDING
        self.is_queued = False
        self.rule_call = RuleCall.NOT_ASKED
        self.callbacks: list[Callback] = []
        self.read_at: int | None = None  # the depth that its links were followed from
        self.fingerprint: str | None = None  # only where URLs may hold a session id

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
        self.put_off: dict[CrawlRequest, bool] = {}  # with whether each is still waiting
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
        """Queue a request that has work to do. So has one that proves to be nearer the start than we
        thought: more of what lies beyond it is then within max_depth."""
        if depth < request.depth:
            request.depth = depth
            has_work = has_work or self.max_depth is not None
        if has_work:
            self.unsaved[request] = None
            if not request.is_queued and request.status_name in _MAY_BE_QUEUED:
                self.enqueue(request)

    def enqueue(self, request: CrawlRequest) -> None:
        url, depth = split_url(request.url), request.depth
        if reason := self.scope.objection(url) or self.scope.folder_objection(url):
            self.settle(request, reason)
        elif self.max_depth is not None and depth > self.max_depth:
            self.settle(request, f"depth: more than {self.max_depth} links from the start")
        elif path_repeats(url):
            self.settle(request, f"url_repeats: one name stands in its path over {MAX_SEGMENT_REPEATS} times")
        elif self.max_depth is None and depth > MAX_CRAWL_DEPTH:
            self.fail(request, f"depth: more than {MAX_CRAWL_DEPTH:,} links from the start; set max_depth")
        elif len(request.url) > MAX_URL_LENGTH:
            self.fail(request, f"url_length: over {MAX_URL_LENGTH:,} characters")
        else:
            self.settle(request, PENDING)
            request.is_queued = True
            self.report.pending += 1
            if request.read_at is not None:  # max_pages has counted it already
                self.queue.appendleft(request)
            else:
                self.queue.append(request)

    def decline(self, url: str, depth: int, reason: str) -> None:
        """Leave a link out. Another link to the same URL may yet be followed."""
        if url_key(url) not in self.requests:
            self.settle(self.request_for(url, depth, None), reason)

    @property
    def room(self) -> float:
        """How many more pages max_pages allows."""
        return float("inf") if self.max_pages is None else self.max_pages - len(self.counted)

    def take(self, should_wait: Callable[[CrawlRequest], bool]) -> Iterator[CrawlRequest]:
        """The queued requests, as far as max_pages allows. One that should wait is put off, but only once."""
        while self.queue and (self.room > 0 or self.queue[0].read_at is not None):
            request = self.queue.popleft()
            if request not in self.put_off and should_wait(request):
                self.put_off[request] = True
                continue
            if request.read_at is None:
                self.counted.add(request)
            request.outcome, request.was_sent = None, False
            request.rank = request.depth if self.max_depth else 0  # a page in flight may show a shorter way
            yield request

    def wake(self) -> bool:
        """Queue the requests that were put off. Returns whether there were any."""
        waiting = [request for request, is_waiting in self.put_off.items() if is_waiting]
        self.put_off = dict.fromkeys(waiting, False)
        self.queue += waiting
        return bool(waiting)

    def is_repeat(self, request: Request, url: str) -> bool:
        """Whether the page at `url`, which a request has reached, has had all that the request would do to it."""
        assert isinstance(request, CrawlRequest)
        page = self.requests.get(url_key(url))
        if page is None or page.read_at is None or request.callbacks:
            return False
        is_nearer = self.max_depth is not None and request.depth < page.read_at
        return not is_nearer and (request.rule_call != RuleCall.DUE or page.rule_call == RuleCall.MADE)

    def finish(self, request: CrawlRequest) -> None:
        """The request has had its outcome, or has been given up."""
        request.is_queued, request.outcome = False, None
        self.report.pending -= 1
        if not request.was_sent and request.read_at is None:
            self.counted.discard(request)

    def skip_the_rest(self) -> None:
        for request in self.queue:
            self.finish(request)
            if request.status != DONE:  # as it is if a redirect led there
                self.settle(request, f"max_pages: the crawl stopped at {self.max_pages}")

    def fail_lost_logins(self) -> None:
        """A link that needs a login was skipped. But if /list?page=1 was read, /list?page=2 should not need one."""
        bounced = [request for request in self.requests.values() if request.status_name == "login"]
        read = {
            re.sub("[0-9]+", "0", one.url) for one in self.requests.values() if bounced and one.status == DONE
        }
        for request in bounced:
            if re.sub("[0-9]+", "0", request.url) in read:
                self.fail(
                    request, f"{request.status}, though pages like it were read; log in, or try again later"
                )

    def settle(self, request: CrawlRequest, status: str) -> None:
        """Give a URL its status, and count it under that and no longer under its last."""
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
        """In the state file the URL stays pending, so the next run tries it again."""
        self.settle(request, FAILED)
        self.report.failed[request.url] = reason
        # Saving moves it to the end of the file's queue, so that the next run tries the others first.
        if reason.startswith(("given_up", "wait")):
            del self.unsaved[request]

    def restore(self, saved: list[CrawlRequest]) -> bool:
        """Take over an earlier run's URLs. Returns whether this run's limits let in any that were left out."""
        limited, pending = [], []
        for request in saved:
            self.requests[url_key(request.url)] = request
            name, status, request.status = request.status_name, request.status, ""
            if name in ("scope", "exclude", "depth", "max_pages"):
                limited.append(request)
            elif name in (PENDING, "robots", "too_large"):
                pending.append(request)
            else:
                self.settle(request, status)
                request.read_at = request.depth if status == DONE else None
            if name == DONE and request.depth == 0:
                self.scope.add_start_page(request.url)
            if name in (DONE, "gone", "binary"):
                self.counted.add(request)
        for request in limited:
            self.enqueue(request)
        has_wider_limits = bool(self.queue) and self.room > 0
        for request in pending:
            self.enqueue(request)
        self.unsaved.clear()  # the file has them already
        return has_wider_limits
