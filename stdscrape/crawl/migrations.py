"""Bring the state files of earlier releases up to today's format."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..runs.scope import url_key, www_forms

if TYPE_CHECKING:
    import sqlite3

# The numbers are those of frontier.RuleCall: 2 is MADE, 0 NOT_ASKED and 1 DUE.
_RULE_CALL = "CASE WHEN outcome IN ('done', 'empty') THEN 2 WHEN outcome LIKE 'nofollow%' THEN 0 ELSE 1 END"
_FROM_FORMAT_1 = (
    "INSERT INTO crawl SELECT identity, NULL FROM old_crawl",
    "INSERT INTO records SELECT record, 1, 0 FROM old_records ORDER BY rowid",
    # It had a row for each sitemap too, and for each step of a redirect that had failed.
    f"INSERT INTO urls SELECT url, depth, outcome, NULL, {_RULE_CALL} FROM old_urls"
    " WHERE kind = 'page' AND outcome IS NOT 'restarted' ORDER BY rowid",
    "UPDATE crawl SET is_finished = 0 WHERE EXISTS (SELECT 1 FROM old_urls WHERE kind != 'page' AND outcome IS NULL)",
)
_FROM_FORMAT_2 = (
    "INSERT INTO crawl SELECT * FROM old_crawl",
    "INSERT INTO records SELECT * FROM old_records ORDER BY rowid",
    f"INSERT INTO urls SELECT url, depth, outcome, source, {_RULE_CALL} FROM old_urls"
    " WHERE url NOT LIKE '%#nearer' ORDER BY rowid",
    # An "empty" page gave no record, and had yet to be judged unless the pass was finished.
    "UPDATE urls SET outcome = 'done' WHERE outcome = 'empty' AND (SELECT is_finished FROM crawl)",
    "UPDATE urls SET outcome = NULL, rule_call = 1 WHERE outcome = 'empty'",
    # Format 2 called a callback a parcel. One labelled "SENDER URL" only noted a followed link.
    "INSERT INTO callbacks SELECT label, url, depth, substr(label, 1, max(instr(label, ' ') - 1, 0)), label,"
    " nullif(data, 'null'), NULL FROM old_parcels ORDER BY rowid",
)


def migrate(database: sqlite3.Connection, version: int, schema: Iterable[str]) -> None:
    """Convert a file of format 1 or 2. The caller has begun a transaction, so a kill changes nothing."""
    run = database.execute
    tables = ["crawl", "urls", "records"] if version == 1 else ["crawl", "urls", "records", "parcels"]
    for table in tables:
        run(f"ALTER TABLE {table} RENAME TO old_{table}")
    for statement in (*schema, *(_FROM_FORMAT_1 if version == 1 else _FROM_FORMAT_2)):
        run(statement)
    if version == 1:
        _restart_redirects(database)
    else:
        _apply_shorter_paths(database)
    for table in tables:
        run(f"DROP TABLE old_{table}")


def _restart_redirects(database: sqlite3.Connection) -> None:
    """A redirect that was under way on one site starts again from its first URL, whose rule it has."""
    query = "SELECT url, via FROM old_urls WHERE kind = 'page' AND outcome IS NULL AND via != ''"
    for url, via in database.execute(query).fetchall():
        first = via.split()[0]
        if www_forms(first) == www_forms(url):
            database.execute("DELETE FROM urls WHERE url = ?", [url])
            database.execute("UPDATE urls SET outcome = NULL WHERE url = ?", [first])


def _apply_shorter_paths(database: sqlite3.Connection) -> None:
    """A row for URL#nearer gave a page's new depth. Its links may not have been followed from there yet."""
    rows = database.execute("SELECT url, depth FROM old_urls WHERE url LIKE '%#nearer'")
    depths = {url_key(url): depth for url, depth in rows}
    for url, depth in database.execute("SELECT url, depth FROM urls").fetchall():
        if (nearer := depths.get(url_key(url), depth)) < depth:
            database.execute("UPDATE urls SET depth = ?, outcome = NULL WHERE url = ?", [nearer, url])
