"""Sort a page's elements into groups that are built alike. Each group may be a list.

The children of a group's members are sorted together, so the items in the several rows of a grid
come out as one group. An advert between them is built differently, and goes into another.
"""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import islice
from typing import cast

from ...tree.display import HEADINGS, NAMES_WITH_RULES, is_shown
from ...tree.nodes import Element, Node
from ...tree.relatives import next_of, previous_of

_NO_CONTENT = frozenset("select svg".split())
_ITEM_TAGS = ("li", "dt", "article")


class Tally:
    """A node that shows, and how much is in it. Those inside it are numbered from `number` up to `end`."""

    __slots__ = (
        "children end headings images inner kind letters linked_letters links node number parent shape texts"
    ).split()

    def __init__(self, node: Element, parent: Tally | None, kind: str) -> None:
        self.node, self.parent, self.kind = node, parent, kind
        self.children: list[Tally] = []
        self.letters = self.linked_letters = self.texts = self.links = self.images = self.headings = 0
        self.number = self.end = 0
        # The kinds of element inside, as a set with one bit for each: far quicker to join than a `set`.
        self.inner = 0
        self.shape = 0  # the same, with its own kind

    def holds(self, other: Tally) -> bool:
        return self.number <= other.number <= self.end


def measure(root: Node) -> list[Tally]:
    """A tally for the root and each element that shows in it, in the order of the page."""
    tallies: list[Tally] = []
    waiting = [Tally(cast(Element, root), None, root.name)]  # it may be a document, but is never an item
    while waiting:
        tally = waiting.pop()
        tally.number = len(tallies)
        tallies.append(tally)
        for node in tally.node.nodes:
            if type(node) is str:
                if node and not node.isspace():
                    tally.letters += len(" ".join(node.split()))
                    tally.texts += 1
            elif type(node) is Element and (kind := _kind_of(node)):
                tally.children.append(Tally(node, tally, kind))
        waiting += reversed(tally.children)
    bits: dict[str, int] = {}
    for tally in reversed(tallies):
        name = tally.node.name
        if name == "a":
            tally.links, tally.linked_letters = 1, tally.letters
        elif name == "img":
            tally.images = 1
        elif name in HEADINGS:
            tally.headings += 1
        tally.end = tally.children[-1].end if tally.children else tally.number
        # Kinds share the 1,024 bits, so that a page with very many cannot make the numbers huge.
        bit = bits.get(tally.kind) or bits.setdefault(tally.kind, 1 << len(bits) % 1024)
        tally.shape = tally.inner | bit
        if parent := tally.parent:
            parent.letters += tally.letters
            parent.linked_letters += tally.linked_letters
            parent.texts += tally.texts
            parent.links += tally.links
            parent.images += tally.images
            parent.headings += tally.headings
            parent.inner |= tally.shape
    return tallies


def _kind_of(element: Element) -> str:
    """Its name and first class, or "" if it does not show."""
    name = element.name
    attrs = element.attrs if element.raw_attrs else {}
    may_be_hidden = name in NAMES_WITH_RULES or "style" in attrs or "hidden" in attrs
    if name in _NO_CONTENT or (may_be_hidden and not is_shown(element)):
        return ""
    return _kind_for(name, attrs["class"]) if "class" in attrs else name


@lru_cache(maxsize=4096)
def _kind_for(name: str, classes: str) -> str:
    """A tag and its first class, without digits, so that `post-17` and `post-18` are one kind."""
    first_class = re.match(r"\s*([^\s\d]+)", classes.lower())
    return f"{name}.{first_class[1]}" if first_class else name


def likeness(one: Tally, other: Tally) -> float:
    """Jaccard's index, from 0 to 1: of the kinds of element in either, the share that is in both."""
    if one.shape == other.shape:
        return 1
    return bin(one.shape & other.shape).count("1") / bin(one.shape | other.shape).count("1")


def repeated_groups(root: Tally) -> list[list[Tally]]:
    """The groups in which some members are siblings, or that are a table's only row; outermost first."""
    groups, repeated = [[root]], []
    for group in groups:  # this list grows too
        children = [child for tally in group for child in tally.children if child.letters or child.images]
        for alike in _sort_alike(children):
            groups.append(alike)
            if len(alike) > 1.3 * len({tally.parent for tally in alike}) or _is_only_row(alike):
                repeated.append(alike)
    return repeated


def _is_only_row(group: list[Tally]) -> bool:
    """Whether it is one row under a table's headings, as in a search with one hit."""
    row = group[0]
    if len(group) > 1 or row.node.name != "tr" or not (row.parent and row.parent.parent):
        return False
    sections = row.parent.parent.children
    rows = list(islice((one for section in sections for one in section.children if one.children[1:]), 3))
    has_headings = len(rows) == 2 and all(cell.node.name == "th" for cell in rows[0].children[1:])
    return has_headings and rows[1] is row and len(row.children) == len(rows[0].children)


def _sort_alike(tallies: list[Tally]) -> list[list[Tally]]:
    by_name: dict[str, list[list[Tally]]] = {}
    for tally in tallies:
        groups = by_name.setdefault(tally.node.name, [])
        for group in groups[-12:]:  # the limit keeps the time linear
            if _belong_together(tally, group[0]) or _belong_together(tally, group[-1]):
                group.append(tally)
                break
        else:
            groups.append([tally])
    return [group for groups in by_name.values() for group in groups]


def _belong_together(one: Tally, other: Tally) -> bool:
    """Whether two elements are built alike enough to be items of one list."""
    are_siblings = one.parent is other.parent
    if one.node.name == "tr":
        is_other_table = not are_siblings and len(one.children) != len(other.children)
        if is_other_table or is_no_data(one) != is_no_data(other):
            return False
    alike = likeness(one, other)
    if alike >= 0.5:
        return True
    if are_siblings and one.inner == other.inner and set(one.node.classes) & set(other.node.classes):
        return True  # the first of them may have a class of its own
    # Items that share a class, or are sibling <li>s or the like, may differ more in their optional parts.
    is_same_kind = one.kind == other.kind and (
        "." in one.kind or (are_siblings and one.node.name in _ITEM_TAGS)
    )
    return is_same_kind and alike >= 0.2


def is_no_data(row: Tally) -> bool:
    """Whether a table row is a pager or subheading (one cell), or a header (mostly <th>, or first and all bold)."""
    cells = row.children
    if sum(bool(cell.letters or cell.images) for cell in cells) == 1:
        return True
    if sum(cell.node.name == "th" for cell in cells) > 2 * len(cells) / 3:
        return True
    is_bold = (
        cell.node.name == "th" or [part.node.name for part in cell.children] in (["b"], ["strong"])
        for cell in cells
    )
    return row.parent is not None and row is row.parent.children[0] and all(is_bold)


def elements_of(tallies: list[Tally]) -> list[Element]:
    return [tally.node for tally in tallies]


def _cell_kinds(row: Element) -> list[str]:
    return list(map(_kind_of, row.children))


def second_halves(rows: list[Element]) -> list[Element]:
    """If the items are pairs, the element after each row, such as the <dd> after each <dt>. Otherwise []."""
    name = rows[0].name
    if (name not in ("dt", "tr") and name not in HEADINGS) or (name == "tr" and len(rows) == 1):
        return []
    members = set(rows)
    seconds = [after for after in next_of(rows) if after not in members and after.nodes]
    kinds = set(map(_kind_of, seconds))
    if name == "tr" and seconds:
        kind, paired = _cell_kinds(seconds[0]), members.union(seconds)
        others = (row for row in [*previous_of(rows), *next_of(seconds)] if row not in paired)
        if len(kind) > 1 and kind in map(_cell_kinds, others):
            return []  # rows like the second halves also stand alone, so they are items of their own
    return seconds if name == "dt" or (len(seconds) >= 0.9 * len(rows) and len(kinds) == 1) else []
