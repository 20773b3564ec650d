"""Keep what a run may need again in a temporary file, so that memory does not grow with it."""

from __future__ import annotations

import os
from typing import IO, Any

from ..files import writing
from ..runs.scope import url_key


class Shelf:
    """A value for each URL. Whatever is taken from it is a copy."""

    def __init__(self) -> None:
        self.file: IO[bytes] | None = None
        self.places: dict[str, int] = {}

    def __contains__(self, url: str) -> bool:
        return url_key(url) in self.places

    def put(self, urls: list[str], value: object) -> None:
        import pickle
        import tempfile

        with writing("a temporary file"):
            self.file = self.file or tempfile.TemporaryFile()  # noqa: SIM115
            self.places.update(dict.fromkeys(map(url_key, urls), self.file.seek(0, os.SEEK_END)))
            pickle.dump(value, self.file)
            self.file.flush()

    def get(self, url: str) -> Any:
        import pickle

        assert self.file
        self.file.seek(self.places[url_key(url)])
        return pickle.load(self.file)  # safe, as the file has no name and only we wrote to it

    def close(self) -> None:
        if self.file:
            self.file.close()
