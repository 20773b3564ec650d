"""Decide which of a run's requests goes out next.

Different hosts are asked at the same time. A worker gets a request only when its host is ready for
it, and a redirect or a retry comes back to the queue. So no request waits in a worker, and one slow
host holds up no other.
"""

from __future__ import annotations

import heapq
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from ..net.request import Call
from ..net.transfer import Transfer
from ..url.resolve import split_url
from .fetcher import Fetcher, only_text
from .outcome import Outcome, Result
from .workers import Workers

_Item = TypeVar("_Item")
REPEAT = "repeat: it was read by way of another URL"
_LOOK_AHEAD = 64  # `in_order` fetches no more pages than this past one that is slow


class Request:
    """A page to fetch. With no `call`, it is a GET of a URL that was found on another page."""

    __slots__ = ("call", "outcome", "rank", "transfer", "url", "was_sent")

    def __init__(self, url: str, call: Call | None = None) -> None:
        self.url, self.call = url, call
        # With max_depth this is the depth. It waits for any request in flight that is two or more lower.
        self.rank = 0
        self.transfer: Transfer | None = None  # from when its turn comes, until it has its outcome
        self.was_sent = False
        self.outcome: Outcome | None = None

    def advance(self, fetcher: Fetcher) -> Outcome | None:
        """Make one HTTP request, in a worker. Returns None if a redirect or a retry must follow."""
        assert self.transfer
        return fetcher.advance(self.transfer)


@dataclass
class Host:
    """One host's waiting requests, and those that a worker has."""

    queue: deque[Request] = field(default_factory=deque)
    in_flight: list[Request] = field(default_factory=list)
    is_due: bool = False  # it has a place in the scheduler's heap


class Scheduler:
    """`add` requests, and take them back with their outcomes: as they finish, or `in_order`.

    `is_repeat` is asked before each step, with the URL that a request has reached, whether the
    caller has that page already.
    """

    def __init__(self, fetcher: Fetcher, workers: int = 8, per_host: int | None = None) -> None:
        self.fetcher = fetcher
        self.workers = Workers(workers)
        self.per_host = per_host
        self.is_repeat: Callable[[Request, str], bool] = lambda request, url: False
        self.hosts: dict[str, Host] = {}
        self.due: list[tuple[float, str]] = []  # a heap: when to look at each host next

    def close(self) -> None:
        self.workers.close()

    def add(self, request: Request, goes_first: bool = False) -> Request:
        url = request.transfer.call.url if request.transfer else request.url
        queue = self._wake(split_url(url).authority).queue
        queue.insert(0 if goes_first else len(queue), request)
        return request

    def next_finished(self) -> Request | None:
        """Wait until some request has its outcome. Returns None if there are no more."""
        while self.due or self.workers.busy:
            finished = self._start_next() if self._time_until_due() <= 0 else self._receive()
            if finished:
                finished.transfer = None
                return finished
        return None

    def wait(self, request: Request) -> Outcome:
        """The outcome of a request that was added. Any others make progress meanwhile."""
        while request.outcome is None:
            self.next_finished()
        return request.outcome

    def in_order(
        self, items: Iterable[tuple[_Item, Request | None]]
    ) -> Iterator[tuple[_Item, Outcome | None]]:
        """Each item with the outcome of its request, if it has one."""
        window: deque[tuple[_Item, Request | None]] = deque()

        def first() -> tuple[_Item, Outcome | None]:
            item, request = window.popleft()
            return item, self.wait(request) if request else None

        for item, request in items:
            window.append((item, request and self.add(request)))
            while window and (len(window) >= _LOOK_AHEAD or not window[0][1] or window[0][1].outcome):
                yield first()
        while window:
            yield first()

    def _time_until_due(self) -> float:
        longest = 0.25  # waking now and then lets Ctrl-C through on Windows
        if not self.due or self.workers.busy >= self.workers.most:
            return longest
        return min(self.due[0][0] - time.monotonic(), longest)

    def _wake(self, name: str, when: float = 0.0) -> Host:
        """Schedule a look at a host's queue, after the hosts that are waiting and not before `when`."""
        host = self.hosts.get(name) or self.hosts.setdefault(name, Host())
        if not host.is_due:
            host.is_due = True
            heapq.heappush(self.due, (max(when, time.monotonic()), name))
        return host

    def _start_next(self) -> Request | None:
        """Start the next request of the host that is due. Returns it only if it need not be made."""
        name = heapq.heappop(self.due)[1]
        host = self.hosts[name]
        host.is_due = False
        if not host.queue:
            return None
        request, fetcher = host.queue[0], self.fetcher
        if request.transfer is None:
            call = request.call or only_text(fetcher.session._prepare_found(request.url))
            request.transfer = fetcher.begin(call)
        url = request.transfer.call.url
        request.outcome = self._check(request, request.transfer)
        if request.outcome:
            self._wake(name)
            return host.queue.popleft()
        needs_robots, pace = fetcher.needs_robots(url), fetcher.pacer.of(url)
        most = 1 if needs_robots else self._most_at_once(pace.delay)
        if len(host.in_flight) >= most or any(other.rank < request.rank - 1 for other in host.in_flight):
            return None  # the end of one of its requests will wake the host
        if pace.ready_at <= time.monotonic():
            request.was_sent |= not needs_robots
            host.in_flight.append(host.queue.popleft())
            if needs_robots:  # the request keeps its place, and this turn fetches robots.txt
                task = partial(fetcher.advance, request.transfer)
            else:
                task = partial(request.advance, fetcher)
            is_alone = not (self.workers.busy or self.due or host.queue)
            self.workers.start((request, name), task, is_alone)
        self._wake(name, pace.ready_at)
        return None

    def _check(self, request: Request, transfer: Transfer) -> Outcome | None:
        # A temporary redirect is followed even to a page that was read: it may renew a cookie, and send us back.
        if not transfer.is_diverted and self.is_repeat(request, transfer.call.url):
            return Outcome(Result.LEFT_OUT, request.url, transfer.call.url, reason=REPEAT)
        return self.fetcher.check(transfer)

    def _most_at_once(self, delay: float) -> int:
        if self.per_host:
            return self.per_host
        return 1 if delay else max(min(self.workers.most // 2, 4), 1)

    def _receive(self) -> Request | None:
        """Wait for a worker, or until a host is due. Returns the worker's request if that is finished."""
        finished = self.workers.next_finished(max(self._time_until_due(), 0))
        if finished is None:
            return None
        label, result = finished
        request: Request = label[0]
        self._wake(label[1]).in_flight.remove(request)
        if isinstance(result, Exception):
            raise result
        if result is None:
            self.add(request, goes_first=True)  # to finish what was begun
            return None
        request.outcome = result
        return request
