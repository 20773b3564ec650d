"""Tell apart the siblings that one step leads to, such as the <li>s of each item.

Counting is the last resort: where one item lacks a part, the later ones move into the wrong columns.
"""

from __future__ import annotations

import re
from collections import Counter
from itertools import chain

from ...query.paths import class_steps
from ...tree.nodes import Element
from ...values.numbers import is_sum

Cells = dict[int, list[Element]]  # by the number of their row

_LABEL = r"[^\W\d][\w /()-]{1,30}"


def split_siblings(step: str, cells: Cells, rivals: list[str]) -> dict[str, Cells]:
    """The cells of each column, by the narrower step that leads to it.

    `rivals` are the steps of other columns, whose parts this step would find in place of its own.
    """
    steps = _by_label(step, cells) or _by_class(step, cells)
    split: dict[str, Cells] = {}
    for row, parts in cells.items():
        for part in parts:
            split.setdefault(steps.get(part, ""), {}).setdefault(row, []).append(part)
    if rest := split.pop("", None):
        return _by_place(step, rest, "".join(f":not({other})" for other in [*rivals, *split])) | split
    return split


def join_states(found: dict[str, Cells], rows: int) -> dict[str, Cells]:
    """`<i class=yes>Open</i>` and `<i class=no>Shut</i>` are one column. Apart, each would seem constant."""
    by_tag: dict[str, list[str]] = {}
    for step in found:
        by_tag.setdefault(step.partition(".")[0], []).append(step)
    joined = dict(found)
    for tag, steps in by_tag.items():
        cells = {row: parts for step in steps for row, parts in found[step].items()}
        parts_of = [[part for parts in found[step].values() for part in parts] for step in steps]
        if len(steps) > 1 and sum(map(len, parts_of)) == len(cells) > max(0.8 * rows, 2 * len(steps)):
            if all(len({part.text for part in parts}) == 1 and parts[0].text for parts in parts_of):
                joined = {step: joined[step] for step in joined if step not in steps}
                joined[tag] = dict(sorted(cells.items()))
    return joined


def _by_label(step: str, cells: Cells) -> dict[Element, str]:
    """Steps for the parts with a label that comes in several rows, and once in each."""
    if all(len(parts) == 1 for parts in cells.values()):
        return {}
    labels = {part: _label(step, part) for parts in cells.values() for part in parts}
    counts = Counter(labels.values())
    in_rows = Counter(label for parts in cells.values() for label in {labels[part] for part in parts})
    too_few = max(1, len(cells) / 8)
    usual = [label for label in counts if label[0] and counts[label] == in_rows[label] > too_few]
    steps = {}
    for words, pattern in usual:
        if any(words in part.text and not labels[part][0] for part in labels):
            continue  # :contains() would also find a part that only mentions it
        # "Year" must not find "Year built".
        longer = [f':not(:contains("{other}"))' for other, _ in counts if words in other and words != other]
        steps[words, pattern] = pattern.replace("*", f':contains("{words}")' + "".join(longer))
    return {part: steps[label] for part, label in labels.items() if label in steps}


def _label(step: str, part: Element) -> tuple[str, str]:
    """A part's label, or ""; and a step to the part, with a * where the label's test goes."""
    before = part.previous_sibling
    headings = [child for child in part.children[:2] if child.name in ("th", "dt")]  # it may follow its value
    if part.name == "dd" and before and before.name == "dt":
        words, pattern = before.text, f"dt* + {step}"
    elif headings:
        words, pattern = headings[0].text, f"{step}:has(> {headings[0].name}*)"
    elif part.name == "dt":
        words, pattern = part.text, f"{step}*"
    else:
        words, pattern = "".join(re.findall(f"^{_LABEL}:", part.text)), f"{step}*"
    return (words if re.fullmatch(f"{_LABEL}[.:]*", words) else ""), pattern


def _by_class(step: str, cells: Cells) -> dict[Element, str]:
    """Steps for the parts with a further class that tells two siblings apart: "price" and "price old"."""
    pairs = [parts for parts in cells.values() if len(parts) > 1]
    if not pairs or any(len(parts) > 2 for parts in pairs):
        return {}
    classes = {part: class_steps(part) for parts in cells.values() for part in parts}
    counts = Counter(mark for marks in classes.values() for mark in marks)
    for mark in sorted(counts, key=counts.__getitem__):
        if all((mark in classes[one]) != (mark in classes[other]) for one, other in pairs):
            return {part: mark for part in classes if mark in classes[part]}
    return {}


def _by_place(step: str, cells: Cells, unlike: str) -> dict[str, Cells]:
    """Siblings with one step are a column each, like a table's cells, or one of many, like tags."""
    sizes = Counter(map(len, cells.values()))
    parts = [part for row in cells.values() for part in row]
    tag = parts[0].name
    is_open_ended = max(sizes) > 4 or (len(sizes) > 1 and sizes[1] < 0.8 * len(cells))
    is_range = max(sizes) == 2 and all(is_sum(part.text) for part in parts)
    may_be_many = (tag in ("a", "li", "p", "label") or "." in step) and tag not in ("td", "img")
    if is_open_ended and may_be_many and not is_range:
        if max(sizes) > 4 or not any(len(part.children) > 2 or part.find("img") for part in parts):
            return {step + unlike: cells}
    if len(parts) == len(cells):
        return {step + unlike: cells}
    # Count from the end where some rows lack an early part, as those below a cell that reaches down do.
    has_span = any(row[0].get("rowspan", "1") != "1" for row in cells.values())
    is_end_better = has_span if tag == "td" else _mixture(cells, True) < _mixture(cells, False)
    from_end = len(sizes) > 1 and is_end_better
    by_place: dict[int, Cells] = {}
    for row, siblings in cells.items():
        for part in siblings:
            by_place.setdefault(_place_of(part, from_end), {})[row] = [part]
    nth = "nth-last-of-type" if from_end else "nth-of-type"
    return {f"{step}:{nth}({place}){unlike}": by_place[place] for place in sorted(by_place, reverse=from_end)}


def _mixture(cells: Cells, from_end: bool) -> int:
    """How many unlike parts would share columns. The words round a number tell, and a picture's folder."""
    kinds = set()
    for part in chain(*cells.values()):
        words = re.sub(r"[\d.,]", "", part.text) if re.search(r"\d", part.text) else ""
        folder = (part.find("img") or part).get("src", "").rpartition("/")[0]
        kinds.add((_place_of(part, from_end), words, folder))
    return len(kinds)


def _place_of(element: Element, from_end: bool) -> int:
    assert element.parent is not None
    nodes, place = element.parent.nodes, element.position()
    passed = nodes[place + 1 :] if from_end else nodes[:place]
    return 1 + sum(type(node) is Element and node.name == element.name for node in passed)
