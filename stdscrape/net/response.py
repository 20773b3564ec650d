"""A server's answer, read whole."""

from __future__ import annotations

import io
from dataclasses import dataclass, field
from functools import cached_property
from http.client import HTTPMessage
from typing import Any

from ..borrowed import RESPONSE_HINTS, refuse_names
from ..encoding.charset import Decoded, decode, guess_warning
from ..errors import HTTPError, ScrapeError, log_warning
from ..url.masking import mask_url
from .headers import Headers

_ADVICE = {
    206: "this is the part of the file that was asked for",
    **dict.fromkeys([301, 308], "the page has moved for good, to the address in Location"),
    **dict.fromkeys([302, 307], "for now, the page is at the address in Location"),
    303: "the result is at the address in Location",
    304: "the copy that we have is still good",
    400: "the server did not understand the request; check its parameters and body",
    401: "the site wants a login; pass auth= (--auth), or check the one given",
    403: "the site refuses this client; it may need a login, or not allow scrapers (see its "
    "terms and robots.txt), or a company proxy may be blocking it",
    404: "there is no such page; check the address",
    405: "this address does not take that method",
    407: "the proxy wants a login; give or check it, as in http://user:password@proxy:port, in "
    "HTTP_PROXY and HTTPS_PROXY or proxies= (--proxy); Digest needs handlers=",
    410: "the page was removed for good",
    429: "the site wants fewer requests; wait, then use a longer delay= (--delay)",
    **dict.fromkeys([502, 504], "a gateway could not reach the site's server; try again later"),
    503: "the server is busy or down; try again later",
}
_CLASS_MEANINGS = {
    2: "the request worked",
    3: "the answer is elsewhere",
    4: "the server refuses the request as it stands",
    5: "the fault is the server's; try again later",
}


@dataclass(repr=False, eq=False)
class Response:
    """`url` is the address after any redirects, whose replies are in `history`. `content` is
    the body, decompressed.

    >>> ss.get("http://127.0.0.1:8000/chart").status_code
    200
    """

    status_code: int
    reason: str
    url: str
    headers: Headers
    content: bytes = b""
    history: list[Response] = field(default_factory=list)
    from_cache: bool = False
    chosen_encoding: str | None = None  # the caller's `encoding=`
    _has_warned = False

    @cached_property
    def decoded(self) -> Decoded:
        """The text, with its encoding and how that was chosen."""
        kind, language = self.headers.text("content-type"), self.headers.text("content-language")
        decoded = decode(self.content, content_type=kind, encoding=self.chosen_encoding, language=language)
        if warning := guess_warning(decoded, self.url):
            self._warn_once(warning)
        return decoded

    def _warn_once(self, warning: str) -> None:
        """Log only the first warning, as several readers may decode one reply."""
        if not self._has_warned:
            self._has_warned = True
            log_warning(warning)

    @property
    def text(self) -> str:
        """The body, decoded as a browser would."""
        return self.decoded.text

    @property
    def encoding(self) -> str:
        """What `text` was decoded with. Set it to overrule the page; readers then follow."""
        return self.decoded.encoding

    @encoding.setter
    def encoding(self, label: str) -> None:
        self.chosen_encoding = label
        vars(self).pop("decoded", None)

    def json(self) -> Any:
        """The body, read as JSON. Raises `ParseError` if it is not.

        >>> ss.get("http://127.0.0.1:8000/api/films").json()["page"]
        1
        """
        from ..values.jsontext import read_json

        try:
            return read_json(self.text)
        except ScrapeError as error:
            raise type(error)(f"{mask_url(self.url)}: {error}") from None

    def __repr__(self) -> str:
        return f"<Response {self.status_code} {mask_url(self.url)}>"


_BORROWED_BY_RESPONSES = refuse_names(Response, RESPONSE_HINTS)


class UrllibReply(io.BytesIO):
    """A response in the form that `urllib.request` handlers and cookie jars expect."""

    def __init__(self, response: Response) -> None:
        super().__init__(response.content)
        self.response, self.url = response, response.url
        self.code = self.status = response.status_code
        self.msg = self.reason = response.reason
        self.headers = HTTPMessage()
        for name, value in response.headers.pairs:
            self.headers.set_raw(name, value)

    def info(self) -> HTTPMessage:
        return self.headers

    def geturl(self) -> str:
        return self.url

    def getcode(self) -> int:
        return self.code


def is_redirect(response: Response) -> bool:
    return response.status_code in (301, 302, 303, 307, 308) and "location" in response.headers


def status_advice(status: int) -> str:
    return _ADVICE.get(status) or _CLASS_MEANINGS.get(status // 100, "HTTP defines no such status")


def http_error(response: Response) -> HTTPError:
    status = f"{response.status_code} {response.reason}".strip()
    wait = response.headers.text("retry-after")
    advice = status_advice(response.status_code) + (f" (Retry-After: {wait[:40]})" if wait else "")
    return HTTPError(f"{mask_url(response.url)}: HTTP {status}: {advice}", response)
