"""How much a group of like elements looks like the list that a page is there to show.

Its score is its amount of content, multiplied by each of the features in FEATURES, which go from 0 to 1.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import prod

from ...tree.display import HEADINGS
from ...tree.nodes import Node
from .groups import Tally, elements_of, is_no_data, likeness, repeated_groups, second_halves
from .places import PageMap, date_in_index, first_link, is_filter

_PROSE_TAGS = HEADINGS | frozenset("p ul ol span b i em strong code td th label".split())
_RULED_OUT = 0.1  # a feature this low means that the group is no answer, even if the page has nothing else


class Candidate:
    """A group, and its sizes. `seconds` has the second halves, where the items are pairs."""

    def __init__(self, tallies: list[Tally], page: PageMap) -> None:
        self.tallies, self.page, self.count = tallies, page, len(tallies)
        self.name = tallies[0].node.name
        self.holders = {tally.parent for tally in tallies if tally.parent}
        halves = set(second_halves(elements_of(tallies)))
        after = [page.tallies[min(tally.end + 1, len(page.tallies) - 1)] for tally in tallies if halves]
        self.seconds = [tally for tally in after if tally.node in halves]
        parts = tallies + self.seconds
        self.letters = sum(tally.letters for tally in parts)
        self.links = sum(tally.links for tally in parts)
        self.texts = sum(tally.texts for tally in parts) / self.count  # in each item
        # Shares of the items, or of their letters:
        self.pictured = sum(tally.images > 0 for tally in tallies) / self.count
        self.headed = sum(tally.headings == 1 for tally in tallies) / self.count
        self.linked = min(sum(tally.links > 0 for tally in parts) / self.count, 1)
        self.in_links = sum(tally.linked_letters for tally in parts) / (self.letters or 1)
        self.is_table = (self.name == "tr" and self.texts > 2) or bool(date_in_index(tallies[-1].node))
        # Only so much of an item counts, so that twenty goods outweigh the five rows that hold them.
        self.content = sum(min(tally.letters, 400) for tally in parts) + 50 * self.pictured * self.count

    @cached_property
    def features(self) -> dict[str, float]:
        return {name: feature(self) for name, feature in FEATURES.items()}

    @cached_property
    def score(self) -> float:
        return self.content * prod(self.features.values())

    @property
    def ruled_out_by(self) -> str | None:
        """The reason why it cannot be the page's list, or None."""
        if self.score < 80 and self.count < 3 and not self.linked and self.tallies[-1].node.find("label"):
            return "the fields of a form"
        if self.score < 80 and not self.is_table:
            if self.content < 0.2 * self.page.letters:
                return "too small"
            is_loose_text = self.name == "div" and self.texts + self.pictured + self.linked <= 1
            if self.features["alike"] < 0.6 or is_loose_text:
                return "only the parts of a page that is nearly empty"
        if self.score < self.page.score_needed(self.tallies[0]) and not self.is_table:
            return "only a part of a story's page"
        for name, value in self.features.items():
            if value <= _RULED_OUT:
                return f'its "{name}" feature'
        return None


def _alike(group: Candidate) -> float:
    """The mean likeness of neighbours."""
    pairs = list(map(likeness, group.tallies, group.tallies[1:])) or [1]
    return max(sum(pairs) / len(pairs), 0.2)


def _not_a_menu(group: Candidate) -> float:
    """Score short links with nothing else as a menu. If they are most of the page, it may be an index."""
    is_links = group.in_links > 0.85 and group.letters < 25 * group.links and group.pictured < 0.5
    if not is_links or group.texts * group.count >= 1.5 * group.links:
        return 1
    is_index = group.is_table or group.letters > 0.5 * group.page.content_letters
    return 0.2 if is_index and (group.count >= 10 or group.name == "a") else _RULED_OUT


def _not_prose(group: Candidate) -> float:
    """Rule out a story's paragraphs and headings, which are built alike too."""
    are_pairs = group.seconds and group.letters > 0.8 * sum(holder.letters for holder in group.holders)
    is_linked = group.linked >= 0.9 and group.in_links >= 0.15 and group.texts >= 2 and group.count >= 4
    return 1 if group.name not in _PROSE_TAGS or are_pairs or is_linked else _RULED_OUT


def _not_notes(group: Candidate) -> float:
    """Rule out a table's rows of one cell, such as a description under each item, if it has as many full ones."""
    if group.name != "tr" or group.seconds or not all(map(is_no_data, group.tallies)):
        return 1
    full = sum(not is_no_data(row) for holder in group.holders for row in holder.children)
    return _RULED_OUT if full >= group.count else 1


def _all_different(group: Candidate) -> float:
    """Score low unless the items link to different pages. Filters link back to this page."""
    if not group.letters and not group.links:
        return _RULED_OUT  # they are only icons
    targets = [first_link(tally) for tally in group.tallies[:20]]
    if sum(map(is_filter, targets)) > len(targets) / 2 and not group.is_table:
        return _RULED_OUT
    if group.count == 1 and group.page.leads_up(targets[0]):
        return _RULED_OUT  # the index of an empty folder
    # Some sites write each item twice, once for phones.
    twins = sum(one == other != "" for one, other in zip(targets[::2], targets[1::2]))
    return 0.4 if 2 * twins >= len(targets) - 1 > 2 and len(set(targets)) > 1 else 1


FEATURES: dict[str, Callable[[Candidate], float]] = {
    "many": lambda group: 1 - 1.6 / group.count if group.count > 1 else 0.5,  # a lone row has its headings
    "alike": _alike,
    "several parts": lambda group: min(max(group.texts + group.pictured, 1), 4) / 4,
    "linked": lambda group: 0.4 + 0.6 * group.linked,
    "titled or pictured": lambda group: 0.6 + 0.2 * group.headed + 0.2 * group.pictured,
    "place": lambda group: group.page.places[group.tallies[0].number],
    "not a menu": _not_a_menu,
    "not prose": _not_prose,
    "not notes": _not_notes,
    "all different": _all_different,
}


def all_groups(root: Node) -> list[Candidate]:
    page = PageMap(root)
    return [Candidate(group, page) for group in repeated_groups(page.tallies[0])]


def ranked_groups(root: Node) -> list[Candidate]:
    """Best first. Of a group and another that is inside it or around it, only the better is kept."""
    kept: list[Candidate] = []
    groups = sorted(all_groups(root), key=lambda group: (bool(group.ruled_out_by), -group.score))
    for group in groups[:200]:  # the limit keeps the time linear
        first, taken = group.tallies[0], (item for other in kept for item in other.tallies + other.seconds)
        if len(kept) < 10 and not any(item.holds(first) or first.holds(item) for item in taken):
            kept.append(group)
    return kept
