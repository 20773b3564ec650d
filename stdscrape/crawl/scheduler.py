"""Decide which of a crawl's requests goes out next.

A worker gets one request at a time, and only when its host is ready for it. A redirect or retry
comes back to the queue. So no page waits in a worker, and one slow host holds up no other.
"""

from __future__ import annotations

import heapq
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from ..runs.fetcher import Fetcher, only_text
from ..runs.outcome import Outcome
from ..runs.workers import Workers
from ..url.resolve import split_url
from .frontier import Frontier, Job


@dataclass
class Host:
    """One host's waiting jobs, and those that a worker has."""

    queue: deque[Job] = field(default_factory=deque)
    in_flight: list[Job] = field(default_factory=list)
    is_due: bool = False  # it has a place in the scheduler's heap


class Scheduler:
    """Takes the frontier's jobs, and gives back their outcomes."""

    def __init__(self, fetcher: Fetcher, frontier: Frontier, workers: int, per_host: int | None) -> None:
        self.fetcher = fetcher
        self.frontier = frontier
        self.workers = Workers(workers)
        self.per_host = per_host
        self.hosts: dict[str, Host] = {}
        self.due: list[tuple[float, str]] = []  # a heap: when to look at each host next

    def outcomes(self) -> Iterator[tuple[Job, Outcome]]:
        """Each job with what came of it. The caller may add jobs between two of these."""
        try:
            while True:
                for job in self.frontier.new_jobs:
                    self._wake(split_url(job.url).authority).queue.append(job)
                self.frontier.new_jobs.clear()
                if not self.due and not self.workers.busy:
                    return
                if self._time_until_due() <= 0:
                    yield from self._serve(heapq.heappop(self.due)[1])
                else:
                    yield from self._receive()
        finally:
            self.workers.close()

    def _time_until_due(self) -> float:
        longest = 0.25  # waking now and then lets Ctrl-C through on Windows
        if not self.due or self.workers.busy >= self.workers.most:
            return longest
        return min(self.due[0][0] - time.monotonic(), longest)

    def _wake(self, name: str, when: float = 0.0) -> Host:
        """See that a host is looked at: after the others that are waiting, and not before `when`."""
        host = self.hosts.get(name) or self.hosts.setdefault(name, Host())
        if not host.is_due:
            host.is_due = True
            heapq.heappush(self.due, (max(when, time.monotonic()), name))
        return host

    def _serve(self, name: str) -> Iterator[tuple[Job, Outcome]]:
        """Start this host's next request, if it can take one."""
        host = self.hosts[name]
        host.is_due = False
        if not host.queue:
            return
        job = host.queue[0]
        if job.trip is None:
            job.trip = self.fetcher.begin(only_text(self.fetcher.session.prepare_found(job.url)))
        if outcome := self.frontier.objection(job, job.trip) or self.fetcher.objection(job.trip):
            self._wake(name)
            yield host.queue.popleft(), outcome
            return
        needs_robots = self.fetcher.needs_robots(job.trip.call.url)
        pace = self.fetcher.pacer.of(job.trip.call.url)
        if self._is_busy(host, job, 1 if needs_robots else self._most_at_once(pace.delay)):
            return  # the end of one of its requests will wake it
        if pace.ready_at <= time.monotonic():
            if not needs_robots:
                self.frontier.begin(job)
            host.in_flight.append(host.queue.popleft())
            self.workers.start((job, name), partial(self.fetcher.advance, job.trip))
        self._wake(name, pace.ready_at)

    def _most_at_once(self, delay: float) -> int:
        if self.per_host:
            return self.per_host
        return 1 if delay else max(min(self.workers.most // 2, 4), 1)

    def _is_busy(self, host: Host, job: Job, most: int) -> bool:
        # A page in flight may yet show a shorter way to this one, which matters for max_depth.
        if self.frontier.max_depth and any(other.depth < job.depth - 1 for other in host.in_flight):
            return True
        return len(host.in_flight) >= most

    def _receive(self) -> Iterator[tuple[Job, Outcome]]:
        """Wait for a request to end, or for a host to be due."""
        finished = self.workers.next_finished(max(self._time_until_due(), 0))
        if finished is None:
            return
        (job, name), result = finished
        self._wake(name).in_flight.remove(job)
        if isinstance(result, Exception):
            raise result
        if result:
            yield job, result
        else:  # it goes first, to finish what was begun
            self._wake(split_url(job.trip.call.url).authority).queue.appendleft(job)
