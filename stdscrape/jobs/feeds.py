"""Jobs whose sources lead to other documents: a web page to its feed, and a sitemap to those that it lists."""

from __future__ import annotations

from collections.abc import Iterator

from ..errors import ParseError, ScrapeError
from ..runs.page import Page
from ..url.masking import mask_url
from ..url.resolve import is_web
from .job import Job, is_url
from .reader import Batch


class FeedJob(Job):
    """Reads each source; or for a web page, the feed that it advertises."""

    def batches(self) -> Iterator[Batch]:
        return self.read_pages(self._feeds())

    def _feeds(self) -> Iterator[Page]:
        from ..feeds.feed import advertised_feed

        for page in self.pages(self.sources):
            try:
                url = advertised_feed(page.loaded)
                if url and not is_web(url):
                    raise ParseError(
                        f"it is an HTML page whose feed is at {url!r}; give the page's address with --url"
                    )
            except ScrapeError as error:
                self.fail(page.name, error)
                continue
            yield from [page] if url is None else self._followed(page, url)

    def _followed(self, page: Page, url: str) -> Iterator[Page]:
        from ..runs.scheduler import Request

        self.reader.tell(f"{page.name} is a web page; following its feed, {mask_url(url)}")
        call = self.scheduler.fetcher.session._prepare_found(url)
        outcome = self.scheduler.wait(self.scheduler.add(Request(url, call), goes_first=True))
        if outcome.page:
            yield outcome.page
        else:
            self.count_unread(outcome)


class SitemapJob(Job):
    """A file is read by itself, but a URL is the start of a walk through the site's sitemaps."""

    def batches(self) -> Iterator[Batch]:
        yield from self.read_pages(self.pages([source for source in self.sources if not is_url(source)]))
        for url in filter(is_url, self.sources):
            from ..crawl.sitemaps import SitemapWalk

            walk = SitemapWalk(self.scheduler.fetcher, self.call_for(url).url)
            yield mask_url(url), ({"url": entry.url, "lastmod": entry.lastmod} for entry in walk)
            self.report.done += bool(walk.count or not walk.unread)
            for outcome in walk.unread:
                self.count_unread(outcome)
            if not walk.count and not walk.unread:
                self.reader.warn(f"{mask_url(url)}: the sitemap lists no URLs")
