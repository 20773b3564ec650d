"""A list of four pages to serve, and the ways to read it."""

from commands import QUICK, names_in, run
from sites import LOGIN, as_json

import stdscrape as ss
from fixtures.server import Reply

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


def assert_cut_short_at_page_3(save, pages, fault):
    assert save().returncode == 0
    pages[3] = fault
    assert save().returncode == 1
    assert (names_in("out.csv"), names_in("out.partial.csv")) == (rows_of([1, 2, 3, 4]), rows_of([1, 2]))


def with_pager(page):
    return list_page(page) + "".join(f'<a href="?page={n}">{n}</a>' for n in range(1, 5) if n != page)
