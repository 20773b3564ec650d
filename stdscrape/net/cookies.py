"""`session.cookies`, on an `http.cookiejar` jar that keeps to RFC 6265, as browsers do.

The standard jar follows older rules. It sends a host's cookie to its subdomains, lets a site set
one for all of .co.uk, renames localhost, reads the year 70 as 2070, and looks through every
domain on each request. Here it gets a policy and a parser that do not.
https://www.rfc-editor.org/rfc/rfc6265#section-5
"""

from __future__ import annotations

import http.cookiejar
import math
import re
import time
import urllib.request
from collections.abc import Callable, Iterator
from itertools import count
from operator import attrgetter
from typing import Any, cast

from ..errors import FetchError
from ..limits import MAX_COOKIE_LENGTH, MAX_COOKIES
from ..url.hosts import is_address
from ..url.resolve import URL, split_url
from .headers import http_date
from .request import PreparedRequest, web_url
from .response import Response, UrllibReply

# Python has no Public Suffix List. This covers top-level domains, the usual second levels of
# country domains, and the largest hosts that give each customer a subdomain.
_PUBLIC_SUFFIX = re.compile(
    r"""[^.]* | (?:ac|co|com|edu|gob|gouv|gov|ltd|mil|net|nhs|nom|org|plc|sch)\.[a-z]{2}
      | (?:ed|go|ne|or)\.(?:at|ci|cr|id|jp|ke|kr|th|tz|ug) | (?:ad|gr|lg)\.jp | res\.in
      | id\.(?:au|ir|lv|ly|us|vn) | in\.(?:ni|rs|th|ua|us) | me\.(?:ke|tz|uk|us)
      | (?:github|gitlab|readthedocs|webflow)\.io | (?:pages|workers|fly)\.dev
      | (?:netlify|vercel|web|run)\.app | (?:azurewebsites|cloudfront)\.net
      | (?:appspot|blogspot|firebaseapp|herokuapp|myshopify|onrender|s3\.amazonaws|wixsite)\.com""",
    re.VERBOSE,
)
NOT_IN_COOKIE = re.compile(r"[\0-\x08\n-\x1f\x7f;]")
_SERIALS = count()


class Cookies(urllib.request.BaseHandler):
    """A session's cookies. Iterate over them, or look a value up by name."""

    handler_order = 100  # before the cache, which must see the Cookie header

    def __init__(self) -> None:
        self.jar: http.cookiejar.CookieJar = Jar(BrowserPolicy())
        self.on_change: Callable[[], None] = lambda: None

    def __iter__(self) -> Iterator[http.cookiejar.Cookie]:
        return (cookie for cookie in self.jar if not cookie.is_expired())

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __contains__(self, name: object) -> bool:
        return any(cookie.name == name for cookie in self)

    def __getitem__(self, name: str) -> str:
        return self.as_dict()[name]

    def __repr__(self) -> str:
        return f"<Cookies {[cookie.name for cookie in self]}>"

    def get(self, name: str, default: Any = None) -> Any:
        """The value of the cookie called `name`, or `default`.

        >>> ss.Session().cookies.get("member", "no")
        'no'
        """
        return self.as_dict().get(name, default)

    def as_dict(self) -> dict[str, str]:
        """Each cookie's value, by its name.

        >>> ss.Session().cookies.as_dict()
        {}
        """
        return {cookie.name: cookie.value or "" for cookie in self}

    def set(self, name: str, value: str, *, url: str) -> None:
        """Add a cookie for the host of `url`, such as one copied from a browser.

        >>> session = ss.Session()
        >>> session.cookies.set("member", "yes", url="http://127.0.0.1:8000")
        >>> session.cookies["member"]
        'yes'
        """
        if NOT_IN_COOKIE.search(name + value) or "=" in name:
            raise FetchError("a cookie cannot hold a line break or ';', nor its name '='")
        parts = split_url(web_url(url))
        self.jar.set_cookie(Cookie(name, value, parts.host, secure=parts.scheme == "https"))
        self.on_change()

    def clear(self) -> None:
        """Forget every cookie.

        >>> ss.Session().cookies.clear()
        """
        self.jar.clear()
        self.on_change()

    # As a handler, it puts cookies on each request and takes them from each reply.

    def http_request(self, request: PreparedRequest) -> PreparedRequest:
        self.jar.add_cookie_header(request)
        if stored := request.unredirected_hdrs.get("Cookie"):
            # The jar has the server's latest word, so it replaces a Cookie header's of the same name.
            names = {pair.partition("=")[0] for pair in stored.split("; ")}
            given = (pair.strip() for pair in request.fields.get("cookie", "").split(";"))
            kept = [pair for pair in given if pair and pair.partition("=")[0].strip() not in names]
            request.fields["cookie"] = "; ".join([*kept, stored])
        return request

    def http_response(self, request: PreparedRequest, response: Response) -> Response:
        if response.headers.text("set-cookie"):
            self.jar.extract_cookies(cast(Any, UrllibReply(response)), request)
            self.on_change()
        return response

    https_request, https_response = http_request, http_response


class Cookie(http.cookiejar.Cookie):
    """A cookie that never shows its value. Subdomains get it only if `domain_specified`."""

    def __init__(self, name: str, value: str, host: str, secure: bool) -> None:
        # The standard class has no defaults.
        blank: dict[str, Any] = dict.fromkeys(["port", "expires", "comment", "comment_url"])
        blank |= dict.fromkeys(["port_specified", "domain_specified", "domain_initial_dot", "discard"], False)
        blank |= {"path": "/", "path_specified": True, "rest": {}}
        super().__init__(version=0, name=name, value=value, domain=host, secure=secure, **blank)
        self.serial = next(_SERIALS)  # a lower one is older

    def __repr__(self) -> str:
        return f"<Cookie {self.name} for {self.domain}{self.path}>"

    __str__ = __repr__


class BrowserPolicy(http.cookiejar.DefaultCookiePolicy):
    """Decides which cookies a `PreparedRequest` gets."""

    def set_ok(self, cookie: http.cookiejar.Cookie, request: Any) -> bool:
        return True  # `parse_cookies` has left out those that the site may not set

    def return_ok(self, cookie: http.cookiejar.Cookie, request: Any) -> bool:
        """Whether to send this cookie, by section 5.4, "The Cookie Header"."""
        url = request.url
        return (
            (cookie.domain == url.host or cookie.domain_specified)
            and (url.path == cookie.path or url.path.startswith(cookie.path.removesuffix("/") + "/"))
            and (url.scheme == "https" or not cookie.secure)
            and not cookie.is_expired()
        )


class Jar(http.cookiejar.CookieJar):
    """A jar that only ever looks at the domains of one host, so a crawl of many hosts does not slow it."""

    # These are CookieJar's own. It files cookies by domain, then path, then name. A dot before the
    # domain keeps a cookie for its subdomains apart from the host's own of that name, as browsers do.
    _cookies: dict[str, dict[str, dict[str, http.cookiejar.Cookie]]]
    _cookies_lock: Any
    _policy: BrowserPolicy

    def __iter__(self) -> Any:
        with self._cookies_lock:  # another thread may be adding one
            return iter(list(super().__iter__()))

    def make_cookies(self, response: Any, request: Any) -> list[http.cookiejar.Cookie]:
        return parse_cookies(response.info(), request.url)

    def set_cookie(self, cookie: http.cookiejar.Cookie) -> None:
        with self._cookies_lock:
            by_path = self._cookies.setdefault(filed_domain(cookie), {})
            by_path.setdefault(cookie.path, {})[cookie.name] = cookie
            stored = self._of_domain(cookie.domain)
            if cookie.is_expired():  # that is how a server deletes one
                self._remove(cookie)
            elif len(stored) > MAX_COOKIES:
                self._remove(min(stored, key=attrgetter("serial")))

    def clear_expired_cookies(self) -> None:
        """Do nothing. CookieJar would go through them all after each request. The policy holds them back."""

    def _cookies_for_request(self, request: Any) -> list[http.cookiejar.Cookie]:
        labels = request.url.host.split(".")
        domains = [".".join(labels[start:]) for start in range(len(labels))]
        stored = [cookie for domain in domains for cookie in self._of_domain(domain)]
        return [cookie for cookie in stored if self._policy.return_ok(cookie, request)]

    def _of_domain(self, domain: str) -> list[http.cookiejar.Cookie]:
        by_path = [*self._cookies.get(domain, {}).values(), *self._cookies.get("." + domain, {}).values()]
        return [cookie for by_name in by_path for cookie in by_name.values()]

    def _remove(self, cookie: http.cookiejar.Cookie) -> None:
        domain = filed_domain(cookie)
        self.clear(domain, cookie.path, cookie.name)
        if not self._cookies[domain][cookie.path]:  # or a site could pile up empty paths
            self.clear(domain, cookie.path)


def filed_domain(cookie: http.cookiejar.Cookie) -> str:
    """Return a cookie's domain, with a dot in front if subdomains get it too."""
    return ("." if cookie.domain_specified else "") + cookie.domain.lstrip(".")


def parse_cookies(headers: Any, url: URL) -> list[http.cookiejar.Cookie]:
    """Return the cookies that a reply's headers set."""
    return [cookie for header in headers.get_all("set-cookie") if (cookie := _parse_cookie(header, url))]


def _parse_cookie(header: str, url: URL) -> Cookie | None:
    """Parse one Set-Cookie header (sections 5.2 and 5.3). Return None if it must be ignored."""
    pair, *parts = header.split(";")
    name, equals, value = (text.strip(" \t") for text in pair.partition("="))
    if not (name and equals) or len(pair) > MAX_COOKIE_LENGTH or NOT_IN_COOKIE.search(pair):
        return None
    options = {key.strip().lower(): text.strip() for key, _, text in (part.partition("=") for part in parts)}
    path = options.get("path", "")
    cookie = Cookie(name, value, url.host, secure="secure" in options)
    cookie.path = path if path.startswith("/") else url.path.rpartition("/")[0] or "/"
    if "httponly" in options:  # nothing to us, but a cookies.txt file records it
        cookie.set_nonstandard_attr("HttpOnly", "")
    if re.fullmatch(r"-?[0-9]+", options.get("max-age", "")):
        seconds = min(float(options["max-age"]), 1e12)  # hundreds of digits would be infinity
        cookie.expires = math.ceil(time.time() + seconds) if seconds > 0 else 0
    elif (moment := http_date(options.get("expires", ""))) is not None:
        cookie.expires = int(moment)
    if domain := options.get("domain", "").removeprefix(".").lower():
        is_shareable = not _PUBLIC_SUFFIX.fullmatch(domain) and not is_address(url.host)
        if is_shareable and f".{url.host}".endswith(f".{domain}"):
            cookie.domain, cookie.domain_specified = domain, True
        elif domain != url.host:
            return None
    return cookie
