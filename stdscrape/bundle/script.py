"""Find what a user's script takes from the package."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Collection
from importlib.util import decode_source

from ..errors import ScrapeError
from ..source import read_file
from .modules import Uses
from .reach import ANY_OPTION

_PACKAGE_NAME = "stdscrape"


class Script:
    """`names` are the public names that it uses, and `attributes` all that might be a method's name.

    `obstacle` says why those may not be all, if the script cannot be analysed.
    """

    def __init__(self, path: str, public: Collection[str]) -> None:
        self.path = path
        self.public = public
        self.names: set[str] = set()
        self.obstacle: str | None = None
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
        for node in [*self.uses.relative_imports, *self.uses.imports]:
            self._read_import(node)
        for parent in ast.walk(self.tree):
            self._read_mentions(parent, words)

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
            else:
                self._add(alias.name, node)

    def _check_module(self, module: str, node: ast.stmt) -> None:
        beside = os.path.join(os.path.dirname(self.path), module.partition(".")[0])
        is_local = os.path.isfile(beside + ".py") or os.path.isfile(os.path.join(beside, "__init__.py"))
        if module.startswith(_PACKAGE_NAME + "."):
            raise self._error(node, f"a bundle has no module {module}; take the name from stdscrape itself")
        if module.startswith(".") or (is_local and module != _PACKAGE_NAME):
            raise self._error(
                node, f"it imports {module}, which would not be in the bundle; copy that code in"
            )

    def _read_mentions(self, parent: ast.AST, words: set[str]) -> None:
        """`ss.tables` names one thing. A bare `ss`, passed on or stored, could lead to anything."""
        called = ""
        if isinstance(parent, ast.Call):
            called = getattr(parent.func, "id", getattr(parent.func, "attr", ""))
            runs_any_name = called in ("eval", "exec", "globals") and isinstance(parent.func, ast.Name)
            if runs_any_name or called in ("import_module", "__import__"):
                self.obstacle = f"line {parent.lineno} calls {called}"
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Name) and node.id in self.aliases and isinstance(node.ctx, ast.Load):
                if isinstance(parent, ast.Attribute) and parent.attr not in ("__all__", "__dict__"):
                    self._add(parent.attr, node)
                elif called in ("getattr", "hasattr"):
                    self.names.update(words.intersection(self.public))
                    self.warnings.append(
                        f"line {node.lineno} uses {called}; add any name that is not in the script with --only"
                    )
                else:
                    self.obstacle = f"line {node.lineno} uses {node.id} as a whole"

    def _add(self, name: str, node: ast.stmt | ast.expr) -> None:
        if name in self.public:
            self.names.add(name)
        elif not name.startswith("__"):
            raise self._error(node, f"stdscrape has no {name}")

    def _error(self, node: ast.stmt | ast.expr, problem: str) -> ScrapeError:
        return ScrapeError(f"{self.path}, line {node.lineno}: {problem}")

    def text_to_follow_other_code(self) -> tuple[list[str], str]:
        """Its `__future__` features, which only a file's first lines may ask for, and the rest."""
        lines = self.text.split("\n")
        features = []
        for node in self.tree.body:
            if isinstance(node, ast.ImportFrom) and node.module == "__future__":
                features += [alias.name for alias in node.names]
                for index in range(node.lineno - 1, node.end_lineno or node.lineno):
                    if ";" in lines[index].partition("#")[0]:
                        raise self._error(node, "give the __future__ import a line of its own")
                    lines[index] = "# " + lines[index]
        return features, "\n".join(lines)
