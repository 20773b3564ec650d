"""Save a large file: in constant memory, resumed if it was cut off, and named only when whole.

https://www.rfc-editor.org/rfc/rfc9110#name-range-requests
"""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from ..errors import FetchError, HTTPError, ScrapeError
from ..files import FilePath
from ..url.login import leads_to_login
from ..url.masking import mask_url
from .file_types import refuse_wrong_content
from .received import Received, receiving, url_digest
from .request import Call
from .response import Response
from .wire import content_length

Progress = Callable[[int, "int | None"], object]
_bare_names: dict[
    str, str
] = {}  # the files with no extension that were made, and a digest of the URL of each


class Download:
    """Makes a call, and as many more as it takes to get the whole file to `path`."""

    received: Received  # while it runs

    def __init__(self, call: Call, path: FilePath, progress: Progress | bool) -> None:
        if os.path.isdir(path):
            raise ScrapeError(f"{os.fspath(path)} is a folder; name the file to save")
        self.call = call
        self.path = Path(path)
        self.bar = ProgressBar() if progress is True and sys.stderr.isatty() else None
        self.progress = progress if callable(progress) else self.bar
        self.restarts = 0
        self.is_whole = self.may_go_on = False
        self.closed_pipe: BrokenPipeError | None = None
        call.is_download, call.stream, call.before_hop = True, self.receive, self.ask_for_the_rest
        call.headers["accept-encoding"] = "identity"  # a range counts the bytes as sent
        # Some servers call a .gz file "gzip-encoded". Under that name it should stay packed.
        call.decompress = self.path.suffix not in (".gz", ".tgz")

    def run(self, send: Callable[[Call], Response]) -> Path:
        with receiving(self.path, self.call.url) as self.received:
            try:
                while not self.is_whole:
                    self._ask(send)
            finally:
                if self.bar:
                    self.bar.close()
        return self.path

    def _ask(self, send: Callable[[Call], Response]) -> None:
        """One call. A server may give only some of what is asked for; the next call then goes on."""
        self.may_go_on = False
        try:
            response = send(self.call)
        except HTTPError as error:
            response = error.response
            if response.status_code != 416 or not self.received.start:
                raise
            self._start_afresh()  # the part is as long as the file, or longer
        if self.closed_pipe:
            raise self.closed_pipe
        if self._is_login_page(response):
            raise FetchError(
                f"{mask_url(self.call.url)}: it leads to a login, {mask_url(response.url)}, and "
                "not to the file; log in first"
            )
        if not self.is_whole and not self.may_go_on:
            raise FetchError(
                f"{mask_url(response.url)}: status {response.status_code} brought no file; try again later"
            )

    def _is_login_page(self, response: Response) -> bool:
        """A PDF or a zip is the file, even from an address like /auth/fetch."""
        may_be_page = re.match(r"(?i)$|text/plain|[^;]*(html|json)", response.headers.text("content-type"))
        return bool(may_be_page) and leads_to_login(self.call.url, response.url)

    def _start_afresh(self) -> None:
        """Give up the bytes so far. Not for ever: the file may change each time that we ask."""
        self.received.describe("", None)
        self.may_go_on = self.restarts <= self.call.retries
        self.restarts += 1

    def ask_for_the_rest(self) -> None:
        """With If-Range, a server whose file has changed sends the whole new one."""
        start = self.received.start
        self.call.headers["range"] = f"bytes={start}-" if start else None
        self.call.headers["if-range"] = self.received.version if start else None

    def check(self, response: Response, start: bytes) -> None:
        """Raise if a reply that begins with these bytes is not the file that was meant."""
        refuse_wrong_content(self.path.name, response, start)

    def receive(self, response: Response, pieces: Iterator[bytes]) -> bool:
        if self._is_login_page(response):
            return False
        first = next(filter(None, pieces), b"")
        if response.status_code == 202 and not first:  # "Accepted": the file is still being made
            return False
        if response.status_code != 206:
            self.check(response, first)
        pieces = chain([first], pieces)
        headers, received = response.headers, self.received
        start, version = 0, version_of(response)
        total = None if headers.text("content-encoding") else content_length(headers)
        if response.status_code == 206:
            span = re.fullmatch(r"bytes (\d{1,18})-\d+/(\d{1,18})", headers.text("content-range"))
            start, total = received.start, int(span[2]) if span else None
            # Some servers ignore If-Range, and a Last-Modified can outlive a change.
            is_same = version in ("", received.version) and received.length in (None, total)
            if not span or int(span[1]) != start or (start and not is_same):
                self._start_afresh()
                return True
        if not start:
            received.clear()
        received.describe(received.version if start else version, total)
        for piece in pieces:
            try:
                received.add(piece)
            except BrokenPipeError as error:  # kept for later: here it would pass for a dropped connection
                self.closed_pipe = error
                break
            if self.progress:
                self.progress(received.size, total)
        self.may_go_on = received.start > start
        self.is_whole = total in (None, received.size)
        return True


def refuse_folder_name(path: FilePath, url: str) -> None:
    """A program that saves one URL after another as "files" meant a folder, and would keep only the last."""
    place, digest = os.path.abspath(path), url_digest(url)
    if not os.path.exists(place):
        if not os.path.splitext(place)[1]:
            _bare_names[place] = digest
    elif _bare_names.get(place, digest) != digest:
        raise ScrapeError(
            f"{os.fspath(path)} is a file, which holds the download of another URL; remove it, and for a "
            f"folder write {os.fspath(path) + '/'!r}"
        )


def version_of(response: Response) -> str:
    """What If-Range can name this file by. A weak ETag does not promise the same bytes."""
    if response.headers.text("content-encoding") not in ("", "identity"):
        return ""
    etag = response.headers.text("etag")
    return etag if etag and not etag.startswith("W/") else response.headers.text("last-modified")


class ProgressBar:
    """One line on the terminal, redrawn at most ten times a second."""

    def __init__(self) -> None:
        self.drawn_at = 0.0

    def __call__(self, done: int, total: int | None) -> None:
        if done == total or time.monotonic() - self.drawn_at > 0.1:
            self.drawn_at = time.monotonic()
            bar = f"[{'#' * (30 * done // total):30}] {done / total:4.0%} " if total else ""
            sys.stderr.write(f"\r{bar}{done / 1e6:,.1f} MB")
            sys.stderr.flush()

    def close(self) -> None:
        if self.drawn_at:
            sys.stderr.write("\n")
