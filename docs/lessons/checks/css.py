"""Chapter 5: `select`, beside `Node.select`. Each result is shown with its place among the page's tags."""

import importlib
import random

import stdscrape as ss

from . import Case, Step


def in_order(node):
    for child in node.children:
        if not isinstance(child, str):
            yield child
            yield from in_order(child)


def found(root, select):
    try:
        elements = select()
    except ValueError:
        return "a ValueError"
    places = {id(element): f"tag {number}" for number, element in enumerate(in_order(root), 1)}
    return [f"<{element.name}> ({places.get(id(element), 'the root')})" for element in elements]


def yours(css, text, selector):
    root = importlib.import_module("tree").parse(text)
    return found(root, lambda: css.select(root, selector))


def ours(text, selector):
    root = ss.parse_fragment(text)
    return found(root, lambda: root.select(selector))


def step(title, *cases, shrink=False):
    cases = [Case(text, selector, hint=hint) for text, selector, hint in cases]
    return Step(title, "select(parse({!r}), {!r})", yours, ours, cases, shrink)


def random_case(seed):
    chance = random.Random(seed)

    def element(depth):
        name = chance.choice(["div", "span"])
        inside = "".join(element(depth - 1) for _ in range(chance.randint(1, 2))) if depth else ""
        return f"<{name}{chance.choice(['', ' class=a', ' id=b'])}>{inside}</{name}>"

    tests = ["div", "span", "*", ".a", "#b", "div.a", "[id]"]
    selector = chance.choice(tests)
    for _ in range(2):
        selector += chance.choice([" ", " > "]) + chance.choice(tests)
    return element(4), selector, "Follow `matches` by hand, from the last step to the first."


STEPS = [
    step(
        "names",
        (
            "<p></p>",
            "p",
            "Write descendants, parse_selector, and the parts of passes and matches for a name.",
        ),
        ("a<p></p><b></b>", "b", "Compare the name in the test with element.name."),
        ("<p><b><i></i></b></p>", "i", "descendants goes all the way down: yield from descendants(child)."),
        (
            "<p><b></b></p><i></i>",
            "*",
            '"*" is any name. Yield a child, then its insides, and never the root.',
        ),
        ("<p></p>", " P ", "Strip the selector, and lower the name."),
    ),
    step(
        "classes and ids",
        ("<p class=a></p><p></p>", ".a", 'An element may have no class: attrs.get("class", "").'),
        ('<p class="a b"></p>', ".b", "The class attribute is a list of words: split it."),
        ("<p class=ab></p>", ".a", "A class is a whole word, not a part of one: split first."),
        ("<p class=A></p><p class=a></p>", ".A", "A class keeps its case, in the page and in the selector."),
        ("<p class='a\tb\nc'></p>", ".b", "Any white space separates classes: split() with no argument."),
        ("<p id=ab></p><p class=a></p>", "#a", "An id must equal the whole of the id attribute."),
        ('<p id="a b"></p>', "#a", "An id is not a list of words: do not split it."),
        ("<p id=A></p><p id=a></p><p></p>", "#A", "Compare the whole id, in its own case."),
        ('<p class=a></p><b class=a></b><p class="b a"></p>', "p.a.b", "All of a step's tests must pass."),
    ),
    step(
        "attributes",
        ("<p a=1></p><p></p>", "[a]", "With no value in the test, ask whether the attribute is there."),
        ("<p a></p>", "[A]", "An empty attribute is still there: use `in`. Lower its name."),
        ("<p></p>", "[a=x]", "An element may lack the attribute: use attrs.get."),
        ("<p a=x></p><p a=xy></p>", "[a=x]", "The whole value must be equal."),
        ("<p a=X></p><p a=x></p>", "[A=X]", "Lower the attribute's name, but keep the case of values."),
        ('<p a="x y"></p>', '[a="x y"]', "Take the quotes off the value."),
        ("<p a></p><p a=x></p>", "[a='']", "Quotes may be single, and a value may be empty."),
        ("<p></p>", '[a=""]', "A missing attribute is not an empty one: give attrs.get no default."),
        (
            "<p a=x></p>",
            """[a="'x'"]""",
            "Take off only the outer pair of quotes. Any others are part of the value.",
        ),
    ),
    step(
        "inside",
        ("<p><b></b></p><b></b>", "p b", "COMBINATOR begins a new step. An ancestor must match the rest."),
        ("<p><i><b></b></i></p>", "p b", "Any ancestor will do, not only the parent."),
        ("<p><b></b></p>", "p\n\t b", "Any run of white space is one combinator: use COMBINATOR."),
        ("<div></div>", "div div", "An element is not its own ancestor: begin at its parent."),
        ("<div><div><b></b></div></div>", "div b", "Each element comes once, however many ancestors fit."),
        ("<i><u><b></b></u></i>", "u i b", "The ancestor must match all the earlier steps, in their order."),
        ("<p></p>", "* p", "The root, whose parent is None, is no element and matches nothing."),
    ),
    step(
        "directly inside",
        ("<p><b></b><i><b></b></i></p>", "p > b", 'After ">", only the parent counts.'),
        ("<p></p>", "* > p", "The root is no element, even as a parent."),
        ("<i><p><b></b></p></i>", "u > p > b", "The parent must match all the earlier steps."),
        ("<p><b></b></p>", "p>b", 'There need be no spaces around ">".'),
        (
            "<p><i><u><i><b></b></i></u></i></p>",
            "p > i b",
            "The nearest <i> is the wrong one. When an ancestor fails, go on to the next.",
        ),
    ),
    step(
        "say when you cannot",
        ("<p></p>", "p!", "Raise ValueError where neither TEST nor COMBINATOR matches."),
        ("<p></p>", "p >", "Raise ValueError if any step has no tests."),
        ("<p></p>", "> p", "The first step needs tests too."),
        ("<p></p>", "p > > b", "A step in the middle needs tests too."),
        ("<p></p>", "", "An empty selector is one step with no tests."),
    ),
    step("pages made at random", *map(random_case, range(30)), shrink=True),
]
