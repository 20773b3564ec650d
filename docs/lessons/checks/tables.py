"""Chapter 6: `table_rows` beside stdscrape's grid, and `links` beside `ss.links`."""

import importlib
import random

import stdscrape as ss
from stdscrape.extract.tables.grid import GridMaker

from . import Case, Step

URL = "https://example.org/a/b"


def parse(text):
    return importlib.import_module("tree").parse(text)


def our_rows(text):
    grid = GridMaker(hidden_cells=True).grid(ss.parse(text).find("table"))
    return [[" ".join(cell.text.split()) if cell else "" for cell in row.slots] for row in grid]


def brief(rows):
    """Two very long rows would look the same once the report had cut them short."""
    return rows and [row if len(row) < 100 else f"a row of {len(row)} slots" for row in rows]


def grid_step(title, *cases):
    return Step(
        title,
        "table_rows of {!r}",
        lambda tables, text: brief(tables.table_rows(parse(text).children[0])),
        lambda text: brief(our_rows(text)),
        [Case(f"<table>{rows}</table>", hint=hint) for rows, hint in cases],
    )


def link_step(title, *cases):
    return Step(
        title,
        "links(parse({!r}), {!r})",
        lambda tables, text, url: tables.links(parse(text), url),
        lambda text, url: [link.url for link in ss.links(ss.parse(text, url=url))],
        [Case(text, URL, hint=hint) for text, hint in cases],
    )


def random_rows(seed):
    """Three rows and three columns under a header, filled by cells that do not overlap."""
    chance = random.Random(seed)
    rows, taken = "<tr><th>x<th>y<th>z", set()
    for row in range(3):
        rows += "<tr>"
        for column in range(3):
            if (row, column) not in taken:
                across = chance.randint(1, 2) if column < 2 and (row, column + 1) not in taken else 1
                down = chance.randint(1, 3 - row)
                taken |= {(row + y, column + x) for y in range(down) for x in range(across)}
                rows += f"<td colspan={across} rowspan={down}>{row}{column}"
    return rows, "Draw the table on paper. Each cell goes in the first free column of its row."


STEPS = [
    grid_step(
        "rows of cells",
        ("<tr><td>a", "Go from the table to its groups, their rows, and the text() of the rows' cells."),
        ("<tr><th>a<td><b>b</b><tr><td>c<td>", "A cell is a td or a th. An empty one keeps its place."),
        ("<thead><tr><th>a<tbody><tr><td>b<tfoot><tr><td>c", "Add up the rows of all the groups."),
        ("<tr><td>a<tr><td>b<td>c", 'Pad short rows with "", to the length of the longest.'),
        ("<tbody><tr><td>a<tbody><tr><td>b", "A table may have more than one tbody."),
        ("<tr><td>a<td>b<tr><td>c", "The last row may be the short one. Pad to the longest."),
        ("", "A table may have no rows: give max a default."),
    ),
    grid_step(
        "cells that span columns",
        ("<tr><td colspan=2>a<tr><td>b<td>c", "Repeat the text in each column that the cell covers."),
        ("<tr><td colspan=3>a<td>b", "The next cell begins after all of those columns."),
    ),
    grid_step(
        "cells that span rows",
        (
            "<tr><td rowspan=2>a<td>b<tr><td>c",
            "Fill the slots below too. A cell skips columns that are taken.",
        ),
        ("<tr><td>a<td rowspan=2>b<tr><td>c", "A row also keeps the slots to the right of its last cell."),
        ("<tr><td rowspan=2>a<td rowspan=2>b<td>c<tr><td>d", "Skip every taken column: `while`, not `if`."),
        ("<tr><td rowspan=2 colspan=2>a<td>b<tr><td>c", "A cell with both spans fills a rectangle."),
        ("<tr><td>a<td>b<td rowspan=2>c<tr><td>d", 'A gap in a row is "". Go by column, up to the highest.'),
        ("<tr><td rowspan=2><td>a<tr><td>b", "A slot is taken even if its text is empty: use `in`."),
        ("<tr><td>a<tr>", "A row may have no cells: give max a default of -1."),
        ("<tr><td rowspan=9>a", "A rowspan adds no rows. It stops at the last one."),
        ("<thead><tr><th rowspan=2>a<tbody><tr><td>b", "A rowspan stops at the end of its own group."),
        *map(random_rows, range(15)),
    ),
    grid_step(
        "spans that are not what they should be",
        ("<tr><td colspan=wide>a<td rowspan>b", "A span that is not all digits counts as 1."),
        ("<tr><td colspan=-2>a<td>b", "int accepts a minus sign, but a negative span counts as 1."),
        ("<tr><td colspan=²>a<td>b", "isdigit accepts ², which int cannot read: use isdecimal."),
        ('<tr><td colspan=" 2 ">a<td>b', "Strip the value first."),
        ("<tr><td colspan=0>a<td>b", "colspan=0 counts as 1."),
        ("<tr><td rowspan=0>a<td>b<tr><td>c<tr><td>d", "rowspan=0 reaches to the end of the group."),
        ("<tr><td colspan=1001>a", "Cap a span at 1000."),
    ),
    grid_step(
        "tables in tables",
        (
            "<tr><td><table><tr><td>a<td>b</table><td>c",
            "Use children, not select, which finds inner cells too.",
        ),
    ),
    link_step(
        "links",
        ('<a href="/c"></a>', "Select the links, and urljoin the page's URL with each href."),
        ('<a href="c"></a><a href="../d"></a><a href="?e"></a>', "Let urljoin do it: do not add strings."),
        ("<a name=c></a><a href></a>", "An <a> with no href is no link, but an empty href is this page."),
        ('<link href=c><a href="d#e"></a>', "Only <a> is a link. Keep its #fragment."),
        ('<a href=" c "></a>', "Strip the spaces from around the href."),
        ("<a href=d></a><a href=c></a><a href=d></a>", "Keep the order, and keep repeats."),
    ),
    link_step(
        "links that are not what they seem",
        ('<base href="https://other.example/c/"><a href=d></a>', "A <base href> replaces the page's URL."),
        ('<base href="/c/"><base href="/d/"><a href=e></a>', "The first <base> counts. Join it to the URL."),
        ('<base target=x><base href="/c/"><a href=d></a>', "A <base> with no href does not count."),
        ('<a href="/javascript:x"></a>', "javascript: counts only at the start, as the scheme."),
        ('<base href="http://[broken"><a href=c></a>', "If urljoin refuses the <base>, keep the page's URL."),
        (
            '<a href="javascript:go()"></a><a href="mailto:a@example.org"></a>',
            "Leave out only javascript:, and keep other schemes.",
        ),
        ('<a href="JavaScript:go()"></a>', "javascript: may have capitals: lower it before you compare."),
        ('<a href=" javascript:go()"></a>', "Strip the href before you look for javascript:."),
        ('<a href=d></a><base href="/c/">', "A <base> counts for every link, even one above it."),
        ('<a href="http://[broken"></a><a href=c></a>', "Catch urljoin's ValueError, and go on to the next."),
    ),
]
