"""Read pages in several processes, as parsing keeps one core busy."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any

from ..runs.page import Page


def map_in_processes(read: Callable[[Page], Any], pages: Iterable[Page], processes: int) -> Iterator[Any]:
    """Yield the result of `read` for each page, in order."""
    with ProcessPoolExecutor(processes) as pool:
        running: deque[Future[Any]] = deque()
        for number, page in enumerate(pages):
            if number == 0:  # what the reader learns from it, such as which table to take, holds for all
                yield read(page)
                continue
            running.append(pool.submit(read, page))
            if len(running) > 4 * processes:  # so that the pages are not all in memory
                yield running.popleft().result()
        yield from (future.result() for future in running)
