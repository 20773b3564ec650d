"""A crawl's state over several passes: resuming, starting again and replaying."""

import os
import threading
from contextlib import closing
from datetime import date, datetime, timezone
from decimal import Decimal
from pathlib import Path

import pytest
from commands import run
from sites import CRAWL, crawl, crawler_of, items, links, names, paths, reasons, shop, spoil, whole_crawl

import stdscrape as ss
from fixtures.server import Reply, redirect


def replayed(server):
    """The stored records, and whether they are a whole pass. The site must hear nothing of it."""
    server.requests.clear()
    crawler = crawler_of(server, state="s.db", replay=True)
    found = names(crawler)
    assert server.requests == []
    return found, crawler.report.whole


def test_a_finished_state_does_not_pass_for_todays_site(serve):
    server = serve(shop(3))
    assert whole_crawl(server, state="s.db") == items(range(3))
    server.routes.update({**shop(4), "/p/0": "<h1>New</h1>", "/p/1": Reply("Sold", 410)})
    assert whole_crawl(server, state="s.db") == [*items([2, 3]), "New"]
    assert replayed(server) == ([*items([2, 3]), "New"], True)


def test_the_last_whole_pass_is_kept_until_the_new_one_is_whole(serve):
    server = serve(shop(3))
    whole_crawl(server, state="s.db")
    server.routes.update({"/p/0": "<h1>New 0</h1>", "/p/1": Reply("Oops", 500), "/p/2": "<h1>New 2</h1>"})
    for _ in range(2):
        assert names(crawler_of(server, state="s.db")) == ["New 0", "New 2"]
        assert replayed(server) == (items(range(3)), True)
    server.routes["/p/1"] = "<h1>New 1</h1>"
    assert whole_crawl(server, state="s.db") == ["New 0", "New 1", "New 2"]
    assert server.targets == ["/robots.txt", "/p/1"]
    assert replayed(server) == (["New 0", "New 1", "New 2"], True)


def test_a_pass_that_the_caller_leaves_is_not_a_whole_one(serve):
    server = serve(shop())
    whole_crawl(server, state="s.db")
    crawler = crawler_of(server, state="s.db")
    older_threads = set(threading.enumerate())
    with closing(iter(crawler)) as records:
        next(records)
    for thread in set(threading.enumerate()) - older_threads:
        if thread.name == "stdscrape-fetch":
            thread.join()  # its request may not have reached the site yet
    assert not crawler.report.whole
    assert replayed(server) == (items(range(12)), True)
    assert whole_crawl(server, state="s.db") == items(range(12))


def test_a_pass_that_finds_the_site_gone_does_not_replace_the_last(serve):
    server = serve(shop(3))
    whole_crawl(server, state="s.db")
    server.routes.clear()
    assert names(crawler_of(server, state="s.db")) == []
    assert replayed(server) == (items(range(3)), True)
    server.routes.update(shop(3))
    assert whole_crawl(server, state="s.db") == items(range(3))


def test_replay_of_a_state_that_was_never_whole(serve):
    server = serve(shop(3))
    spoil(server, [1], Reply("Oops", 500))
    names(crawler_of(server, state="s.db"))
    assert replayed(server) == (items([0, 2]), False)


def test_replay_on_the_command_line(serve):
    server = serve(shop(3))
    command = ["crawl", server.url, *CRAWL, "--state", "s.db"]
    assert run(*command, "-o", "first.csv").returncode == 0
    server.requests.clear()
    assert run(*command, "--replay", "-o", "again.csv").returncode == 0
    assert (Path("again.csv").read_bytes(), server.requests) == (Path("first.csv").read_bytes(), [])
    assert run("crawl", server.url, *CRAWL, "--replay").returncode == 2


def test_a_raised_limit_goes_on_and_the_same_limit_starts_again(serve):
    server = serve(shop(5))

    def fetched(expected, **limit):
        server.requests.clear()
        assert whole_crawl(server, state="s.db", per_host=1, **limit) == expected
        return [target for target in server.targets if target != "/robots.txt"]

    assert fetched([], max_depth=0) == ["/"]
    assert fetched(items([0, 1]), max_pages=3) == ["/p/0", "/p/1"]
    assert fetched(items([0, 1]), max_pages=3) == ["/", "/p/0", "/p/1"]
    assert fetched(items(range(5))) == ["/p/2", "/p/3", "/p/4"]


def test_limits_can_be_raised_on_resuming(serve):
    server = serve({"*": lambda request: links(f"/{int(request.path[1:]) + 1}"), "/robots.txt": ""})
    for options, count, reason in [
        ({"max_depth": 1}, 2, "depth"),
        ({"max_pages": 4}, 4, "max_pages"),
        ({"max_pages": 4}, 4, "max_pages"),
    ]:
        crawler = crawl(server.url + "/0", state="s.db", **options)
        assert (len(paths(crawler)), reasons(crawler.report.skipped)) == (count, {f"/{count}": reason})
    assert [one for one in server.targets if one != "/robots.txt"] == [
        "/0",
        "/1",
        "/2",
        "/3",
    ] * 2  # the same limit again is a new pass


def test_a_resume_repeats_only_the_pages_whose_fetch_or_handler_failed(serve):
    server = serve({"/": links("/flaky", "/bug"), "/flaky": [Reply(status=500), ""], "/bug": ""})
    record = {
        "when": datetime(2026, 1, 2, tzinfo=timezone.utc),
        1: (date(2026, 1, 2), Decimal("1.10"), b"\0", {"é"}),
    }

    def run(handle_bug):
        crawler = ss.Crawler(server.url, delay=0, per_host=1, state="s.db")
        crawler.on("bug", handle_bug)
        crawler.on("", lambda page: record)
        return list(crawler)

    def buggy(page):
        yield {"half": "done"}
        raise KeyError("price")

    with pytest.raises(KeyError, match="price.*/bug"):
        run(buggy)
    assert run(lambda page: {"whole": 1}) == [record, {"whole": 1}, record]
    assert [server.targets.count(path) for path in ("/", "/flaky", "/bug")] == [1, 2, 2]
    assert os.name == "nt" or os.stat("s.db").st_mode & 0o077 == 0


def test_a_redirect_that_ended_in_failure_is_tried_from_its_start(serve):
    server = serve({"/": links("/a"), "/a": [redirect("/login"), ""], "/login": Reply(status=403)})
    assert paths(crawl(server.url, state="s.db")) == ["/"]
    crawler = crawl(server.url, state="s.db")
    assert (paths(crawler), crawler.report.failed) == (["/", "/a"], {})


def test_state_files_that_are_refused(serve):
    server = serve({"*": links("/a")})
    running = iter(crawl(server.url, state="s.db"))
    next(running)
    with pytest.raises(ss.ScrapeError, match="in use"):
        list(crawl(server.url, state="s.db"))
    running.close()
    Path("text.db").write_text("some notes " * 100)
    ss.save([{"a": 1}], "records.db")
    for state, cause in [
        ("s.db", "another crawl"),
        ("text.db", "not a crawl's"),
        ("records.db", "not a crawl's"),
    ]:
        before = Path(state).read_bytes()
        with pytest.raises(ss.ScrapeError, match=cause):
            list(crawl(server.url + "/other", state=state))
        assert Path(state).read_bytes() == before
    with pytest.raises(ss.ScrapeError, match="state file"):
        ss.save(crawl(server.url, state="s.db"), "./s.db")
