"""Settle which elements are a list's rows: drop the strays among them, and add their like from elsewhere."""

from __future__ import annotations

from ...query.paths import shared_selector
from .groups import Tally, elements_of, is_no_data
from .places import first_link
from .ranking import Candidate


def rows_selector(group: Candidate) -> str:
    """A CSS selector for the group's items."""
    root, items = group.page.root, _without_strays(group)
    inner = [_unwrapped(item) for item in items]
    others = [] if group.seconds else _look_alikes(inner, group)
    if not others:
        return shared_selector(elements_of(items), root)
    return f"{shared_selector(elements_of(others), root)}, {shared_selector(elements_of(inner), root)}"


def _usual_parts(items: list[Tally]) -> list[int]:
    """The kinds of element that are inside most of the items, each as its bit."""
    sample = items[:: len(items) // 30 + 1]
    kinds = sample[0].inner | sample[len(sample) // 2].inner
    bits = [1 << place for place in range(kinds.bit_length()) if kinds >> place & 1]
    return [bit for bit in bits if sum(bool(item.inner & bit) for item in sample) >= 0.7 * len(sample)]


def _share_of(parts: list[int], item: Tally) -> float:
    return sum(bool(item.inner & bit) for bit in parts) / len(parts) if parts else 1


def _without_strays(group: Candidate) -> list[Tally]:
    """The items, without adverts (which lack the usual parts) or a folder index's links to sort and go up."""
    parts = _usual_parts(group.tallies)

    def leads_away(href: str) -> bool:
        sorts = href.startswith("?") and not first_link(group.tallies[-1]).startswith("?")
        return sorts or group.page.leads_up(href)

    kept = [item for item in group.tallies if _share_of(parts, item) >= 0.4]
    kept = [item for item in kept[:5] if not leads_away(first_link(item))] + kept[5:]
    return kept if len(kept) >= group.count / 2 else group.tallies


def _unwrapped(item: Tally) -> Tally:
    """The <article> inside `<li><article>`, or else the item itself."""
    return item.children[0] if [child.node.name for child in item.children] == ["article"] else item


def _headings_over(row: Tally) -> list[str]:
    """The texts of the <th>s in its table's first row. Tables that have the same ones are parts of one list."""
    cell = row.parent.parent if row.parent and row.parent.parent else row
    while cell.children and cell.node.name != "tr":
        cell = cell.children[0]
    return [heading.node.text for heading in cell.children if heading.node.name == "th"]


def _look_alikes(items: list[Tally], group: Candidate) -> list[Tally]:
    """The items that stand outside the group: in another table or section, or featured above it."""
    page, parts, first = group.page, _usual_parts(items), items[0]
    if group.is_table and (headings := _headings_over(first)):
        rows = [one for one in page.tallies if one.node.name == "tr" and one.parent not in group.holders]
        return [one for one in rows if not is_no_data(one) and _headings_over(one) == headings]
    alike = [one for one in page.tallies if one.node.name == first.node.name and _share_of(parts, one) >= 0.6]
    above = [one for one in alike if one.node.name == "article" and one.end < first.number]
    featured = above if len(above) == 1 else []
    if len(parts) < 3 or "." not in first.kind:
        return featured  # the items are too plain to be recognised elsewhere
    same_kind = [one for one in alike if one.kind == first.kind and one not in featured]
    return featured + _new_items(same_kind, items, group)


def _new_items(offered: list[Tally], items: list[Tally], group: Candidate) -> list[Tally]:
    """Those that do not overlap or repeat an item, and are not in a lesser place such as a sidebar."""
    places, links = group.page.places, set(map(first_link, items))
    taken = {number for item in group.tallies for number in range(item.number, item.end + 1)}
    found = []
    for one in offered:
        is_new = taken.isdisjoint(range(one.number, one.end + 1)) and first_link(one) not in links
        if is_new and places[one.number] >= places[items[0].number]:
            found.append(one)
            links.add(first_link(one))
    return found
