"""Among several URLs, find the error pages that came with status 200, as a crawl does."""

from ..crawl.error_pages import (
    SAME_EMPTY_PAGE,
    EmptyPages,
    apology,
    has_values,
    is_only_apology,
    says_no_results,
)
from ..crawl.fingerprints import fingerprint
from ..crawl.page import Page
from ..errors import ScrapeError
from .inputs import Input, Records


class EmptySources:
    """Some pages are errors on their face. Others show it only by being empty and all alike."""

    def __init__(self) -> None:
        self.empty_pages = EmptyPages(queries_count=True)

    def check(self, source: Input, records: Records) -> None:
        if isinstance(source.source, bytes):
            return
        page = Page(source.source)
        words = apology(page)
        if words and is_only_apology(page, words):
            raise ScrapeError(f"it only says {words!r}")
        if words or not (has_values(records, page) or says_no_results(page)):
            self.empty_pages.add(source.name, fingerprint(page))

    def failures(self) -> list[tuple[str, ScrapeError]]:
        """Once all are checked, the name and the error of each that was empty and like another."""
        return [(name, ScrapeError(SAME_EMPTY_PAGE.partition(": ")[2])) for name in self.empty_pages.failed()]
