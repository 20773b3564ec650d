"""Small sites and replies to serve, and crawlers for them."""

import json

from commands import QUICK

import stdscrape as ss
from fixtures.server import Reply

LOGIN = "<h1>Please log in</h1><form method=post><input name=user><input type=password name=word></form>"
LOGIN_BOX = (
    "<header><form action=/login method=post><input name=user><input type=password name=word></form></header>"
)
CRAWL = ["--match", "/p/", "--field", "name=h1", *QUICK]


def links(*urls):
    return "".join(f'<a href="{url}">x</a>' for url in urls)


def as_json(value):
    return Reply(json.dumps(value), type="application/json")


def items(numbers):
    return [f"Item {n:02}" for n in numbers]


def shop(size=12):
    """The routes of an index and its items."""
    pages = {f"/p/{n}": f"<h1>Item {n:02}</h1>" for n in range(size)}
    return {"/": links(*pages), "/login": LOGIN, **pages}


def spoil(server, numbers, reply):
    server.routes.update({f"/p/{n}": reply for n in numbers})


def crawler_of(server, start="/", pattern="", **options):
    """A crawler whose records are the headings of its pages."""
    crawler = ss.Crawler(server.url + start, **{"delay": 0, "session": ss.Session(retries=0), **options})
    crawler.on(pattern, lambda page: [{"name": one.text} for one in page.document.find_all("h1")])
    return crawler


def records_of(crawler):
    """All that a crawl gives. It must end in IncompleteError if, and only if, it is not whole."""
    found = []
    try:
        found.extend(crawler)
    except ss.IncompleteError:
        assert not crawler.report.whole
    else:
        assert crawler.report.whole
    return found


def names(crawler):
    return sorted(record["name"] for record in records_of(crawler))


def whole_crawl(server, *where, **options):
    crawler = crawler_of(server, *where, **options)
    found = names(crawler)
    assert (crawler.report.whole, crawler.report.failed) == (True, {})
    return found


def crawl(start, **options):
    """A crawler whose records are the paths of its pages."""
    crawler = ss.Crawler(start, **{"delay": 0, **options})
    crawler.on("", lambda page: {"path": "/" + page.url.split("/", 3)[3]})
    return crawler


def paths(crawler):
    return sorted(record["path"] for record in records_of(crawler))


def reasons(outcomes):
    return {"/" + url.split("/", 3)[3]: reason.partition(":")[0] for url, reason in outcomes.items()}


def gaps(server):
    times = [request.time for request in server.requests]
    return [later - earlier for earlier, later in zip(times, times[1:])]


def rows_linking_to(*urls):
    return "".join(
        f"<li><b>row{n}</b>" + (f" <a href={url}>more</a>" if url else "") for n, url in enumerate(urls)
    )


def named(parameters, body="x"):
    return Reply(body, headers={"Content-Disposition": f"attachment; {parameters}"}, type="application/pdf")


def echo_cookies(request):
    return request.headers.get("Cookie", "")
