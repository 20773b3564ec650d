"""Show the groups that `lists` weighed, and why the best one won."""

from __future__ import annotations

from ..errors import brief
from ..guess.lists.finder import ItemList
from ..guess.lists.ranking import ranked_groups
from ..tree.nodes import Document
from .topics import Explanation


def explain_list(document: Document, index: int) -> Explanation:
    groups = ranked_groups(document)
    found = [ItemList(document, group) for group in groups]
    if not groups:
        yield "No elements that are built alike stand side by side, so there is no list."
        return
    yield "Elements that are built alike form a group. The best score wins, unless that group is ruled out:\n"
    rows = [["index", "items", "score", "outcome", "rows", "first item"]]
    for number, group in enumerate(groups):
        outcome = "outscored" if number else "wins"
        if group.ruled_out_by:
            outcome = f"ruled out: {group.ruled_out_by}"
        first = brief(" ".join(group.tallies[0].node.text.split()), 40)
        rows.append([str(number), str(group.count), f"{group.score:.0f}", outcome, found[number].rows, first])
    yield rows
    yield "\nA score is the group's amount of text and pictures, multiplied by each of these features:\n"
    yield [
        ["feature", *map(str, range(len(groups)))],
        *([name, *(f"{group.features[name]:.2f}" for group in groups)] for name in groups[0].features),
    ]
    yield "\nA feature's mark goes from 0 to 1, and a very low one rules the group out."
    if groups[0].ruled_out_by:
        yield "\nEvery group is ruled out, so there is no list."
    elif index >= len(found):
        yield f"\nThere is no list {index}."
    else:
        yield f"\nThe parts that differ between the items of list {index} are its fields:\n"
        yield [["name", "field"], *([name, str(field)] for name, field in found[index].fields.items())]
