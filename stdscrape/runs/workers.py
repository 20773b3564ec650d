"""Threads that fetch. They share nothing with the crawl but two queues."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from queue import Empty, Queue, SimpleQueue
from typing import Any


class Workers:
    """A pool of daemon threads. Those of `concurrent.futures` must end before Python can, so Ctrl-C
    would wait for the slowest server."""

    def __init__(self, most: int) -> None:
        self.most = most  # not enforced here: the scheduler keeps `busy` within it
        self.busy = 0
        self._threads = 0
        self._tasks: SimpleQueue[tuple[Any, Callable[[], Any]] | None] = SimpleQueue()
        # Not SimpleQueue: before Python 3.13, its `get` can wait for ever if the timeout is tiny.
        self._results: Queue[tuple[Any, Any]] = Queue()

    def start(self, label: Any, task: Callable[[], Any], is_alone: bool) -> None:
        """Give a task to a thread. One that `is_alone` is done here, as nothing could overlap with it."""
        self.busy += 1
        if is_alone and sys.platform != "win32":  # where Ctrl-C cannot stop a wait on a socket
            return self._do(label, task)
        if self._threads < self.busy:
            self._threads += 1
            threading.Thread(target=self._work, name="stdscrape-fetch", daemon=True).start()
        self._tasks.put((label, task))

    def next_finished(self, timeout: float) -> tuple[Any, Any] | None:
        """A task's label, and what it returned or the exception that it raised."""
        try:
            finished = self._results.get(timeout=timeout)
        except Empty:
            return None
        self.busy -= 1
        return finished

    def close(self) -> None:
        for _ in range(self._threads):
            self._tasks.put(None)

    def _work(self) -> None:
        for label, task in iter(self._tasks.get, None):
            self._do(label, task)

    def _do(self, label: Any, task: Callable[[], Any]) -> None:
        try:
            self._results.put((label, task()))
        except Exception as error:
            self._results.put((label, error))
