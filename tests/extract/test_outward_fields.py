"""A field's search is shared among the rows. It must find what a plain search from each row finds."""

import random

import pytest

import stdscrape as ss
from stdscrape.query.xpath.axes import AXES, in_document_order

OUTWARD = "following preceding following-sibling preceding-sibling ancestor ancestor-or-self parent".split()
PREDICATES = {
    "": lambda nodes: nodes,
    "[1]": lambda nodes: nodes[:1],
    "[2]": lambda nodes: nodes[1:2],
    "[position() < 3]": lambda nodes: nodes[:2],
    "[last()]": lambda nodes: nodes[-1:],
    "[@k][1]": lambda nodes: [node for node in nodes if "k" in node][:1],
    "[2][@k]": lambda nodes: [node for node in nodes[1:2] if "k" in node],
}


def markup(rng, depth=3):
    names = rng.choices(["div", "span"], k=rng.randrange(5)) if depth else []
    keys = [f" k={rng.random()}" * rng.randrange(2) for _ in names]
    return "".join(f"<{name}{key}>{markup(rng, depth - 1)}</{name}>" for name, key in zip(names, keys))


def plainly(row, steps):
    nodes = [row]
    for axis, name, predicate in steps:
        named = (
            [one for one in AXES[axis](node, True) if getattr(one, "name", "") == name] for node in nodes
        )
        nodes = in_document_order({one for some in named for one in PREDICATES[predicate](some)})
    return nodes


def check(page, field, find):
    keys = [[node["k"] for node in find(row) if "k" in node] for row in page.select("div")]
    wanted = [{"first": next(iter(found), None), "all": found} for found in keys]
    assert ss.records(page, "div", {"first": field, "all": [field]}) == wanted, field


@pytest.mark.parametrize("seed", range(4))
def test_an_xpath_field_finds_what_a_plain_search_does(seed):
    rng = random.Random(seed)
    for _ in range(100):
        axes = [
            rng.choice(OUTWARD),
            *rng.choices([*OUTWARD, *["child", "descendant"] * 4], k=rng.randrange(3)),
        ]
        steps = [(axis, rng.choice(["div", "span"]), rng.choice([*PREDICATES, *[""] * 5])) for axis in axes]
        field = "./" + "/".join("{}::{}{}".format(*step) for step in steps) + rng.choice(["@k", "/@k"])
        check(ss.parse(markup(rng)), field, lambda row, steps=steps: plainly(row, steps))


COMBINATORS = {"~": "following-sibling::{}", "+": "following-sibling::*[1]/self::{}", ">": "{}"}


def test_a_css_field_finds_what_its_xpath_does():
    rng = random.Random(0)
    for _ in range(200):
        steps = [(rng.choice("~~+>"), rng.choice(["div", "span", "*"])) for _ in range(rng.randrange(1, 4))]
        path = "/".join(COMBINATORS[sign].format(name) for sign, name in steps)
        field = " ".join(f"{sign} {name}" for sign, name in steps) + "@k"
        check(ss.parse(markup(rng)), field, lambda row, path=path: row.xpath(path))
