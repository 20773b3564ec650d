"""The optional parts of the package, and which of them a script's own literals rule out.

The package imports each part inside the function that needs it. A bundle that leaves the part out
has an error in place of that import.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from ..export.formats import FORMATS
from ..extract.records import is_xpath, split_attribute

# Each part's name, for --only, and the modules or folders that it is.
PARTS = {
    "xlsx": ["export.xlsx"],
    "sqlite": ["export.database"],
    "text": ["export.text_formats"],
    "md": ["extract.markdown"],
    "append": ["export.append", "export.merging", "export.memory", "export.keys", "values.typed"],
    "xpath": ["query.xpath", "extract.rowpaths"],
    "relative": ["query.css.relative"],  # fields such as "> td"
    "guessing": ["guess.lists", "guess.json_list", "jobs.found_list"],
    "paging": ["paging.paged_list"],
    "postbacks": ["paging.by_form"],
    "next_links": ["guess.next_page"],
    "table": ["jobs.table_reader"],
    "detail": ["jobs.details"],
    "processes": ["jobs.processes"],  # only commands have --jobs
}
GUESSING = ["guessing", "xpath", "relative"]  # a guessed field may be of any kind
UNKNOWN: Any = object()  # the value of an argument that is not a literal

Arguments = dict[str, Any]


def part_of(module: str) -> str | None:
    return next((part for part, homes in PARTS.items() if module.startswith(tuple(homes))), None)


def parts_for(function: str, arguments: Arguments | None) -> Iterator[str]:
    """The parts that one call of a public function may need. `arguments` is None if they cannot be known."""
    if function not in _RULES:
        return
    if arguments is None:
        yield from _RULES[function][2]
    else:
        yield from _RULES[function][1](arguments)


def _parts_of_save(given: Arguments) -> Iterator[str]:
    if given.get("append") or given.get("key") is not None:
        yield from ("append", "text")
    for name in filter(None, [given.get("format") or given.get("path"), given.get("changes")]):
        format = FORMATS.get(name.rpartition(".")[2].lower()) if isinstance(name, str) else None
        yield from (part for part in ("xlsx", "sqlite", "md") if format in (None, FORMATS[part]))
        if format not in ("xlsx", "sqlite"):
            yield "text"


def _parts_of_records(given: Arguments) -> Iterator[str]:
    if given.get("example") or any(given.get(name) in (None, UNKNOWN) for name in ("rows", "fields")):
        yield from GUESSING
    else:
        yield from _parts_of_selectors([given["rows"], given["fields"]])


def _parts_of_scrape(given: Arguments) -> Iterator[str]:
    table = given.get("table")
    if table is not None and table is not False:
        yield "table"
    if table is None or table is False or table is UNKNOWN:
        yield from _parts_of_records(given)
    if given.get("detail"):
        yield "detail"
    yield from _parts_of_selectors([given.get("detail"), given.get("detail_fields")])
    if given.get("next") or given.get("param"):
        yield "paging"
    if given.get("next"):
        yield from _parts_of_next(given["next"])


def _parts_of_paginate(given: Arguments) -> Iterator[str]:
    yield from GUESSING  # it finds each page's rows, to tell a repeat
    if given.get("next") or not given.get("param") or given["param"] is UNKNOWN:
        yield from _parts_of_next(given.get("next"))


def _parts_of_next(way: object) -> Iterator[str]:
    if not isinstance(way, str):
        yield from ("next_links", "postbacks")
    elif any(word in way.lower() for word in ("button", "input", "postback", "page$")):
        yield "postbacks"
    yield from _parts_of_selectors(way)


def _parts_of_selectors(value: object) -> Iterator[str]:
    """`value` is a selector, or a list or dict of them."""
    if isinstance(value, (dict, list)):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _parts_of_selectors(inner)
    elif value is UNKNOWN:
        yield from ("xpath", "relative")
    elif isinstance(value, str) and (selector := split_attribute(value)[0]) != ".":
        if is_xpath(selector):
            yield "xpath"
        elif re.match(r"[>+~]|:scope", selector):
            yield "relative"


# For each function: the names of its positional arguments, its rule, and all that it can need.
_RULES: dict[str, tuple[str, Callable[[Arguments], Iterable[str]], list[str]]] = {
    "save": ("records path", _parts_of_save, ["xlsx", "sqlite", "text", "md", "append"]),
    "records": ("source rows fields", _parts_of_records, GUESSING),
    "scrape": (
        "sources rows fields",
        _parts_of_scrape,
        [*GUESSING, "paging", "postbacks", "next_links", "table", "detail"],
    ),
    "article": ("source", lambda given: ["md"], ["md"]),
    "mirror": ("url folder", lambda given: ["md"], ["md"]),
    "paginate": ("url", _parts_of_paginate, [*GUESSING, "postbacks", "next_links"]),
}


def arguments_of(function: str, call: ast.Call, constants: dict[str, ast.expr]) -> Arguments | None:
    """Each argument's value, by its name. `constants` are the names that the script assigns only once."""
    if function not in _RULES or any(isinstance(one, ast.Starred) for one in call.args):
        return None
    if any(keyword.arg is None for keyword in call.keywords):
        return None
    given = [
        *zip(_RULES[function][0].split(), call.args),
        *((str(one.arg), one.value) for one in call.keywords),
    ]
    return {name: _literal(_file_name(node) if name == "path" else node, constants) for name, node in given}


def _file_name(node: ast.expr) -> ast.expr:
    """The end of a path, which has its extension: of f"{day}.csv", folder / "a.csv" or Path("a.csv")."""
    if isinstance(node, ast.JoinedStr) and "." in str(getattr(node.values[-1], "value", "")):
        return node.values[-1]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        return _file_name(node.right)
    is_path = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Path" and node.args
    return _file_name(node.args[-1]) if isinstance(node, ast.Call) and is_path else node


def _literal(node: ast.expr, constants: dict[str, ast.expr]) -> Any:
    if isinstance(node, ast.Name) and node.id in constants:
        return _literal(constants[node.id], {})
    if isinstance(node, ast.Dict) and None not in node.keys:
        return dict(enumerate(_literal(value, constants) for value in node.values))
    if isinstance(node, ast.List):
        return [_literal(value, constants) for value in node.elts]
    if isinstance(node, ast.Lambda):
        return True  # neither a selector nor missing
    with suppress(ValueError, TypeError):
        return ast.literal_eval(node)
    return UNKNOWN
