"""Chapter 5: find elements by CSS selector."""

import re

# One test: a name or "*", then ".class", "#id", and "[attribute]" or "[attribute=value]".
TEST = re.compile(r"""([\w-]+|\*)|\.([\w-]+)|#([\w-]+)|\[([\w-]+)(?:=("[^"]*"|'[^']*'|[\w-]+))?\]""")
COMBINATOR = re.compile(r"\s*>\s*|\s+")


def select(root, selector):
    """The elements inside `root` that match, each once, in the page's order."""
    steps = parse_selector(selector)
    return [element for element in descendants(root) if matches(element, steps)]


def descendants(element):
    """Every element inside this one, in the page's order."""
    raise NotImplementedError  # step 1


def parse_selector(selector):
    """A list of steps, each a combinator (" " or ">") and the tests for one element."""
    raise NotImplementedError  # step 1


def passes(element, test):
    """Whether one element passes one test, which is the five groups of a TEST match."""
    name, class_name, id_name, attribute, value = test
    raise NotImplementedError  # step 1


def matches(element, steps):
    """Whether the element fits the last step, and its ancestors fit the steps before that."""
    raise NotImplementedError  # step 1
