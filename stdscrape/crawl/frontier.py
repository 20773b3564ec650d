"""A crawl's books: the URLs that it has seen, those yet to fetch, and what became of the rest."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from ..limits import MAX_CRAWL_DEPTH, MAX_SEGMENT_REPEATS, MAX_URL_LENGTH
from ..net.trip import Trip
from ..runs.outcome import Outcome, Result
from ..runs.report import Report
from ..runs.scope import Scope, path_repeats, url_key
from ..url.resolve import split_url

# What the state file says of a URL that is settled, unless it gives the reason for skipping it.
DONE, EMPTY, REDIRECTED = "done", "empty", "redirected"
REPEAT = "repeat: it was read by way of another URL"


class Job:
    """One URL to fetch. It has a `trip` from when its turn comes. `source` is the page that links to it."""

    __slots__ = ("depth", "is_begun", "leads_on", "source", "trip", "url")

    def __init__(self, url: str, depth: int, source: str | None) -> None:
        self.url = url
        self.source = source
        self.depth = depth
        self.trip: Trip | None = None
        self.is_begun = False
        self.leads_on = False  # its page has links that were new


class Mark(NamedTuple):
    """What the state file keeps of a URL. With no `outcome`, it is yet to be fetched."""

    url: str
    depth: int
    outcome: str | None = None
    fingerprint: str | None = None
    source: str | None = None  # the page that links to it, unless it is known to be sound
    delivered: tuple[str, ...] = ()  # the labels of the parcels whose records are stored with this

    @property
    def name(self) -> str:
        return (self.outcome or "").partition(":")[0]


class Frontier:
    """It keeps `report` up to date, and notes each change as a Mark for the state file."""

    def __init__(self, scope: Scope, report: Report, max_depth: int | None, max_pages: int | None) -> None:
        self.scope = scope
        self.report = report
        self.max_depth = max_depth
        self.max_pages = max_pages
        self._pages_begun = 0
        self._seen: dict[str, Job | int] = {}  # by key: the job, and once that is settled its depth
        self._read: set[str] = set()  # the keys of the pages that were read
        self.new_jobs: list[Job] = []  # that the scheduler has yet to take
        self.unsaved: list[Mark] = []  # that the state file lacks
        self.nearer: deque[Mark] = deque()  # settled URLs that a shorter way has since been found to

    def knows(self, url: str, depth: int) -> bool:
        """A quick test that spares `offer` most links: they are known, and spelt as their key."""
        seen = self._seen.get(url, depth + 1)
        return (seen.depth if isinstance(seen, Job) else seen) <= depth

    def depth_of(self, url: str) -> int:
        seen = self._seen[url_key(url)]
        return seen.depth if isinstance(seen, Job) else seen

    def offer(self, url: str, depth: int, source: str | None = None) -> bool:
        """Queue a URL, unless it is known already or must be left out. Returns whether it is new."""
        key = url_key(url)
        if key in self._seen:
            if not self.knows(key, depth):
                self._bring_nearer(url, depth)
            return False
        parts = split_url(url)
        url = key if key == url else parts.address
        if parts not in self.scope:
            self.skip(url, depth, "scope: not one of the crawl's hosts")
        elif self.max_depth is not None and depth > self.max_depth:
            self.skip(url, depth, f"depth: more than {self.max_depth} links from the start")
        elif path_repeats(parts):
            reason = f"url_repeats: one name stands in its path over {MAX_SEGMENT_REPEATS} times"
            self.skip(url, depth, reason)
        elif self.max_depth is None and depth > MAX_CRAWL_DEPTH:
            reason = f"depth: more than {MAX_CRAWL_DEPTH:,} links from the start; set max_depth"
            self.fail(url, depth, reason, source)
        elif len(url) > MAX_URL_LENGTH:
            self.fail(url, depth, f"url_length: over {MAX_URL_LENGTH:,} characters", source)
        else:
            self._seen[key] = job = Job(url, depth, source)
            self.new_jobs.append(job)
            self.unsaved.append(Mark(url, depth, source=source))
            self.report.pending += 1
            self.report.skipped.pop(url, None)  # an earlier link to it may have been nofollow
            self.report.failed.pop(url, None)
            return True
        return False

    def _bring_nearer(self, url: str, depth: int) -> None:
        """A page that failed at first, or is on a slow host, may show a shorter way to a known URL.
        More of what lies beyond that URL is then within max_depth."""
        key, address = url_key(url), split_url(url).address
        if isinstance(job := self._seen[key], Job):
            job.depth = depth
        else:
            self._seen[key] = depth
            if self.max_depth:
                self.nearer.append(Mark(address, depth))
        if self.max_depth:  # the fragment gives it a row of its own, which a later run takes as a link
            self.unsaved.append(Mark(address + "#nearer", depth))

    def decline(self, url: str, depth: int, reason: str) -> None:
        """Leave a link out. Another link to the same URL may yet be followed."""
        address = split_url(url).address
        if url_key(url) not in self._seen and address not in self.report.skipped:
            self.skip(address, depth, reason)

    @property
    def is_full(self) -> bool:
        return self.max_pages is not None and self._pages_begun >= self.max_pages

    @property
    def has_enough(self) -> bool:
        """Whether more URLs are waiting than max_pages has room for."""
        return self.max_pages is not None and self._pages_begun + self.report.pending > self.max_pages

    @property
    def has_work(self) -> bool:
        return self.report.pending > 0 and not self.is_full

    def objection(self, job: Job, trip: Trip) -> Outcome | None:
        """The outcome, if there is no need for the trip's next request.

        A redirect for now is followed even to a page that was read: that page may renew a
        cookie, and send us back.
        """
        if self.has_read(trip.call.url) and not trip.is_diverted:
            return Outcome(Result.LEFT_OUT, job.url, trip.call.url, reason=REPEAT)
        if self.is_full and not job.is_begun:
            reason = f"max_pages: the crawl stopped at {self.max_pages}"
            return Outcome(Result.LEFT_OUT, job.url, job.url, reason=reason)
        return None

    def begin(self, job: Job) -> None:
        if not job.is_begun:
            job.is_begun = True
            self._pages_begun += 1

    def close(self, job: Job) -> None:
        """The job has had its outcome."""
        key = url_key(job.url)
        if self._seen[key] is job:
            self._seen[key] = job.depth
        self.report.pending -= 1

    def has_read(self, url: str) -> bool:
        return url_key(url) in self._read

    def claim(self, url: str, depth: int) -> None:
        """This page is read, whichever URL led to it, and is not to be read again."""
        key = url_key(url)
        self._read.add(key)
        self._seen[key] = depth

    def settle(self, mark: Mark) -> None:
        """Count a URL as done, empty or redirected, or as skipped for a reason."""
        self.unsaved.append(mark)
        if mark.outcome == REDIRECTED:
            self.report.redirected += 1
        elif mark.outcome in (DONE, EMPTY):
            self.report.done += 1
        elif mark.outcome:
            self.report.skipped[mark.url] = mark.outcome
            if mark.source and mark.outcome.startswith("gone"):
                self.report.linked_from[mark.url] = mark.source

    def skip(self, url: str, depth: int, reason: str) -> None:
        if self.report.skipped.get(url) != reason:
            self.settle(Mark(url, depth, reason))

    def fail(self, url: str, depth: int | None, reason: str, source: str | None) -> None:
        """The URL stays pending in the state file. With a `depth`, it goes to the queue's end there,
        so that the next run does not spend its tries on the same pages."""
        self.report.failed[url] = reason
        if source:
            self.report.linked_from[url] = source
        if depth is not None:
            self.unsaved.append(Mark(url, depth, source=source))

    def restore(self, mark: Mark) -> None:
        """Take over a URL that an earlier run settled."""
        self.settle(mark)
        if mark.name in (DONE, EMPTY):
            self.claim(mark.url, mark.depth)
        if mark.name in (DONE, EMPTY, "gone", "binary"):
            self._pages_begun += 1
        if mark.name not in ("nofollow", "url_repeats"):
            self._seen[url_key(mark.url)] = mark.depth
