"""A page counts from the shortest way to it, however late that is found."""

import re

import pytest
from sites import crawler_of, links, names, whole_crawl

import stdscrape as ss
from fixtures.server import Reply, redirect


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


def following_crawler(server, **options):
    """Its handler follows the addresses in <b>, which are no links that a rule could match."""
    crawler = ss.Crawler(server.url, delay=0, session=ss.Session(retries=0), **options)

    @crawler.on("")
    def follow_all(page):
        for place in page.document.find_all("b"):
            page.follow(place.text)
        return [{"name": one.text} for one in page.document.find_all("h1")]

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
    pages = {"/": links("/item", "/far"), "/farther": "<p>x", "/item": "<p>y", "/extra": "<p>z"}
    server = serve({**pages, "/far": [Reply("Oops", 500), links("/farther")]})
    crawler = ss.Crawler(server.url, delay=0, per_host=1, max_depth=2, state="s.db")
    crawler.on("/farther", lambda page: page.follow("/item", data="row"))
    crawler.on("/far")
    crawler.on("/item", lambda page: page.data and page.follow("/extra"))
    crawler.on("/extra", lambda page: {"name": "Extra"})
    assert names(crawler) == []
    assert names(crawler) == ["Extra"] and crawler.report.whole
