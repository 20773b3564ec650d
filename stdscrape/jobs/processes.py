"""Read pages in several processes, as parsing keeps one core busy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from typing import Any

from ..runs.look_ahead import look_ahead
from ..runs.page import Page


def map_in_processes(read: Callable[[Page], Any], pages: Iterable[Page], processes: int) -> Iterator[Any]:
    """Yield the result of `read` for each page, in order."""
    pages = iter(pages)
    with ProcessPoolExecutor(processes) as pool:
        # What the reader learns from the first page, such as which table to take, holds for all.
        yield from map(read, islice(pages, 1))
        running = (pool.submit(read, page) for page in pages)
        # There is a limit, so that the pages are not all in memory.
        for future in look_ahead(running, 4 * processes, must_wait=lambda future: True):
            yield future.result()
