"""A cache on disk, as a `urllib.request` handler.

A reply is filed under a digest of its URL and every header that the caller or the cookie jar put
on the request. So `Vary` holds by construction, and one login never gets another's page.

With `reuse`, the cookies that sites set do not count, as they differ on each run. A login is
then known by its cookies.txt file, by the cookies that the caller gave, and by what was posted.

Format 1: one file for each reply, holding a line of JSON (format, status, reason, headers, stored,
length, digest) and then the decompressed body. The digest covers both; version 0.1 wrote none.
No credential or cookie value is written. An entry that cannot be read or written is a miss.
https://www.rfc-editor.org/rfc/rfc9111
"""

from __future__ import annotations

import hashlib
import http.cookiejar
import json
import os
import re
import threading
import time
import urllib.request
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..encoding.digest import text_digest
from ..errors import FetchError, LimitError, ScrapeError
from ..files import FilePath, replacing
from ..url.login import is_login_url
from ..url.masking import mask_url
from ..url.resolve import absolute
from .cookies import Cookies, parse_cookies
from .headers import Headers, http_date, is_secret, masked_value
from .request import DEFAULT_HEADERS, PreparedRequest
from .response import Response
from .transport import LOG

CACHE_FORMAT = 1
_STORED_STATUSES = (200, 203, 204, 301, 302, 303, 307, 308, 404, 410)
_ROBOTS_STATUSES = (400, 401, 403)  # for robots.txt, these are an answer too
_FIELD_TYPES = {"format": int, "status": int, "reason": str, "headers": list, "length": int}
_ABOUT_TRANSFER = ("content-length", "content-encoding", "transfer-encoding", "connection", "keep-alive")
_UNKEYED = ("accept-encoding", "cache-control", "proxy-authorization", "content-type", "cookie")
# Windows cannot replace or remove a file that is open, so threads take turns at the files.
_ENTRY_LOCK = threading.Lock()


class Cache(urllib.request.BaseHandler):
    """Answers from the files in `folder`, and stores the replies that may be kept."""

    handler_order = 200

    def __init__(
        self, folder: FilePath, offline: bool, reuse: bool, cookie_file: FilePath | None, cookies: Cookies
    ) -> None:
        self.folder = os.fspath(folder)
        self.offline = offline
        self.reuse = reuse
        self.cookie_file = os.path.realpath(cookie_file) if cookie_file else ""
        # Digests of cookies: those that sites have set, and by host those that the caller gave.
        self.set_by_sites = set(map(_cookie_digest, cookies if cookie_file else []))
        self.given: dict[str, set[str]] = {}
        self.has_warned = False
        # A login may keep the cookie that it had before, so what was posted counts as well.
        self.posted: dict[str, str] = {}

    def default_open(self, request: PreparedRequest) -> Response | None:
        """Answer from the cache, or return None to let the request go out."""
        method, url = request.call.method, request.full_url
        stored, age = (
            self._look_up(request) if method == "GET" and not request.call.is_download else (None, 0.0)
        )
        if self.offline and not stored:
            raise self._missing(request)
        if method not in ("GET", "HEAD"):
            self._forget(self._path(request))  # RFC 9111, "Invalidating Stored Responses"
            self.posted[request.url.host] = text_digest(
                repr([self.posted.get(request.url.host, ""), url, request.call.body])
            )
        if not stored:
            return None
        limit = request.call.max_bytes
        if limit and len(stored.content) > limit and not request.call.truncates:
            raise LimitError(f"{mask_url(url)}: the reply is over {limit:,} bytes; raise max_bytes")
        if (
            self.offline
            or (self.reuse and not _is_about_login(stored))
            or age < _lifetime(stored.headers, request)
        ):
            LOG.debug("* %s is in the cache", mask_url(url))
            return stored if self.offline else _without_cookies(stored)
        request.stale = stored  # RFC 9111, "Validation": ask the server whether our copy is still good
        for field, validator in (("if-none-match", "etag"), ("if-modified-since", "last-modified")):
            if validator in stored.headers:
                request.fields.setdefault(field, stored.headers[validator])
        return None

    def http_response(self, request: PreparedRequest, response: Response) -> Response:
        """Store a reply. A 304 is replaced by the stored reply that it confirms."""
        if self.reuse or self.offline:
            self.set_by_sites.update(map(_cookie_digest, parse_cookies(response.headers, request.url)))
        if not request.cache_path or response.from_cache or request.was_streamed:
            return response
        if response.status_code == 304 and request.stale:
            LOG.debug("* the copy in the cache is still good")
            updates, response = response.headers, _without_cookies(request.stale)
            outdated = {"age", *map(str.lower, updates)}
            kept = [pair for pair in response.headers.pairs if pair[0].lower() not in outdated]
            response.headers = Headers(kept + updates.pairs)
        status = response.status_code
        if not self.reuse and not _may_store(request, response):
            self._forget(request.cache_path)
        elif status in _STORED_STATUSES or (request.url.path == "/robots.txt" and status in _ROBOTS_STATUSES):
            self._store(request.cache_path, response, parse_cookies(response.headers, request.url))
        return response

    https_response = http_response

    def _look_up(self, request: PreparedRequest) -> tuple[Response | None, float]:
        """Return the stored reply and its age, and choose the file for a new reply."""
        request.cache_path = self._path(request)
        stored, age = self._load(request.cache_path, request.full_url)
        if self.reuse or self.offline:
            request.cache_path = self._reuse_path(request)
            if not stored:
                stored, age = self._load(request.cache_path, request.full_url)
        return stored, age

    def _file_for(self, *key: object) -> str:
        return os.path.join(self.folder, text_digest(json.dumps(key, sort_keys=True)))

    def _path(self, request: PreparedRequest) -> str:
        """Return the file for exactly this URL, these headers and these cookies."""
        fields = _own_fields(request)
        if "cookie" in request.fields:
            pairs = (pair.strip().partition("=") for pair in request.fields["cookie"].split(";"))
            fields["cookie"] = " ".join(sorted(f"{name}={_hashed(text)}" for name, _, text in pairs))
            fields["posted"] = self.posted.get(request.url.host, "")
        return self._file_for(request.full_url, fields)

    def _reuse_path(self, request: PreparedRequest) -> str:
        """Return the file that `reuse` writes, whose name ignores the cookies that the site has set."""
        sent = {
            text_digest(pair.strip()) for pair in request.fields.get("cookie", "").split(";") if pair.strip()
        }
        given = self.given.setdefault(request.url.host, set())
        given.update(sent - self.set_by_sites)  # they still count once the site has replaced them
        login = [self.cookie_file, sorted(given), self.posted.get(request.url.host, "")]
        return self._file_for(request.full_url, _own_fields(request), login)

    def _missing(self, request: PreparedRequest) -> FetchError:
        """Make the error for a request that an offline session cannot answer."""
        advice = (
            "fetch it online with the same headers and login, adding reuse=True (--reuse) to keep any page"
        )
        if not request.cache_path:
            advice = f"a {'download' if request.call.is_download else request.call.method} is never cached"
        elif not os.path.isdir(self.folder):
            advice = f"there is no folder {self.folder}"
        url = mask_url(request.full_url)
        return FetchError(f"{url}: it is not in the cache, and the session is offline; {advice}")

    def _load(self, path: str, url: str) -> tuple[Response | None, float]:
        try:
            with _ENTRY_LOCK, open(path, "rb") as file:
                record, content = json.loads(file.readline()), file.read()
            if not isinstance(record, dict) or not _is_intact(record, content):
                return None, 0
            if record["format"] > CACHE_FORMAT:
                raise ScrapeError(f"{self.folder} is from a newer stdscrape; upgrade, or use another folder")
            headers = Headers(map(tuple, record["headers"]))
            stored = Response(record["status"], record["reason"], url, headers, content, from_cache=True)
            return stored, _age(headers, record["stored"])
        except (OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
            return None, 0  # missing or damaged: fetch it anew

    def _store(self, path: str, response: Response, cookies: list[http.cookiejar.Cookie]) -> None:
        headers = [
            (name, value)
            for name, value in response.headers.pairs
            if not is_secret(name) and name.lower() not in _ABOUT_TRANSFER
        ]
        record: dict[str, Any] = {
            "format": CACHE_FORMAT,
            "status": response.status_code,
            "reason": response.reason,
            "headers": [*headers, *map(_hashed_set_cookie, cookies)],
            "stored": time.time(),
            "length": len(response.content),
        }
        record["digest"] = _entry_digest(record, response.content)
        try:
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            with _ENTRY_LOCK, replacing(path, 0o600) as draft, open(draft, "wb") as file:
                file.writelines([json.dumps(record).encode(), b"\n", response.content])
        except (OSError, ScrapeError) as error:
            self._forget(path)  # what it holds is out of date
            if not self.has_warned:
                self.has_warned = True
                LOG.warning("replies are not being kept in the cache %s: %s", self.folder, error)

    def _forget(self, path: str) -> None:
        with _ENTRY_LOCK, suppress(OSError):
            os.remove(path)


def _own_fields(request: PreparedRequest) -> dict[str, str]:
    """Return the headers that tell this request from others for its URL, cookies aside."""
    fields = request.fields.items()
    return {name: text for name, text in fields if name not in _UNKEYED and text != DEFAULT_HEADERS.get(name)}


def _may_store(request: PreparedRequest, response: Response) -> bool:
    """RFC 9111, "Storing Responses in Caches", and a rule of our own against storing secrets."""
    headers = response.headers
    directives = headers.text("cache-control") + request.fields.get("cache-control", "")
    return not ("no-store" in directives.lower() or "*" in headers.text("vary") or _names_secret(headers))


def _is_about_login(stored: Response) -> bool:
    """Whether this is a login page or a redirect to one. Neither can be reused: the form's token
    expires, and the redirect stops once we have logged in."""
    target = absolute(stored.url, stored.headers.text("location")) or stored.url
    return is_login_url(stored.url) or is_login_url(target)


def _is_intact(record: dict[str, Any], content: bytes) -> bool:
    """Whether an entry is as it was written. Without a digest, only its shape and length can tell."""
    if "digest" in record:
        return bool(record.pop("digest") == _entry_digest(record, content))
    if record["format"] > CACHE_FORMAT:  # we cannot know its shape
        return True
    return (
        {name: type(value) for name, value in record.items() if name != "stored"} == _FIELD_TYPES
        and record["length"] == len(content)
        and record["status"] in _STORED_STATUSES + _ROBOTS_STATUSES
        and all(type(pair) is list and list(map(type, pair)) == [str, str] for pair in record["headers"])
    )


def _entry_digest(record: dict[str, Any], content: bytes) -> str:
    return text_digest(json.dumps(record) + hashlib.sha256(content).hexdigest())


def _names_secret(headers: Headers) -> bool:
    """Whether a header such as Location has a URL with a secret, which cannot be left out as a cookie can.

    `sid` does not count, or many forums could not be replayed offline. It is either a story's
    number, or a session ID that is in each link of the stored page anyway.
    """
    for name, value in headers.pairs:
        value = re.sub(r"(?i)(?<=[?&;])sid=", "", value)
        if masked_value(name, value) not in (value, "***"):
            return True
    return False


def _lifetime(headers: Headers, request: PreparedRequest) -> float:
    """Return the seconds for which a reply may be used without asking the server.

    One that sets a cookie is always asked for again, since the cookie is not stored.
    """
    directives = f"{headers.text('cache-control')},{request.fields.get('cache-control', '')}".lower()
    if "no-cache" in directives or "set-cookie" in headers:
        return 0
    ages = [float(age) for age in re.findall(r'(?<![\w-])max-age="?([0-9]+)', directives)]
    expires, date = http_date(headers.text("expires")), http_date(headers.text("date"))
    if ages:
        return min(ages)
    return expires - date if expires and date else 0


def _age(headers: Headers, stored_at: float) -> float:
    """RFC 9111, "Calculating Age": a reply may be old when it comes, by its Age or by its Date."""
    stated = re.match("[0-9]+", headers.text("age"))
    date = http_date(headers.text("date")) or stored_at
    return max(float(stated[0]) if stated else 0, stored_at - date) + time.time() - stored_at


def _hashed_set_cookie(cookie: http.cookiejar.Cookie) -> tuple[str, str]:
    """Make a Set-Cookie header with a digest in place of the value.

    Later pages are filed under the digests of their cookies, so with this an offline session finds them.
    """
    text = f"{cookie.name}={_hashed(cookie.value or '')}; Path={cookie.path}"
    if cookie.domain_specified:
        text += f"; Domain={cookie.domain}"
    if cookie.secure:
        text += "; Secure"
    if cookie.is_expired():
        text += "; Max-Age=0"
    return "Set-Cookie", text


def _cookie_digest(cookie: http.cookiejar.Cookie) -> str:
    return text_digest(f"{cookie.name}={cookie.value}")


def _without_cookies(stored: Response) -> Response:
    return replace(stored, headers=Headers(pair for pair in stored.headers.pairs if pair[0] != "Set-Cookie"))


def _hashed(value: str) -> str:
    return value if value.startswith("sha256:") else "sha256:" + text_digest(value)
