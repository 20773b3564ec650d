"""What every fetcher of many pages owes a site: ask robots.txt first, and leave gaps."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from ..errors import FetchError
from ..limits import MAX_CRAWL_DELAY
from ..net.request import Call
from ..net.response import Response
from ..net.session import Session
from ..urls import mask_url, split_url
from .robots import Robots


def site_delay(robots: Robots, agent: str) -> float:
    """The seconds that a site asks for between requests."""
    rate = robots.request_rate(agent)
    return max(robots.crawl_delay(agent) or 0.0, rate.seconds / rate.requests if rate else 0.0)


def refusal(robots: Robots, agent: str, url: str) -> str | None:
    """Why a URL must not be fetched, or None if it may."""
    return None if robots.can_fetch(agent, url) else robots.verdict(agent, url).reason


def too_slow(seconds: float) -> str | None:
    if seconds <= MAX_CRAWL_DELAY:
        return None
    return f"the site asks for a wait of {seconds:g} s, over the limit of {MAX_CRAWL_DELAY:g} s"


class PoliteFetcher:
    """Fetches one URL after another. Every request waits its turn and is checked against
    robots.txt, each redirect and retry too. `first` is the call that the caller named."""

    def __init__(self, session: Session, first: Call, delay: float, obey_robots: bool) -> None:
        self.session = session
        self.first = first
        self.delay = delay
        self.obey_robots = obey_robots
        self.known: dict[str, Robots] = {}
        self.last_host = ""
        self.ended: dict[str, float] = {}

    def get(self, url: str) -> Response:
        try:
            return self.session.send(replace(self.first, url=url, before_hop=self._before_page))
        finally:
            self._end_request()

    def robots(self, url: str) -> Robots:
        origin = split_url(url).origin
        if origin not in self.known:
            call = replace(self.first, url=url, stream=None, follow_redirects=True, before_hop=self._wait)
            self.known[origin] = Robots.from_call(self.session, call)
            self._end_request()
        return self.known[origin]

    def _before_page(self, url: str) -> None:
        self._end_request()
        asked = 0.0
        if self.obey_robots:
            robots, agent = self.robots(url), self.session.user_agent
            asked = site_delay(robots, agent)
            if reason := refusal(robots, agent, url) or too_slow(asked):
                raise FetchError(f"{mask_url(url)}: not fetched, because of robots.txt: {reason}")
        self._wait(url, asked)

    def _wait(self, url: str, asked: float = 0.0) -> None:
        self._end_request()
        host = split_url(url).authority
        if host in self.ended and not self.session.offline:
            time.sleep(max(self.ended[host] + max(self.delay, asked) - time.monotonic(), 0))
        self.last_host = host

    def _end_request(self) -> None:
        if self.last_host:
            self.ended[self.last_host] = time.monotonic()
            self.last_host = ""


@contextmanager
def polite_fetcher(
    url: str, session: Session | None, delay: float, obey_robots: bool
) -> Iterator[PoliteFetcher]:
    """A fetcher for the site that the caller named, on the caller's session or a new one."""
    with nullcontext(session) if session else Session() as client:
        yield PoliteFetcher(client, client.prepare("GET", url), delay, obey_robots)
