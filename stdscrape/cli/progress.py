"""The line of counts that a run over many pages shows on a terminal."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..runs.report import Report


def with_progress(records: Iterable[Any], report: Callable[[], Report]) -> Iterator[Any]:
    """Yield the records, while a thread redraws the line of counts."""
    is_over = threading.Event()

    def draw() -> None:
        while not is_over.wait(0.2):
            counts = report().counts
            line = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count or name == "done")
            print(f"\r{line:70}\r", end="", file=sys.stderr, flush=True)
        print(f"\r{'':70}\r", end="", file=sys.stderr, flush=True)

    thread = threading.Thread(target=draw, daemon=True)
    if sys.stderr.isatty():
        thread.start()
    try:
        yield from records
    finally:
        is_over.set()
        if thread.ident:
            thread.join()
