"""Find what a user's script takes from the package."""

from __future__ import annotations

import ast
import os
import re
from collections import Counter
from collections.abc import Iterator
from importlib.util import decode_source

from .. import MODULE_OF
from ..errors import ScrapeError
from ..source import read_file
from .modules import Uses, name_of
from .parts import Constants, parts_for
from .reach import ANY_OPTION

_PACKAGE_NAME = "stdscrape"
# The functions that look an attribute up by its name, and which of their arguments is the name.
_NAME_ARGUMENT = {"getattr": 1, "hasattr": 1, "attrgetter": 0, "methodcaller": 0}


class Script:
    """A user's script. `names` are the public names that it uses, and `parts` the optional parts that its
    calls may need. `attributes` are all the words in it that might name a method or an option.

    If the script cannot be analysed, `why_unknown` gives the reason, and those sets may be incomplete.
    """

    def __init__(self, path: str, is_library: bool) -> None:
        self.path, self.is_library = path, is_library
        self.names: set[str] = set()
        self.parts: set[str] = set()
        self.why_unknown: str | None = None
        self.computes_attributes = False  # it calls getattr with a name that is not a literal
        self.aliases: set[str] = set()  # its names for the package itself
        self.imported: dict[str, str] = {}  # its names for the public ones that it imports
        self.text = _read_script(path)
        try:
            self.tree = ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError) as error:
            self.tree = ast.parse("")
            self.why_unknown = f"this Python cannot read it ({error})"
        self.uses = Uses(self.tree)
        self.attributes = self.uses.attributes | _indirect_attributes(self.tree)
        self.bound_names = Counter(_bound_names(self.tree))
        self.constants = _constants(self.tree, self.bound_names)
        for node in [*self.uses.relative_imports, *self.uses.imports]:
            self._read_import(node)
        for parent in ast.walk(self.tree):
            self._read_mentions(parent)
        if "xpath" in self.attributes:
            self.parts.add("xpath")

    @property
    def loads_pickles(self) -> bool:
        return bool({"pickle", "shelve"} & self.uses.names and {"load", "loads", "open"} & self.attributes)

    def _read_import(self, node: ast.Import | ast.ImportFrom) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                self._check_module(alias.name, node)
                if alias.name == _PACKAGE_NAME:
                    self.aliases.add(alias.asname or alias.name)
            return
        self._check_module("." * node.level + (node.module or ""), node)
        if node.module != _PACKAGE_NAME:
            return
        for alias in node.names:
            if alias.name == "*":
                self.names.update((self.uses.names | self.uses.type_names).intersection(MODULE_OF))
                self.imported.update(zip(MODULE_OF, MODULE_OF))
            else:
                self._add(alias.name, node)
                self.imported[alias.asname or alias.name] = alias.name

    def _check_module(self, module: str, node: ast.stmt) -> None:
        beside = os.path.join(os.path.dirname(self.path), module.partition(".")[0])
        is_local = os.path.isfile(beside + ".py") or os.path.isfile(os.path.join(beside, "__init__.py"))
        if module.startswith(_PACKAGE_NAME + "."):
            raise self._error(node, f"a bundle has no module {module}; take the name from stdscrape itself")
        if module.startswith(".") or (is_local and module != _PACKAGE_NAME):
            if not self.is_library:
                raise self._error(
                    node,
                    f"it imports {module}, which one file would lack; copy that code in, or add --library",
                )
            self.why_unknown = f"line {node.lineno} imports {module}, which may use more"

    def _read_mentions(self, parent: ast.AST) -> None:
        """Note each mention of the package, or of a name from it, directly inside a node."""
        looked_up = self._read_call(parent) if isinstance(parent, ast.Call) else ""
        for node in ast.iter_child_nodes(parent):
            if name := self._public_name(node):
                call = parent if isinstance(parent, ast.Call) and parent.func is node else None
                self.parts |= parts_for(name, call, self.constants)
            if isinstance(node, ast.Name) and node.id in self.aliases and isinstance(node.ctx, ast.Load):
                self._read_alias(node, parent, looked_up)

    def _read_alias(self, node: ast.Name, parent: ast.AST, looked_up: str) -> None:
        """Note a use of `ss`. `ss.tables` names one thing, but a bare `ss` could lead to anything."""
        if isinstance(parent, ast.Attribute) and parent.attr not in ("__all__", "__dict__"):
            # Where the script has another `ss` too, such as a parameter, this may be that one.
            if parent.attr in MODULE_OF or self.bound_names[node.id] == 1:
                self._add(parent.attr, node)
        elif looked_up:
            self.names.update({looked_up}.intersection(MODULE_OF))
            self.parts |= parts_for(looked_up)
        else:
            self.why_unknown = f"line {node.lineno} uses {node.id} as a whole"

    def _read_call(self, call: ast.Call) -> str:
        """Note a call that can reach any name. If it is like `getattr(x, "name")`, return that name."""
        builtin = name_of(call.func)
        called = builtin or getattr(call.func, "attr", "")
        runs_any_name = builtin in ("eval", "exec", "globals", "locals") or (
            builtin == "vars" and not call.args
        )
        if runs_any_name or called in ("import_module", "__import__"):
            self.why_unknown = f"line {call.lineno} calls {called}"
        if called in _NAME_ARGUMENT:
            arguments = call.args[_NAME_ARGUMENT[called] :]
            if arguments and isinstance(arguments[0], ast.Constant):
                return str(arguments[0].value)
            self.computes_attributes = True
        return ""

    def _public_name(self, node: ast.AST) -> str | None:
        if isinstance(node, ast.Attribute) and name_of(node.value) in self.aliases:
            return node.attr
        return self.imported.get(name_of(node))

    def _add(self, name: str, node: ast.stmt | ast.expr) -> None:
        if name in MODULE_OF:
            self.names.add(name)
        elif not name.startswith("__"):
            raise self._error(node, f"stdscrape has no {name}")

    def _error(self, node: ast.stmt | ast.expr, problem: str) -> ScrapeError:
        return ScrapeError(f"{self.path}, line {node.lineno}: {problem}")

    def split_at_first_statement(self) -> tuple[str, str]:
        """Return what must stay at the top of a file (its docstring and `__future__` imports), and the rest."""
        body = self.tree.body
        count = sum(getattr(node, "module", "") == "__future__" for node in body)
        if ast.get_docstring(self.tree) is not None:
            count += 1
        end = (body[count - 1].end_lineno or 0) if count else 0
        if body[count:] and body[count].lineno == end:
            raise self._error(body[count], "give the docstring or __future__ import a line of its own")
        lines = self.text.split("\n")
        start = 1 if self.text.startswith("#!") else 0
        return "\n".join(lines[start:end]), "\n".join(lines[end:])


def _read_script(path: str) -> str:
    try:
        return decode_source(read_file(path))
    except (SyntaxError, ValueError):
        raise ScrapeError(f"{path} is not in the encoding that Python expects; save it as UTF-8") from None


def _indirect_attributes(tree: ast.AST) -> set[str]:
    """Return the methods and options that a script may name in its strings or its keyword arguments."""
    strings = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    words = {text for text in strings if isinstance(text, str) and text.isidentifier()}
    dotted = re.findall(r"\.(\w+)", repr(strings))  # as in "{0.text}".format(element)
    keywords = [node.arg for node in ast.walk(tree) if isinstance(node, ast.keyword)]
    options = [f"{name}=" if name else ANY_OPTION for name in [*keywords, *words]]
    return words.union(dotted, options)


def _bound_names(tree: ast.AST) -> Iterator[str]:
    """Yield each name, as often as it is given a value, in any scope."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.alias):
            yield (node.asname or node.name).partition(".")[0]
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(name := getattr(node, "name", None), str):  # a function, a class, `except ... as`
            yield name


def _constants(tree: ast.Module, bound: Counter[str]) -> Constants:
    """Map each name that is assigned just once to its value.

    A dict or a list can be changed, so it counts only if it has one name, which is then read once.
    """
    mentions = Counter(map(name_of, ast.walk(tree)))
    constants = {}
    for node in ast.walk(tree):
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            name = name_of(targets[0])
            cannot_change = isinstance(node.value, ast.Constant) or (
                len(targets) == 1 and mentions[name] == 2
            )
            if bound[name] == 1 and cannot_change:
                constants[name] = node.value
    return constants
