"""A list that breaks off never passes for whole."""

from contextlib import nullcontext
from pathlib import Path

import pytest
from commands import QUICK, names_in, run
from paged_lists import (
    BY_LINK,
    BY_NUMBER,
    assert_cut_short_at_page_3,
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
from sites import LOGIN, as_json

import stdscrape as ss
from fixtures.server import Reply, redirect

FAULTS = {
    "server error": Reply("Oops", 500),
    "forbidden": Reply("No", 403),
    "bounce to a login": redirect("/login"),
    "login in place of the page": LOGIN,
    "empty 202": Reply("", 202),
}


@pytest.mark.parametrize("paging", [BY_LINK, BY_NUMBER], ids=["link", "number"])
@pytest.mark.parametrize("fault", FAULTS)
def test_a_list_cut_short_keeps_the_last_good_file(serve, fault, paging):
    server = serve_list(serve, pages := four(list_page))
    assert_cut_short_at_page_3(lambda: save_rows(server, *paging), pages, FAULTS[fault])


@pytest.mark.parametrize("options", [{}, {"next": "a.next"}, {"param": "page"}], ids=str)
@pytest.mark.parametrize("fault", FAULTS)
def test_paginate_raises_after_the_good_pages(serve, fault, options):
    server = serve_list(serve, {**four(list_page), 3: FAULTS[fault]})
    pages = paginate(server.url + "/?page=1", **options)
    assert [next(pages).text, next(pages).text] == [list_page(1), list_page(2)]
    with pytest.raises(ss.IncompleteError):
        next(pages)


@pytest.mark.parametrize("paging", [BY_LINK, BY_NUMBER], ids=["link", "number"])
@pytest.mark.parametrize("notice", ["<h1>Back soon</h1>", ""])
def test_a_promised_page_with_no_rows(serve, notice, paging):
    server = serve_list(serve, pages := four(list_page))
    assert_cut_short_at_page_3(lambda: save_rows(server, *paging), pages, notice)


def test_a_list_that_bounces_to_a_sign_on_host(serve):
    server, sign_on = serve_list(serve, pages := four(list_page)), serve({"/authorize": LOGIN})
    bounce = redirect(sign_on.url + "/authorize?client_id=1")
    assert_cut_short_at_page_3(lambda: save_rows(server, *BY_NUMBER), pages, bounce)


@pytest.mark.parametrize(
    "fault",
    [
        as_json({"error": "rate limit exceeded"}),
        as_json({"errors": [{"message": "rate limit exceeded"}]}),
        as_json("busy"),
        Reply('{"page": 3, "items": [{"na', type="application/json"),
        "<h1>Back soon</h1>",
    ],
    ids=["error", "list of errors", "string", "cut off", "HTML"],
)
def test_a_json_reply_that_has_lost_the_lists_shape(serve, fault):
    server = serve_list(serve, pages := four(json_page), as_json({"page": 5, "items": []}))
    assert_cut_short_at_page_3(lambda: save_items(server), pages, fault)
    with pytest.raises(ss.IncompleteError):
        list(paginate(server.url + "/?page=1", param="page"))


def test_an_error_among_pages_of_plain_values_is_not_the_end(serve):
    pages = {page: as_json({"items": [page]}) for page in range(1, 6)}
    server = serve_list(
        serve, {**pages, 3: as_json({"error": "rate limit exceeded"})}, as_json({"items": []})
    )
    with pytest.raises(ss.IncompleteError):
        list(paginate(server.url + "/?page=1", param="page"))


def test_a_list_whose_first_page_is_gone_does_not_empty_the_file(serve):
    Path("out.csv").write_text("name\nkept\n")
    assert save_rows(serve_list(serve, {}), *BY_NUMBER).returncode == 1
    assert names_in("out.csv") == ["kept"]


def test_an_error_object_among_pages_that_are_bare_lists(serve):
    pages = four(lambda page: as_json([{"name": name} for name in rows_of([page])]))
    url = serve_list(serve, pages, as_json([])).url + "/?page=1"
    command = ["get", url, *BY_NUMBER, *QUICK, "-o", "out.csv"]
    assert_cut_short_at_page_3(lambda: run(*command), pages, as_json({"error": "rate limit exceeded"}))


@pytest.mark.parametrize("paging", [BY_LINK, ["--next"]], ids=["selector", "rel"])
@pytest.mark.parametrize("back", [1, 2])
def test_a_next_link_that_leads_back_before_the_pagers_end_is_no_end(serve, paging, back):
    pages = four(with_pager)
    pages[2] = pages[2].replace('rel=next href="?page=3"', f'rel=next href="?page={back}"')
    done = save_rows(serve_list(serve, pages), *paging)
    assert (done.returncode, names_in("out.partial.csv")) == (1, rows_of([1, 2]))
    assert "leads back" in done.err and "page=3" in done.err


@pytest.mark.parametrize("paging", [BY_LINK, BY_NUMBER], ids=["link", "number"])
@pytest.mark.parametrize("fault", [with_pager(1), redirect("/?page=1")], ids=["in place", "redirect"])
def test_the_first_page_again_before_the_pagers_end_is_no_end(serve, paging, fault):
    server = serve_list(serve, pages := four(with_pager))
    assert_cut_short_at_page_3(lambda: save_rows(server, *paging), pages, fault)


def test_a_list_that_is_the_same_on_a_new_page_is_not_the_paged_one(serve):
    """The adverts outweigh the results, and so are taken for the list."""

    def page(request):
        number = int(request.query.get("page", 1))
        adverts = "".join(
            f'<div class="deal"><img src="/{n}.png"><h3><a href="/deal/{n}">Deal {n}: a very fine teapot</a></h3><b>${n}.50</b></div>'
            for n in range(8)
        )
        notes = "".join(f"<p>Notice {number}.{n}: {'the shop is open as usual. ' * 2}</p>" for n in range(4))
        return f'<main>{adverts}</main>{notes}<a href="?page={number + 1}">Next</a>'

    job = ss.scrape(serve({"/": page}).url, next=True, delay=0)
    with pytest.raises(ss.IncompleteError, match="may be adverts.*--example"):
        list(job)


def teapots(numbers):
    return "".join(f"<li class=item><a href=/t/{n}>Teapot {n}</a> <b>${n}.50</b>" for n in numbers)


def test_a_login_that_ends_in_mid_list_is_not_the_lists_end(serve):
    def page(request):
        if request.query:
            return "<a href=/login>Log in</a><h1>Orders</h1>"
        return (
            f"<a href=/logout>Log out</a><h1>Orders</h1><ul>{teapots(range(5))}</ul><a href=?page=2>Next</a>"
        )

    with pytest.raises(ss.IncompleteError, match="the login has ended"):
        list(ss.scrape(serve({"/": page}).url, next=True, delay=0))


@pytest.mark.parametrize("totals, is_whole", [((20, 20), False), ((16, 16), True), ((16, 20), True)])
def test_repeats_fail_a_list_if_they_took_the_places_of_other_rows(serve, totals, is_whole):
    def page(request):
        numbers, onward = (
            ([0, 1, 2, 3, *range(10, 16)], "") if request.query else (range(10), "<a href=?page=2>Next</a>")
        )
        return f"<p>{totals[bool(request.query)]} results</p><ul>{teapots(numbers)}</ul>{onward}"

    job = ss.scrape(serve({"/": page}).url, next=True, delay=0)
    with (
        nullcontext()
        if is_whole
        else pytest.raises(ss.IncompleteError, match="4 of the list's 20 rows seem to be missing")
    ):
        assert len(list(job)) == 20
