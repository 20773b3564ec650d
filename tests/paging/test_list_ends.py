"""A list that ends in an ordinary way raises no alarm, and says why it ended."""

from itertools import count

import pytest
from commands import names_in, run
from paged_lists import (
    BY_LINK,
    BY_NUMBER,
    four,
    json_page,
    list_page,
    paginate,
    rows_of,
    save_items,
    save_rows,
    serve_list,
    with_pager,
)
from sites import LOGIN_BOX, as_json

import stdscrape as ss
from fixtures.server import Reply, redirect

TOKENS = count()
ENDS = {
    "404": Reply("Not found", 404),
    "410": Reply("Gone", 410),
    "no body": Reply(""),
    "204": Reply("", 204),
    "empty list": "<h1>Cups</h1><ul></ul>",
    "no results": "<h1>Cups</h1><p>No results",
    "no results, with the number": lambda request: f"<p>Nothing on page {request.query['page']}",
    "no results, with a login box": LOGIN_BOX + "<h1>Cups</h1><p>No results",
    "last page again": list_page(4),
    "last page with a new token": lambda request: list_page(4) + f"<input type=hidden value={next(TOKENS)}>",
    "first page again": list_page(1),
    "redirect to the last page": redirect("/?page=4"),
    "redirect to the first page": redirect("/?page=1"),
}


@pytest.mark.parametrize("end", ENDS)
def test_numbered_pages_end_without_alarm(serve, end):
    server = serve_list(serve, four(list_page), ENDS[end])
    done = save_rows(server, *BY_NUMBER)
    assert (done.returncode, names_in("out.csv")) == (0, rows_of([1, 2, 3, 4]))
    pages = paginate(server.url + "/?page=1", param="page")
    assert [row.text for page in pages for row in ss.parse(page).select("li.row")] == rows_of([1, 2, 3, 4])


@pytest.mark.parametrize(
    "end",
    [
        as_json({"page": 5, "items": []}),
        as_json({"page": 5, "items": None}),
        as_json({"page": 5, "items": [], "message": "No results"}),
        json_page(4),
        Reply('{"detail": "Invalid page."}', 404, type="application/json"),
    ],
    ids=["empty", "null", "message", "repeat", "404"],
)
def test_json_pages_end_without_alarm(serve, end):
    done = save_items(serve_list(serve, four(json_page), end))
    assert (done.returncode, names_in("out.csv")) == (0, rows_of([1, 2, 3, 4]))


@pytest.mark.parametrize("paging", [BY_LINK, ["--next"]])
@pytest.mark.parametrize("href", [None, "#", "?page=4", "?page=1", "javascript:void(0)", "?page=5"])
def test_linked_pages_end_without_alarm(serve, paging, href):
    """The last page has no link, or one that is disabled, leads back, or is dead."""
    pages = {page: LOGIN_BOX + list_page(page) for page in range(1, 5)}
    if href:
        pages[4] += f'<a class=next rel=next href="{href}">Next</a>'
    done = save_rows(serve_list(serve, pages), *paging)
    assert (done.returncode, names_in("out.csv")) == (0, rows_of([1, 2, 3, 4]))


def test_the_closing_line_says_why_a_list_ended(serve):
    def closing_line(end, *paging):
        done = save_rows(serve_list(serve, four(list_page), ENDS[end]), *paging, "--verbose")
        assert done.returncode == 0
        return done.err.splitlines()[-1]

    assert "is missing" in closing_line("404", *BY_NUMBER)
    assert "no rows" in closing_line("no results", *BY_NUMBER)
    assert "same rows" in closing_line("last page again", *BY_NUMBER)
    assert "next" in closing_line("404", *BY_LINK)
    assert "as many as were asked for" in closing_line("404", *BY_LINK, "--max-pages", 2)
    assert names_in("out.csv") == rows_of([1, 2])


def test_a_next_selector_that_matches_nothing_says_so(serve):
    done = save_rows(serve_list(serve, four(list_page)), "--next", "a.onward")
    assert "a.onward" in done.err


def test_a_204_ends_a_json_list(serve):
    done = save_items(serve_list(serve, four(json_page), Reply("", 204)))
    assert (done.returncode, names_in("out.csv")) == (0, rows_of([1, 2, 3, 4]))


@pytest.mark.parametrize("first", [1, 3])
@pytest.mark.parametrize("href", ["?page=1", "?page=1&from=4", "?page=5"])
def test_a_pager_that_wraps_round_at_its_end_is_whole(serve, first, href):
    pages = four(with_pager)
    pages[4] += f'<a rel=next href="{href}">Next</a>'
    pages[4] += '<a href="/forum?page=9">9</a><a href="?page=9&topic=2">9</a>'  # of other lists
    url = serve_list(serve, pages, with_pager(1)).url
    assert len(list(paginate(f"{url}/?page={first}"))) == 4


def test_a_list_that_counts_down_ends_at_its_first_page(serve):
    pages = four(lambda page: with_pager(page) + f'<a class=older href="?page={max(page - 1, 1)}">Older</a>')
    assert len(list(paginate(serve_list(serve, pages).url + "/?page=3", next="a.older"))) == 3


@pytest.mark.parametrize(
    ("past_the_end", "count"),
    [
        (lambda n: Reply(status=404), 2),
        (lambda n: f"<input type=hidden value={n}><p>item 2 of the list", 2),
        (lambda n: f"<p>None on {n}", 3),
    ],
    ids=["404", "last-page-again", "no-results"],
)
def test_paginate_yields_at_most_one_page_past_the_end(serve, past_the_end, count):
    def page(request):
        number = int(request.query.get("p", 1))
        return f"<p>item {number} of the list" if number < 3 else past_the_end(number)

    assert len(list(ss.paginate(serve({"/": page}).url, param="p", delay=0))) == count


@pytest.mark.parametrize(
    ("second", "selector", "status", "said"),
    [
        ("<li>b", ".nxt", 0, "no link that '.nxt' matches"),
        ("<li>a</li>12:01 <a class=next href=/3>", ".next", 0, "same rows"),
        ("<input type=password>", ".next", 1, "login page"),
    ],
)
def test_a_list_that_ends_oddly_says_so(serve, second, selector, status, said):
    server = serve({"/": "<li>a</li><a class=next href=#></a><a class=next href=/2>", "/2": second})
    done = run("records", server.url, "li", "--next", selector, "--delay", 0)
    assert (done.out, done.returncode) == ("text\na\n", status) and said in done.err
