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
from .received import Destination, receiving, url_digest
from .request import Call
from .response import Response
from .wire import content_length

Progress = Callable[[int, "int | None"], object]
# The files with no extension that this process has made, and a digest of the URL of each.
_bare_names: dict[str, str] = {}


class Download:
    """Makes a call, and as many more as it takes to get the whole file to `path`."""

    destination: Destination  # while it runs

    def __init__(self, call: Call, path: FilePath, progress: Progress | bool) -> None:
        if os.path.isdir(path):
            raise ScrapeError(f"{os.fspath(path)} is a folder; name the file to save")
        self.call = call
        self.path = Path(path)
        self.name = ""  # what `name_for` gave for the last reply
        self.bar = ProgressBar() if progress is True and sys.stderr.isatty() else None
        self.progress = progress if callable(progress) else self.bar
        self.restarts = 0
        self.is_whole = self.may_continue = False
        self.closed_pipe: BrokenPipeError | None = None
        call.is_download, call.stream, call.before_request = True, self.receive, self.ask_for_the_rest
        call.headers["accept-encoding"] = "identity"  # a range counts the bytes as sent
        # Some servers call a .gz file "gzip-encoded". Under that name it should stay packed.
        call.decompress = lambda response: not self.name_for(response).endswith((".gz", ".tgz"))

    def name_for(self, response: Response) -> str:
        """Return the name that this reply is to be saved under."""
        return self.path.name

    def run(self, send: Callable[[Call], Response]) -> Path:
        with receiving(self.path, self.call.url) as self.destination:
            try:
                while not self.is_whole:
                    self._ask(send)
            finally:
                if self.bar:
                    self.bar.close()
        return self.path

    def _ask(self, send: Callable[[Call], Response]) -> None:
        """Make one call. A server may send only some of the range, and the next call then continues."""
        self.may_continue = False
        try:
            response = send(self.call)
        except HTTPError as error:
            response = error.response
            if response.status_code != 416 or not self.destination.resume_at:
                raise
            self._restart()  # the part is as long as the file, or longer
        if self.closed_pipe:
            raise self.closed_pipe
        if self._is_login_page(response):
            raise FetchError(
                f"{mask_url(self.call.url)}: it leads to a login page, {mask_url(response.url)}; log in first"
            )
        if not self.is_whole and not self.may_continue:
            raise FetchError(
                f"{mask_url(response.url)}: the reply ({response.status_code}) has no file; try again later"
            )

    def _is_login_page(self, response: Response) -> bool:
        """Whether we were redirected to a login. A PDF or a zip is the file, even from /auth/fetch."""
        may_be_page = re.match(r"(?i)$|text/plain|[^;]*(html|json)", response.headers.text("content-type"))
        return bool(may_be_page) and leads_to_login(self.call.url, response.url)

    def _restart(self) -> None:
        """Discard the bytes so far. Restarts are limited, as the file may change each time that we ask."""
        self.destination.identify("", None)
        self.may_continue = self.restarts <= self.call.retries
        self.restarts += 1

    def ask_for_the_rest(self) -> None:
        """Set the Range header. With If-Range, a server whose file has changed sends the whole new one."""
        start = self.destination.resume_at
        self.call.headers["range"] = f"bytes={start}-" if start else None
        self.call.headers["if-range"] = self.destination.validator if start else None

    def check(self, response: Response, start: bytes) -> None:
        """Raise if a reply that begins with these bytes is not the file that was meant."""
        refuse_wrong_content(self.name, response, start)

    def receive(self, response: Response, pieces: Iterator[bytes]) -> bool:
        """Write the body of a 2xx reply. Return False if the reply is not the file."""
        self.name = self.name_for(response)
        if self._is_login_page(response):
            return False
        first = next(filter(None, pieces), b"")
        if response.status_code == 202 and not first:  # "Accepted": the file is still being made
            return False
        destination, headers = self.destination, response.headers
        if response.status_code == 206:
            start, total = destination.resume_at, self._length_if_it_fits(response)
            if total is None:
                self._restart()
                return True
        else:
            self.check(response, first)
            start, total = 0, None if headers.text("content-encoding") else content_length(headers)
        if not start:
            destination.clear()
        destination.identify(destination.validator if start else validator_of(response), total)
        self._write(chain([first], pieces), total)
        self.may_continue = destination.resume_at > start
        self.is_whole = total in (None, destination.size)
        return True

    def _length_if_it_fits(self, response: Response) -> int | None:
        """Return the whole file's length, or None if this 206 reply does not continue the bytes so far."""
        have = self.destination
        span = re.fullmatch(r"bytes (\d{1,18})-\d+/(\d{1,18})", response.headers.text("content-range"))
        if not span or int(span[1]) != have.resume_at:
            return None
        # Some servers ignore If-Range, and a Last-Modified can outlive a change.
        is_same = validator_of(response) in ("", have.validator) and have.length in (None, int(span[2]))
        return int(span[2]) if is_same or not have.resume_at else None

    def _write(self, pieces: Iterator[bytes], total: int | None) -> None:
        for piece in pieces:
            try:
                self.destination.write(piece)
            except BrokenPipeError as error:  # raised later: here it would look like a dropped connection
                self.closed_pipe = error
                return
            if self.progress:
                self.progress(self.destination.size, total)


def refuse_folder_name(path: FilePath, url: str) -> None:
    """Raise if a second URL is saved under a name like "files", which was probably meant as a folder."""
    place, digest = os.path.abspath(path), url_digest(url)
    if not os.path.exists(place):
        if not os.path.splitext(place)[1]:
            _bare_names[place] = digest
    elif _bare_names.get(place, digest) != digest:
        raise ScrapeError(
            f"{os.fspath(path)} is a file, which holds the download of another URL; remove it, and for a "
            f"folder write {os.fspath(path) + '/'!r}"
        )


def validator_of(response: Response) -> str:
    """Return the value for If-Range, or "". A weak ETag does not guarantee the same bytes."""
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
