"""`Session`, which puts the parts of this folder together, and `get` and `post` for one request."""

from __future__ import annotations

import os
import threading
import time
import urllib.request
import weakref
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ..borrowed import SESSION_HINTS, refuse_keywords, refuse_names
from ..encoding.charset import named_encoding
from ..errors import FetchError, InvalidURL, ScrapeError, require
from ..files import FilePath
from ..limits import MAX_RETRY_AFTER
from ..url.masking import mask_url
from ..url.resolve import is_web, split_url
from .body import Fields, encode_body, with_params
from .cookies import Cookies
from .credentials import Credentials, sort_headers
from .headers import TOKEN
from .keywords import SESSION_ONLY, Auth, OneRequestOptions, RequestOptions, UrllibHandler, show_keywords
from .pacing import Pacer
from .proxies import Proxies
from .request import DEFAULT_HEADERS, DEFAULT_MAX_BYTES, Call, PreparedRequest, trusted_origins, web_url
from .response import Response, http_error
from .transfer import Transfer
from .transport import Transport

if TYPE_CHECKING:
    from pathlib import Path

    from typing_extensions import Unpack  # only type checkers read this

    from ..extract.forms import Form
    from ..tree.nodes import Document
    from .folder import Folder
    from .handlers import Handlers


class Session:
    """Keeps connections, cookies and settings between requests. Threads may share one.

    `auth`, and any header that may be a secret, go only to the first origin that the session is
    asked for, and to those in `trust`. `timeout` is the deadline of each attempt in seconds,
    `delay` the pause between requests to a host, and `max_bytes` the largest body after
    decompression. `cache` is a folder; with `offline`, nothing but that is read, and with `reuse`
    no page is fetched twice. `cookies` is a cookies.txt file to read and keep current. `proxies` and
    `ca_file` are for company networks, and `handlers` are `urllib.request` handlers.

    >>> with ss.Session(timeout=10) as session:
    ...     session.get("http://127.0.0.1:8000/chart").status_code
    200
    """

    def __init__(
        self,
        *,
        headers: Mapping[str, str | None] | None = None,
        auth: Auth | None = None,
        trust: str | Iterable[str] = (),
        timeout: float | None = 60.0,
        retries: int = 2,
        delay: float = 0.0,
        max_bytes: int | None = DEFAULT_MAX_BYTES,
        cache: FilePath | None = None,
        offline: bool = False,
        reuse: bool = False,
        cookies: FilePath | None = None,
        proxies: Mapping[str, str | None] | str | None = None,
        ca_file: FilePath | None = None,
        handlers: Iterable[UrllibHandler] = (),
    ) -> None:
        if offline and cache is None:
            raise ValueError("offline=True needs the cache= to read from")
        if reuse and cache is None:
            raise ValueError("reuse=True needs the cache= to keep pages in")
        if cookies is not None and not isinstance(cookies, (str, os.PathLike)):
            raise TypeError(
                "cookies= is the name of a cookies.txt file; for one cookie, use session.cookies.set"
            )
        if retries < 0 or not delay >= 0:
            raise ValueError("retries and delay cannot be negative")
        self._headers, secrets = sort_headers(headers, auth)
        self._credentials, self._login_lock = Credentials(secrets, trust), threading.Lock()
        self._has_credentials = any(secrets.values()) or cookies is not None or bool(handlers)
        self.timeout, self.retries, self.max_bytes = timeout, retries, max_bytes
        self.delay, self.offline = delay, offline
        self.cookies = Cookies()
        self._pacer = Pacer(delay, MAX_RETRY_AFTER)
        authorities = None if ca_file is None else os.fspath(ca_file)
        self._transport = Transport(Proxies(proxies), authorities)
        self._opener = urllib.request.OpenerDirector()
        for handler in (self.cookies, self._transport, urllib.request.UnknownHandler()):
            self._opener.add_handler(handler)
        self._handlers: Handlers | None = None
        if handlers:
            from .handlers import Handlers

            self._handlers = Handlers(handlers, self._transport, self.cookies)
        if cookies is not None:
            from .cookie_file import CookieFile

            cookie_file = CookieFile(cookies, self.cookies.jar)
            if not offline:  # the cache has only digests of cookies
                self.cookies.on_change = cookie_file.save
        if cache is not None:
            from .cache import Cache

            self._opener.add_handler(Cache(cache, offline, reuse, cookies, self.cookies))
        self._folders: dict[str, Folder] = {}  # those that files were downloaded into
        weakref.finalize(self, self._transport.pool.close)

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the idle connections. The session can still be used.

        >>> ss.Session().close()
        """
        self._transport.pool.close()

    @property
    def user_agent(self) -> str:
        """The User-Agent header that the session sends."""
        return self._headers.get("user-agent") or DEFAULT_HEADERS["user-agent"]

    @property
    def _has_login(self) -> bool:
        """Whether the session can identify itself: it has credentials, cookies, or a file of them."""
        return bool(self._has_credentials or self.cookies or any(self._credentials.logins.values()))

    def get(self, url: str, **options: Unpack[RequestOptions]) -> Response:
        """Fetch `url`. Takes the keywords of `request`.

        >>> ss.Session().get("http://127.0.0.1:8000/api/films", params={"page": 2}).json()["page"]
        2
        """
        return self.request("GET", url, **options)

    def post(self, url: str, **options: Unpack[RequestOptions]) -> Response:
        """Send `data` (a form), `json` or `files` to `url`. Takes the keywords of `request`.

        >>> ss.Session().post("http://127.0.0.1:8000/login", data={"user": "guest"}, check=False).status_code
        403
        """
        return self.request("POST", url, **options)

    def request(
        self,
        method: str,
        url: str,
        *,
        params: Fields | str | None = None,
        headers: Mapping[str, str | None] | None = None,
        data: Any = None,
        json: Any = None,
        files: Any = None,
        auth: Auth | None = None,
        timeout: float | None = None,
        retries: int | None = None,
        max_bytes: int | None = None,
        encoding: str | None = None,
        follow_redirects: bool = True,
        check: bool = True,
    ) -> Response:
        """Send a request. A 4xx or 5xx reply raises `HTTPError`, unless `check` is false.

        `params` are added to the query. The body is `data` (a form, or bytes), `json` or `files`.
        `headers`, `auth`, `timeout`, `retries` and `max_bytes` are the session's, for this request
        alone. `encoding` overrules the page's own.

        >>> ss.Session().request("HEAD", "http://127.0.0.1:8000/chart").status_code
        200
        """
        encoding = encoding and named_encoding(encoding)
        call = self._prepare(method, with_params(url, params), headers, auth)
        self._add_body(call, data, json, files)
        call.timeout = call.timeout if timeout is None else timeout
        call.retries = call.retries if retries is None else retries
        call.max_bytes = call.max_bytes if max_bytes is None else max_bytes
        call.follow_redirects = follow_redirects
        response = self._send(call, check)
        response.chosen_encoding = encoding
        return response

    def submit(
        self, form: Form | Response | Document, values: Mapping[str, Any] | None = None, *, check: bool = True
    ) -> Response:
        """Send a form as pressing Enter would, with `values` in place of its defaults.

        Given a page, it sends the form there that has these fields. If that is a login, and its form
        comes back, `FetchError` is raised.

        >>> session = ss.Session()
        >>> page = session.get("http://127.0.0.1:8000/login")
        >>> session.submit(page, {"user": "guest", "password": "popcorn"}).status_code
        200
        """
        from ..extract.forms import Form
        from .login import check_login, form_with_fields
        from .submit import fill_call, pressed_button

        if not isinstance(form, Form):
            chosen = form_with_fields(form, values or ())
            reply = self.submit(chosen, values, check=False)
            if check:
                check_login(chosen, values or (), reply)
            return reply
        button, values = pressed_button(form, values or {})
        action = (button or form).action
        if not is_web(action):
            raise InvalidURL(
                f"the form goes to {mask_url(action)!r}, which is not an http or https URL; "
                "for a saved page, give its address: forms(parse(source, url=...))"
            )
        call = self._prepare_found(action)
        fill_call(call, form, button, values)
        return self._send(call, check)

    def download(
        self,
        url: str,
        path: FilePath,
        *,
        params: Fields | str | None = None,
        headers: Mapping[str, str | None] | None = None,
        progress: Callable[[int, int | None], object] | bool = False,
    ) -> Path:
        """Save a file of any size, resuming an earlier try. `timeout` is then for silence.

        If `path` is a folder, or ends in "/", the file goes into it under its own name, unless it is
        there already.
        `progress` is True for a bar on a terminal, or a function of the bytes done and the total.
        `params` and `headers` are as in `request`.

        >>> ss.Session().download("http://127.0.0.1:8000/chart", "chart.html").name
        'chart.html'
        """
        from .download import Download, refuse_folder_name

        call = self._prepare("GET", with_params(url, params), headers)
        if not os.path.isdir(path) and not os.fspath(path).endswith(("/", os.sep)):
            refuse_folder_name(path, call.url)
            return Download(call, path, progress).run(self._send)
        from .folder import Folder

        place = os.path.abspath(path)
        folder = self._folders.get(place) or self._folders.setdefault(place, Folder(place))
        if found := folder.find(call.url):
            return found
        download = folder.start(call, progress)
        download.run(self._send)
        return folder.keep(download)

    # Below here is what the rest of the package builds on. It is not for users, and may change.

    def _prepare(
        self, method: str, url: str, headers: Mapping[str, str | None] | None = None, auth: Auth | None = None
    ) -> Call:
        """Make a call to a URL that the caller named, which may therefore get credentials."""
        if not TOKEN.fullmatch(method):
            raise FetchError(f"{method!r} is not an HTTP method")
        url = web_url(url)
        with self._login_lock:  # or two threads' URLs could both be the first, or swap their logins
            self._credentials.learn(url)
            call = self._prepare_found(url)
        call.method = method.upper()
        if headers or auth:
            call.headers, secrets = sort_headers(headers, auth)
            call.secrets.update(secrets)
        return call

    def _prepare_found(self, url: str) -> Call:
        """Make a GET for a URL that a page or a server chose. Its origin does not become trusted."""
        call = Call("GET", url, trusted_origins(url), self.timeout, self.max_bytes, self.retries, self._pacer)
        if login := self._credentials.logins.get(split_url(url).origin):
            call.secrets["authorization"] = login
        return call

    def _add_body(self, call: Call, data: Any = None, json: Any = None, files: Any = None) -> None:
        """Give a call its body, and the Content-Type that goes with it."""
        call.body, kind = encode_body(data, json, files)
        if kind and "content-type" not in self._headers:
            call.headers.setdefault("content-type", kind)

    def _send(self, call: Call, check: bool = True) -> Response:
        """Make a call, through all its redirects and retries."""
        transfer = Transfer(call, self._send_once)
        while (response := transfer.step()) is None:
            if transfer.wait:
                time.sleep(transfer.wait)
        if check and response.status_code >= 400:
            raise http_error(response)
        return response

    def _send_once(self, call: Call) -> Response:
        """Send one request, and return its reply whatever the status."""
        if call.timeout is not None and not (isinstance(call.timeout, (int, float)) and call.timeout > 0):
            raise ValueError(
                f"timeout is a number of seconds above 0, for the whole attempt, not {call.timeout!r}"
            )
        if call.before_request:
            call.before_request()
        request = self._build_request(call)
        return self._handlers.send(request, self) if self._handlers else self._open(request)

    def _build_request(self, call: Call) -> PreparedRequest:
        """Build the next request of a call, with the headers that its origin may see."""
        url = split_url(call.url)
        origin = url.origin
        fields = {
            **DEFAULT_HEADERS,
            "accept-encoding": _accepted_encodings(),
            **self._headers,
            **call.headers,
        }
        if page := call.referrer:  # sites check which page a form or a picture was on
            if page.origin == origin:
                fields["referer"] = page.address
            elif call.is_download and (page.scheme, url.scheme) != ("https", "http"):
                # Another origin learns only the site: the Referrer Policy "strict-origin-when-cross-origin".
                fields["referer"] = page.origin + "/"
            if call.body is not None:
                fields["origin"] = page.origin
        fields.update(self._credentials.headers_for(origin))
        if origin in call.trusted:
            fields.update(call.secrets)
        return PreparedRequest(
            call, url, {name: value for name, value in fields.items() if value is not None}
        )

    def _open(self, request: PreparedRequest) -> Response:
        """Pass a request through the cookies, the cache and the transport."""
        response: Response = self._opener.open(request, timeout=request.timeout)
        return response


_BORROWED_BY_SESSIONS = refuse_names(Session, SESSION_HINTS)
_BORROWED_KEYWORDS = refuse_keywords(Session)


def get(url: str, **options: Unpack[OneRequestOptions]) -> Response:
    """Fetch one URL. Takes the keywords of `Session.request`, and those of `Session` but `trust`.

    >>> ss.get("http://127.0.0.1:8000/api/films", params={"page": 2}).json()["page"]
    2
    """
    return _one_request("GET", url, **options)


def post(url: str, **options: Unpack[OneRequestOptions]) -> Response:
    """Send `data` (a form), `json` or `files` to `url`. Takes the same keywords as `get`.

    >>> ss.post("http://127.0.0.1:8000/login", data={"user": "guest"}, check=False).status_code
    403
    """
    return _one_request("POST", url, **options)


def _one_request(method: str, url: str, **options: Any) -> Response:
    if TYPE_CHECKING:  # Jedi does not read Unpack, but offers the keywords of whatever gets `**options`
        Session(trust=(), **options)
    names = ["timeout", "max_bytes", *SESSION_ONLY]  # only to a session does None mean no limit
    settings = {name: options.pop(name) for name in names if name in options}
    with Session(**settings) as session:
        return session.request(method, url, **options)


show_keywords([Session.get, Session.post], RequestOptions, [Session.request])
show_keywords([get, post], OneRequestOptions, [Session, Session.request])


@lru_cache(maxsize=1)
def _accepted_encodings() -> str:
    try:
        require("zlib", "gzip")
    except ScrapeError:
        return "identity"
    return "gzip, deflate"
