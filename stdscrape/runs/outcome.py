"""What came of asking for one page. Every kind of run is made of these."""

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
    """One that was read has its `page`. Any other has a `reason`, written "name: detail"."""

    result: Result
    url: str  # the one asked for
    landed: str  # where its redirects led
    is_diverted: bool = False  # one of them was only for now
    page: Page | None = None
    reason: str = ""
    cause: ScrapeError | None = None
    login_page: Page | None = None  # what came in its place

    @property
    def name(self) -> str:
        return self.reason.partition(":")[0]

    @property
    def error(self) -> ScrapeError:
        """What to raise where this page is the only one."""
        return self.cause or FetchError(f"{mask_url(self.url)}: {self.reason.partition(': ')[2]}")

    def failed(self, reason: str, cause: ScrapeError | None = None) -> Outcome:
        """This outcome, once the page that was read proves to be of no use."""
        return Outcome(Result.FAILED, self.url, self.landed, self.is_diverted, None, reason, cause)
