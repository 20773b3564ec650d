"""Find what a user's script takes from the package."""

from __future__ import annotations

import ast
import os
import re
from collections import Counter
from collections.abc import Collection, Iterator
from importlib.util import decode_source

from ..errors import ScrapeError
from ..source import read_file
from .modules import Uses
from .parts import arguments_of, parts_for
from .reach import ANY_OPTION

_PACKAGE_NAME = "stdscrape"


class Script:
    """`names` are the public names that it uses, and `attributes` all that might be a method's name.

    `parts` are the optional ones that its calls may need. `obstacle` says why those may not be all,
    if the script cannot be analysed.
    """

    def __init__(self, path: str, public: Collection[str], is_kept_apart: bool) -> None:
        self.path, self.is_kept_apart = path, is_kept_apart
        self.public = public
        self.names: set[str] = set()
        self.parts: set[str] = set()
        self.obstacle: str | None = None
        self.computes_attributes = False  # it calls getattr with a name that is not a literal
        self.warnings: list[str] = []
        try:
            self.text = decode_source(read_file(path))
        except (SyntaxError, ValueError):
            raise ScrapeError(
                f"{path} is not in the encoding that Python expects; save it as UTF-8"
            ) from None
        try:
            self.tree = ast.parse(self.text)
        except (SyntaxError, ValueError, RecursionError) as error:
            self.tree = ast.parse("")
            self.obstacle = f"this Python cannot read it ({error})"
        self.uses = Uses(self.tree)
        strings = [node.value for node in ast.walk(self.tree) if isinstance(node, ast.Constant)]
        words = {text for text in strings if isinstance(text, str) and text.isidentifier()}
        dotted = re.findall(r"\.(\w+)", repr(strings))  # as in "{0.text}".format(element)
        keywords = [node.arg for node in ast.walk(self.tree) if isinstance(node, ast.keyword)]
        options = [f"{name}=" if name else ANY_OPTION for name in [*keywords, *words]]
        self.attributes = self.uses.attributes.union(words, dotted, options)
        self.aliases: set[str] = set()  # its names for the package itself
        self.imported: dict[str, str] = {}  # its names for the public ones that it imports
        self.bound_names = Counter(_bound_names(self.tree))
        self.constants = _constants(self.tree, self.bound_names)
        for node in [*self.uses.relative_imports, *self.uses.imports]:
            self._read_import(node)
        for parent in ast.walk(self.tree):
            self._read_mentions(parent)
        if "xpath" in self.attributes:
            self.parts.add("xpath")
        if {"pickle", "shelve"} & self.uses.names and {"load", "loads", "open"} & self.attributes:
            self.warnings.append(
                "pickles of results that the package wrote name its modules, which one file does not have;"
                " to load those, copy the stdscrape folder instead"
            )

    def _read_import(self, node: ast.Import | ast.ImportFrom) -> None:
        if isinstance(node, ast.Import):
            for alias in node.names:
                self._check_module(alias.name, node)
                if alias.name == _PACKAGE_NAME:
                    self.aliases.add(alias.asname or alias.name)
            return
        self._check_module("." * node.level + (node.module or ""), node)
        for alias in node.names if node.module == _PACKAGE_NAME else ():
            if alias.name == "*":
                self.names.update((self.uses.names | self.uses.type_names).intersection(self.public))
                self.imported.update(zip(self.public, self.public))
            else:
                self._add(alias.name, node)
                self.imported[alias.asname or alias.name] = alias.name

    def _check_module(self, module: str, node: ast.stmt) -> None:
        beside = os.path.join(os.path.dirname(self.path), module.partition(".")[0])
        is_local = os.path.isfile(beside + ".py") or os.path.isfile(os.path.join(beside, "__init__.py"))
        if module.startswith(_PACKAGE_NAME + "."):
            raise self._error(node, f"a bundle has no module {module}; take the name from stdscrape itself")
        if module.startswith(".") or (is_local and module != _PACKAGE_NAME):
            if not self.is_kept_apart:
                raise self._error(
                    node,
                    f"it imports {module}, which one file would lack; copy that code in, or add --library",
                )
            self.obstacle = f"line {node.lineno} imports {module}, which may use more"

    def _read_mentions(self, parent: ast.AST) -> None:
        """`ss.tables` names one thing. A bare `ss`, passed on or stored, could lead to anything."""
        looked_up = self._read_call(parent) if isinstance(parent, ast.Call) else ""
        for node in ast.iter_child_nodes(parent):
            if name := self._public_name(node):
                call = parent if isinstance(parent, ast.Call) and parent.func is node else None
                self.parts.update(parts_for(name, arguments_of(name, call, self.constants) if call else None))
            if isinstance(node, ast.Name) and node.id in self.aliases and isinstance(node.ctx, ast.Load):
                if isinstance(parent, ast.Attribute) and parent.attr not in ("__all__", "__dict__"):
                    # Where the script has another `ss` too, such as a parameter, this may be that one.
                    if parent.attr in self.public or self.bound_names[node.id] == 1:
                        self._add(parent.attr, node)
                elif looked_up:
                    self.names.update({looked_up}.intersection(self.public))
                    self.parts.update(parts_for(looked_up, None))
                else:
                    self.obstacle = f"line {node.lineno} uses {node.id} as a whole"

    def _read_call(self, call: ast.Call) -> str:
        """Note a call that can reach any name. Returns the name that it looks up, if it is a plain `getattr`."""
        called = getattr(call.func, "id", getattr(call.func, "attr", ""))
        runs_any_name = called in ("eval", "exec", "globals", "vars", "locals") and isinstance(
            call.func, ast.Name
        )
        if (runs_any_name and (called != "vars" or not call.args)) or called in (
            "import_module",
            "__import__",
        ):
            self.obstacle = f"line {call.lineno} calls {called}"
        if called in ("getattr", "hasattr", "attrgetter", "methodcaller"):
            name = call.args[called.endswith("attr") :][:1]
            if name and isinstance(name[0], ast.Constant):
                return str(name[0].value)
            self.computes_attributes = True
        return ""

    def _public_name(self, node: ast.AST) -> str | None:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in self.aliases:
            return node.attr
        return self.imported.get(node.id) if isinstance(node, ast.Name) else None

    def _add(self, name: str, node: ast.stmt | ast.expr) -> None:
        if name in self.public:
            self.names.add(name)
        elif not name.startswith("__"):
            raise self._error(node, f"stdscrape has no {name}")

    def _error(self, node: ast.stmt | ast.expr, problem: str) -> ScrapeError:
        return ScrapeError(f"{self.path}, line {node.lineno}: {problem}")

    def split_at_first_statement(self) -> tuple[str, str]:
        """What must stay at the top of a file (its docstring and `__future__` imports), and the rest."""
        body = self.tree.body
        count = int(ast.get_docstring(self.tree) is not None)
        count += sum(getattr(node, "module", "") == "__future__" for node in body)
        end = (body[count - 1].end_lineno or 0) if count else 0
        if body[count:] and body[count].lineno == end:
            raise self._error(body[count], "give the docstring or __future__ import a line of its own")
        lines = self.text.split("\n")
        return "\n".join(lines[self.text.startswith("#!") : end]), "\n".join(lines[end:])


def _bound_names(tree: ast.AST) -> Iterator[str]:
    """Each name, as often as it is given a value, in any scope."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.alias):
            yield (node.asname or node.name).partition(".")[0]
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(name := getattr(node, "name", None), str):  # a function, a class, `except ... as`
            yield name


def _constants(tree: ast.Module, bound: Counter[str]) -> dict[str, ast.expr]:
    """The names that are assigned once. A dict or list counts only if it is used once, as it can be changed."""
    uses = Counter(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
    constants = {}
    for node in ast.walk(tree):
        if isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            name = getattr(node.targets[-1] if isinstance(node, ast.Assign) else node.target, "id", "")
            if bound[name] == 1 and (isinstance(node.value, ast.Constant) or uses[name] == 2):
                constants[name] = node.value
    return constants
