"""Walking a site's sitemaps, and starting a crawl from them."""

import pytest

import stdscrape as ss


def test_walk_sitemap_is_lazy(site):
    entries = ss.walk_sitemap(site.url, delay=0)
    assert next(entries).url == site.url + "/"
    assert site.targets == ["/robots.txt", "/sitemap.xml", "/sitemaps/pages.txt"]
    assert len(list(entries)) == 7


def test_walk_sitemap_ends_on_loops_and_outlasts_a_bad_file(serve):
    index = "".join(f"<sitemap><loc>/{name}</loc></sitemap>" for name in ("sitemap.xml", "gone", "good"))
    server = serve({"/sitemap.xml": f"<sitemapindex>{index}</sitemapindex>", "/good": "http://a/"})
    entries = ss.walk_sitemap(server.url, delay=0)
    assert next(entries).url == "http://a/"
    with pytest.raises(ss.HTTPError, match="/gone"):
        next(entries)


def test_a_crawl_can_start_from_the_sitemaps(site):
    crawler = ss.Crawler(site.url + "/times", delay=0, sitemaps=True, max_depth=0)
    crawler.on("/title/", lambda page: {"url": page.url})
    assert len(list(crawler)) == 6
