"""Turn to a list's next page by raising a number in its request: a page number, or the offset of a row."""

from __future__ import annotations

import re
from urllib.parse import parse_qsl

from ..errors import InvalidURL
from ..extract.links import linked_urls
from ..extract.pager import caption_of
from ..net.request import Call
from ..runs.page import Page
from ..url.masking import mask_url
from ..url.page_numbers import is_offset_name, is_size_name
from ..url.resolve import split_url
from .by_link import envelope_of, rel_next_links
from .envelope import Envelope
from .page_rows import PageRows
from .parameter import Parameter

_PAGE_PARAMETER = r"(?i)(?:current)?_?page(?:[\W_]?(?:number|num|no|index)\W?)?"


def echoed_parameter(envelope: Envelope) -> str:
    """The parameter to raise, if a reply says `"page": 1` or `"offset": 0`; or ""."""
    key, _ = envelope.position(is_offset=False) or envelope.position(is_offset=True) or ("", 0)
    return key if not key or is_offset_name(key) or key.lower().startswith("page") else "page"


def guessed_parameter(call: Call, has_more: bool) -> str:
    """The page number or offset that a request has. With none, "page" or "offset" if the reply `has_more`; or ""."""
    values = Parameter(call, "").values
    is_range = "to" in values or "end" in values  # ?from=0&to=100 is a filter
    for name, value in values.items():
        if value in ("0", "1") and (
            re.fullmatch(_PAGE_PARAMETER, name) or (is_offset_name(name) and not is_range)
        ):
            return name
    return "" if not has_more else "offset" if "limit" in values else "page"


class NumberPager:
    """`call` is the request to make next. The first is the URL as it was typed, as only its page
    can show whether the site counts from 0 or from 1."""

    expects_new_page = may_repeat = False  # as in LinkPager

    def __init__(self, first: Call, name: str, step: int | None) -> None:
        self.parameter, self.name = Parameter(first, name), name
        self.call = first
        self.is_offset = is_offset_name(name) or (step or 1) > 1
        self.step, self._measures_step = step or 1, step is None and self.is_offset
        written = self.parameter.values.get(name, "")
        if written not in ("", "None") and not re.fullmatch("[0-9]{1,9}", written):
            raise InvalidURL(f"{mask_url(first.url)}: its {name} is not a page number")
        self.number = int(written) if written.isdecimal() else None
        self.expects_rows = False  # the last page links to `call`, so its page should not be empty
        self.is_past_pager = False  # the pages had such links, and the last one has none
        self.is_trial = False  # `call` may be the last page again, under another number, or overlap it

    @property
    def url(self) -> str:
        """The page's name. Pages that are asked for by POST share their URL."""
        is_hidden = self.parameter.is_in_body and self.number is not None
        return self.call.url + (f"#{self.name}={self.number}" if is_hidden else "")

    def turn(self, page: Page, rows: PageRows) -> bool:
        """Make `call` ask for the next number. There always is one, so this returns True."""
        links = self._links(page, rows)
        number = self._own_number(page, rows, links) if self.number is None else self.number
        later = [linked - number for linked in links if linked > number]
        if self._measures_step:
            self.step = self._page_size(page, rows, later)
        self.is_past_pager = self.expects_rows and not later
        self.expects_rows = self.step in later
        self.is_trial = number == 0 and links.get(self.step, "1") == "1"
        self.go_to(number + self.step)
        return True

    def skip(self, last_url: str) -> bool:
        """Go past a page that could not be read."""
        self.expects_rows = self.is_trial = False
        self.go_to((self.number or 0) + self.step)
        return True

    def try_another_start(self, is_empty: bool) -> bool:
        """Some APIs refuse a request that has no number. Ask those for page 0, and failing that for page 1."""
        if self.number is None and not is_empty:
            self.go_to(0)
        elif self.number == 0 and self.call is not self.parameter.first:
            self.go_to(1)
        else:
            return False
        return True

    def go_to(self, number: int) -> None:
        self.number, self.call = number, self.parameter.call_with(number)

    def try_further(self, size: int) -> bool:
        """Number 1 gave the first page again, so the site counts from 1. If offset 2 does too, it
        moves only by whole pages, of this `size`. Returns whether there is anything left to try."""
        if not self.is_trial or self.number is None or self.number > 2:
            return False
        self.is_trial = self.is_offset and self.number == 1
        self.step = size if self.number == 2 else self.step
        self.go_to(2 if self.number == 1 else size)
        return (self.number or 0) > 1

    def lengthen_step(self, rows: int) -> None:
        """The page overlapped the last by this many rows, so ask for it again from where they end."""
        assert self.number is not None
        self.go_to(self.number + rows)
        if self._measures_step and self.step == 1:
            self.step += rows
        self.is_trial = False

    def _own_number(self, page: Page, rows: PageRows, links: dict[int, str]) -> int:
        """The number of a page that was asked for without one. If nothing shows it, 0 loses no page."""
        _, echoed = envelope_of(page, rows).position(self.is_offset) or ("", None)
        if echoed in (0, 1):  # a larger one is where the next page starts
            return echoed
        if self.is_offset:
            return int(1 in links or len(rows.keys) + 1 in links)
        return int(bool(links) and links.get(1, "1") == "1")

    def _links(self, page: Page, rows: PageRows) -> dict[int, str]:
        """The numbers that this page links to, each with what its link says."""
        links = [(url, "next") for url in rel_next_links(page)]
        if next_url := envelope_of(page, rows).next_url:
            links.append((page.resolve(next_url[1]) or "", "next"))
        path = page.url.partition("?")[0] + "?"
        if not page.is_json and page.content.strip():
            links += [
                (url, caption_of(link)) for link, url in linked_urls(page.document) if url.startswith(path)
            ]
        numbers: dict[int, str] = {}
        for url, caption in links:
            if not url.startswith(path):
                continue
            written = dict(parse_qsl(split_url(url).query[1:])).get(self.name, "")
            if re.fullmatch("[0-9]{1,9}", written) and numbers.get(int(written)) != written:
                numbers[int(written)] = caption
        return numbers

    def _page_size(self, page: Page, rows: PageRows, later: list[int]) -> int:
        """Estimate a page's size from its links, its rows and the request's own `limit`.

        We take the smallest, since too short a step shows as an overlap, but too long a one would lose
        rows unseen. HTML may have adverts among its rows, so only JSON's rows are counted.
        """
        sizes = later + ([len(rows.keys)] if page.is_json and rows.keys else [])
        for name, value in self.parameter.values.items():
            if is_size_name(name) and re.fullmatch("[1-9][0-9]{0,8}", value):
                sizes.append(int(value))
        return min(sizes, default=self.step)
