"""Where a download's bytes go, and what is known about those that have come so far.

For a file they are in `NAME.part`, and `NAME.part.id` has three lines that say what they are: a
digest of the URL, the file's validator (its ETag or Last-Modified), and its whole length.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..encoding.digest import text_digest
from ..errors import FetchError, ScrapeError
from ..files import create_draft, is_device, locked, open_device, put_in_place, refuse_crawl_state, writing
from ..url.resolve import split_url


@contextmanager
def receiving(path: Path, url: str) -> Iterator[Destination]:
    """Open a place for the bytes of `url`, which become `path` if all goes well."""
    if is_device(path):
        with closing(Destination(path)) as device:
            yield device
            device.write(b"")  # a named pipe's reader waits even for an empty file
        return
    refuse_crawl_state(path)
    with locked(path):
        with closing(PartFile(path, url)) as part:
            yield part
        with writing(path):
            put_in_place(part.draft, part.target)
            part.id_file.unlink(missing_ok=True)


class Destination:
    """Writes a download straight into a device or a pipe. For a file, `PartFile` extends it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.file: BinaryIO | None = None
        self.size = 0
        self.validator = ""  # as If-Range names it
        self.length: int | None = None  # of the whole file

    @property
    def resume_at(self) -> int:
        """The offset to ask for. Without a validator, the rest might be from another version of the file."""
        return self.size if self.validator else 0

    def identify(self, validator: str, length: int | None) -> None:
        self.validator, self.length = validator, length

    def clear(self) -> None:
        if self.size:
            raise FetchError(
                f"the download was cut short and cannot be resumed, so {self.path} got only its start"
            )

    def open(self) -> BinaryIO:
        return open_device(self.path)

    def write(self, piece: bytes) -> None:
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


class PartFile(Destination):
    """Keeps the bytes beside the file that they are to replace, where a later run can find them."""

    def __init__(self, path: Path, url: str) -> None:
        super().__init__(path)
        self.target = os.path.realpath(path)  # a link stays a link
        self.draft = Path(self.target + ".part")
        self.id_file = Path(self.target + ".part.id")
        if self.draft.exists() and not self.id_file.exists():
            raise ScrapeError(f"{self.draft} is in the way, and stdscrape did not write it; move it")
        refuse_crawl_state(self.draft)
        refuse_crawl_state(self.id_file)
        self.url_digest = url_digest(url)
        with suppress(OSError, ValueError):  # no part, or a damaged .id file: start afresh
            digest, validator, length = self.id_file.read_text("latin-1").split("\n")
            if digest == self.url_digest:
                self.size, self.length = self.draft.stat().st_size, int(length) if length else None
                self.validator = validator

    def identify(self, validator: str, length: int | None) -> None:
        super().identify(validator, length)
        with writing(self.path):
            self.id_file.write_text(f"{self.url_digest}\n{validator}\n{length or ''}", "latin-1")

    def clear(self) -> None:
        self.close()
        self.identify("", None)  # no validator until the old bytes are gone
        with writing(self.path):
            self.draft.unlink(missing_ok=True)
            create_draft(self.draft, self.target)
        self.size = 0

    def open(self) -> BinaryIO:
        return open(self.draft, "ab")


def url_digest(url: str) -> str:
    """Hash a URL, so that it can be stored although it may hold a secret."""
    return text_digest(split_url(url).address)
