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

_UNSTABLE = re.compile(
    r"\d{4}|(?:\d[a-zA-Z]+){2}|[a-zA-Z]\d+[a-zA-Z]|^(?:css|sc|jsx|svelte)-|^ember\d|^.{41}"
    r"|^(?:is-)?(?:active|current|selected|open|hover|focus|odd|even|first|last)$"
)
_LOOKS = re.compile(
    r"(?i)\.(?:(?:xs|sm|md|lg|col|row|text|font|bg|d|u|flex|grid|[mp][trblxy]?|[wh]|is|has|pull|float|align|items|line)-"
    r"|(?:leading|tracking|gap|space|color|border|rounded|justify|max|min|overflow)-|.*\\"
    r"|(?:.?|col|row|flex|clearfix|left|right|small|bold|underline|relative|absolute|block|inline|truncate|inner|wrap|wrapper|lazy|hide|hidden)(?:$|:))"
)
_HOOKS = "data-testid data-test-id data-test data-qa data-cy data-at data-component itemprop".split()
_MOST_TRIES = 40  # levels at which a path is tried against the whole page
_PLAIN_NAME = re.compile(r"[a-zA-Z_][\w-]*(?::[a-zA-Z_][\w-]*)?", re.ASCII)


class _Description(NamedTuple):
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
    """The innermost elements in which a reader sees this text; those with nothing else first."""
    for flags in (0, re.IGNORECASE):
        pattern = re.compile(r"\s*".join(map(re.escape, text.split())), flags)
        holders = containing(document.descendants(), pattern)
        hidden = inherited(holders, lambda element: None if is_shown(element) else True)
        around = set(parents_of(holders))
        if found := [holder for holder in holders if holder not in around and not hidden[holder]]:
            return sorted(found, key=lambda element: not pattern.fullmatch(element.text))
    return []


def similar_selector(element: Element) -> str:
    """A selector for the element and its like in the same list: the same field of each item."""
    below: list[str] = []
    found = None
    for item in [element, *element.ancestors()]:
        holder = item.parent
        if not isinstance(holder, Element) or holder.name == "html" or len(below) > 12:
            break
        kind = _kind(item, holder)
        # A row's cells are its fields, so their like are in the other rows.
        repeats = item.name not in ("td", "th") and sum(_leads(holder, kind, below)) > 1
        if found and not (repeats and (kind != item.name or kind == "tbody")):
            break  # a list may go on in further rows of a grid, but only those of one class
        if repeats:
            found = f"{holder.css_path} > {' > '.join([kind, *below])}"
        is_enough = repeats or len(select_among(holder.children, kind, holder)) == 1
        below.insert(0, kind if is_enough else _by_position(item).css)
    return found or element.css_path


def shared_selector(items: list[Element], root: Node) -> str:
    """A short selector for the items of a list, and as little else in `root` as can be."""
    wanted, holders = set(items), set(parents_of(items))
    others = [
        element for element in root.descendants() if element.name == items[0].name and element not in wanted
    ]
    matched = {step: select_among(others, step, root) for step in _shared_steps(items)}
    own = min(matched, key=lambda step: (len(matched[step]), step.isalnum(), is_about_looks(step)))
    strays = matched[own]
    is_telling = not own.isalnum() and not is_about_looks(own)
    # A heading row or an advert stands among the items, so only its own marks can tell it apart.
    for _ in range(2):  # a table may have both a heading row and a pager's
        if among := [stray for stray in select_among(strays, own, root) if stray.parent in holders]:
            own += _telling_test(items, among, root)
    strays = [stray for stray in select_among(strays, own, root) if stray.parent not in holders]
    if is_telling and not strays:
        return own

    def faults(path: str) -> tuple[int, bool, int]:
        return len(select_among(strays, path, root)), ":nth" in path, path.count(" ")

    # A position is the last resort, after a test: a banner on page 1 alone would shift it.
    paths = sorted(_paths_to(items, own, root, strays), key=faults)
    tested = []
    for path in next(path for path in paths if ":nth" not in path), paths[0]:
        left = select_among(strays, path, root)
        tested.append(path + _telling_test(items, left, root) if left else path)
    return min(tested, key=faults)


def _paths_to(items: list[Element], own: str, root: Node, strays: list[Element]) -> Iterator[str]:
    """Selectors that end in `own` and begin further and further up, until they leave out the strays."""
    yield f"{_shared_steps(parents_of(items))[0]} > {own}" if parents_of(items) else own
    for may_count in (False, True):  # a position is the last resort
        path, level, left = own, items, strays
        for depth in range(12):
            if not left or not (level := parents_of(level)):
                break
            steps = _shared_steps(level)
            if may_count and len(level) == 1:
                steps.append(_by_position(level[0]).css)
            step = min(steps, key=lambda step: len(select_among(left, f"{step} > {path}", root)))
            path = f"{step} > {path}"
            left = select_among(left, path, root)
            yield from [path, f"{step} {own}"] if depth else [path]
        if not left:
            return


def class_steps(element: Element) -> tuple[str, ...]:
    """Such as `li.item`, for each class that is likely to last."""
    return _class_steps(element.name, element.get("class", ""))


def hook_steps(element: Element) -> tuple[str, ...]:
    """Such as `b[data-testid=price]`. Where a build tool makes the classes, a site's own tests use these."""
    attrs = element.attrs
    if attrs.keys().isdisjoint(_HOOKS):
        return ()
    names = [name for name in _HOOKS if name in attrs and _stable([attrs[name]])]
    return tuple(f"{css_name(element.name)}[{name}={css_name(element[name])}]" for name in names)


@lru_cache(maxsize=4096)
def _class_steps(name: str, classes: str) -> tuple[str, ...]:
    return tuple(f"{css_name(name)}.{css_name(word)}" for word in _stable(split_words(classes))[:32])


@lru_cache(maxsize=4096)
def is_about_looks(step: str) -> bool:
    """Whether the class in a step such as `div.col-4` says how an element looks, and not what it is."""
    return bool(_LOOKS.search(step))


def _shared_steps(elements: list[Element]) -> list[str]:
    """The steps that fit every one of the elements, best first."""
    first = elements[0]
    if any(element.name != first.name for element in elements):
        return ["*"]
    ids = ["#" + css_name(name) for name in _stable([first.get("id", "")]) if len(elements) == 1]
    counts = Counter(step for element in elements for step in dict.fromkeys(class_steps(element)))
    classes = [step for step in counts if counts[step] == len(elements)]
    shared = [hook for hook in hook_steps(first) if all(hook in hook_steps(other) for other in elements)]
    hooks = [hook.removeprefix(css_name(first.name)) for hook in shared]
    return [*ids, *classes, *hooks, css_name(first.name)]


def _telling_test(items: list[Element], others: list[Element], root: Node) -> str:
    """A `:not()` or `:has()` that all the items pass and the fewest others do, or ""."""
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


def _leads(holder: Element, kind: str, below: list[str]) -> Iterator[bool]:
    for item in select_among(holder.children, kind, holder):
        yield not below or bool(item.select(" > ".join([":scope", *below])))


def _kind(item: Element, holder: Element) -> str:
    """Its name, with the class that most of its siblings share."""
    counts = Counter(name for child in holder.children if child.name == item.name for name in child.classes)
    shared = max(_stable(item.classes), key=counts.__getitem__, default=None)
    return css_name(item.name) + ("." + css_name(shared) if shared else "")


def _unique_path(element: Element) -> tuple[list[_Description], bool]:
    """Climb from the element, until nothing else is reached by the same steps.

    Each step tells its element from all its siblings, so at the latest the root settles it.
    """
    if [element, *element.ancestors()][-1].parent is None:
        raise ValueError("this element was removed from its document, so no path leads to it")
    steps: list[_Description] = []
    rivals = element.document.descendants()  # what else the steps so far could start from
    for node in [element, *element.ancestors()]:
        may_shorten = len(steps) < _MOST_TRIES
        if not may_shorten and node.parent:  # on a page this deep and this alike, go on to the root
            rivals = node.parent.children
        best = None
        for step in _descriptions(node):
            matched = select_among(rivals, step.css, node.document)
            among_siblings = sum(rival.parent is node.parent for rival in matched) == 1
            if among_siblings and (best is None or len(matched) < len(best[1])):
                best = step, matched
                if len(matched) == 1:
                    break
        if best is None:
            step = _by_position(node)
            best = step, select_among(rivals, step.css, node.document)
        steps.append(best[0])
        if may_shorten and len(best[1]) == 1:
            return steps[::-1], False
        rivals = parents_of(best[1])
    return steps[::-1], True


def _descriptions(element: Element) -> Iterator[_Description]:
    """Ways to name an element without counting, best first."""
    css = css_name(element.name)
    xpath = element.name
    if not _PLAIN_NAME.fullmatch(xpath):
        return
    for name in _stable([element.get("id", "")]):
        yield _Description("#" + css_name(name), f"{xpath}[@id='{name}']")
    yield _Description(css, xpath)
    for name in _stable(element.classes)[:8]:
        yield _Description(f"{css}.{css_name(name)}", xpath + class_test(name))


def class_test(name: str) -> str:
    """XPath's long way to say `.name`."""
    return f"[contains(concat(' ', normalize-space(@class), ' '), ' {name} ')]"


def _by_position(element: Element) -> _Description:
    assert element.parent is not None
    siblings = element.parent.children
    if _PLAIN_NAME.fullmatch(element.name) and element.name.islower():
        place = [other for other in siblings if other.name == element.name].index(element) + 1
        return _Description(f"{css_name(element.name)}:nth-of-type({place})", f"{element.name}[{place}]")
    place = siblings.index(element) + 1
    return _Description(f":nth-child({place})", f"*[{place}]")


def _stable(names: list[str]) -> list[str]:
    return [name for name in names if re.fullmatch(r"[\w:.-]+", name) and not _UNSTABLE.search(name)]


@lru_cache(maxsize=4096)
def css_name(name: str) -> str:
    """CSSOM's "serialize an identifier"."""
    escaped = re.sub(r"(?=[\0-\x7f])[^\w-]|^-$", r"\\\g<0>", name)
    return re.sub(r"^(-?)([0-9])", r"\1\\3\2 ", escaped)
