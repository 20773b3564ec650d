"""A crawl's progress in SQLite, so that it survives being killed.

A page's records, its links and its done mark are written in one transaction: after a kill they
are all there or none is, and only the pages in flight are fetched again.

A pass is one crawl of the site, which may take several runs. The records of the last whole pass
are kept until the next is whole.

Format 3 (`PRAGMA user_version`) has the tables in _SCHEMA. A record is JSON, in which a value
that JSON lacks is `{"__stdscrape__": [type, value]}`. Pickle would run code from the file.

A secret in a start URL is stored as a placeholder wherever it appears. A run that resumes is given the
same URL, and so can put the secret back.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime, time as time_of_day
from decimal import Decimal
from typing import Any

from ..encoding.digest import text_digest
from ..errors import ScrapeError, require
from ..files import STATE_APPLICATION_ID, FilePath, writing
from ..runs.scope import url_key
from ..url.masking import escaped_forms, pattern_for_secrets, secret_pairs
from ..values.names import fields_of
from .callbacks import Callback, handler_name
from .frontier import FAILED, PENDING, CrawlRequest, RuleCall
from .migrations import migrate
from .rules import Handler

STATE_FORMAT = 3
_SCHEMA = (
    # `is_finished` is NULL in a file from format 1, which did not say.
    "CREATE TABLE crawl (identity TEXT NOT NULL, is_finished INTEGER)",
    # The present pass's CrawlRequests. `outcome` is NULL while one is pending.
    "CREATE TABLE urls (url TEXT NOT NULL UNIQUE, depth INTEGER NOT NULL, outcome TEXT,"
    " source TEXT, rule_call INTEGER NOT NULL)",
    # Its Callbacks. `handler` is a function's name. `data` is JSON, and is NULL once the call has been made.
    "CREATE TABLE callbacks (label TEXT NOT NULL UNIQUE, url TEXT NOT NULL, depth INTEGER NOT NULL,"
    " sender TEXT NOT NULL, origin TEXT NOT NULL, data TEXT, handler TEXT)",
    "CREATE TABLE records (record TEXT NOT NULL, in_present_pass INTEGER NOT NULL, in_whole_pass INTEGER NOT NULL)",
    f"PRAGMA application_id = {STATE_APPLICATION_ID}",
    f"PRAGMA user_version = {STATE_FORMAT}",
)
_TEXT_COLUMNS = {
    "crawl": ["identity"],
    "urls": ["url", "outcome", "source"],
    "callbacks": ["label", "url", "sender", "origin", "data"],
    "records": ["record"],
}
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
    """An open state file. It belongs to the one crawl that has these start URLs, patterns and label."""

    def __init__(self, path: FilePath, start: list[str], patterns: list[str], label: str) -> None:
        require("sqlite3", "state=")
        import sqlite3

        self.path = os.fspath(path)
        pairs = [pair for url in start for pair in secret_pairs(url)]
        self.secret_pattern = pattern_for_secrets(pairs)
        self.secrets = {_placeholder(form): form for _, value in pairs for form in escaped_forms(value)}
        with writing(path), suppress(FileExistsError):  # records may be private
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        with self._clear_errors():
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
        with self._clear_errors():
            run("PRAGMA locking_mode = EXCLUSIVE")  # held until we close, or are killed
            run("PRAGMA secure_delete = FAST")
        with self._transaction():
            if not run("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _SCHEMA:
                    run(statement)
                run("INSERT INTO crawl VALUES (?, 0)", [self._hide(json.dumps(identity))])
            elif run("PRAGMA application_id").fetchone()[0] != STATE_APPLICATION_ID:
                raise ScrapeError(f"{self.path} is a database, but not a crawl's state; name another file")
            elif run("PRAGMA user_version").fetchone()[0] > STATE_FORMAT:
                raise ScrapeError(f"{self.path} is from a newer stdscrape; upgrade to resume it")
            stored = run("SELECT identity FROM crawl").fetchone()[0]
            start, *rest = json.loads(self._reveal(stored))
            if [sorted(map(url_key, start)), *rest] != identity:
                raise ScrapeError(
                    f"{self.path} belongs to another crawl, with other start URLs, rules or "
                    "fields; name another file, or delete it to start afresh"
                )
            if (version := run("PRAGMA user_version").fetchone()[0]) < STATE_FORMAT:
                migrate(self.database, version, _SCHEMA)
            if self._hide(stored) != stored:  # earlier releases stored secrets as they were
                self.database.create_function("hide", 1, self._hide)
                for table, columns in _TEXT_COLUMNS.items():
                    run(f"UPDATE {table} SET " + ", ".join(f"{name} = hide({name})" for name in columns))
            self.is_finished: int | None = run("SELECT is_finished FROM crawl").fetchone()[0]
            self.has_whole_pass = bool(run("SELECT 1 FROM records WHERE in_whole_pass").fetchone())
        with self._clear_errors():
            run("PRAGMA journal_mode = WAL")
            run("PRAGMA synchronous = NORMAL")  # a power cut may undo the last pages, but whole

    def close(self) -> None:
        self.database.close()

    def _hide(self, value: Any) -> Any:
        if self.secret_pattern and isinstance(value, str):
            return self.secret_pattern.sub(lambda secret: _placeholder(secret[0]), value)
        return value

    def _reveal(self, value: Any) -> Any:
        if self.secrets and isinstance(value, str):
            return re.sub("<secret [0-9a-f]{8}>", lambda found: self.secrets.get(found[0], found[0]), value)
        return value

    def _select(self, query: str) -> Iterator[list[Any]]:
        with self._clear_errors():
            for row in self.database.execute(query + " ORDER BY rowid"):
                yield list(map(self._reveal, row))

    def requests(self) -> list[CrawlRequest]:
        requests = []
        query = "SELECT url, depth, outcome, source, rule_call FROM urls"
        for url, depth, outcome, source, rule_call in self._select(query):
            request = CrawlRequest(url, depth, source)
            request.status, request.rule_call = outcome or PENDING, RuleCall(rule_call)
            requests.append(request)
        return requests

    def callbacks(self, named: dict[str, Handler]) -> Iterator[tuple[Callback, bool]]:
        """Each callback, with whether it is pending. `named` has the handlers by their names."""
        for *row, text, name in self._select("SELECT * FROM callbacks"):
            if text and name and name not in named:
                raise ScrapeError(
                    f"{self.path} has pages waiting for a handler called {name}, which this program does not "
                    "have; put it back, or delete the file to start afresh"
                )
            yield Callback(*row)._replace(data=_restore(text or "null"), handler=named.get(name)), bool(text)

    def records(self, *, of_whole_pass: bool) -> Iterator[Any]:
        column = "in_whole_pass" if of_whole_pass else "in_present_pass"
        for (text,) in self._select(f"SELECT record FROM records WHERE {column}"):
            yield _restore(text)

    def commit(
        self,
        changed: list[CrawlRequest],
        sent: list[tuple[Callback, bool]],
        made: list[Callback],
        records: list[Any],
    ) -> list[Any]:
        """Store all of these or none. Returns the records as a resumed run will give them."""
        if not (changed or sent or made or records):
            return []
        texts = [json.dumps(_tagged(record)) for record in records]
        urls, callbacks = [], []
        for request in changed:
            outcome = None if request.status in (PENDING, FAILED) else request.status
            urls.append((request.url, request.depth, outcome, request.source, int(request.rule_call)))
        for callback, is_pending in sent:
            data = json.dumps(_tagged(callback.data)) if is_pending else None
            callbacks.append((*callback[:5], data, callback.handler and handler_name(callback.handler)))

        def run(statement: str, rows: list[Any]) -> None:
            self.database.executemany(statement, (list(map(self._hide, row)) for row in rows))

        with self._transaction():
            if self.is_finished != 0:
                self._set_finished(False)
            run(
                "INSERT OR REPLACE INTO urls (url, depth, outcome, source, rule_call) VALUES (?,?,?,?,?)",
                urls,
            )
            run("INSERT INTO callbacks VALUES (?, ?, ?, ?, ?, ?, ?)", callbacks)
            run("UPDATE callbacks SET data = NULL WHERE label = ?", [(one.label,) for one in made])
            run("INSERT INTO records VALUES (?, 1, 0)", [(text,) for text in texts])
        return list(map(_restore, texts))

    def finish_pass(self) -> None:
        """Mark the present pass as whole. It replaces the last whole pass, unless it has no records."""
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
            self.database.execute("DELETE FROM callbacks")
            self._set_finished(False)

    def _set_finished(self, is_finished: bool) -> None:
        self.is_finished = is_finished
        self.database.execute("UPDATE crawl SET is_finished = ?", [is_finished])

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._clear_errors(), self.database:  # which commits, or rolls back
            self.database.execute("BEGIN EXCLUSIVE")
            yield

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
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


def _placeholder(secret: str) -> str:
    return f"<secret {text_digest(secret)[:8]}>"


def _tagged(value: Any) -> Any:
    """Convert a value to what JSON can hold, tagging the types that JSON lacks."""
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
