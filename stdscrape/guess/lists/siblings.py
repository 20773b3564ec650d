"""Tell apart the siblings that one step leads to, such as the <li>s of each item.

Counting is the last resort: where one item lacks a part, the later ones move into the wrong columns.
"""

from __future__ import annotations

import re
from collections import Counter

from ...query.paths import class_steps, css_name
from ...tree.display import HEADINGS
from ...tree.nodes import Element
from ...tree.text import collapse

Cells = dict[int, list[Element]]  # by the number of their row

FOR_SCREEN_READERS = r"(?<![a-z])sr(?![a-z])|screen-?reader|visually-?hidden"  # in a class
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


def join_styles(found: dict[str, Cells]) -> dict[str, Cells]:
    """Make one column of `<p class=lead>` and `<p class=rest>`, if each has text and no row has both."""
    if any(re.search(FOR_SCREEN_READERS, step) for step in found):
        return found
    by_tag: dict[str, list[tuple[int, Element]]] = {}
    for cells in found.values():
        for row, parts in cells.items():
            by_tag.setdefault(parts[0].name, []).extend((row, part) for part in parts)
    joined: dict[str, Cells] = {}
    for step, cells in found.items():
        tag = next(iter(cells.values()))[0].name
        all_parts = by_tag[tag]
        is_split = len(cells) < len(all_parts) == len(dict(all_parts)) and tag not in HEADINGS
        if is_split and all(own_texts(part) for _, part in all_parts):
            step, cells = css_name(tag), {row: [part] for row, part in sorted(dict(all_parts).items())}
        joined[step] = cells
    return joined


def own_texts(element: Element) -> list[str]:
    """The texts directly in an element, as XPath counts them."""
    return [collapse(node) for node in element.nodes if type(node) is str and node.strip(" \t\r\n")]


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
        words, pattern = "".join(re.findall(f"^{_LABEL}:(?!\\d\\d)", part.text)), f"{step}*"
    return (words if re.fullmatch(f"{_LABEL}[.:]*", words) else ""), pattern


def _by_class(step: str, cells: Cells) -> dict[Element, str]:
    """Steps for the parts with a further class that tells two siblings apart: "price" and "price old"."""
    pairs = [parts for parts in cells.values() if len(parts) > 1]
    if not pairs or any(len(parts) > 2 for parts in pairs):
        return {}
    classes = {part: class_steps(part) for parts in cells.values() for part in parts}
    counts = Counter(name for names in classes.values() for name in names)
    for name in sorted(counts, key=counts.__getitem__):
        if all((name in classes[one]) != (name in classes[other]) for one, other in pairs):
            return {part: name for part in classes if name in classes[part]}
    return {}


def _by_place(step: str, cells: Cells, unlike: str) -> dict[str, Cells]:
    """Make a column for each position, as for a table's cells. `unlike` is a :not() to add to each step."""
    parts = [part for row in cells.values() for part in row]
    if len(parts) == len(cells) or _are_one_list(step, parts[0].name, cells):
        return {step + unlike: cells}
    from_end = _count_from_end(parts, cells)
    by_place: dict[int, Cells] = {}
    for row, siblings in cells.items():
        for part in siblings:
            by_place.setdefault(_place_of(part, from_end), {})[row] = [part]
    nth = "nth-last-of-type" if from_end else "nth-of-type"
    return {f"{step}:{nth}({place}){unlike}": by_place[place] for place in sorted(by_place, reverse=from_end)}


def _are_one_list(step: str, tag: str, cells: Cells) -> bool:
    """Whether they are one column of many values, as tags are: there are many, or their number varies."""
    if tag in ("td", "img") or not (tag in ("a", "li", "p", "label") or "." in step):
        return False
    sizes = Counter(map(len, cells.values()))
    return max(sizes) > 4 or len(sizes) > 2 or max(sizes.values()) < 0.8 * len(cells)


def _count_from_end(parts: list[Element], cells: Cells) -> bool:
    """Whether some rows lack an early part, as the rows below a cell with a `rowspan` do."""
    if len(set(map(len, cells.values()))) == 1:
        return False
    if parts[0].name == "td":
        return any(row[0].get("rowspan", "1") != "1" for row in cells.values())
    return _lines_up_from_end(parts)


def _lines_up_from_end(parts: list[Element]) -> bool:
    """Whether counting from the end mixes fewer kinds of part, judged by a number's unit or a picture's folder."""
    from_start, from_end = set(), set()
    for part in parts:
        words = re.sub(r"[\d.,]", "", text) if re.search(r"\d", text := part.text) else ""
        folder = (part.find("img") or part).get("src", "").rpartition("/")[0]
        from_start.add((_place_of(part, False), words, folder))
        from_end.add((_place_of(part, True), words, folder))
    return len(from_end) < len(from_start)


def _place_of(element: Element, from_end: bool) -> int:
    assert element.parent is not None
    nodes, place = element.parent.nodes, element.position()
    passed = nodes[place + 1 :] if from_end else nodes[:place]
    return 1 + sum(type(node) is Element and node.name == element.name for node in passed)
