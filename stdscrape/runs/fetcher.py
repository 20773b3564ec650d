"""Get one page politely, and say what came of it.

This is the one place where a reply or an error becomes an Outcome. Every request is checked
against the scope and robots.txt, each redirect too.
"""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from ..encoding.charset import media_type
from ..errors import LimitError, ScrapeError, brief
from ..extract.login import is_login_page
from ..limits import MAX_CRAWL_DELAY, MAX_PAGE_BYTES, MAX_REFUSALS
from ..net.pacing import RETRIED_STATUSES, Pacer
from ..net.request import Call, DefaultLimit, Dropped
from ..net.response import Response, http_error
from ..net.session import Session
from ..net.transfer import BadRedirect, Transfer
from ..source import binary_kind
from ..url.login import is_place_for_login, leads_to_login
from ..url.masking import mask_url
from ..url.resolve import split_url
from .outcome import Outcome, Result
from .page import Page
from .refresh import refresh_of

if TYPE_CHECKING:
    from .robots import Robots
    from .scope import Scope

_ROBOTS_LIFETIME = 24 * 3600  # RFC 9309, "Caching"


class Fetcher:
    """`fetch` gets a page at once. The scheduler takes the same steps one by one, for many hosts in
    turn: `begin`, then `check` and `advance` until one of them gives the outcome."""

    def __init__(
        self,
        session: Session,
        delay: float,
        obeys_robots: bool,
        *,
        scope: Scope | None = None,
        per_host: int = 1,
        allow_failures: int = 0,
    ) -> None:
        self.session = session
        self.obeys_robots = obeys_robots
        self.scope = scope
        self.pacer = Pacer(max(delay, session.delay), MAX_CRAWL_DELAY, per_host)
        self.max_refusals = MAX_REFUSALS + allow_failures
        self.follows_refresh = True
        self.encoding: str | None = None  # overrules each page's own
        self.may_need_login: Callable[[str], bool] = lambda url: False  # such a URL is skipped, if it does
        self._robots: dict[str, Robots] = {}  # by origin
        self._closed: dict[str, str] = {}  # the hosts that are asked no more, and why

    def fetch(self, call: Call) -> Outcome:
        transfer = self.begin(call)
        while True:
            if outcome := self.check(transfer) or self.advance(transfer):
                return outcome

    def begin(self, call: Call) -> Transfer:
        return Transfer(replace(call, pacer=self.pacer), self.session._send_once)

    def check(self, transfer: Transfer) -> Outcome | None:
        """Return an outcome if the scope, robots.txt or the host's refusals forbid the next request."""
        url = split_url(transfer.call.url)
        if self.scope:
            reason = self.scope.skip_reason(url)
            if transfer.call.is_download and reason and reason.startswith("scope"):
                reason = None  # a site's files are often stored on another host
            if reason := reason or self.scope.redirect_skip_reason(transfer.first_url, url):
                return self._skipped(transfer, reason)
        if reason := self._closed.get(url.authority):
            return _failed(transfer, reason)
        robots = self._robots.get(url.origin) if self.obeys_robots else None
        if robots and not robots.can_fetch(self.session.user_agent, url.address):
            reason = robots.verdict(self.session.user_agent, url.address).reason
            if robots.problem:
                return _failed(transfer, f"robots: {reason}")
            return self._skipped(transfer, f"robots: forbidden by robots.txt: {reason}")
        return None

    def needs_robots(self, url: str) -> bool:
        """Whether the next request for this URL's site is for its robots.txt."""
        if not self.obeys_robots:
            return False
        robots = self._robots.get(split_url(url).origin)
        return robots is None or time.time() - robots.mtime() > _ROBOTS_LIFETIME

    def advance(self, transfer: Transfer) -> Outcome | None:
        """Make the transfer's next request. Returns None if another must follow."""
        if self.needs_robots(transfer.call.url):
            self.fetch_robots(transfer.call.url)
            return None
        response = None
        try:
            response = transfer.step()
            outcome = self._classify(transfer, response) if response else None
        except ScrapeError as error:
            outcome = _classify_error(transfer, error)
        if outcome:
            self._count_refusals(transfer, outcome, response)
        elif transfer.wait:
            self.pacer.of(transfer.call.url).pause(transfer.wait)
        return outcome

    def fetch_robots(self, url: str) -> Robots:
        from .robots import Robots

        parts = split_url(url)
        robots = Robots.from_call(self.session, replace(self.session._prepare_found(url), pacer=self.pacer))
        asked = robots.delay(self.session.user_agent)
        pace = self.pacer.of(url)
        if self.obeys_robots and not self.session.offline and asked > pace.delay:
            if self._can_wait(parts.authority, asked):
                pace.delay = asked
        self._robots[parts.origin] = robots
        return robots

    def _classify(self, transfer: Transfer, response: Response) -> Outcome | None:
        """Turn a reply into an outcome. Returns None if it is a refresh that must be followed."""
        if response.status_code in (404, 410) and not _was_sent_to_login(transfer):
            return _outcome(transfer, Result.GONE, "gone", http_error(response))
        if response.status_code == 401 and self.may_need_login(transfer.first_url):
            return self._login_outcome(transfer)
        if response.status_code >= 300 and not (response.status_code == 304 and transfer.call.is_download):
            return _failed(transfer, "http", http_error(response))
        if transfer.call.is_download:
            return replace(_outcome(transfer, Result.READ), page=Page(response))  # it judges its own bytes
        if transfer.call.stream and (kind := _kind_if_binary(response)):  # see only_text
            return _outcome(transfer, Result.LEFT_OUT, f"binary: it is {kind}")
        if response.status_code == 202 and not response.content.strip():
            return _failed(
                transfer, "http: HTTP 202 with no page: it is not ready, or the site wants a browser"
            )
        page = Page(response, encoding=self.encoding)
        if self.follows_refresh and (refresh := refresh_of(page)) and refresh.is_immediate:
            transfer.redirect(response, refresh.url)
            return None
        if _was_sent_to_login(transfer) or (
            _shows_login(page) and not is_place_for_login(transfer.first_url)
        ):
            return replace(self._login_outcome(transfer), login_page=page)
        return replace(_outcome(transfer, Result.READ), page=page)

    def _skipped(self, transfer: Transfer, reason: str) -> Outcome:
        """Leave a page out, unless it redirected to a login page, which is often out of scope or forbidden."""
        if _was_sent_to_login(transfer):
            return self._login_outcome(transfer)
        return _outcome(transfer, Result.LEFT_OUT, reason)

    def _login_outcome(self, transfer: Transfer) -> Outcome:
        address = brief(mask_url(transfer.call.url.partition("?")[0]))
        what = f"it was redirected to a login page, {address}" if transfer.history else "it is a login page"
        if self.may_need_login(transfer.first_url):
            return Outcome(Result.LEFT_OUT, transfer.first_url, transfer.first_url, reason=f"login: {what}")
        return _failed(transfer, f"login: {what}; log in, or renew the login")

    def _count_refusals(self, transfer: Transfer, outcome: Outcome, response: Response | None) -> None:
        """Back off from a host that refuses page after page, and in the end give up on it."""
        host = split_url(transfer.first_url).authority
        pace = self.pacer.of(transfer.first_url)
        is_refusal = outcome.has_failed and outcome.name in ("http", "network", "login")
        if not is_refusal or self.session.offline:
            pace.refusals = 0
            return
        pace.refusals += 1 + transfer.attempt
        if pace.refusals >= self.max_refusals:
            self._closed[host] = (
                f"given_up: {host} refused {pace.refusals} requests in a row; try again later"
            )
        elif isinstance(outcome.cause, Dropped) or (response and response.status_code in RETRIED_STATUSES):
            wait = pace.retry_wait(0, response)
            if self._can_wait(host, wait):
                pace.pause(wait)

    def _can_wait(self, host: str, seconds: float) -> bool:
        most = self.pacer.longest_wait
        if seconds > most:
            self._closed[host] = (
                f"wait: the site asks for a wait of {seconds:g} s, over the limit of {most:g} s"
            )
        return seconds <= most


def only_text(call: Call) -> Call:
    """Limit a call to the size of a page, and skip the body of a reply whose type is not text."""
    if isinstance(call.max_bytes, DefaultLimit):
        call.max_bytes = DefaultLimit(MAX_PAGE_BYTES)
    call.stream = lambda response, pieces: not _is_text(response)
    return call


def _classify_error(transfer: Transfer, error: ScrapeError) -> Outcome:
    if not isinstance(error, LimitError):
        return _failed(transfer, "redirect" if isinstance(error, BadRedirect) else "network", error)
    if not isinstance(transfer.call.max_bytes, DefaultLimit) and "max_bytes" in str(error):
        return _outcome(transfer, Result.LEFT_OUT, "too_large", error)  # the limit is the user's own
    return _failed(transfer, "too_large", error)


def _shows_login(page: Page) -> bool:
    """Whether it is a login page. Most pages have no password box, and need not be parsed to tell."""
    may_have_box = page.is_html and re.search(rb"type\s*=\s*\W?password", page.content.lower())
    return bool(may_have_box) and is_login_page(page.document)


def _was_sent_to_login(transfer: Transfer) -> bool:
    return transfer.is_diverted and leads_to_login(transfer.first_url, transfer.call.url)


def _failed(transfer: Transfer, reason: str, cause: ScrapeError | None = None) -> Outcome:
    return _outcome(transfer, Result.FAILED, reason, cause)


def _outcome(
    transfer: Transfer, result: Result, reason: str = "", cause: ScrapeError | None = None
) -> Outcome:
    """Make a transfer's outcome. The message of `cause`, without its URL, is added to the reason."""
    if cause:
        reason += ": " + str(cause).partition(": ")[2]
    final_url = split_url(transfer.call.url).address
    return Outcome(result, transfer.first_url, final_url, transfer.is_diverted, None, reason, cause)


def _is_text(response: Response) -> bool:
    kind = media_type(response.headers.text("content-type"))
    is_data = kind.endswith(("/xml", "+xml", "json", "javascript")) and not kind.startswith("image/")
    return not kind or kind.startswith("text/") or is_data


def _kind_if_binary(response: Response) -> str | None:
    if not _is_text(response):
        return response.headers.text("content-type")
    return binary_kind(response.content) or ("not text" if b"\0\0\0" in response.content[:1024] else None)
