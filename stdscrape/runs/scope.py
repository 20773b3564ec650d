"""Which URLs belong to a crawl, and which are spellings of one page."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import unquote

from ..limits import MAX_SEGMENT_REPEATS
from ..url.resolve import URL, normalize_escapes, resolve_url, split_url

# A server that has not seen its cookie come back puts the session's id into every link.
_SESSION_IN_PATH = re.compile(
    r"(?i);(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|/\((?:[SAF]\(\w+\))+\)(?=/)"
)
_SESSION_IN_QUERY = re.compile(r"(?i)(?:phpsessid|jsessionid|aspsessionid\w*|oscsid|zenid|cfid|cftoken)=.*")
# These also name stories and talks, so only the pages can show which they are.
DOUBTFUL_ID = re.compile(r"(?i)\b(?:sid|sessid|session_?id)=[a-z0-9]{16,}")


class Scope:
    """The start hosts with their www forms, and any that the caller adds, less the URLs that are excluded."""

    def __init__(self, starts: list[str], hosts: Iterable[str], exclude: list[re.Pattern[str]]) -> None:
        self.exclude = exclude
        self.authorities = {authority for url in starts for authority in www_forms(url)}
        self.names: set[str] = set()  # added with no port, so meant for any
        for host in hosts:
            url = split_url(resolve_url(None, host if "//" in host else "http://" + host))
            if url.authority == url.host:
                self.names.add(url.host)
            else:
                self.authorities.add(url.authority)

    def objection(self, url: URL) -> str | None:
        """The reason to skip a URL, if it is out of scope."""
        if url.authority not in self.authorities and url.host not in self.names:
            return "scope: not one of the crawl's hosts"
        for pattern in self.exclude:
            if pattern.search(url.address):
                return f"exclude: it matches {pattern.pattern}"
        return None


def www_forms(url: str) -> tuple[str, str]:
    bare = split_url(url).authority.removeprefix("www.")
    return bare, "www." + bare


def url_key(url: str, keeps_doubtful_ids: bool = True) -> str:
    """What two spellings of one resolved URL have in common."""
    if not re.search("[%?@;(]", url):
        return url.partition("#")[0]
    parts = split_url(url)
    written = normalize_escapes(parts.query[1:]).replace("+", "%20").split("&")
    pairs = [pair for pair in written if pair and not _SESSION_IN_QUERY.fullmatch(pair)]
    if not keeps_doubtful_ids:
        pairs = [pair for pair in pairs if not DOUBTFUL_ID.fullmatch(pair)]
    pairs.sort(key=lambda pair: pair.partition("=")[0])
    query = "?" + "&".join(pairs) if pairs else ""
    return parts.origin + normalize_escapes(_SESSION_IN_PATH.sub("", parts.path)) + query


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
