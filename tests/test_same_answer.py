"""An element's attributes are split when they are first read. No result may depend on whether they have been."""

import random

import pytest
from corpus import real_pages
from samples import NAMES, URL

import stdscrape as ss

READERS = {
    "text": lambda page: page.text,
    "html": lambda page: page.html,
    "select": lambda page: [one.css_path for one in page.select("[class=price], .card, [hidden], #next")],
    "xpath": lambda page: page.xpath("count(//*[@title or @class='card'])"),
    "find_all": lambda page: [one.html for one in page.find_all(class_="price")],
    "tables": lambda page: [table.rows for table in ss.tables(page)],
    **{
        name: getattr(ss, name)
        for name in "records lists article next_page links images forms metadata markdown embedded_json".split()
    },
}
# Each has, in a value, words that mean something as the name of an attribute, or is written in an unusual way.
ATTRIBUTES = [
    *(
        "class=card",
        'CLASS="price"',
        "class='&#112;rice'",
        "class=byline",
        "class=sidebar",
        "id=next",
        "rel=next",
    ),
    *("hidden", "title=hidden", "title='class=menu'", "title='style=display:none'", "style='display:none'"),
    *(
        "data-class=advert",
        "data-x='colspan=2'",
        "colspan=2",
        "itemprop=author",
        "title='date author'",
        "role=main",
    ),
    *(
        "class=a class=comment",
        "aria-hidden=true",
        "alt='a &amp; b'",
        "datetime=2024-05-06",
        "data-style=hidden",
    ),
]
ITEMS = [
    "<div {}><h3 {}><a href=/{n} {}>{name}</a></h3><p {}>All about {name}, told at some length.</p><b {}>${n}</b></div>",
    "<tr {}><td {}><a href=/{n} {}>{name}</a><td {}><time {}>{n} May 2024</time>",
]


def random_page(rng):
    item = rng.choice(ITEMS)
    usual = rng.choices(ATTRIBUTES, k=5)
    items = "".join(
        item.format(
            *(" ".join(rng.sample([one, rng.choice(ATTRIBUTES)], rng.choice([1, 2]))) for one in usual),
            n=n,
            name=name,
        )
        for n, name in enumerate(NAMES, 1)
    )
    return "<h1>Goods</h1>" + "<table>" * item.startswith("<tr") + items


def answer(read, page):
    try:
        return repr(read(page))
    except ss.ParseError as error:  # some of the pages have no article
        return str(error)


def assert_same_answers(markup):
    used = ss.parse(markup, url=URL)
    for element in used.descendants():
        assert isinstance(element.attrs, dict)
    for name, read in READERS.items():
        assert answer(read, ss.parse(markup, url=URL)) == answer(read, used), name


@pytest.mark.parametrize("seed", range(60))
def test_random_pages(seed):
    assert_same_answers(random_page(random.Random(seed)))


def test_real_pages():
    for markup in sorted(real_pages().values(), key=len)[:12]:
        assert_same_answers(markup)
