"""What takes the records from a job's pages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ..errors import ScrapeError, brief
from ..paging.page_rows import PageRows
from ..runs.page import Page
from ..source import log_warning

if TYPE_CHECKING:
    from ..extract.records import Field
    from ..tree.nodes import Document

Records = list[Any]
Batch = tuple[str, Iterable[Any]]  # a page's name, and its records


class Nothing(ScrapeError):
    """A source was read, and does not have what was asked for."""


class Reader:
    """`warn` is told of what looks wrong, and `tell` of the choices that were made."""

    rows: str | None = None
    fields: Mapping[str, Field] | None = None
    warn: Callable[[str], object] = staticmethod(log_warning)
    tell: Callable[[str], object] = staticmethod(str)

    def read(self, page: Page, is_first: bool) -> PageRows:
        """The page's rows. A list's later pages are not `is_first`. If a page has none, `Nothing` may say why."""
        raise NotImplementedError

    def recipe(self) -> object:
        """What it has been asked to read. Two jobs on one source are told apart by this."""
        fields = {name: "" if callable(field) else field for name, field in (self.fields or {}).items()}
        return [self.rows, fields]

    def found_selectors(self) -> Any:
        """What it guessed, as JSON can hold it."""

    def keep_to(self, selectors: Any) -> None:
        """Use what `found_selectors` gave in an earlier run."""

    def settled(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        """A reader that learns from several pages may hold their records back here."""
        return batches

    def finish(self) -> None:
        """All the pages have been read."""


class FunctionReader(Reader):
    """Reads each page by itself, with a function."""

    def __init__(self, function: Callable[[Page], Records], recipe: object = None) -> None:
        self.function, self._recipe = function, recipe

    def recipe(self) -> object:
        return self._recipe

    def read(self, page: Page, is_first: bool) -> PageRows:
        return PageRows(self.function(page))


def nothing_found(document: Document, selector: str, problem: str = "", as_xpath: bool = False) -> Nothing:
    """The error for a selector that matched nothing, with the likely cause."""
    from ..extract.hints import why_no_match

    problem = problem or f"nothing matches {brief(selector)!r}"
    return Nothing(why_no_match(problem, document, selector, as_xpath))
