"""A fetched page, as a crawl's handler gets it, and where it sends a browser by itself."""

from __future__ import annotations

import re
from copy import deepcopy
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from ..encoding.charset import media_type
from ..errors import ScrapeError
from ..net.headers import escape_bytes
from ..net.response import Response
from ..url.masking import mask_url
from ..url.resolve import absolute, is_web

if TYPE_CHECKING:
    from ..tree.nodes import Document

# https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps
_REFRESH = re.compile(r"""(?i)\s*([0-9]+)(?:\.[0-9.]*)?[\s;,]+(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.+))""")


class NoDataYet(BaseException):
    """Puts a handler off until later. It is no Exception, so that the handler does not catch it."""


class Page:
    """`url` is the address after redirects, and `depth` the number of links from a start page."""

    def __init__(self, response: Response, depth: int = 0) -> None:
        self.response = response
        self.url = response.url
        self.depth = depth
        self.followed: list[tuple[str, Any]] = []
        self.given: Any = None
        self.may_wait = self.was_asked_for_data = False
        self.unreadable: ScrapeError | None = None
        kind = media_type(response.headers.text("content-type"))
        self.is_html = kind in ("", "text/html", "application/xhtml+xml")
        self.is_json = kind.endswith("json") or response.content[:1] in (b"{", b"[")

    @property
    def data(self) -> Any:
        """What `follow` sent to this page; or None, once no other page is left to send any."""
        self.was_asked_for_data = True
        if self.given is None and self.may_wait:
            raise NoDataYet
        return self.given

    @cached_property
    def document(self) -> Document:
        from ..html.parser import parse

        try:
            return parse(self.response)
        except ScrapeError as error:
            self.unreadable = error  # the page's fault, which the crawl reports; not the handler's
            raise

    @cached_property
    def lower_source(self) -> bytes:
        """For a quick look at whether the page could hold something, before any parsing."""
        return self.response.content.lower()

    def give_up_tree(self) -> None:
        """Leave the tree, if one was built, to whoever parses the response next."""
        if document := vars(self).pop("document", None):
            self.response.spare_trees.append(document)

    def resolve(self, written: str) -> str | None:
        """The absolute URL for one that is written on this page."""
        from ..extract.links import url_resolver

        return url_resolver(self.document)(written) if self.is_html else absolute(self.url, written)

    def follow(self, url: str, data: Any = None) -> None:
        """Crawl this URL too, whether or not a rule matches it. It may be relative to the page.

        Its handler gets a copy of `data` as `Page.data`, and is called for each that is sent.
        """
        if resolved := self.resolve(url):
            self.followed.append((resolved, deepcopy(data)))

    def __repr__(self) -> str:
        return f"<Page {mask_url(self.url)}>"


class Refresh(NamedTuple):
    """Where a page sends the browser by itself."""

    url: str
    is_immediate: bool  # then the page is only a redirect


def refresh_of(page: Page) -> Refresh | None:
    """Where a Refresh header or <meta> sends a browser, if that is another page."""
    orders = [(escape_bytes(page.response.headers.text("refresh")), True)]
    if page.is_html and re.search(rb"equiv\s*=\s*\W?refresh", page.lower_source):
        for meta in page.document.find_all("meta"):
            if meta.get("http-equiv", "").lower() == "refresh":
                # One in <noscript> leads from the real page to "please turn JavaScript on".
                orders.append((meta.get("content", ""), meta.closest("noscript") is None))
    for text, is_for_all in orders:
        if order := _REFRESH.match(text):
            written = order[2] or order[3] or order[4] or ""
            url = page.resolve(written)
            if url and is_web(url) and url.partition("#")[0] != page.url:
                return Refresh(url, is_for_all and not order[1].strip("0"))
    return None
