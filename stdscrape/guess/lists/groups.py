"""Sort a page's elements into groups that are built alike. Each group may be a list.

The children of a group's members are sorted together, so the items in the several rows of a grid
come out as one group. An advert between them is built differently, and goes into another.
"""

from __future__ import annotations

import re

from ...tree.display import HEADINGS, NAMES_WITH_RULES, is_shown, mentions_style
from ...tree.nodes import Element, Node
from ...tree.relatives import next_of

_NO_CONTENT = frozenset("select svg".split())
_FIRST_CLASS = re.compile(r"""class[\s="']+([^\s"'\d]+)""")


class Tally:
    """A node that shows, and how much is in it."""

    __slots__ = "children headings images kind letters linked_letters links node parent shape texts".split()

    def __init__(self, node: Node, parent: Tally | None, kind: str) -> None:
        self.node = node
        self.parent = parent
        self.kind = kind
        self.children: list[Tally] = []
        self.letters = self.linked_letters = self.texts = self.links = self.images = self.headings = 0
        # The kinds of element inside, as a set with one bit for each: far quicker to join than a `set`.
        self.shape = 0


def measure(root: Node) -> list[Tally]:
    """A tally for the root and each element that shows in it. Each comes after its parent."""
    tallies = [Tally(root, None, root.name)]
    for tally in tallies:  # the list grows as it is read
        for node in tally.node.nodes:
            if type(node) is str:
                if node and not node.isspace():
                    tally.letters += len(" ".join(node.split()))
                    tally.texts += 1
            elif type(node) is Element and (kind := _kind_of(node)):
                tallies.append(child := Tally(node, tally, kind))
                tally.children.append(child)
    bits: dict[str, int] = {}
    for tally in reversed(tallies):
        name = tally.node.name
        if name == "a":
            tally.links, tally.linked_letters = 1, tally.letters
        elif name == "img":
            tally.images = 1
        elif name in HEADINGS:
            tally.headings += 1
        # Kinds share the 1,024 bits, so that a page with very many cannot make the numbers huge.
        tally.shape |= bits.get(tally.kind) or bits.setdefault(tally.kind, 1 << len(bits) % 1024)
        if parent := tally.parent:
            parent.letters += tally.letters
            parent.linked_letters += tally.linked_letters
            parent.texts += tally.texts
            parent.links += tally.links
            parent.images += tally.images
            parent.headings += tally.headings
            parent.shape |= tally.shape
    return tallies


def _kind_of(element: Element) -> str:
    """Its name and first class, or "" if it does not show. `post-17` and `post-18` are one kind."""
    name = element.name
    words = element._glance() if element.raw_attrs else ""
    if name in _NO_CONTENT or ((name in NAMES_WITH_RULES or mentions_style(words)) and not is_shown(element)):
        return ""
    first_class = _FIRST_CLASS.search(words)
    return f"{name}.{first_class[1]}" if first_class else name


def likeness(one: Tally, other: Tally) -> float:
    """From 0 to 1: of the kinds of element in either, the share that is in both (Jaccard's index)."""
    if one.shape == other.shape:
        return 1
    return bin(one.shape & other.shape).count("1") / bin(one.shape | other.shape).count("1")


def repeated_groups(root: Tally) -> list[list[Tally]]:
    """The groups in which some members are siblings, outermost first."""
    groups, repeated = [[root]], []
    for group in groups:  # this list grows too
        children = [child for tally in group for child in tally.children if child.letters or child.images]
        for alike in _sort_alike(children):
            groups.append(alike)
            if len(alike) > 1.3 * len({tally.parent for tally in alike}):
                repeated.append(alike)
    return repeated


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
    """Items may differ more, by their optional parts, where their class or tag says that they are of a kind."""
    if one.node.name == "tr" and _is_no_data(one) != _is_no_data(other):
        return False
    is_item = one.node.name in ("li", "dt", "article") and one.parent is other.parent
    is_said = one.kind == other.kind and (is_item or "." in one.kind)
    is_said = is_said or (is_item and one.node.name == "article" and one.headings == other.headings == 1)
    is_part = one.links and other.links and one.shape & other.shape in (one.shape, other.shape)
    return likeness(one, other) >= (0.2 if is_said else 0.35 if is_part else 0.5)


def _is_no_data(row: Tally) -> bool:
    """One cell across a table is a pager or a subheading. A first row that is all in bold has the headings."""
    is_first = row.parent is not None and row is row.parent.children[0]
    is_bold = ([part.node.name for part in cell.children] in (["b"], ["strong"]) for cell in row.children)
    return len(row.children) == 1 or (is_first and all(is_bold))


def elements_of(tallies: list[Tally]) -> list[Element]:
    return [tally.node for tally in tallies if isinstance(tally.node, Element)]


def second_halves(rows: list[Element]) -> list[Element]:
    """Where items are pairs: the <dd> after each <dt>, or the like after each heading or table row."""
    name = rows[0].name
    if name not in ("dt", "tr") and name not in HEADINGS:
        return []
    members = set(rows)
    seconds = [after for after in next_of(rows) if after not in members and after.nodes]
    kinds = set(map(_kind_of, seconds))
    return seconds if name == "dt" or (len(seconds) >= 0.9 * len(rows) and len(kinds) == 1) else []
