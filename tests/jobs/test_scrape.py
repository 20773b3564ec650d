"""A Python program gets the records and the verdict that a command gets, and a command needs little to be named."""

import json
import threading
import time
from decimal import Decimal
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest
from apps import JSON, saved, serving
from commands import run as command
from sites import records_of, whole_crawl

import stdscrape as ss
from fixtures.server import Reply

NAMES = [f"Teapot {n}" for n in range(12)]
OLD = b"name\r\nFrom last night\r\n"


def layout(main, title="Teapots", lang="en", head=""):
    return f"""<!doctype html><html lang={lang}><head><meta charset=utf-8><title>{title} | Corner shop</title>{head}
    <link rel=stylesheet href=/static/site.css></head><body><header class=masthead><a class=logo href=/shop>Corner shop</a>
    <nav class=menu><a href=/shop>Shop</a> <a href=/delivery>Delivery</a> <a href=/about>About us</a></nav></header>
    <main class=content><h1>{title}</h1>{main}</main>
    <footer class=colophon><p>Open Monday to Saturday. <a href=/privacy>Privacy</a></p></footer></body></html>"""


def cards(numbers):
    """Only teapots 5 and 6 have a stock note, so no single page shows every column."""
    card = (
        '<li class=item><h3><a href="/item/{0}">Teapot {0}</a></h3><span class=price>£{1}.50</span>{2}</li>'
    )
    return (
        "<ul class=goods>"
        + "".join(card.format(n, n + 10, "<em class=stock>Sold out</em>" * (n in (5, 6))) for n in numbers)
        + "</ul>"
    )


def next_link(page, last):
    return f'<nav class=pager><a class=next href="/shop?page={page + 1}">Next</a></nav>' * (page < last)


def shop(request):
    """Twelve teapots, four to a page. Each has a page of its own."""
    if request.target.startswith("/item/"):
        n = int(request.target[6:])
        return layout(f"<p class=sku>TP-{n}</p>", f"Teapot {n}")
    page = int(request.query.get("page", 1))
    return (
        layout(cards(range(12)[page * 4 - 4 : page * 4]) + next_link(page, 3))
        if request.target.startswith("/shop")
        else None
    )


def reply(body):
    return 200, JSON, json.dumps(body)


def printed(*words):
    """The records of a command that must succeed."""
    done = command(*words, "--delay", "0", "--format", "jsonl")
    assert done.returncode == 0, done.err
    return [json.loads(line) for line in done.out.splitlines()]


class Busy:
    """The shop, counting how many requests it has at once. Teapot 0 is the slowest, so replies come out of order."""

    def __init__(self):
        self.now, self.most, self.lock = 0, 0, threading.Lock()

    def __call__(self, request):
        with self.lock:
            self.now += 1
            self.most = max(self.most, self.now)
        time.sleep(0.4 if request.target == "/item/0" else 0.1)
        with self.lock:
            self.now -= 1
        return shop(request)


def test_found_selectors_over_pages():
    """With nothing named, `scrape` gives the command's records, all with the same columns, and says what it used."""
    with serving(shop) as site:
        job = ss.scrape(site + "/shop", next=True, delay=0)
        records = list(job)
        assert records == printed("records", site + "/shop", "--next")
        assert list(ss.scrape(site + "/shop", job.rows, job.fields, next=True, delay=0)) == records
    assert [record["title"] for record in records] == NAMES
    assert len({tuple(record) for record in records}) == 1 and job.report.whole


def test_paging_by_post():
    """`data` is posted for each page, with the page's number raised in it."""

    def app(request):
        form = dict(parse_qsl(request.body))
        if form.get("q") != "teapot":
            return 400, {}, ""
        return layout(cards(range(12)[int(form["page"]) * 4 - 4 :][:4]))

    with serving(app) as site:
        records = list(
            ss.scrape(
                site + "/search",
                "li.item",
                {"name": "h3"},
                param="page",
                data={"q": "teapot", "page": "1"},
                delay=0,
            )
        )
        assert records == printed(
            "records",
            site + "/search",
            "li.item",
            "name=h3",
            "--page-param",
            "page",
            "-d",
            "q=teapot",
            "-d",
            "page=1",
        )
    assert records == [{"name": name} for name in NAMES]


def test_a_table_over_pages():
    """`table=True` reads the same table on each page, though another is larger on the last."""

    def app(request):
        page = int(request.query.get("page", 1))
        hours = (
            "<table><tr><th>Day<th>Hours"
            + "".join(f"<tr><td>{day}<td>9 to 5" for day in ("Monday", "Tuesday", "Friday"))
            + "</table>"
        )
        rows = "".join(f"<tr><td>Teapot {n}<td>{n + 10}.50" for n in range(12)[page * 11 - 11 : page * 11])
        return layout(f"{hours}<table><tr><th>Name<th>Price{rows}</table>" + next_link(page, 2))

    with serving(app) as site:
        records = list(ss.scrape(site + "/shop", table=True, next=True, delay=0))
        assert records == printed("tables", site + "/shop", "--next")
    assert [record["Name"] for record in records] == NAMES


def test_a_small_grid_with_its_pager_inside():
    """The table of page numbers inside a small grid is neither the table to read nor a row of it."""

    def app(request):
        page = int(dict(parse_qsl(request.body)).get("__EVENTARGUMENT", "Page$1")[5:])
        link = "<td><a href=\"javascript:__doPostBack('grid','Page${0}')\">{0}</a></td>"
        numbers = "".join(f"<td><span>{n}</span></td>" if n == page else link.format(n) for n in range(1, 13))
        rows = "".join(
            f"<tr><td>{n}</td><td>Teapot {n}</td></tr>" for n in range(36)[page * 3 - 3 : page * 3]
        )
        hidden = "".join(
            f'<input type=hidden name={name} value="">'
            for name in ("__EVENTTARGET", "__EVENTARGUMENT", "__VIEWSTATE")
        )
        grid = f"<table id=grid><tr><th>Id</th><th>Name</th></tr>{rows}<tr><td colspan=2><table><tr>{numbers}</tr></table></td></tr></table>"
        return layout(f"<form method=post action=/grid.aspx>{hidden}{grid}</form>")

    with serving(app) as site:
        assert [row.get("Name") for row in printed("tables", site + "/grid.aspx", "--next")] == [
            f"Teapot {n}" for n in range(36)
        ]


@pytest.mark.parametrize("delay, allowed", [(0, (2, 3, 4)), (0.01, (1,))], ids=["no-delay", "delay"])
def test_detail_pages(delay, allowed):
    """Detail pages are joined in the list's order, and fetched up to four at once, or one at once if there is a delay."""
    app = Busy()
    with serving(app) as site:
        records = list(
            ss.scrape(
                site + "/shop",
                "li.item",
                {"name": "h3"},
                next="a.next",
                detail="a@href",
                detail_fields={"sku": ".sku"},
                delay=delay,
            )
        )
    with serving(shop) as site:
        assert records == printed(
            "records",
            site + "/shop",
            "li.item",
            "name=h3",
            "--next",
            "a.next",
            "--detail",
            "a@href",
            "--field",
            "sku=.sku",
        )
    assert records == [{"name": f"Teapot {n}", "sku": f"TP-{n}"} for n in range(12)]
    assert app.most in allowed


def test_several_sources():
    """Several URLs are fetched up to four at once, and their records come in the order given, each with its source."""
    app = Busy()
    with serving(app) as site:
        urls = [f"{site}/item/{n}" for n in range(12)]
        records = list(ss.scrape(urls, "main", {"name": "h1"}, delay=0))
        assert 2 <= app.most <= 4
        assert records == printed("records", *urls, "main", "name=h1")
    assert records == [{"source": url, "name": name} for url, name in zip(urls, NAMES)]


def test_a_failed_detail_page(tmp_path):
    """A detail page that fails keeps the old file, in Python as in the command, unless one failure is allowed."""
    out = tmp_path / "out.csv"
    out.write_bytes(OLD)
    with serving(lambda request: (400, {}, "") if request.target == "/item/2" else shop(request)) as site:

        def job(**more):
            return ss.scrape(
                site + "/shop",
                "li.item",
                {"name": "h3"},
                detail="a@href",
                detail_fields={"sku": ".sku"},
                delay=0,
                **more,
            )

        assert (
            command(
                "records",
                site + "/shop",
                "li.item",
                "name=h3",
                "--detail",
                "a@href",
                "--field",
                "sku=.sku",
                "--delay",
                "0",
                "-o",
                out,
            ).returncode
            == 1
        )
        with pytest.raises(ss.IncompleteError):
            ss.save(job(), out)
        assert out.read_bytes() == OLD
        assert [record["sku"] for record in job(allow_failures=1) if record.get("sku")] == [
            "TP-0",
            "TP-1",
            "TP-3",
        ]


def test_typed_knows_the_pages_language():
    """On a German page, 1.234 is a thousand and more, in Python as in the command."""
    rows = "".join(
        f"<li class=item><h3>Kanne {n}</h3><span class=menge>{n}.234</span></li>" for n in (1, 2, 3)
    )
    with serving({"/lager": layout(f"<ul>{rows}</ul>", "Lager", "de")}) as site:
        records = ss.typed(ss.scrape(site + "/lager", "li.item", {"name": "h3", "menge": ".menge"}, delay=0))
        assert records == printed("records", site + "/lager", "li.item", "name=h3", "menge=.menge", "--typed")
    assert [record["menge"] for record in records] == [1234, 2234, 3234]


SHAPES = {
    "objects": lambda ids, url: {
        "count": 12,
        "next": url,
        "previous": None,
        "results": [{"id": n, "name": NAMES[n]} for n in ids],
    },
    "arrays": lambda ids, url: {
        "columns": ["id", "name"],
        "rows": [[n, NAMES[n]] for n in ids],
        "next": url and str(ids[-1]),
        "next_url": url,
    },
    "keyed": lambda ids, url: {
        "query": {"pages": {str(n + 100): {"id": n, "name": NAMES[n]} for n in ids}},
        "links": {"next": url},
    },
}


@pytest.mark.parametrize("shape", SHAPES)
def test_json_with_nothing_named(shape):
    """`records URL --next` and `scrape` find a JSON reply's list and its next URL."""

    def app(request):
        start = int(request.query.get("from", 0))
        url = f"http://{request.headers['Host']}/api?from={start + 5}" if start + 5 < 12 else None
        return reply(SHAPES[shape](range(12)[start : start + 5], url))

    with serving(app) as site:
        records = printed("records", site + "/api", "--next")
        assert [record["name"] for record in records] == NAMES
        assert list(ss.scrape(site + "/api", next=True, delay=0)) == records


def test_one_json_path_syntax():
    """A key with a dot in it can be named as the rows, just as it can be named as the next URL."""

    def app(request):
        start = int(request.query.get("skip", 0))
        return reply(
            {
                "d.results": [{"name": name} for name in NAMES[start : start + 6]],
                "@odata.nextLink": None if start else "/api?skip=6",
            }
        )

    with serving(app) as site:
        records = printed("get", site + "/api", "--path", "d.results", "--next", "@odata.nextLink")
        assert list(ss.scrape(site + "/api", "d.results", next="@odata.nextLink", delay=0)) == records
    assert records == [{"name": name} for name in NAMES]


def test_a_generator_over_a_crawl_that_is_not_whole(tmp_path):
    """Iterating a crawler raises at the end if pages failed, so records that pass through a generator keep the old file."""
    out = tmp_path / "out.csv"
    out.write_bytes(OLD)
    with serving(lambda request: (400, {}, "") if request.target == "/item/2" else shop(request)) as site:
        crawler = ss.Crawler(site + "/shop", delay=0)
        crawler.on(r"/item/")(lambda page: [{"name": page.document.find("h1").text}])
        with pytest.raises(ss.IncompleteError):
            ss.save(({**record, "shop": "corner"} for record in crawler), out)
    assert out.read_bytes() == OLD
    assert len(saved(tmp_path / "out.partial.csv")) == 3


def test_follow_with_a_handler():
    """The handler given to `follow` needs no rule, and is called once for each data, though two share a URL."""

    def detail(page):
        yield {**page.data, "sku": page.document.find(class_="sku").text}

    def orders(page):
        for order, n in enumerate([7, 8, 7]):
            page.follow(f"/item/{n}", {"order": order}, detail)

    with serving(shop) as site:
        crawler = ss.Crawler(site + "/shop", delay=0)
        crawler.on(r"/shop$")(orders)
        assert sorted((record["order"], record["sku"]) for record in crawler) == [
            (0, "TP-7"),
            (1, "TP-8"),
            (2, "TP-7"),
        ]


def test_a_handler_is_never_stopped_and_run_again():
    """A handler that reads `page.data` runs to its end each time, though a link reached its page before the data did."""
    begun, ended = [], []

    def item(page):
        begun.append(page.url)
        ended.append(page.data)
        yield {"name": page.document.find("h1").text}

    def listing(page):
        if page.url.endswith("page=3"):
            page.follow("/item/0", data="offer")

    with serving(shop) as site:
        crawler = ss.Crawler(site + "/shop", delay=0, per_host=1)
        crawler.on(r"/shop")(listing)
        crawler.on(r"/item/")(item)
        assert {record["name"] for record in crawler} == set(NAMES)
    assert len(begun) == len(ended) and ended.count("offer") == 1


def test_exclude():
    """URLs that match `exclude` are never fetched, and the run is whole without them."""
    asked = []
    with serving(lambda request: asked.append(request.target) or shop(request)) as site:
        assert whole_crawl(SimpleNamespace(url=site), "/shop", exclude=r"page=|/item/[12]$") == [
            "Teapot 0",
            "Teapot 3",
            "Teapots",
        ]
        records = printed("crawl", site + "/shop", "--exclude", r"page=|/item/[12]$", "--field", "name=h1")
    assert sorted(record["name"] for record in records) == ["Teapot 0", "Teapot 3", "Teapots"]
    assert not {"/item/1", "/item/2", "/shop?page=2"} & set(asked)


def test_ignore_robots_overrides_nofollow():
    """A page's nofollow is obeyed, unless --ignore-robots is given."""
    start = layout(cards(range(3)), head='<meta name=robots content="noindex, nofollow">')
    with serving(lambda request: start if request.target == "/shop" else shop(request)) as site:
        assert len(printed("crawl", site + "/shop")) == 1
        assert len(printed("crawl", site + "/shop", "--ignore-robots")) == 4


def test_quiet(tmp_path):
    """With --quiet a good run prints nothing, and a failed run still says so."""
    broken, out = [], tmp_path / "out.csv"
    with serving(
        lambda request: (400, {}, "") if broken and "page=2" in request.target else shop(request)
    ) as site:
        words = ["records", site + "/shop", "--next", "--delay", "0", "--quiet", "-o", out]
        good = command(*words)
        broken.append(True)
        bad = command(*words)
    assert (good.returncode, good.out, good.err, len(saved(out))) == (0, "", "", 12)
    assert bad.returncode == 1 and bad.err


def test_allow_empty():
    """--allow-empty makes a list that is really empty a success, but not an error that has no list."""
    with serving({"/none": reply({"items": []}), "/error": reply({"error": "bad token"})}) as site:

        def code(path, *more):
            return command("get", site + path, "--path", "items", "--format", "jsonl", *more).returncode

        assert (code("/none"), code("/none", "--allow-empty"), code("/error", "--allow-empty")) == (1, 0, 1)


SAME_JOBS = {
    "records {}/shop --next": ("/shop", {"next": True}),
    "records {}/year/2023 li name=a --detail a@href --field rating=.rating": (
        "/year/2023",
        {"rows": "li", "fields": {"name": "a"}, "detail": "a@href", "detail_fields": {"rating": ".rating"}},
    ),
    "records {}/api/reviews --next": ("/api/reviews", {"next": True}),
    "get {}/api/reviews --path items --next links.next": (
        "/api/reviews",
        {"rows": "items", "next": "links.next"},
    ),
    "get {}/api/reviews --path items --next cursor --page-param after --max-pages 2": (
        "/api/reviews",
        {"rows": "items", "next": "cursor", "param": "after", "max_pages": 2},
    ),
    "tables {}/archive.aspx --next": ("/archive.aspx", {"table": True, "next": True}),
    "tables {}/chart --match Rating": ("/chart", {"table": "Rating"}),
}


@pytest.mark.parametrize("breaks_at", [None, 1, 2])
@pytest.mark.parametrize("line", SAME_JOBS)
def test_a_recipe_gives_the_same_records_and_verdict_in_python(site, line, breaks_at):
    """With `breaks_at`, the site fails from that request on."""
    answer, asked = site.reply_to, []

    def reply_to(request):
        if request.path == "/robots.txt":
            return Reply("")
        asked.append(request)
        return Reply("Oops", 403) if breaks_at and len(asked) >= breaks_at else answer(request)

    site.reply_to = reply_to
    done = command(*line.format(site.url).split(), "--delay", "0", "--format", "jsonl")
    asked.clear()
    path, options = SAME_JOBS[line]
    job = ss.scrape(site.url + path, delay=0, **options)
    assert records_of(job) == [json.loads(text, parse_float=Decimal) for text in done.out.splitlines()]
    assert done.returncode == (not job.report.whole) == (breaks_at is not None and len(asked) >= breaks_at)


def test_hosts_are_fetched_at_once_and_each_gets_one_request_at_a_time(serve):
    both_asked, apps = threading.Barrier(2, timeout=20), [Busy(), Busy()]

    def host(app):
        return serve(
            {"*": lambda request: (request.path != "/item/1" or both_asked.wait() + 1) and app(request) or ""}
        )

    urls = [f"{server.url}/item/{n}" for server in map(host, apps) for n in (1, 2)]
    done = command("records", *urls, "main", "name=h1", "-f", "jsonl")
    assert [json.loads(line)["source"] for line in done.out.splitlines()] == urls
    assert [app.most for app in apps] == [1, 1]


def test_only_so_many_pages_are_fetched_past_a_slow_one(serve):
    def slow(request):
        time.sleep(0.7)
        asked.append(len(server.requests))
        return "<h1>Slow</h1>"

    asked, server = [], serve({"/0": slow, "*": lambda request: f"<h1>{request.path}</h1>"})
    urls = [f"{server.url}/{n}" for n in range(300)]
    assert [
        record["source"] for record in ss.scrape(urls, "h1", {"name": "."}, delay=0, robots=False)
    ] == urls
    assert 4 <= asked[0] <= 64


def test_files_and_urls_mix(site, tmp_path):
    (saved_page := tmp_path / "shop.html").write_bytes(ss.get(site.url + "/shop?page=3").content)
    records = list(ss.scrape([saved_page, site.url + "/shop"], "li.item", {"name": "h3"}, delay=0))
    assert [record["source"] for record in records] == [str(saved_page), *[site.url + "/shop"] * 3]
    with pytest.raises(ValueError, match="Path"):
        ss.scrape("shop.html")


def test_a_source_that_is_gone_is_no_whole_run_by_itself(site):
    with pytest.raises(ss.IncompleteError, match="404"):
        list(ss.scrape(site.url + "/nowhere", delay=0))


ECHOES = {
    "page": lambda asked: (
        int(asked.get("page", 1)) * 5 - 5,
        {"meta": {"current_page": int(asked.get("page", 1))}},
    ),
    "page from 0": lambda asked: (
        int(asked.get("page", 0)) * 5,
        {"number": int(asked.get("page", 0)), "totalPages": 3},
    ),
    "offset": lambda asked: (
        int(asked.get("startAt", 0)),
        {"startAt": int(asked.get("startAt", 0)), "total": 12},
    ),
    "token": lambda asked: (
        at := int(asked.get("pageToken", "t0")[1:]),
        {"nextPageToken": f"t{at + 5}" * (at < 10)},
    ),
    "continue": lambda asked: (
        at := int(asked.get("from", 0)),
        {"continue": {"from": at + 5, "continue": "-||"}} if at < 10 else {},
    ),
    "links": lambda asked: (
        at := int(asked.get("at", 0)),
        {"links": [{"rel": "next", "href": f"?at={at + 5}"}] * (at < 10)},
    ),
}


@pytest.mark.parametrize("way", ECHOES)
def test_the_way_on_is_found_in_a_reply(way):
    def app(request):
        start, envelope = ECHOES[way](request.query)
        return reply({**envelope, "teapots": [{"name": name} for name in NAMES[start : start + 5]]})

    with serving(app) as site:
        assert [record["name"] for record in ss.scrape(site + "/api", next=True, delay=0)] == NAMES


@pytest.mark.parametrize(
    ("page", "status"),
    [
        (layout("<ul class=goods></ul>"), 0),
        ("<p>No results", 0),
        ("<h1>Przerwa techniczna</h1>", 1),
        ("", 1),
        ("<div id=root></div><script src=app.js></script>", 1),
    ],
    ids=["empty list", "no results", "bare", "blank", "JavaScript"],
)
def test_allow_empty_empties_the_file_only_for_a_list_that_is_really_empty(tmp_path, page, status):
    (out := tmp_path / "out.csv").write_bytes(OLD)
    with serving({"/": page}) as site:
        assert command("records", site, "li.item", "name=h3", "--allow-empty", "-o", out).returncode == status
    assert out.read_bytes() == (OLD if status else b"\xef\xbb\xbfname\r\n")


def test_a_search_with_no_hits_does_not_save_its_filters(tmp_path):
    """When a list is empty, the drop-down filters above it do not replace the file."""
    out = tmp_path / "out.csv"
    out.write_bytes(OLD)
    menu = '<div class="dropdown filter"><span class=text>{0}</span><div class=menu><a href="/shop?q=zzz&{0}=all">All {0}s</a><a href="/shop?q=zzz&{0}=none">No {0}</a></div></div>'
    filters = "".join(
        menu.format(name) for name in ("colour", "maker", "size", "material", "pattern", "shape")
    )
    with serving(
        lambda request: layout(f"<div class=filters>{filters}</div><ul class=goods></ul><p>No results</p>")
    ) as site:
        assert command("records", site + "/shop?q=zzz", "--next", "--delay", "0", "-o", out).returncode == 1
    assert out.read_bytes() == OLD


def test_a_found_column_that_goes_empty_late():
    """When the price's class changes on page 11, the prices are still read, and the run says so."""
    changed = []

    def app(request):
        page = int(request.query.get("page", 1))
        rows = cards(range(page * 4 - 4, page * 4))
        return layout(
            (rows.replace("span class=price", "span class=cost") if changed and page > 10 else rows)
            + next_link(page, 12)
        )

    with serving(app) as site:
        usual = command("records", site + "/shop", "--next", "--delay", "0")
        changed.append(True)
        done = command("records", site + "/shop", "--next", "--delay", "0")
    assert usual.returncode == 0 and usual.out.count("£") == 48
    assert done.out.count("£") == 48 and "'price' has moved to span.cost" in done.err


@pytest.mark.parametrize(
    "data, count",
    [
        ({"address1": {"street": "Mill Lane"}, "phone2": {"number": "555"}}, 1),
        ({"17": {"name": "Tea"}, "18": {"title": "Jam"}}, 2),
        ({"Q42": {"name": "Tea"}, "9fb2": {"title": "Jam"}}, 2),
        ({"item1": {"name": "Tea"}, "item2": {"name": "Jam"}}, 2),
    ],
)
def test_an_object_is_a_list_only_if_its_keys_are_ids_or_its_values_are_alike(tmp_path, data, count):
    (tmp_path / "reply.json").write_text(json.dumps({"found": data}))
    assert len(list(ss.scrape(tmp_path / "reply.json", "found"))) == count
