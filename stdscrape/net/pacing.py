"""When to ask a host again: the delay between requests, and the wait before a retry."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from .response import Response

RETRIED_STATUSES = (429, 502, 503, 504)


class Pacer:
    """Spaces the requests to each host, across threads.

    The delay runs from the end of one to the start of the next, so it holds as the server sees
    it, and a server that is struggling is asked less often.
    """

    def __init__(self, delay: float) -> None:
        self.delay = delay
        self._locks: dict[str, threading.Lock] = {}
        self._ended: dict[str, float] = {}

    def turn(self, host: str) -> AbstractContextManager[None]:
        return self._wait_for(host) if self.delay else nullcontext()

    @contextmanager
    def _wait_for(self, host: str) -> Iterator[None]:
        with self._locks.setdefault(host, threading.Lock()):
            if host in self._ended:
                time.sleep(max(self._ended[host] + self.delay - time.monotonic(), 0))
            try:
                yield
            finally:
                self._ended[host] = time.monotonic()


def retry_wait(attempt: int, response: Response | None) -> float:
    """Seconds to wait after a failed attempt (the first is 0): the back-off, or longer if the
    server says so in Retry-After, as seconds or as a date."""
    asked = response.headers.text("retry-after") if response else ""
    back_off = min(0.5 * 2.0 ** min(attempt, 10), 30.0)
    if asked.replace(".", "", 1).isdecimal():
        return max(float(asked), back_off)
    until = http_date(asked)
    # The server's own clock, as ours may differ.
    now = (response and http_date(response.headers.text("date"))) or time.time()
    return max(until - now, back_off) if until else back_off


def http_date(text: str) -> float | None:
    if not text:
        return None
    from ..feeds.dates import parse_date

    moment = parse_date(text)
    return moment.timestamp() if moment else None
