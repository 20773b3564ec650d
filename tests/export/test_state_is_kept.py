"""Nothing is saved or downloaded over a crawl's state."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from commands import python, run, sql
from sites import as_json, crawler_of, items, shop, spoil, whole_crawl

import stdscrape as ss
from fixtures.server import Reply


@pytest.mark.parametrize("format", ["csv", "xlsx", "sqlite"])
@pytest.mark.parametrize("name", ["s.db", "s.csv", "é 100%?#" if os.name != "nt" else "é 100%#"])
def test_a_crawl_state_is_never_saved_over(serve, name, format):
    list(ss.Crawler(serve({"/": "x"}).url, state=name, delay=0))
    before = Path(name).read_bytes()
    for path in (name, name + "-wal", name + "-journal"):
        with pytest.raises(ss.ScrapeError, match="state"):
            ss.save([{"a": 2}], path, format=format)
    assert (Path(name).read_bytes(), os.listdir()) == (before, [name])


def open_state(path):
    """A database marked and held as a running crawl's state is."""
    database = sqlite3.connect(path, isolation_level=None)
    database.executescript(
        "PRAGMA locking_mode = EXCLUSIVE; PRAGMA application_id = 0x73637270; PRAGMA journal_mode = WAL;"
        "CREATE TABLE records (record); INSERT INTO records VALUES ('kept')"
    )
    return database


def test_a_state_in_use_is_refused_and_keeps_its_lock():
    with closing(open_state("s.db")):
        for path in ("s.db", "s.db-wal"):
            with pytest.raises(ss.ScrapeError, match="state"):
                ss.save([{"a": 2}], path, format="csv")
        other = python("import sqlite3; sqlite3.connect('s.db', timeout=0).execute('DELETE FROM records')")
        assert b"locked" in other.stderr
    assert sql("SELECT * FROM records", "s.db") == [("kept",)]


@pytest.mark.skipif(os.name == "nt", reason="copies a file that is locked")
@pytest.mark.parametrize("setup", ["pass", "sys.modules['sqlite3'] = None"])
def test_a_killed_state_is_refused_and_left_as_it_is(setup):
    with closing(open_state("live")) as database:
        database.execute("PRAGMA wal_checkpoint")
        # Killed in a checkpoint: the header counts a page that is only in the log so far.
        left = {"s": Path("live").read_bytes()[:-4096], "s-wal": Path("live-wal").read_bytes()}
    for name, content in left.items():
        Path(name).write_bytes(content)
    for name in left:
        done = python(
            f"import sys; {setup}; import stdscrape as ss; ss.save([dict(a=1)], {name!r}, format='csv')"
        )
        assert b"crawl's state" in done.stderr
    assert {name: Path(name).read_bytes() for name in os.listdir() if name != "live"} == left


@pytest.mark.parametrize("name", ["s.db", "s.csv"])
def test_a_state_file_is_never_saved_over(serve, name):
    server = serve({**shop(1), "/api": as_json([{"a": 1}])})
    whole_crawl(server, state=name)
    before = Path(name).read_bytes()
    with pytest.raises(ss.ScrapeError, match="state"):
        ss.save([{"a": 1}], name)
    for words in ("links {}", "get {}/api", "get {}/api -f json", "text {}", "crawl {} --delay 0"):
        done = run(*words.format(server.url).split(), "-o", name)
        assert done.returncode != 0 and "state" in done.err
    assert Path(name).read_bytes() == before


def test_a_crawl_is_not_saved_over_its_own_new_state(serve):
    server = serve(shop(3))
    with pytest.raises(ss.ScrapeError):
        ss.save(crawler_of(server, state="s.db"), "s.db")
    assert whole_crawl(server, state="s.db") == items(range(3))


def test_a_partial_file_is_not_saved_over_a_state(serve):
    server = serve(shop(3))
    spoil(server, [1], Reply("Oops", 500))
    with pytest.raises(ss.ScrapeError):
        ss.save(crawler_of(server, state="out.partial.db"), "out.db")
    server.routes.update(shop(3))
    assert whole_crawl(server, state="out.partial.db") == items(range(3))


def test_a_download_never_replaces_a_crawl_state(serve):
    server = serve({"/": "x"})
    list(ss.Crawler(server.url, state="s", delay=0))
    before = Path("s").read_bytes()
    with ss.Session() as session, pytest.raises(ss.ScrapeError, match="state"):
        session.download(server.url, "s")
    assert (Path("s").read_bytes(), os.listdir()) == (before, ["s"])
