"""Find the URLs that a crawl goes on to, in pages and in sitemaps, and offer them to the frontier."""

from __future__ import annotations

from ..url.resolve import absolute, split_url
from .fetcher import Fetcher
from .fingerprints import SessionIds, fingerprint
from .frontier import Frontier
from .onward import parts_of
from .page import Page
from .rules import Rules
from .scope import query_grows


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
        for url in parts_of(page):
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
