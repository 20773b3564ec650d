"""Turn to the page that a list itself names as its next: by a link, a cursor or a postback."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ..errors import ParseError, brief
from ..extract.links import url_resolver
from ..extract.records import query
from ..guess.next_page import declared_next, guessed_next, is_disabled, next_rank
from ..net.headers import escape_bytes
from ..net.request import Call, trusted_origins
from ..net.response import Response
from ..net.session import Session
from ..runs.page import Page
from ..runs.scope import url_key
from ..url.resolve import absolute, is_web, split_url
from .list_end import Promise

if TYPE_CHECKING:
    from .page_param import Slot
    from .postback import Grid

NextFinder = Callable[[Response], object]


class Linking:
    """From one page of a list to the next: by a selector, a path in JSON, a function, rel=next or a guess.

    With a `slot`, what the path or function gives is a cursor to put there.
    """

    def __init__(
        self, session: Session, first: Call, way: str | NextFinder | None, slot: Slot | None
    ) -> None:
        self.session, self.way, self.slot = session, way, slot
        self.call = first
        self.visited: set[tuple[str, int]] = set()  # each request's URL and body
        self.is_declared = False  # a list that has used rel=next is over where that stops
        self.leads_back = False  # the last page names a next one, but only such as were visited
        self.sought = "link to a next page"
        self.grid: Grid | None = None
        self.promise = Promise.NONE  # about the page that was last found

    @property
    def url(self) -> str:
        return self.call.url

    def turn(self, page: Page) -> bool:
        """Make `call` the likeliest request that leads somewhere new, if this page has one."""
        self.visited.update((url_key(url), hash(self.call.body)) for url in (self.call.url, page.url))
        if self.grid:
            return self._turn_by_postback(page)
        if callable(self.way) or (self.way and (self.slot or page.is_json)):
            calls = self._from_value(page, self._value(page, self.way))
        else:
            calls = [self._call_to(url, page) for url in self._links(page, self.way) if is_web(url)]
        for call in calls:
            if (url_key(call.url), hash(call.body)) not in self.visited:
                self.call = call
                return True
        self.leads_back = bool(calls)
        may_be_grid = not (page.is_json or callable(self.way) or self.is_declared)
        return may_be_grid and b"postback" in page.lower_source and self._turn_by_postback(page)

    def _links(self, page: Page, selector: str | None) -> list[str]:
        if selector:
            self.promise, self.sought = Promise.ROWS, f"link that {selector!r} matches"
            return _selected_links(page, selector)
        if urls := rel_next_links(page):
            self.is_declared = True
            self.promise, self.sought = Promise.ROWS, "rel=next link"
            return urls
        return [] if self.is_declared or page.is_json else guessed_next(page.document)

    def _value(self, page: Page, way: str | NextFinder) -> object:
        if callable(way):
            self.sought = "page that next= names"
            return way(page.response)
        self.sought = f"{way!r} in its JSON"
        return _value_at(page.response.json(), way) if page.response.content.strip() else None

    def _from_value(self, page: Page, value: object) -> list[Call]:
        if not value:
            return []
        is_plainly_url = isinstance(value, str) and re.match(r"https?://|[./?]", value)
        self.promise = Promise.ROWS if is_plainly_url and not self.slot else Promise.NEW_PAGE
        if self.slot and type(value) in (str, int, float):
            return [self.slot.call_with(value)]
        if isinstance(value, str) and is_web(url := page.resolve(value) or ""):
            return [self._call_to(url, page)]
        what = "a cursor" if self.slot else "a URL; to send a cursor, name its param= (--page-param)"
        raise ParseError(f"its next page is {brief(repr(value))}, which is not {what}")

    def _call_to(self, url: str, page: Page) -> Call:
        """An API that was asked by POST needs the question again. No other site is told it."""
        if self.call.body and page.is_json and split_url(url).origin in trusted_origins(self.call.url):
            return replace(self.call, url=url)
        return self.session.prepare_found(url)

    def _turn_by_postback(self, page: Page) -> bool:
        from .postback import Grid

        grid = self.grid or Grid(self.session, self.way if isinstance(self.way, str) else None)
        if call := grid.next_call(page):
            self.call, self.grid = call, grid
            self.promise = Promise.NEW_PAGE if grid.went_by_number else Promise.NEW_OR_LAST_PAGE
        return call is not None


def _value_at(data: Any, path: str) -> Any:
    """What a path such as "links.next" leads to, or None. A key may have dots: "@odata.nextLink"."""
    if isinstance(data, list):
        place, _, rest = path.partition(".")
        if re.fullmatch("-?[0-9]+", place) and -len(data) <= int(place) < len(data):
            return _value_at(data[int(place)], rest) if rest else data[int(place)]
    elif isinstance(data, dict):
        if path in data:
            return data[path]
        for key in data:
            if path.startswith(key + "."):
                return _value_at(data[key], path[len(key) + 1 :])
    return None


def _selected_links(page: Page, selector: str) -> list[str]:
    """The likeliest to lead on comes first. The selector may find a link or what holds it, as
    in `<li class="next"><a ...>`, and may find Previous and Last as well."""
    resolve = url_resolver(page.document)
    ranks: dict[str, tuple[int, float, bool]] = {}
    for element in query(page.document, selector):
        link = element if "href" in element else element.find(href=True) or element.closest("[href]")
        if link and (url := resolve(link["href"])) and not is_disabled(link) and not is_disabled(element):
            ranks.setdefault(url, next_rank(link, element, page.url, url))
    return sorted(ranks, key=ranks.__getitem__)


def rel_next_links(page: Page) -> list[str]:
    """RFC 8288's Link header, as APIs use; or a link in the page or feed."""
    for target, options in re.findall(r"<([^<>]*)>([^<]*)", page.response.headers.text("link")):
        rel = re.search(r"""(?i);\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]*))""", options)
        if rel and "next" in (rel[1] or rel[2] or "").lower().split():
            return [absolute(page.url, escape_bytes(target)) or ""]
    return [] if page.is_json else declared_next(page.document)
