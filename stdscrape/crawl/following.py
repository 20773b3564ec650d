"""Find the URLs that a crawl goes on to, in pages and in sitemaps, and add them to the frontier."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from ..errors import ScrapeError
from ..extract.links import linked_urls, rel_of
from ..runs.fetcher import Fetcher
from ..runs.page import Page
from ..runs.refresh import refresh_of
from ..runs.scope import DOUBTFUL_ID, query_grows, url_key
from ..runs.shape import fingerprint
from ..url.page_numbers import page_number, pages_on
from ..url.resolve import absolute, is_web, split_url
from .callbacks import Callback, Sender, handler_name, handlers_by_name
from .frontier import CrawlRequest, Frontier
from .rules import Handler, Rules

_ID_IN_A_LINK = re.compile(rb"id=(?:(?<=sid=)|(?<=ionid=)|(?<=n_id=))[a-z0-9]{16}")  # a quick DOUBTFUL_ID


class Follower:
    """Applies a crawl's rules, and the site's wishes, to the links that it finds."""

    def __init__(self, frontier: Frontier, rules: Rules, fetcher: Fetcher, is_stored: bool) -> None:
        self.frontier, self.rules, self.fetcher, self.is_stored = frontier, rules, fetcher, is_stored
        self.named = handlers_by_name(rule.handler for rule in rules if rule.handler)
        self.labels: set[str] = set()  # of every callback so far
        self.unsaved: list[tuple[Callback, bool]] = []  # for the state file, with whether each is pending
        self.followed: dict[
            str, list[str]
        ] = {}  # with max_depth: the URLs that each page's handlers followed
        self.take_data: set[int] = set()  # the ids of the rules' handlers that have been sent some
        self.parts: set[str] = set()  # frames, which have no layout of their own
        self.next_pages: set[str] = set()  # of lists that had records
        self.versions: set[tuple[str, str]] = set()  # the place and fingerprint of pages that may come again

    def queue_start(self, starts: list[str], reads_sitemaps: bool) -> None:
        for url in starts:
            self.frontier.add(url, 0)
        for site in dict.fromkeys(split_url(url).origin + "/" for url in starts if reads_sitemaps):
            self._queue_sitemap_pages(site)

    def _queue_sitemap_pages(self, site: str) -> None:
        from .sitemaps import SitemapWalk

        walk = SitemapWalk(self.fetcher, site)
        for entry in walk:
            if (url := absolute(None, entry.url)) and self.rules.want(url):
                self.frontier.add(url, 0)
            if len(self.frontier.queue) > self.frontier.room:
                break
        for outcome in walk.unread:
            self.frontier.report.add(outcome)

    def queue_links(self, page: Page, links: list[tuple[str, list[str]]], has_records: bool) -> bool:
        """Returns whether the page led anywhere new."""
        frontier, depth = self.frontier, page.depth + 1
        # A link that adds to the page's own query, and brings the same page, would go on for ever.
        growing = {url for url, _ in links if query_grows(page.url, url)} if "?" in page.url else set()
        is_repeat = bool(growing) and self._is_seen(split_url(page.url).path, fingerprint(page))
        leads_on = False
        for url, rel in links:
            if (
                has_records
                and "next" in rel
                and (page_number(url) is not None or pages_on(page.url, url) == 1)
            ):
                self.next_pages.add(url)
            if frontier.knows(url, depth) or not self.rules.want(url):
                continue
            if "nofollow" in rel and self.fetcher.obeys_robots:
                frontier.decline(url, depth, "nofollow: the site asks that the link not be followed")
            elif is_repeat and url in growing:
                frontier.decline(url, depth, "url_repeats: its query grows, and the page stays the same")
            else:
                leads_on |= frontier.add(url, depth, page.url)
        for url in _parts_of(page):
            if not frontier.scope.objection(split_url(url)):
                leads_on |= frontier.add(url, depth, page.url)
                self.parts.add(url)
        return leads_on

    def queue_followed(
        self, page: Page, links: list[tuple[str, Any, Handler | None, Callback | None]]
    ) -> bool:
        """Queue what a page's handlers gave to `follow`. Returns whether any of that was new."""
        depth, leads_on = page.depth + 1, False
        for url in self.followed.get(
            url_key(page.url), ()
        ):  # the page has proved nearer the start, so these are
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
        """Take over from an earlier run."""
        for callback, is_pending in callbacks:
            self._remember(callback, is_pending)
        for request in self.frontier.requests.values():
            if request.fingerprint:
                self._is_seen(url_key(request.url, keeps_doubtful_ids=False), request.fingerprint)

    def _remember(self, callback: Callback, is_pending: bool) -> None:
        self.labels.add(callback.label)
        if self.frontier.max_depth:
            self.followed.setdefault(url_key(callback.sender), []).append(callback.url)
        if is_pending:
            self.frontier.add(callback.url, callback.depth, callback.sender or None, callback)
        if callback.origin and not callback.handler:
            self.take_data.add(id(self.rules.handler_for(callback.url, callback.url)))

    def may_get_data(self, request: CrawlRequest) -> bool:
        """Whether a page that only a link leads to should wait till last, as its handler has had data for others."""
        if not self.take_data or request.callbacks:
            return False
        handler = self.rules.handler_for(request.url, request.url)
        return handler is not None and id(handler) in self.take_data

    def is_known_version(self, request: CrawlRequest, page: Page) -> bool:
        """A long `sid` in a URL may name the page, or only the visitor's session. If it is the
        session, the same page comes again under another."""
        has_id = DOUBTFUL_ID.search(page.url) or _ID_IN_A_LINK.search(page.content.lower())
        if not has_id or request.callbacks or request.fingerprint:
            return False
        version = fingerprint(page)
        if self._is_seen(url_key(page.url, keeps_doubtful_ids=False), version):
            return True
        request.fingerprint = version
        return False

    def _is_seen(self, place: str, version: str) -> bool:
        is_seen = (place, version) in self.versions
        self.versions.add((place, version))
        return is_seen


def _parts_of(page: Page) -> list[str]:
    """What a browser would load without a click: frames, and a refresh after a pause."""
    urls = []
    if page.is_html:
        frames = page.document.find_all(["frame", "iframe"])
        urls = [page.resolve(frame["src"]) for frame in frames if frame.get("src")]
    if refresh := refresh_of(page):
        urls.append(refresh.url)
    return [url for url in urls if url and is_web(url)]


def page_links(page: Page, fetcher: Fetcher) -> list[tuple[str, list[str]]]:
    """A page's links, each with its `rel`. That has "nofollow" if the whole page says so."""
    if not page.is_html:
        return []
    names = ("robots", fetcher.session.user_agent.partition("/")[0].lower())
    metas = page.document.find_all("meta")
    orders = [meta.get("content", "") for meta in metas if meta.get("name", "").lower() in names]
    for header in page.response.headers.get_all("x-robots-tag"):
        is_for_us = True
        for order in header.split(","):  # in "noindex, otherbot: noarchive, nofollow" a name holds to the end
            if addressed := re.match(r"(?i)\s*(?!max-|unavailable_after)([a-z][\w. -]*):(?![0-9])", order):
                is_for_us, order = addressed[1].strip().lower() in names, order[addressed.end() :]
            if is_for_us:
                orders.append(order)
    none_of_them = any(re.search(r"(?i)\bnofollow\b|(?:^|,)\s*none\b", order) for order in orders)
    for_all = ["nofollow"] if none_of_them else []
    return [(url, rel_of(link) + for_all) for link, url in linked_urls(page.document)]
