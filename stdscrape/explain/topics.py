"""The topics of `explain`. Each runs the code that does the job, and reports what that did.

Each yields paragraphs, and tables as lists of rows, and leaves the layout to its caller.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Union

from ..encoding.charset import charset_clues, decode
from ..encoding.decoders import decode_as
from ..encoding.labels import encoding_for
from ..errors import SelectorError, brief, counted
from ..extract.hints import why_no_match
from ..extract.tables.reader import Table, TableReader
from ..jobs.table_reader import chosen_index, describe_table
from ..query.css.compiler import parse_selector
from ..query.xpath.compiler import step_ends
from ..tree.nodes import Document, Element
from ..url.masking import mask_url
from .history import plain_name
from .watch import WatchedBuilder

if TYPE_CHECKING:
    from ..runs.robots import Robots

Explanation = Iterator[Union[str, list[list[str]]]]


def explain_charset(content: bytes, headers: Mapping[str, str], encoding: str | None) -> Explanation:
    content_type, language = headers.get("content-type"), headers.get("content-language")
    chosen = decode(content, content_type=content_type, encoding=encoding, language=language)
    rows, others = [["clue", "says", "outcome"]], []
    for clue, label in charset_clues(content, content_type, encoding):
        meant = encoding_for(label or "")
        outcome = "wins" if clue == chosen.reason else "outranked" if meant else "not a known encoding"
        says = f"{label} (on the web, that is {meant})" if meant and meant != (label or "").lower() else label
        rows.append([clue, says or "nothing", outcome if label else ""])
        others.append(meant)
    yield rows
    yield f"\nThe encoding is {chosen.encoding}, by {chosen.reason}.\n"
    if chosen.text.isascii():
        yield "All of the text is ASCII, which nearly every encoding reads alike."
        return
    # The same stretch of bytes, read each way.
    stretch = re.search(rb"[^<>\n]{0,12}[\x80-\xff\x1b][^<\n]{0,35}|$", content)
    data = content[:48] if chosen.encoding.startswith("utf-16") or not stretch else stretch[0]
    names = dict.fromkeys(filter(None, [chosen.encoding, *others, "utf-8", "windows-1252"]))
    readings = [[name, decode_as(data, name).rstrip("\ufffd") or "\ufffd"] for name in names]
    readings[0][0] += " (chosen)"
    yield [["read as", "the text would be"], *readings]


def explain_tokens(watched: WatchedBuilder, lines: range | None) -> Explanation:
    rows = [["line:column", "token", "value"]]
    for number in watched.steps_in(lines):
        token = watched.steps[number].token
        place = "{}:{}".format(*watched.place(token.start))
        if token.kind in ("start", "end"):
            attrs = "".join(f" {name}={brief(value, 40)!r}" for name, value in token.attrs.items())
            rows.append([place, f"{token.kind} tag", token.value + attrs])
        elif token.kind == "unfinished":
            rows.append([place, "dropped", repr(brief(watched.source[token.start :], 60))])
        elif token.kind != "eof":
            rows.append([place, token.kind, repr(brief(token.value, 60))])
    yield rows


def explain_tree(watched: WatchedBuilder) -> Explanation:
    for step in watched.steps:
        line, column = watched.place(step.token.start)
        for repair in step.repairs:
            yield f"line {line}, column {column}: {repair}"
    count = sum(len(step.repairs) for step in watched.steps)
    yield f"{counted(count, 'repair')}. The tree:\n\n{_tree_text(watched.document)}"


def explain_steps(watched: WatchedBuilder, lines: range | None) -> Explanation:
    picked = set(watched.steps_in(lines))
    stack: list[str] = []
    for number, step in enumerate(watched.steps):
        for part, _, keep, added in step.changes:
            if part == "stack":
                stack[keep:] = [plain_name(element) for element in added if isinstance(element, Element)]
        if number in picked:
            yield "line {}, column {}: {}".format(*watched.place(step.token.start), step.token)
            if step.route:
                yield f"  mode:   {step.modes}\n  rule:   {step.rule_in_words}"
            yield from (f"  repair: {repair}" for repair in step.repairs)
            outer = f"({len(stack) - 20} more) " if len(stack) > 20 else ""
            yield f"  stack:  {outer}{' '.join(stack[-20:]) or '(empty)'}"


def explain_xml(document: Document) -> Explanation:
    yield "This is XML, which xml.etree reads. It has no modes and no repairs: a mistake is an error."
    yield f"The tree:\n\n{_tree_text(document)}"


def _tree_text(document: Document) -> str:
    return re.sub(r"\n(?!\| )", r"\\n", document.dump())  # one line for each node


def explain_select(document: Document, selector: str, as_xpath: bool) -> Explanation:
    search = document.xpath if as_xpath else document.select
    found = search(selector)
    rows, empty = [["matches", "after"]], selector
    for steps in _prefixes(selector, as_xpath, document.is_xml):
        for prefix in steps:
            try:
                result = search(prefix)
            except SelectorError:  # not a whole expression by itself
                continue
            if result == []:
                rows.append(["0", f"{prefix}    <- this step leaves none"])
                empty = prefix
                break
            rows.append([str(len(result)) if isinstance(result, list) else repr(result), prefix])
    yield rows
    if found == []:
        yield f"\n{why_no_match('Nothing matches', document, empty, as_xpath)}."


def _prefixes(selector: str, as_xpath: bool, is_xml: bool) -> Iterator[list[str]]:
    """For each selector of a list, yield its text up to the end of each step or simple selector."""
    if as_xpath:
        yield [selector[:end].strip() for end in step_ends(selector)]
        return
    for steps in parse_selector(selector, is_xml):
        yield [selector[steps[0].places[0] : end] for step in steps for end in step.places[1:]]


def explain_table(document: Document, found: list[Table], asked: int | None) -> Explanation:
    index = chosen_index(found, asked) % len(found)
    if asked is not None:
        yield f"Table {index} of the page's {len(found)} is taken because --index asks for it."
    elif len(found) == 1:
        yield "Table 0 is taken because it is the page's only table."
    else:
        yield from _table_choice(found, index)
    element = found[index].element
    assert element
    table, grid, texts, header = TableReader(document).read(element)
    yield "\nIn its grid, < and ^ are slots spanned from the left and from above.\n"
    roles = ["caption"] * header.titles + ["header"] * header.rows + ["data"] * len(table.rows)
    rows = [["row", "is", *(str(number) for number in range(1, len(table.columns) + 1))]]
    spans = []
    for number, (row, role) in enumerate(zip(grid, roles), 1):
        drawn = []
        for column, cell in enumerate(row.slots):
            if cell is None:
                drawn.append("")
            elif cell not in row.own:
                drawn.append("^")
            elif column and cell is row.slots[column - 1]:
                drawn.append("<")
            else:
                text = brief(" ".join(texts[cell].split()), 24)
                drawn.append(f"{cell.name}: {text}")
                if written := [f"{name}={cell[name]}" for name in ("rowspan", "colspan") if name in cell]:
                    spans.append(f"Row {number}, column {column + 1}: {text!r} has {' and '.join(written)}.")
        rows.append([str(number), role, *drawn])
    yield rows
    yield "\n".join(["", *spans])
    if header.titles:
        yield "A row that is one cell across the full width, above the rest, is the caption."
    yield f"The header is {counted(header.rows, 'row')}: {header.reason}."
    yield f"The columns are {', '.join(map(repr, table.columns))}."


def _table_choice(found: list[Table], index: int) -> Explanation:
    yield f"Table {index} of the page's {len(found)} is taken because it has the most cells of data."
    yield "Menus, forms and pagers do not count, and the first wins a tie. The largest are:\n"
    cells = [len(table.rows) * len(table.columns) for table in found]
    ranked = sorted(range(len(found)), key=lambda number: -cells[number])
    outcomes = ["a menu, a form or a pager"] * ranked.index(index) + ["wins"] + [""] * 5
    rows = [
        [str(n), str(cells[n]), describe_table(found[n]), outcome] for n, outcome in zip(ranked, outcomes)
    ]
    yield [["index", "cells", "table", "outcome"], *rows]


def explain_robots(url: str, robots: Robots, agent: str) -> Explanation:
    group = robots.group_name(agent)
    if group is None and not robots.problem:
        yield f"No group names {agent!r} or *, or the site has no robots.txt."
    elif group:
        why = "no group names it" if group == "*" else "that names it"
        yield f"{agent!r} follows the group for User-agent: {group}, as {why}."
        rules = robots.matching_rules(agent, url)
        rows = [[str(rule), str(len(rule.pattern)), "wins" if rule is rules[0] else ""] for rule in rules]
        if rows:
            yield "Of the rules that match, the longest wins, and Allow wins a tie.\n"
            yield [["rule", "length", "outcome"], *rows]
    verdict = robots.verdict(agent, url)
    yield f"\n{mask_url(url)} is {'allowed' if verdict.allowed else 'disallowed'}: {verdict.reason}."
    if delay := robots.delay(agent):
        yield f"The site asks for {delay:g} s between requests."
