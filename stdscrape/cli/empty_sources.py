"""Among several URLs, find the error pages that came with status 200, as a crawl does."""

from __future__ import annotations

from ..crawl.fingerprints import fingerprint
from ..errors import ParseError
from ..runs.error_pages import (
    SAME_EMPTY_PAGE,
    EmptyPages,
    apology,
    has_values,
    is_only_apology,
    says_no_results,
)
from ..runs.outcome import Outcome, Result
from ..runs.page import Page
from .inputs import Records


def fingerprint_if_empty(page: Page, records: Records, may_be_search: bool) -> str | None:
    """Some pages are errors on their face, and raise. Others show it only by being empty and all alike.

    For a search, "no results" is an answer.
    """
    words = apology(page)
    if words and is_only_apology(page, words):
        raise ParseError(f"it only says {words!r}")
    is_answer = not words and (has_values(records, page) or (may_be_search and says_no_results(page)))
    return None if is_answer else fingerprint(page)


def alike_and_empty(fingerprints: list[tuple[str, str]]) -> list[Outcome]:
    """Given each empty page's URL and fingerprint, the failure of each that is like another."""
    empty_pages = EmptyPages(queries_count=True)
    for url, likeness in fingerprints:
        empty_pages.add(url, likeness)
    return [Outcome(Result.FAILED, url, url, reason=SAME_EMPTY_PAGE) for url in empty_pages.failed()]
