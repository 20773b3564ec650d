"""When a crawl asks a host again, and when it gives the host up."""

import threading

import pytest
from sites import crawl, crawler_of, gaps, items, links, names, paths, reasons, shop, spoil, whole_crawl

import stdscrape as ss
from fixtures.server import Reply
from stdscrape.runs.workers import Workers


def test_requests_are_a_delay_apart_which_is_a_second_by_default(serve):
    server = serve({"/": ""})
    crawler = ss.Crawler(server.url)
    assert crawler.delay == 1
    crawler.delay = 0.1
    list(crawler)
    assert gaps(server)[0] >= 0.1


def test_retry_after_pauses_the_whole_host(serve):
    server = serve(
        {"/": links("/a", "/b"), "/a": [Reply(status=429, headers={"Retry-After": "0.6"}), ""], "/b": ""}
    )
    assert paths(crawl(server.url, per_host=1)) == ["/", "/a", "/b"]
    assert gaps(server)[2] >= 0.6


def test_a_wait_past_the_limit_fails_the_host(serve):
    crawler = crawl(serve({"/robots.txt": "User-agent: *\nCrawl-delay: 86400"}).url)
    assert (paths(crawler), reasons(crawler.report.failed)) == ([], {"/": "wait"})


def test_a_slow_host_does_not_hold_up_another(serve):
    is_done = threading.Event()
    many = links(*(f"/{n}" for n in range(20)))
    slow = serve(
        {"/": many, "/robots.txt": "", "*": lambda request: "" if is_done.wait(20) else Reply(status=500)}
    )
    fast = serve({"/": many, "/19": lambda request: is_done.set() or "", "*": ""})
    assert len(paths(crawl([slow.url, fast.url]))) == 42


def test_a_wait_that_is_over_at_once_ends():
    """The scheduler asks for such a wait when a host is all but due."""
    waits = (Workers(1).next_finished(1e-6) for _ in range(2000))
    waiter = threading.Thread(target=list, args=[waits], daemon=True)
    waiter.start()
    waiter.join(60)
    assert not waiter.is_alive()


def test_back_off_lasts_across_a_hosts_urls(serve):
    server = serve(shop(2))
    spoil(server, [0], Reply("Slow down", 429, {"Retry-After": "0.6"}))
    assert names(crawler_of(server, per_host=1)) == items([1])
    refused, following = server.requests[-2:]
    assert following.path == "/p/1" and following.time - refused.time >= 0.55  # the back-off alone is 0.5


@pytest.mark.parametrize("allowed", [0, 5])
def test_a_host_that_refuses_page_after_page_is_given_up(serve, allowed):
    server = serve(shop(40))
    spoil(server, range(2, 40), Reply("No", 403))
    options = {"per_host": 1, "allow_failures": allowed, "state": "s.db"}
    crawler = crawler_of(server, **options)
    assert (names(crawler), crawler.report.whole) == (items([0, 1]), False)
    assert server.targets == ["/robots.txt", "/", *(f"/p/{n}" for n in range(12 + allowed))]
    server.routes.update(shop(40))
    assert whole_crawl(server, **options) == items(range(40))


def test_refusals_here_and_there_do_not_give_a_host_up(serve):
    server = serve(shop(40))
    spoil(server, range(0, 40, 2), Reply("No", 403))
    assert names(crawler_of(server, per_host=1)) == items(range(1, 40, 2))
