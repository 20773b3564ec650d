"""The `urllib.request` handler that talks to servers.

It finds a connection (an idle one, or a new one through any proxy), makes one exchange on it, and
turns whatever goes wrong into an error that says what to do.
"""

from __future__ import annotations

import logging
import socket
import threading
import time
import urllib.request
from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ..encoding.packed import inflate
from ..errors import FetchError, HTTPError, LimitError, ScrapeError
from ..url.masking import mask_url
from .headers import PUBLIC_HEADERS, masked_value
from .proxies import Proxies, Proxy
from .request import IDEMPOTENT, Dropped, PreparedRequest
from .response import Response, http_error, is_redirect, status_advice
from .tls import tls_context, tls_problem
from .wire import BadReply, Connection, content_length, transfer_codings

if TYPE_CHECKING:
    import ssl

LOG = logging.getLogger("stdscrape")
_SHOWN_HEADERS = PUBLIC_HEADERS.union(
    "host content-length origin range if-range if-none-match if-modified-since".split()
)
_LONGEST_REDIRECT_BODY = 1 << 16  # one receive; for more, a new connection is cheaper
_MOST_IDLE = 64  # well below the 256 open files that macOS allows by default


class Transport(urllib.request.BaseHandler):
    """Sends each request to its server, on a connection from its pool."""

    def __init__(self, proxies: Proxies, ca_file: str | None) -> None:
        self.proxies = proxies
        self.ca_file = ca_file
        self.context: ssl.SSLContext | None = None  # an HTTPSHandler's, in place of our own
        self.pool = Pool()

    def http_open(self, request: PreparedRequest) -> Response:
        proxy = None
        try:
            proxy = self.proxies.choose(request.url)
            # A caller's Proxy-Authorization is for the proxy alone, never for the site.
            if (own := request.fields.pop("proxy-authorization", None)) and proxy:
                proxy = proxy._replace(authorization=own)
            with request.call.pacer.of(request.full_url).turn():
                request.sent_at = time.monotonic()
                return self._exchange(request, proxy)
        except HTTPError:
            raise
        except ScrapeError as error:
            kind = LimitError if isinstance(error, LimitError) else FetchError
            start = f"{mask_url(request.full_url)}: "  # a download's own errors have it already
            raise kind(start + str(error).removeprefix(start)) from error.__cause__
        except (OSError, EOFError, BadReply) as error:
            kind = Dropped if _is_drop(error) else FetchError
            cause = tls_problem(error, self.ca_file, self.context) or _describe_failure(error, request, proxy)
            raise kind(f"{mask_url(request.full_url)}: {cause}") from error

    https_open = http_open

    def _exchange(self, request: PreparedRequest, proxy: Proxy | None) -> Response:
        key = request.url.origin, proxy
        if proxy and (proxy.authorization or "").startswith("Digest "):  # it differs each time
            key = request.url.origin, proxy._replace(authorization=None)
        can_repeat = request.call.method in IDEMPOTENT
        # A server may close an idle connection just as we use it. What cannot be sent again
        # takes only one that was in use a moment ago.
        idle = self.pool.take(key, 60.0 if can_repeat else 1.0)
        while True:
            connection = idle or Connection()
            connection.begin(request.timeout)
            try:
                if idle:
                    LOG.debug("* reusing the connection to %s", request.url.authority)
                else:
                    self._connect(connection, request, proxy)
                response = _ask(connection, request, proxy)
            except BaseException as error:
                connection.close()
                if not (idle and can_repeat and not connection.was_answered and _is_drop(error)):
                    raise
                LOG.debug("* the server had closed that connection")
                idle = None
                continue
            if connection.is_reusable():
                self.pool.put(key, connection)
            else:
                connection.close()
            return response

    def _connect(self, connection: Connection, request: PreparedRequest, proxy: Proxy | None) -> None:
        url = request.url
        context = (self.context or tls_context(self.ca_file)) if url.scheme == "https" else None
        target = f"{url.host}:{url.port}"
        LOG.debug("* connecting to %s", f"the proxy {proxy}" if proxy else target)
        connection.connect((proxy or url).host, (proxy or url).port)
        if context is None:
            return
        if proxy:  # the proxy only passes bytes on, so TLS is still with the site itself
            _send(connection, f"CONNECT {target}", {"host": target, **_proxy_fields(proxy)})
            reply = _receive(connection, request)
            if reply.status_code == 407:
                raise http_error(reply)
            if reply.status_code // 100 != 2:
                raise FetchError(
                    f"the proxy {proxy} answered {reply.status_code} {reply.reason} when asked "
                    "to connect; check its login, or it may block this site"
                )
        connection.socket.settimeout(connection.time_left())
        name = url.host.strip("[]").rstrip(".").encode()
        connection.socket = secured = context.wrap_socket(connection.socket, server_hostname=name)
        LOG.debug("* %s, with a certificate that is trusted for %s", secured.version(), url.host)


class Pool:
    """Idle connections, kept for the next request. `urllib.request` alone opens one for each.

    A connection is in the pool or with one thread, never both.
    """

    def __init__(self) -> None:
        self._idle: list[tuple[Hashable, Connection]] = []  # oldest first
        self._lock = threading.Lock()

    def take(self, key: Hashable, max_idle: float) -> Connection | None:
        while True:
            with self._lock:
                places = [index for index, (other, _) in enumerate(self._idle) if other == key]
                if not places:
                    return None
                _, connection = self._idle.pop(places[-1])  # the newest is the likeliest to be open
            if time.monotonic() - connection.idle_since < max_idle and connection.is_quiet():
                return connection
            connection.close()

    def put(self, key: Hashable, connection: Connection) -> None:
        connection.idle_since = time.monotonic()
        with self._lock:
            self._idle.append((key, connection))
            if len(self._idle) > _MOST_IDLE:
                self._idle.pop(0)[1].close()

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop()[1].close()


def _ask(connection: Connection, request: PreparedRequest, proxy: Proxy | None) -> Response:
    url, call = request.url, request.call
    target, fields = url.path + url.query, {"host": url.authority, **request.fields}
    if proxy and url.scheme == "http":
        target, fields = url.address, {**fields, **_proxy_fields(proxy)}
    fields.pop("content-length", None)
    if call.body is not None or call.method in ("POST", "PUT", "PATCH"):
        fields["content-length"] = str(len(call.body or b""))
    _send(connection, f"{call.method} {target}", fields, call.body)
    response = _receive(connection, request)
    if call.method == "HEAD" or response.status_code in (204, 304):
        connection.is_drained = True
    elif call.follow_redirects and is_redirect(response):
        # Nobody wants this body. Reading a short one only saves the connection.
        length = content_length(response.headers)
        if length is not None and length < _LONGEST_REDIRECT_BODY:
            with suppress(EOFError):
                list(connection.read_body(response.headers))
    else:
        connection.waits_for_silence = call.is_download and response.status_code // 100 == 2
        pieces = connection.read_body(response.headers)
        take_body(_unpacked(pieces, transfer_codings(response.headers)), request, response)
    return response


def _send(connection: Connection, asked: str, fields: dict[str, str], body: bytes | None = None) -> None:
    if LOG.isEnabledFor(logging.DEBUG):
        method, _, target = asked.partition(" ")
        LOG.debug("> %s %s HTTP/1.1", method, mask_url(target))
        for name, value in fields.items():
            LOG.debug("> %s: %s", name.title(), value if name in _SHOWN_HEADERS else "***")
    lines = [f"{name.title()}: {value}" for name, value in fields.items()]
    connection.send([f"{asked} HTTP/1.1", *lines], body)


def _receive(connection: Connection, request: PreparedRequest) -> Response:
    status, reason, headers = connection.read_head()
    if LOG.isEnabledFor(logging.DEBUG):
        LOG.debug("< %d %s", status, reason)
        for name, value in headers.pairs:
            LOG.debug("< %s: %s", name, masked_value(name, value))
        LOG.debug("* %d means: %s", status, status_advice(status))
    return Response(status, reason, request.full_url, headers)


def take_body(pieces: Iterator[bytes], request: PreparedRequest, response: Response) -> None:
    """Unpack a body, and give it to the call's stream or, within its limit, to the response."""
    call, headers = request.call, response.headers
    codings = headers.text("content-encoding").lower().replace(",", " ").split()
    pieces = _unpacked(pieces, codings, call.decompress(response))
    if call.stream and response.status_code // 100 == 2:
        request.was_streamed = call.stream(response, pieces)
        if request.was_streamed:
            return
    limit = call.max_bytes
    announced = content_length(headers) or 0
    content, size = [], 0
    for piece in pieces:
        size += len(piece)
        content.append(piece)
        if limit is not None and (size if call.truncates else max(size, announced)) > limit:
            if call.truncates:
                break
            raise LimitError(f"the reply is over {limit:,} bytes; raise max_bytes, or use download")
    response.content = b"".join(content)


def _unpacked(pieces: Iterator[bytes], codings: list[str], decompress: bool = True) -> Iterator[bytes]:
    for coding in reversed(codings[:5]):  # curl also stops at five, as each one takes memory
        if coding in ("br", "zstd", "compress"):
            raise FetchError(f"the reply is compressed with {coding}; leave that out of Accept-Encoding")
        if coding in ("gzip", "x-gzip", "deflate") and decompress:
            pieces = inflate(pieces, BadReply)
    return pieces


def _proxy_fields(proxy: Proxy) -> dict[str, str]:
    return {"proxy-authorization": proxy.authorization} if proxy.authorization else {}


def _is_drop(error: BaseException) -> bool:
    if isinstance(error, (EOFError, ConnectionError)):
        return not isinstance(error, ConnectionRefusedError)
    return isinstance(error, OSError) and "EOF" in str(error)  # how TLS reports it


def _describe_failure(error: Exception, request: PreparedRequest, proxy: Proxy | None) -> str:
    place = f"the proxy {proxy}" if proxy else request.url.authority
    if _is_drop(error):
        again = "" if request.call.method in IDEMPOTENT else ", if it is safe to send this twice"
        return f"the connection dropped, and the reply was cut short or never came; try again{again}"
    if isinstance(error, (socket.timeout, TimeoutError)):
        return (
            f"timed out after {request.call.timeout} s, waiting for {place}; try again, or raise the timeout"
        )
    if isinstance(error, socket.gaierror):
        return (
            f"unknown host: cannot look up {place}; check the spelling and the network, and "
            "set HTTPS_PROXY and HTTP_PROXY if the network needs a proxy"
        )
    if isinstance(error, ConnectionRefusedError):
        return f"connection refused by {place}; check the host and port, and that it is running"
    if isinstance(error, OSError):
        return f"cannot reach {place} ({error.strerror}); check the network"
    return f"{error}; check the scheme and port, or try again"
