"""Search onward from many places, without going over the same ground twice.

Each of 10,000 rows may look for the heading above it. The first walks there, and caches the result
at each node on the way. The next search meets one of those nodes at once, and jumps to the result.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

_Place = TypeVar("_Place")


def passing(
    places: Iterable[_Place],
    beyond: Callable[[_Place], Iterable[_Place]],
    test: Callable[[_Place], object],
    cache: dict[Any, Any],
) -> Iterator[_Place]:
    """Yield the places that pass the test. `beyond` gives those that come after one of them. Searches that
    have the same direction and test share one `cache`."""
    ahead = iter(places)
    while True:
        found, visited = None, []
        for place in ahead:
            if place in cache:
                found = cache[place]
                if found is not None and found != place:
                    ahead = iter(beyond(found))
                break
            visited.append(place)
            if test(place):
                found = place
                break
        cache.update(dict.fromkeys(visited, found))
        if found is None:
            return
        yield found
