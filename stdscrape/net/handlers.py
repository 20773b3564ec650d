"""Run a caller's `urllib.request` handlers, under the session's rules.

They get an opener of their own, and see only what urllib would show them: a `Request`, and a reply
to read. The last handler in that opener is a `Bridge`, which has the session make the request. So
whatever a handler opens is an http or https URL, is over by the deadline, and carries credentials
only to a trusted origin.
"""

from __future__ import annotations

import time
import urllib.error
import urllib.request
from collections.abc import Iterable
from contextlib import closing
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

from ..errors import FetchError, HTTPError, LimitError, ScrapeError
from ..limits import MAX_REDIRECTS
from ..url.masking import mask_url
from ..url.resolve import URL, split_url
from .body import encode_body
from .cookies import Cookies
from .headers import PUBLIC_HEADERS, Headers, checked_headers
from .proxies import Proxies
from .request import PreparedRequest, web_url
from .response import Response, UrllibReply, http_error, is_redirect
from .transfer import redirect_target
from .transport import Transport, take_body
from .wire import BadReply

_MOST_LOGINS = 5  # tries for one request, as urllib's Digest handlers allow
_REFUSED_HANDLERS = {
    "HTTPErrorProcessor HTTPDefaultErrorHandler": "the session raises for a status itself; see check=",
    "FileHandler FTPHandler DataHandler": "a session fetches only http and https URLs",
    "AbstractHTTPHandler ProxyHandler": "the session makes its own connections, to keep its deadlines; "
    "pass a plain HTTPSHandler(context=...) or ProxyHandler(...)",
}


@dataclass
class HandlerContext:
    """The state of one request inside the handlers, which may make several more for it."""

    prepared: PreparedRequest
    request: urllib.request.Request  # the copy that the handlers are given
    session: Any  # a Session, whose module imports this one
    handlers: Handlers
    started: float  # moved on by any wait for a host's turn, which is no part of the timeout
    sent: URL | None = None  # where it went, after any handler changed its URL
    depth: int = 0  # how many calls of `open` are under way

    def is_for_the_page(self, request: urllib.request.Request) -> bool:
        """Whether this is the original request or a retry of it, and not a step of a login."""
        url, page = _url_of(request), self.sent or self.prepared.url
        is_same = (url.origin, url.path) == (page.origin, page.path)
        return self.depth == 1 or (is_same and request.get_method() == self.prepared.call.method)


# A handler has one `parent`, but may serve many threads and sessions. This says which one it is.
_HANDLER_CONTEXT: ContextVar[HandlerContext] = ContextVar("handler_context")


class ProxyLogin(urllib.request.Request):
    """A request as the proxy saw it, for a handler to add Proxy-Authorization to."""

    original: urllib.request.Request


class Handlers(urllib.request.OpenerDirector):
    """The opener that is each handler's `parent`. Three standard handlers only hold settings,
    which go to the session's transport and cookies."""

    def __init__(self, given: Iterable[Any], transport: Transport, cookies: Cookies) -> None:
        super().__init__()
        self.transport = transport
        for handler in [*given, Bridge]:
            handler = handler() if isinstance(handler, type) else handler
            if type(handler) is urllib.request.ProxyHandler:
                if not transport.proxies.from_environment:
                    raise ValueError("give proxies= or a ProxyHandler, not both")
                exempt = urllib.request.getproxies_environment().get("no")  # as it would itself
                transport.proxies = Proxies({"no": exempt, **vars(handler)["proxies"]})
            elif type(handler) is getattr(urllib.request, "HTTPSHandler", None):
                transport.context = handler._context
                if transport.context and transport.ca_file:
                    raise ValueError("give ca_file= or an HTTPSHandler, not both")
                # Python allows check_hostname only if the chain is checked too.
                if transport.context and not transport.context.check_hostname:
                    raise ValueError("certificates are always checked; use a context that checks them")
            elif type(handler) is urllib.request.HTTPCookieProcessor:
                cookies.jar = handler.cookiejar
            elif type(handler) is not urllib.request.HTTPHandler:
                _refuse_unsupported(handler)
                self.add_handler(handler)

    def send(self, prepared: PreparedRequest, session: Any) -> Response:
        """Pass a request through the handlers, and return their final reply."""
        request = urllib.request.Request(
            prepared.full_url, prepared.data, prepared.fields, method=prepared.call.method
        )
        token = _HANDLER_CONTEXT.set(HandlerContext(prepared, request, session, self, time.monotonic()))
        try:
            with closing(self.open(request, timeout=prepared.timeout)) as reply:
                response = _as_response(reply, prepared)
        except ScrapeError:
            raise
        except (OSError, ValueError, EOFError, BadReply) as error:  # such as a login of an unknown kind
            if isinstance(error, urllib.error.HTTPError) and error.fp:
                error.close()
            raise FetchError(
                f"{mask_url(prepared.full_url)}: a handler failed: {mask_url(str(error))}"
            ) from error
        finally:
            _HANDLER_CONTEXT.reset(token)
        if response.status_code == 407 and prepared.url.scheme == "https":  # it is not the site's reply
            raise http_error(response)
        return response

    def open(self, fullurl: Any, data: Any = None, timeout: float | None = None) -> Any:
        """Make a request for a handler, which calls this to try again or to log in."""
        if (context := _HANDLER_CONTEXT.get(None)) is None:
            raise FetchError("a handler can use parent.open only while it handles a request")
        if context.depth > MAX_REDIRECTS:
            raise FetchError(
                f"{mask_url(context.prepared.full_url)}: a handler keeps opening requests, in a loop"
            )
        request = urllib.request.Request(web_url(fullurl)) if isinstance(fullurl, str) else fullurl
        if isinstance(request, ProxyLogin):
            request.original.headers.update(request.headers)
            request.original.unredirected_hdrs.update(request.unredirected_hdrs)
            request = request.original
        _url_of(request)  # raises for file: and the like, before any handler can open one
        context.depth += 1
        try:
            return urllib.request.OpenerDirector.open(context.handlers, request, data, timeout)
        finally:
            context.depth -= 1


class Bridge(urllib.request.BaseHandler):
    """Has the session make each request, and offers a refusal to the `http_error_...` methods."""

    handler_order = 10_000

    def http_open(self, request: urllib.request.Request) -> UrllibReply:
        context = _HANDLER_CONTEXT.get()
        prepared = _as_prepared(request, context)
        asked_at = prepared.sent_at
        try:
            response = context.session._open(prepared)
        except HTTPError as refusal:  # from the proxy, when it was asked to CONNECT
            response = refusal.response
        context.started += prepared.sent_at - asked_at
        if context.is_for_the_page(request):
            context.sent = prepared.url
            response.url = context.prepared.full_url  # without what a handler added to it
            context.prepared.was_streamed |= prepared.was_streamed
        reply = UrllibReply(response)
        if "content-encoding" in reply.headers and prepared.call.decompress(response):
            del reply.headers["content-encoding"], reply.headers["content-length"]  # it is unpacked by now
        return reply

    def http_response(self, request: urllib.request.Request, reply: Any) -> Any:
        context = _HANDLER_CONTEXT.get()
        reply.code = reply.code or 200  # an `addinfourl` need not have one
        outcome = reply, reply.code, _reason(reply), reply.info()  # as urllib's error methods take it
        if reply.code >= 400 and context.depth <= _MOST_LOGINS:
            for asked in _requests_to_retry(request, reply.code, context):
                # Their count of tries is shared by all threads, and sticks after one failure.
                for handler in vars(context.handlers)["handlers"]:
                    if isinstance(handler, urllib.request.AbstractDigestAuthHandler):
                        handler.reset_retry_count()
                if retried := self.parent.error("http", asked, *outcome):
                    return retried
        if context.is_for_the_page(request):  # its redirects and errors are for transfer.py
            return reply
        # A step of a login gets what urllib would give it: redirects followed, and errors raised.
        if isinstance(reply, UrllibReply) and is_redirect(reply.response):
            target = redirect_target(reply.response)
            onward = urllib.request.HTTPRedirectHandler().redirect_request(request, *outcome, target)
            return context.handlers.open(onward, timeout=request.timeout)
        if reply.code >= 400:
            urllib.request.HTTPDefaultErrorHandler().http_error_default(request, *outcome)
        return reply

    def http_error_default(self, *details: object) -> None:
        """With no handler for its status, a reply stands."""

    https_open = unknown_open = http_open
    https_response = http_response


def _refuse_unsupported(handler: object) -> None:
    reasons = [
        reason
        for names, reason in _REFUSED_HANDLERS.items()
        if isinstance(handler, tuple(getattr(urllib.request, name) for name in names.split()))
    ]
    if any(name.startswith("http_error_3") for name in dir(handler)):
        reasons.append("the session follows redirects itself; see follow_redirects=")
    if reasons:
        raise ValueError(f"{type(handler).__name__} cannot be one of the handlers: {reasons[0]}")


def _url_of(request: urllib.request.Request) -> URL:
    return split_url(web_url(request.full_url))


def _reason(reply: Any) -> str:
    return getattr(reply, "msg", "")


def _as_prepared(request: urllib.request.Request, context: HandlerContext) -> PreparedRequest:
    """Convert a handler's request, keeping those of its headers that may go where it is going."""
    session, call, url = context.session, context.prepared.call, _url_of(request)
    if request.has_proxy() or vars(request).get("_tunnel_host"):
        raise FetchError("a handler cannot choose the proxy with set_proxy; use proxies= or a ProxyHandler")
    if not context.is_for_the_page(request):
        call = replace(session._prepare_found(url.address), pacer=call.pacer, timeout=call.timeout)
    call = replace(call, method=request.get_method(), url=url.address)
    call.body, _ = encode_body(request.data, None, None)
    prepared: PreparedRequest = session._build_request(call)
    if request is context.request:  # it had them all, so a handler took out any that it lacks
        prepared.fields = {
            name: value for name, value in prepared.fields.items() if request.has_header(name.capitalize())
        }
    elif call.body is not None:  # as urllib labels a handler's own body
        prepared.fields.setdefault("content-type", "application/x-www-form-urlencoded")
    for name, value in checked_headers({**request.headers, **request.unredirected_hdrs}).items():
        is_harmless = name in PUBLIC_HEADERS or name == "proxy-authorization"  # only the proxy gets that
        is_new = value != prepared.fields.get(name)
        if (
            value is not None
            and is_new
            and (is_harmless or session._credentials.may_send([name], url.origin))
        ):
            prepared.fields[name] = value
    if call.timeout and not call.is_download:  # a handler's requests share the original's deadline
        left = context.started + call.timeout - time.monotonic()
        prepared.timeout = min(left, request.timeout or left)
    return prepared


def _requests_to_retry(request: urllib.request.Request, status: int, context: HandlerContext) -> list[Any]:
    """List the forms of a refused request that the `http_error_...` methods are offered, in turn."""
    url = _url_of(request)
    if status in (401, 403) and not context.session._credentials.may_send(["authorization"], url.origin):
        return []
    if status != 407:
        return [request]
    proxy = context.handlers.transport.proxies.choose(url)
    logins = []
    # People file a proxy's password under its address; ProxyDigestAuthHandler looks under the URL.
    for address in [f"http://{proxy}/", url.address] if proxy else []:
        login = ProxyLogin(address, headers=dict(request.header_items()), method=request.get_method())
        login.original, login.timeout = request, request.timeout
        login.host, login.selector = str(proxy), url.address
        if url.scheme == "https":
            login.method, login.selector = "CONNECT", f"{url.host}:{url.port}"
        logins.append(login)
    return logins


def _as_response(reply: Any, prepared: PreparedRequest) -> Response:
    """Read the last reply, which a handler may have changed or made, within the call's limits."""
    headers = Headers((name, str(value)) for name, value in reply.info().items())
    response = Response(reply.code, _reason(reply), prepared.full_url, headers)
    if isinstance(reply, UrllibReply):
        response.url, response.from_cache = reply.response.url, reply.response.from_cache
        reply = UrllibReply(reply.response)  # a handler may have read it
    try:
        if not prepared.was_streamed:
            take_body(iter(lambda: reply.read(1 << 16), b""), prepared, response)
    except LimitError as error:
        raise LimitError(f"{mask_url(prepared.full_url)}: {error}") from None
    return response
