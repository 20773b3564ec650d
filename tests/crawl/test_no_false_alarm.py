"""Healthy sites that look faulty are crawled whole."""

import json
from pathlib import Path

import pytest
from commands import QUICK, names_in, run
from sites import CRAWL, LOGIN_BOX, crawler_of, items, links, names, reasons, shop, spoil, whole_crawl

import stdscrape as ss
from fixtures.server import Reply, redirect


def test_dead_links_are_gone_and_not_failed(serve):
    server = serve(shop(30))
    spoil(server, range(2, 29), Reply("Not found", 404))
    spoil(server, [5], Reply("Withdrawn", 410))
    crawler = crawler_of(server)
    assert (names(crawler), crawler.report.whole) == (items([0, 1, 29]), True)
    assert reasons(crawler.report.skipped) == {f"/p/{n}": "gone" for n in range(2, 29)}
    assert run("crawl", server.url, *CRAWL, "-o", "out.csv").returncode == 0


def test_the_users_limits_and_the_sites_rules_leave_a_run_whole(serve):
    other = serve({})
    server = serve({**shop(6), "/robots.txt": "User-agent: *\nDisallow: /p/0"})
    server.routes["/"] += links(other.url) + "<a href=/cart rel=nofollow>x</a>"
    spoil(server, [1], Reply(b"%PDF-1.4", type="application/pdf"))
    spoil(server, [2], redirect(other.url + "/partner"))
    assert whole_crawl(server) == items([3, 4, 5])
    assert whole_crawl(server, max_depth=0) == []
    assert whole_crawl(serve(shop()), max_pages=3, per_host=1) == items([0, 1])


@pytest.mark.parametrize("options", [CRAWL, ["--rows", "h1", "--field", "name=.", *QUICK]])
def test_aliases_of_a_page_with_no_records(serve, options):
    server = serve(shop(3))
    index = server.routes["/"] + links(
        "/", "/index.html", "/?ref=logo", "/help", "/help/", "/help/index.html"
    )
    server.routes.update({"/": index, "/index.html": index})
    server.routes.update(dict.fromkeys(["/help", "/help/", "/help/index.html"], "<p>Write to us"))
    assert run("crawl", server.url, *options, "-o", "out.csv").returncode == 0
    assert sorted(names_in("out.csv")) == items(range(3))


def test_a_login_box_in_every_header(serve):
    server = serve({path: LOGIN_BOX + page for path, page in shop(4).items()})
    server.routes.update({"/p/3": redirect("/p/cup"), "/p/cup": LOGIN_BOX + "<h1>Item 03</h1><p>A blue cup."})
    assert whole_crawl(server) == items(range(4))


def test_a_link_to_the_login_page_is_no_bounce(serve):
    server = serve(shop(4))
    for n in range(4):
        server.routes[f"/p/{n}"] += links("/login", f"/login?next=%2Fp%2F{n}")
    assert run("crawl", server.url, *CRAWL, "-o", "out.csv").returncode == 0
    assert sorted(names_in("out.csv")) == items(range(4))


def test_old_addresses_that_lead_to_one_page(serve):
    server = serve(shop(6))
    spoil(server, [1, 2], redirect("/p/0", 301))
    spoil(server, [3, 4], redirect("/", 301))
    assert whole_crawl(server) == items([0, 5])


@pytest.mark.parametrize(
    "pages",
    [
        {"/account": redirect("/login?next=%2Faccount")},
        {"/contact": "<h1>Contact</h1><p>We will get right back to you."},
        dict.fromkeys(["/cart", "/wishlist"], "<div id=app></div><script src=/app.js></script>"),
    ],
    ids=["my account", "contact", "script shells"],
)
def test_a_shops_other_pages_raise_no_alarm(serve, pages):
    server = serve({**shop(3), **pages})
    server.routes["/"] += links(*pages)
    assert run("crawl", server.url, *CRAWL).returncode == 0


def test_a_crawl_with_a_dead_link_is_whole(serve):
    server = serve({"/": "<title>t</title><a href=/gone>"})
    done = run("crawl", server.url, "--delay", "0", "-o", "f.json")
    assert done.returncode == 0 and "/gone: gone: HTTP 404" in done.err
    assert json.loads(Path("f.json").read_text()) == [{"url": server.url + "/", "status": 200, "title": "t"}]


def test_a_folders_index_in_several_orders_is_no_error_page(serve):
    """The four descending pages are equal, and bring no new link."""
    routes = {"/": links(*(f"/{n}/" for n in range(12)))}
    for n in range(12):
        routes[f"/{n}/"] = lambda request, n=n: (
            f"<h2>Index of {'abcdefghijkl'[n]}</h2>"
            + links(*(f"?C={key}&O={'D' if request.query.get('O') == 'A' else 'A'}" for key in "NMSD"))
            + links(f"/p/{n}", "/")
            + f"<p>Order {request.query.get('O')}"
        )
        routes[f"/p/{n}"] = shop(12)[f"/p/{n}"]
    assert whole_crawl(serve(routes), per_host=1) == items(range(12))


@pytest.mark.parametrize("path", ["/logout", "/account/sign-out/", "/index.php?action=logout&t=1"])
def test_a_crawl_does_not_end_its_own_login(serve, path):
    server = serve(shop(3))
    server.routes["/"] += links(path)
    crawler = crawler_of(server, session=ss.Session(auth="token"))
    assert (names(crawler), reasons(crawler.report.skipped)) == (items(range(3)), {path: "login"})
