"""Other spellings, redirects, session ids and growing queries neither repeat a page nor lose one."""

from itertools import count

import pytest
from sites import crawl, items, links, paths, reasons, shop, spoil, whole_crawl

import stdscrape as ss
from fixtures.server import Reply, redirect


def test_each_url_is_fetched_once(serve):
    spellings = ["/~a?x=1&y=2", "/%7ea?y=2&x=1#f", "b/../~a?x=1&y=2&", "/old", "/?", "#top"]
    server = serve({"*": links(*spellings), "/old": redirect("/~a?x=1&y=2", 301)})
    assert paths(crawl(server.url, per_host=1)) == ["/", "/~a?x=1&y=2"]
    assert len(server.requests) == 4


def test_a_redirect_to_itself_with_a_cookie_is_followed(serve):
    def gate(request):
        return (
            "in"
            if request.headers["Cookie"]
            else Reply(status=302, headers={"Location": "/", "Set-Cookie": "a=b"})
        )

    assert paths(crawl(serve({"/": gate}).url, state="s.db")) == ["/"]


def test_pages_that_bounce_through_one_address(serve):
    """The site renews its cookie by way of /refresh, on every fourth request."""
    pages, requests, back = shop(), count(1), []

    def page(request):
        if next(requests) % 4:
            return pages[request.path]
        back.append(request.path)
        return redirect("/refresh")

    server = serve({**pages, "/refresh": lambda request: redirect(back.pop())})
    spoil(server, range(12), page)
    assert whole_crawl(server, per_host=1) == items(range(12))


@pytest.mark.parametrize("mark", [";jsessionid=", "?PHPSESSID=", "?sid=", "?session_id="])
def test_session_ids_do_not_make_a_site_endless(serve, mark):
    ids = count(0xA3F09C1B7E5D42688C01D9E7B6A54F00)

    def page(request):
        key = f"{mark}{next(ids):x}"
        name = "About" if request.path.startswith("/about") else "Home"
        return f"<h1>{name}</h1>" + links("/" + key, "/about" + key)

    assert whole_crawl(serve({"*": page, "/robots.txt": ""}), max_pages=40) == ["About", "Home"]


@pytest.mark.parametrize("start", ["", "af"])
def test_a_long_sid_may_name_a_page_too(serve, start):
    stories = links(*(f"/story?sid={start}{n:030}" for n in range(3)))
    server = serve(
        {"/": stories, "/story": lambda request: f"<h1>Item {int(request.query['sid'][2:])}</h1>{stories}"}
    )
    crawler = ss.Crawler(server.url, delay=0)
    crawler.on("story", lambda page: page.document.find("h1").text)
    assert sorted(crawler) == ["Item 0", "Item 1", "Item 2"]


def test_a_sid_that_ends_once_the_cookie_is_back_repeats_no_page(serve):
    server = serve({"/": links("/a?sid=" + "f1" * 16), "/a": "<h1>A</h1>" + links("/a", "/")})
    assert whole_crawl(server) == ["A"]


def test_a_page_is_read_without_its_sid_if_that_is_excluded(serve):
    server = serve({"/": links("/a?sid=" + "f1" * 16, "/a"), "/a": "<h1>A</h1>"})
    assert whole_crawl(server, exclude="sid=") == ["A"]


def test_pages_named_like_sessions_are_reported_and_can_be_followed(serve):
    urls = [f"/story?sid={letter * 32}" for letter in "abc"]
    server = serve(
        {
            "/": links(urls[0], "/more"),
            "/more": links(urls[1]),
            "/story": lambda request: f"<h1>{request.query['sid'][0]}</h1>",
        }
    )
    crawler = ss.Crawler(server.url, delay=0)
    crawler.on("story", lambda page: page.document.find("h1").text)
    crawler.on("more")
    assert list(crawler) == ["a"]
    assert reasons(crawler.report.skipped) == {urls[1]: "url_repeats"}
    crawler.on("/$", lambda page: [page.follow(url) for url in urls])
    assert sorted(crawler) == ["a", "b", "c"]


@pytest.mark.parametrize("tools", [[], ["print"], ["print", "history", "files", "comments"]])
def test_pages_named_like_sessions_may_be_linked_one_at_a_time(serve, tools):
    def story(request):
        own = request.query["sid"]
        onward = "/story?sid=" + min(chr(ord(own[0]) + 1), "c") * 32
        return f"<h1>{own[0]}</h1>" + links(onward, *(f"/{tool}?sid={own}" for tool in tools))

    crawler = ss.Crawler(serve({"/": links("/story?sid=" + "a" * 32), "/story": story}).url, delay=0)
    crawler.on("story", lambda page: page.document.find("h1").text)
    assert list(crawler) == ["a", "b", "c"]


def test_a_sid_that_is_new_in_every_reply_does_not_go_on_for_ever(serve):
    ids = (f"a{n:031}" for n in range(100))
    server = serve(
        {"*": lambda request: f"<h1>{request.path}</h1>" + links(f"/search?sid={next(ids)}", "/a")}
    )
    assert set(whole_crawl(server)) == {"/", "/a", "/search"} and len(server.requests) < 7


def test_a_short_sid_names_a_page(serve):
    stories = links(*(f"/story?sid={n}" for n in range(3)))
    server = serve({"/": stories, "/story": lambda request: f"<h1>Item 0{request.query['sid']}</h1>"})
    assert whole_crawl(server) == items(range(3))


@pytest.mark.parametrize(
    "link",
    [
        lambda target: f"{target}&amp;v=1",
        lambda target: f"{target}&amp;v={len(target)}",
        lambda target: "/list?back=" + target.replace("%", "%25").replace("?", "%3F").replace("=", "%3D"),
    ],
    ids=["same value", "new value", "nested"],
)
def test_a_growing_query_does_not_make_a_site_endless(serve, link):
    server = serve({"/list": lambda request: "<h1>List</h1>" + links(link(request.target))})
    assert 1 <= len(whole_crawl(server, "/list?v=1")) <= 10


def test_a_parameter_with_several_values_is_no_trap(serve):
    queries = ["tag=a", "tag=a&tag=b", "tag=a&tag=b&tag=c", "tag=b&tag=c"]
    server = serve(
        {"/": links(*(f"/s?{one}" for one in queries)), "/s": lambda request: f"<h1>{request.target[3:]}"}
    )
    assert whole_crawl(server) == queries
