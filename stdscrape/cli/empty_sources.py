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
from ..crawl.outcome import Outcome, Result
from ..crawl.page import Page
from ..errors import ParseError
from .inputs import Records


class EmptySources:
    """Some pages are errors on their face. Others show it only by being empty and all alike."""

    def __init__(self, may_be_searches: bool) -> None:
        self.may_be_searches = may_be_searches  # for which "no results" is an answer
        self.empty_pages = EmptyPages(queries_count=True)

    def check(self, url: str, page: Page, records: Records) -> None:
        words = apology(page)
        if words and is_only_apology(page, words):
            raise ParseError(f"it only says {words!r}")
        if words or not (has_values(records, page) or (self.may_be_searches and says_no_results(page))):
            self.empty_pages.add(url, fingerprint(page))

    def failures(self) -> list[Outcome]:
        """Once all are checked, each that was empty and like another."""
        return [Outcome(Result.FAILED, url, url, reason=SAME_EMPTY_PAGE) for url in self.empty_pages.failed()]
