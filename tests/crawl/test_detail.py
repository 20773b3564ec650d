"""A list joined with its detail pages, in a command and in a crawl; and who links to a dead page."""

from itertools import islice

import pytest

import stdscrape as ss
from fixtures.server import Reply, redirect


def links(*urls):
    return "".join(
        f"<li><b>row{n}</b>" + (f" <a href={url}>more</a>" if url else "") for n, url in enumerate(urls)
    )


def detail(cli, server, *more):
    return cli(
        "records", server.url, "li", "n=b", "--detail", "a@href", "--field", "v=i", "--delay", "0", *more
    )


def test_each_row_keeps_its_place_and_each_page_is_fetched_once(serve, cli):
    rows = links("/a", None, "/gone", "/a#top", "/old", "#")
    server = serve({"/": rows, "/a": "<i>A</i>", "/old": redirect("/a", 301)})
    done = detail(cli, server)
    assert done.out.split() == ["n,v", "row0,A", "row1,", "row2,", "row3,A", "row4,A", "row5,"]
    assert done.returncode == 0 and server.targets.count("/a") == 1
    assert f"linked from {server.url}" in done.err


@pytest.mark.parametrize("bad", [Reply("", 403), "<p>We are down for maintenance.</p>"])
def test_a_failed_page_makes_the_run_not_whole(serve, cli, bad):
    done = detail(cli, serve({"/": links("/a", "/bad"), "/a": "<i>A</i>", "/bad": bad}))
    assert done.out.split() == ["n,v", "row0,A", "row1,"] and done.returncode == 1


def test_a_selector_alone_means_its_link(serve, cli):
    assert "row0,A" in detail(cli, serve({"/": links("/a"), "/a": "<i>A</i>"}), "--detail", "a").out


@pytest.mark.parametrize(
    "words", [[], ["li"], ["li", "link=a@href"], ["li", "link=[a@href]"], ["li", "link=a"]]
)
def test_the_name_of_a_column_means_its_field(serve, cli, words):
    names = ["Teapot", "Kettle", "Strainer", "Saucer"]
    rows = "".join(f"<li><h3><a href=/{name}>Blue {name}</a></h3><p>Made by hand.</p>" for name in names)
    server = serve({"/": f"<ul>{rows}</ul>", **{f"/{name}": f"<i>{name}</i>" for name in names}})
    done = cli("records", server.url, *words, "--detail", "link", "--field", "v=i", "--delay", "0")
    assert [line.rpartition(",")[2] for line in done.out.splitlines()] == ["v", *names]


def test_credentials_stay_on_the_site(serve, cli):
    other = serve({"/b": "<i>B</i>"})
    server = serve({"/": links("/a", other.url + "/b"), "/a": "<i>A</i>"})
    assert "row1,B" in detail(cli, server, "--auth", "me:secret").out
    assert server.requests[-1].headers["Authorization"]
    assert not any(request.headers["Authorization"] for request in other.requests)


def shop(serve):
    """/item/a is linked before any data is sent to it, and /item/b is read before its last data is."""
    return serve(
        {
            "/": links("/item/a", "/item/c", "/list/1"),
            "/list/1": links("/item/a", "/item/b", "/item/b", "/item/old") + "<a href=/list/2>on</a>",
            "/list/2": links("/item/b", "/item/old", "/item/older"),
            "/item/old": redirect("/item/d", 301),
            "/item/older": redirect("/item/d", 301),
            **{f"/item/{name}": f"<h1>{name}</h1>" for name in "abcd"},
        }
    )


def crawler_of(server, **options):
    crawler = ss.Crawler(server.url, delay=0, per_host=1, **options)

    @crawler.on("/list/")
    def rows(page):
        for number, link in enumerate(page.document.select("li a")):
            page.follow(link["href"], data={"row": f"{page.url[-1]}.{number}"})

    @crawler.on("/item/")
    def item(page):
        yield {"text": page.document.find("h1").text + (page.data or {"row": ""})["row"]}

    return crawler


JOINED = ["a1.0", "b1.1", "b1.2", "b2.0", "c", "d1.3", "d2.1", "d2.2"]


def test_a_handler_is_called_for_each_data_and_not_also_without(serve):
    server = shop(serve)
    assert sorted(record["text"] for record in crawler_of(server).whole_records()) == JOINED
    assert len(server.targets) == len(set(server.targets))


@pytest.mark.parametrize("taken", range(1, 9))
def test_data_survives_a_stop(serve, taken):
    server = shop(serve)
    records = iter(crawler_of(server, state="s.db"))
    list(islice(records, taken))
    records.close()
    assert sorted(record["text"] for record in crawler_of(server, state="s.db").whole_records()) == JOINED


def test_the_report_names_who_links_to_a_dead_page_after_a_resume_too(serve, cli):
    server = serve({"/": links("/a"), "/a": links("/gone", "/bad"), "/bad": Reply("", 403)})
    for _ in range(2):
        lines = cli("crawl", server.url, "--delay", "0", "--state", "s.db").err.splitlines()
        assert sum(line.endswith(f"(linked from {server.url}/a)") for line in lines) == 2
    assert server.targets.count("/a") == 1
