"""robots.txt: its rules, and what an error in its place means."""

from urllib.robotparser import RobotFileParser

import pytest
from sites import crawl, paths, reasons

import stdscrape as ss
from fixtures.server import Raw, Reply, redirect


def test_the_longest_rule_of_the_agents_own_group_decides():
    robots = ss.Robots(
        "User-agent: *\nDisallow: /\n\nuser-agent: Foo/1.0\nAllow: /*\nDisallow: /private\nDisallow: /*.pdf$\n"
        "Disallow: /a%2A\nCrawl-delay: 0.5\nRequest-rate: 3/1m\nSitemap: https://example.org/s.xml"
    )
    assert isinstance(robots, RobotFileParser)
    asked = ["/x", "/private/x", "/a.pdf", "/a.pdf?x", "/a*", "/ab"]
    assert [robots.can_fetch("FOO/2", url) for url in asked] == [True, False, False, True, False, True]
    assert (
        str(robots.verdict("Mozilla/5.0 (compatible; Foo/1)", "/private").rule)
        == "line 6: Disallow: /private"
    )
    assert not robots.can_fetch("foobar", "/x")
    assert (robots.crawl_delay("foo"), robots.crawl_delay("bar"), robots.request_rate("foo")) == (
        0.5,
        None,
        (3, 60),
    )
    assert robots.site_maps() == ["https://example.org/s.xml"]


def test_rules_past_the_size_limit_are_not_read():
    robots = ss.Robots(b"User-agent: *\nDisallow: /a\n" + b"#" * 511_960 + b"\nDisallow: /bcdefgh\n")
    assert [robots.can_fetch("x", url) for url in ("/a", "/b", "/bcdefgh")] == [False, True, True]


@pytest.mark.parametrize(
    ("reply", "allowed"),
    [
        *((Reply(status=status), True) for status in (401, 403, 404)),
        *((Reply(status=status), False) for status in (429, 500)),
        (Raw([]), False),
        (redirect("/real"), False),
    ],
)
def test_a_4xx_for_robots_allows_all_and_other_errors_forbid_all(serve, reply, allowed):
    server = serve({"/robots.txt": reply, "/real": "User-agent: *\nDisallow: /a\n" + "#\n" * 400_000})
    with ss.Session(retries=0) as session:
        verdict = ss.Robots.fetch(server.url + "/x?y", session=session).verdict("x", "/a")
    assert verdict.allowed == allowed
    assert allowed or verdict.rule or "could not be read" in verdict.reason


def test_unreadable_robots_forbids_all(serve):
    server = serve({"/robots.txt": Reply(status=500), "/": ""})
    crawler = crawl(server.url)
    assert (paths(crawler), reasons(crawler.report.failed), server.targets) == (
        [],
        {"/": "robots"},
        ["/robots.txt"],
    )
    assert "HTTP 500" in crawler.report.failed[server.url + "/"]


@pytest.mark.parametrize(
    ("ours", "delay"), [("Crawl-delay: 2", 2), ("Sitemap: /s", None), ("Host: x.test", None)]
)
def test_another_agents_delay_is_not_ours(ours, delay):
    robots = ss.Robots(
        f"User-agent: *\n{ours}\n\nUser-agent: A\n# b\nUser-agent: B\nCrawl-delay: 3600\nRequest-rate: 1/9"
    )
    assert [robots.crawl_delay(agent) for agent in ("stdscrape", "A", "B")] == [delay, 3600, 3600]
    assert robots.request_rate("stdscrape") is None


def test_many_agents_each_keep_their_own_delay():
    robots = ss.Robots("".join(f"User-agent:b{n}\nCrawl-delay:{n % 7}\n" for n in range(15_000)))
    assert [robots.crawl_delay(f"b{n}") for n in (0, 8, 14_999)] == [0, 1, 5]
