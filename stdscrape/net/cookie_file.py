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

from ..errors import ScrapeError, log_warning
from ..files import FilePath, is_device, locked, replacing, writing
from ..source import read_file
from .cookies import NOT_IN_COOKIE, Cookie, filed_domain
from .wire import line_bytes

_COOKIE_LINE = re.compile(
    r"""(?P<http_only>\#HttpOnly_)? \.?(?P<domain>[^\s\#]+) \t (?P<subdomains>TRUE|FALSE) \t (?P<path>[^\t]*)
    \t (?P<secure>TRUE|FALSE) \t (?P<expires>-?[0-9]{1,20})?(?:\.[0-9]+)?
    \t (?P<name>[^\t]*) (?:\t (?P<value>.*))?  # an editor may trim the tab before an empty value""",
    re.VERBOSE | re.IGNORECASE,
)
_FIRST_COMMENT = rb"(?i)#.*HTTP Cookie File"
CookieKey = tuple[str, str, str]  # its domain, path and name


class CookieFile:
    """Fills `jar` from `path`. `save` writes what has changed since."""

    def __init__(self, path: FilePath, jar: http.cookiejar.CookieJar) -> None:
        self.path, self.jar = os.path.abspath(path), jar
        if is_device(path) or not os.path.isdir(os.path.dirname(self.path)):
            raise ScrapeError(
                f"cannot keep cookies in {os.fspath(path)}; name a file in a folder that exists"
            )
        bad_lines = []
        for number, (line, cookie) in enumerate(self._read(), 1):
            if cookie and not cookie.is_expired():
                jar.set_cookie(cookie)
            elif not cookie and not _is_comment(line):
                bad_lines.append(number)
        if bad_lines:
            more = f", nor are {len(bad_lines) - 1} more" if bad_lines[1:] else ""
            log_warning(
                f"{self.path}: line {bad_lines[0]} is not a cookie (7 fields with tabs){more}; not used"
            )
        self.saved = _cookie_lines(list(jar))
        self.lock = threading.Lock()

    def save(self) -> None:
        """Write our own changes and no others, as another run may share the file."""
        with self.lock:
            current = _cookie_lines(list(self.jar))
            if current == self.saved:
                return
            with locked(self.path, wait=True):
                self._write(self._merged(current))
            self.saved = current

    def _merged(self, current: dict[CookieKey, str]) -> list[bytes]:
        """Apply our changes to the file's lines. The others stay, even those that we cannot read."""
        changed = {key: line_bytes(line) for key, line in current.items() if line != self.saved.get(key)}
        removed = self.saved.keys() - current.keys()
        lines = []
        for line, cookie in reversed(self._read()):  # of two lines for one cookie, the last is in use
            if not cookie:
                lines.append(line)
            elif _key_of(cookie) not in removed:
                lines.append(changed.pop(_key_of(cookie), line))
        return [*reversed(lines), *changed.values()]

    def _read(self) -> list[tuple[bytes, Cookie | None]]:
        """Return each line, and its cookie if it is one."""
        content = read_file(self.path) if os.path.exists(self.path) else b""
        lines = [(line, _cookie_from(line)) for line in content.removeprefix(b"\xef\xbb\xbf").splitlines()]
        is_titled = any(re.match(_FIRST_COMMENT, line) for line, _ in lines)
        if content.strip() and not is_titled and not any(cookie for _, cookie in lines):
            raise ScrapeError(
                f"{self.path} is not a cookies.txt file: no line has 7 fields with tabs; "
                "export it in Netscape format, as UTF-8, or name a new file"
            )
        return lines

    def _write(self, lines: list[bytes]) -> None:
        if not lines or not re.match(_FIRST_COMMENT, lines[0]):  # some readers insist on it
            lines = [b"# Netscape HTTP Cookie File", *lines]
        with writing(self.path):
            if os.path.exists(self.path):
                os.chmod(self.path, 0o600)  # the new file takes the old one's mode
        with replacing(self.path, 0o600) as draft, open(draft, "wb") as file:
            file.writelines(line + b"\n" for line in lines)


def _is_comment(line: bytes) -> bool:
    return bool(re.match(rb"\s*(?:$|#(?!HttpOnly_))", line))


def _key_of(cookie: http.cookiejar.Cookie) -> CookieKey:
    return filed_domain(cookie), cookie.path, cookie.name


def _cookie_from(line: bytes) -> Cookie | None:
    # Latin-1 as in a header, so the server gets its own bytes back.
    found = _COOKIE_LINE.fullmatch(line.decode("latin-1").strip(" "))
    if not found or NOT_IN_COOKIE.search(found["name"] + (found["value"] or "")):
        return None
    value = (found["value"] or "").strip("\t ")
    # wget writes the port after the host. To a browser, all of a host's ports share its cookies.
    host = re.sub(r"^([^:]+|\[.*\]):[0-9]+$", r"\1", found["domain"].lower())
    cookie = Cookie(found["name"], value, host, secure=found["secure"].upper() == "TRUE")
    cookie.path = found["path"] or "/"
    cookie.domain_specified = found["subdomains"].upper() == "TRUE"
    # A cookie with no expiry is kept, so that a login lasts to the next command.
    cookie.expires = max(int(found["expires"] or 0), 0) or None
    if found["http_only"]:
        cookie.set_nonstandard_attr("HttpOnly", "")
    return cookie


def _cookie_lines(cookies: list[http.cookiejar.Cookie]) -> dict[CookieKey, str]:
    lines = {}
    for cookie in cookies:
        prefix = "#HttpOnly_" if cookie.has_nonstandard_attr("HttpOnly") else ""
        fields = [
            prefix + filed_domain(cookie),
            str(cookie.domain_specified).upper(),
            cookie.path,
            str(cookie.secure).upper(),
            str(cookie.expires or 0),
            cookie.name,
        ]
        # The format has no escapes, so a site could forge fields with a tab in a name or a path.
        if not cookie.is_expired() and not re.search("[\t\r\n]", "".join(fields)):
            lines[_key_of(cookie)] = "\t".join([*fields, cookie.value or ""])
    return lines
