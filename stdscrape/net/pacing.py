"""When to ask a host again: the delay between requests, and the wait before a retry.

Every request takes its turn here, whether a session, a list or a crawl makes it.
"""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from ..url.resolve import split_url
from .headers import http_date
from .response import Response

RETRIED_STATUSES = (429, 502, 503, 504)


class Pace:
    """Spaces the requests to one host, across threads.

    The delay runs from the end of one to the start of the next, so it holds as the server sees
    it, and a server that is struggling is asked less often.
    """

    def __init__(self, delay: float, at_once: int) -> None:
        self.delay = delay
        self.refusals = 0  # requests in a row that got no page; only a run counts them
        self._last_seen = -math.inf  # when a request last began or ended
        self._paused_until = -math.inf
        self._places = threading.Semaphore(at_once)
        self._starting = threading.Lock()

    @property
    def ready_at(self) -> float:
        return max(self._last_seen + self.delay, self._paused_until)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait until the host may be asked. The request is made inside the `with`."""
        with self._places if self.delay else nullcontext():
            with self._starting:
                while (wait := self.ready_at - time.monotonic()) > 0:
                    time.sleep(wait)
                self._last_seen = time.monotonic()
            try:
                yield
            finally:
                self._last_seen = time.monotonic()

    def pause(self, seconds: float) -> None:
        """Hold back every request to the host, not just the one that failed."""
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def retry_wait(self, attempt: int, response: Response | None) -> float:
        """Return the seconds to wait after a failed attempt, of which the first is 0.

        The back-off doubles from half a second up to 30. Retry-After, as seconds or a date, may lengthen it.
        """
        back_off = min(max(0.5 * 2.0 ** min(attempt, 10), 0.25 * self.refusals), 30.0)
        asked = response.headers.text("retry-after") if response else ""
        if asked.replace(".", "", 1).isdecimal():
            return max(float(asked), back_off)
        until = http_date(asked)
        # The server's own clock, as ours may differ.
        now = (response and http_date(response.headers.text("date"))) or time.time()
        return max(until - now, back_off) if until else back_off


class Pacer:
    """The pace of each host. `longest_wait` is the most that a server may make us wait, and
    `at_once` is how many requests may overlap although there is a delay."""

    def __init__(self, delay: float, longest_wait: float, at_once: int = 1) -> None:
        self.delay = delay
        self.longest_wait = longest_wait
        self.at_once = at_once
        self._paces: dict[str, Pace] = {}

    def of(self, url: str) -> Pace:
        host = split_url(url).authority
        return self._paces.get(host) or self._paces.setdefault(host, Pace(self.delay, self.at_once))
