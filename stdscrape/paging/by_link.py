"""Turn to the page that a list itself names as its next: by a link, or by a URL or a cursor in JSON."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from ..errors import ParseError, brief
from ..extract.links import url_resolver
from ..extract.pager import declared_next, is_disabled, next_rank
from ..extract.records import query
from ..net.headers import escape_bytes
from ..net.request import Call, trusted_origins
from ..net.response import Response
from ..net.session import Session
from ..runs.page import Page
from ..runs.scope import url_key
from ..url.page_numbers import page_number, with_page_number
from ..url.resolve import absolute, is_web, split_url
from ..values.jsontext import value_at
from .envelope import NO_TOKEN, Envelope
from .page_rows import PageRows
from .parameter import Parameter

if TYPE_CHECKING:
    from .by_form import FormPager

NextFinder = Callable[[Response], object]


class LinkPager:
    """`call` is the request to make next. `finder` is a selector, a path in JSON or a function, or None
    to have the link found. With a `parameter`, what it gives is a cursor to send under that name."""

    number = None  # these are as in NumberPager
    is_offset = is_trial = is_past_pager = False

    def __init__(
        self, session: Session, first: Call, finder: str | NextFinder | None, parameter: str | None
    ) -> None:
        self.session, self.first, self.finder, self.parameter = session, first, finder, parameter
        self.call = first
        self.expects_rows = False  # a link led to `call`, so its page should not be empty
        self.expects_new_page = False  # a new cursor or a form did, so it cannot be missing or a repeat
        self.leads_back = False  # the last page's next link leads to a page that was already read
        self._visited: set[tuple[str, int]] = set()  # each request's URL and body
        self._has_turned = self._uses_rel_next = False
        self._caption = ""  # of the link that was guessed last
        self._form: FormPager | None = None

    @property
    def url(self) -> str:
        return self.call.url

    def turn(self, page: Page, rows: PageRows) -> bool:
        """Make `call` the likeliest request that leads somewhere new. Returns whether there is one."""
        self._visited.update((url_key(url), hash(self.call.body)) for url in (self.call.url, page.url))
        self.expects_rows = self.expects_new_page = False
        calls = [] if self._form else self._named_calls(page, rows)
        new = [call for call in calls if (url_key(call.url), hash(call.body)) not in self._visited]
        self.leads_back = bool(calls) and not new
        if self.parameter and rows.records and calls == [self.call]:
            new, self.expects_new_page = calls, False  # a scroll id stays the same, and brings new rows
        if not new and page.is_html and not (callable(self.finder) or self._uses_rel_next):
            new = self._form_calls(page, rows)
        if new:
            self.call, self._has_turned = new[0], True
        return bool(new)

    def sought(self, page: Page) -> str:
        """Say what `turn` looked for on a page, for the message that there is none."""
        if not isinstance(self.finder, str):
            return "link to a next page"
        return f"{self.finder!r} in its JSON" if page.is_json else f"link that {self.finder!r} matches"

    def try_another_start(self, is_empty: bool) -> bool:
        return False

    def skip(self, last_url: str) -> bool:
        """Go past a page that has no link of its own, if its URL shows where the next would be."""
        before, number = page_number(last_url), page_number(self.url)
        if number is None or self.call.body or self.parameter:
            return False
        if before is not None:
            step = number - before
        else:  # the first page had no number: ?page=2 moves by 1, and ?start=20 by 20
            step = number if number > 2 else 1
        self.call = replace(self.call, url=with_page_number(self.url, number + step))
        self.expects_rows = self.expects_new_page = False
        return step > 0

    def _named_calls(self, page: Page, rows: PageRows) -> list[Call]:
        """The requests that the page's links or JSON name as next, the likeliest first."""
        if callable(self.finder):
            return self._from_value(page, self.finder(page.response))
        if not page.content.strip():
            return []
        if self.finder and (self.parameter or page.is_json):
            return self._from_value(page, value_at(page.json, self.finder))
        if self.finder:
            self.expects_rows = True
            return self._calls_to(_selected_links(page, self.finder), page)
        if urls := rel_next_links(page):
            self._uses_rel_next = self.expects_rows = True
            return self._calls_to(urls, page)
        if self._uses_rel_next:  # a list that has used rel=next is over where that stops
            return []
        return self._from_envelope(page, rows) if page.is_json else self._guessed(page)

    def _guessed(self, page: Page) -> list[Call]:
        from ..guess.next_page import guessed_next

        guesses = guessed_next(page.document, like=self._caption)
        if guesses:
            self._caption = guesses[0].link.raw_text
            self.expects_rows = page_number(guesses[0].url) is not None
        return self._calls_to([guess.url for guess in guesses], page)

    def _from_envelope(self, page: Page, rows: PageRows) -> list[Call]:
        envelope = envelope_of(page, rows)
        if envelope.next_url:
            return self._from_value(page, envelope.next_url[1])
        call = self.first
        for name, value in envelope.cursors.items():
            call = Parameter(call, name).call_with(value)
            self.expects_new_page |= _is_sure_cursor(value)
        return [call] if envelope.cursors and envelope.has_more is not False else []

    def _from_value(self, page: Page, value: object) -> list[Call]:
        """Make the request for a value that is either a cursor or a URL."""
        if not value:
            return []
        self.expects_rows = True
        self.expects_new_page = (
            _is_sure_cursor(value) if self.parameter else not re.match(r"https?://|[./?]", str(value))
        )
        if self.parameter and not isinstance(value, (bool, list, dict)):
            return [Parameter(self.first, self.parameter).call_with(value)]
        if isinstance(value, str) and (calls := self._calls_to([page.resolve(value) or ""], page)):
            return calls
        what = "a cursor" if self.parameter else "a URL; to send a cursor, name its param= (--page-param)"
        raise ParseError(f"its next page is {brief(repr(value))}, which is not {what}")

    def _calls_to(self, urls: list[str], page: Page) -> list[Call]:
        """Make a request for each URL. An API's POST body is sent again, but never to another site."""
        gets_body = trusted_origins(self.call.url) if self.call.body and page.is_json else frozenset()
        return [
            replace(self.call, url=url)
            if split_url(url).origin in gets_body
            else self.session._prepare_found(url)
            for url in urls
            if is_web(url)
        ]

    def _form_calls(self, page: Page, rows: PageRows) -> list[Call]:
        if self._has_turned and not self._form:  # a list that began with links does not go on by a form
            return []
        if isinstance(self.finder, str):  # only a control that is enabled can send a form
            if not page.document.find("form") or all(map(is_disabled, query(page.document, self.finder))):
                return []
        from .by_form import FormPager

        form = self._form or FormPager(self.session, self.finder if isinstance(self.finder, str) else None)
        call = form.next_call(page, rows)
        if call:
            self._form, self.expects_rows, self.expects_new_page = form, True, True
        return [call] if call else []

    @property
    def may_repeat(self) -> bool:
        """Whether the site may answer `call` with the last page again, as a Next button does at the end."""
        return bool(self._form and not self._form.went_by_number)


def _is_sure_cursor(value: object) -> bool:
    """A cursor of "0" or -1 may mean that there is no more. It is tried, and a repeated page then ends the list."""
    return value not in NO_TOKEN


def envelope_of(page: Page, rows: PageRows) -> Envelope:
    if page.is_json:
        with suppress(ParseError):  # JSON Lines, say
            return Envelope(page.json, rows.holder, page.response.headers)
    return Envelope(None, None, {})


def _selected_links(page: Page, selector: str) -> list[str]:
    """The URLs that a selector finds, the likeliest first. It may find a link or what holds it, as
    in `<li class="next"><a ...>`, and may find Previous and Last as well."""
    resolve = url_resolver(page.document)
    ranks: dict[str, tuple[int, float, bool]] = {}
    for element in query(page.document, selector):
        link = element if "href" in element else element.find(href=True) or element.closest("[href]")
        if link and (url := resolve(link["href"])) and not is_disabled(link) and not is_disabled(element):
            ranks.setdefault(url, next_rank(link, element, page.url, url))
    return sorted(ranks, key=ranks.__getitem__)


def rel_next_links(page: Page) -> list[str]:
    """Find rel=next in the Link header (RFC 8288), as APIs send it, or else in the page or feed."""
    for target, options in re.findall(r"<([^<>]*)>([^<]*)", page.response.headers.text("link")):
        rel = re.search(r"""(?i);\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]*))""", options)
        if rel and "next" in (rel[1] or rel[2] or "").lower().split():
            return [absolute(page.url, escape_bytes(target)) or ""]
    may_have_one = not page.is_json and re.search(rb"rel\s*=[^=>]*next", page.content.lower())
    return declared_next(page.document) if may_have_one else []
