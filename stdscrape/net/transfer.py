"""The requests that one call leads to. Redirects and retries are decided here, and nowhere else.

`urllib.request`'s own redirect handler sends credentials wherever a server points, and does not
know 307 and 308 for a POST. A transfer also goes one request at a time, so that a crawl can ask
robots.txt between two of them, and serve other hosts while this one must wait.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace

from ..errors import FetchError, brief
from ..limits import MAX_REDIRECTS
from ..url.masking import mask_url
from ..url.resolve import absolute, is_web
from .headers import escape_bytes
from .pacing import RETRIED_STATUSES
from .request import IDEMPOTENT, Call, Dropped
from .response import Response, is_redirect
from .transport import LOG


class BadRedirect(FetchError):
    """A redirect that leads nowhere, round in a loop, or somewhere unsafe."""


class Transfer:
    """Makes a call step by step. `call` is the next request, and `history` the redirects so far."""

    def __init__(self, call: Call, send_once: Callable[[Call], Response]) -> None:
        self.call = call
        self.send_once = send_once
        self.first_url = call.url
        self.history: list[Response] = []
        self.attempt = 0  # the failed tries at the present URL
        self.wait = 0.0  # the seconds that must pass before the next step

    @property
    def is_diverted(self) -> bool:
        """Whether any of the redirects was temporary, so that the page has not really moved."""
        return any(response.status_code not in (301, 308) for response in self.history)

    def step(self) -> Response | None:
        """Make one request. Returns the final reply, or None if another request must follow."""
        self.wait = 0.0
        try:
            response = self.send_once(self.call)
        except Dropped:
            if self._will_retry("a dropped connection", None):
                return None
            raise
        status = response.status_code
        if LOG.isEnabledFor(logging.INFO):
            LOG.info("%s %s: %d", self.call.method, mask_url(response.url), status)
        if status in RETRIED_STATUSES and self._will_retry(f"status {status}", response):
            return None
        if self.call.follow_redirects and is_redirect(response):
            self.redirect(response, redirect_target(response))
            return None
        response.history = list(self.history)
        return response

    def redirect(self, response: Response, url: str) -> None:
        """Go on to the URL that this reply points to."""
        self.history.append(response)
        if len(self.history) > MAX_REDIRECTS:
            raise BadRedirect(
                f"{mask_url(self.history[0].url)}: more than {MAX_REDIRECTS} redirects, probably "
                "a loop; the site may want a login"
            )
        LOG.debug("* following the redirect to %s", mask_url(url))
        is_downgrade = self.call.url.startswith("https:") and url.startswith("http:")
        call = self.call = replace(self.call, url=url)
        self.attempt = 0
        # The Fetch standard's rule: only 307 and 308 send a POST's body again.
        status = response.status_code
        if (call.method == "POST" and status < 303) or (call.method not in ("GET", "HEAD") and status == 303):
            call.method = "GET"
            call.body = None
            call.headers = {**call.headers, "content-type": None}
        if call.body and is_downgrade:  # a body may hold a password, and cannot be left out as a header can
            raise BadRedirect(
                f"{mask_url(response.url)}: it redirects to {mask_url(url)}, where the request's body "
                "would travel unencrypted, so it was not followed; if that is safe, send it there yourself"
            )

    def _will_retry(self, cause: str, response: Response | None) -> bool:
        """Try again if tries are left, sending twice does no harm, and the wait is not too long."""
        if self.attempt >= self.call.retries or self.call.method not in IDEMPOTENT:
            return False
        wait = self.call.pacer.of(self.call.url).retry_wait(self.attempt, response)
        if wait > self.call.pacer.longest_wait:  # asking sooner than we were told to would be rude
            return False
        LOG.info("* trying again in %g s, after %s", wait, cause)
        self.wait = wait
        self.attempt += 1
        return True


def redirect_target(response: Response) -> str:
    escaped = escape_bytes(response.headers.get_all("location")[0])
    target = absolute(response.url, escaped)
    if not target or not is_web(target):
        raise BadRedirect(
            f"{mask_url(response.url)}: it redirects to {brief(mask_url(escaped))!r}, which is "
            "not an http or https URL, so it was not followed"
        )
    return target
