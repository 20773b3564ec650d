"""Walk all the sitemaps of a site, for `walk_sitemap` and for the crawler."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext

from ..errors import FetchError, LimitError, ScrapeError
from ..feeds.sitemap import SitemapEntry, parse_sitemap
from ..limits import MAX_SITEMAP_NESTING
from ..net.session import Session
from ..runs.fetcher import Fetcher
from ..runs.outcome import Outcome, Result
from ..runs.scope import url_key
from ..url.masking import mask_url
from ..url.resolve import absolute, is_web, split_url


def walk_sitemap(
    url: str, *, session: Session | None = None, delay: float = 1.0, robots: bool = True
) -> Iterator[SitemapEntry]:
    """Every page that a sitemap lists, through its indexes, fetching each file when it is reached.

    Given a bare site, it starts from the Sitemap lines of robots.txt, or else /sitemap.xml. A
    file that cannot be read does not cost the others: its error is raised after their entries.

    `session`, `delay` and `robots` are as for `paginate`.

    >>> len(list(ss.walk_sitemap("http://127.0.0.1:8000", delay=0)))
    8
    """
    with nullcontext(session) if session else Session() as client:
        walk = SitemapWalk(Fetcher(client, delay, robots), client._prepare("GET", url).url)
        yield from walk
    if len(walk.unread) > 1:
        raise FetchError(f"{len(walk.unread)} sitemaps failed; the first: {walk.unread[0].error}")
    if walk.unread:
        raise walk.unread[0].error


class SitemapWalk:
    """Iterating gives the pages' entries. `unread` then has the outcomes of the files that gave none."""

    def __init__(self, fetcher: Fetcher, url: str) -> None:
        self.fetcher = fetcher
        self.url = url
        self.unread: list[Outcome] = []
        self.count = 0  # of the entries in the files read so far
        self._guess = ""  # where we look if robots.txt names none
        self._visited: set[str] = set()

    def __iter__(self) -> Iterator[SitemapEntry]:
        pending = [(url, 0) for url in reversed(self._first_files())]
        while pending:
            written, nesting = pending.pop()
            url = absolute(None, written) or ""
            if is_web(url) and url_key(url) not in self._visited:
                entries = self._read(url, nesting)
                self.count += len(entries)
                pending += [(entry.url, nesting + 1) for entry in reversed(entries) if entry.is_sitemap]
                yield from (entry for entry in entries if not entry.is_sitemap)

    def _first_files(self) -> list[str]:
        parts = split_url(self.url)
        if parts.path not in ("/", "/robots.txt") or parts.query:
            return [self.url]
        named = self.fetcher.fetch_robots(self.url).site_maps()
        self._guess = "" if named else parts.origin + "/sitemap.xml"
        return named or [self._guess]

    def _read(self, url: str, nesting: int) -> list[SitemapEntry]:
        if nesting > MAX_SITEMAP_NESTING:
            problem = f"sitemap indexes nest more than {MAX_SITEMAP_NESTING} deep"
            cause = LimitError(f"{mask_url(url)}: {problem}")
            self.unread.append(Outcome(Result.FAILED, url, url, reason=f"depth: {problem}", cause=cause))
            return []
        outcome = self.fetcher.fetch(self.fetcher.session._prepare_found(url))
        is_repeat = url_key(outcome.final_url) in self._visited
        self._visited.add(url_key(url))
        if outcome.page:
            self._visited.add(url_key(outcome.final_url))
            try:
                return [] if is_repeat else parse_sitemap(outcome.page.response)
            except ScrapeError as error:
                outcome = outcome.failed(f"parse: {error}", type(error)(f"{mask_url(url)}: {error}"))
        if url == self._guess and "not a sitemap" in outcome.reason:
            outcome.result = Result.GONE  # many sites answer every address with their home page
        self.unread.append(outcome)
        return []
