"""A crawl that saves every file below a URL, as `wget -r -np -N` does.

Only the reply shows whether a link is to a file or to another index page. So each is asked for as
a download, under a hidden name, and the crawl gets the outcome as if it were a page's.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from ..crawl.crawler import Crawler, add_rules
from ..extract.links import linked_urls
from ..files import put_in_place, writing
from ..limits import MAX_PAGE_BYTES
from ..net.file_types import HTML_EXTENSION, SCRIPT_EXTENSION, extension_of, is_web_page, page_for_file
from ..net.folder import NamedDownload, unescaped_name
from ..net.headers import http_date
from ..net.request import Call, DefaultLimit
from ..net.response import Response
from ..net.transfer import Transfer
from ..net.wire import content_length
from ..runs.fetcher import Fetcher
from ..runs.outcome import Outcome, Result
from ..runs.page import Page
from ..runs.scope import own_folder, url_key
from ..url.resolve import is_web, split_url
from .download import FileRequest, linked_call
from .file_tree import FileTree, SavedFile

# Any link but one that only sorts an index, as ?C=N;O=D and ?sort=size&order=asc do, or that
# packs the whole folder, as ?download=zip does.
_FILE_OR_FOLDER = (
    r"^(?!.*/\?(?:(?:[CONMSD]=[A-Z]|(?:sort|order)\w*=\w*|(?:download=)?(?:zip|tar\w*))(?:[;&]|$))+$)"
)


class _NothingToSave(Exception):
    """The file has not changed, or the URL is a page's."""


class _Update(NamedDownload):
    """A download that stops if the server's file is still the `old` one, or if an index page comes."""

    def __init__(self, call: Call, path: Path, old: SavedFile | None) -> None:
        super().__init__(call, path, progress=False)
        self.old = old
        self.is_page = False
        if old:  # RFC 9110, "Conditional Requests"
            call.headers.update(
                {"if-none-match": old.etag or None, "if-modified-since": old.modified or None}
            )

    def run(self, send: Callable[[Call], Response]) -> Path:
        def send_and_look(call: Call) -> Response:
            response = send(call)
            if self.is_page or self._is_unchanged(response):
                raise _NothingToSave
            return response

        with suppress(_NothingToSave):
            super().run(send_and_look)
        return self.path

    def _is_unchanged(self, response: Response) -> bool:
        """Look for a 304, or for the same headers as before, since some servers ignore the conditions."""
        if not self.old or response.status_code == 304:
            return bool(self.old)
        headers = response.headers
        now = SavedFile(
            self.old.name, content_length(headers) or 0, headers.text("etag"), headers.text("last-modified")
        )
        return now == self.old and bool(now.etag or now.modified)

    def receive(self, response: Response, pieces: Iterator[bytes]) -> bool:
        if self._is_unchanged(response):
            return True
        first, asked = next(filter(None, pieces), b""), split_url(self.call.url).path
        if response.status_code != 206 and is_web_page(response, first):
            is_folder = split_url(response.url).path == asked + "/"
            if is_folder or not _names_a_file(asked):
                self.is_page = True
                return True
            if not HTML_EXTENSION.search(asked):
                raise page_for_file(response)
        return super().receive(response, chain([first], pieces))


class _FileFetcher(Fetcher):
    """Downloads a URL that may be a file's, and fetches any other as a page."""

    def __init__(self, site: SiteFiles, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.site = site

    def advance(self, transfer: Transfer) -> Outcome | None:
        url, path = transfer.first_url, split_url(transfer.first_url).path
        is_begun = transfer.call.is_download or transfer.history or transfer.attempt
        is_index = path.endswith("/") and "?" not in url
        if is_begun or is_index or self.needs_robots(url):
            return super().advance(transfer)
        download = self.site.start(linked_call(self.session, url, self.site.referrers.get(url_key(url))))
        limit = self.session.max_bytes
        outcome = FileRequest(download, None if isinstance(limit, DefaultLimit) else limit).advance(self)
        if download.is_page:
            return super().advance(transfer)
        if outcome.page:
            # A file keeps the URL that its link has, wherever that led.
            return Outcome(Result.READ, url, url, page=self.site.page_for(download, outcome.page.response))
        return outcome.failed(outcome.reason) if outcome.name == "login" and _names_a_file(path) else outcome


class SiteFiles:
    """Sets a crawler up. `save` then takes its records, and puts their files in place."""

    def __init__(self, crawler: Crawler, tree: FileTree) -> None:
        self.tree = tree
        self.referrers: dict[str, str] = {}  # the first page that links to each URL
        self.fetched: dict[str, dict[str, Any]] = {}  # the record of each file, until the crawl asks for it
        self.saved = self.unchanged = 0
        crawler.folder_of, crawler.make_fetcher = own_folder, partial(_FileFetcher, self)
        crawler.label = "files"
        add_rules(crawler, self.read, [_FILE_OR_FOLDER], [])

    def _hidden_path(self, url: str) -> Path:
        return self.tree.path / f".stdscrape-{self.tree.key(url)}"

    def start(self, call: Call) -> _Update:
        old = self.tree.find(call.url)
        is_intact = old and (self.tree.path / old.name).stat().st_size == old.size
        return _Update(call, self._hidden_path(call.url), old if is_intact else None)

    def page_for(self, download: _Update, response: Response) -> Page:
        """Return the page that stands for a file in the crawl. HTML is always read for its links."""
        url, headers = split_url(download.call.url), response.headers
        # A query says more than the path does, as in get.php?id=7. Then the server names the file.
        name = download.name if url.query else unescaped_name(url.path.rpartition("/")[2])
        self.fetched[url.address] = {
            "name": name if download.is_whole else None,
            "version": [headers.text("etag"), headers.text("last-modified")],
        }
        path = self.tree.path / download.old.name if download.old and not download.is_whole else download.path
        is_html = HTML_EXTENSION.search(url.path) and path.stat().st_size <= MAX_PAGE_BYTES
        page = Page(replace(response, url=url.address, content=path.read_bytes() if is_html else b""))
        page.media_type = "text/html" if is_html else "application/octet-stream"
        return page

    def read(self, page: Page) -> dict[str, Any]:
        file = self.fetched.pop(page.url, None)
        if page.is_html:
            urls = [url for _, url in linked_urls(page.document)]
            if file:  # a saved page needs its pictures, style sheets and scripts. An index does not.
                for part in page.document.select("img[src], script[src], link[rel~=stylesheet][href]"):
                    if url := page.resolve(part.get("src") or part.get("href", "")):
                        page.follow(url)
                        urls.append(url)
            for url in filter(is_web, urls):
                self.referrers.setdefault(url_key(url), page.url)
        return {"url": page.url, "file": file or {}}

    def save(self, records: Iterable[dict[str, Any]]) -> None:
        """Put each new file in place. This waits until the crawl has found that it is not an error page."""
        for record in records:
            url, file, hidden = record["url"], record["file"], self._hidden_path(record["url"])
            if file and file["name"] is not None and hidden.exists():
                self._keep(url, hidden, file["name"], *file["version"])
                self.saved += 1
            elif file:
                self.unchanged += 1

    def _keep(self, url: str, hidden: Path, wanted: str, etag: str, modified: str) -> None:
        name = self.tree.name_for(url, wanted)
        with writing(self.tree.path / name):
            size = hidden.stat().st_size
            if moment := http_date(modified):
                os.utime(hidden, (moment, moment))
            if not self.tree.find(url):
                self.tree.note(url, SavedFile(name))
            put_in_place(hidden, self.tree.path / name)
        self.tree.note(url, SavedFile(name, size, etag, modified))  # last, or an old file could pass for new


def _names_a_file(path: str) -> bool:
    return bool(extension_of(path)) and not SCRIPT_EXTENSION.search(path)
