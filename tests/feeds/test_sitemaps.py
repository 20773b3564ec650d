"""Reading a sitemap."""

import gzip
from datetime import datetime, timezone

import pytest

import stdscrape as ss


def test_each_form_of_sitemap_is_read_and_a_broken_one_refused():
    urlset = """<urlset xmlns="s" xmlns:image="i"><url><image:image><image:loc>no</image:loc></image:image>
    <loc> https://example.org/?a&b </loc><lastmod>2026-01-02</lastmod></url></urlset>"""
    entry = ss.SitemapEntry("https://example.org/?a&b", datetime(2026, 1, 2, tzinfo=timezone.utc))
    assert ss.parse_sitemap(urlset) == ss.parse_sitemap(gzip.compress(urlset.encode())) == [entry]
    [child] = ss.parse_sitemap("<sitemapindex><sitemap><loc>http://a/</loc></sitemap></sitemapindex>")
    assert child.is_sitemap
    from_text = ss.parse_sitemap(b"\xef\xbb\xbfhttp://a/\r\n\r\nhttp://b/")
    assert [one.url for one in from_text] == ["http://a/", "http://b/"]
    for wrong, cause in [(urlset[:-20], "line 2"), ("<html>\nhttp://a/", "HTML page")]:
        with pytest.raises(ss.ParseError, match=cause):
            ss.parse_sitemap(wrong)


@pytest.mark.parametrize(
    "entries",
    [
        "<url><loc>http://a/1</loc><url><loc>http://a/2</loc></url>",
        "<url><i:loc>http://a/i.png</i:loc><loc>http://a/1</loc></url><URL><LOC>http://a/2</LOC></URL>",
        "<loc>http://a/1</loc><loc>http://a/2</loc>",
    ],
)
def test_a_careless_sitemap_loses_no_url(entries):
    text = f'<urlset xmlns:i="i">{entries}</urlset>'
    assert [one.url for one in ss.parse_sitemap(text)] == ["http://a/1", "http://a/2"]
    with pytest.raises(ss.ParseError):
        ss.parse_sitemap(text + text)


def test_a_sitemap_of_several_megabytes():
    urls = [f"http://a/{n}/{'x' * 300}" for n in range(10_000)]
    entries = "".join(f"<url><loc>{url}</loc><lastmod>2026-01-02</lastmod></url>" for url in urls)
    found = ss.parse_sitemap(f"<!--{' ' * 1_100_000}--><urlset>{entries}</urlset>")
    assert [(one.url, one.lastmod.day) for one in found] == [(url, 2) for url in urls]


def test_an_entry_keeps_its_own_kind_and_date():
    inner = "<urlset><lastmod>2026-01-02</lastmod><url><loc>http://a/2</loc></url></urlset>"
    found = ss.parse_sitemap(f"<sitemapindex><loc>http://a/1</loc>{inner}</sitemapindex>")
    assert found == [ss.SitemapEntry("http://a/1", None, True), ss.SitemapEntry("http://a/2", None, False)]


@pytest.mark.parametrize(
    ("markup", "is_sitemap"),
    [
        ("<urlset><urlset><url><loc>@a</loc></url><url><loc>@b</loc></url></urlset></urlset>", False),
        (
            "<sitemapindex><urlset><url><loc>@a</loc></url></urlset><urlset><loc>@b</loc></urlset></sitemapindex>",
            False,
        ),
        ("<sitemapindex><sitemap>\n@a\n</sitemap><sitemap>\n@b\n</sitemap></sitemapindex>", True),
        (
            "<urlset><url>@a<lastmod>2026-01-02</lastmod></url><url>@b<image><url>@c</url></image></url></urlset>",
            False,
        ),
        ("<urlset><sitemap><loc>@a</loc></sitemap><sitemap>@b</sitemap></urlset>", True),
    ],
)
def test_a_sitemap_of_the_wrong_shape_is_read(markup, is_sitemap):
    entries = ss.parse_sitemap(markup.replace("@", "http://x.test/?l=en&amp;"))
    assert [(entry.url, entry.is_sitemap) for entry in entries] == [
        ("http://x.test/?l=en&a", is_sitemap),
        ("http://x.test/?l=en&b", is_sitemap),
    ]


@pytest.mark.parametrize(
    "inside", ["<url><link>http://x.test/</link></url>", "<url>soon</url>", "http://x.test/"]
)
def test_an_unreadable_sitemap_is_not_an_empty_one(inside):
    assert ss.parse_sitemap("<urlset>\n<!-- none yet --></urlset>") == []
    with pytest.raises(ss.ParseError, match="none of its entries"):
        ss.parse_sitemap(f"<urlset>{inside}</urlset>")


@pytest.mark.parametrize(
    "entries",
    [
        "<url><loc>/1</loc><i:image><i:loc>/no</i:loc><url><loc>/2</loc></url></i:image></url>",
        "<url><loc>/1</loc><a><b><URL><loc>/2</loc></URL><url>/no</url></b></a></url>",
        "<url><loc>/1</loc></url><a><b><url><loc>/2</loc></url></b></a>",
        "<url><loc>/1</loc></url><a><b><c><loc>/2</loc><d><loc>/no</loc></d></c></b></a>",
        "<page><i:image><i:loc>/no</i:loc></i:image><loc>/1</loc></page><i:a><i:b><url><loc>/2</loc></url></i:b></i:a>",
        "<url><loc><br/>/1</loc></url><url><loc><a><b>/2</b></a></loc></url>",
        "<url><loc>/1<url><loc>/2</loc></url></loc></url>",
        "<url><loc>/1</loc></url><url><loc> <a>/2</a></loc></url>",
    ],
)
def test_a_url_is_found_however_deep_it_lies(entries):
    found = ss.parse_sitemap(f'<urlset xmlns:i="i">{entries}</urlset>', url="http://a/")
    assert [entry.url for entry in found] == ["http://a/1", "http://a/2"]


def test_an_extensions_url_is_no_page():
    entry = "<url><loc>http://a/</loc><i:url>http://a/i.png</i:url><lastmod>2026-01-02</lastmod></url>"
    [found] = ss.parse_sitemap(f'<urlset xmlns:i="i">{entry}</urlset>')
    assert (found.url, found.lastmod.day) == ("http://a/", 2)
