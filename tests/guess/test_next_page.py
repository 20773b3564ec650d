"""Finding a list's next page with no selector."""

import cProfile
import pstats

import pytest

import stdscrape as ss

SITE = "https://example.org"


def found(markup, at="/shop"):
    url = ss.next_page(ss.parse(markup, url=SITE + at))
    return url and url.removeprefix(SITE)


@pytest.mark.parametrize(
    "link",
    [
        "<link rel=next href=?page=4>",
        *(f"<a href=?page=4>{text}</a>" for text in ("Next »", "Weiter", "Page suivante", "下一页", "Далее")),
        *(f"<a href=?page=4>{text}</a>" for text in ("Older posts", "Load more", "›", "<img alt=Next>")),
        "<a href=?page=4 aria-label='Go to next page'><svg></svg></a>",
        "<a href=?page=4><i class=icon-chevron-right></i></a>",
        "<li class=pager-next><a href=?page=4></a></li>",
        "<a href=?page=2>2</a> <b>3</b> <a href=?page=4>4</a> <a href=?page=5>5</a>",
        "<a href=?page=3>3</a> <a href=?page=4>4</a>",
    ],
)
def test_the_next_link_is_told_from_previous_and_last(link):
    markup = f"<a href=?page=2>« Previous</a> <a href=?page=9>»</a> {link} <a href=?page=9>Last</a>"
    assert found(markup, at="/shop?page=3") == "/shop?page=4"


@pytest.mark.parametrize(
    "markup",
    [
        "<a class=prev-next href=?page=2>Previous</a>",
        "<a href=?page=1>Next</a>",
        "<a href=?page=1>1</a> <a href=?page=2>2</a> <b>3</b>",
        "<a href=#>Next</a> <a href=javascript:more()>Next</a>",
        "<li class=disabled><a rel=next href=?page=4>Next</a>",
        "<a aria-disabled=true href=?page=4>Next</a>",
        "<a rel=next href=https://example.com/shop?page=4>Next</a>",
        "<a href=/tea-in-assam>Next</a> <a href=/story/8>Next post</a> <a href=/jam>Next day delivery</a>",
        "<div class=carousel><a href=?slide=2>Next</a></div>",
        "<a href=/tea>Read more</a> <a href=/tea>›</a> <a href=?size=2>2</a>",
        "<a href=/thread/tea?page=4>4</a>",
        "<a href=/u/dalejack>DaleJack</a> <a href=/><img alt=Neste></a> <a href=/shop/?page=3#top>Next</a>",
        "<a href=?page=4&sort=price></a>",
        "<p class=pages><a href=/thread/tea>1</a> <a href=/thread/tea/page-2>2</a>",
    ],
)
def test_what_is_not_a_next_page(markup):
    assert found(markup, at="/shop?page=3") is None


@pytest.mark.parametrize(
    ("at", "pager", "url"),
    [
        ("/s?page=8&pageSize=32", "<b>8</b><a href=?page=9&pageSize=32>9</a>", "/s?page=9&pageSize=32"),
        ("/s", "<b>1</b> <a href=?p=1>2</a> <a href=?p=2>3</a>", "/s?p=1"),  # counted from 0
        ("/s", "<b>1</b> <a href=/found?startAt=25>Go to page 2</a>", "/found?startAt=25"),
        ("/", "<p class=pager><a href=/>1</a> <a href=/after/tea>2</a>", "/after/tea"),
        (
            "/s",
            "<li><a href=?p=4>4</a><li class=active><a href=?p=5>5 <i>(current)</i></a><li><a href=?p=6>6</a>",
            "/s?p=6",
        ),
        ("/s", "<b>1</b> <a href=?page=2>2</a> <a href=?page=11>Next 10</a>", "/s?page=2"),
        ("/s", "<b>1-50</b> <a href=?skip=50>51-100</a> <a href=?skip=0&show=100>more</a>", "/s?skip=50"),
        ("/s", "<a href=//de.example.org/s?page=2>Next</a>", "https://de.example.org/s?page=2"),
        ("/s", "<a href=//notexample.org/s?page=2>Next</a>", None),
        ("/docs/indexes.html", "<a href=indexes-intro.html>Next</a>", "/docs/indexes-intro.html"),
    ],
)
def test_the_pager_shows_which_page_this_is(at, pager, url):
    assert found(f"<div>{pager}</div>", at=at) == url


def test_a_page_with_no_address_gives_the_link_as_written():
    assert ss.next_page("<b>1</b> <a href=/shop/page/2>2</a>") == "/shop/page/2"


@pytest.mark.parametrize(
    "link", ["<a href=?page={0}>{0}</a> ", "<div><a href=?page={0}>{0}</a> ", "<a href=?page={0}><object>"]
)
def test_the_work_grows_in_step_with_the_links(link):
    def calls(count):
        page = ss.parse("".join(map(link.format, range(count))), url=SITE)
        profile = cProfile.Profile()
        profile.runcall(ss.next_page, page)
        return pstats.Stats(profile).total_calls

    assert calls(400) < 5 * calls(100)


@pytest.mark.parametrize(
    "caption", ["Voir plus", "Ver más productos", "もっと見る", "Continue", "<svg></svg>", "«"]
)
def test_a_link_to_the_very_next_number_needs_few_words(caption):
    page = ss.parse(f"<a href=?page=4>{caption}</a>", url="https://example.org/shop?page=3")
    assert ss.next_page(page) == "https://example.org/shop?page=4"


def test_a_choice_of_columns_is_no_pager():
    html = "<p class=pager><b>1</b> <a href=?cols=2>2</a></p><p class=pager><b>1</b> <a href=?page=2>2</a>"
    assert ss.next_page(ss.parse(html, url="https://example.org/shop")) == "https://example.org/shop?page=2"


@pytest.mark.parametrize(
    "caption, query, is_next",
    [
        ("More ↓", "n=10&b=2026-08-16", True),
        ("Older", "n=10&offset=1762241520670", True),
        ("More ↑", "n=10&a=2026-08-16", False),
        ("More", "n=20", False),
        ("More", "n=10&filters=all", False),
    ],
)
def test_a_bare_more_may_add_a_cursor(caption, query, is_next):
    page = ss.parse(f"<a href='?{query}'>{caption}</a>", url="https://example.org/log?n=10")
    assert ss.next_page(page) == (f"https://example.org/log?{query}" if is_next else None)


@pytest.mark.parametrize(
    "link",
    [
        "<a href=/?p=14>Continue reading Golden teapot</a>",
        "<a href=/?p=2>Continue reading</a>",
        "<a href=/?p=14>More about teapots</a>",
        "<a href=/?s=tea&id=1400>More</a>",
        "<a href=/?page_id=214>Learn more</a>",
        "".join(f"<p>Story <a href=/?s=tea&story={n}>More</a>" for n in (1400, 1401, 1402)),
    ],
)
def test_a_link_to_a_post_is_no_next_page(link):
    assert ss.next_page(ss.parse(link, url="https://example.org/?s=tea")) is None


def test_a_rows_number_is_no_next_page_where_the_query_names_the_page():
    rows = "<tr><td>Closed <span>16</span><tr><td><a href=/issues/17>17</a>"
    assert ss.next_page(ss.parse(f"<table>{rows}", url="https://example.org/issues?page=5")) is None


@pytest.mark.parametrize(
    "caption, query",
    [
        ("More threads", "page=2"),
        ("Read more stories", "page=2"),
        ("Show more", "index=10"),
        ("Show more", "p=10"),
        ("Read more", "page=2"),
        ("Load more", "page=1"),
    ],
)
def test_a_more_link_with_a_page_number_is_the_next_page(caption, query):
    page = ss.parse(f"<a href='?{query}'>{caption}</a>", url="https://example.org/news")
    assert ss.next_page(page) == f"https://example.org/news?{query}"
