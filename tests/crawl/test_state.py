"""A crawl's state over several passes, and the states that format 1 left behind."""

import re
import sqlite3
import threading
import zipfile
from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from test_whole_runs import (
    CRAWL,
    as_json,
    crawler_of,
    items,
    links,
    names,
    names_in,
    run,
    shop,
    spoil,
    whole_crawl,
)

import stdscrape as ss
from fixtures import states
from fixtures.server import Reply, redirect


def replayed(server):
    """The stored records, and whether they are a whole pass. The site must hear nothing of it."""
    server.requests.clear()
    crawler = crawler_of(server, state="s.db", replay=True)
    found = names(crawler)
    assert server.requests == []
    return found, crawler.report.whole


def test_a_finished_state_does_not_pass_for_todays_site(serve):
    server = serve(shop(3))
    assert whole_crawl(server, state="s.db") == items(range(3))
    server.routes.update({**shop(4), "/p/0": "<h1>New</h1>", "/p/1": Reply("Sold", 410)})
    assert whole_crawl(server, state="s.db") == [*items([2, 3]), "New"]
    assert replayed(server) == ([*items([2, 3]), "New"], True)


def test_the_last_whole_pass_is_kept_until_the_new_one_is_whole(serve):
    server = serve(shop(3))
    whole_crawl(server, state="s.db")
    server.routes.update({"/p/0": "<h1>New 0</h1>", "/p/1": Reply("Oops", 500), "/p/2": "<h1>New 2</h1>"})
    for _ in range(2):
        assert names(crawler_of(server, state="s.db")) == ["New 0", "New 2"]
        assert replayed(server) == (items(range(3)), True)
    server.routes["/p/1"] = "<h1>New 1</h1>"
    assert whole_crawl(server, state="s.db") == ["New 0", "New 1", "New 2"]
    assert server.targets == ["/robots.txt", "/p/1"]
    assert replayed(server) == (["New 0", "New 1", "New 2"], True)


def test_a_pass_that_the_caller_leaves_is_not_a_whole_one(serve):
    server = serve(shop())
    whole_crawl(server, state="s.db")
    crawler = crawler_of(server, state="s.db")
    older_threads = set(threading.enumerate())
    with closing(iter(crawler)) as records:
        next(records)
    for thread in set(threading.enumerate()) - older_threads:
        if thread.name == "stdscrape-fetch":
            thread.join()  # its request may not have reached the site yet
    assert not crawler.report.whole
    assert replayed(server) == (items(range(12)), True)
    assert whole_crawl(server, state="s.db") == items(range(12))


def test_a_pass_that_finds_the_site_gone_does_not_replace_the_last(serve):
    server = serve(shop(3))
    whole_crawl(server, state="s.db")
    server.routes.clear()
    assert names(crawler_of(server, state="s.db")) == []
    assert replayed(server) == (items(range(3)), True)
    server.routes.update(shop(3))
    assert whole_crawl(server, state="s.db") == items(range(3))


def test_replay_of_a_state_that_was_never_whole(serve):
    server = serve(shop(3))
    spoil(server, [1], Reply("Oops", 500))
    names(crawler_of(server, state="s.db"))
    assert replayed(server) == (items([0, 2]), False)


def test_replay_on_the_command_line(serve):
    server = serve(shop(3))
    command = ["crawl", server.url, *CRAWL, "--state", "s.db"]
    assert run(*command, "-o", "first.csv").code == 0
    server.requests.clear()
    assert run(*command, "--replay", "-o", "again.csv").code == 0
    assert (Path("again.csv").read_bytes(), server.requests) == (Path("first.csv").read_bytes(), [])
    assert run("crawl", server.url, *CRAWL, "--replay").code == 2


def test_a_raised_limit_goes_on_and_the_same_limit_starts_again(serve):
    server = serve(shop(5))

    def fetched(expected, **limit):
        server.requests.clear()
        assert whole_crawl(server, state="s.db", per_host=1, **limit) == expected
        return [target for target in server.targets if target != "/robots.txt"]

    assert fetched([], max_depth=0) == ["/"]
    assert fetched(items([0, 1]), max_pages=3) == ["/p/0", "/p/1"]
    assert fetched(items([0, 1]), max_pages=3) == ["/", "/p/0", "/p/1"]
    assert fetched(items(range(5))) == ["/p/2", "/p/3", "/p/4"]


def two_ways():
    """/far is 2 links from the start by way of /short, and 4 by the long way."""
    return {
        "/": links("/short", "/long"),
        "/short": links("/far"),
        "/long": links("/longer"),
        "/longer": links("/longest"),
        "/longest": links("/far", "/moved"),
        "/moved": redirect("/far", 301),
        "/far": "<h1>Far</h1>" + links("/beyond"),
        "/beyond": "<h1>Beyond</h1>" + links("/last"),
        "/last": "<h1>Last</h1>" + links("/out"),
        "/out": "<h1>Out</h1>",
        "/alias": redirect("/far", 301),
        "/for-now": redirect("/far", 302),
    }


@pytest.mark.parametrize("link", ["/far", "/moved", "/alias", "/for-now"])
@pytest.mark.parametrize(
    "failing_in_each_run",
    [["/short"], ["/short", "/far"], ["/short /far"], ["/short /far", "/far"], ["/short", "/beyond"]],
)
def test_a_page_that_failed_for_a_while_costs_no_depth(serve, link, failing_in_each_run):
    server, healthy = serve({}), {**two_ways(), "/short": links(link)}
    for failing in failing_in_each_run:
        server.routes.update({**healthy, **dict.fromkeys(failing.split(), Reply("Oops", 500))})
        crawler = crawler_of(server, state="s.db", max_depth=4)
        names(crawler)
        assert not crawler.report.whole
    server.routes.update(healthy)
    assert whole_crawl(server, state="s.db", max_depth=4) == ["Beyond", "Far", "Last"]


@pytest.mark.parametrize("name", ["s.db", "s.csv"])
def test_a_state_file_is_never_saved_over(serve, name):
    server = serve({**shop(1), "/api": as_json([{"a": 1}])})
    whole_crawl(server, state=name)
    before = Path(name).read_bytes()
    with pytest.raises(ss.ScrapeError, match="state"):
        ss.save([{"a": 1}], name)
    for words in ("links {}", "get {}/api", "get {}/api -f json", "text {}", "crawl {} --delay 0"):
        done = run(*words.format(server.url).split(), "-o", name)
        assert done.code != 0 and "state" in done.err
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


# Format 1. The stored items are named "Old", and the site now calls them "New".


def unpack(name):
    with zipfile.ZipFile(states.FOLDER / f"{name}.zip") as archive:
        archive.extractall()


def state_format():
    with closing(sqlite3.connect("state.db")) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def crawl_shop(server, *options):
    server.requests.clear()
    done = run(*states.crawl_words(server), *options)
    assert done.code == 0, done.err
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
        assert (run(*states.crawl_words(server), *options, "--replay").code, server.requests) == (1, [])
        assert sorted(names_in("out.partial.csv")) == editions(old=everything)
    assert crawl_shop(server, *options) == editions(new=everything)
    assert state_format() == 2


def test_a_finished_format_1_state_outlasts_a_bad_pass(serve):
    server = serve({**states.shop("New"), "/p/2": Reply("Oops", 500)})
    unpack("finished")
    assert run(*states.crawl_words(server)).code == 1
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
    assert done.code == 1 and "another crawl" in done.err
    assert crawl_shop(server) == editions(old=[1, 2], new=[3, 4, 5, 6])


def following_crawler(server, **options):
    """No rule matches a link as it is written, so only the handler follows any."""
    crawler = ss.Crawler(server.url, delay=0, session=ss.Session(retries=0), **options)

    @crawler.on("")
    def follow_all(page):
        for place in page.document.find_all("b"):
            page.follow(place.text, data=place.get("title"))
        return [{"name": one.text + (page.data or "")} for one in page.document.find_all("h1")]

    return crawler


@pytest.mark.parametrize("link", ["/far", "/moved", "/alias", "/for-now"])
@pytest.mark.parametrize("failing_in_each_run", [["/short"], ["/short", "/far"], ["/short", "/beyond"]])
def test_links_that_only_a_handler_follows_lose_no_depth_either(serve, link, failing_in_each_run):
    healthy = {
        path: re.sub('<a href="(.*?)">x</a>', r"<b>\1</b>", page) if isinstance(page, str) else page
        for path, page in {**two_ways(), "/short": links(link)}.items()
    }
    server = serve({})
    for failing in [*failing_in_each_run, "/nothing"]:
        server.routes.update({**healthy, failing: Reply("Oops", 500)})
        crawler = following_crawler(server, state="s.db", max_depth=4)
        found = names(crawler)
        assert crawler.report.whole == (failing == "/nothing")
    assert found == ["Beyond", "Far", "Last"]


def test_data_that_came_a_long_way_does_not_put_its_page_deeper(serve):
    pages = {"/": links("/item", "/far"), "/far": links("/farther"), "/farther": "<p>x", "/item": "<p>y"}
    server = serve({**pages, "/extra": "<h1>Extra</h1>"})
    crawler = ss.Crawler(server.url, delay=0, per_host=1, max_depth=2, state="s.db")
    crawler.on("/farther", lambda page: page.follow("/item", data="row"))
    crawler.on("/far")
    crawler.on("/item", lambda page: page.data and page.follow("/extra"))
    crawler.on("/extra", lambda page: {"name": "Extra"})
    server.routes["/far"] = [Reply("Oops", 500), pages["/far"]]
    assert names(crawler) == []
    assert names(crawler) == ["Extra"] and crawler.report.whole
