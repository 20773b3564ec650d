"""How much a group of like elements looks like the list that a page is there to show.

Its score is its amount of content, multiplied by each of a few named features from 0 to 1.
"""

from __future__ import annotations

import re
from math import prod
from typing import NamedTuple

from ...tree.display import HEADINGS
from ...tree.nodes import Element, Node
from .groups import Tally, elements_of, likeness, measure, repeated_groups, second_halves

_PROSE_TAGS = HEADINGS | frozenset("p ul ol span b i em strong code td th".split())
_AROUND_TAGS = frozenset("nav aside footer header menu dialog".split())
_AROUND_WORDS = re.compile(
    r"nav(?:bar|igation)?\b|menu|footer|side-?bar|breadcrumb|pagina|pager|filter|facet|cookie|consent|dropdown"
)
_SUGGESTION_WORDS = re.compile(r"related|recommend|similar|viewed|up-?sell|cross-?sell")
_EXTRA_WORDS = re.compile(r"popular|recent|widget|carousel|slider|swiper|comment")


class Candidate(NamedTuple):
    """A group, and its marks. `seconds` has the second halves, where the items are pairs."""

    tallies: list[Tally]
    seconds: list[Tally]
    features: dict[str, float]
    score: float
    is_answer: bool  # not a menu or a scrap, which is no answer even if the page has nothing else


def ranked_groups(root: Node) -> list[Candidate]:
    """Best first. Of a group and another that is inside it or around it, only the better is kept."""
    tallies = measure(root)
    page = tallies[0]
    tally_of = {tally.node: tally for tally in tallies}
    places: dict[Tally | None, float] = {None: 1}
    found = [
        _weigh(group, _second_halves(group, tally_of), _worst_place(group[0], page, places), page)
        for group in repeated_groups(page)
    ]
    items = {item for candidate in found if candidate.is_answer for item in candidate.tallies}
    kept: list[Candidate] = []
    taken: set[Tally] = set()
    for candidate in sorted(found, key=lambda candidate: (not candidate.is_answer, -candidate.score)):
        is_new = len(kept) < 10 and candidate.tallies[0] not in taken
        if is_new and not _are_sections(candidate.tallies, items):
            kept.append(candidate)
            inside = candidate.tallies + candidate.seconds
            for tally in inside:
                inside += tally.children
            taken.update(inside)
            for tally in candidate.tallies:
                while tally.parent and tally.parent not in taken:
                    taken.add(tally := tally.parent)
    return kept


def _are_sections(group: list[Tally], items: set[Tally]) -> bool:
    """Whether each is just a heading over items that begin with a link, as a team's name is over its jobs."""
    children = [child for tally in group for child in tally.children]
    near = [part for child in children for part in ([child] if child in items else child.children)]
    inner = [part for part in near if part in items and len(part.children) > 1 and part.children[0].links]
    has_all = sum(part.links + part.images for part in inner) == sum(one.links + one.images for one in group)
    return len(inner) > 2 * len(group) and has_all and all(tally.headings for tally in group)


def _worst_place(tally: Tally, page: Tally, known: dict[Tally | None, float]) -> float:
    """The least `_place` of a tally and those around it. Groups share most of those, so they are kept."""
    way_up = [tally]
    while (parent := way_up[-1].parent) and parent not in known:
        way_up.append(parent)
    for around in reversed(way_up):
        known[around] = min(known[around.parent], _place(around, page) if around.children else 1)
    return known[tally]


def _place(tally: Tally, page: Tally) -> float:
    """Less than 1 for a part that says it is beside the content."""
    node = tally.node
    if not isinstance(node, Element) or tally is page or node.name in ("html", "body", "main"):
        return 1
    if node.name in _AROUND_TAGS or node.get("role") in ("navigation", "contentinfo", "banner"):
        is_most_of_page = tally.letters >= 0.6 * page.letters
        return 0.5 if is_most_of_page and tally.linked_letters <= 0.6 * tally.letters else 0.1
    if tally.texts < 4 or tally.letters > 0.6 * page.letters:  # most of the page is not beside it
        return 1
    words = f"{node.get('id', '')} {node.get('class', '')}".lower()
    words = re.sub(r"(?:\b(?:has|with|no)-|--)\S+", "", words)  # "with-sidebar" is no sidebar
    if _AROUND_WORDS.search(words):
        is_links = tally.linked_letters > 0.8 * tally.letters and tally.images < tally.links / 4
        return 0.1 if is_links else 0.25
    return 0.15 if _SUGGESTION_WORDS.search(words) else 0.5 if _EXTRA_WORDS.search(words) else 1


def _second_halves(group: list[Tally], tally_of: dict[Node, Tally]) -> list[Tally]:
    return [tally_of[second] for second in second_halves(elements_of(group)) if second in tally_of]


def _weigh(group: list[Tally], seconds: list[Tally], place: float, page: Tally) -> Candidate:
    count, parts = len(group), group + seconds
    letters = sum(tally.letters for tally in parts)
    texts = sum(tally.texts for tally in parts) / count
    pictured = sum(tally.images > 0 for tally in group) / count
    linked = min(sum(tally.links > 0 for tally in parts) / count, 1)
    headed = sum(tally.headings == 1 for tally in group) / count
    links = sum(tally.links for tally in parts)
    in_links = sum(tally.linked_letters for tally in parts) / (letters or 1)
    name = group[0].node.name
    # A menu is short links and no more, or lists of them. A page that is little else is an index.
    is_links = in_links > 0.85 and letters < 25 * links and texts * count < 1.5 * links and pictured < 0.5
    is_card = headed > 0.9 and links < 3 * count and texts * count >= links + count  # name, town, website
    is_table = name == "tr" and texts > 2
    is_index = count >= 10 and (letters > 0.5 * page.letters or is_table)
    # A story's headings have more after them than the one paragraph that would make a pair.
    holders = {tally.parent for tally in group if tally.parent}
    are_pairs = seconds and letters > 0.8 * sum(holder.letters for holder in holders)
    is_little_linked = linked < 0.9 or in_links < 0.15
    is_prose = name in _PROSE_TAGS and not are_pairs and (is_little_linked or texts < 2 or count < 4)
    features = {
        "many": 1 - 1.6 / count,
        "alike": sum(map(likeness, group, group[1:])) / (count - 1),
        "several parts": min(texts + pictured, 4) / 4,
        "linked": 0.4 + 0.6 * linked,
        "titled or pictured": 0.6 + 0.2 * headed + 0.2 * pictured,
        "place": place,
        "not a menu": 1 if is_table and is_index or is_card or not is_links else 0.2 if is_index else 0.1,
        "not prose": 0.1 if is_prose else 1,
    }
    # Only so much of an item counts, so that twenty goods outweigh the five rows that hold them.
    content = sum(min(tally.letters, 400) for tally in parts) + 50 * pictured * count
    score = content * prod(features.values())
    is_small = score < 100 and content < 0.2 * page.letters and not is_table
    is_ruled_out = min(place, features["not a menu"], features["not prose"]) <= 0.1
    return Candidate(group, seconds, features, score, not (is_small or is_ruled_out))
