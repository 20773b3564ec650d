"""A cache on disk, as a `urllib.request` handler.

A reply is filed under a digest of its URL and every header that the caller or the cookie jar put
on the request. So `Vary` holds by construction, and one login never gets another's page.

With `reuse`, the cookies that sites hand out do not count, as they differ on each run. A login is
then known by its cookies.txt file, by the cookies that the caller gave, and by what was posted.

Format 1: one file for each reply, holding a line of JSON (format, status, reason, headers, stored,
length, digest) and then the decompressed body. The digest covers both, and an entry may lack it.
No credential or cookie value is written. An entry that cannot be read or written is a miss.
A `.why` file says in a few words why an offline session might not find its URL.
https://www.rfc-editor.org/rfc/rfc9111
"""

from __future__ import annotations

import hashlib
import http.cookiejar
import json
import math
import os
import re
import threading
import time
import urllib.request
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..errors import FetchError, LimitError, ScrapeError
from ..files import FilePath, replacing
from ..url.login import is_login_url
from ..url.masking import mask_url
from ..url.resolve import absolute
from .cookies import Cookies, parse_cookies
from .headers import Headers, http_date, is_secret, masked_value
from .request import DEFAULT_HEADERS, Hop
from .response import Response
from .transport import LOG

CACHE_FORMAT = 1
_STORED_STATUSES = (200, 203, 204, 301, 302, 303, 307, 308, 404, 410)
_ROBOTS_STATUSES = (400, 401, 403)  # for robots.txt, these are an answer too
_FIELD_TYPES = {"format": int, "status": int, "reason": str, "headers": list, "stored": float, "length": int}
_ABOUT_TRANSFER = ("content-length", "content-encoding", "transfer-encoding", "connection", "keep-alive")
_UNKEYED = ("accept-encoding", "cache-control", "proxy-authorization", "content-type", "cookie")
_OTHER_REQUEST = "it was fetched with other headers, cookies or login; give the same ones"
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
        # Digests of cookies: those that sites handed out, and by host those that the caller gave.
        self.handed_out = set(map(_cookie_digest, cookies if cookie_file else []))
        self.given: dict[str, set[str]] = {}
        self.has_warned = False
        # A login may keep the cookie that it had before, so what was posted counts as well.
        self.posted: dict[str, str] = {}

    def default_open(self, hop: Hop) -> Response | None:
        """Answer from the cache, or return None to let the request go out."""
        stored, age = None, 0.0
        if hop.call.method == "GET" and not hop.call.is_download:
            hop.cache_path = self._path(hop)
            stored, age = self._load(hop.cache_path, hop.full_url)
            if self.reuse or self.offline:
                path = self._reuse_path(hop)
                hop.cache_path = path if self.reuse else hop.cache_path
                stored, age = (stored, age) if stored else self._load(path, hop.full_url)
        elif hop.call.method not in ("GET", "HEAD") and not self.offline:
            self._forget(self._path(hop))  # RFC 9111, "Invalidating Stored Responses"
            before = self.posted.get(hop.url.host, "")
            self.posted[hop.url.host] = _digest(repr([before, hop.full_url, hop.call.body]))
        if stored and len(stored.content) > (hop.call.max_bytes or math.inf) and not hop.call.truncates:
            raise LimitError(
                f"{mask_url(hop.full_url)}: the reply is over {hop.call.max_bytes:,} bytes; raise max_bytes"
            )
        is_reused = stored and self.reuse and not _is_about_login(stored)
        if stored and (self.offline or is_reused or age < _lifetime(stored.headers, hop)):
            LOG.debug("* %s is in the cache", mask_url(hop.full_url))
            return stored if self.offline else _without_cookies(stored)
        if self.offline:
            why = self._why_missing(hop)
            raise FetchError(
                f"{mask_url(hop.full_url)}: it is not in the cache, and the session is offline; {why}"
            )
        if stored:
            hop.stale = stored
            for field, validator in (("if-none-match", "etag"), ("if-modified-since", "last-modified")):
                if validator in stored.headers:
                    hop.fields.setdefault(field, stored.headers[validator])
        return None

    def http_response(self, hop: Hop, response: Response) -> Response:
        if self.reuse or self.offline:
            self.handed_out.update(map(_cookie_digest, parse_cookies(response.headers, hop.url)))
        if not hop.cache_path or response.from_cache or hop.was_streamed:
            return response
        if response.status_code == 304 and hop.stale:
            LOG.debug("* the copy in the cache is still good")
            news, response = response.headers, _without_cookies(hop.stale)
            outdated = {"age", *map(str.lower, news)}
            kept = [pair for pair in response.headers.pairs if pair[0].lower() not in outdated]
            response.headers = Headers(kept + news.pairs)
        status = response.status_code
        if not self.reuse and (objection := _why_not_stored(hop, response)):
            self._forget(hop.cache_path)
            self._note(hop, f"{objection}; to keep it anyway, fetch it with reuse=True (--reuse)")
        elif status in _STORED_STATUSES or (hop.url.path == "/robots.txt" and status in _ROBOTS_STATUSES):
            self._store(hop.cache_path, response, parse_cookies(response.headers, hop.url))
            if self.reuse or _own_fields(hop) or "cookie" in hop.fields:
                self._note(hop, _OTHER_REQUEST)
        else:
            self._note(hop, f"when it was fetched, the reply was HTTP {status}, which is not kept")
        return response

    https_response = http_response

    def _file_for(self, *key: object) -> str:
        return os.path.join(self.folder, _digest(json.dumps(key, sort_keys=True)))

    def _path(self, hop: Hop) -> str:
        fields = _own_fields(hop)
        if "cookie" in hop.fields:
            pairs = (pair.strip().partition("=") for pair in hop.fields["cookie"].split(";"))
            fields["cookie"] = " ".join(sorted(f"{name}={_stand_in(text)}" for name, _, text in pairs))
            fields["posted"] = self.posted.get(hop.url.host, "")
        return self._file_for(hop.full_url, fields)

    def _reuse_path(self, hop: Hop) -> str:
        sent = {_digest(pair.strip()) for pair in hop.fields.get("cookie", "").split(";") if pair.strip()}
        given = self.given.setdefault(hop.url.host, set())
        given.update(sent - self.handed_out)  # they still count once the site has replaced them
        login = [self.cookie_file, sorted(given), self.posted.get(hop.url.host, "")]
        return self._file_for(hop.full_url, _own_fields(hop), login)

    def _note_path(self, hop: Hop) -> str:
        return os.path.join(self.folder, _digest(hop.full_url) + ".why")

    def _note(self, hop: Hop, why: str) -> None:
        with suppress(OSError, ScrapeError):
            self._write(self._note_path(hop), why.encode())

    def _why_missing(self, hop: Hop) -> str:
        if not hop.cache_path:
            return f"a {'download' if hop.call.is_download else hop.call.method} is never cached"
        if not os.path.isdir(self.folder):
            return f"there is no folder {self.folder}"
        if os.path.exists(hop.cache_path) or os.path.exists(self._reuse_path(hop)):
            return "its entry is damaged; fetch it again online"
        # A request with no headers of its own leaves no note, as its entry is easy to find.
        if os.path.exists(self._file_for(hop.full_url, {})):
            return _OTHER_REQUEST
        with suppress(OSError, ValueError), open(self._note_path(hop), "rb") as file:
            return file.read().decode()
        return "no reply for this URL has come with this cache; fetch it once online"

    def _load(self, path: str, url: str) -> tuple[Response | None, float]:
        try:
            with _ENTRY_LOCK, open(path, "rb") as file:
                record, content = json.loads(file.readline()), file.read()
            if not _is_sound(record, content):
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
            "headers": [*headers, *map(_stand_in_header, cookies)],
            "stored": time.time(),
            "length": len(response.content),
        }
        record["digest"] = _entry_digest(record, response.content)
        try:
            self._write(path, json.dumps(record).encode(), b"\n", response.content)
        except (OSError, ScrapeError) as error:
            self._forget(path)  # what it holds is out of date
            if not self.has_warned:
                self.has_warned = True
                LOG.warning("replies are not being kept in the cache %s: %s", self.folder, error)

    def _write(self, path: str, *pieces: bytes) -> None:
        os.makedirs(self.folder, mode=0o700, exist_ok=True)
        with _ENTRY_LOCK, replacing(path, 0o600) as draft, open(draft, "wb") as file:
            file.writelines(pieces)

    def _forget(self, path: str) -> None:
        with _ENTRY_LOCK, suppress(OSError):
            os.remove(path)


def _own_fields(hop: Hop) -> dict[str, str]:
    """The headers that tell this request from others for its URL, cookies aside."""
    fields = hop.fields.items()
    return {name: text for name, text in fields if name not in _UNKEYED and text != DEFAULT_HEADERS.get(name)}


def _why_not_stored(hop: Hop, response: Response) -> str | None:
    directives = response.headers.text("cache-control") + hop.fields.get("cache-control", "")
    if "no-store" in directives.lower():
        return "it was marked Cache-Control: no-store"
    if "*" in response.headers.text("vary"):
        return "it was marked Vary: *"
    return "one of its headers has a URL with a secret in it" if _names_secret(response.headers) else None


def _is_about_login(stored: Response) -> bool:
    """A login form's token goes stale, and a bounce to it ends once we have logged in."""
    target = absolute(stored.url, stored.headers.text("location")) or stored.url
    return is_login_url(stored.url) or is_login_url(target)


def _is_sound(record: Any, content: bytes) -> bool:
    """Whether an entry is as it was written. For one with no digest, only its shape can tell."""
    if not isinstance(record, dict):
        return False
    if "digest" in record:
        return bool(record.pop("digest") == _entry_digest(record, content))
    if record["format"] > CACHE_FORMAT:  # its shape is not ours to judge
        return True
    return (
        {name: type(value) for name, value in record.items()}
        in (_FIELD_TYPES, {**_FIELD_TYPES, "stored": int})
        and record["length"] == len(content)
        and record["status"] in _STORED_STATUSES + _ROBOTS_STATUSES
        and all(type(pair) is list and list(map(type, pair)) == [str, str] for pair in record["headers"])
    )


def _entry_digest(record: dict[str, Any], content: bytes) -> str:
    return _digest(json.dumps(record) + hashlib.sha256(content).hexdigest())


def _names_secret(headers: Headers) -> bool:
    """A secret in a URL that the reply names cannot be left out, as a cookie can.

    Two masked names do not count, or many sites could not be replayed offline. `sid` is a story's
    number, or else is in each link of the stored page anyway; an `appid` of digits is a product.
    """
    for name, value in headers.pairs:
        value = re.sub(r"(?i)(?<=[?&;])(?:sid=|app[_-]?id=\d{1,12}(?![\w%-]))", "", value)
        if masked_value(name, value) not in (value, "***"):
            return True
    return False


def _lifetime(headers: Headers, hop: Hop) -> float:
    """Seconds for which a reply may be used without asking. There is no guessing from its age,
    and one that sets a cookie is always asked for again, since the cookie is not stored."""
    directives = f"{headers.text('cache-control')},{hop.fields.get('cache-control', '')}".lower()
    if "no-cache" in directives or "set-cookie" in headers:
        return 0
    ages = [float(age) for age in re.findall(r'(?<![\w-])max-age="?([0-9]+)', directives)]
    expires, date = http_date(headers.text("expires")), http_date(headers.text("date"))
    return min(ages) if ages else expires - date if expires and date else 0


def _age(headers: Headers, stored_at: float) -> float:
    """RFC 9111, "Calculating Age": a reply may be old when it comes, by its Age or by its Date."""
    stated = re.match("[0-9]+", headers.text("age"))
    date = http_date(headers.text("date")) or stored_at
    return max(float(stated[0]) if stated else 0, stored_at - date) + time.time() - stored_at


def _stand_in_header(cookie: http.cookiejar.Cookie) -> tuple[str, str]:
    """Later pages are filed under the cookies that a reply set. To find them, an offline
    session gets a stand-in for each: its digest, which is what the filing uses."""
    text = f"{cookie.name}={_stand_in(cookie.value or '')}; Path={cookie.path}"
    if cookie.domain_specified:
        text += f"; Domain={cookie.domain}"
    if cookie.secure:
        text += "; Secure"
    if cookie.is_expired():
        text += "; Max-Age=0"
    return "Set-Cookie", text


def _cookie_digest(cookie: http.cookiejar.Cookie) -> str:
    return _digest(f"{cookie.name}={cookie.value}")


def _without_cookies(stored: Response) -> Response:
    return replace(stored, headers=Headers(pair for pair in stored.headers.pairs if pair[0] != "Set-Cookie"))


def _stand_in(value: str) -> str:
    return value if value.startswith("sha256:") else "sha256:" + _digest(value)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
