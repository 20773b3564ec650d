"""Where a list ends, and which pages are errors: a broken run keeps the old file, and a healthy one is not blamed."""

import json
from urllib.parse import parse_qsl

import pytest
from apps import JSON, saved, serving
from commands import run as command

import stdscrape as ss

BOOKS = ["li.book", "name=h3"]
ITEMS = ["--path", "items"]
DATABASE = "<!doctype html><title>Database Error</title><body id=error-page><h1>Error establishing a database connection</h1>"
GATEWAY = (
    "<html><title>502 Bad Gateway</title><body><center><h1>502 Bad Gateway</h1></center><p>No data received"
)
POLISH = "<html lang=pl><meta charset=utf-8><title>Przerwa</title><body><h1>Przerwa techniczna</h1><p>Zapraszamy później."


def layout(main, title="Books", lang="en"):
    return f"""<!doctype html><html lang={lang}><head><meta charset=utf-8><title>{title} | Town library</title>
    <link rel=stylesheet href=/static/site.css></head><body><header class=masthead><a class=logo href=/books>Town library</a>
    <nav class=menu><a href=/books>Catalogue</a> <a href=/events>Events</a> <a href=/about>About us</a></nav></header>
    <main class=content><h1>{title}</h1>{main}</main>
    <footer class=colophon><p>Open Monday to Saturday. <a href=/privacy>Privacy</a></p></footer></body></html>"""


def names(stop, start=0):
    return [f"Book {n}" for n in range(start, stop)]


def shelf(page, total):
    """The rows of this page, counted from 1, ten to a page."""
    numbers = range(total)[page * 10 - 10 : page * 10]
    rows = "".join(
        f'<li class=book><h3><a href="/book/{n}">Book {n}</a></h3><span class=year>{1900 + n}</span></li>'
        for n in numbers
    )
    return f"<ul class=books>{rows}</ul>"


def pager(page, last):
    links = [
        f"<span class=current>{n}</span>" if n == page else f'<a href="/books?page={n}">{n}</a>'
        for n in range(1, last + 1)
    ]
    step = (
        f'<a class=next rel=next href="/books?page={page + 1}">Next</a>'
        if page < last
        else '<span class="next disabled">Next</span>'
    )
    return f"<nav class=pager>{' '.join(links)} {step}</nav>"


def just_next(page, word="Next", rel=""):
    return f'<nav class=pager><a class=next {rel} href="/books?page={page + 1}">{word}</a></nav>'


def number(request):
    return int(request.query.get("page", 1))


def catalogue(page, total=100):
    return layout(shelf(page, total) + pager(page, -(-total // 10)))


def items(start, total, size=10):
    return [{"id": n, "name": f"Book {n}"} for n in range(total)[start : start + size]]


def reply(**body):
    return 200, JSON, json.dumps(body)


@pytest.fixture
def run(tmp_path):
    """Run a command over an old file. Gives the names that it saved, or "kept" if it exited 1 and left the file alone."""

    def run(app, name, path, *words):
        out, old = tmp_path / "out.csv", b"name\r\nFrom last night\r\n"
        out.write_bytes(old)
        with serving(app) as site:
            done = command(name, site + path, *words, "--delay", "0", "--retries", "0", "-o", out)
        assert done.returncode in (0, 1)
        if done.returncode == 0:
            return [row["name"] for row in saved(out)]
        assert out.read_bytes() == old
        return "kept"

    return run


# Lists that show a sign of more.


@pytest.mark.parametrize(
    "page, trouble", [(2, (302, {"Location": "/books"}, "")), (3, (404, {}, ""))], ids=["redirect", "404"]
)
def test_a_lost_page_that_the_pager_goes_past(run, page, trouble):
    """A page that is missing, or leads back to the first, is not the end of a list whose pager links to ten pages."""

    def app(request):
        return trouble if number(request) == page else catalogue(number(request))

    assert run(app, "records", "/books", *BOOKS, "--next") == "kept"


@pytest.mark.parametrize(
    "paging", [("--page-param", "p"), ("--next", "a.nxt")], ids=["parameter", "selector"]
)
def test_a_wrong_way_to_page(run, paging):
    """A parameter that the site ignores, or a mistyped selector, does not make the first page the whole list."""
    assert run(lambda request: catalogue(number(request)), "records", "/books", *BOOKS, *paging) == "kept"


def test_page_3_of_10_with_no_next(run):
    """A page that says "Page 3 of 10" is not the last, though its Next link is missing."""

    def app(request):
        page = number(request)
        return layout(
            shelf(page, 100)
            + f"<p class=position>Page {page} of 10</p>"
            + just_next(page) * (page not in (3, 10))
        )

    assert run(app, "records", "/books", *BOOKS, "--next") == "kept"


def test_later_pages_that_robots_txt_forbids(run):
    """The first page is not the whole list when robots.txt forbids the others."""
    pages = {f"/books?page={n}": catalogue(n) for n in range(1, 11)}
    pages.update(
        {
            "/books": catalogue(1),
            "/robots.txt": (200, {"Content-Type": "text/plain"}, "User-agent: *\nDisallow: /*?page=\n"),
        }
    )
    assert run(pages, "records", "/books", *BOOKS, "--next") == "kept"


def test_next_is_a_submit_button(run):
    """An enabled Next button is either pressed to the end of the list, or fails the run."""

    def app(request):
        form = dict(parse_qsl(request.body))
        page = int(form.get("__VIEWSTATE", 1)) + ("ctl00$pager$next" in form)
        button = f'<input type=submit name="ctl00$pager$next" value=Next {"disabled" * (page == 3)}>'
        return layout(
            f"<form method=post action=/books.aspx><input type=hidden name=__VIEWSTATE value={page}>{shelf(page, 25)}<div class=pager>{button}</div></form>"
        )

    assert run(app, "records", "/books.aspx", *BOOKS, "--next") == names(25)


def test_an_api_that_clamps_the_page(run):
    """A repeat of page 3 is not the end of a list whose total is 100."""

    def app(request):
        return reply(total=100, items=items(min(number(request), 3) * 10 - 10, 100))

    assert run(app, "get", "/api", *ITEMS, "--page-param", "page") == "kept"


@pytest.mark.parametrize(
    "paging, lost_at",
    [(["cursr", "--page-param", "after"], None), (["cursor", "--page-param", "after"], 30), ([], None)],
    ids=["mistyped", "null", "unnamed"],
)
def test_has_more_with_no_cursor_to_follow(run, paging, lost_at):
    """A reply that says has_more is not the last, though its cursor is mistyped, null or not named."""

    def app(request):
        end = int(request.query.get("after", "c0")[1:]) + 10
        return reply(
            items=items(end - 10, 50), has_more=end < 50, cursor=None if end in (lost_at, 50) else f"c{end}"
        )

    assert run(app, "get", "/api", *ITEMS, "--next", *paging) == "kept"


def test_a_scroll_id_that_stays_the_same(run):
    """A cursor that never changes, and brings new rows each time, is not the end of the list."""
    sent = []

    def app(request):
        sent[:] = [sent[0] + 10 if "scroll_id" in request.query else 0]
        return reply(_scroll_id="c2Nhbg", total=45, items=items(sent[0], 45))

    assert run(app, "get", "/api", *ITEMS, "--next", "_scroll_id", "--page-param", "scroll_id") == names(45)


@pytest.mark.parametrize("hidden", [range(10, 20), (12, 13)], ids=["empty", "short"])
def test_an_offset_page_with_rows_held_back(run, hidden):
    """An empty or short page of an API that says it has more neither ends the list nor repeats rows."""

    def app(request):
        start = int(request.query.get("resultOffset", 0))
        return reply(
            items=[one for one in items(start, 35) if one["id"] not in hidden],
            exceededTransferLimit=start + 10 < 35,
        )

    every = [f"Book {n}" for n in range(35) if n not in hidden]
    assert run(app, "get", "/query?resultRecordCount=10", *ITEMS, "--page-param", "resultOffset") == every


def test_an_offset_that_counts_from_one(run):
    """A startIndex that counts from 1 gives no row twice."""

    def app(request):
        start = max(int(request.query.get("startIndex", 1)), 1)
        return reply(totalResults=25, startIndex=start, itemsPerPage=10, items=items(start - 1, 25))

    assert run(app, "get", "/Users", *ITEMS, "--page-param", "startIndex") == names(25)


# Error pages sent with status 200.


@pytest.mark.parametrize(
    "error, rel", [(DATABASE, ""), (GATEWAY, "rel=next"), (POLISH, "")], ids=["database", "gateway", "polish"]
)
def test_next_leads_to_a_page_without_the_sites_layout(run, error, rel):
    """A page with no rows and none of the site's layout is an error, whatever it says."""

    def app(request):
        return (
            error
            if number(request) == 3
            else layout(
                shelf(number(request), 50) + just_next(number(request), rel=rel) * (number(request) < 5)
            )
        )

    assert run(app, "records", "/books", *BOOKS, "--next") == "kept"


def library(odd):
    """Eight books, each with a page of its own. `odd` has other replies for some of them."""

    def app(request):
        if not request.target.startswith("/book/"):
            return layout(shelf(1, 8)) if request.target == "/books" else None
        n = int(request.target[6:])
        return odd.get(n) or book(f"Book {n}", n)

    return app


def book(title, n):
    return layout(f"<p class=isbn>978-0-00-00000{n}</p><p class=shelf>Shelf {n}</p>", title)


FIELDS = ["--field", "name=h1", "--field", "isbn=.isbn", "--field", "shelf=.shelf"]


@pytest.mark.parametrize(
    "error, at",
    [(DATABASE, [5]), (layout("<p>Nie udało się.</p>", "Ups!"), range(2, 8))],
    ids=["bare-once", "same-six-times"],
)
def test_an_error_page_that_fills_one_field(run, error, at):
    """A page that lacks the layout, or is the same at many URLs with most fields empty, is no record though it has an <h1>."""
    assert run(library(dict.fromkeys(at, error)), "crawl", "/books", "--match", "/book/", *FIELDS) == "kept"


# Healthy sites.


@pytest.mark.parametrize("first", [0, 1])
def test_the_url_as_typed_is_read_first(run, first):
    """Whether a site numbers its pages from 0 or from 1, a URL with no number gives every row once."""
    asked = []

    def app(request):
        asked.append(request.target)
        page = max(int(request.query.get("page", first)) - first, 0) + 1
        return layout(shelf(page, 35) + just_next(page + first - 1, rel="rel=next") * (page < 4))

    assert run(app, "records", "/books", *BOOKS, "--page-param", "page") == names(35)
    assert asked[0] == "/books"


def test_an_api_that_counts_from_zero(run):
    def app(request):
        page = int(request.query.get("page", 0))
        return reply(content=items(page * 3, 12, size=3), number=page, totalPages=4, totalElements=12)

    assert run(app, "get", "/api", "--path", "content", "--page-param", "page") == names(12)


def test_a_pager_that_counts_from_zero():
    """The bare URL's Next leads to ?page=1. No selector is given, and the link has no rel."""

    def app(request):
        page = int(request.query.get("page", 0))
        return layout(shelf(page + 1, 40) + just_next(page, "Next ›") * (page < 3)) if page < 4 else None

    with serving(app) as site:
        assert [row["title"] for row in ss.scrape(site + "/books", param="page", delay=0)] == names(40)


@pytest.mark.parametrize(
    "lang, title, word, nothing",
    [
        ("pl", "Książki", "Dalej", "Brak produktów"),
        ("en", "Vacancies", "Next", "There are currently no vacancies."),
    ],
    ids=["pl", "en"],
)
def test_next_on_every_page(run, lang, title, word, nothing):
    """An empty page that keeps the site's layout, the list's heading and its pager is the end, in any language."""

    def app(request):
        page = number(request)
        return layout(
            (shelf(page, 25) if page <= 3 else f"<p>{nothing}</p>") + just_next(page, word), title, lang
        )

    assert run(app, "records", "/books", *BOOKS, "--next", "a.next") == names(25)


def test_next_on_every_page_and_then_a_404(run):
    """A 404 after a short page, whose only sign of more is the Next that every page has, is the end."""

    def app(request):
        return (
            layout(shelf(number(request), 25) + just_next(number(request))) if number(request) <= 3 else None
        )

    assert run(app, "records", "/books", *BOOKS, "--next") == names(25)


def test_a_total_that_drifts(run):
    """A total that ends up two above the rows that were read does not fail the run."""

    def app(request):
        return reply(total=min(24 + number(request), 27), items=items(number(request) * 10 - 10, 25))

    assert run(app, "get", "/api", *ITEMS, "--page-param", "page") == names(25)


def test_a_last_reply_that_keeps_its_cursor(run):
    """A reply that says has_more is false, and has reached its total, is the last though it still has a cursor."""

    def app(request):
        start = int(request.query.get("after", "c0")[1:])
        return reply(items=items(start, 25), total=25, has_more=start < 20, cursor=f"c{min(start + 10, 20)}")

    assert run(app, "get", "/api", *ITEMS, "--next", "cursor", "--page-param", "after") == names(25)


@pytest.mark.parametrize(
    "path, limit, wanted",
    [("/books", ["--max-pages", "2"], names(20)), ("/books?page=4", [], names(50, 30))],
    ids=["max-pages", "later-start"],
)
def test_a_part_that_was_asked_for(run, path, limit, wanted):
    """Stopping at --max-pages, or starting from a later page, is the user's own choice and no failure."""

    def app(request):
        return layout(
            "<p class=count>50 results</p>" + shelf(number(request), 50) + pager(number(request), 5)
        )

    assert run(app, "records", path, *BOOKS, "--next", *limit) == wanted


def test_an_issue_number_is_not_a_page_number(run):
    """On the last page, page 4, a row's link "#5" is neither followed nor taken for a sign of more."""

    def app(request):
        if request.target.startswith("/books/"):
            return layout("<ul><li class=book><h3>A comment</h3></li></ul>", "Issue")
        page = number(request)
        rows = "".join(
            f'<li class=book><h3>Book {n}</h3><a class=index href="/books/{35 - n}">#{35 - n}</a></li>'
            for n in range(35)[page * 10 - 10 : page * 10]
        )
        return layout(f"<ul>{rows}</ul>" + pager(page, 4).replace("rel=next", ""))

    assert run(app, "records", "/books", *BOOKS, "--next") == names(35)


def test_a_clamped_last_page_that_links_to_itself():
    """`paginate` gives the last page once, on a site that answers any later number with it."""

    def app(request):
        page = min(number(request), 3)
        links = "".join(
            f'<li><a href="?page={n}" {"aria-current=page" * (n == page)}>{n}</a></li>' for n in (1, 2, 3)
        )
        return layout(shelf(page, 25) + f"<nav class=pager><ul>{links}</ul></nav>")

    with serving(app) as site:
        pages = ss.paginate(site + "/books?page=1", param="page", delay=0)
        assert [
            row["name"] for page in pages for row in ss.records(page, "li.book", {"name": "h3"})
        ] == names(25)


def test_books_with_titles_like_apologies(run):
    """A page that has the site's layout and gives its fields is data, whatever its title."""
    titles = {0: "Be Right Back", 3: "Something Went Wrong", 7: "Too Many Requests"}
    app = library({n: book(title, n) for n, title in titles.items()})
    assert run(app, "records", "/books", "li.book", "year=.year", "--detail", "a@href", *FIELDS) == [
        titles.get(n, f"Book {n}") for n in range(8)
    ]


@pytest.mark.parametrize(
    "rules", [[], ["--follow", "/issues", "--match", r"/issues/\d+$"]], ids=["no-rules", "follow"]
)
def test_a_new_issue_link_that_bounces_to_a_login(run, rules):
    """In a crawl that never logged in, a "New issue" link that leads to the login form is skipped."""
    new = '<a class=button href="/issues/new">New issue</a>'
    pages = {f"/issues/{n}": layout(f"<p>It breaks on step {n}.</p>{new}", f"Issue {n}") for n in range(1, 5)}
    pages["/issues"] = layout(
        new + "".join(f'<p><a href="/issues/{n}">Issue {n}</a></p>' for n in range(1, 5)), "Tracker"
    )
    pages["/issues/new"] = 303, {"Location": "/user/login"}, ""
    pages["/user/login"] = layout(
        "<form method=post><input name=user><input type=password name=word><button>Sign in</button></form>",
        "Sign in",
    )
    got = run(pages, "crawl", "/issues", *rules, "--field", "name=h1")
    assert sorted(name for name in got if name.startswith("Issue")) == [f"Issue {n}" for n in range(1, 5)]


def test_later_pages_are_asked_for_in_the_first_pages_format(run):
    """The first URL names JSON. Its next link does not, and the server sends HTML unless it is asked for JSON."""

    def app(request):
        page = number(request)
        if request.path != "/books.json" and "json" not in request.headers["Accept"]:
            return catalogue(page, 25)
        return reply(items=items(page * 10 - 10, 25), next=f"/books?page={page + 1}" if page < 3 else None)

    assert run(app, "records", "/books.json", "--next") == names(25)


@pytest.mark.parametrize("trouble", [(404, {}, ""), (302, {"Location": "/books"}, ""), layout("<ul></ul>")])
def test_a_gap_in_a_list_whose_only_sign_is_next_is_found_by_looking_further(run, trouble):
    def app(request):
        page = number(request)
        return trouble if page == 3 else layout(shelf(page, 50) + just_next(page) * (page < 5))

    assert run(app, "records", "/books", *BOOKS, "--next") == "kept"


def test_an_empty_page_that_keeps_its_pager_is_passed(run):
    def app(request):
        return layout(shelf(number(request), 40) * (number(request) != 2) + pager(number(request), 4))

    assert run(app, "records", "/books", *BOOKS, "--next") == names(10) + names(40, 20)


def test_next_is_an_image_button(run):
    def app(request):
        form = dict(parse_qsl(request.body))
        page = int(form.get("page", 1)) + ("btnNext.x" in form)
        button = "<input type=image name=btnNext src=right.gif>" * (page < 3)
        return layout(
            f"<form method=post><input type=hidden name=page value={page}>{shelf(page, 25)}{button}</form>"
        )

    assert run(app, "records", "/books", *BOOKS, "--next") == names(25)


@pytest.mark.parametrize(
    "control", ['<a href="#" onclick="Search.page(2)">Next</a>', "<button>Load more</button>"]
)
def test_a_next_that_needs_a_script_is_no_end(run, control):
    assert (
        run(lambda request: layout(shelf(1, 25) + control), "records", "/books", *BOOKS, "--next") == "kept"
    )


def test_an_allowed_failure_does_not_excuse_the_pages_behind_it(run):
    def app(request):
        return (500, {}, "") if number(request) == 3 else catalogue(number(request))

    assert run(app, "records", "/books", *BOOKS, "--next", "--allow-failures", "3") == "kept"
    assert run(app, "records", "/books", *BOOKS, "--page-param", "page", "--allow-failures", "1") == names(
        20
    ) + names(100, 30)


def test_a_selector_that_takes_only_some_rows_does_not_fall_short_of_the_total(run):
    def app(request):
        return layout(
            "<p class=count>30 results</p>"
            + shelf(number(request), 30)
            + just_next(number(request)) * (number(request) < 3)
        )

    assert run(app, "records", "/books", "li.book:first-child", "name=h3", "--next") == [
        "Book 0",
        "Book 10",
        "Book 20",
    ]


def test_plain_pages_that_give_their_fields_are_a_part_of_the_site(run):
    """Print views have none of the layout, but differ from each other, as error pages do not."""
    plain = {
        n: f"<title>Print</title><h1>Book {n}</h1><p class=isbn>978</p><p class=shelf>7</p>" for n in (5, 6)
    }
    assert sorted(run(library(plain), "crawl", "/books", "--match", "/book/", *FIELDS)) == names(8)


def test_words_decide_where_there_is_no_other_page_to_compare(run):
    assert run({"/": DATABASE}, "crawl", "/", "--field", "name=h1") == "kept"


@pytest.mark.parametrize("first", [0, 1])
def test_an_api_that_needs_its_page_number_loses_no_page(run, first):
    def app(request):
        page = int(request.query.get("page", -1)) - first
        return reply(items=items(page * 10, 25)) if page >= 0 else (400, JSON, '{"error": "give a page"}')

    assert run(app, "get", "/api", *ITEMS, "--page-param", "page") == names(25)


def test_the_next_offset_in_a_reply_is_not_taken_for_its_own(run):
    def app(request):
        start = int(request.query.get("sroffset", 0))
        return reply(items=items(start, 25), **{"continue": {"sroffset": start + 10}})

    assert run(app, "get", "/api", *ITEMS, "--page-param", "sroffset") == names(25)


def test_a_page_that_comes_again_is_known_though_its_links_have_another_query(run):
    def app(request):
        if number(request) > 3:
            return 302, {"Location": "/books?e=1"}, ""
        return catalogue(number(request), 25).replace('">Book', f'?back={request.target[7:]}">Book')

    assert run(app, "records", "/books", *BOOKS, "link=a@href", "--page-param", "page") == names(25)


def test_a_page_that_a_script_draws_is_no_error_page(run):
    app = library({5: "<title>API</title><div id=docs></div><script src=/docs.js></script><h1>Book 5</h1>"})
    assert sorted(set(run(app, "crawl", "/books", "--field", "name=h1")) - {"Books"}) == names(8)


def test_a_button_whose_place_in_the_pager_says_next(run):
    def app(request):
        page = int(request.query.get("to", 1))
        button = f"<div class=pagenav-next><button name=to value={page + 1}>less recent</button></div>"
        return layout(f"<form>{shelf(page, 25)}{button * (page < 3)}</form>")

    assert run(app, "records", "/books", *BOOKS, "--next") == names(25)


def test_an_empty_list_beside_a_login_box_is_empty():
    box = "<nav><form><input name=user><input type=password name=word></form></nav>"
    with serving(lambda request: layout(f"{box}<ul class=books></ul>")) as site:
        job = ss.scrape(site, "li.book", {"name": "h3"}, delay=0)
        assert (list(job), job.is_really_empty) == ([], True)
