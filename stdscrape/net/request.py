"""A `Call` is what a session is asked to do, and a `PreparedRequest` is each request that it sends for it."""

from __future__ import annotations

import time
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..errors import FetchError, InvalidURL, brief
from ..limits import MAX_BYTES
from ..url.masking import mask_url
from ..url.resolve import URL, is_web, resolve_url, split_url
from ..version import __version__
from .pacing import Pacer
from .response import Response

DEFAULT_HEADERS = {"user-agent": f"stdscrape/{__version__}", "accept": "*/*"}
IDEMPOTENT = frozenset("GET HEAD PUT DELETE OPTIONS TRACE".split())  # safe to send twice


class Dropped(FetchError):
    """The connection broke before the reply was whole, so another try may work."""


class DefaultLimit(int):
    """A `max_bytes` that the user did not choose. They may choose the very same number."""


DEFAULT_MAX_BYTES = DefaultLimit(MAX_BYTES)


@dataclass(repr=False)
class Call:
    """A URL to fetch, with its settings. `headers` go to any host, and `secrets` only to `trusted` origins."""

    method: str
    url: str
    trusted: frozenset[str]
    timeout: float | None
    max_bytes: int | None
    retries: int
    pacer: Pacer
    headers: dict[str, str | None] = field(default_factory=dict)
    secrets: dict[str, str | None] = field(default_factory=dict)
    body: bytes | None = None
    referrer: URL | None = None  # the page that a form or a link is on
    follow_redirects: bool = True
    before_request: Callable[[], None] | None = None  # called before each redirect and retry too
    # This is offered a 2xx reply's body piece by piece, and returns whether it dealt with it.
    stream: Callable[[Response, Iterator[bytes]], bool] | None = None
    truncates: bool = False  # at max_bytes, stop reading and raise no error
    decompress: Callable[[Response], bool] = lambda response: True  # whether to undo its Content-Encoding
    is_download: bool = False  # then `timeout` is for silence, and nothing is cached


class PreparedRequest(urllib.request.Request):
    """One request on the wire. Each redirect and retry gets a new one, as handlers change it."""

    def __init__(self, call: Call, url: URL, fields: dict[str, str]) -> None:
        super().__init__(url.address, call.body, origin_req_host=url.host, method=call.method)
        self.call = call
        self.url = url
        self.fields = fields  # the headers, by name in lower case
        self.timeout: float | None = call.timeout  # less, if a handler has used some of it
        self.sent_at = time.monotonic()  # later, if it has to wait for its turn
        self.was_streamed = False
        self.cache_path: str | None = None  # where the cache files the reply
        self.stale: Response | None = None  # what it has there now


def web_url(url: str) -> str:
    """Resolve a caller's URL, or raise an error that says how to write it."""
    if not isinstance(url, str):
        raise TypeError(f"a URL is a str, not {type(url).__name__}")
    shown = brief(mask_url(url.strip()))
    scheme, colon, rest = url.strip().partition(":")
    is_port_or_password = rest[:1].isdigit() or "@" in rest.partition("/")[0]  # host:8000, user:secret@host
    if not colon or "/" in scheme or "." in scheme or is_port_or_password:
        raise InvalidURL(f"{shown!r} has no scheme; write it as 'https://{shown.lstrip('/')}'")
    resolved = resolve_url(None, url)
    if not is_web(resolved):
        raise InvalidURL(f"{shown!r} cannot be fetched: only http and https URLs can")
    return resolved


def trusted_origins(url: str) -> frozenset[str]:
    """Return the origin that a caller named, and its https form, which sites redirect to."""
    parts = split_url(url)
    return frozenset([parts.origin, "https://" + parts.authority] if parts.port == 80 else [parts.origin])
