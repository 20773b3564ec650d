"""Which URLs belong to a crawl, and which are spellings of one page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from ..limits import MAX_SEGMENT_REPEATS
from ..url.resolve import URL, normalize_escapes, resolve_url, split_url

# A server that has not seen its cookie come back puts the session's id into every link.
_SESSION_IN_PATH = re.compile(
    r"(?i);(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|/\((?:[SAF]\(\w+\))+\)(?=/)"
)
_SESSION_IN_QUERY = re.compile(r"(?i)(?:phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|cfid|cftoken)=.*")
# `sid=123` may name a story, so these count only if they look like PHP's: 26 or more letters and digits.
LIKELY_SESSION = re.compile(r"(?i)(?<=[?&])(?:sid|sessid|session_?id)=(?=[0-9]*[a-z])[a-z0-9]{26,}(?![^&#])")


class Scope:
    """The start hosts with their www forms, and any that the caller adds, less the URLs that are excluded.

    With `folder_of`, which gives the folder of a page's path, only the start pages' folders count.
    """

    def __init__(
        self,
        starts: list[str],
        hosts: Iterable[str],
        exclude: list[re.Pattern[str]],
        folder_of: Callable[[str], str] | None = None,
    ) -> None:
        self.exclude, self.folder_of = exclude, folder_of
        self.starts = set(map(url_key, starts))
        self.folders: dict[str, tuple[str, ...]] = {}  # by host, with no www
        for start in map(split_url, starts if folder_of else ()):
            self._add_folder(start, own_folder(start.path))
        self.authorities = {authority for url in starts for authority in www_forms(url)}
        self.names: set[str] = set()  # added with no port, so meant for any
        for host in hosts:
            url = split_url(resolve_url(None, host if "//" in host else "http://" + host))
            if url.authority == url.host:
                self.names.add(url.host)
            else:
                self.authorities.add(url.authority)

    def skip_reason(self, url: URL) -> str | None:
        """The reason to skip a URL, if it is out of scope."""
        if url.authority not in self.authorities and url.host not in self.names:
            return "scope: not one of the crawl's hosts"
        for pattern in self.exclude:
            if pattern.search(url.address):
                return f"exclude: it matches {pattern.pattern}"
        return None

    def folder_skip_reason(self, url: URL) -> str | None:
        folders = self.folders.get(url.authority.removeprefix("www."))
        if folders is None or url_key(url.address) in self.starts:
            return None
        # Some servers read ..%2F as ../, though a browser does not.
        path = unquote(url.path).replace("\\", "/") + "/"
        is_inside = path.startswith(folders) and "/../" not in path
        return None if is_inside else "scope: it is outside the start URL's folder"

    def redirect_skip_reason(self, asked: str, url: URL) -> str | None:
        """A page in the folder may not lead out of it. A start URL may, as /latest/ does to /3.2/."""
        if not self.folders or url_key(asked) in self.starts or self.folder_skip_reason(split_url(asked)):
            return None
        return self.folder_skip_reason(url)

    def add_start_page(self, final_url: str) -> None:
        """Add the folder that a start URL redirected to, unless that is further up the site."""
        if self.folder_of:
            url = split_url(final_url)
            folder = self.folder_of(url.path)
            is_above = any(split_url(start).path.startswith(folder) for start in self.starts)
            if url_key(final_url) in self.starts or not is_above:
                self._add_folder(url, folder)

    def _add_folder(self, url: URL, folder: str) -> None:
        host, folder = url.authority.removeprefix("www."), unquote(folder)
        if not folder.startswith(self.folders.get(host, ())):
            self.folders[host] = (*self.folders.get(host, ()), folder)


def own_folder(path: str) -> str:
    """The folder of a path: /pub/ for /pub/list.html, and also for /pub."""
    return re.sub(r"/[^/]+\.[A-Za-z]\w{1,4}$|/$", "", path) + "/"


def www_forms(url: str) -> tuple[str, str]:
    bare = split_url(url).authority.removeprefix("www.")
    return bare, "www." + bare


def url_key(url: str) -> str:
    """Normalize an absolute URL, so that all spellings of one page are equal."""
    if not re.search("[%?@;(]", url):
        return url.partition("#")[0]
    parts = split_url(url)
    written = normalize_escapes(parts.query[1:]).replace("+", "%20").split("&")
    pairs = [pair for pair in written if pair and not _SESSION_IN_QUERY.fullmatch(pair)]
    pairs.sort(key=lambda pair: pair.partition("=")[0])
    query = "?" + "&".join(pairs) if pairs else ""
    return parts.origin + normalize_escapes(_SESSION_IN_PATH.sub("", parts.path)) + query


def key_without_sid(url: str) -> str:
    """A `url_key` that also ignores what is probably a session ID, though it could name the page."""
    return url_key(LIKELY_SESSION.sub("", url) if "?" in url else url)


def path_repeats(url: URL) -> bool:
    """Whether this is where a relative link that leads to itself ends up: /a/a/a/a/a/a."""
    if url.path.count("/") <= MAX_SEGMENT_REPEATS:
        return False
    names = Counter(name for name in url.path.split("/") if not name.isdigit())
    return max(names.values()) > MAX_SEGMENT_REPEATS


def query_grows(page_url: str, link: str) -> bool:
    """Whether a link is to the page's own path, with the page's own query and more."""
    path, _, query = page_url.partition("#")[0].partition("?")
    if not query or not link.startswith(path + "?"):
        return False
    longer = link.partition("#")[0][len(path) + 1 :]
    # In ?back=%2F%3Fback%3D... each step has escaped the one before.
    return len(longer) > len(query) and (query in longer or query in unquote(longer))
