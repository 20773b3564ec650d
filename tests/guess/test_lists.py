"""Finding a page's lists and their fields, with no selectors."""

import pickle

import pytest
from samples import MENU, NAMES, SHOP, between_menus, good

import stdscrape as ss
from stdscrape.guess.lists.columns import _sample


def test_the_main_list_is_first_and_its_fields_are_named():
    best, *others = ss.lists(SHOP)
    assert best.rows == "div.good"
    assert others
    assert ss.records(SHOP) == ss.records(SHOP, best.rows) == ss.records(SHOP, best.rows, best.fields)
    assert ss.records(SHOP)[1] == {"title": "Plum jam", "link": "/g/1", "image": "/1.jpg", "price": "$2.50"}
    assert pickle.loads(pickle.dumps(best)) == best != others[0]


def test_a_term_and_its_description_are_one_item():
    pairs = "".join(f"<dt><a href=/{n}>{name}</a><dd>All about {name}" for n, name in enumerate(NAMES))
    assert ss.records(between_menus(f"<dl>{pairs}</dl>"))[1] == {
        "title": "Plum jam",
        "link": "/1",
        "text": "All about Plum jam",
    }


def titles(page):
    return [record["title"] for record in ss.records(page)]


def test_items_in_the_rows_of_a_grid_with_adverts_between():
    advert = "<div class=promo><p>Buy our <b>other</b> things</p></div>"
    grid = "".join(f"<div class=row>{good(n)}{advert}{good(n + 1)}</div>" for n in (0, 2, 4))
    assert titles(between_menus(grid)) == NAMES


def test_an_optional_part_leaves_the_others_in_line():
    page = between_menus("".join(good(n, "<span class=badge>Sale</span>" * (n == 2)) for n in range(6)))
    assert [record["badge"] for record in ss.records(page)] == [None, None, "Sale", None, None, None]


def test_a_table_gives_its_headings_as_names_and_not_as_a_row():
    rows = "".join(f"<tr><td><a href=/{n}>{name}</a><td>{n * 7}" for n, name in enumerate(NAMES))
    found = ss.records(between_menus(f"<table><tr><th>Name<th>In stock{rows}</table>"))
    assert found[:2] == [
        {"name": name, "link": f"/{n}", "in_stock": str(n * 7)} for n, name in enumerate(NAMES[:2])
    ]


def test_labels_dates_tags_and_lazy_pictures():
    items = "".join(
        f"<article><h2>{name}</h2><img src=blank.gif data-src=/{n}.jpg><time>{n + 1} May 2024</time>"
        f"<div><b>Size:</b><span>{n} kg</span></div>{f'<a class=tag>t{n}</a>' * (n % 3)}</article>"
        for n, name in enumerate(NAMES)
    )
    assert ss.records(between_menus(items))[2] == {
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
        ("<address>{} Mill Lane</address>", "address"),
        ("<p>{} Reviews</p>", "reviews"),
        ("<p>4.{} out of 5 stars</p>", "rating"),
        ("<p>{} hours ago</p>", "date"),
        ("<p class=font-small itemprop=brand>B{}</p>", "brand"),
        ("<p class=Card_origin__QkTwz>B{}</p>", "origin"),
        ("<p class=product-card__maker-text>B{}</p>", "maker"),
        ("<h4 class='subtitle is-6 company'>B{}</h4>", "company"),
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


def test_a_labelled_line_is_not_the_title():
    items = "".join(f"<li><div>Item number: {n}</div><div>{n} g</div>" for n in range(6))
    assert set(ss.records(items)[1]) == {"item_number", "text"}


def test_a_cell_under_a_heading_is_read_whole():
    row = "<tr><td>190{0}<td><span class=who>A{0}</span>;<br><span class=who>B{0}</span>"
    table = "<table><tr><th>Year<th>Physics" + "".join(map(row.format, range(6)))
    assert ss.records(table)[1] == {"year": "1901", "physics": "A1;\nB1"}


def test_a_row_of_plain_cells_above_the_list_names_its_columns():
    rows = "".join(
        f"<tr class=good><td><a href=/{n}>{name}</a><td><i>{n}</i>" for n, name in enumerate(NAMES)
    )
    table = f"<table><tr><td colspan=2>Our goods<tr class=top><td><b>Name</b><td><b>Left</b>{rows}"
    assert ss.records(table)[1] == {"name": "Plum jam", "link": "/1", "left": "1"}


def test_values_with_no_element_of_their_own_are_found_by_their_labels():
    def part(n):
        return (
            f"<span><span>Origin:</span> Land {n}</span> (EU)<br>" * (n > 0)
            + f"<b>Net weight:</b> {n} kg<br>"
        )

    assert found_fields(part) == [
        {"origin": None, "net_weight": "0 kg"},
        {"origin": "Land 5", "net_weight": "5 kg"},
    ]


def test_a_title_that_is_cut_short_is_read_from_its_attribute():
    items = "".join(
        f"<li><h3><a href=/{name} title='{name}'>{name[:5]}...</a></h3><p>About {name}" for name in NAMES
    )
    assert titles(items) == NAMES


def test_a_price_that_is_written_twice_is_read_once():
    part = "<p class=price><i class=spoken>${0}.99</i><i class=drawn>$<i class=price-whole>{0}</i><i class=price-cents>99</i></i></p>".format
    assert found_fields(part)[1] == {"price": "$5.99"}


def test_an_empty_element_among_the_items_is_no_row():
    items = "".join(f"<div><h3>{name}</h3><p>All about {name}</div>" for name in NAMES)
    assert titles(between_menus(items + "<div class=clear></div>")) == NAMES


def test_deep_and_wide_pages():
    assert titles("<div>" * 5000 + SHOP) == NAMES
    assert len(ss.records("<ul>" + "<li><b>a</b> b" * 20_000)) == 20_000


def test_rows_that_hold_the_rest_of_the_list_are_not_all_read_for_fields():
    rows = ss.parse("<div class=row><b>a</b><i>b</i>" * 2000).select(".row")
    assert 0 < sum(len(row.descendants()) for row in _sample(rows)) <= 20_000


def test_cards_that_are_one_link_each_are_no_menu():
    cards = "".join(f"<a href=/{n}><b class=name>{name}</b> <i>${n}</i></a>" for n, name in enumerate(NAMES))
    assert titles(between_menus(f"<div class='list list--filtered'>{cards}</div>")) == NAMES


def test_a_test_id_serves_where_the_classes_are_generated():
    assert (
        ss.lists(SHOP.replace('class="good', 'data-testid=card class="css-1x9k2f'))[0].rows
        == "[data-testid=card]"
    )


@pytest.mark.parametrize(
    ("full", "reduced"),
    [
        ("<p class=price>{0}</p>", "<p class=price><del>{1}</del> <ins>{0}</ins></p>"),
        ("<p class=price>{0}</p>", "<p class=price><del>{1}</del> {0}</p>"),
        ("<p class=price>{0}</p>", "<p class=price>{0} <span class=was>{1}</span></p>"),
        ("<i class=price>{0}</i>", "<i class='price price--old'>{1}</i> <i class='price price--new'>{0}</i>"),
        ("<p class=mt-1>Hi</p><p class=md:flex>{0}", "<p class=mt-1>Hi</p><p class=md:flex><s>{1}</s> {0}"),
        ("<b>{0}</b>", "<s>{1}</s> <strong>{0}</strong>"),
        (
            "<p class=price><i class=sum>{0}</i></p>",
            "<p class=price><del><i class=sum>{1}</i></del><i class=sr-only>The old price was {1}, and now it is</i>"
            "<ins><i class=sum>{0}</i></ins></p>",
        ),
    ],
)
@pytest.mark.parametrize("count", [6, 200])
def test_the_one_item_on_sale_has_its_price_and_its_old_price(full, reduced, count):
    prices = [(reduced if n == 1 else full).format(f"${n + 5}.50", f"${n + 9}.50") for n in range(count)]
    found = ss.records("".join(f"<li><h3>Tea {n}</h3>{price}" for n, price in enumerate(prices)))
    assert found[:2] == [
        {"title": "Tea 0", "price": "$5.50", "old_price": None},
        {"title": "Tea 1", "price": "$6.50", "old_price": "$10.50"},
    ]


@pytest.mark.parametrize("other", ["Save ${}.00", "${}.10/kg", "+ ${}.00 shipping", "Ex Tax: ${}.00"])
def test_another_sum_is_not_the_price(other):
    last = found_fields(lambda n: f"<p class=note>{other.format(n)}</p><p class=cost>${n + 2}.50</p>")[1]
    assert (last["price"], last.get("old_price")) == ("$7.50", None)


def test_columns_with_headings_keep_them_and_are_all_kept():
    row = "<tr><td>Fund {0}<td>${0}<td>$1{0}<td>${0}<td>Open"
    table = "<table><tr><th>Name<th>Budget<th>Spent<th>Grant<th>Status" + "".join(map(row.format, range(6)))
    assert ss.records(table)[1] == {
        "name": "Fund 1",
        "budget": "$1",
        "spent": "$11",
        "grant": "$1",
        "status": "Open",
    }


@pytest.mark.parametrize(
    ("holder", "pair"),
    [
        ("dl", "<dt>{}</dt><dd>{}</dd>"),
        ("dl", "<div><dt>{}</dt><dd>{}</dd></div>"),
        ("table", "<tr><th>{}<td>{}"),
        ("ul", "<li><span class=key>{}:</span> <span class=value>{}</span></li>"),
        ("div", "<p><b>{}:</b> <a href=/x>{}</a></p>"),
    ],
)
def test_a_missing_pair_moves_no_value_to_another_label(holder, pair):
    def part(n):
        values = [("Owners", f"a{n}"), ("Year built", f"b{n}"), ("Year", f"c{n}")][n == 0 :]
        return f"<{holder}>{''.join(pair.format(*value) for value in values)}</{holder}>"

    assert found_fields(part) == [
        {"owners": None, "year_built": "b0", "year": "c0"},
        {"owners": "a5", "year_built": "b5", "year": "c5"},
    ]


def test_a_label_before_some_titles_is_not_their_title():
    label = "<a class=prefix href=/solved>Solved</a>"
    items = "".join(
        f"<li><div class=title>{label * (n % 2)} <a href=/{n}>{name}</a></div><p>Asked by B{n}"
        for n, name in enumerate(NAMES)
    )
    assert titles(items) == NAMES


def test_a_missing_part_with_no_class_is_not_filled_from_its_neighbour():
    found = found_fields(lambda n: f"<span>Town {n}</span>" * (n > 0) + f" <span class=maker>B{n}</span>")
    assert found == [{"maker": "B0", "text": None}, {"maker": "B5", "text": "Town 5"}]


def test_a_small_table_beats_long_menus_and_its_pager_is_no_row():
    menu = "<ul>" + "".join(f"<li><a href=/c/{n}>All of part {n}</a>" for n in range(30)) + "</ul>"
    rows = "".join(f"<tr><td><a href=/{n}>{name}</a><td>B{n}<td>C{n}" for n, name in enumerate(NAMES))
    pager = "<tr class=pages><td colspan=3><table><tr><td><span>1</span><td><a href=?page=2>2</a></table>"
    assert (
        titles(f"{menu}<table><tr class=top><th><a href=?sort>Title</a><th>B<th>C{rows}{pager}</table>")
        == NAMES
    )


def test_a_short_list_beats_a_longer_one_of_suggestions():
    card = "<div class=card><img src=/{0}.jpg><h3><a href=/{0}>{0}</a></h3><p>All about {0}</div>".format
    suggestions = "".join(card(f"Other {n}") for n in range(8))
    story = "<p>" + "Words about the shop. " * 9
    page = f"<div class=goods>{''.join(map(card, NAMES[:3]))}</div><section class=related>{suggestions}</section>"
    assert titles(page + story) == NAMES[:3]


def test_rows_are_not_found_by_a_position_that_a_banner_would_shift():
    items = "".join(f"<div><h3>{name}</h3><p>All about {name}</div>" for name in NAMES)
    page = f"<div>{items}</div><div><div>Page 1</div></div>"
    assert len(ss.parse(page).select(ss.lists("<div><p>Welcome</div>" + page)[0].rows)) == 6


def test_a_lead_story_with_a_bigger_heading_is_an_item():
    story = "<article class={0}><{1}><a href=/{2}>{3}</a></{1}><p>All about {3}</p></article>".format
    page = story("lead", "h2", 0, NAMES[0]) + "".join(story("teaser", "h3", n, NAMES[n]) for n in range(1, 6))
    assert [(record["title"], record["link"]) for record in ss.records(page)] == [
        (name, f"/{n}") for n, name in enumerate(NAMES)
    ]


def test_bold_headings_and_subheadings_are_no_rows():
    rows = "".join(
        "<tr><td colspan=3>Part" * (n % 3 == 0) + f"<tr><td>A{n}<td>B{n}<td>C{n}" for n in range(6)
    )
    found = ss.records(f"<table><tr><td><b>Name</b><td><b>Town</b><td><b>Work</b>{rows}")
    assert found == [{"name": f"A{n}", "town": f"B{n}", "work": f"C{n}"} for n in range(6)]


def test_a_cell_that_spans_rows_moves_no_value():
    rows = "".join(
        "<tr>" + f"<td rowspan=2>A{n}" * (n % 2 == 0) + f"<td>B{n}<td>C{n}<td>D{n}" for n in range(6)
    )
    found = ss.records(f"<table><tr><th>Town<th>Name<th>Year<th>Work{rows}")
    assert found[1] == {"town": None, "name": "B1", "year": "C1", "work": "D1"}


def test_a_price_is_known_though_the_first_items_are_sold_out():
    prices = ["Sold out"] * 3 + [f"${n}" for n in range(9)]
    items = "".join(f"<li><h3>Tea {n}</h3><p>{price}" for n, price in enumerate(prices))
    assert [record["price"] for record in ss.records(items)] == prices


def test_the_link_is_the_pictures_where_the_title_has_none():
    part = "<a class=wish href=/wish/{0}>♡</a><a href=/good/{0}><img src=/{0}.jpg></a>".format
    assert found_fields(part)[1]["link"] == "/good/5"


def test_a_state_with_a_class_for_each_value_is_one_field():
    found = found_fields(lambda n: "<i class=yes>Open</i>" if n < 4 else "<i class=no>Shut</i>")
    assert found == [{"text": "Open"}, {"text": "Shut"}]


def second_row(part):
    """The record of the second of six items. `part` gives what follows an item's title."""
    items = "".join(f"<div class=good><h3><a href=/{n}>{NAMES[n]}</a></h3>{part(n)}</div>" for n in range(6))
    return ss.records(between_menus(items))[1]


@pytest.mark.parametrize(
    ("sums", "price"),
    [
        ("<p class=a1>From £2{0} a month<p class=b1>£50{0}", "£501"),
        ("<p>12x de <b>R$ 4{0},90</b> sem juros<p><b>R$ 51{0},90</b> à vista", "R$ 511,90"),
        ("<p>£90{0} per month<p>Deposit £270{0}", "£901 per month"),
    ],
)
def test_an_instalment_is_not_the_price_but_a_rent_is(sums, price):
    assert second_row(sums.format)["price"] == price


def test_the_end_of_a_range_is_no_old_price():
    low, high = "<span class=min>", "<span class=max>"
    found = second_row(lambda n: f"<p>{low}$1{n}</span>" + f" – {high}$2{n}</span>" * (n % 2))
    assert found == {"title": "Plum jam", "link": "/1", "price": "$11", "max_price": "$21"}


@pytest.mark.parametrize("holder", ["{}", "<div>{}</div>"])
def test_a_badge_with_no_class_is_not_the_image(holder):
    badge = holder.format("<img src=/icons/new.png>")
    assert second_row(lambda n: badge * (n % 2) + holder.format(f"<img src=/{n}.jpg>"))["image"] == "/1.jpg"


def test_an_optional_first_part_with_no_class_moves_no_value():
    assert (
        second_row(lambda n: f"<div>£2{n} a month</div>" * (n % 3 > 0) + f"<div>£50{n}</div>")["price"]
        == "£501"
    )


def test_stars_are_no_image():
    assert "image" not in second_row("<p class=stars><img src=/{0}.svg></p>".format)


def test_the_hooks_of_a_sites_own_tests_line_up_and_name_parts():
    found = second_row(lambda n: f"<i data-qa=firm>Firm {n}</i>" * (n != 1) + f"<i data-qa=town>Town {n}</i>")
    assert (found["firm"], found["town"]) == (None, "Town 1")


def test_a_label_after_its_value_keeps_it_in_line():
    fact = "<dl><dd>{}</dd><dt>{}</dt></dl>".format
    found = second_row(lambda n: fact(n, "Floor") + fact(50 + n, "Plot") * (n != 1) + fact(10 + n, "Rooms"))
    assert list(found.values())[2:] == ["1", None, "11"]


def test_labelled_texts_in_the_second_half_of_a_pair():
    pair = "<dt><a href=/{0}>Paper {0}</a><dd><p><b>Title:</b> On {0}<p><b>Pages:</b> 1{0}".format
    found = ss.records(between_menus(f"<dl>{''.join(map(pair, range(6)))}</dl>"))
    assert found[1] == {"title": "Paper 1", "link": "/1", "title_2": "On 1", "pages": "11"}


def test_an_item_with_several_linked_facts_is_no_section():
    facts = "".join(f"<p><b>{label}:</b> <a href=/x>{label} 7</a></p>" for label in ("Maker", "Kind", "Land"))
    page = between_menus("".join(f"<div class=good><h3>{name}</h3>{facts}</div>" for name in NAMES))
    assert titles(page) == NAMES


def test_cards_that_are_nearly_all_links_are_no_menu():
    card = "<div class=firm><h2><a href=/{0}>Tea and Sons {0}</a></h2><i>Ulm</i><a href=tel:{0}>0113 496 000{0}</a></div>"
    page = between_menus("".join(map(card.format, range(6))))
    assert titles(page) == [f"Tea and Sons {n}" for n in range(6)]


def test_a_bare_price_is_read_under_a_class_that_begins_with_a_digit():
    assert second_row("<p class=2nd><del>$9{0}</del> $5{0}</p>".format)["price"] == "$51"


def test_a_stray_element_after_the_first_term_loses_no_description():
    pairs = [f"<dt><a href=/{n}>{name}</a></dt><dd>All about {name}</dd>" for n, name in enumerate(NAMES)]
    page = between_menus(f"<dl><dt><a href=/x>Oat cake</a></dt><p>To come</p>{''.join(pairs)}</dl>")
    assert ss.records(page, "dt")[2]["text"] == "All about Plum jam"


@pytest.mark.parametrize("padding", ["", " ".join("abcdefgh")])
def test_the_order_and_number_of_classes_empty_no_column(padding):
    parts = f"<div class='unit part'>Kind {{0}}</div><div class='part {padding} unit'>Town {{0}}</div>"
    assert list(second_row(parts.format).values())[2:] == ["Kind 1", "Town 1"]


def test_a_part_that_mentions_a_label_is_not_lost():
    found = second_row("<p>No. {0}, see Size: below<p>Size: {0} kg".format)
    assert list(found.values())[2:] == ["No. 1, see Size: below", "Size: 1 kg"]


@pytest.mark.parametrize(
    ("markup", "price"),
    [
        ("<p class=price><i><i>$</i><i>7{}</i></i><i><i>.</i>00</i></p>", "$71.00"),
        ("<p class=price><i class=sr-only>Sale price</i> $7{}.95</p>", "$71.95"),
    ],
)
def test_a_price_is_whole_and_alone(markup, price):
    assert second_row(markup.format)["price"] == price


def test_tables_with_the_same_headings_are_one_list():
    def table(numbers, heading="Name"):
        rows = "".join(f"<tr><td>{n}<td><a href=/{n}>Case {n}</a><td>Judge {n}" for n in numbers)
        return f"<table><tr><th>No<th>{heading}<th>Judge{rows}</table>"

    page = f"<div id=new>{table(range(3))}</div><section>{table(range(3, 12))}</section>{table([20, 21], 'Plea')}"
    assert [record["no"] for record in ss.records(page)] == list(map(str, range(12)))


def test_main_is_the_content_whatever_holds_it():
    about = "<p>" + "Words about the shop and its goods. " * 9
    page = f"<div>{about * 4}</div><div class=content-sidebar-wrap><main>{SHOP}</main></div>"
    assert titles(page) == NAMES


def test_a_folders_index_has_dates_and_sizes():
    lines = "".join(
        f'<a href="{n}.txt">{n}.txt</a>{" " * 30}04-Mar-2021 05:0{n}     {9**n}\n' for n in range(6)
    )
    page = f'<h1>Index of /all/</h1><pre><a href="../">../</a>\n{lines}</pre>'
    assert ss.records(ss.parse(page, url="http://example.test/all/"))[3] == {
        "title": "3.txt",
        "link": "http://example.test/all/3.txt",
        "date": "04-Mar-2021 05:03",
        "size": "729",
    }


def test_a_featured_item_keeps_a_summary_that_is_in_no_box():
    post = "<article><h2><a href=/{0}>{1}</a></h2><time>2024-05-0{0}</time>{2}</article>".format
    lead = post(1, "Lead", "<p>All about the lead")
    rest = "".join(
        "<li>" + post(n, NAMES[n], f"<div class=summary><p>All about {n}</div>") for n in range(2, 6)
    )
    found = ss.records(f"<aside>{lead}</aside><ol>{rest}</ol>")
    assert [record["summary"] for record in found[:2]] == ["All about the lead", "All about 2"]


def test_headings_are_found_above_a_row_that_leads_up():
    rows = "".join(f"<tr><td><a href={n}.txt>{n}.txt</a><td>2021-03-04<td>1{n}" for n in range(6))
    up = "<tr><td><a href=/>Parent Directory</a><td><td>-"
    page = ss.parse(
        f"<table><tr><th>Name<th>Modified<th>Size{up}{rows}</table>", url="http://example.test/all/"
    )
    assert ss.records(page)[0]["modified"] == "2021-03-04"


def table_of(rows, headings=("Name", "Maker", "Stock")):
    head = "".join(f"<th>{name}" for name in headings)
    return (
        f"<table><tr>{head}"
        + "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
        + "</table>"
    )


LEFTOVERS = [
    "<div class=d-none>Are you sure that you want to delete these?</div><div class=d-none>Please select a record.</div>",
    "<div class=row><nav><a href=/>Forum index</a></nav></div><div class=row><h1>Search</h1></div>"
    "<div class=row><p><i></i>Your search returned nothing</p></div>",
]


@pytest.mark.parametrize("leftovers", LEFTOVERS)
def test_a_search_gives_its_one_hit_or_nothing(leftovers):
    pager = "<tr><th colspan=3>1..1 out of 1</table>"
    one_hit = table_of([("Zebra mirror", "Ann Lee", "4")]).replace("</table>", pager)
    assert ss.records(one_hit + leftovers) == [{"name": "Zebra mirror", "maker": "Ann Lee", "stock": "4"}]
    assert ss.records(table_of([]) + leftovers) == []


def test_a_row_of_a_table_with_other_columns_is_no_item():
    legend = "<table><tr><td>Key:<td>Open<td>Fixed<td>Closed</table>"
    found = ss.records(legend + table_of([(name, f"Maker {n}", "✔") for n, name in enumerate(NAMES)]))
    assert [(record["name"], record["stock"]) for record in found] == [(name, "✔") for name in NAMES]


def test_a_date_over_several_rows_is_not_the_first_half_of_one():
    entries = [
        f"<tr><td>1{n}:00<td>Restock the shelf of {name}<td>by clerk {n}" for n, name in enumerate(NAMES * 2)
    ]
    days = [
        f"<tr class=day><td>2026-05-{n + 10}<td><td>" * (n != 3) + entry for n, entry in enumerate(entries)
    ]
    assert len(ss.records(f"<table>{''.join(days)}</table>")) == len(entries)


def test_tags_are_one_column_though_most_items_have_as_many():
    counts = [1, 3, *[2] * 10]
    tags = ["".join(f"<li class=tag>tag {n + k}" for k in range(count)) for n, count in enumerate(counts)]
    posts = "".join(
        f"<article><h2><a href=/{n}>Post {n}</a></h2><ul>{own}</ul></article>" for n, own in enumerate(tags)
    )
    assert [len(record["tag"]) for record in ss.records(posts)] == counts


def test_the_index_of_an_empty_folder_has_no_list():
    index = table_of([("<a href=/pub/>Parent Directory</a>", "-", "-")])
    assert ss.records(ss.parse(index, url="https://example.org/pub/empty/")) == []


ROWS = [(name, f"Maker {n}", str(n + 10)) for n, name in enumerate(NAMES)]
RECORDS = [dict(zip(["name", "maker", "stock"], row)) for row in ROWS]


@pytest.mark.parametrize(
    "head, before, after",
    [
        ("<td><input type=checkbox><th>Name<th>Maker<th>Stock", "<td><input type=checkbox>", ""),
        ("<th>Name<th>Maker<th>Stock<th colspan=2>Actions", "", "<td>Edit<td>Delete"),
        ("<th colspan=2><th>Name<th>Maker<th>Stock<td colspan=2>", "<td>Edit<td>Copy", ""),
    ],
)
def test_headings_beside_a_tick_box_or_a_span(head, before, after):
    body = "".join(f"<tr>{before}<td>{'<td>'.join(row)}{after}" for row in ROWS)
    assert ss.records(f"<table><thead><tr>{head}<tbody>{body}<tfoot><tr>{head}</table>") == RECORDS


def test_a_description_under_most_rows_is_not_the_list():
    about = (
        "<tr class=note><td colspan=3><p>It came from a house clearance, and was cleaned by hand {} times.<p>"
        + "Fine. " * 40
    )
    body = "".join(f"<tr><td>{'<td>'.join(row)}" + about.format(n) * (n != 2) for n, row in enumerate(ROWS))
    assert ss.records(f"<table><tr><th>Name<th>Maker<th>Stock{body}</table>") == RECORDS


def test_the_options_of_a_search_with_no_hit_are_no_list():
    row = "<tr><td>{}<td><label><input type=checkbox> {}</label><label><input type=checkbox> {}</label>"
    form = f"<table>{row.format('Show', 'Text', 'Notes')}{row.format('Totals', 'Time', 'Cost')}</table>"
    assert ss.records(f"<h1>Issues</h1>{form}<p>There is no data to display for these filters.") == []


def test_a_part_that_a_class_hides_is_no_column():
    item = (
        "<li><h3><a href=/{0}>{1}</a></h3><p class=hidden>key-{0}</p><p class='hidden md:block'>Shelf {0}</p>"
    )
    [first, *_] = ss.records("".join(item.format(*pair) for pair in enumerate(NAMES)))
    assert list(first.values()) == [NAMES[0], "/0", "Shelf 0"]


def test_an_example_whose_values_are_in_two_lists_is_refused():
    pair = "<div class=head><a href=/{0}>{1}</a> <i>{0} days ago</i></div><div class=by><b><a href=/u{0}>User {0}</a></b><u>Post {0}</u></div>"
    with pytest.raises(ss.ParseError, match="not all in the same item"):
        ss.records(
            "".join(pair.format(*one) for one in enumerate(NAMES * 2)), example={"a": NAMES[1], "b": "User 1"}
        )


def test_values_may_be_labels():
    rows = "".join(
        f"<tr><td><label>Ann {n}</label><td><label>Leeds</label><td><label>40{n}</label>" for n in range(9)
    )
    records = ss.records(f"<table><tr><th>Name<th>Town<th>Phone{rows}")
    assert [record["name"] for record in records] == [f"Ann {n}" for n in range(9)]
