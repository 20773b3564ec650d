"""Walk all the sitemaps of a site."""

from __future__ import annotations

from collections.abc import Iterator

from ..errors import FetchError, LimitError, ScrapeError
from ..feeds.sitemap import SitemapEntry, parse_sitemap
from ..limits import MAX_SITEMAP_NESTING
from ..net.session import Session
from ..urls import absolute, is_web, mask_url, split_url
from .frontier import url_key
from .manners import polite_fetcher
from .robots import Robots


def walk_sitemap(
    url: str, *, session: Session | None = None, delay: float = 1.0, robots: bool = True
) -> Iterator[SitemapEntry]:
    """Every page that a sitemap lists, through its indexes, fetching each file when it is reached.

    Given a bare site, it starts from the Sitemap lines of robots.txt, or else /sitemap.xml. A
    file that cannot be read does not cost the others: its error is raised after their entries.
    """
    with polite_fetcher(url, session, delay, robots) as fetcher:
        starts = [fetcher.first.url]
        parts = split_url(fetcher.first.url)
        if parts.path in ("/", "/robots.txt") and not parts.query:
            starts = sitemaps_of(fetcher.robots(parts.address), parts.origin)
        pending = [(start, 0) for start in reversed(starts)]
        visited: set[str] = set()
        errors: list[ScrapeError] = []
        while pending:
            written, depth = pending.pop()
            address = absolute(None, written) or ""
            if not is_web(address) or url_key(address) in visited:
                continue
            visited.add(url_key(address))
            try:
                if depth > MAX_SITEMAP_NESTING:
                    raise LimitError(f"sitemap indexes nest more than {MAX_SITEMAP_NESTING} deep")
                response = fetcher.get(address)
                landed = url_key(response.url)
                is_repeat = landed != url_key(address) and landed in visited
                visited.add(landed)
                entries = [] if is_repeat else parse_sitemap(response)
            except FetchError as error:
                errors.append(error)
            except ScrapeError as error:
                errors.append(type(error)(f"{mask_url(address)}: {error}"))
            else:
                pending += [(one.url, depth + 1) for one in reversed(entries) if one.is_sitemap]
                yield from (one for one in entries if not one.is_sitemap)
        if errors:
            raise (
                errors[0]
                if len(errors) == 1
                else FetchError(f"{len(errors)} sitemaps failed; the first: {errors[0]}")
            )


def sitemaps_of(robots: Robots, origin: str) -> list[str]:
    return robots.site_maps() or [origin + "/sitemap.xml"]
