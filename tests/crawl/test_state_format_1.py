"""The states that format 1 left behind. Their items are named "Old", and the site now calls them "New"."""

import sqlite3
import zipfile
from contextlib import closing
from datetime import date
from decimal import Decimal

import pytest
from commands import names_in, run
from sites import crawl

import stdscrape as ss
from fixtures import states
from fixtures.server import Reply


def test_a_format_1_state_written_by_hand_opens(serve):
    """Written out by hand, so that a change to the format fails here."""
    url = serve({"/next": ""}).url
    with closing(sqlite3.connect("s.db")) as database:
        database.executescript(
            f"""PRAGMA application_id = {0x73637270}; PRAGMA user_version = 1;
            CREATE TABLE crawl (identity); INSERT INTO crawl VALUES ('[["{url}/"], [""], ""]');
            CREATE TABLE urls (url UNIQUE, depth, kind, via, outcome);
            INSERT INTO urls VALUES ('{url}/', 0, 'page', '', 'done'), ('{url}/next', 1, 'page', '', NULL);
            CREATE TABLE records (record);
            INSERT INTO records VALUES ('{{"day": {{"__stdscrape__": ["date", "2026-01-02"]}}}}');"""
        )
    assert list(crawl(url, state="s.db")) == [{"day": date(2026, 1, 2)}, {"path": "/next"}]
    with closing(sqlite3.connect("s.db")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(ss.ScrapeError, match="newer stdscrape"):
        list(crawl(url, state="s.db"))


def unpack(name):
    with zipfile.ZipFile(states.FOLDER / f"{name}.zip") as archive:
        archive.extractall()


def state_format():
    with closing(sqlite3.connect("state.db")) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def crawl_shop(server, *options):
    server.requests.clear()
    done = run(*states.crawl_words(server), *options)
    assert done.returncode == 0, done.err
    return sorted(names_in("out.csv"))


def editions(old=(), new=()):
    return [f"New {n}" for n in new] + [f"Old {n}" for n in old]


@pytest.mark.parametrize("name, options, size", [("finished", [], 6), ("sitemaps", ["--sitemaps"], 7)])
@pytest.mark.parametrize("replay_first", [True, False])
def test_a_finished_format_1_state_is_replayed_and_then_crawled_again(
    serve, name, options, size, replay_first
):
    server, everything = serve(states.shop("New")), range(1, size + 1)
    unpack(name)
    assert state_format() == 1
    if replay_first:
        # Format 1 stored its link that robots.txt forbids just as it did a page yet to fetch.
        assert (run(*states.crawl_words(server), *options, "--replay").returncode, server.requests) == (1, [])
        assert sorted(names_in("out.partial.csv")) == editions(old=everything)
    assert crawl_shop(server, *options) == editions(new=everything)
    assert state_format() == 2


def test_a_finished_format_1_state_outlasts_a_bad_pass(serve):
    server = serve({**states.shop("New"), "/p/2": Reply("Oops", 500)})
    unpack("finished")
    assert run(*states.crawl_words(server)).returncode == 1
    assert crawl_shop(server, "--replay") == editions(old=range(1, 7))


@pytest.mark.parametrize(
    "name, options, old, new",
    [
        ("killed", [], [1, 2], [3, 4, 5, 6]),
        ("killed_in_a_redirect", [], [1, 2, 3], [4, 5, 6]),
        ("failures", [], [1, 3, 5], [2, 4, 6]),
        ("sent_to_an_error", [], [1, 3, 4, 5, 6], [2]),
        ("limited", [], [1, 2], [3, 4, 5, 6]),
        ("killed_in_the_sitemaps", ["--sitemaps"], [1, 2, 3, 4, 5, 6], [7]),
    ],
)
def test_an_unfinished_format_1_state_resumes(serve, name, options, old, new):
    server = serve(states.shop("New"))
    unpack(name)
    assert crawl_shop(server, *options) == editions(old, new)
    assert sorted(one.path for one in server.requests if "/p/" in one.path) == [f"/p/{n}" for n in new]
    assert state_format() == 2
    assert crawl_shop(server, *options, "--replay") == editions(old, new)
    assert crawl_shop(server, *options) == editions(new=sorted(old + new))


def test_format_1_records_keep_their_types(serve):
    unpack("typed_records")
    session = ss.Session(proxies=serve({}).url)
    crawler = ss.Crawler(states.SHOP + "/", state="state.db", session=session, replay=True)
    crawler.on("/p/1", lambda page: None)
    assert list(crawler) == [{"day": date(2020, 2, 29), "price": Decimal("1.10"), "size": (2, 3)}]


def test_a_format_1_state_is_not_saved_over_or_taken_for_another_crawls(serve):
    server = serve(states.shop("New"))
    unpack("killed")
    with pytest.raises(ss.ScrapeError, match="state"):
        ss.save([{"a": 1}], "state.db")
    done = run(*states.crawl_words(server), "--field", "more=p")
    assert done.returncode == 1 and "another crawl" in done.err
    assert crawl_shop(server) == editions(old=[1, 2], new=[3, 4, 5, 6])
