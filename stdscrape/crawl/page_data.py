"""Carry the data that `Page.follow` sends along with a link, until a handler has had it.

A page's handler is called once for each parcel of data that was sent to it, or once with none.
Links and data come in any order. A page that may yet be sent more is kept on a shelf, so that it
is not fetched again; and one whose handler asks for data that has not come waits there for it.
"""

from __future__ import annotations

import hashlib
from collections import Counter, deque
from typing import Any, NamedTuple

from ..runs.page import Page
from ..runs.scope import url_key
from ..url.resolve import is_web
from .frontier import Frontier
from .rules import Handler, call_handler
from .shelf import Shelf


class Parcel(NamedTuple):
    """`label` is the same if the page that sent it is read again, so nothing is sent twice.

    One that is labelled "SENDER URL" has no data, and only notes that a handler followed the link.
    """

    label: str
    url: str
    depth: int
    data: Any


class Delivery:
    """The parcels of one run. A parcel is late if its page was read before it was sent."""

    def __init__(self, frontier: Frontier) -> None:
        self.frontier = frontier
        self.shelf = Shelf()
        self.labels: set[str] = set()
        self.waiting: dict[str, list[Parcel]] = {}  # by the key of their URL
        self.late: deque[str] = deque()  # URLs
        self.unsaved: list[Parcel] = []  # that the state file lacks
        self.moved: dict[str, str] = {}  # where each redirected URL led, by its key
        self.followed: dict[str, list[str]] = {}  # the URLs that handlers followed, by their page's key
        self.reads_data: dict[int, bool] = {}  # by the id of each handler that has been called

    def handle(self, handler: Handler, page: Page, parcels: list[Parcel]) -> tuple[list[Any], bool]:
        """The page's records, and whether it led anywhere new."""
        records, followed = [], []
        for number, data in enumerate([parcel.data for parcel in parcels] or [None]):
            own = Page(page.response, page.depth) if number else page  # a handler may edit its tree
            own.given = data
            try:
                records += call_handler(handler, own)
            finally:
                self.reads_data[id(handler)] = self.reads_data.get(id(handler)) or own.was_asked_for_data
            followed += [(url, data) for url, data in own.followed if is_web(url)]
        if parcels or page.was_asked_for_data:
            self.keep(page)
        are_new = [self.frontier.offer(url, page.depth + 1, page.url) for url, _ in followed]
        if self.frontier.max_depth:  # if the page proves nearer the start, so do these
            for url, _ in followed:
                self._post(Parcel(f"{url_key(page.url)} {url}", url, page.depth + 1, None))
        with_data = [(url, data) for url, data in followed if data is not None]
        self._send(page, with_data)
        return records, bool(with_data) or any(are_new)

    def _send(self, sender: Page, links: list[tuple[str, Any]]) -> None:
        copies: Counter[str] = Counter()  # two equal rows are still two rows
        for url, data in links:
            text = repr((sender.url, url, data))
            copies[text] += 1
            label = hashlib.sha256(f"{copies[text]}{text}".encode("utf-8", "replace")).hexdigest()[:20]
            self._post(Parcel(label, url, sender.depth + 1, data))

    def _post(self, parcel: Parcel) -> None:
        if parcel.label not in self.labels:
            self.unsaved.append(parcel)
            self.add(parcel)

    def add(self, parcel: Parcel) -> None:
        self.labels.add(parcel.label)
        if " " in parcel.label:
            self.followed.setdefault(parcel.label.partition(" ")[0], []).append(parcel.url)
        if parcel.data is not None:  # or else it has been delivered
            self.waiting.setdefault(url_key(parcel.url), []).append(parcel)
            if self.landing(parcel.url):
                self.late.append(parcel.url)

    def take(self, *urls: str) -> list[Parcel]:
        return [parcel for url in urls for parcel in self.waiting.pop(url_key(url), [])]

    def keep(self, page: Page) -> None:
        if page.url not in self.shelf:
            self.shelf.put([page.url], page.response)

    def note_landing(self, url: str, landed: str) -> None:
        """Data that is sent to a URL belongs to the page that it led to. That page has been read,
        and may have sent some to itself."""
        if landed != url:
            self.moved[url_key(url)] = landed
        if self.waiting:
            self.late += [address for address in (url, landed) if url_key(address) in self.waiting]

    def landing(self, url: str) -> str | None:
        """Where a URL's page was read, if it has been."""
        return url if self.frontier.has_read(url) else self.moved.get(url_key(url))
