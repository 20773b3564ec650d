"""A crawl's progress in SQLite, so that it survives being killed.

A page's records, its links and its done mark are written in one transaction: after a kill they
are all there or none is, and only the pages in flight are fetched again.

Format 1 (`PRAGMA user_version`) has the tables in _SCHEMA. A record is JSON, in which a value
that JSON lacks is `{"__stdscrape__": [type, value]}`. Pickle would run code from the file.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, time as time_of_day
from decimal import Decimal
from typing import Any

from ..errors import ScrapeError, require
from ..files import FilePath, writing
from .frontier import Job

STATE_FORMAT = 1
_APPLICATION_ID = 0x73637270  # "scrp"
_SCHEMA = (
    "CREATE TABLE crawl (identity TEXT NOT NULL)",
    # `outcome` is NULL until the URL is settled: "done", "redirected", "restarted", or why it was skipped.
    "CREATE TABLE urls (url TEXT NOT NULL UNIQUE, depth INTEGER NOT NULL, kind TEXT NOT NULL,"
    " via TEXT NOT NULL, outcome TEXT)",
    "CREATE TABLE records (record TEXT NOT NULL)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {STATE_FORMAT}",
)
_TAG = "__stdscrape__"
_RESTORERS: dict[str, Any] = {
    "datetime": datetime.fromisoformat,
    "date": date.fromisoformat,
    "time": time_of_day.fromisoformat,
    "decimal": Decimal,
    "bytes": bytes.fromhex,
    "tuple": tuple,
    "set": set,
    "dict": dict,
}


class State:
    def __init__(self, path: FilePath, identity: str) -> None:
        require("sqlite3", "state=")
        import sqlite3

        self.path = os.fspath(path)
        with writing(path), suppress(FileExistsError):  # records may be private
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        with self._explaining():
            self.database = sqlite3.connect(
                os.path.abspath(path), timeout=0, isolation_level=None, check_same_thread=False
            )
        try:
            self._open(identity)
        except BaseException:
            self.close()
            raise

    def _open(self, identity: str) -> None:
        run = self.database.execute
        with self._explaining():
            run("PRAGMA locking_mode = EXCLUSIVE")  # held until we close, or are killed
        with self._transaction():
            if not run("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _SCHEMA:
                    run(statement)
                run("INSERT INTO crawl VALUES (?)", [identity])
            elif run("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise ScrapeError(f"{self.path} is a database, but not a crawl's state; name another file")
            elif run("PRAGMA user_version").fetchone()[0] > STATE_FORMAT:
                raise ScrapeError(f"{self.path} is from a newer stdscrape; upgrade to resume it")
            elif run("SELECT identity FROM crawl").fetchone()[0] != identity:
                raise ScrapeError(
                    f"{self.path} belongs to another crawl, with other start URLs, rules or "
                    "fields; name another file, or delete it to start afresh"
                )
        with self._explaining():
            run("PRAGMA journal_mode = WAL")
            run("PRAGMA synchronous = NORMAL")  # a power cut may undo the last pages, but whole

    def close(self) -> None:
        self.database.close()

    def jobs(self) -> Iterator[tuple[Job, str | None]]:
        with self._explaining():
            query = "SELECT url, depth, kind, via, outcome FROM urls ORDER BY rowid"
            for url, depth, kind, via, outcome in self.database.execute(query):
                yield Job(url, depth, sys.intern(kind), tuple(via.split())), outcome

    def records(self) -> Iterator[Any]:
        with self._explaining():
            for (text,) in self.database.execute("SELECT record FROM records ORDER BY rowid"):
                yield _restore(text)

    def commit(self, jobs: Iterable[tuple[Job, str | None]], records: list[Any]) -> list[Any]:
        """Store jobs with their outcomes, and records. Returns those as a resumed run will."""
        texts = [json.dumps(_tagged(record)) for record in records]
        rows = [(job.url, job.depth, job.kind, " ".join(job.via), outcome) for job, outcome in jobs]
        with self._transaction():
            self.database.executemany("INSERT OR REPLACE INTO urls VALUES (?, ?, ?, ?, ?)", rows)
            self.database.executemany("INSERT INTO records VALUES (?)", [(text,) for text in texts])
        return list(map(_restore, texts))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explaining(), self.database:  # which commits, or rolls back
            self.database.execute("BEGIN EXCLUSIVE")
            yield

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        import sqlite3

        try:
            yield
        except sqlite3.Error as error:
            if "locked" in str(error):
                raise ScrapeError(f"{self.path} is in use by another crawl; wait for it to end") from None
            if "not a database" in str(error):
                raise ScrapeError(f"{self.path} is not a crawl's state file; name another file") from None
            raise ScrapeError(
                f"cannot use {self.path}: {error}; what it holds is safe, so check the disk and run again"
            ) from error


def _tagged(value: Any) -> Any:
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, list):
        return list(map(_tagged, value))
    if names := getattr(value, "__dataclass_fields__", None) or getattr(value, "_fields", None):
        value = {name: getattr(value, name) for name in names}
    if isinstance(value, dict):
        if _TAG not in value and all(isinstance(key, str) for key in value):
            return {key: _tagged(one) for key, one in value.items()}
        return {_TAG: ["dict", [[_tagged(key), _tagged(one)] for key, one in value.items()]]}
    kind = type(value).__name__.lower()
    if kind not in _RESTORERS:
        raise ScrapeError(
            f"a record holds a {type(value).__name__}, which state= cannot store; "
            "yield plain data, such as an element's .text"
        )
    if isinstance(value, (tuple, set)):
        return {_TAG: [kind, list(map(_tagged, value))]}
    return {_TAG: [kind, value.hex() if isinstance(value, bytes) else str(value)]}


def _restore(text: str) -> Any:
    def untagged(holder: dict[str, Any]) -> Any:
        return _RESTORERS[holder[_TAG][0]](holder[_TAG][1]) if _TAG in holder else holder

    return json.loads(text, object_hook=untagged if _TAG in text else None)
