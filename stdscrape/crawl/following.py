"""Find the URLs that a crawl goes on to, in pages and in sitemaps, and add them to the frontier."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ..errors import ScrapeError
from ..extract.links import linked_urls, rel_of
from ..runs.fetcher import Fetcher
from ..runs.page import Page
from ..runs.refresh import refresh_of
from ..runs.scope import LIKELY_SESSION, key_without_sid, query_grows, url_key
from ..runs.shape import fingerprint
from ..url.login import is_logout_url
from ..url.page_numbers import page_number, pages_on
from ..url.resolve import absolute, is_web, split_url
from .callbacks import Callback, Sender, handler_name, handlers_by_name
from .frontier import DONE, PENDING, REDIRECTED, CrawlRequest, Frontier
from .rules import Handler, Rules


class Follower:
    """Applies a crawl's rules, and the site's wishes, to the links that it finds."""

    def __init__(self, frontier: Frontier, rules: Rules, fetcher: Fetcher, is_stored: bool) -> None:
        self.frontier, self.rules, self.fetcher, self.is_stored = frontier, rules, fetcher, is_stored
        self.named = handlers_by_name(rule.handler for rule in rules if rule.handler)
        self.has_login = fetcher.session._has_login  # before the site has set any cookie of its own
        self.labels: set[str] = set()  # of every callback so far
        self.unsaved: list[tuple[Callback, bool]] = []  # for the state file, with whether each is pending
        self.followed: dict[str, list[str]] = {}  # each page's `follow` URLs; kept only for max_depth
        self.handlers_with_data: set[int] = set()  # the ids of the rules' handlers that have been sent data
        self.frames: set[str] = set()  # their URLs, as a frame need not have the site's layout
        self.next_pages: set[str] = set()  # of lists that had records
        self.seen_content: set[tuple[str, str]] = set()  # see _has_seen_content
        self.spellings: dict[str, str] = {}  # the `url_key` that is crawled for each `key_without_sid`
        self.named_by_sid: set[str] = set()  # each `key_without_sid` whose sid names a page

    def queue_start(self, starts: list[str], reads_sitemaps: bool) -> None:
        for url in starts:
            self._has_other_sid(url)
            self.frontier.add(url, 0)
        for site in dict.fromkeys(split_url(url).origin + "/" for url in starts if reads_sitemaps):
            self._queue_sitemap_pages(site)

    def _queue_sitemap_pages(self, site: str) -> None:
        from .sitemaps import SitemapWalk

        walk = SitemapWalk(self.fetcher, site)
        for entry in walk:
            if (url := absolute(None, entry.url)) and self.rules.want(url):
                self.frontier.add(url, 0)
            if len(self.frontier.queue) > self.frontier.pages_left:
                break
        for outcome in walk.unread:
            self.frontier.report.add(outcome)

    def queue_links(self, page: Page, links: list[tuple[str, list[str]]], has_records: bool) -> bool:
        """Queue a page's links and frames. Returns whether any of them was new."""
        frontier, depth = self.frontier, page.depth + 1
        # A link that adds to the page's own query, and brings the same page, would go on for ever.
        growing = {url for url, _ in links if query_grows(page.url, url)} if "?" in page.url else set()
        chained = _chained_by_sid(page.url, [url for url, _ in links])
        is_repeat = bool(growing or chained) and self._has_seen_content(page)
        chained = set() if is_repeat else chained
        # A page's links all have the same session ID. So if two differ only in their sid, it names a page.
        with_ids = {url_key(url) for url, _ in links if "id=" in url.lower()}
        counts = Counter(map(key_without_sid, with_ids))
        self.named_by_sid.update(key for key in counts if counts[key] > 1)
        leads_on = False
        for url, rel in links:
            if has_records and "next" in rel:
                if page_number(url) is not None or pages_on(page.url, url) == 1:
                    self.next_pages.add(url)
            if frontier.knows(url, depth) or not self.rules.want(url):
                continue
            if "nofollow" in rel and self.fetcher.obeys_robots:
                frontier.skip_link(url, depth, "nofollow: the site asks that the link not be followed")
            elif self.has_login and is_logout_url(url):
                frontier.skip_link(
                    url, depth, "login: it would end the login; page.follow takes it all the same"
                )
            elif is_repeat and url in growing:
                frontier.skip_link(url, depth, "url_repeats: its query grows, and the page stays the same")
            elif url not in chained and self._has_other_sid(url):
                frontier.skip_link(url, depth, "url_repeats: only its session ID differs from another URL's")
            else:
                leads_on |= frontier.add(url, depth, page.url)
        for url in _frame_urls(page):
            if not frontier.scope.skip_reason(split_url(url)):
                leads_on |= frontier.add(url, depth, page.url)
                self.frames.add(url)
        return leads_on

    def _has_seen_content(self, page: Page) -> bool:
        """Remember a page, and return whether another query on its path gave the same content."""
        key = split_url(page.url).path, fingerprint(page)
        is_seen = key in self.seen_content
        self.seen_content.add(key)
        return is_seen

    def _has_other_sid(self, url: str) -> bool:
        """Return whether the crawl has this page under another session ID, or none. If not, remember it."""
        key, page_key = url_key(url), key_without_sid(url)
        if page_key in self.named_by_sid:
            return False
        known = self.spellings.get(page_key, key)
        other = self.frontier.requests.get(known) if known != key else None
        # One that was skipped does not count: robots.txt often forbids only the URLs with a sid.
        if other and other.status in (PENDING, DONE, REDIRECTED):
            return True
        self.spellings[page_key] = key
        return False

    def queue_followed(
        self, page: Page, links: list[tuple[str, Any, Handler | None, Callback | None]]
    ) -> bool:
        """Queue what a page's handlers gave to `follow`. Returns whether any of that was new."""
        depth, leads_on = page.depth + 1, False
        # If a shorter path to this page was found, what it followed before is nearer the start too.
        for url in self.followed.get(url_key(page.url), ()):
            self.frontier.update(self.frontier.request_for(url, depth, page.url), depth)
        sender = Sender(page.url, page.depth, self.named)
        for url, data, handler, parent in links:
            if not is_web(url):
                continue
            handler = None if handler == self.rules.handler_for(url, url) else handler
            if handler and self.is_stored and self.named.get(handler_name(handler)) != handler:
                raise ScrapeError(
                    f"with state=, the handler for {page.name}'s link must be found again by its name; define it "
                    "with def beside the handler that calls follow, and pass anything else as data"
                )
            if data is None and handler is None:
                leads_on |= self.frontier.add(url, depth, page.url)
                callback = sender.plain_link(url) if self.frontier.max_depth else None
            else:
                callback = sender.callback(url, data, handler, parent)
            if callback and callback.label not in self.labels:
                is_pending = data is not None or handler is not None
                self.unsaved.append((callback, is_pending))
                self._remember(callback, is_pending)
                leads_on |= is_pending
        return leads_on

    def restore(self, callbacks: Iterable[tuple[Callback, bool]]) -> None:
        """Load an earlier run's callbacks, and remember its URLs."""
        for callback, is_pending in callbacks:
            self._remember(callback, is_pending)
        for request in self.frontier.requests.values():
            self._has_other_sid(request.url)

    def _remember(self, callback: Callback, is_pending: bool) -> None:
        self.labels.add(callback.label)
        if self.frontier.max_depth:
            self.followed.setdefault(url_key(callback.sender), []).append(callback.url)
        if is_pending:
            self.frontier.add(callback.url, callback.depth, callback.sender or None, callback)
        if callback.origin and not callback.handler:
            self.handlers_with_data.add(id(self.rules.handler_for(callback.url, callback.url)))

    def may_get_data(self, request: CrawlRequest) -> bool:
        """Whether `follow` may yet send data to this page, as it has to others with the same handler."""
        if not self.handlers_with_data or request.callbacks:
            return False
        handler = self.rules.handler_for(request.url, request.url)
        return handler is not None and id(handler) in self.handlers_with_data


def _frame_urls(page: Page) -> list[str]:
    """The URLs that a browser would load without a click: frames, and a delayed refresh."""
    urls = []
    if page.is_html:
        frames = page.document.find_all(["frame", "iframe"])
        urls = [page.resolve(frame["src"]) for frame in frames if frame.get("src")]
    if refresh := refresh_of(page):
        urls.append(refresh.url)
    return [url for url in urls if url and is_web(url)]


def _chained_by_sid(page_url: str, urls: list[str]) -> set[str]:
    """The links to this same URL with another sid. A sid that is on several links is a session ID, and is left out."""
    if (key := key_without_sid(page_url)) == url_key(page_url):
        return set()
    ids = {url: tuple(LIKELY_SESSION.findall(url)) for url in urls}
    counts = Counter(ids.values())
    return {url for url in ids if ids[url] and counts[ids[url]] == 1 and key_without_sid(url) == key}


def page_links(page: Page, fetcher: Fetcher) -> list[tuple[str, list[str]]]:
    """A page's links, each with its `rel` values. Those include "nofollow" if the whole page says so."""
    if not page.is_html:
        return []
    page_rel = ["nofollow"] if _says_nofollow(page, fetcher.session.user_agent) else []
    return [(url, rel_of(link) + page_rel) for link, url in linked_urls(page.document)]


def _says_nofollow(page: Page, user_agent: str) -> bool:
    """Whether a robots <meta> or an X-Robots-Tag header tells us to follow none of the page's links."""
    names = ("robots", user_agent.partition("/")[0].lower())
    metas = page.document.find_all("meta")
    rules = [meta.get("content", "") for meta in metas if meta.get("name", "").lower() in names]
    for header in page.response.headers.get_all("x-robots-tag"):
        is_for_us = True
        for rule in header.split(","):  # in "noindex, otherbot: noarchive, nofollow" a name holds to the end
            if agent := re.match(r"(?i)\s*(?!max-|unavailable_after)([a-z][\w. -]*):(?![0-9])", rule):
                is_for_us, rule = agent[1].strip().lower() in names, rule[agent.end() :]
            if is_for_us:
                rules.append(rule)
    return any(re.search(r"(?i)\bnofollow\b|(?:^|,)\s*none\b", rule) for rule in rules)
