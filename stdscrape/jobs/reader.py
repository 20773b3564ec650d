"""`Reader`: the base class of the objects that take records from a job's pages."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ..errors import ScrapeError, brief, log_warning
from ..paging.page_rows import PageRows
from ..runs.page import Page

if TYPE_CHECKING:
    from ..extract.records import Field
    from ..tree.nodes import Document

Records = list[Any]
Batch = tuple[str, Iterable[Any]]  # a page's name, and its records


class Nothing(ScrapeError):
    """A source was read, and does not have what was asked for."""


class Reader:
    """Takes the records from each page. It passes problems to `warn`, and its choices to `tell`."""

    rows: str | None = None
    fields: Mapping[str, Field] | None = None
    warn: Callable[[str], object] = staticmethod(log_warning)
    tell: Callable[[str], object] = staticmethod(str)

    def read(self, page: Page, is_first: bool) -> PageRows:
        """Return the page's rows, or raise `Nothing`. `is_first` is false on a list's later pages."""
        raise NotImplementedError

    def recipe(self) -> object:
        """Return what the reader was asked to read, which tells two jobs on one source apart."""
        fields = {name: "" if callable(field) else field for name, field in (self.fields or {}).items()}
        return [self.rows, fields]

    def found_selectors(self) -> Any:
        """Return the selectors that were guessed, in a form that JSON can hold."""

    def reuse_selectors(self, selectors: Any) -> None:
        """Use what `found_selectors` gave in an earlier run."""

    def completed(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        """Pass the batches on. A reader that learns from several pages holds the first ones back."""
        return batches

    def finish(self) -> None:
        """Give any warnings that had to wait until all the pages were read."""


class FunctionReader(Reader):
    """Reads each page by itself, with a function."""

    def __init__(self, function: Callable[[Page], Records], recipe: object = None) -> None:
        self.function, self._recipe = function, recipe

    def recipe(self) -> object:
        return self._recipe

    def read(self, page: Page, is_first: bool) -> PageRows:
        return PageRows(self.function(page))


def nothing_found(document: Document, selector: str, problem: str = "", as_xpath: bool = False) -> Nothing:
    """Build the error for a selector that matched nothing, with the likely cause."""
    from ..extract.hints import why_no_match

    problem = problem or f"nothing matches {brief(selector)!r}"
    return Nothing(why_no_match(problem, document, selector, as_xpath))
