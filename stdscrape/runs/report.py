"""What a run did, why it left out what it did, and whether it got everything."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..errors import IncompleteError, counted
from ..url.masking import mask_url

if TYPE_CHECKING:
    from .outcome import Outcome


@dataclass(repr=False)
class Report:
    """`skipped` and `failed` give each URL's reason as "name: detail".

    Skipped: gone, login, robots, scope, exclude, nofollow, depth, max_pages, url_repeats, binary, too_large,
    no_content.
    Failed: http, network, redirect, login, empty, parse, more, overlap, robots, wait, given_up, and the
    built-in limits depth, url_length and too_large.
    `linked_from` has the first page that links to each URL that is gone or failed.
    """

    done: int = 0
    redirected: int = 0
    records: int = 0
    pending: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    allow_failures: int = 0
    has_ended: bool = False
    linked_from: dict[str, str] = field(default_factory=dict)

    @property
    def whole(self) -> bool:
        """Whether the run reached its end, with no more failed pages than it may have."""
        return self.has_ended and not self.pending and len(self.failed) <= self.allow_failures

    @property
    def counts(self) -> dict[str, int]:
        """The number of URLs with each outcome."""
        return {
            "done": self.done,
            "redirected": self.redirected,
            "skipped": len(self.skipped),
            "failed": len(self.failed),
            "pending": self.pending,
        }

    def add(self, outcome: Outcome) -> None:
        """Count a page that was not read."""
        reasons = self.failed if outcome.has_failed else self.skipped
        reasons[outcome.url] = outcome.reason

    def linked_from_note(self, url: str) -> str:
        """The words to end a line about a URL with, which say where its link is."""
        return f" (linked from {mask_url(self.linked_from[url])})" if url in self.linked_from else ""

    def shortfall(self) -> str:
        """In one line, why the run is not whole."""
        for url, reason in self.failed.items():
            first = f"{mask_url(url)}: {reason.partition(': ')[2]}{self.linked_from_note(url)}"
            return f"the run is not whole: {counted(len(self.failed), 'page')} failed, such as {first}"
        return f"the run is not whole: it has {counted(self.pending, 'page')} yet to fetch"

    def require_whole(self) -> None:
        if not self.whole:
            raise IncompleteError(self.shortfall())

    def __str__(self) -> str:
        return ", ".join(
            [f"{counted(self.done, 'page')} done", counted(self.records, "record"), *self.unread()]
        )

    def unread(self) -> list[str]:
        """How many URLs were skipped, failed and left pending, in words."""
        parts = []
        for outcome, urls in (("skipped", self.skipped), ("failed", self.failed)):
            if names := Counter(reason.partition(":")[0] for reason in urls.values()):
                listed = ", ".join(f"{name} {count:,}" for name, count in names.most_common())
                parts.append(f"{len(urls):,} {outcome} ({listed})")
        if self.pending:
            parts.append(f"{self.pending:,} pending")
        return parts

    def __repr__(self) -> str:
        return f"<Report {self}>"
