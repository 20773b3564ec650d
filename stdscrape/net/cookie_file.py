"""Keep a jar in a cookies.txt file, as curl, wget and browser extensions write it.

`MozillaCookieJar` wants a first line that many tools leave out, takes an expiry of 0 for 1970, and
quotes a bad line, secret and all, in its error.
https://curl.se/docs/http-cookies.html
"""

from __future__ import annotations

import http.cookiejar
import os
import re
import threading

from ..errors import ScrapeError
from ..files import FilePath, is_device, locked, replacing, writing
from ..source import read_file
from .cookies import NOT_IN_COOKIE, Cookie
from .wire import line_bytes

_COOKIE_LINE = re.compile(
    r"""(?P<http_only>\#HttpOnly_)? \.?(?P<domain>[^\s\#]+) \t (?P<subdomains>TRUE|FALSE) \t (?P<path>[^\t]*)
    \t (?P<secure>TRUE|FALSE) \t (?P<expires>-?[0-9]{1,20})?(?:\.[0-9]+)?
    \t (?P<name>[^\t]*) (?:\t (?P<value>.*))?  # an editor may trim the tab before an empty value""",
    re.VERBOSE | re.IGNORECASE,
)
CookieLines = dict[tuple[str, str, str], str]  # by domain, path and name


class CookieFile:
    """Fills `jar` from `path`. `save` writes what has changed since."""

    def __init__(self, path: FilePath, jar: http.cookiejar.CookieJar) -> None:
        self.path, self.jar = os.path.abspath(path), jar
        if is_device(path) or not os.path.isdir(os.path.dirname(self.path)):
            raise ScrapeError(
                f"cannot keep cookies in {os.fspath(path)}; name a file in a folder that exists"
            )
        for cookie in self._read():
            jar.set_cookie(cookie)
        self.saved = _cookie_lines(list(jar))
        self.lock = threading.Lock()

    def save(self) -> None:
        """Another run may share the file, so only our own changes are made to it."""
        with self.lock:
            current = _cookie_lines(list(self.jar))
            if current == self.saved:
                return
            with locked(self.path, wait=True):
                lines = _cookie_lines(self._read())
                for key in self.saved.keys() - current.keys():
                    lines.pop(key, None)
                lines.update({key: line for key, line in current.items() if line != self.saved.get(key)})
                self._write(lines)
            self.saved = current

    def _read(self) -> list[http.cookiejar.Cookie]:
        content = read_file(self.path) if os.path.exists(self.path) else b""
        cookies: list[http.cookiejar.Cookie] = []
        for number, raw in enumerate(content.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
            line = raw.decode("latin-1").strip(" ")  # as in a header, so the server gets its own bytes back
            found = _COOKIE_LINE.fullmatch(line)
            if found and not NOT_IN_COOKIE.search(found["name"] + (found["value"] or "")):
                cookies.append(_cookie_from(found))
            elif line.strip() and not re.match("#(?!HttpOnly_)", line):
                raise ScrapeError(
                    f"{self.path} is not a cookies.txt file: line {number} is not a cookie's seven fields with "
                    "tabs between; export it in Netscape format, as UTF-8, or name a new file"
                )
        if content.strip() and not cookies and b"cookie" not in content.lower():
            raise ScrapeError(f"{self.path} is not a cookies.txt file: it has only comments; name a new file")
        return cookies

    def _write(self, lines: CookieLines) -> None:
        with writing(self.path):
            if os.path.exists(self.path):
                os.chmod(self.path, 0o600)  # the new file takes the old one's mode
        with replacing(self.path, 0o600) as draft, open(draft, "wb") as file:
            file.writelines(
                line_bytes(line) + b"\n" for line in ["# Netscape HTTP Cookie File", *lines.values()]
            )


def _cookie_from(found: re.Match[str]) -> Cookie:
    value = (found["value"] or "").strip("\t ")
    cookie = Cookie(found["name"], value, found["domain"].lower(), secure=found["secure"].upper() == "TRUE")
    cookie.path = found["path"] or "/"
    cookie.domain_specified = found["subdomains"].upper() == "TRUE"
    # A cookie with no expiry is kept, so that a login lasts to the next command.
    cookie.expires = max(int(found["expires"] or 0), 0) or None
    if found["http_only"]:
        cookie.set_nonstandard_attr("HttpOnly", "")
    return cookie


def _cookie_lines(cookies: list[http.cookiejar.Cookie]) -> CookieLines:
    lines = {}
    for cookie in cookies:
        prefix = "#HttpOnly_" if cookie.has_nonstandard_attr("HttpOnly") else ""
        fields = [
            prefix + ("." if cookie.domain_specified else "") + cookie.domain.lstrip("."),
            str(cookie.domain_specified).upper(),
            cookie.path,
            str(cookie.secure).upper(),
            str(cookie.expires or 0),
            cookie.name,
        ]
        # The format has no escapes, so a site could forge fields with a tab in a name or a path.
        if not cookie.is_expired() and not re.search("[\t\r\n]", "".join(fields)):
            lines[cookie.domain, cookie.path, cookie.name] = "\t".join([*fields, cookie.value or ""])
    return lines
