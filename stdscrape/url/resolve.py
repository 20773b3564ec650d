"""Resolve URLs as a browser does, by the WHATWG URL standard, for http and https.

`urllib.parse.urljoin` follows an older RFC: it keeps backslashes, default ports and `%2e%2e`,
and collapses `//`, so it may ask for another page than the one that a click would load.
https://url.spec.whatwg.org/#concept-basic-url-parser
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from ..encoding.decoders import encode_as
from ..errors import InvalidURL, brief
from .hosts import parse_host
from .masking import mask_url

DEFAULT_PORTS = {"http": 80, "https": 443}

_CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))
# Scheme, all the rest up to the query, query, fragment.
_URL_PARTS = re.compile(r"(?:([a-zA-Z][a-zA-Z0-9+.-]*):)?([^?#]*)(\?[^#]*)?(#.*)?", re.DOTALL)
_RESOLVED_PARTS = re.compile(r"(\w+)://(?:([^/@]*)@)?(\[.*?\]|[^/:]*)(?::(\d+))?([^?#]*)([^#]*)")
# The standard's percent-encode sets, each as the runs of characters that it escapes.
_ESCAPED_IN_FRAGMENT = re.compile(r"[^!#-;=?-_a-~]+")
_ESCAPED_IN_QUERY = re.compile(r"[^!$-&(-;=?-~]+")
_ESCAPED_IN_PATH = re.compile(r"[^!$-;=@-\]_a-z|~]+")
_ESCAPED_IN_USERINFO = re.compile(r"[^!$-.0-9A-Z_a-z~]+")
_DOTS = {".": 1, "%2e": 1, "..": 2, ".%2e": 2, "%2e.": 2, "%2e%2e": 2}


class URL(NamedTuple):
    """The parts of a resolved http(s) URL. `query` has its "?"; the fragment is left out."""

    scheme: str
    userinfo: str
    host: str
    port: int
    path: str
    query: str

    @property
    def authority(self) -> str:
        return self.host if self.port == DEFAULT_PORTS[self.scheme] else f"{self.host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def address(self) -> str:
        """The URL as a server knows it: no credentials and no fragment."""
        return self.origin + self.path + self.query


def resolve_url(base: str | None, reference: str, *, encoding: str = "utf-8") -> str:
    """The URL that a browser would load for `reference` on the page at `base`.

    Other schemes than http and https pass through. `encoding` is the page's: a browser sends
    the query in it.

    >>> ss.resolve_url("https://example.org/films/1", "../chart?year=1999")
    'https://example.org/chart?year=1999'
    """
    text = reference.strip(_CONTROLS_AND_SPACE)
    if not text.isprintable():
        text = text.replace("\t", "").replace("\n", "").replace("\r", "")
    parts = _URL_PARTS.match(text)
    assert parts  # every part is optional
    scheme, path, query, fragment = parts.groups("")
    scheme = scheme.lower()
    if scheme and scheme not in DEFAULT_PORTS:
        return scheme + text[len(scheme) :]
    if "\\" in path:
        path = path.replace("\\", "/")
    try:
        start, path, base_query = _locate(base, scheme, path)
    except ValueError as cause:
        raise InvalidURL(f"{brief(mask_url(reference))!r} is not a URL: {cause}") from None
    if "/." in path or "/%2" in path:
        path = _remove_dots(path)
    url = start + _ESCAPED_IN_PATH.sub(_escape_run, path)
    url += _escape_query(query, encoding) if query else base_query
    return url + _ESCAPED_IN_FRAGMENT.sub(_escape_run, fragment) if fragment else url


@lru_cache(maxsize=64)  # one request asks about its URL several times
def split_url(url: str) -> URL:
    """Take apart an http(s) URL that `resolve_url` gave."""
    parts = _RESOLVED_PARTS.match(url)
    assert parts, "not a resolved URL"
    scheme, userinfo, host, port, path, query = parts.groups("")
    return URL(scheme, userinfo, host, int(port) if port else DEFAULT_PORTS[scheme], path, query)


def normalize_escapes(text: str) -> str:
    """Write `%7e` as `~` and `%c3` as `%C3` (RFC 3986, "Percent-Encoding Normalization")."""

    def normal(escape: re.Match[str]) -> str:
        character = chr(int(escape[1], 16))
        return character if re.match(r"(?a)[\w.~-]", character) else escape[0].upper()

    return re.sub(r"%([0-9a-fA-F]{2})", normal, text) if "%" in text else text


def is_web(url: str) -> bool:
    """Whether a resolved URL is one that we can fetch."""
    return url.startswith(("https://", "http://"))


def absolute(base: str | None, reference: str, encoding: str = "utf-8") -> str | None:
    """Make a link absolute. With no base it stays as written, and a broken one gives None."""
    try:
        return resolve_url(base, reference, encoding=encoding)
    except InvalidURL:
        if base and is_web(base):
            return None
    # With any base at all, only a link that is broken in itself still fails.
    return absolute("http://host/", reference) and reference.strip(_CONTROLS_AND_SPACE)


def _locate(base: str | None, scheme: str, path: str) -> tuple[str, str, str]:
    """Return where a reference leads: the part before the path, the path, and a query to inherit."""
    names_host = path.startswith("//")
    if not (scheme and names_host):
        base_scheme, start, base_path, base_query = _parse_base(base)
        if not (scheme or base_scheme):
            raise ValueError("it has no scheme; begin it with https:// or give the page's URL")
        if not names_host and scheme in ("", base_scheme):
            if not path:
                return start, base_path, base_query
            folder = "" if path[0] == "/" else base_path[: base_path.rfind("/") + 1]
            return start, folder + path, ""
        scheme = scheme or base_scheme
    authority, _, path = path.lstrip("/").partition("/")
    return _parse_authority(scheme, authority), "/" + path, ""


@lru_cache(maxsize=64)
def _parse_base(base: str | None) -> tuple[str, str, str, str]:
    """Take a base URL apart. The result is cached, as all of a page's links share it."""
    resolved = resolve_url(None, base) if base else ""
    if not is_web(resolved):
        return "", "", "", ""
    url = split_url(resolved)
    start = resolved[: resolved.index("/", len("https://"))]
    return url.scheme, start, url.path, url.query


@lru_cache(maxsize=1024)
def _parse_authority(scheme: str, authority: str) -> str:
    userinfo, _, host = authority.rpartition("@")
    port = ""
    if ":" in host and not host.endswith("]"):
        host, _, port = host.rpartition(":")
    if port:
        port = port.lstrip("0") or "0"
        if not re.fullmatch(r"[0-9]{1,5}", port) or int(port) > 65535:
            raise ValueError("its port is not a number up to 65535")
        port = "" if int(port) == DEFAULT_PORTS[scheme] else ":" + port
    userinfo = ":".join(
        _ESCAPED_IN_USERINFO.sub(_escape_run, part) for part in userinfo.split(":", 1)
    ).removesuffix(":")
    return f"{scheme}://{userinfo + '@' if userinfo else ''}{parse_host(host)}{port}"


def _remove_dots(path: str) -> str:
    segments: list[str] = []
    dots = 0
    for segment in path.split("/")[1:]:
        dots = _DOTS.get(segment.lower(), 0)
        if not dots:
            segments.append(segment)
        elif dots == 2 and segments:
            segments.pop()
    return "/" + "/".join([*segments, ""] if dots else segments)


def _escape_run(run: re.Match[str]) -> str:
    return "%" + encode_as(run.group(), "utf-8").hex("%").upper()


def _escape_query(query: str, encoding: str) -> str:
    if encoding == "utf-8" or query.isascii():
        return _ESCAPED_IN_QUERY.sub(_escape_run, query)

    def encode(run: re.Match[str]) -> str:
        raw = encode_as(run.group(), encoding).decode("latin-1")
        return re.sub(r"&#(\d+);", r"%26%23\1%3B", raw)

    # Each character now stands for one byte of the page's encoding.
    query = re.sub(r"[^\0-\x7f]+", encode, query)
    return _ESCAPED_IN_QUERY.sub(lambda run: "%" + run[0].encode("latin-1").hex("%").upper(), query)
