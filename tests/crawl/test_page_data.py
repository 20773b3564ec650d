"""The data and the handler that `Page.follow` sends along with a link."""

from itertools import islice

import pytest
from sites import links, records_of, rows_linking_to

import stdscrape as ss
from fixtures.server import Reply, redirect

JOINED = ["a1.0", "b1.1", "b1.2", "b2.0", "c", "d1.3", "d2.1", "d2.2", "e2.3"]


def catalogue(serve):
    """/item/b is read before its last data is sent, and /item/a links to /item/e before that has any."""
    return serve(
        {
            "/": links("/item/c", "/list/1"),
            "/list/1": rows_linking_to("/item/a", "/item/b", "/item/b", "/item/old")
            + "</li><a href=/list/>on</a>",
            "/list/": "<a href=/list/2>on</a>",
            "/list/2": rows_linking_to("/item/b", "/item/old", "/item/older", "/item/e"),
            "/item/old": redirect("/item/d", 301),
            "/item/older": redirect("/item/d", 301),
            **{f"/item/{name}": f"<h1>{name}</h1>" + links("/item/e") * (name == "a") for name in "abcde"},
        }
    )


def joining_crawler(server, **options):
    crawler = ss.Crawler(server.url, delay=0, per_host=1, **options)

    @crawler.on("/list/")
    def rows(page):
        for number, link in enumerate(page.document.select("li a")):
            page.follow(link["href"], data={"row": f"{page.url[-1]}.{number}"})

    @crawler.on("/item/")
    def item(page):
        yield {"text": page.document.find("h1").text + (page.data or {"row": ""})["row"]}

    return crawler


def texts(records):
    return sorted(record["text"] for record in records)


def test_a_handler_is_called_for_each_data_and_not_also_without(serve):
    server = catalogue(serve)
    assert texts(joining_crawler(server)) == JOINED
    assert [server.targets.count(f"/item/{name}") for name in "abce"] == [1, 2, 1, 1]


@pytest.mark.parametrize("taken", range(1, 9))
def test_data_survives_a_stop(serve, taken):
    server = catalogue(serve)
    records = iter(joining_crawler(server, state="s.db"))
    list(islice(records, taken))
    records.close()
    assert texts(joining_crawler(server, state="s.db").whole_records()) == JOINED


def heading(page):
    return {"text": f"{page.document.find('h1').text} {page.data}"}


def send_to_heading(page):
    for number, link in enumerate(page.document.select("li a")):
        page.follow(link["href"], number, heading)


class Orders:
    def list(self, page):
        [
            page.follow(link["href"], number, self.item)
            for number, link in enumerate(page.document.select("li a"))
        ]

    def item(self, page):
        return heading(page)


def in_a_closure():
    def item(page):
        return heading(page)

    def orders(page):
        for number, link in enumerate(page.document.select("li a")):
            page.follow(link["href"], number, item)

    return orders


@pytest.mark.parametrize("make_handler", [lambda: send_to_heading, lambda: Orders().list, in_a_closure])
def test_a_handler_given_to_follow_needs_no_rule_and_is_found_again_after_a_stop(serve, make_handler):
    server = serve(
        {"/": rows_linking_to("/a", "/b", "/a"), "/a": "<h1>A</h1>", "/b": [Reply("", 403), "<h1>B</h1>"]}
    )
    for expected in (["A 0", "A 2"], ["A 0", "A 2", "B 1"]):
        crawler = ss.Crawler(server.url, delay=0, state="s.db")
        crawler.on("/$", make_handler())
        assert texts(records_of(crawler)) == expected
    assert (server.targets.count("/"), server.targets.count("/a")) == (1, 1)


def test_a_handler_that_has_no_name_works_but_cannot_be_stored(serve):
    server = serve({"/": rows_linking_to("/a", "/a"), "/a": "<h1>A</h1>"})

    def orders(page):
        for row in page.document.select("li b"):
            page.follow("/a", handler=lambda page, row=row.text: {"text": row})

    crawler = ss.Crawler(server.url, delay=0)
    crawler.on("/$", orders)
    assert texts(crawler) == ["row0", "row1"]
    crawler.state = "s.db"
    with pytest.raises(ss.ScrapeError, match="define it with def"):
        list(crawler)


@pytest.mark.parametrize("link_is_late", [False, True])
def test_a_page_that_both_a_rule_and_follow_reach_goes_to_both_handlers(serve, link_is_late):
    pages = {
        "/": links("/more") if link_is_late else links("/a"),
        "/more": links("/last"),
        "/last": links("/a"),
    }
    server = serve({**pages, "/a": "<h1>A</h1>"})
    crawler = ss.Crawler(server.url, delay=0, per_host=1)
    crawler.on("/$", lambda page: page.follow("/a", "sent", heading))
    crawler.on("/a$", lambda page: {"text": "by rule"})
    crawler.on("")
    assert texts(crawler) == ["A sent", "by rule"]
    assert server.targets.count("/a") == 1 + link_is_late


def test_data_that_changes_round_a_cycle_does_not_go_on_for_ever(serve):
    server = serve({"/": links("/b"), "/b": links("/c"), "/c": links("/")})
    crawler = ss.Crawler(server.url, delay=0)

    @crawler.on("")
    def count_steps(page):
        page.follow(page.document.find("a")["href"], (page.data or 0) + 1)
        yield {"text": f"{page.url[-1]}{page.data}"}

    assert texts(crawler) == ["/3", "/None", "b1", "c2"]


def test_data_that_is_passed_along_a_pager_reaches_each_page_once(serve):
    pager = links(*(f"/list/{n}" for n in range(5)))
    server = serve(
        {"/": "<p>Start", "*": lambda request: f"<h1>{request.path[-1]}</h1>{pager}", "/robots.txt": ""}
    )

    def listing(page):
        for link in page.document.find_all("a"):
            page.follow(link["href"], page.data, listing)
        return heading(page)

    crawler = ss.Crawler(server.url, delay=0)
    crawler.on("/$", lambda page: page.follow("/list/0", "tea", listing))
    assert texts(crawler) == [f"{n} tea" for n in range(5)]


def test_a_handler_that_trips_on_an_error_page_fails_that_page_only(serve):
    server = serve({"/": links("/p/1", "/p/2"), "/p/1": "<h1>Back soon</h1>", "/p/2": "<h1>Cup</h1><b>4</b>"})
    crawler = ss.Crawler(server.url, delay=0)
    crawler.on("/p/", lambda page: {"text": page.document.find("b").text})
    assert (texts(records_of(crawler)), list(crawler.report.failed)) == (["4"], [server.url + "/p/1"])


def test_an_error_page_is_noticed_when_a_page_is_read_again_for_late_data(serve):
    item = ["<h1>Cup</h1>", "<h1>Service unavailable</h1>"]
    server = serve({"/": links("/item", "/more"), "/more": links("/last"), "/last": "<p>End", "/item": item})
    crawler = ss.Crawler(server.url, delay=0, per_host=1)
    crawler.on("/last", lambda page: page.follow("/item", "late"))
    crawler.on("/item", heading)
    crawler.on("")
    assert (texts(records_of(crawler)), crawler.report.whole) == (["Cup None"], False)
