"""Write a selector that finds a given element: short, unique, and likely to last.

Sites reorder their markup more often than they rename things, so an id or a class is preferred
to a position, unless it looks made by a build tool (`css-1x9k2f`) or is a passing state.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..encoding.markup import split_words
from ..tree.display import is_shown
from ..tree.nodes import Element, Node
from ..tree.relatives import inherited, parents_of
from .css.compiler import select_among
from .css.pseudo import containing

# Names with many digits, with a build tool's prefix, or of over 40 characters; and states that come and go.
_UNSTABLE = re.compile(
    r"\d{4}|(?:\d[a-zA-Z]+){2}|[a-zA-Z]\d+[a-zA-Z]|^(?:css|sc|jsx|svelte)-|^ember\d|^.{41}"
    r"|^(?:is-)?(?:active|current|selected|open|hover|focus|odd|even|first|last)$"
)
# The utility classes of CSS frameworks such as Bootstrap and Tailwind.
_PRESENTATIONAL = re.compile(
    r"(?i)\.(?:(?:xs|sm|md|lg|col|row|text|font|bg|d|u|flex|grid|[mp][trblxy]?|[wh]|is|has|pull|float|align|items|line)-"
    r"|(?:leading|tracking|gap|space|color|border|rounded|justify|max|min|overflow)-|.*\\"
    r"|(?:.?|col|row|flex|clearfix|left|right|small|bold|underline|relative|absolute|block|inline|truncate|inner|wrap|wrapper|lazy|hide|hidden)(?:$|:))"
)
_TEST_ATTRIBUTES = (
    "data-testid data-test-id data-test data-qa data-cy data-at data-component itemprop".split()
)
_MOST_LEVELS_TRIED = 40  # levels at which a path is tried against the whole page
_LONGEST_PATH = 12  # steps in a list's selector; more would be unreadable, and slow to find
_PLAIN_NAME = re.compile(r"[a-zA-Z_][\w-]*(?::[a-zA-Z_][\w-]*)?", re.ASCII)


class _PathStep(NamedTuple):
    """One step of a path, in both languages."""

    css: str
    xpath: str


def css_path_to(element: Element) -> str:
    steps, from_root = _unique_path(element)
    names = [step.css for step in steps]
    if from_root:  # in a fragment, each element at the top is a root
        names[0] += ":root"
    return " > ".join(names)


def xpath_to(element: Element) -> str:
    steps, from_root = _unique_path(element)
    return ("/" if from_root else "//") + "/".join(step.xpath for step in steps)


def elements_showing(document: Node, text: str) -> list[Element]:
    """Return the innermost elements in which a reader sees this text. Exact matches come first."""
    for flags in (0, re.IGNORECASE):
        pattern = re.compile(r"\s*".join(map(re.escape, text.split())), flags)
        matches = containing(document.descendants(), pattern)
        hidden = inherited(matches, lambda element: None if is_shown(element) else True)
        outer = set(parents_of(matches))
        if found := [match for match in matches if match not in outer and not hidden[match]]:
            return sorted(found, key=lambda element: not pattern.fullmatch(element.text))
    return []


def similar_selector(element: Element) -> str:
    """Write a selector for an element and for the same field in each other item of its list."""
    below: list[str] = []
    found = None
    for item in [element, *element.ancestors()]:
        parent = item.parent
        if not isinstance(parent, Element) or parent.name == "html" or len(below) > _LONGEST_PATH:
            break
        step = _name_and_class(item, parent)
        # A row's cells are its fields, so their like are in the other rows.
        repeats = item.name not in ("td", "th") and _count_alike(parent, step, below) > 1
        if found and not (repeats and (step != item.name or step == "tbody")):
            break  # a list may go on in further rows of a grid, but only those of one class
        if repeats:
            found = f"{parent.css_path} > {' > '.join([step, *below])}"
        is_enough = repeats or len(select_among(parent.children, step, parent)) == 1
        below.insert(0, step if is_enough else _by_position(item).css)
    return found or element.css_path


def shared_selector(items: list[Element], root: Node) -> str:
    """Write a short selector that matches the items of a list, and as little else in `root` as possible."""
    wanted, parents = set(items), set(parents_of(items))
    others = [
        element for element in root.descendants() if element.name == items[0].name and element not in wanted
    ]
    matched = {step: select_among(others, step, root) for step in _shared_steps(items)}
    own = min(matched, key=lambda step: (len(matched[step]), step.isalnum(), is_about_looks(step)))
    extras = matched[own]  # the elements that it matches besides the items
    is_descriptive = not own.isalnum() and not is_about_looks(own)
    # A heading row or an advert stands among the items, so only its own marks can tell it apart.
    for _ in range(2):  # a table may have both a heading row and a pager's
        if among := [extra for extra in select_among(extras, own, root) if extra.parent in parents]:
            own += _distinguishing_test(items, among, root)
    extras = [extra for extra in select_among(extras, own, root) if extra.parent not in parents]
    if is_descriptive and not extras:
        return own

    def cost(path: str) -> tuple[int, bool, int]:
        return len(select_among(extras, path, root)), ":nth" in path, path.count(" ")

    # A position is the last resort, after a test: a banner on page 1 alone would shift it.
    paths = sorted(_paths_to(items, own, root, extras), key=cost)
    tested = []
    best_without_position = next(path for path in paths if ":nth" not in path)
    for path in (best_without_position, paths[0]):
        left = select_among(extras, path, root)
        tested.append(path + _distinguishing_test(items, left, root) if left else path)
    return min(tested, key=cost)


def _paths_to(items: list[Element], own: str, root: Node, extras: list[Element]) -> Iterator[str]:
    """Yield selectors that end in `own` and begin ever further up, until none of the `extras` match."""
    yield f"{_shared_steps(parents_of(items))[0]} > {own}" if parents_of(items) else own
    for may_count in (False, True):  # a position is the last resort
        path, level, left = own, items, extras
        for depth in range(_LONGEST_PATH):
            if not left or not (level := parents_of(level)):
                break
            steps = _shared_steps(level)
            if may_count and len(level) == 1:
                steps.append(_by_position(level[0]).css)
            step = min(steps, key=lambda step: len(select_among(left, f"{step} > {path}", root)))
            path = f"{step} > {path}"
            left = select_among(left, path, root)
            yield path
            if depth:
                yield f"{step} {own}"
        if not left:
            return


def class_steps(element: Element) -> tuple[str, ...]:
    """Return a step such as `li.item` for each of an element's classes that is likely to last."""
    return _class_steps(element.name, element.get("class", ""))


def hook_steps(element: Element) -> tuple[str, ...]:
    """Return steps such as `b[data-testid=price]`. A site's own tests use these, so they last."""
    attrs = element.attrs
    if attrs.keys().isdisjoint(_TEST_ATTRIBUTES):
        return ()
    names = [name for name in _TEST_ATTRIBUTES if name in attrs and _stable([attrs[name]])]
    return tuple(f"{css_name(element.name)}[{name}={css_name(element[name])}]" for name in names)


@lru_cache(maxsize=4096)
def _class_steps(name: str, classes: str) -> tuple[str, ...]:
    return tuple(f"{css_name(name)}.{css_name(word)}" for word in _stable(split_words(classes))[:32])


@lru_cache(maxsize=4096)
def is_about_looks(step: str) -> bool:
    """Tell whether the class in a step such as `div.col-4` says how an element looks, not what it is."""
    return bool(_PRESENTATIONAL.search(step))


def _shared_steps(elements: list[Element]) -> list[str]:
    """Return the steps that match every one of the elements, best first."""
    first = elements[0]
    if any(element.name != first.name for element in elements):
        return ["*"]
    ids = ["#" + css_name(name) for name in _stable([first.get("id", "")]) if len(elements) == 1]
    counts = Counter(step for element in elements for step in dict.fromkeys(class_steps(element)))
    classes = [step for step in counts if counts[step] == len(elements)]
    shared = [hook for hook in hook_steps(first) if all(hook in hook_steps(other) for other in elements)]
    hooks = [hook.removeprefix(css_name(first.name)) for hook in shared]
    return [*ids, *classes, *hooks, css_name(first.name)]


def _distinguishing_test(items: list[Element], others: list[Element], root: Node) -> str:
    """Return a `:not()` or `:has()` that all the items pass and the fewest others do, or ""."""
    # The slices only cap the work: a few of the others, and the start of one item, suggest enough tests.
    tests = [f":not({step})" for other in others[:3] for step in class_steps(other)[:3]]
    for part in items[0].descendants()[:12]:
        sign = "> " if part.parent is items[0] else ""
        if part.name != "img":  # on the next page, an item may have no picture
            tests += [f":has({sign}{step})" for step in [css_name(part.name), *class_steps(part)[:1]]]
    if items[0].name == "tr":  # against a subheading, and a row of headings with no <th>
        tests += [":has(> td + td)", ":not(:first-child)"]
    if re.fullmatch(r"\?.*|[\w./~%-]*/", href := (others[0].find("a") or others[0]).get("href", "")):
        link = '[href^="?"]' if href[0] == "?" else f'[href="{href}"]'  # it sorts an index, or leads up
        tests.append(f":not({link})" if others[0].name == "a" else f":not(:has({link}))")
    passing = {test: len(select_among(others[:50], test, root)) for test in dict.fromkeys(tests)}
    for test in sorted(passing, key=passing.__getitem__):
        if passing[test] < len(others[:50]) and len(select_among(items, test, root)) == len(items):
            return test
    return ""


def _count_alike(parent: Element, step: str, below: list[str]) -> int:
    """Count the children that match `step`, and that have the path `below` inside them."""
    items = select_among(parent.children, step, parent)
    path = " > ".join([":scope", *below])
    return sum(1 for item in items if not below or item.select(path))


def _name_and_class(item: Element, parent: Element) -> str:
    """Return a step with an item's name and the class that most of its siblings share."""
    counts = Counter(name for child in parent.children if child.name == item.name for name in child.classes)
    shared = max(_stable(item.classes), key=counts.__getitem__, default=None)
    return css_name(item.name) + ("." + css_name(shared) if shared else "")


def _unique_path(element: Element) -> tuple[list[_PathStep], bool]:
    """Climb from the element, until nothing else is reached by the same steps.

    Each step tells its element from all its siblings, so at the latest the root settles it.
    """
    if [element, *element.ancestors()][-1].parent is None:
        raise ValueError("this element was removed from its document, so no path leads to it")
    steps: list[_PathStep] = []
    candidates = element.document.descendants()  # what else the steps so far could start from
    for node in [element, *element.ancestors()]:
        may_shorten = len(steps) < _MOST_LEVELS_TRIED
        if not may_shorten and node.parent:  # on a page this deep and this alike, go on to the root
            candidates = node.parent.children
        best = None
        for step in _named_steps(node):
            matched = select_among(candidates, step.css, node.document)
            among_siblings = sum(candidate.parent is node.parent for candidate in matched) == 1
            if among_siblings and (best is None or len(matched) < len(best[1])):
                best = step, matched
                if len(matched) == 1:
                    break
        if best is None:
            step = _by_position(node)
            best = step, select_among(candidates, step.css, node.document)
        steps.append(best[0])
        if may_shorten and len(best[1]) == 1:
            return steps[::-1], False
        candidates = parents_of(best[1])
    return steps[::-1], True


def _named_steps(element: Element) -> Iterator[_PathStep]:
    """Yield the ways to select an element without its position, best first."""
    css = css_name(element.name)
    xpath = element.name
    if not _PLAIN_NAME.fullmatch(xpath):
        return
    for name in _stable([element.get("id", "")]):
        yield _PathStep("#" + css_name(name), f"{xpath}[@id='{name}']")
    yield _PathStep(css, xpath)
    for name in _stable(element.classes)[:8]:
        yield _PathStep(f"{css}.{css_name(name)}", xpath + class_test(name))


def class_test(name: str) -> str:
    """Return the XPath predicate that means the same as CSS's `.name`."""
    return f"[contains(concat(' ', normalize-space(@class), ' '), ' {name} ')]"


def _by_position(element: Element) -> _PathStep:
    assert element.parent is not None
    siblings = element.parent.children
    if _PLAIN_NAME.fullmatch(element.name) and element.name.islower():
        place = [other for other in siblings if other.name == element.name].index(element) + 1
        return _PathStep(f"{css_name(element.name)}:nth-of-type({place})", f"{element.name}[{place}]")
    place = siblings.index(element) + 1
    return _PathStep(f":nth-child({place})", f"*[{place}]")


def _stable(names: list[str]) -> list[str]:
    return [name for name in names if re.fullmatch(r"[\w:.-]+", name) and not _UNSTABLE.search(name)]


@lru_cache(maxsize=4096)
def css_name(name: str) -> str:
    """CSSOM's "serialize an identifier"."""
    escaped = re.sub(r"(?=[\0-\x7f])[^\w-]|^-$", r"\\\g<0>", name)
    return re.sub(r"^(-?)([0-9])", r"\1\\3\2 ", escaped)
