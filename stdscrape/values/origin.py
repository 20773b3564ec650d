"""What a job tells `save` beside its records, so that a file which is added to night after night stays right."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any


class Origin:
    """Which job some records come from. The `recipe` and `sources` tell it from others that write to the file.

    Before the job runs, `save` puts in `selectors` what the job found last time. The job leaves
    there what it used, and says whether it `has_all_rows`: an allowed failure may have hidden some.
    """

    def __init__(self, recipe: str = "", sources: Iterable[str] = ()) -> None:
        self.recipe, self.sources = recipe, list(sources)
        self.selectors: Any = None
        self.has_all_rows = True


class PartlyRead(dict[Any, Any]):
    """A record whose detail page could not be read. Its `unread` columns hold None for "unknown"."""

    def __init__(self, values: Any = (), unread: Iterable[str] = ()) -> None:
        super().__init__(values)
        self.unread = list(unread)

    def copy(self) -> PartlyRead:
        return PartlyRead(self, self.unread)


def with_values(record: Any, values: dict[Any, Any]) -> dict[Any, Any]:
    """Make a record with these values, which keeps the `unread` columns of `record`."""
    return PartlyRead(values, record.unread) if isinstance(record, PartlyRead) else values
