"""Read each page once on a site that puts a session ID in its links, as in /about?sid=3f9c...

A long `sid` can also name a story. A site adds a session ID to most of its links, so those links need not
be fetched twice. Any other `sid` is fetched, and the page shows whether it is a copy.
"""

from __future__ import annotations

from collections import Counter

from ..runs.page import Page
from ..runs.scope import LIKELY_SESSION, key_without_sid, url_key
from ..runs.shape import fingerprint
from ..url.resolve import split_url
from .frontier import DONE, PENDING, REDIRECTED, Frontier


class SessionIds:
    """Finds the links and pages that a crawl already has under another session ID, or none."""

    def __init__(self, frontier: Frontier) -> None:
        self.frontier = frontier
        # Both go by `key_without_sid`, and hold a `url_key`.
        self.spellings: dict[str, str] = {}  # the one that is crawled
        self.versions: dict[str, dict[str, str]] = {}  # the first that brought each fingerprint

    def has_other_spelling(self, url: str) -> bool:
        """Return whether the crawl has this URL with another sid, or none. If not, remember it."""
        key, page_key = url_key(url), key_without_sid(url)
        known = self.spellings.get(page_key, key)
        other = self.frontier.requests.get(known) if known != key else None
        # One that was skipped does not count: robots.txt often forbids only the URLs with a sid.
        if other and other.status in (PENDING, DONE, REDIRECTED):
            return True
        self.spellings[page_key] = key
        return False

    def is_copy(self, page: Page, links: list[str]) -> bool:
        """Return whether this URL, with another sid or none, has brought the same page before."""
        key, page_key = url_key(page.url), key_without_sid(page.url)
        if page_key not in self.versions and not _sids_in([page.url, *links]):
            return False
        return self.versions.setdefault(page_key, {}).setdefault(fingerprint(page), key) != key


def links_named_by_sid(page_url: str, links: list[str]) -> set[str]:
    """Return the links whose sid may name a page, as it is on too few of the site's links to be a session ID."""
    sids = _sids_in(links)
    if not sids:
        return set()
    counts, site = Counter(map(sids.get, links)), split_url(page_url).origin
    half = sum(url.startswith(site) for url in links) / 2
    return {url for url, sid in sids.items() if counts[sid] <= max(1, half)}


def _sids_in(urls: list[str]) -> dict[str, str]:
    return {url: sid[0] for url in urls if "?" in url and (sid := LIKELY_SESSION.search(url))}
