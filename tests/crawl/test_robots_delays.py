"""Whose `Crawl-delay` is whose, in a robots.txt."""

import pytest

import stdscrape as ss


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
