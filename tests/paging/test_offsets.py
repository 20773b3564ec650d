"""Lists that are turned by the number of a row, and pages that overlap."""

import pytest
from commands import QUICK, names_in, run
from paged_lists import BY_NUMBER, list_page, paginate, rows_of, save_rows, serve_list
from sites import as_json

import stdscrape as ss


def serve_slices(serve, param, render):
    """Twelve rows, five at a time, from the place that `param` gives."""
    return serve({"/": lambda request: render(list(range(12))[int(request.query.get(param, 0)) :][:5])})


def json_slice(numbers):
    return as_json({"items": [{"n": n} for n in numbers]})


def numbers_in(pages):
    return [item["n"] for page in pages for item in page.json()["items"]]


@pytest.mark.parametrize("param", ["offset", "start", "skip", "startIndex"])
def test_an_offset_moves_by_a_pageful(serve, param):
    server = serve_slices(serve, param, json_slice)
    assert numbers_in(paginate(f"{server.url}/?{param}=0", param=param)) == list(range(12))
    assert [request.query[param] for request in server.requests[1:4]] == ["0", "5", "10"]


def test_an_offset_that_the_url_lacks_starts_at_the_first_row(serve):
    server = serve_slices(serve, "offset", json_slice)
    assert numbers_in(paginate(server.url, param="offset")) == list(range(12))


def test_an_offset_moves_by_the_rows_that_came_and_not_those_asked_for(serve):
    server = serve_slices(serve, "offset", json_slice)
    assert numbers_in(paginate(server.url + "/?limit=100&offset=0", param="offset")) == list(range(12))


def html_slice(numbers):
    return "".join(f"<li>Item {n}" for n in numbers)


@pytest.mark.parametrize("param, step", [("start", []), ("at", ["--page-step", 5])])
def test_an_offset_on_the_command_line(serve, param, step):
    url = f"{serve_slices(serve, param, html_slice).url}/?{param}=0"
    assert (
        run("records", url, "li", "name=.", "--page-param", param, *step, *QUICK, "-o", "out.csv").returncode
        == 0
    )
    assert names_in("out.csv") == [f"Item {n}" for n in range(12)]


def test_overlapping_pages_are_an_error_that_names_step(serve):
    url = serve_slices(serve, "at", json_slice).url + "/?at=0"
    with pytest.raises(ss.ScrapeError, match="step"):
        list(paginate(url, param="at"))
    assert numbers_in(paginate(url, param="at", step=5)) == list(range(12))
    url = serve_slices(serve, "at", html_slice).url + "/?at=0"
    done = run("records", url, "li", "name=.", "--page-param", "at", *QUICK, "-o", "out.csv")
    assert done.returncode == 1 and "step" in done.err


def test_a_pinned_row_on_every_page_is_no_overlap(serve):
    pages = {page: "<li class=row>Rules</li>" + list_page(page) for page in range(1, 5)}
    assert save_rows(serve_list(serve, pages), *BY_NUMBER).returncode == 0
    assert [name for name in names_in("out.csv") if name != "Rules"] == rows_of([1, 2, 3, 4])


def test_an_offset_does_not_count_a_row_that_is_on_every_page(serve):
    url = serve_slices(serve, "offset", lambda numbers: "<li>Advert" + html_slice(numbers)).url
    done = run("records", url, "li", "name=.", "--page-param", "offset", *QUICK, "-o", "out.csv")
    assert done.returncode == 0
    assert [name for name in names_in("out.csv") if name != "Advert"] == [f"Item {n}" for n in range(12)]
