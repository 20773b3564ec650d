"""A list joined with its detail pages, and who links to a dead page."""

import pytest
from apps import serving
from commands import run
from sites import rows_linking_to

from fixtures.server import Reply, redirect


def detail(server, *more):
    return run(
        "records", server.url, "li", "n=b", "--detail", "a@href", "--field", "v=i", "--delay", "0", *more
    )


def test_each_row_keeps_its_place_and_each_page_is_fetched_once(serve):
    rows = rows_linking_to("/a", None, "/gone", "/a#top", "/old", "#")
    server = serve({"/": rows, "/a": "<i>A</i>", "/old": redirect("/a", 301)})
    done = detail(server)
    assert done.out.split() == ["n,v", "row0,A", "row1,", "row2,", "row3,A", "row4,A", "row5,"]
    assert done.returncode == 0 and server.targets.count("/a") == 1
    assert f"linked from {server.url}" in done.err


@pytest.mark.parametrize("bad", [Reply("", 403), "<p>We are down for maintenance.</p>"])
def test_a_failed_page_makes_the_run_not_whole(serve, bad):
    done = detail(serve({"/": rows_linking_to("/a", "/bad"), "/a": "<i>A</i>", "/bad": bad}))
    assert done.out.split() == ["n,v", "row0,A", "row1,"] and done.returncode == 1


def test_a_selector_alone_means_its_link(serve):
    assert "row0,A" in detail(serve({"/": rows_linking_to("/a"), "/a": "<i>A</i>"}), "--detail", "a").out


@pytest.mark.parametrize(
    "words", [[], ["li"], ["li", "link=a@href"], ["li", "link=[a@href]"], ["li", "link=a"]]
)
def test_the_name_of_a_column_means_its_field(serve, words):
    names = ["Teapot", "Kettle", "Strainer", "Saucer"]
    rows = "".join(f"<li><h3><a href=/{name}>Blue {name}</a></h3><p>Made by hand.</p>" for name in names)
    server = serve({"/": f"<ul>{rows}</ul>", **{f"/{name}": f"<i>{name}</i>" for name in names}})
    done = run("records", server.url, *words, "--detail", "link", "--field", "v=i", "--delay", "0")
    assert [line.rpartition(",")[2] for line in done.out.splitlines()] == ["v", *names]


def test_credentials_stay_on_the_site(serve):
    other = serve({"/b": "<i>B</i>"})
    server = serve({"/": rows_linking_to("/a", other.url + "/b"), "/a": "<i>A</i>"})
    assert "row1,B" in detail(server, "--auth", "me:secret").out
    assert server.requests[-1].headers["Authorization"]
    assert not any(request.headers["Authorization"] for request in other.requests)


def test_the_report_names_who_links_to_a_dead_page_after_a_resume_too(serve):
    server = serve(
        {"/": rows_linking_to("/a"), "/a": rows_linking_to("/gone", "/bad"), "/bad": Reply("", 403)}
    )
    for _ in range(2):
        lines = run("crawl", server.url, "--delay", "0", "--state", "s.db").err.splitlines()
        assert sum(line.endswith(f"(linked from {server.url}/a)") for line in lines) == 2
    assert server.targets.count("/a") == 1


def test_a_detail_link_that_no_row_has_fails_the_run():
    with serving({"/": "<li><b>Tea</b><li><b>Jam</b>"}) as site:
        done = run("records", site + "/", "li", "name=b", "--detail", "link", "--field", "sku=.sku")
    assert done.returncode == 1 and "no URL in any row" in done.err
