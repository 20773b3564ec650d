"""Chapter 9: walk a site, politely."""

import re
import time
from collections import deque, namedtuple
from http.client import HTTPException
from urllib.parse import urljoin, urlsplit

from charsets import decode
from css import select
from fetch import USER_AGENT, redirect_target, send
from robots import read_robots
from tables import links
from tree import parse

Page = namedtuple("Page", "url root")


def normal(url):
    """One spelling for each page: no #fragment, and "/" for an empty path."""
    parts = urlsplit(url)
    return parts._replace(path=parts.path or "/", fragment="").geturl()


def origin(url):
    """The scheme, and the host with its port."""
    return urlsplit(url)[:2]


class Crawler:
    """One crawl. Afterwards, `failed` holds the reason for each address that it could not get."""

    def __init__(self, start, delay=1.0, limit=500):
        self.start = normal(start)
        self.delay = delay
        self.limit = limit
        self.robots = read_robots(start)
        self.queue = deque()
        self.seen = set()
        self.failed = {}
        self.is_paging = False

    def add(self, url):
        """Queue an address, if it is new, on this site and allowed."""
        url = normal(url)
        if url in self.seen:
            return
        self.seen.add(url)
        if origin(url) == origin(self.start) and self.robots.can_fetch(USER_AGENT, url):
            self.queue.append(url)
        elif url == self.start or self.is_paging:  # a crawl can spare a link, but not these
            self.failed[url] = "it is on another site, or robots.txt forbids it or could not be read"

    def move_start(self, target):
        """The start redirects, as from http to https. The site is wherever it leads."""
        if target in self.seen or urlsplit(target).scheme not in ("http", "https"):
            self.failed[self.start] = f"it redirects in a circle or off the web, to {target}"
            return
        if origin(target) != origin(self.start):
            self.robots = read_robots(target)
        self.start = target

    def visit(self, url):
        """Make one request. Return the Page, or None if the reply is no page."""
        time.sleep(max(self.delay, self.robots.crawl_delay(USER_AGENT) or 0))
        try:
            reply = send(url)
        except (OSError, HTTPException) as error:
            self.failed[url] = str(error)
            return None
        content_type = reply.headers.get("content-type", "")
        if target := redirect_target(reply):
            if url == self.start:
                self.move_start(normal(target))
            self.add(target)  # so it meets the same tests as a link
        elif reply.status != 200:
            self.failed[url] = f"status {reply.status}"
        elif "html" in content_type:
            return Page(url, parse(decode(reply.body, content_type)))
        return None

    def walk(self, onward):
        """Yield each Page. `onward(page)` gives the addresses to go on to."""
        self.add(self.start)
        for _ in range(self.limit):
            if not self.queue:
                break
            if page := self.visit(self.queue.popleft()):
                yield page
                for url in onward(page):
                    self.add(url)
        for url in self.queue:
            self.failed[url] = "the limit was reached"

    def crawl(self, pattern):
        """The start page, and each that is reached by links in which the regex is found."""
        return self.walk(lambda page: [url for url in links(page.root, page.url) if re.search(pattern, url)])

    def paginate(self, selector):
        """Each page of a list. `selector` finds the link to the next."""

        def onward(page):
            found = [link for link in select(page.root, selector) if "href" in link.attrs]
            return [urljoin(page.url, link.attrs["href"]) for link in found[:1]]

        self.is_paging = True
        return self.walk(onward)
