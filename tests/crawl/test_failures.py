"""What makes a run not whole."""

import os
from pathlib import Path

import pytest
from commands import QUICK, names_in, run
from sites import CRAWL, LOGIN, crawler_of, items, links, names, reasons, records_of, shop, spoil

import stdscrape as ss
from fixtures.server import Raw, Reply, redirect

FAILURES = {
    "server error": Reply("Oops", 500),
    "forbidden": Reply("No", 403),
    "unauthorised": Reply("Who?", 401),
    "bounce to a login": redirect("/login"),
    "bounce to a login that leads back": lambda request: redirect(f"/login?next={request.path}"),
    "login in place of the page": LOGIN,
    "empty 202": Reply("", 202),
    "one empty-handed page": "<p>Try again later",
    "redirect loop": lambda request: redirect(request.path),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_crawl_cut_short_keeps_the_last_good_file(serve, failure):
    server = serve(shop())
    assert run("crawl", server.url, *CRAWL, "-o", "out.csv").returncode == 0
    before = Path("out.csv").read_bytes()
    assert sorted(names_in("out.csv")) == items(range(12)) and os.listdir() == ["out.csv"]
    spoil(server, range(4, 12), FAILURES[failure])
    assert run("crawl", server.url, *CRAWL, "-o", "out.csv").returncode == 1
    assert Path("out.csv").read_bytes() == before
    assert sorted(filter(None, names_in("out.partial.csv"))) == items(range(4))


@pytest.mark.parametrize("failure", FAILURES)
def test_failed_pages_stay_pending_in_the_state(serve, failure):
    server = serve(shop())
    command = ["crawl", server.url, *CRAWL, "--state", "s.db", "-o", "out.csv"]
    spoil(server, range(4, 12), FAILURES[failure])
    assert run(*command).returncode == 1
    server.routes.update(shop())
    server.requests.clear()
    assert run(*command).returncode == 0
    assert sorted(names_in("out.csv")) == items(range(12))
    assert {path for path in server.targets if path.startswith("/p/")} == {f"/p/{n}" for n in range(4, 12)}


@pytest.mark.parametrize("failure", [name for name in FAILURES if name != "one empty-handed page"])
def test_one_failed_page_is_enough(serve, failure):
    server = serve(shop())
    spoil(server, [7], FAILURES[failure])
    crawler = crawler_of(server)
    assert names(crawler) == items(n for n in range(12) if n != 7)
    assert (crawler.report.whole, len(crawler.report.failed)) == (False, 1)


@pytest.mark.parametrize("path", ["/login?return_to=shop", "/oauth2/authorize?client_id=1&redirect_uri=shop"])
def test_a_bounce_to_a_sign_on_host_is_a_failure(serve, path):
    server, sign_on = serve(shop()), serve({"*": LOGIN, "/robots.txt": ""})
    spoil(server, range(4, 12), redirect(sign_on.url + path))
    crawler = crawler_of(server)
    assert names(crawler) == items(range(4))
    assert not crawler.report.whole
    assert sorted(reasons(crawler.report.failed)) == sorted(f"/p/{n}" for n in range(4, 12))


def test_a_reply_that_breaks_off_is_a_failure(serve):
    server = serve(shop(3))
    spoil(server, [2], Raw([b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<h1>It"]))
    crawler = crawler_of(server)
    assert names(crawler) == items([0, 1])
    assert (crawler.report.whole, reasons(crawler.report.failed)) == (False, {"/p/2": "network"})


def test_the_built_in_depth_is_a_failure_and_the_users_own_is_not(serve):
    server = serve({"*": lambda request: links(int(request.path[1:]) + 1), "/robots.txt": ""})
    crawler = ss.Crawler(server.url + "/0", delay=0)
    assert records_of(crawler) == []
    assert (crawler.report.whole, crawler.report.done) == (False, 1001)
    crawler = ss.Crawler(server.url + "/0", delay=0, max_depth=3)
    assert list(crawler) == []
    assert (crawler.report.whole, crawler.report.done) == (True, 4)


@pytest.mark.parametrize("allowed, code, rows", [(0, 1, 12), (1, 1, 12), (2, 0, 10)])
def test_allow_failures_lets_so_many_pass(serve, allowed, code, rows):
    server = serve(shop())
    command = ["crawl", server.url, *CRAWL, "--allow-failures", allowed, "-o", "out.csv"]
    assert run(*command).returncode == 0
    spoil(server, [3, 8], Reply("Oops", 500))
    done = run(*command)
    assert (done.returncode, len(names_in("out.csv")), Path("out.partial.csv").exists()) == (
        code,
        rows,
        bool(code),
    )
    assert "/p/3" in done.err and "/p/8" in done.err


@pytest.mark.parametrize("failure", [name for name in FAILURES if name != "redirect loop"])
def test_several_sources_share_the_crawlers_failures(serve, failure):
    server = serve(shop(4))
    urls = [f"{server.url}/p/{n}" for n in range(4)]
    command = ["records", *urls, "h1", "name=.", *QUICK, "-o", "out.csv"]
    assert run(*command).returncode == 0
    spoil(server, [1, 2], FAILURES[failure])
    assert run(*command).returncode == 1
    assert (names_in("out.csv"), names_in("out.partial.csv")) == (items(range(4)), items([0, 3]))


@pytest.mark.parametrize(
    "page",
    [
        "<h1>Please log in</h1><a href=/login>Log in</a>",
        f"<nav>{'Kitchen Garden Toys ' * 200}</nav>{LOGIN}",
        "<header>Cart: 0 items</header><p>Something went wrong",
    ],
    ids=["link to the login", "login in a large template", "empty cart"],
)
def test_one_wall_in_place_of_many_pages(serve, page):
    server = serve(shop())
    spoil(server, range(4, 12), page)
    assert run("crawl", server.url, *CRAWL, "-o", "out.csv").returncode == 1


def test_a_start_page_that_is_a_notice_does_not_replace_the_file(serve):
    Path("out.csv").write_text("name\nkept\n")
    server = serve({"/": "<h1>Down for maintenance</h1>"})
    assert run("crawl", server.url, "--field", "name=h1", *QUICK, "-o", "out.csv").returncode == 1
    assert names_in("out.csv") == ["kept"]


def test_a_crawled_page_that_a_next_link_promised_and_that_is_blank(serve):
    server = serve({"/": "<li>Cup</li><a rel=next href=/2>Next</a>", "/2": ""})
    assert run("crawl", server.url, "--rows", "li", *QUICK).returncode == 1


def test_a_broken_page_and_a_shared_loop_are_failures_and_the_crawl_goes_on(serve):
    server = serve(
        {
            "/": links("/feed", "/a", "/b"),
            "/feed": Reply("<a>&</a>", type="text/xml"),
            "/a": redirect("/b"),
            "/b": redirect("/a"),
        }
    )
    crawler = ss.Crawler(server.url, delay=0, per_host=1)
    crawler.on("", lambda page: {"text": page.document.text})
    assert records_of(crawler) == [{"text": "xxx"}]
    assert reasons(crawler.report.failed) == {"/feed": "parse", "/a": "redirect", "/b": "redirect"}
