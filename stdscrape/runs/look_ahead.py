"""Keep items in their order, while working ahead of the one that is not ready."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def look_ahead(items: Iterable[Item], most: int, must_wait: Callable[[Item], object]) -> Iterator[Item]:
    """Yield the items in order. While one `must_wait`, take up to `most` of those after it."""
    held: deque[Item] = deque()
    for item in items:
        held.append(item)
        while held and (len(held) > most or not must_wait(held[0])):
            yield held.popleft()
    while held:
        yield held.popleft()
