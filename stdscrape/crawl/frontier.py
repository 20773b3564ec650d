"""The URLs that a crawl has yet to fetch, queued by host, and the ones that it has seen."""

from __future__ import annotations

import time
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..limits import MAX_SEGMENT_REPEATS, MAX_URL_LENGTH
from ..urls import URL, normalize_escapes, resolve_url, split_url
from .report import Report

if TYPE_CHECKING:
    from .robots import Robots


class Job:
    """One URL to fetch. `kind` is "page" or "sitemap"; or "site", to look for a site's sitemaps."""

    __slots__ = ("attempt", "depth", "kind", "url", "via")

    def __init__(self, url: str, depth: int, kind: str = "page", via: tuple[str, ...] = ()) -> None:
        self.url = url
        self.depth = depth
        self.kind = kind
        self.via = via  # the URLs that redirected to this one
        self.attempt = 0


@dataclass
class Host:
    delay: float
    queue: deque[Job] = field(default_factory=deque)
    in_flight: list[Job] = field(default_factory=list)
    ready_at: float = 0.0
    robots: dict[str, Robots | None] = field(default_factory=dict)  # by origin; None while fetching
    closed: str | None = None  # why no more is asked of it

    def pause(self, seconds: float) -> None:
        self.ready_at = max(self.ready_at, time.monotonic() + seconds)


def url_key(url: str) -> str:
    """What two spellings of one resolved URL have in common."""
    if "%" not in url and "?" not in url and "@" not in url:
        return url.partition("#")[0]
    parts = split_url(url)
    pairs = filter(None, normalize_escapes(parts.query[1:]).replace("+", "%20").split("&"))
    query = "&".join(sorted(pairs, key=lambda pair: pair.partition("=")[0]))
    return parts.origin + normalize_escapes(parts.path) + ("?" + query if query else "")


class Scope:
    """The start hosts with their www forms, and any that the caller adds."""

    def __init__(self, starts: list[str], hosts: Iterable[str]) -> None:
        self.authorities: set[str] = set()
        self.names: set[str] = set()  # added with no port, so meant for any
        trusted = set()
        for start in map(split_url, starts):
            bare = start.authority.removeprefix("www.")
            for authority in (bare, "www." + bare):
                self.authorities.add(authority)
                trusted.update([f"{start.scheme}://{authority}", f"https://{authority}"])
        self.trusted = frozenset(trusted)  # the origins that get the session's credentials
        for host in hosts:
            url = split_url(resolve_url(None, host if "//" in host else "http://" + host))
            (self.names if url.authority == url.host else self.authorities).add(url.authority)

    def __contains__(self, url: URL) -> bool:
        return url.authority in self.authorities or url.host in self.names


class Frontier:
    def __init__(self, scope: Scope, report: Report, delay: float, max_depth: int) -> None:
        self.scope = scope
        self.report = report
        self.delay = delay
        self.max_depth = max_depth
        self.hosts: dict[str, Host] = {}
        self.seen: dict[str, Job | None] = {}  # by key; the job until it is settled
        self.unsaved: list[Job] = []  # new since the state file was last written

    def offer(self, job: Job) -> None:
        """Queue a job, unless it is known already or must be left out."""
        key = url_key(job.url)
        if key in self.seen:
            if (waiting := self.seen[key]) and job.depth < waiting.depth:
                waiting.depth = job.depth
            return
        url = split_url(job.url)
        job.url = key if key == job.url else url.address
        reason = self._objection(url, job)
        if reason is None:
            self.seen[key] = job
            self.report.skipped.pop(job.url, None)  # an earlier link to it may have been nofollow
            self.enqueue(job)
        elif self.report.skipped.get(job.url) == reason:
            return
        else:
            self.report.skipped[job.url] = reason
        self.unsaved.append(job)

    def enqueue(self, job: Job) -> None:
        """A redirect goes first, to finish what was begun."""
        authority = split_url(job.url).authority
        if authority not in self.hosts:
            self.hosts[authority] = Host(self.delay)
        queue = self.hosts[authority].queue
        (queue.appendleft if job.via else queue.append)(job)
        self.report.pending += 1

    def settle(self, job: Job) -> None:
        self.seen[url_key(job.url)] = None
        self.report.pending -= 1

    def _objection(self, url: URL, job: Job) -> str | None:
        if url not in self.scope:
            return "scope: not one of the crawl's hosts"
        if job.depth > self.max_depth and job.kind == "page":
            return f"depth: more than {self.max_depth} links from the start"
        if len(job.url) > MAX_URL_LENGTH:
            return f"url_length: over {MAX_URL_LENGTH} characters"
        if url.path.count("/") > MAX_SEGMENT_REPEATS:  # a relative link that leads to itself
            names = Counter(name for name in url.path.split("/") if not name.isdigit())
            if max(names.values()) > MAX_SEGMENT_REPEATS:
                return f"url_repeats: one name stands in its path over {MAX_SEGMENT_REPEATS} times"
        return None
