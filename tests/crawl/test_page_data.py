"""Data that a handler sends along with a link."""

from itertools import islice

import pytest
from sites import rows_linking_to

import stdscrape as ss
from fixtures.server import redirect

JOINED = ["a1.0", "b1.1", "b1.2", "b2.0", "c", "d1.3", "d2.1", "d2.2"]


def catalogue(serve):
    """/item/a is linked before any data is sent to it, and /item/b is read before its last data is."""
    return serve(
        {
            "/": rows_linking_to("/item/a", "/item/c", "/list/1"),
            "/list/1": rows_linking_to("/item/a", "/item/b", "/item/b", "/item/old")
            + "<a href=/list/2>on</a>",
            "/list/2": rows_linking_to("/item/b", "/item/old", "/item/older"),
            "/item/old": redirect("/item/d", 301),
            "/item/older": redirect("/item/d", 301),
            **{f"/item/{name}": f"<h1>{name}</h1>" for name in "abcd"},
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


def test_a_handler_is_called_for_each_data_and_not_also_without(serve):
    server = catalogue(serve)
    assert sorted(record["text"] for record in joining_crawler(server).whole_records()) == JOINED
    assert len(server.targets) == len(set(server.targets))


@pytest.mark.parametrize("taken", range(1, 9))
def test_data_survives_a_stop(serve, taken):
    server = catalogue(serve)
    records = iter(joining_crawler(server, state="s.db"))
    list(islice(records, taken))
    records.close()
    assert (
        sorted(record["text"] for record in joining_crawler(server, state="s.db").whole_records()) == JOINED
    )
