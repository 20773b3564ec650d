"""What a crawl did, and why it left out what it did."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from ..errors import counted


@dataclass(repr=False)
class Report:
    """`skipped` and `failed` give each URL's reason as "name: detail".

    Skipped: robots, scope, nofollow, depth, max_pages, url_length, url_repeats, binary,
    too_large, no_sitemap. Failed: http, network, robots, redirect, parse, wait.
    """

    done: int = 0
    redirected: int = 0
    records: int = 0
    pending: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)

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

    def __str__(self) -> str:
        parts = [f"{counted(self.done, 'page')} done", counted(self.records, "record")]
        for outcome, urls in (("skipped", self.skipped), ("failed", self.failed)):
            if names := Counter(reason.partition(":")[0] for reason in urls.values()):
                listed = ", ".join(f"{name} {count:,}" for name, count in names.most_common())
                parts.append(f"{len(urls):,} {outcome} ({listed})")
        return ", ".join(parts + [f"{self.pending:,} pending"] * bool(self.pending))

    def __repr__(self) -> str:
        return f"<Report {self}>"
