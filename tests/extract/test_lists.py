"""Finding a page's lists and their fields, with no selectors."""

import json
import pickle
import shlex
import sys

import pytest

import stdscrape as ss
from stdscrape.cli.hints import likely_cause
from stdscrape.cli.main import main
from stdscrape.cli.retyping import quoted

NO_CONTENT = [
    ('<div id="root"></div><script src="app.js"></script>', "built by JavaScript"),
    ('<div id="app"></div><script>var goods = [{"a": 1}, {"a": 2}]</script>', "meta --scripts"),
    ("<h1>Welcome</h1><form><input name=user><input type=password></form>", "a login"),
    ("<h1>We use cookies</h1><form><button>Accept all</button></form>", "consent"),
]


@pytest.mark.parametrize(("page", "cause"), NO_CONTENT)
def test_the_likely_cause_is_named(page, cause):
    assert cause in likely_cause(ss.parse(page))


def test_no_cause_is_named_without_evidence():
    assert likely_cause(ss.parse("<p>We bake cookies.")) == ""
    assert likely_cause(ss.parse("<p>" + "Words. " * 600 + "<input type=password>")) == ""


MENU = "<ul>" + "".join(f"<li><a href=/m{n}>Section {n}</a>" for n in range(8)) + "</ul>"
NAMES = ["Green tea", "Plum jam", "Olive oil", "Rye bread", "Sea salt", "Wild rice"]


def good(n, extra=""):
    return (
        f'<div class="good post-{n}"><a href="/g/{n}"><img src="/{n}.jpg"></a>'
        f'<h3><a href="/g/{n}">{NAMES[n]}</a></h3><span class="cost">${n + 1}.50</span>{extra}'
        '<a class="buy" href="#">Add to cart</a></div>'
    )


def page_of(content):
    return f"<nav>{MENU}</nav><div id=content>{content}</div><footer>{MENU}</footer>"


SHOP = page_of("".join(map(good, range(6))))


def titles(page):
    return [record["title"] for record in ss.records(page)]


def test_the_main_list_is_first_and_its_fields_are_named():
    best, *others = ss.lists(SHOP)
    assert best.rows == "div.good"
    assert others
    assert ss.records(SHOP) == ss.records(SHOP, best.rows) == ss.records(SHOP, best.rows, best.fields)
    assert ss.records(SHOP)[1] == {"title": "Plum jam", "link": "/g/1", "image": "/1.jpg", "price": "$2.50"}
    assert pickle.loads(pickle.dumps(best)) == best != others[0]


def test_items_in_the_rows_of_a_grid_with_adverts_between():
    advert = "<div class=promo><p>Buy our <b>other</b> things</p></div>"
    grid = "".join(f"<div class=row>{good(n)}{advert}{good(n + 1)}</div>" for n in (0, 2, 4))
    assert titles(page_of(grid)) == NAMES


def test_an_optional_part_leaves_the_others_in_line():
    page = page_of("".join(good(n, "<span class=badge>Sale</span>" * (n == 2)) for n in range(6)))
    assert [record["badge"] for record in ss.records(page)] == [None, None, "Sale", None, None, None]


def test_pairs():
    pairs = "".join(f"<dt><a href=/{n}>{name}</a><dd>All about {name}" for n, name in enumerate(NAMES))
    assert ss.records(page_of(f"<dl>{pairs}</dl>"))[1] == {
        "title": "Plum jam",
        "link": "/1",
        "text": "All about Plum jam",
    }


def test_a_table_gives_its_headings_as_names_and_not_as_a_row():
    rows = "".join(f"<tr><td><a href=/{n}>{name}</a><td>{n * 7}" for n, name in enumerate(NAMES))
    found = ss.records(page_of(f"<table><tr><th>Name<th>In stock{rows}</table>"))
    assert found[:2] == [
        {"title": name, "link": f"/{n}", "in_stock": str(n * 7)} for n, name in enumerate(NAMES[:2])
    ]


def test_labels_dates_tags_and_lazy_pictures():
    items = "".join(
        f"<article><h2>{name}</h2><img src=blank.gif data-src=/{n}.jpg><time>{n + 1} May 2024</time>"
        f"<div><b>Size:</b><span>{n} kg</span></div>{f'<a class=tag>t{n}</a>' * (n % 3)}</article>"
        for n, name in enumerate(NAMES)
    )
    assert ss.records(page_of(items))[2] == {
        "title": "Olive oil",
        "image": "/2.jpg",
        "date": "3 May 2024",
        "size": "2 kg",
        "tag": ["t2", "t2"],
    }


@pytest.mark.parametrize("menu", [f"<nav>{MENU}</nav>", f"<div>{MENU}</div>", ""])
def test_menus_and_paragraphs_are_no_list(menu):
    page = (
        menu + "<h1>A story</h1>" + "".join(f"<p>Part {n} of a story, told at some length." for n in range(9))
    )
    assert ss.lists(page) == ss.records(page) == []


def test_a_storys_headings_and_bullets_are_no_list():
    part = "<h2>Part {0}</h2><p>It begins {0} days later.<p>And it goes on at some length, as stories do."
    assert ss.lists("".join(part.format(n) + f"<ul><li>{n}</ul>" for n in range(9))) == []


def test_posts_that_are_served_for_readers_without_scripts():
    assert titles(f"<div id=app></div><noscript>{SHOP}</noscript>") == NAMES


def found_fields(part):
    """The fields beside the title, as the first and the last of six rows have them."""
    items = "".join(f"<li><h3>{name}</h3>{part(n)}" for n, name in enumerate(NAMES))
    return [{key: record[key] for key in record if key != "title"} for record in ss.records(items)[::5]]


@pytest.mark.parametrize(
    ("part", "name"),
    [
        ("<p>SKU: T{}</p>", "sku"),
        ("<div>Net weight:<div>{} kg</div></div>", "net_weight"),
        ("<p>{} Reviews</p>", "reviews"),
        ("<p>4.{} out of 5 stars</p>", "rating"),
        ("<p>Save 1{}%</p>", "discount"),
        ("<p>{} hours ago</p>", "date"),
        ("<p class=font-small itemprop=brand>B{}</p>", "brand"),
        ("<p class=Card_origin__QkTwz>B{}</p>", "origin"),
        ("<p class=product-card__maker-text>B{}</p>", "maker"),
        ("<p class=gPePlN>B{}</p>", "text"),
        (
            "<p class=blurb>{} of the best things that were ever put in a jar, and kept on a shelf.</p>",
            "description",
        ),
    ],
)
def test_a_field_is_named_for_what_it_holds(part, name):
    assert list(found_fields(part.format)[0]) == [name]


@pytest.mark.parametrize(
    "part",
    [
        "<img class=avatar src=/{}.png>",
        "<img src='data:image/gif;base64,{}'>",
        "<p class=sr-only>Item {}</p>",
        "<div class=tooltip><p>Tip {}</p></div>",
    ],
)
def test_parts_that_are_no_field(part):
    assert found_fields(part.format) == [{}, {}]


def test_a_price_that_is_marked_up_in_two_ways_is_one_field():
    def part(n):
        return f"<b class=full>${n + 5}</b>" if n < 4 else f"<del>${n + 9}</del> <i class=now>${n}</i>"

    assert found_fields(part) == [{"price": "$5", "old_price": None}, {"price": "$5", "old_price": "$14"}]


def test_two_prices_in_one_box_are_two_fields():
    part = "<p class=price><b class=now>${0}</b> <b class=then>$1{0}</b></p>".format
    assert found_fields(part)[1] == {"price": "$5", "old_price": "$15"}


def test_a_line_that_is_each_rows_own_is_its_title():
    items = "".join(f"<li><div>All about our {name}</div><div>{n} g</div>" for n, name in enumerate(NAMES))
    assert ss.records(items)[1] == {"title": "All about our Plum jam", "text": "1 g"}


def test_a_cell_under_a_heading_is_read_whole():
    row = "<tr><td>190{0}<td><span class=who>A{0}</span>;<br><span class=who>B{0}</span>"
    table = "<table><tr><th>Year<th>Physics" + "".join(map(row.format, range(6)))
    assert ss.records(table)[1] == {"year": "1901", "physics": "A1;\nB1"}


def test_a_row_of_plain_cells_above_the_list_names_its_columns():
    rows = "".join(
        f"<tr class=good><td><a href=/{n}>{name}</a><td><i>{n}</i>" for n, name in enumerate(NAMES)
    )
    table = f"<table><tr><td colspan=2>Our goods<tr class=top><td><b>Name</b><td><b>Left</b>{rows}"
    assert ss.records(table)[1] == {"title": "Plum jam", "link": "/1", "left": "1"}


def test_an_empty_element_among_the_items_is_no_row():
    items = "".join(f"<div><h3>{name}</h3><p>All about {name}</div>" for name in NAMES)
    assert titles(page_of(items + "<div class=clear></div>")) == NAMES


def test_deep_and_wide_pages():
    assert titles("<div>" * 5000 + SHOP) == NAMES
    assert len(ss.records("<ul>" + "<li><b>a</b> b" * 20_000)) == 20_000


def run(capsys, *words):
    status = main(list(words))
    return status, *capsys.readouterr()


@pytest.fixture
def shop(tmp_path):
    (path := tmp_path / "my shop.html").write_text(SHOP)
    return str(path)


@pytest.mark.skipif(sys.platform == "win32", reason="the command is read back by a POSIX shell's rules")
@pytest.mark.parametrize(
    "more", [[], ["div.good"], ["--index", "1"], ["--url", "https://example.org/?a=1&b"]]
)
def test_the_printed_command_gives_the_same_records(capsys, shop, more):
    status, out, err = run(capsys, "records", shop, *more, "-f", "jsonl")
    assert (status, bool(out)) == (0, True)
    assert run(capsys, *shlex.split(err.splitlines()[-1])[1:]) == (0, out, "")


@pytest.mark.parametrize("switch", ["--typed", "--no-typed"])
def test_the_printed_command_keeps_the_choice_of_types(capsys, shop, switch):
    words = run(capsys, "records", shop, switch)[2].splitlines()[-1].split()
    assert [word for word in words if word.endswith("-typed")] == [switch]


def test_several_sources_share_selectors_only_where_they_have_the_same_list(capsys, shop, tmp_path):
    (other := tmp_path / "other").write_text(SHOP.replace("good", "ware"))
    _, out, err = run(capsys, "records", shop, shop, str(other), "-f", "jsonl")
    assert [json.loads(line)["title"] for line in out.splitlines()] == NAMES * 3
    assert err.count("stdscrape records ") == 2


def test_the_printed_command_has_no_secret(capsys, shop):
    secrets = [
        "--auth",
        "me:hunter2",
        "-H",
        "X-Mine: hunter2",
        "--param",
        "token=hunter2",
        "-d",
        '{"pw": "hunter2"}',
    ]
    _, _, err = run(capsys, "records", shop, *secrets, "--url", "https://me:hunter2@example.org/?key=hunter2")
    assert "stdscrape records " in err
    assert "hunter2" not in err


def test_quoting_on_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert list(map(quoted, ["li.a", "ul > li", 'a"&b', "c d\\"])) == [
        "li.a",
        '"ul > li"',
        '"a""&b"',
        '"c d\\\\"',
    ]


def test_no_list_says_so_with_the_cause(capsys, tmp_path):
    (path := tmp_path / "app.html").write_text(f"<nav>{MENU}</nav>" + NO_CONTENT[0][0])
    status, out, err = run(capsys, "records", str(path))
    assert (status, out) == (1, "")
    assert "no list on this page; the page is built by JavaScript" in err


def test_explain_list(capsys, shop):
    _, out, _ = run(capsys, "explain", "list", shop)
    assert all(words in out for words in ["div.good", "not a menu", "span.cost"])


def test_cards_that_are_one_link_each_are_no_menu():
    cards = "".join(f"<a href=/{n}><b class=name>{name}</b> <i>${n}</i></a>" for n, name in enumerate(NAMES))
    assert titles(page_of(f"<div class='list list--filtered'>{cards}</div>")) == NAMES


def test_a_test_id_serves_where_the_classes_are_generated():
    assert (
        ss.lists(SHOP.replace('class="good', 'data-testid=card class="css-1x9k2f'))[0].rows
        == "[data-testid=card]"
    )


def test_later_pages_keep_the_first_pages_selectors(capsys, site):
    status, out, err = run(capsys, "records", site.url + "/shop", "--next", "--delay", "0", "-f", "jsonl")
    found = list(map(json.loads, out.splitlines()))
    assert (status, len(found), len({tuple(record) for record in found})) == (0, 7, 1)
    assert err.count("stdscrape records ") == 1
    *_, command, closing_line = err.splitlines()
    assert "--next" in command
    assert "the list ended after 3 pages" in closing_line
