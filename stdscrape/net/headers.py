"""HTTP headers: their values, their dates, and which of them are secrets."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timezone
from email.utils import parsedate_tz
from urllib.parse import unquote_to_bytes

from ..errors import FetchError
from ..url.masking import mask_url

# Any other header that a caller sets may be an API key, and is treated as one.
PUBLIC_HEADERS = frozenset(
    """user-agent accept accept-language accept-encoding accept-charset content-type from dnt sec-gpc
    cache-control pragma priority connection upgrade-insecure-requests save-data
    sec-fetch-dest sec-fetch-mode sec-fetch-site sec-fetch-user sec-ch-ua sec-ch-ua-mobile sec-ch-ua-platform
    """.split()
)
TOKEN = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)  # RFC 9110, "Tokens"
_HOLD_URLS = ("location", "content-location", "link", "refresh")
_SECRET_REPLY_HEADER = re.compile(r"cookie|token|secret|key|session|authorization|authentication")


class Headers(Mapping[str, str]):
    """A reply's headers, by name in any case. Repeats are joined with commas."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self.pairs = list(pairs)
        self._values: dict[str, list[str]] = {}  # by name in lower case
        for name, value in self.pairs:
            self._values.setdefault(name.lower(), []).append(value)

    def get_all(self, name: str) -> list[str]:
        """Return each value on its own, as Set-Cookie needs."""
        return list(self._values.get(name.lower(), ()))

    def text(self, name: str) -> str:
        """Return the value, or "". `name` is in lower case."""
        return ", ".join(self._values.get(name, ()))

    def __getitem__(self, name: str) -> str:
        return ", ".join(self._values[name.lower()])

    def __iter__(self) -> Iterator[str]:
        return iter({name.lower(): name for name, _ in self.pairs}.values())

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Headers({ {name: masked_value(name, value) for name, value in self.items()} })"


def escape_bytes(url: str) -> str:
    """Percent-encode a URL from a header, which was read as Latin-1, so the server gets its own bytes back."""
    return re.sub("[\x80-\xff]", lambda byte: f"%{ord(byte[0]):02X}", url)


def is_secret(reply_header: str) -> bool:
    return bool(_SECRET_REPLY_HEADER.search(reply_header.lower()))


def masked_value(name: str, value: str) -> str:
    """Hide the secrets in a reply header's value, for a log."""
    return "***" if is_secret(name) else mask_url(value) if name.lower() in _HOLD_URLS else value


def checked_headers(headers: Mapping[str, object] | None) -> dict[str, str | None]:
    """Check a caller's headers, and put their names in lower case. None as a value leaves a default out."""
    checked: dict[str, str | None] = {}
    for name, value in (headers or {}).items():
        if not TOKEN.fullmatch(name):
            raise FetchError("a header's name may hold only letters, digits and signs such as '-'")
        text = value.decode("latin-1") if isinstance(value, bytes) else str(value)
        if re.search(r"[\r\n\0]", text):  # it would start another header, or another request
            raise FetchError(f"the value of the header {name} holds a line break; remove it")
        checked[name.lower()] = None if value is None else text.strip(" \t")
    return checked


def basic_auth(user: str | bytes, password: str | bytes) -> str:
    parts = (part if isinstance(part, bytes) else part.encode() for part in (user, password))
    return "Basic " + b64encode(b":".join(parts)).decode()


def userinfo_auth(userinfo: str) -> str:
    """Make the Authorization value for the `user:password` of a URL."""
    user, _, password = userinfo.partition(":")
    return basic_auth(unquote_to_bytes(user), unquote_to_bytes(password))


def http_date(text: str) -> float | None:
    """Read a date as seconds since 1970, or return None. The year 55 is 2055, and 70 is 1970.

    It is written as in e-mail, in one of three forms, and `email.utils` reads all three.
    https://www.rfc-editor.org/rfc/rfc9110#name-date-time-formats
    """
    # Cookies are looser about the weekday, and write 31-Dec-55.
    text = re.sub(
        r"(?i)^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?|-(?=[a-z])|(?<=[a-z]{3})-(?=\d+ )",
        " ",
        text.strip('"'),
    )
    try:
        parts = parsedate_tz(text)
        return parts and datetime(*parts[:6], tzinfo=timezone.utc).timestamp() - (parts[9] or 0)
    except (ValueError, OverflowError, IndexError, UnboundLocalError):  # the last two: older Pythons, on junk
        return None
