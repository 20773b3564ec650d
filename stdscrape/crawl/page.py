"""A fetched page, as a crawl's handler gets it."""

from __future__ import annotations

import re
from functools import cached_property

from ..charset import media_type
from ..errors import ScrapeError
from ..extract.links import linked_urls, rel_of, url_resolver
from ..html.parser import parse
from ..net.response import Response
from ..tree.nodes import Document
from ..urls import absolute, mask_url


class Page:
    """`url` is the address after redirects, and `depth` the number of links from a start page."""

    def __init__(self, response: Response, depth: int) -> None:
        self.response = response
        self.url = response.url
        self.depth = depth
        self.links: list[tuple[str, bool]] = []  # see page_links
        self.followed: list[str] = []
        self.unreadable: ScrapeError | None = None
        kind = media_type(response.headers.text("content-type"))
        self.is_html = kind in ("", "text/html", "application/xhtml+xml")

    @cached_property
    def document(self) -> Document:
        try:
            return parse(self.response)
        except ScrapeError as error:
            self.unreadable = error  # the page's fault, which the crawl reports; not the handler's
            raise

    def follow(self, url: str) -> None:
        """Crawl this URL too, whether or not a rule matches it. It may be relative to the page."""
        if resolved := url_resolver(self.document)(url) if self.is_html else absolute(self.url, url):
            self.followed.append(resolved)

    def __repr__(self) -> str:
        return f"<Page {mask_url(self.url)}>"


def page_links(page: Page, agent: str) -> list[tuple[str, bool]]:
    """A page's links, each with whether the site asks that it not be followed."""
    if not page.is_html:
        return []
    names = ("robots", agent.partition("/")[0].lower())
    metas = page.document.find_all("meta")
    orders = [one.get("content", "") for one in metas if one.get("name", "").lower() in names]
    for header in page.response.headers.get_all("x-robots-tag"):
        addressed = re.match(r"\s*(?!max-|unavailable_after)([\w-]+):", header)  # "otherbot: none"
        if not addressed or addressed[1].lower() in names:
            orders.append(header.removeprefix(addressed[0] if addressed else ""))
    none_of_them = any(re.search(r"(?i)\bnofollow\b|(?:^|,)\s*none\b", order) for order in orders)
    return [(url, none_of_them or "nofollow" in rel_of(link)) for link, url in linked_urls(page.document)]
