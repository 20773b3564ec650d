"""Where a download's bytes go, and what is known about those that have come so far.

For a file they are in `NAME.part`, and `NAME.part.id` has three lines that say what they are: a
digest of the URL, the file's version, and its whole length.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import FetchError, ScrapeError
from ..files import create_draft, is_device, locked, open_device, put_in_place, refuse_crawl_state, writing
from ..url.resolve import split_url


@contextmanager
def receiving(path: Path, url: str) -> Iterator[Received]:
    """A place for the bytes of `url`, which become `path` if all goes well."""
    if is_device(path):
        with closing(Received(path)) as received:
            yield received
            received.add(b"")  # a named pipe's reader waits even for an empty file
        return
    refuse_crawl_state(path)
    with locked(path):
        with closing(PartFile(path, url)) as part:
            yield part
        with writing(path):
            put_in_place(part.draft, part.target)
            part.label.unlink(missing_ok=True)


class Received:
    """Bytes sent straight into a device, from which they cannot be taken back."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.file: BinaryIO | None = None
        self.size = 0
        self.version = ""  # as If-Range names it
        self.length: int | None = None  # of the whole file

    @property
    def start(self) -> int:
        """Where to go on from. Without a version, nothing says that the rest would fit."""
        return self.size if self.version else 0

    def describe(self, version: str, length: int | None) -> None:
        self.version, self.length = version, length

    def clear(self) -> None:
        if self.size:
            raise FetchError(f"it was cut short and cannot be resumed, so {self.path} got only its start")

    def open(self) -> BinaryIO:
        return open_device(self.path)

    def add(self, piece: bytes) -> None:
        with writing(self.path):
            self.file = self.file or self.open()
            self.file.write(piece)
            self.file.flush()
        self.size += len(piece)

    def close(self) -> None:
        file, self.file = self.file, None
        if file:
            with writing(self.path):
                file.close()


class PartFile(Received):
    """Bytes kept beside the file that they are to replace, where a later run can find them."""

    def __init__(self, path: Path, url: str) -> None:
        super().__init__(path)
        self.target = os.path.realpath(path)  # a link stays a link
        self.draft = Path(self.target + ".part")
        self.label = Path(self.target + ".part.id")
        if self.draft.exists() and not self.label.exists():
            raise ScrapeError(f"{self.draft} is in the way, and is not a download of ours; move it")
        refuse_crawl_state(self.draft)
        refuse_crawl_state(self.label)
        self.url_digest = url_digest(url)
        with suppress(OSError, ValueError):  # no part, or a damaged label: start afresh
            digest, version, length = self.label.read_text("latin-1").split("\n")
            if digest == self.url_digest:
                self.size, self.length = self.draft.stat().st_size, int(length) if length else None
                self.version = version

    def describe(self, version: str, length: int | None) -> None:
        super().describe(version, length)
        with writing(self.path):
            self.label.write_text(f"{self.url_digest}\n{version}\n{length or ''}", "latin-1")

    def clear(self) -> None:
        self.close()
        self.describe("", None)  # no version until the old bytes are gone
        with writing(self.path):
            self.draft.unlink(missing_ok=True)
            create_draft(self.draft, self.target)
        self.size = 0

    def open(self) -> BinaryIO:
        return open(self.draft, "ab")


def url_digest(url: str) -> str:
    """What is written in place of a URL, which may hold a secret."""
    return hashlib.sha256(split_url(url).address.encode()).hexdigest()
