"""Which links a crawl follows, and which handler gets each page."""

import threading

import pytest
from commands import run
from sites import crawl, gaps, links, paths, reasons, whole_crawl

import stdscrape as ss
from fixtures.server import Raw, Reply, redirect


def test_handlers_get_the_matching_pages_in_the_callers_thread(site):
    crawler = ss.Crawler(site.url + "/year/", delay=0)
    crawler.on(r"/year/\d+")
    threads = set()

    @crawler.on(r"/title/\w+$")
    def film(page):
        threads.add(threading.current_thread())
        page.follow("/times")
        yield {"name": page.document.find("h1").text, "depth": page.depth}

    films = list(crawler)
    assert (len(films), films[0], threads) == (
        6,
        {"name": "Salt Road", "depth": 2},
        {threading.current_thread()},
    )
    assert crawler.report.counts == {"done": 11, "redirected": 0, "skipped": 0, "failed": 0, "pending": 0}
    assert len(set(site.targets)) == len(site.targets) and min(gaps(site)) >= 0.05


def test_every_outcome_has_a_named_reason(serve):
    other = serve({})
    server = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /no",
            "/": links(
                "/no",
                "/to-no",
                "/to-other",
                "/404",
                "/drop",
                "/pdf",
                "/fake",
                "/big",
                "/loop",
                "/meta",
                "/header",
                "/" + "l" * 2000,
                "/r/",
            )
            + "<a rel=nofollow href=/n1>",
            "/to-no": redirect("/no2"),
            "/to-other": redirect(other.url + "/other"),
            "/drop": Raw([]),
            "/pdf": Reply(links("/n2"), type="application/pdf"),
            "/fake": b"%PDF-1.4" + links("/n2").encode(),
            "/big": Raw([b"HTTP/1.1 200 OK\r\nContent-Length: 30000000\r\n\r\nx"]),
            "/loop": redirect("/loop"),
            "/meta": "<meta name=ROBOTS content='noindex, nofollow'>" + links("/n3"),
            "/header": Reply(links("/n4"), headers={"X-Robots-Tag": "none"}),
            **{"/r" * n + "/": links("r/") for n in range(1, 9)},
        }
    )
    with ss.Session(retries=0) as session:
        crawler = crawl(server.url, session=session)
        assert len(paths(crawler)) == 8
    assert reasons(crawler.report.failed) == {
        "/drop": "network",
        "/loop": "redirect",
        "/big": "too_large",
        "/" + "l" * 2000: "url_length",
    }
    assert reasons(crawler.report.skipped) == {
        **dict.fromkeys(["/no", "/no2"], "robots"),
        **dict.fromkeys(["/pdf", "/fake"], "binary"),
        **dict.fromkeys(["/n1", "/n3", "/n4"], "nofollow"),
        **{
            "/other": "scope",
            "/404": "gone",
            "/r" * 6 + "/": "url_repeats",
        },
    }
    assert not other.requests and not [one for one in server.targets if one.startswith("/n")]


def test_a_crawl_replays_offline(serve):
    server = serve(
        {"/robots.txt": Reply(status=403), "/": links("/old"), "/old": redirect("/new"), "/new": ""}
    )
    for offline in (False, True):
        with ss.Session(cache="cache", offline=offline) as session:
            assert paths(crawl(server.url, session=session)) == ["/", "/new"]
    assert len(server.requests) == 4


@pytest.mark.parametrize(
    ("header", "is_followed"),
    [
        ("googlebot: nofollow", True),
        ("noarchive, GoogleBot : noindex, nofollow", True),
        ("max-image-preview: none", True),
        ("googlebot: noindex, stdscrape: nofollow", False),
        ("unavailable_after: Friday, Jun 25 2010 15:00:00 PST, nofollow", False),
    ],
)
def test_another_agents_nofollow(serve, header, is_followed):
    server = serve({"/": Reply("<a href=/n>n</a>", headers={"X-Robots-Tag": header}), "/n": "<p>n"})
    crawler = ss.Crawler(server.url, delay=0)
    crawler.on(".")(lambda page: [{"url": page.url}])
    assert len(list(crawler)) == 1 + is_followed


@pytest.mark.parametrize(
    "stub",
    [
        '<meta http-equiv="refresh" content="0; url=en/latest/">',
        "<META HTTP-EQUIV=Refresh CONTENT=\"5;URL='en/latest/'\">",
        Reply("", headers={"Refresh": "0; url=en/latest/"}),
    ],
)
def test_the_crawler_follows_a_refresh(serve, stub):
    server = serve(
        {"/": stub, "/en/latest/": "<h1>Home</h1>" + links("faq"), "/en/latest/faq": "<h1>FAQ</h1>"}
    )
    assert whole_crawl(server) == ["FAQ", "Home"]


@pytest.mark.parametrize("content", ["300", "300; url=/", "0"])
def test_a_page_that_reloads_itself_is_read_once(serve, content):
    server = serve({"/": f'<meta http-equiv=refresh content="{content}"><h1>Scores</h1>'})
    assert whole_crawl(server) == ["Scores"]


def test_the_frames_of_a_frameset_are_crawled(serve):
    frameset = '<frameset cols="20%,*"><frame src="menu.htm"><frame src="main.htm"></frameset>'
    pages = {"/menu.htm": links("club.htm"), "/main.htm": "<h1>Main</h1>", "/club.htm": "<h1>Club</h1>"}
    assert whole_crawl(serve({"/": frameset, **pages})) == ["Club", "Main"]


def test_iframes_of_the_same_site_only(serve):
    other = serve({"*": "<h1>Advert</h1>"})
    page = f'<iframe src="/rota"></iframe><iframe src="{other.url}/"></iframe><iframe src="about:blank"></iframe>'
    assert whole_crawl(serve({"/": page, "/rota": "<h1>Rota</h1>"})) == ["Rota"]
    assert other.requests == []


def test_a_matching_page_that_has_moved_keeps_its_record(serve):
    server = serve({"/": "<a href=/t/1>", "/t/1": redirect("/y"), "/y": "<h1>Y"})
    assert run("crawl", server.url, "--match", "/t/", "--field", "n=h1", "--delay", 0).out.endswith("/y,Y\n")
