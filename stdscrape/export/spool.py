"""Keep batches of records in a temporary file, so that a long stream of them takes little memory."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Callable, Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from ..files import writing

_READ_BACK: dict[str, Callable[[str], Any]] = {
    "Decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
}


class Spool:
    """Each batch is a line of JSON. A value that JSON lacks is an object such as {MARK: ["date", "2026-05-01"]}."""

    def __init__(self, folder: str | None) -> None:
        self.name = folder or "a temporary file"
        self.mark = os.urandom(8).hex()  # which no page can guess
        with writing(self.name):
            self.file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (see close)

    def add(self, batch: list[dict[str, Any]]) -> None:
        line = json.dumps(batch, check_circular=False, default=self._tagged)
        with writing(self.name):
            self.file.write(line.encode() + b"\n")
            self.file.flush()

    def __iter__(self) -> Iterator[list[dict[str, Any]]]:
        self.file.seek(0)
        for line in self.file:
            yield json.loads(line, object_hook=self._restored if self.mark.encode() in line else None)

    def _tagged(self, value: object) -> dict[str, list[str]]:
        return {self.mark: [type(value).__name__, str(value)]}

    def _restored(self, value: dict[str, Any]) -> Any:
        if self.mark not in value:
            return value
        kind, text = value[self.mark]
        return _READ_BACK[kind](text)

    def close(self) -> None:
        with writing(self.name):  # after a full disk, it tries once more to write
            self.file.close()
