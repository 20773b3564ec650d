"""The states that formats 1 and 2 left behind. Their items are named "Old", and the site now calls them "New"."""

import sqlite3
import zipfile
from contextlib import closing
from datetime import date
from decimal import Decimal

import pytest
from commands import names_in, run
from sites import crawl, records_of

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
        database.execute("PRAGMA user_version = 4")
    with pytest.raises(ss.ScrapeError, match="newer stdscrape"):
        list(crawl(url, state="s.db"))


def unpack(name, format=1):
    with zipfile.ZipFile(states.FOLDER / f"format_{format}/{name}.zip") as archive:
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
    assert state_format() == 3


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
@pytest.mark.parametrize("format", [1, 2])
def test_an_unfinished_state_resumes(serve, format, name, options, old, new):
    server = serve(states.shop("New"))
    unpack(name, format)
    if format == 2 and name == "failures":
        old, new = old, [2, 4]  # it knew that /p/6 was gone
    if format == 2 and name == "killed_in_the_sitemaps":
        old, new = [], range(1, 8)  # it read the sitemaps first
    assert crawl_shop(server, *options) == editions(old, new)
    assert sorted(one.path for one in server.requests if "/p/" in one.path) == [f"/p/{n}" for n in new]
    assert state_format() == 3
    assert crawl_shop(server, *options, "--replay") == editions(old, new)
    assert crawl_shop(server, *options) == editions(new=range(1, 8 if options else 7))


@pytest.mark.parametrize("format", [1, 2])
def test_records_keep_their_types(serve, format):
    unpack("typed_records", format)
    session = ss.Session(proxies=serve({}).url)
    crawler = ss.Crawler(states.SHOP + "/", state="state.db", session=session, replay=True)
    crawler.on("/p/1", lambda page: None)
    assert records_of(crawler) == [{"day": date(2020, 2, 29), "price": Decimal("1.10"), "size": (2, 3)}]


def test_a_format_1_state_is_not_saved_over_or_taken_for_another_crawls(serve):
    server = serve(states.shop("New"))
    unpack("killed")
    with pytest.raises(ss.ScrapeError, match="state"):
        ss.save([{"a": 1}], "state.db")
    done = run(*states.crawl_words(server), "--field", "more=p")
    assert done.returncode == 1 and "another crawl" in done.err
    assert crawl_shop(server) == editions(old=[1, 2], new=[3, 4, 5, 6])


def test_a_finished_format_2_state_is_replayed_and_then_crawled_again(serve):
    server = serve(states.shop("New"))
    unpack("finished", 2)
    assert state_format() == 2
    assert (crawl_shop(server, "--replay"), server.requests) == (editions(old=range(1, 7)), [])
    assert crawl_shop(server) == editions(new=range(1, 7))


@pytest.mark.parametrize("name, old", [("data_not_yet_sent", "a"), ("data_for_a_page_that_was_read", "ab")])
def test_the_pending_data_of_a_format_2_state_is_delivered(serve, name, old):
    unpack(name, 2)
    found = list(states.orders_crawler(ss, serve(states.orders("New")).url))
    assert sorted((record["order"], record["name"]) for record in found) == [
        (order, f"{'Old' if order in old else 'New'} {item}") for order, item in zip("abcde", "12145")
    ]


def test_a_shorter_way_that_a_format_2_state_knows_is_taken(serve):
    unpack("a_shorter_way", 2)
    assert crawl_shop(serve(states.two_ways("New")), "--max-depth", "3") == ["New 1"]
