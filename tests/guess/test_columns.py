"""A list that is found with no selectors has every row and every column, and is never a menu."""

import re
from decimal import Decimal

from apps import saved, serving
from commands import run as cli

import stdscrape as ss

BASE = "http://example.test/"
WORKS = [
    "Mend the sea wall",
    "Paint the boat shed",
    "Clear the mill pond",
    "Level the bowling green",
    "Rehang the church gate",
    "Sweep the fish quay",
]


FILTERS = "".join(
    f'<div class=chooser><span>{name}</span><div><p>Choose a {name} to shorten the list of works below.</p><a href="?{name}=any">Any {name}</a></div></div>'
    for name in ["ward", "trade", "season", "budget", "crew", "stage"]
)


def holding(records, texts):
    """For each record, those of these texts that it has as a value."""
    return [[text for text in texts if text in record.values()] for record in records]


def search(*works):
    hits = "".join(
        f'<div class=hit><h3><a href="/work/{n}">{work}</a></h3><p>Asked for by ward {n}, and waiting for a crew to be free.</p></div>'
        for n, work in enumerate(works)
    )
    return f"<main><div class=tools>{FILTERS}</div><div id=results>{hits or 'No results found.'}</div></main>"


def test_the_first_row_under_a_heading():
    """The item under the first heading is a row, though that heading has a class of its own."""
    days = "".join(
        f'<h4 class="{"date-top " * (n == 0)}date">{n + 1} May 2026</h4><ul class=log><li><a class=work href="/work/{n}">{work}</a> <span class=hours>{n + 2} hours</span></ul>'
        for n, work in enumerate(WORKS)
    )
    assert holding(ss.records(f"<main>{days}</main>"), WORKS) == [[work] for work in WORKS]


def test_a_featured_first_item():
    """The newest post is a row, though it stands in a box above the list of the others."""
    lead, *rest = (
        f'<article><h2><a href="/post/{n}">{work}</a></h2><time>2026-05-0{n + 1}</time><p>The parish agreed to item {n}, after a long talk.</p></article>'
        for n, work in enumerate(WORKS)
    )
    page = (
        f"<aside id=newest>{lead}</aside><section><ol>"
        + "".join(f"<li>{post}</li>" for post in rest)
        + "</ol></section>"
    )
    assert holding(ss.records(page), WORKS) == [[work] for work in WORKS]


def test_a_column_of_ticks():
    """A table's column of ticks and crosses is not lost, and each column is named by its heading."""
    body = "".join(
        f'<tr><th class=field-no><a href="/work/{n}">{n}</a><td class=field-work>{work}<td class=field-done><img src="/{n % 2}.svg" alt={n % 2 == 1}>'
        for n, work in enumerate(WORKS)
    )
    found = [
        {name.lower(): value for name, value in row.items()}
        for row in ss.records(f"<table><thead><tr><th>No<th>Work<th>Done<tbody>{body}</table>")
    ]
    assert [(row.get("no"), row.get("work"), row.get("done")) for row in found] == [
        (str(n), work, str(n % 2 == 1)) for n, work in enumerate(WORKS)
    ]


def test_headings_name_the_columns():
    """A table's columns keep their headings and their order, though the one with the links is not the title."""
    body = "".join(
        f'<tr><td class="col-id kind-key"><a href="/work/{n}">{n}</a><td class="col-title kind-text">{work}<td class="col-ward kind-text">Ward {n}'
        for n, work in enumerate(WORKS)
    )
    first = ss.records(f"<table><thead><tr><th>id<th>title<th>ward<tbody>{body}</table>")[0]
    assert [pair for pair in first.items() if pair[0] in ("id", "title", "ward")] == [
        ("id", "0"),
        ("title", WORKS[0]),
        ("ward", "Ward 0"),
    ]


def test_a_search_with_one_hit():
    """A search with one hit gives that hit or nothing, and never the filters above it."""
    assert holding(ss.records(search(WORKS[0])), WORKS) in ([], [[WORKS[0]]])


def test_a_search_with_no_hits(tmp_path):
    """A search with no hits does not replace a good file with the filters."""
    ss.save([{"title": work} for work in WORKS], tmp_path / "a.csv")
    with serving({"/": search()}) as site:
        assert cli("records", site + "/", "-o", tmp_path / "a.csv").returncode == 1
    assert saved(tmp_path / "a.csv") == [{"title": work} for work in WORKS]


def test_a_menu_that_is_a_table(tmp_path):
    """Where a search has no hits, a table in the page's navigation does not replace a good file."""
    ss.save([{"title": work} for work in WORKS], tmp_path / "a.csv")
    menu = "".join(
        f'<tr><td><a href="/{name}">{name}</a><td><a href="/{name}/new">New</a>'
        for name in ("Crews", "Wards")
    )
    with serving(
        {
            "/": f"<nav><table><tr><th>Section<th>Action{menu}</table></nav><main><h1>Works</h1><p>0 results</p></main>"
        }
    ) as site:
        assert cli("tables", site + "/", "-o", tmp_path / "a.csv").returncode == 1
    assert saved(tmp_path / "a.csv") == [{"title": work} for work in WORKS]


def test_the_same_document_gives_the_same_answer():
    """A Document gives the same records each time, whatever has been read from it before."""
    names = [work.split()[-1] for work in WORKS]
    page = "".join(
        f'<div id="{name}" class="card"><a href="/{name}" class="name">{work}</a><p title="{name}" class="cost">£{len(work)}.00</p></div>'
        for name, work in zip(names, WORKS)
    )
    fresh, used = ss.parse(page, url=BASE), ss.parse(page, url=BASE)
    first = ss.records(fresh)
    assert holding(first, WORKS) == [[work] for work in WORKS] and used.html
    assert (ss.records(fresh), ss.records(used)) == (first, first)


STORY = [
    "The harbour board met on Tuesday evening to decide what should become of the old ferry slip, which has stood unused since the bridge opened.",
    "Engineers told the meeting that the timber piles are sound below the water line, but that the deck would have to be replaced before anyone could walk on it.",
    "Several residents asked for the slip to be kept as a place to launch small boats, and the rowing club offered to pay for part of the work from its own funds.",
    "The board agreed to seek three quotations, and to hold a second public meeting in the spring, when the results of a survey of the river bed are expected.",
    "Until then the gate will stay locked, although the footpath along the bank remains open to walkers and to anglers who hold a permit for that stretch.",
    "A spokesman said that no decision had been taken about the ticket office, which is listed and cannot be altered without the consent of the county.",
]


NAMES = ["Blue teapot", "Milk jug", "Sugar bowl", "Cake stand", "Egg cup", "Butter dish"]


TOP = '<header><a href="/">Valley Post</a><nav><a href="/news">News</a> <a href="/sport">Sport</a></nav></header>'


END = "<footer><p>© Valley Post. All rights reserved.</p></footer>"


def listing(items, pager=""):
    return f'<html lang=en><title>Shop</title>{TOP}<main><h1>Shop</h1><div class="grid">{"".join(items)}</div>{pager}</main>{END}'


def card(n, rest='<span class="price">$9.50</span>'):
    return f'<div class="card"><h3><a href="/p/{n}">{NAMES[n % 6]} {n}</a></h3>{rest}</div>'


def found(item):
    """The records found, with no selectors, in a list of six of these."""
    return ss.records(ss.parse(listing(map(item, range(6))), url=BASE))


def test_cents_in_their_own_span():
    """161 and 49 in spans named whole and fraction are 161.49, never 16149."""
    price = '<span class="price"><span class="symbol">€</span><span class="whole">{}</span><span class="fraction">49</span></span>'
    assert ss.typed(found(lambda n: card(n, price.format(161 + n))))[0]["price"] == Decimal("161.49")


def test_raised_cents_after_white_space():
    """Raised cents are cents, though the markup has a line break before them."""
    price = '<span class="price"><sup>$</sup>\n <span>{}</span>\n <sup>95</sup></span>'
    assert ss.typed(found(lambda n: card(n, price.format(35 + n))))[0]["price"] == Decimal("35.95")


def test_rating_in_a_class():
    """Stars that are drawn from a class such as "star-rating Three" give a column."""
    words = ["One", "Two", "Three", "Four", "Five", "Two"]
    stars = '<p class="star-rating {}"><i class="icon-star"></i></p><p class="price">£1{}.50</p>'
    record = found(lambda n: card(n, stars.format(words[n], n)))[2]
    assert any(re.search(r"Three|^3\b", str(value)) for value in record.values())


def test_whole_date_in_time():
    """Where <time> shows a date with no year, the record has the whole one from its datetime."""
    record = found(lambda n: card(n, f'<time datetime="2025-04-0{n + 1} 10:30">Apr {n + 1}</time>'))[1]
    assert any("2025-04-02" in str(value) for value in record.values())


def test_background_picture():
    """An item's picture is found where it is an inline background-image."""
    rest = '<div class="thumb" style="background-image:url(/i/{0}.jpg)"></div><p class="price">£1{0}.50</p>'
    record = found(lambda n: card(n, rest.format(n)))[1]
    assert BASE + "i/1.jpg" in record.values()


def test_title_of_a_card_that_is_one_link():
    """In a card that is all one link, the short first line is the title, not the summary under it."""
    item = '<a class="box" href="/s/{}"><div class="t">{} is found</div><div class="d">{}</div></a>'
    assert found(lambda n: item.format(n, NAMES[n], STORY[n]))[1]["title"] == "Milk jug is found"


def test_lead_story_keeps_its_summary():
    """The first item's summary is kept, though its class differs from the others'."""
    item = '<article><h3><a href="/s/{}">{} is found</a></h3><p class="{}">{}</p></article>'
    assert (
        STORY[0] in found(lambda n: item.format(n, NAMES[n], "left" if n else "centre", STORY[n]))[0].values()
    )
