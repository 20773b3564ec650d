"""Follow a list from page to page, until it ends or repeats."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count, islice
from urllib.parse import quote_plus, unquote_plus

from ..errors import HTTPError, InvalidURL, LimitError
from ..extract.links import linked_urls, rel_of, url_resolver
from ..extract.records import query
from ..html.parser import parse
from ..limits import MAX_PAGINATION
from ..net.response import Response
from ..net.session import Session
from ..urls import absolute, is_web, mask_url, split_url
from .ending import ListEnd, is_json
from .frontier import url_key
from .manners import PoliteFetcher, polite_fetcher


def paginate(
    url: str,
    *,
    next: str | None = None,
    param: str | None = None,
    max_pages: int | None = None,
    session: Session | None = None,
    delay: float = 1.0,
    robots: bool = True,
) -> Iterator[Response]:
    """Each page of a list, lazily.

    The next page is the one that a `rel=next` link or header names; or the link that the
    selector `next` finds; or the same URL with the number in the query's `param` raised by one.
    """
    if next and param:
        raise ValueError("give next= or param=, not both")
    with polite_fetcher(url, session, delay, robots) as fetcher:
        pages = _numbered_pages(fetcher, param) if param else _linked_pages(fetcher, next)
        for number, page in enumerate(islice(pages, max_pages), 1):
            if max_pages is None and number > MAX_PAGINATION:
                raise LimitError(
                    f"{mask_url(url)}: the list has not ended after {MAX_PAGINATION:,} pages; "
                    "set max_pages to read more"
                )
            yield page


def _linked_pages(fetcher: PoliteFetcher, selector: str | None) -> Iterator[Response]:
    url: str | None = fetcher.first.url
    visited: set[str] = set()
    contents: set[int] = set()
    while url and is_web(url) and url_key(url) not in visited:
        page = fetcher.get(url)
        if url_key(page.url) in visited or hash(page.content) in contents:
            return
        visited.update([url_key(url), url_key(page.url)])
        contents.add(hash(page.content))
        yield page
        url = _selected_link(page, selector) if selector else _rel_next(page)


def _selected_link(page: Response, selector: str) -> str | None:
    """The selector may find the link or what holds it, as in `<li class="next"><a ...>`."""
    document = parse(page)
    for element in query(document, selector):
        link = element if "href" in element else element.find(href=True) or element.closest("[href]")
        url = link and url_resolver(document)(link["href"])
        if url and is_web(url) and url_key(url) != url_key(page.url):  # not a disabled href="#"
            return url
    return None


def _rel_next(page: Response) -> str | None:
    """RFC 8288's Link header, as APIs use; or a link in the page or feed."""
    for target, options in re.findall(r"<([^<>]*)>([^<]*)", page.headers.text("link")):
        rel = re.search(r"""(?i);\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]*))""", options)
        if rel and "next" in (rel[1] or rel[2] or "").lower().split():
            return absolute(page.url, target)
    if is_json(page):
        return None
    links = linked_urls(parse(page), ("link", "a", "atom:link"))
    return next((url for element, url in links if "next" in rel_of(element)), None)


def _numbered_pages(fetcher: PoliteFetcher, param: str) -> Iterator[Response]:
    parts = split_url(fetcher.first.url)
    pairs = [pair for pair in parts.query[1:].split("&") if pair]
    names = [unquote_plus(pair.partition("=")[0]) for pair in pairs]
    place = names.index(param) if param in names else len(pairs)
    written = pairs[place].partition("=")[2] if param in names else "1"
    if not re.fullmatch("[0-9]{1,9}", written):
        raise InvalidURL(f"{mask_url(parts.address)}: its {param} is not a page number")
    end = ListEnd()
    for number in count(int(written)):
        pairs[place : place + 1] = [f"{quote_plus(param)}={number}"]
        try:
            page = fetcher.get(f"{parts.origin}{parts.path}?{'&'.join(pairs)}")
        except HTTPError as error:
            if number > int(written) and error.response.status_code in (404, 410):
                return
            raise
        if end.is_past(page, number):
            return
        yield page
