"""A crawl's progress in SQLite, so that it survives being killed.

A page's records, its links and its done mark are written in one transaction: after a kill they
are all there or none is, and only the pages in flight are fetched again.

A pass is one crawl of the site, which may take several runs. The records of the last whole pass
are kept until the next is whole.

Format 2 (`PRAGMA user_version`) has the tables in _SCHEMA. A record is JSON, in which a value
that JSON lacks is `{"__stdscrape__": [type, value]}`. Pickle would run code from the file.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, time as time_of_day
from decimal import Decimal
from typing import Any

from ..errors import ScrapeError, require
from ..files import STATE_APPLICATION_ID, FilePath, writing
from ..runs.scope import url_key, www_forms
from ..values.names import fields_of
from .frontier import Mark
from .page_data import Parcel

STATE_FORMAT = 2
_SCHEMA = (
    # `is_finished` is NULL in a file from format 1, which did not say.
    "CREATE TABLE crawl (identity TEXT NOT NULL, is_finished INTEGER)",
    # The present pass's Marks.
    "CREATE TABLE urls (url TEXT NOT NULL UNIQUE, depth INTEGER NOT NULL, outcome TEXT, fingerprint TEXT, source TEXT)",
    # Its Parcels. `data` is JSON, and is NULL once the records that came of it are stored.
    "CREATE TABLE parcels (label TEXT NOT NULL UNIQUE, url TEXT NOT NULL, depth INTEGER NOT NULL, data TEXT)",
    "CREATE TABLE records (record TEXT NOT NULL, in_present_pass INTEGER NOT NULL, in_whole_pass INTEGER NOT NULL)",
    f"PRAGMA application_id = {STATE_APPLICATION_ID}",
    f"PRAGMA user_version = {STATE_FORMAT}",
)
_FROM_FORMAT_1 = (
    *(f"ALTER TABLE {table} RENAME TO old_{table}" for table in ("crawl", "urls", "records")),
    *_SCHEMA,
    "INSERT INTO crawl SELECT identity, NULL FROM old_crawl",
    "INSERT INTO records SELECT record, 1, 0 FROM old_records ORDER BY rowid",
    # Format 1 had a row for each sitemap too, and for each step of a redirect that had failed.
    "INSERT INTO urls (url, depth, outcome) SELECT url, depth, outcome FROM old_urls"
    " WHERE kind = 'page' AND outcome IS NOT 'restarted' ORDER BY rowid",
    "UPDATE crawl SET is_finished = 0 WHERE EXISTS (SELECT 1 FROM old_urls WHERE kind != 'page' AND outcome IS NULL)",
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
    """The file is for one crawl: these start URLs, patterns and label."""

    def __init__(self, path: FilePath, start: list[str], patterns: list[str], label: str) -> None:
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
            self._open([sorted(map(url_key, start)), patterns, label])
        except BaseException:
            self.close()
            raise

    def _open(self, identity: list[Any]) -> None:
        run = self.database.execute
        with self._explaining():
            run("PRAGMA locking_mode = EXCLUSIVE")  # held until we close, or are killed
        with self._transaction():
            if not run("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _SCHEMA:
                    run(statement)
                run("INSERT INTO crawl VALUES (?, 0)", [json.dumps(identity)])
            elif run("PRAGMA application_id").fetchone()[0] != STATE_APPLICATION_ID:
                raise ScrapeError(f"{self.path} is a database, but not a crawl's state; name another file")
            elif run("PRAGMA user_version").fetchone()[0] > STATE_FORMAT:
                raise ScrapeError(f"{self.path} is from a newer stdscrape; upgrade to resume it")
            start, *rest = json.loads(run("SELECT identity FROM crawl").fetchone()[0])
            if [sorted(map(url_key, start)), *rest] != identity:
                raise ScrapeError(
                    f"{self.path} belongs to another crawl, with other start URLs, rules or "
                    "fields; name another file, or delete it to start afresh"
                )
            if run("PRAGMA user_version").fetchone()[0] == 1:
                self._migrate()
            self.is_finished: int | None = run("SELECT is_finished FROM crawl").fetchone()[0]
            self.has_whole_pass = bool(run("SELECT 1 FROM records WHERE in_whole_pass").fetchone())
        with self._explaining():
            run("PRAGMA journal_mode = WAL")
            run("PRAGMA synchronous = NORMAL")  # a power cut may undo the last pages, but whole

    def _migrate(self) -> None:
        run = self.database.execute
        for statement in _FROM_FORMAT_1:
            run(statement)
        # A redirect that was under way on one site starts again from its first URL, whose rule it has.
        query = "SELECT url, via FROM old_urls WHERE kind = 'page' AND outcome IS NULL AND via != ''"
        for url, via in run(query).fetchall():
            first = via.split()[0]
            if www_forms(first) == www_forms(url):
                run("DELETE FROM urls WHERE url = ?", [url])
                run("UPDATE urls SET outcome = NULL WHERE url = ?", [first])
        for table in ("crawl", "urls", "records"):
            run(f"DROP TABLE old_{table}")

    def close(self) -> None:
        self.database.close()

    def marks(self) -> Iterator[Mark]:
        with self._explaining():
            for row in self.database.execute(
                "SELECT url, depth, outcome, fingerprint, source FROM urls ORDER BY rowid"
            ):
                yield Mark(*row)

    def parcels(self) -> Iterator[Parcel]:
        with self._explaining():
            for label, url, depth, text in self.database.execute("SELECT * FROM parcels ORDER BY rowid"):
                yield Parcel(label, url, depth, _restore(text or "null"))

    def records(self, *, of_whole_pass: bool) -> Iterator[Any]:
        column = "in_whole_pass" if of_whole_pass else "in_present_pass"
        with self._explaining():
            for (text,) in self.database.execute(f"SELECT record FROM records WHERE {column} ORDER BY rowid"):
                yield _restore(text)

    def commit(self, marks: list[Mark], records: list[Any], parcels: list[Parcel]) -> list[Any]:
        """Store marks, records and new parcels. Returns the records as a resumed run will."""
        texts = [json.dumps(_tagged(record)) for record in records]
        with self._transaction():
            if self.is_finished != 0:
                self._set_finished(False)
            self.database.executemany(
                "INSERT OR REPLACE INTO urls VALUES (?, ?, ?, ?, ?)", [mark[:5] for mark in marks]
            )
            for parcel in parcels:
                text = json.dumps(_tagged(parcel.data))
                self.database.execute("INSERT INTO parcels VALUES (?, ?, ?, ?)", [*parcel[:3], text])
            for label in (label for mark in marks for label in mark.delivered):
                self.database.execute("UPDATE parcels SET data = NULL WHERE label = ?", [label])
            self.database.executemany("INSERT INTO records VALUES (?, 1, 0)", [(text,) for text in texts])
        return list(map(_restore, texts))

    def finish_pass(self) -> None:
        """The present pass is whole. With no records, it does not take the last one's place."""
        run = self.database.execute
        with self._transaction():
            if run("SELECT 1 FROM records WHERE in_present_pass").fetchone():
                run("DELETE FROM records WHERE NOT in_present_pass")
                run("UPDATE records SET in_whole_pass = 1")
            self._set_finished(True)

    def begin_pass(self) -> None:
        """Start again from nothing, after a pass that had no more to do."""
        self.finish_pass()
        with self._transaction():
            self.database.execute("UPDATE records SET in_present_pass = 0")
            self.database.execute("DELETE FROM urls")
            self.database.execute("DELETE FROM parcels")
            self._set_finished(False)

    def _set_finished(self, is_finished: bool) -> None:
        self.is_finished = is_finished
        self.database.execute("UPDATE crawl SET is_finished = ?", [is_finished])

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
    if (fields := fields_of(value)) is not None:
        if _TAG not in fields and all(isinstance(key, str) for key in fields):
            return {key: _tagged(inner) for key, inner in fields.items()}
        return {_TAG: ["dict", [[_tagged(key), _tagged(inner)] for key, inner in fields.items()]]}
    kind = type(value).__name__.lower()
    if kind not in _RESTORERS:
        raise ScrapeError(
            f"a record or a link's data holds a {type(value).__name__}, which state= cannot store; "
            "yield plain data, such as an element's .text"
        )
    if isinstance(value, (tuple, set)):
        return {_TAG: [kind, list(map(_tagged, value))]}
    return {_TAG: [kind, value.hex() if isinstance(value, bytes) else str(value)]}


def _restore(text: str) -> Any:
    def untagged(holder: dict[str, Any]) -> Any:
        return _RESTORERS[holder[_TAG][0]](holder[_TAG][1]) if _TAG in holder else holder

    return json.loads(text, object_hook=untagged if _TAG in text else None)
