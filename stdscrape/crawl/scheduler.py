"""Decide which request goes out next. All of a crawl's politeness is here.

A host gets a request only when its robots.txt is known and allows it, and its delay has passed.
No page waits in a worker, so one slow or strict host holds up no other. Its redirect or retry
comes back as a new job, and so passes the same checks. Only robots.txt is retried in the worker.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Union

from ..charset import media_type
from ..errors import ScrapeError
from ..limits import MAX_PAGE_BYTES
from ..net.pacing import RETRIED_STATUSES, retry_wait
from ..net.request import Dropped
from ..net.response import Response
from ..net.session import Session
from ..urls import split_url
from .frontier import Frontier, Host, Job
from .manners import PoliteFetcher, refusal, site_delay, too_slow
from .robots import Robots
from .workers import Finished, Workers

if TYPE_CHECKING:
    from .crawler import Crawler

_ROBOTS_LIFETIME = 24 * 3600  # RFC 9309, "Caching"


class Refused(NamedTuple):
    """A job that will get no reply. It is a failure if a later run might do better."""

    reason: str
    is_failure: bool = False


Outcome = Union[Response, Robots, ScrapeError, Refused]


class Scheduler:
    def __init__(self, crawler: Crawler, session: Session, frontier: Frontier) -> None:
        self.crawler = crawler
        self.session = session
        self.frontier = frontier
        self.workers = Workers(crawler.workers)
        self.pages_begun = 0
        # A start URL may carry a login, which is for its own origin.
        calls = [session.prepare("GET", url) for url in crawler.start]
        self.logins = {origin: call.secrets for call in calls if call.secrets for origin in call.trusted}

    def outcomes(self) -> Iterator[tuple[Job, Outcome]]:
        """Each job with what came of it. The caller may add jobs between two of these."""
        while True:
            yield from self._dispatch()
            waiting = [host for host in self.frontier.hosts.values() if host.queue]
            if not waiting and not self.workers.busy:
                return
            now = time.monotonic()
            pauses = [host.ready_at - now for host in waiting if host.ready_at > now]
            # Waking now and then also lets Ctrl-C through on Windows.
            finished = self.workers.next_finished(min([0.25 if self.workers.busy or pauses else 0, *pauses]))
            if finished and (outcome := self._receive(finished)):
                yield outcome

    def _dispatch(self) -> Iterator[tuple[Job, Outcome]]:
        hosts = self.frontier.hosts
        for name, host in list(hosts.items()):
            while host.queue:
                job = host.queue[0]
                origin = split_url(job.url).origin
                robots = self._known_robots(host, origin)
                if verdict := self._without_request(job, host, robots):
                    yield host.queue.popleft(), verdict
                    continue
                if not self._may_start(job, host) or (robots is None and origin in host.robots):
                    break
                if robots is None:
                    host.robots[origin] = None
                    job = Job(origin + "/robots.txt", job.depth, "robots")
                else:
                    host.queue.popleft()
                    self.pages_begun += _is_new_page(job)
                host.in_flight.append(job)
                host.pause(host.delay)
                hosts[name] = hosts.pop(name)  # the others come first next time
                self.workers.start((job, host), partial(self._fetch, job, host.delay))

    def _known_robots(self, host: Host, origin: str) -> Robots | None:
        if not self.crawler.robots and origin not in host.robots:
            host.robots[origin] = Robots()
        robots = host.robots.get(origin)
        if robots and time.time() - robots.mtime() > _ROBOTS_LIFETIME:
            del host.robots[origin]
            return None
        return robots

    def _without_request(self, job: Job, host: Host, robots: Robots | None) -> Outcome | None:
        most = self.crawler.max_pages
        if most is not None and self.pages_begun >= most and not (job.via or job.attempt):
            return Refused(f"max_pages: the crawl stopped at {most}")
        if robots is None or job.kind == "site":
            return robots
        if reason := refusal(robots, self.session.user_agent, job.url):
            return Refused(f"robots: {reason}", is_failure=bool(robots.problem))
        return Refused(f"wait: {host.closed}", is_failure=True) if host.closed else None

    def _may_start(self, job: Job, host: Host) -> bool:
        most = self.crawler.per_host or (1 if host.delay else max(min(self.workers.most // 2, 4), 1))
        if self.workers.busy >= self.workers.most or len(host.in_flight) >= most:
            return False
        # A page in flight may yet show a shorter way to this one, which matters for max_depth.
        if self.crawler.max_depth and any(other.depth < job.depth - 1 for other in host.in_flight):
            return False
        return time.monotonic() >= host.ready_at

    def _fetch(self, job: Job, delay: float) -> Outcome:
        """Runs in a worker thread."""
        call = self.session.prepare_found(job.url, self.frontier.scope.trusted)
        if self.logins:
            call.secrets = self.logins.get(split_url(job.url).origin, {})
            call.trusted = frozenset([split_url(job.url).origin]) if call.secrets else call.trusted
        if job.kind == "robots":
            return PoliteFetcher(self.session, call, delay, False).robots(job.url)
        call.retries, call.follow_redirects = 0, False
        if job.kind == "page":
            call.max_bytes = min(call.max_bytes or MAX_PAGE_BYTES, MAX_PAGE_BYTES)
            call.stream = lambda response, pieces: not is_text(response)  # is not even read
        return self.session.send(call, check=False)

    def _receive(self, finished: Finished) -> tuple[Job, Outcome] | None:
        (job, host), result = finished.label, finished.result
        host.in_flight.remove(job)
        if isinstance(result, Exception) and not isinstance(result, ScrapeError):
            raise result
        if isinstance(result, Robots):
            host.robots[split_url(job.url).origin] = result
            if not self.session.offline:
                host.delay = max(host.delay, site_delay(result, self.session.user_agent))
                host.closed = too_slow(host.delay) if host.delay > self.crawler.delay else None
        host.ready_at = max(host.ready_at, finished.at + host.delay)
        response = result if isinstance(result, Response) else None
        if isinstance(result, Dropped) or (response and response.status_code in RETRIED_STATUSES):
            wait = retry_wait(job.attempt, response)
            host.closed = host.closed or too_slow(wait)
            host.pause(wait)  # the whole host, not just this page
            if job.attempt < self.session.retries and not host.closed:
                job.attempt += 1
                host.queue.appendleft(job)
                return None
        return None if isinstance(result, Robots) else (job, result)


def _is_new_page(job: Job) -> bool:
    return job.kind == "page" and not job.via and not job.attempt


def is_text(response: Response) -> bool:
    kind = media_type(response.headers.text("content-type"))
    is_data = kind.endswith(("/xml", "+xml", "json", "javascript")) and not kind.startswith("image/")
    return not kind or kind.startswith("text/") or is_data
