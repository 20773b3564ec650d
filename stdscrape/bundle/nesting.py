"""Put the library's code inside a function, so that it can share a file with a script.

Its names are then local to that function, and the script's globals are the script's own.
"""

from __future__ import annotations

import ast
import builtins
import textwrap
from collections.abc import Collection

from .modules import annotation_of, name_of

_FUNCTION = '''def _make_stdscrape():
    """The library, as a module. Inside a function, its names cannot clash with the script's."""
{code}

    from importlib.machinery import ModuleSpec
    from sys import modules
    from types import ModuleType

    module = modules["stdscrape"] = ModuleType("stdscrape")  # so that `import stdscrape` finds it
    module.__spec__ = ModuleSpec("stdscrape", None)  # and importlib's find_spec too
{settings}
    # Results and functions go to other processes by their names, which must lead to them.
    for item in [
{items}
    ]:
        item.__module__, item.__qualname__ = "stdscrape", item.__name__
        setattr(module, item.__name__, item)


_make_stdscrape()
'''


def nested_library(code: str, public: list[str], script_names: Collection[str]) -> str:
    """Wrap the library in a function, and call it. `script_names` are all that the script binds."""
    tree = ast.parse(code)
    names = [node.name for node in tree.body if isinstance(node, ast.ClassDef) and node.name not in public]
    special = ["__all__", "__version__"]
    if "__getattr__ = " in code:
        special.append("__getattr__")
    # A script's own `list` or `open` must not hide Python's from the library. `from os import *` may bind any.
    used = {name_of(node) for node in ast.walk(tree)} | {"setattr"}
    shadowed = used if "*" in script_names else used.intersection(script_names)
    # The interactive prompt and gettext add `_` to this process's built-ins, but the script's process lacks it.
    hidden = sorted(name for name in shadowed - {"_"} if hasattr(builtins, name))
    start = f"    from builtins import {', '.join(hidden)}  # the script has its own\n" if hidden else ""
    return _FUNCTION.format(
        code=start + _indented(_with_quoted_annotations(code, tree)).rstrip(),
        settings="\n".join(f"    module.{name} = {name}" for name in special),
        items=textwrap.indent(textwrap.fill(", ".join(public + names), 102), " " * 8),
    )


def _with_quoted_annotations(code: str, tree: ast.Module) -> str:
    """Put each annotation in quotes, so that it is not evaluated. `from __future__ import annotations` would
    change the script's annotations too."""
    lines = [line.encode() for line in code.split("\n")]  # ast counts columns in bytes
    annotations = filter(None, map(annotation_of, ast.walk(tree)))
    for node in sorted(annotations, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        if not isinstance(node, ast.Constant):
            first, last = lines[node.lineno - 1], lines[node.end_lineno - 1]
            text = ast.unparse(node).replace("\\", "\\\\").replace('"', '\\"')
            line = first[: node.col_offset] + f'"{text}"'.encode() + last[node.end_col_offset :]
            lines[node.lineno - 1 : node.end_lineno] = [line]
    return b"\n".join(lines).decode()


def _indented(code: str) -> str:
    """Indent code by one level. The later lines of a string stay as they are, unless it is a docstring."""
    tree = ast.parse(code)
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    strings = (node for node in ast.walk(tree) if isinstance(node, (ast.Constant, ast.JoinedStr)))
    inside = {
        number
        for node in strings
        if node not in docstrings
        for number in range(node.lineno + 1, (node.end_lineno or 0) + 1)
    }
    lines = enumerate(code.split("\n"), 1)
    return "\n".join("    " + line if line and number not in inside else line for number, line in lines)
