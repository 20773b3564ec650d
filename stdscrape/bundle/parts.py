"""The optional parts of the package, and which of them a script's own literals rule out.

The package imports each part inside the function that needs it. A bundle that leaves the part out
has an error in place of that import.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..export.formats import FORMATS
from ..extract.records import is_xpath, split_attribute
from .modules import name_of

# Each part's name, for --only, and its modules or folders.
PARTS = {
    "xlsx": ["export.xlsx"],
    "sqlite": ["export.database"],
    "text": ["export.text_formats"],
    "md": ["extract.markdown"],
    "append": [
        "export.append",
        "export.nightly",
        "export.merging",
        "export.memory",
        "export.keys",
        "values.kept",
    ],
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
Constants = dict[str, ast.expr]
_ALL_UNKNOWN = dict.fromkeys("path key rows fields table detail next".split(), UNKNOWN)
# A CSS selector or an XPath expression whose last step is <a> or <link>.
_SELECTS_LINKS = r"(?:[^,|]*[\s>+~/])?(?:a|link)(?:[.#:\[][^\s>+~/,|]*)?"


def part_of(module: str) -> str | None:
    return next((part for part, modules in PARTS.items() if module.startswith(tuple(modules))), None)


def parts_for(function: str, call: ast.Call | None = None, constants: Constants | None = None) -> set[str]:
    """Return the parts that one call of a public function may need, or that any call may.

    `constants` has the value of each name that the script assigns only once.
    """
    if function not in _RULES:
        return set()
    positional, rule = _RULES[function]
    if call is None or _unpacks_arguments(call):
        return set(rule(_ALL_UNKNOWN))
    given = dict(zip(positional.split(), call.args))
    given.update((str(keyword.arg), keyword.value) for keyword in call.keywords)
    if "path" in given:
        given["path"] = _file_name(given["path"])
    return set(rule({name: _literal(node, constants or {}) for name, node in given.items()}))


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


def _parts_of_next(selector: object) -> Iterator[str]:
    if not isinstance(selector, str):
        yield from ("next_links", "postbacks")
    elif not re.fullmatch(_SELECTS_LINKS, selector) or re.search(r"(?i)postback|page\$", selector):
        yield "postbacks"  # ".next" may well be a button
    yield from _parts_of_selectors(selector)


def _parts_of_selectors(value: object) -> Iterator[str]:
    """Yield the parts for a selector, or for a list of them."""
    if isinstance(value, list):
        for inner in value:
            yield from _parts_of_selectors(inner)
    elif value is UNKNOWN:
        yield from ("xpath", "relative")
    elif isinstance(value, str) and (selector := split_attribute(value)[0]) != ".":
        if is_xpath(selector):
            yield "xpath"
        elif re.match(r"[>+~]|:scope", selector):
            yield "relative"


# For each function: the names of its positional arguments, and the rule that gives the parts for a call.
_RULES: dict[str, tuple[str, Callable[[Arguments], Iterable[str]]]] = {
    "save": ("records path", _parts_of_save),
    "records": ("source rows fields", _parts_of_records),
    "scrape": ("sources rows fields", _parts_of_scrape),
    "paginate": ("url", _parts_of_paginate),
    "article": ("source", lambda given: ["md"]),
    "mirror": ("url folder", lambda given: ["md"]),
}


def _unpacks_arguments(call: ast.Call) -> bool:
    has_star = any(isinstance(argument, ast.Starred) for argument in call.args)
    return has_star or any(keyword.arg is None for keyword in call.keywords)


def _file_name(node: ast.expr) -> ast.expr:
    """Return the end of a path, which has its extension: of f"{day}.csv", folder / "a.csv" or Path("a.csv")."""
    if isinstance(node, ast.JoinedStr) and node.values:
        end = node.values[-1]
        return end if isinstance(end, ast.Constant) and "." in str(end.value) else node
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        return _file_name(node.right)
    if isinstance(node, ast.Call) and name_of(node.func) == "Path" and node.args:
        return _file_name(node.args[-1])
    return node


def _literal(node: ast.expr, constants: Constants) -> Any:
    """Return as much of an argument's value as the rules need, or UNKNOWN."""
    if isinstance(node, ast.Constant):
        return node.value
    if name_of(node) in constants:
        return _literal(constants[name_of(node)], {})
    if isinstance(node, ast.Dict) and None not in node.keys:  # only the selectors count, not their names
        return [_literal(value, constants) for value in node.values]
    if isinstance(node, (ast.List, ast.Tuple)):
        return [_literal(value, constants) for value in node.elts]
    if isinstance(node, ast.Lambda):
        return True  # neither a selector nor missing
    return UNKNOWN
