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
    yield "Elements that are built alike form a group. These are the best groups:\n"
    yield [
        ["index", "items", "score", "rows", "first item"],
        *(
            [
                str(n),
                str(len(group.tallies)),
                f"{group.score:.0f}",
                found[n].rows,
                _start_of(group.tallies[0].node.text),
            ]
            for n, group in enumerate(groups)
        ),
    ]
    yield "\nA score is the group's amount of text and pictures, multiplied by each of these features:\n"
    yield [
        ["feature", *map(str, range(len(groups)))],
        *([name, *(f"{group.features[name]:.2f}" for group in groups)] for name in groups[0].features),
    ]
    if groups[0].ruled_out_by:
        yield "\nEach is a menu, prose, beside the content or a small part of the page, so there is no list."
    elif index >= len(found):
        yield f"\nThere is no list {index}."
    else:
        yield f"\nThe parts that differ between the items of list {index} are its fields:\n"
        yield [["name", "field"], *([name, str(field)] for name, field in found[index].fields.items())]


def _start_of(text: str) -> str:
    return brief(" ".join(text.split()), 40)
