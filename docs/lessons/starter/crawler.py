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


class Crawler:
    """One crawl. Afterwards, `failed` holds the reason for each address that it could not get."""

    def __init__(self, start, delay=1.0, limit=500):
        self.start = start
        self.delay = delay
        self.limit = limit
        self.robots = read_robots(start)
        self.queue = deque()
        self.seen = set()
        self.failed = {}

    def add(self, url):
        """Queue an address, if it is new, on this site and allowed."""
        raise NotImplementedError  # steps 1, 2, 3 and 5

    def visit(self, url):
        """Make one request. Return the Page, or None if the reply is no page."""
        raise NotImplementedError  # steps 1, 4, 6 and 9

    def walk(self, onward):
        """Yield each Page. `onward(page)` gives the addresses to go on to."""
        raise NotImplementedError  # steps 1 and 7

    def crawl(self, pattern):
        """The start page, and each that is reached by links in which the regex is found."""
        return self.walk(lambda page: [url for url in links(page.root, page.url) if re.search(pattern, url)])

    def paginate(self, selector):
        """Each page of a list. `selector` finds the link to the next."""
        raise NotImplementedError  # step 8
