"""Download many files into a folder."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import LimitError, ScrapeError
from ..extract.links import image_url, url_resolver
from ..extract.records import attribute_value, is_xpath, query, split_attribute
from ..net.folder import Folder, NamedDownload
from ..net.request import Call
from ..net.response import Response
from ..net.session import Session
from ..runs.fetcher import Fetcher
from ..runs.outcome import Outcome, Result
from ..runs.page import Page
from ..runs.scheduler import Request, Scheduler
from ..url.masking import mask_url
from ..url.resolve import absolute, is_web, split_url
from .reader import Nothing, nothing_found


class FileRequest(Request):
    """Downloads one file. One worker makes all the requests that it takes to resume or restart."""

    def __init__(self, download: NamedDownload, max_bytes: int | None) -> None:
        super().__init__(download.call.url, download.call)
        self.download, self.max_bytes = download, max_bytes
        self.download.progress = self._watch

    def advance(self, fetcher: Fetcher) -> Outcome:
        outcome = Outcome(Result.READ, self.url, self.url)

        def send(call: Call) -> Response:
            nonlocal outcome
            outcome = fetcher.fetch(replace(call, max_bytes=self.max_bytes or call.max_bytes))
            if outcome.page is None:
                raise outcome.error
            return outcome.page.response

        try:
            self.download.run(send)
        except ScrapeError as error:
            return outcome.failed(f"network: {error}", error) if outcome.result is Result.READ else outcome
        return outcome

    def _watch(self, done: int, total: int | None) -> None:
        if self.max_bytes and (total or done) > self.max_bytes:
            raise LimitError(
                f"{mask_url(self.url)}: the file is over {self.max_bytes:,} bytes; raise max_bytes"
            )
        if self.download.bar and (total or done) > 1e6:  # a small file is here too soon to need one
            self.download.bar(done, total)


def download_files(
    scheduler: Scheduler, folder: Folder, calls: Iterable[Call], max_bytes: int | None
) -> Iterator[Path | Outcome | None]:
    """Yield for each URL in order: its new file, its outcome if it failed, or None if it is there already."""
    asked: set[str] = set()

    def requests() -> Iterator[tuple[FileRequest | None, FileRequest | None]]:
        for call in calls:
            if (url := call.url.partition("#")[0]) not in asked:
                asked.add(url)
                request = None if folder.find(url) else FileRequest(folder.start(call, True), max_bytes)
                yield request, request

    for request, outcome in scheduler.in_order(requests()):
        # Files get their names in order, so that the same one is a.pdf and the same one a-2.pdf every time.
        if request and outcome and outcome.result is Result.READ:
            yield folder.keep(request.download)
        else:
            yield outcome


def file_links(page: Page, field: str) -> list[dict[str, str]]:
    """Return the URLs that a page's links, its images or an attribute such as `object@data` lead to."""
    document, (selector, attribute) = page.document, split_attribute(field)
    resolve, elements = url_resolver(document), query(document, selector)
    if not elements:
        raise nothing_found(document, selector, as_xpath=is_xpath(selector))
    urls = []
    for element in elements:
        if element.name == "img" and not attribute:
            written = image_url(element, resolve)
        else:
            written = attribute_value(element, attribute or ("href" if "href" in element else "src"), resolve)
        if written and (url := resolve(written)) and is_web(url):
            urls.append(url)
    if not urls:
        raise Nothing(
            "no match has an http or https link; select the <a> itself, or give a saved page's --url"
        )
    return [{"url": url, "page": absolute(None, page.url) or ""} for url in urls]


def linked_call(session: Session, url: str, page: str | None) -> Call:
    """Build the request for a link, with its page as the referrer, which many sites require for a file."""
    call = session._prepare_found(url)
    call.referrer = split_url(page) if page and is_web(page) else None
    return call
