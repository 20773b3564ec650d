"""A paged list is read to its true end: no sooner, no later, and never past a fault in silence."""

from itertools import count
from pathlib import Path

import pytest
from test_whole_runs import LOGIN, LOGIN_BOX, QUICK, as_json, names_in, run

import stdscrape as ss
from fixtures.server import Reply, redirect

BY_LINK, BY_NUMBER = ["--next", "a.next"], ["--page-param", "page"]


def rows_of(pages):
    return [f"{letter}{page}" for page in pages for letter in "ab"]


def list_page(page, last=4):
    rows = "".join(f"<li class=row>{name}" for name in rows_of([page]))
    onward = f'<a class=next rel=next href="?page={page + 1}">Next</a>' if page < last else ""
    return f"<h1>Cups</h1><ul>{rows}</ul>{onward}"


def json_page(page):
    return as_json({"page": page, "items": [{"name": name} for name in rows_of([page])]})


def serve_list(serve, pages, past_end=None):
    """`pages` maps a page's number to its reply, and may be changed while the server runs."""

    def answer(request):
        reply = pages.get(int(request.query["page"]), past_end or Reply("Not found", 404))
        return reply(request) if callable(reply) else reply

    return serve({"/": answer, "/login": LOGIN})


def four(make_page):
    return {page: make_page(page) for page in range(1, 5)}


def save_rows(server, *paging):
    return run("records", server.url + "/?page=1", "li.row", "name=.", *paging, *QUICK, "-o", "out.csv")


def save_items(server):
    return run("get", server.url + "/?page=1", "--path", "items", *BY_NUMBER, *QUICK, "-o", "out.csv")


def paginate(url, **options):
    return ss.paginate(url, delay=0, session=ss.Session(retries=0), **options)


# Ordinary ends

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
    assert (done.code, names_in("out.csv")) == (0, rows_of([1, 2, 3, 4]))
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
    assert (done.code, names_in("out.csv")) == (0, rows_of([1, 2, 3, 4]))


@pytest.mark.parametrize("paging", [BY_LINK, ["--next"]])
@pytest.mark.parametrize("href", [None, "#", "?page=4", "?page=1", "javascript:void(0)", "?page=5"])
def test_linked_pages_end_without_alarm(serve, paging, href):
    """The last page has no link, or one that is disabled, leads back, or is dead."""
    pages = {page: LOGIN_BOX + list_page(page) for page in range(1, 5)}
    if href:
        pages[4] += f'<a class=next rel=next href="{href}">Next</a>'
    done = save_rows(serve_list(serve, pages), *paging)
    assert (done.code, names_in("out.csv")) == (0, rows_of([1, 2, 3, 4]))


def test_the_closing_line_says_why_a_list_ended(serve):
    def closing_line(end, *paging):
        done = save_rows(serve_list(serve, four(list_page), ENDS[end]), *paging)
        assert done.code == 0
        return done.err.splitlines()[-1]

    assert "there is no page" in closing_line("404", *BY_NUMBER)
    assert "no rows" in closing_line("no results", *BY_NUMBER)
    assert "same rows" in closing_line("last page again", *BY_NUMBER)
    assert "next" in closing_line("404", *BY_LINK)
    assert "as many as were asked for" in closing_line("404", *BY_LINK, "--max-pages", 2)
    assert names_in("out.csv") == rows_of([1, 2])


def test_a_next_selector_that_matches_nothing_says_so(serve):
    done = save_rows(serve_list(serve, four(list_page)), "--next", "a.onward")
    assert "a.onward" in done.err


# Faults

FAULTS = {
    "server error": Reply("Oops", 500),
    "forbidden": Reply("No", 403),
    "bounce to a login": redirect("/login"),
    "login in place of the page": LOGIN,
    "empty 202": Reply("", 202),
}


def assert_cut_short_at_page_3(save, pages, fault):
    assert save().code == 0
    pages[3] = fault
    assert save().code == 1
    assert (names_in("out.csv"), names_in("out.partial.csv")) == (rows_of([1, 2, 3, 4]), rows_of([1, 2]))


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
    assert save_rows(serve_list(serve, {}), *BY_NUMBER).code == 1
    assert names_in("out.csv") == ["kept"]


# Every page, once


@pytest.mark.parametrize(
    "make_page",
    [
        lambda page: as_json({"id": page, "tags": ["a", "b"]}),
        lambda page: as_json({"title": f"Part {page}", "authors": [{"name": "Anonymous"}]}),
        lambda page: as_json({"columns": ["a long name", "another long name"], "rows": [[page, 1]]}),
        lambda page: f"<h1>Plate</h1><img src=/plates/{page}.png>",
        lambda page: f"<h1>Reading</h1><p>{page}" if page > 1 else "<h1>Reading</h1><p>1, the first of six",
    ],
    ids=["shared tags", "shared objects", "shared columns", "pictures", "numbers"],
)
def test_distinct_pages_are_not_repeats(serve, make_page):
    server = serve_list(serve, {page: make_page(page) for page in range(1, 7)})
    pages = paginate(server.url + "/?page=1", param="page")
    assert [page.url for page in pages] == [f"{server.url}/?page={page}" for page in range(1, 7)]


@pytest.mark.parametrize("paging", [BY_LINK, BY_NUMBER], ids=["link", "number"])
def test_distinct_pages_whose_chosen_column_is_the_same(serve, paging):
    pages = {
        page: list_page(page).replace("<li class=row>", "<li class=row><b>In stock</b>")
        for page in range(1, 5)
    }
    url = serve_list(serve, pages).url + "/?page=1"
    assert run("records", url, "li.row", "name=b", *paging, *QUICK, "-o", "out.csv").code == 0
    assert names_in("out.csv") == ["In stock"] * 8


@pytest.mark.parametrize("words", [("Previous", "Next"), ("«", "»"), ("Zurück", "Weiter")])
@pytest.mark.parametrize("first", [1, 3])
def test_a_selector_that_also_finds_previous(serve, words, first):
    def make_page(page):
        steps = [(n, word) for n, word in zip((page - 1, page + 1), words) if 1 <= n <= 5]
        return f"<h1>{page}</h1>" + "".join(f'<a class=btn href="?page={n}">{word}</a>' for n, word in steps)

    server = serve_list(serve, {page: make_page(page) for page in range(1, 6)})
    pages = paginate(f"{server.url}/?page={first}", next="a.btn")
    assert [int(ss.parse(page).find("h1").text) for page in pages] == list(range(first, 6))


def serve_slices(serve, param, render):
    """Twelve rows, five at a time, from the place that `param` gives."""
    return serve({"/": lambda request: render(list(range(12))[int(request.query.get(param, 0)) :][:5])})


def json_slice(numbers):
    return as_json({"items": [{"n": n} for n in numbers]})


def html_slice(numbers):
    return "".join(f"<li>Item {n}" for n in numbers)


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


@pytest.mark.parametrize("param, step", [("start", []), ("at", ["--page-step", 5])])
def test_an_offset_on_the_command_line(serve, param, step):
    url = f"{serve_slices(serve, param, html_slice).url}/?{param}=0"
    assert (
        run("records", url, "li", "name=.", "--page-param", param, *step, *QUICK, "-o", "out.csv").code == 0
    )
    assert names_in("out.csv") == [f"Item {n}" for n in range(12)]


def test_overlapping_pages_are_an_error_that_names_step(serve):
    url = serve_slices(serve, "at", json_slice).url + "/?at=0"
    with pytest.raises(ss.ScrapeError, match="step"):
        list(paginate(url, param="at"))
    assert numbers_in(paginate(url, param="at", step=5)) == list(range(12))
    url = serve_slices(serve, "at", html_slice).url + "/?at=0"
    done = run("records", url, "li", "name=.", "--page-param", "at", *QUICK, "-o", "out.csv")
    assert done.code == 1 and "step" in done.err


def test_a_pinned_row_on_every_page_is_no_overlap(serve):
    pages = {page: "<li class=row>Rules</li>" + list_page(page) for page in range(1, 5)}
    assert save_rows(serve_list(serve, pages), *BY_NUMBER).code == 0
    assert [name for name in names_in("out.csv") if name != "Rules"] == rows_of([1, 2, 3, 4])


@pytest.mark.parametrize("paging", [BY_LINK, BY_NUMBER], ids=["link", "number"])
def test_a_list_that_renews_its_cookie_through_one_address(serve, paging):
    back = []

    def renewing(request):
        if request.target in back:
            return list_page(int(request.query["page"]))
        back.append(request.target)
        return redirect("/refresh")

    server = serve_list(serve, dict.fromkeys(range(1, 5), renewing))
    server.routes["/refresh"] = lambda request: redirect(back[-1])
    assert (save_rows(server, *paging).code, names_in("out.csv")) == (0, rows_of([1, 2, 3, 4]))


def test_a_204_ends_a_json_list(serve):
    done = save_items(serve_list(serve, four(json_page), Reply("", 204)))
    assert (done.code, names_in("out.csv")) == (0, rows_of([1, 2, 3, 4]))


def test_pages_with_rows_that_differ_only_in_their_numbers(serve):
    pages = {page: f"<li class=row>Week {page}" for page in range(1, 7)}
    pages[1] = "<li class=row>The opening week"
    assert save_rows(serve_list(serve, pages), *BY_NUMBER).code == 0
    assert names_in("out.csv") == ["The opening week", *(f"Week {page}" for page in range(2, 7))]


def test_an_error_object_among_pages_that_are_bare_lists(serve):
    pages = four(lambda page: as_json([{"name": name} for name in rows_of([page])]))
    url = serve_list(serve, pages, as_json([])).url + "/?page=1"
    command = ["get", url, *BY_NUMBER, *QUICK, "-o", "out.csv"]
    assert_cut_short_at_page_3(lambda: run(*command), pages, as_json({"error": "rate limit exceeded"}))


def test_a_list_whose_page_0_is_its_page_1(serve):
    url = serve_list(serve, {0: list_page(1), **four(list_page)}).url + "/?page=0"
    assert run("records", url, "li.row", "name=.", *BY_NUMBER, *QUICK, "-o", "out.csv").code == 0
    assert names_in("out.csv") == rows_of([1, 2, 3, 4])


def test_an_offset_does_not_count_a_row_that_is_on_every_page(serve):
    url = serve_slices(serve, "offset", lambda numbers: "<li>Advert" + html_slice(numbers)).url
    done = run("records", url, "li", "name=.", "--page-param", "offset", *QUICK, "-o", "out.csv")
    assert done.code == 0
    assert [name for name in names_in("out.csv") if name != "Advert"] == [f"Item {n}" for n in range(12)]


def test_a_selector_that_also_finds_last(serve):
    pages = four(lambda page: list_page(page, last=0))
    for page in (1, 2, 3):
        pages[page] += f'<a href="?page={page + 1}">More</a><a href="?page=4">Last »</a>'
    assert save_rows(serve_list(serve, pages), "--next", "a").code == 0
    assert names_in("out.csv") == rows_of([1, 2, 3, 4])


def with_pager(page):
    return list_page(page) + "".join(f'<a href="?page={n}">{n}</a>' for n in range(1, 5) if n != page)


@pytest.mark.parametrize("paging", [BY_LINK, ["--next"]], ids=["selector", "rel"])
@pytest.mark.parametrize("back", [1, 2])
def test_a_next_link_that_leads_back_before_the_pagers_end_is_no_end(serve, paging, back):
    pages = four(with_pager)
    pages[2] = pages[2].replace('rel=next href="?page=3"', f'rel=next href="?page={back}"')
    done = save_rows(serve_list(serve, pages), *paging)
    assert (done.code, names_in("out.partial.csv")) == (1, rows_of([1, 2]))
    assert "leads back" in done.err and "page=3" in done.err


@pytest.mark.parametrize("paging", [BY_LINK, BY_NUMBER], ids=["link", "number"])
@pytest.mark.parametrize("fault", [with_pager(1), redirect("/?page=1")], ids=["in place", "redirect"])
def test_the_first_page_again_before_the_pagers_end_is_no_end(serve, paging, fault):
    server = serve_list(serve, pages := four(with_pager))
    assert_cut_short_at_page_3(lambda: save_rows(server, *paging), pages, fault)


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
