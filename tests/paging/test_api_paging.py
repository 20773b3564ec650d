"""Lists that are turned by a path in JSON, a cursor or a POST."""

import json
from contextlib import nullcontext
from urllib.parse import parse_qsl

import pytest
from commands import run

import stdscrape as ss
from fixtures.server import Reply

ALL = "id\n" + "".join(f"{n}\n" for n in range(6))


def get(server, *words):
    return run("get", server.url + "/api", "--path", "items", "--delay", "0", *words)


def reply(number, **more):
    items = [{"id": n} for n in range(6)][2 * number - 2 : 2 * number]
    return Reply(json.dumps({"items": items, **more}), type="application/json")


@pytest.mark.parametrize("end", [{"next": None}, {"next": ""}, {"next": False}, {}])
def test_a_path_gives_the_next_url(serve, end):
    def api(request):
        number = int(request.query.get("p", 1))
        return reply(number, **{"@a.links": {"next": f"?p={number + 1}"} if number < 3 else end})

    server = serve({"/api": api})
    done = get(server, "--next", "@a.links.next")
    assert (done.out, done.returncode) == (ALL, 0)
    assert "has no 'typo' in its JSON" in get(server, "--next", "typo").err


def by_cursor(request):
    sent = {**request.query, **dict(parse_qsl(request.body.decode()))}
    if request.body.startswith(b"{"):
        sent = json.loads(request.body)["variables"]
    number = int((sent.get("after") or "a+/1")[3:])
    return reply(number, cursor=f"a+/{number + 1}" if number < 3 else None)


@pytest.mark.parametrize(
    "data", [[], ["-d", "after="], ["-d", "q=1"], ["-d", '{"variables": {"after": null}}']]
)
def test_a_cursor_goes_where_its_name_is(serve, data):
    done = get(serve({"/api": by_cursor}), "--next", "cursor", "--page-param", "after", *data)
    assert (done.out, done.returncode) == (ALL, 0)


@pytest.mark.parametrize("words", [[], ["--page-param", "wrong"]])
def test_a_cursor_that_is_not_understood_is_no_end(serve, words):
    done = get(serve({"/api": by_cursor}), "--next", "cursor", *words)
    assert done.returncode == 1 and "--page-param" in done.err


def test_a_function_gives_the_cursor(serve):
    url = serve({"/api": by_cursor}).url + "/api"
    pages = ss.paginate(url, next=lambda response: response.json()["cursor"], param="after", delay=0)
    assert [item["id"] for page in pages for item in page.json()["items"]] == list(range(6))


def test_a_cursor_leads_through_empty_replies(serve):
    def api(request):
        number = int(request.query.get("c", 0))
        return reply({0: 1, 8: 2, 9: 3}.get(number, 9), next=number < 9 and number + 1)

    assert get(serve({"/api": api}), "--next", "next", "--page-param", "c").out == ALL


def test_posted_pages_fail_each_by_itself(serve):
    failing = []

    def api(request):
        number = json.loads(request.body)["page"]
        return Reply("", 403) if number in failing else reply(number)

    server, words = serve({"/api": api}), ["-d", '{"page": 1}', "--page-param", "page"]
    assert get(server, *words).out == ALL
    failing += [2, 3]
    assert get(server, *words, "--allow-failures", "1").returncode == 1


@pytest.mark.parametrize("paging", [["--next", "url"], ["--next", "cursor", "--page-param", "p"]])
@pytest.mark.parametrize("back", [1, 2])
@pytest.mark.parametrize(
    ("envelope", "is_whole"),
    [
        ({"has_more": True}, False),
        ({"pageInfo": {"hasNextPage": True}}, False),
        ({"total": 6}, False),
        ({"meta": {"total_pages": 3}}, False),
        ({"has_more": False, "total": 4, "count": 2, "total_pages": 2, "tags": [{"count": 9}]}, True),
        ({}, True),
    ],
)
def test_a_way_back_is_no_end_if_the_reply_shows_more(serve, paging, back, envelope, is_whole):
    def api(request):
        number = int(request.query.get("p", 1))
        onward = 2 if number == 1 else back
        return reply(number, url=f"?p={onward}", cursor=onward, **envelope)

    url = serve({"/api": api}).url + "/api?p=1"
    done = run("get", url, "--path", "items", "--delay", "0", *paging)
    assert (done.out, done.returncode) == ("id\n0\n1\n2\n3\n", 0 if is_whole else 1)
    assert (", but the list has more pages" in done.err) != is_whole


def test_an_empty_reply_with_the_same_cursor_is_the_end(serve):
    def api(request):
        number = int(request.query.get("c", 1))
        return reply(number, next=min(number + 1, 4), has_more=number < 4, total=7)

    done = get(serve({"/api": api}), "--next", "next", "--page-param", "c")
    assert (done.out, done.returncode) == (ALL, 0)


def numbered_api(describe, page_name="page"):
    """Serves 47 rows, by page or by offset. `describe` gives the body and the headers around them."""

    def api(request):
        size, page = int(request.query.get("limit", 10)), int(request.query.get(page_name, 1))
        start = int(request.query.get("_start", page * size - size))
        body, headers = describe([{"id": n} for n in range(47)][start : start + size], page)
        return Reply(json.dumps(body), headers=headers, type="application/json")

    return {"/api": api}


@pytest.mark.parametrize(
    "query, describe",
    [
        ("", lambda rows, page: (rows, {"X-Pagination": json.dumps({"total": 47, "page": page})})),
        ("", lambda rows, page: (rows, {"X-Page": str(page), "X-Total-Pages": "5"})),
        ("?_start=0&limit=10", lambda rows, page: (rows, {"X-Total-Count": "47"})),
        ("?page=1", lambda rows, page: ({"items": rows, "count": 47}, {})),
        ("?page=1", lambda rows, page: (rows, {})),
        ("?page=1", lambda rows, page: ([{"rank": n, **row} for n, row in enumerate(rows)], {})),
        ("?page=1", lambda rows, page: ({"items": rows, "total": None, "nextPage": page + 1}, {})),
        ("?page=1&limit=45", lambda rows, page: ({"items": rows, "total": 47}, {})),
        ("", lambda rows, page: ({"items": rows, "count": 47}, {})),
    ],
)
def test_a_number_in_the_headers_or_the_request_turns_the_page(serve, query, describe):
    job = ss.scrape(serve(numbered_api(describe)).url + "/api" + query, next=True, delay=0)
    assert [row["id"] for row in job] == list(range(47))


@pytest.mark.parametrize(
    "query, describe, sign",
    [
        ("?limit=30", lambda rows, page: ({"items": rows, "count": 47}, {}), "count is 47"),
        ("", lambda rows, page: (rows, {"X-Total-Count": "47"}), "total-count is 47"),
        ("", lambda rows, page: (rows, {"X-WP-TotalPages": "5"}), "totalpages is 5"),
        ("", lambda rows, page: (rows, {"Content-Range": "0-9/47"}), "total is 47"),
        ("", lambda rows, page: ({"items": rows, "next_page": "Pmk6MTA"}, {}), "next_page is 'Pmk6MTA'"),
        ("?limit=45", lambda rows, page: ({"items": rows, "count": 47, "next": None}, {}), None),
        ("", lambda rows, page: ({"items": rows, "next": 0}, {"X-RateLimit-Total": "900"}), None),
    ],
)
def test_one_reply_that_shows_more_is_not_whole(serve, query, describe, sign):
    api = numbered_api(describe, page_name="no one would guess")
    job = ss.scrape(serve(api).url + "/api" + query, next=True, delay=0)
    with pytest.raises(ss.IncompleteError, match=sign) if sign else nullcontext():
        assert list(job)


@pytest.mark.parametrize("second, warning", [(range(3, 6), None), (range(2, 5), "1 row came twice")])
def test_rows_that_come_twice_are_reported(serve, caplog, second, warning):
    def api(request):
        ids, onward = (second, None) if request.query else (range(3), "?p=2")
        return Reply(json.dumps({"items": [{"id": n} for n in ids], "next": onward}), type="application/json")

    assert len(list(ss.scrape(serve({"/api": api}).url + "/api", next=True, delay=0))) == 6
    assert warning in caplog.text if warning else not caplog.text


@pytest.mark.parametrize(
    "query, more",
    [
        ("page_id=1", {}),
        ("homepage=0", {}),
        ("from=0&to=100", {}),
        ("offset=0&limit=100", {"total": 2}),
        ("page=1", {"next": None}),
        ("q=tea", {"nextPage": 1, "totalPages": 1}),
    ],
)
def test_a_whole_reply_takes_one_request(serve, query, more):
    server = serve({"/api": reply(1, **more)})
    assert len(list(ss.scrape(f"{server.url}/api?{query}", next=True, delay=0, robots=False))) == 2
    assert len(server.requests) == 1


def test_a_guessed_page_that_is_refused_ends_the_list(serve):
    server = serve({"/api": lambda request: reply(1) if request.query["page"] == "1" else Reply("no", 400)})
    assert len(list(ss.scrape(server.url + "/api?page=1", next=True, delay=0))) == 2


def test_changing_prices_do_not_hide_that_a_guessed_parameter_is_ignored(serve):
    prices = iter(range(100))

    def api(request):
        rows = [{"id": n, "price": next(prices)} for n in range(10)]
        return Reply(json.dumps({"total": 500, "items": rows}), type="application/json")

    with pytest.raises(ss.IncompleteError, match="only 10 rows came"):
        list(ss.scrape(serve({"/api": api}).url + "/api", next=True, delay=0))


def test_a_page_that_the_reply_suggested_may_not_be_refused(serve):
    server = serve(
        {"/api": lambda request: Reply("Quota exceeded", 400) if request.query else reply(1, page=1)}
    )
    with pytest.raises(ss.IncompleteError, match="400"):
        list(ss.scrape(server.url + "/api", next=True, delay=0))


@pytest.mark.parametrize("how", [{"next": True}, {"next": "next_cursor", "param": "cursor"}])
@pytest.mark.parametrize("end", ["0", 0, -1, "-1", "", None])
def test_a_cursor_that_means_none_ends_the_list(serve, end, how):
    def api(request):
        number = max(int(request.query.get("cursor", 1)), 1)
        return reply(number, next_cursor=str(number + 1) if number < 3 else end)

    server = serve({"/api": api})
    assert [row["id"] for row in ss.scrape(server.url + "/api", delay=0, **how)] == list(range(6))


def test_a_cursor_may_count_down_to_zero(serve):
    def api(request):
        left = int(request.query.get("cursor", 2))
        return reply(3 - left, next_cursor=str(left - 1) if left else None)

    server = serve({"/api": api})
    assert [row["id"] for row in ss.scrape(server.url + "/api", next=True, delay=0)] == list(range(6))


@pytest.mark.parametrize("read", [ss.paginate, ss.scrape])
def test_a_key_that_an_error_reply_repeats_is_masked(serve, read):
    def api(request):
        if request.query["page"] == "1":
            return reply(1)
        return Reply(json.dumps({"error": "bad key " + request.query["api_key"]}), type="application/json")

    with pytest.raises(ss.IncompleteError, match=r"bad key \*\*\*'"):
        list(read(serve({"/api": api}).url + "/api?api_key=Zq81mN4vT0&page=1", param="page", delay=0))


def test_a_malformed_url_does_not_stop_the_other_lists(serve):
    url = serve({"/api": reply(1)}).url + "/api"
    done = run("records", "http://127.0.0.1:99999/", url, "--next", "--delay", "0")
    assert (done.out, done.returncode) == (f"source,id\n{url},0\n{url},1\n", 1) and "is not a URL" in done.err
