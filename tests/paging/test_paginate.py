"""Turning a list's pages by link or by number, so that each is read once."""

import pytest
from commands import QUICK, names_in, run
from paged_lists import BY_LINK, BY_NUMBER, four, list_page, paginate, rows_of, save_rows, serve_list
from sites import as_json, gaps

import stdscrape as ss
from fixtures.server import Reply, redirect


@pytest.mark.parametrize(
    ("path", "options", "count"),
    [
        ("/shop", {}, 3),
        ("/shop", {"next": "a.next"}, 3),
        ("/shop", {"max_pages": 2}, 2),
        ("/api/films", {}, 2),
        ("/api/films?page=2&x=y", {"param": "page"}, 1),
    ],
)
def test_each_way_to_turn_a_page_keeps_the_crawl_delay(site, path, options, count):
    assert len(list(ss.paginate(site.url + path, delay=0, **options))) == count
    assert site.targets[0] == "/robots.txt"
    assert min(gaps(site)) >= 0.05  # its Crawl-delay


def test_paginate_stops_at_a_loop_and_obeys_robots(serve):
    server = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /no",
            "/a": "<li class=next><a href=b>",
            "/b": "<li class=next><a href='a#top'>",
            "/c": "<a rel=next href=hop>",
            "/hop": redirect("/no"),
        }
    )
    assert len(list(ss.paginate(server.url + "/a", next=".next", delay=0))) == 2
    assert len(list(ss.paginate(server.url + "/c", max_pages=1, delay=0))) == 1
    with pytest.raises(ss.IncompleteError, match="robots.txt: line 2"):
        list(ss.paginate(server.url + "/c", delay=0))
    with pytest.raises(ss.FetchError, match="robots.txt: line 2"):
        list(ss.paginate(server.url + "/no", delay=0))
    assert "/no" not in server.targets


@pytest.mark.parametrize(
    ("template", "row", "kind"),
    [
        ('{"data": {"search": {"items": [ROW]}}, "errors": []}', '{"n": N}', "application/json"),
        ('{"data": {ROW}, "fields": ["a"]}', '"idN": {"n": "a long value"}', "application/json"),
        ('{"meta": {"note": "far longer than the rows are"}, "rows": [ROW]}', '{"n": N}', "application/json"),
        ("ROW", '{"n": N}\n{"n": 0}', "application/x-ndjson"),
        ("<div id=app>Loading</div><script>var D = {ROW}</script>", '"p": N', "text/html"),
        ("<rows>ROW</rows>", '<row id="N"/>', "application/xml"),
    ],
)
def test_numbered_pages_do_not_end_early(serve, template, row, kind):
    def page(request):
        number = int(request.query.get("p", 1))
        return Reply(template.replace("ROW", row.replace("N", str(number * 11)) * (number <= 3)), type=kind)

    pages = list(ss.paginate(serve({"/": page}).url, param="p", delay=0))
    assert "33" in pages[2].text and len(pages) <= 4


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
    assert run("records", url, "li.row", "name=b", *paging, *QUICK, "-o", "out.csv").returncode == 0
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


def test_a_selector_that_also_finds_last(serve):
    pages = four(lambda page: list_page(page, last=0))
    for page in (1, 2, 3):
        pages[page] += f'<a href="?page={page + 1}">More</a><a href="?page=4">Last »</a>'
    assert save_rows(serve_list(serve, pages), "--next", "a").returncode == 0
    assert names_in("out.csv") == rows_of([1, 2, 3, 4])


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
    assert (save_rows(server, *paging).returncode, names_in("out.csv")) == (0, rows_of([1, 2, 3, 4]))


def test_pages_with_rows_that_differ_only_in_their_numbers(serve):
    pages = {page: f"<li class=row>Week {page}" for page in range(1, 7)}
    pages[1] = "<li class=row>The opening week"
    assert save_rows(serve_list(serve, pages), *BY_NUMBER).returncode == 0
    assert names_in("out.csv") == ["The opening week", *(f"Week {page}" for page in range(2, 7))]


def test_a_list_whose_page_0_is_its_page_1(serve):
    url = serve_list(serve, {0: list_page(1), **four(list_page)}).url + "/?page=0"
    assert run("records", url, "li.row", "name=.", *BY_NUMBER, *QUICK, "-o", "out.csv").returncode == 0
    assert names_in("out.csv") == rows_of([1, 2, 3, 4])


@pytest.mark.parametrize(("codec", "target"), [("utf-8", "/n?q=%C3%A9"), ("latin-1", "/n?q=%E9")])
def test_a_link_headers_bytes_go_back_as_they_came(serve, codec, target):
    link = {"Link": "</n?q=é>; rel=next".encode(codec).decode("latin-1")}
    server = serve(
        {"/": Reply("[1]", 200, link, "application/json"), "/n": Reply("[2]", type="application/json")}
    )
    assert [page.json() for page in ss.paginate(server.url, delay=0)] == [[1], [2]]
    assert server.targets[-1] == target


def pages_of(server):
    return [page.url.removeprefix(server.url) for page in ss.paginate(server.url + "/", delay=0)]


def test_paginate_guesses_and_a_guess_promises_no_rows(serve):
    pages = {"/": "<li>Cup</li><a href=/2>Next</a>", "/2": "<li>Jug</li><a href=/3>Next</a>", "/3": ""}
    assert pages_of(serve(pages)) == ["/", "/2"]


def test_a_list_that_began_with_rel_next_keeps_to_it(serve):
    pages = {
        "/": "<li>Cup</li><a rel=next href=/2>on</a>",
        "/2": "<li>Jug</li><a href=/3>Next</a>",
        "/3": "<li>Ad",
    }
    assert pages_of(serve(pages)) == ["/", "/2"]
