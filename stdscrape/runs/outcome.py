"""The result of asking for one page, in any kind of run."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

from ..errors import FetchError, ScrapeError
from ..url.masking import mask_url

if TYPE_CHECKING:
    from .page import Page


class Result(Enum):
    """The four things that can become of a page."""

    READ = "read"
    GONE = "gone"  # 404 or 410: there is nothing there to miss
    LEFT_OUT = "left out"  # by the user's own limits, or the site's rules
    FAILED = "failed"  # so the run is not whole


@dataclass
class Outcome:
    """A page that was read is in `page`. Any other outcome has a `reason`, written "name: detail"."""

    result: Result
    url: str  # the one asked for
    final_url: str  # after any redirects
    is_diverted: bool = False  # one of those redirects was temporary
    page: Page | None = None
    reason: str = ""
    cause: ScrapeError | None = None
    login_page: Page | None = None  # the login page that came instead

    @property
    def has_failed(self) -> bool:
        return self.result is Result.FAILED

    @property
    def name(self) -> str:
        return self.reason.partition(":")[0]

    @property
    def error(self) -> ScrapeError:
        """The exception to raise if this page is the only one of its run."""
        return self.cause or FetchError(f"{mask_url(self.url)}: {self.reason.partition(': ')[2]}")

    def failed(self, reason: str, cause: ScrapeError | None = None) -> Outcome:
        """Make a failed copy of this outcome, for a page that was read and then proved to be of no use."""
        return Outcome(Result.FAILED, self.url, self.final_url, self.is_diverted, None, reason, cause)
