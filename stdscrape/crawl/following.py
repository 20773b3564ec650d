"""Find the URLs that a crawl goes on to, in pages and in sitemaps, and offer them to the frontier."""

from __future__ import annotations

import re

from ..extract.links import linked_urls, rel_of
from ..runs.fetcher import Fetcher
from ..runs.page import Page, refresh_of
from ..runs.scope import query_grows
from ..url.resolve import absolute, is_web, split_url
from .fingerprints import SessionIds, fingerprint
from .frontier import Frontier
from .rules import Rules


class Follower:
    """Applies a crawl's rules, and the site's wishes, to the links that it finds."""

    def __init__(self, frontier: Frontier, rules: Rules, fetcher: Fetcher) -> None:
        self.frontier = frontier
        self.rules = rules
        self.fetcher = fetcher
        self.session_ids = SessionIds()
        self.versions: set[tuple[str, str]] = set()  # the path and fingerprint of pages with growing links

    def queue_links(self, page: Page, links: list[tuple[str, list[str]]]) -> bool:
        """Returns whether the page led anywhere new."""
        depth = page.depth + 1
        # A link that adds to the page's own query, and brings the same page, would go on for ever.
        growing = {url for url, _ in links if query_grows(page.url, url)} if "?" in page.url else set()
        is_repeat = False
        if growing:
            version = split_url(page.url).path, fingerprint(page)
            is_repeat = version in self.versions
            self.versions.add(version)
        has_new_links = False
        for url, rel in links:
            if self.frontier.knows(url, depth) or not self.rules.want(url) or self.session_ids.is_known(url):
                continue
            if "nofollow" in rel:
                self.frontier.decline(url, depth, "nofollow: the site asks that the link not be followed")
            elif is_repeat and url in growing:
                self.frontier.decline(url, depth, "url_repeats: its query grows, and the page stays the same")
            else:
                has_new_links |= self.frontier.offer(url, depth, page.url)
        for url in _parts_of(page):
            if split_url(url) in self.frontier.scope:
                has_new_links |= self.frontier.offer(url, depth, page.url)
        return has_new_links

    def queue_sitemap_pages(self, starts: list[str]) -> None:
        from .sitemaps import SitemapWalk

        sites = dict.fromkeys(split_url(url).origin + "/" for url in starts)
        for site in sites:
            walk = SitemapWalk(self.fetcher, site)
            for entry in walk:
                if (url := absolute(None, entry.url)) and self.rules.want(url):
                    self.frontier.offer(url, 0)
                if self.frontier.has_enough:
                    break
            for outcome in walk.unread:
                self.frontier.report.add(outcome)


def _parts_of(page: Page) -> list[str]:
    """What a browser would load without a click: frames, and a refresh after a pause."""
    urls = []
    if page.is_html:
        frames = page.document.find_all(["frame", "iframe"])
        urls = [page.resolve(frame["src"]) for frame in frames if frame.get("src")]
    if refresh := refresh_of(page):
        urls.append(refresh.url)
    return [url for url in urls if url and is_web(url)]


def turns_the_page(url: str, rel: list[str]) -> bool:
    """Whether a link is to the next page of a list. A manual's rel=next is to another chapter."""
    return "next" in rel and bool(re.search(r"(?i)(?:page|\bp|offset|start)[=/_-]?[0-9]|/[0-9]+/?$", url))


def page_links(page: Page, agent: str) -> list[tuple[str, list[str]]]:
    """A page's links, each with its `rel`. That has "nofollow" if the whole page says so."""
    if not page.is_html:
        return []
    names = ("robots", agent.partition("/")[0].lower())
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
