"""Read the package's own source, cut into its top-level statements."""

from __future__ import annotations

import ast
import pkgutil
import re
import sys
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from ..errors import ScrapeError

_PACKAGE = __name__.rsplit(".", 2)[0]  # whatever name the folder was copied under
# These may lose their unused methods. Those of other classes may be called by the standard library.
_CLASSES_TO_TRIM = ("Node", "Document", "Element", "Session", "Response", "Table")


class Uses:
    """The names, attributes and imports that a piece of code mentions, outside the nodes in `but_not`.

    A name in `type_names` is only in annotations, which never run.
    """

    def __init__(self, node: ast.AST, but_not: Collection[ast.AST] = ()) -> None:
        self.names: set[str] = set()
        self.type_names: set[str] = set()
        self.attributes: set[str] = set()
        self.imports: list[ast.Import | ast.ImportFrom] = []
        self.relative_imports: list[ast.ImportFrom] = []
        pending = [(node, False)]
        while pending:
            node, is_type = pending.pop()
            if isinstance(node, ast.Name):
                (self.type_names if is_type else self.names).add(node.id)
            elif not isinstance(node, ast.Constant):
                self._note(node)
                annotation = annotation_of(node)
                children = (child for child in ast.iter_child_nodes(node) if child not in but_not)
                pending += [(child, is_type or child is annotation) for child in children]

    def _note(self, node: ast.AST) -> None:
        if isinstance(node, ast.Attribute):
            owner = name_of(node.value)  # str.find and os.remove are not our methods
            self.attributes.add(f"{owner}.{node.attr}" if owner in ("str", "os") else node.attr)
        elif isinstance(node, ast.Call) and name_of(node.func) in ("getattr", "hasattr"):
            self.attributes.update(str(part.value) for part in node.args if isinstance(part, ast.Constant))
        elif isinstance(node, ast.ImportFrom) and node.level:
            self.relative_imports.append(node)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            self.imports.append(node)
        elif isinstance(node, ast.Subscript):  # Callable[["Element"], str] names a type in quotes
            quoted = [part.value for part in ast.walk(node.slice) if isinstance(part, ast.Constant)]
            self.type_names.update(re.findall(r"[A-Z]\w+", " ".join(map(str, quoted))))


class Statement:
    """A top-level statement. Its lines begin with the comments and blank lines above it.

    A class is kept whole, except for the `optional_members` of a few. One method, such as `Node.xpath`,
    can need a whole layer, so it is kept only if some code names it. The same goes for an option whose
    `if` in `__init__` imports code. Its name ends in "=", as in "cache=".
    """

    def __init__(self, node: ast.stmt, first_line: int) -> None:
        self.node = node
        self.lines = range(first_line, node.end_lineno or node.lineno)  # counted from 0
        self.defines = _defined_names(node)
        methods = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.FunctionDef)]
        can_trim = isinstance(node, ast.ClassDef) and node.name in _CLASSES_TO_TRIM
        self.optional_members = _optional_members(methods) if can_trim else {}
        self.uses = Uses(node, but_not=self.optional_members)
        # An annotation is enough to keep an alias or a TypedDict. A class with methods may be a whole layer.
        self.is_only_a_type = not methods and not isinstance(node, ast.FunctionDef)


class Module:
    """One file of the package. `name` is like "html.parser"."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.path = name.replace(".", "/") + ".py"
        self.lines = read_own_file(self.path).split("\n")
        tree = ast.parse("\n".join(self.lines))
        self.docstring = ast.get_docstring(tree) or ""
        self.statements: list[Statement] = []
        self.definitions: dict[str, list[Statement]] = {}
        self.imported_from: dict[str, str] = {}  # the module of each name that it takes from the package
        self.dependencies: list[str] = []  # the modules that must load before it
        self.imported_for_effect: list[str] = []  # modules imported only for what they register
        # For each name from the standard library: its import line, and whether that is only for type checking.
        self.stdlib_imports: dict[str, tuple[str, bool]] = {}
        for above, node in zip(tree.body, tree.body[1:]):
            is_for_types = isinstance(node, ast.If) and name_of(node.test) == "TYPE_CHECKING"
            if is_for_types or isinstance(node, (ast.Import, ast.ImportFrom)):
                self._read_imports(Uses(node), is_for_types)
            else:
                statement = Statement(node, above.end_lineno or above.lineno)
                self.statements.append(statement)
                for defined in statement.defines:
                    self.definitions.setdefault(defined, []).append(statement)

    def _read_imports(self, uses: Uses, is_for_types: bool) -> None:
        for relative in uses.relative_imports:
            for module_name, name in self.package_imports(relative):
                if name:
                    self.imported_from[name] = module_name
                else:
                    self.imported_for_effect.append(module_name)
                if not is_for_types:
                    self.dependencies.append(module_name)
        for node in uses.imports:
            start = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import"
            for alias in node.names:
                renamed = f" as {alias.asname}" if alias.asname else ""
                name = alias.asname or alias.name.partition(".")[0]
                self.stdlib_imports[name] = f"{start} {alias.name}{renamed}", is_for_types

    def package_imports(self, node: ast.ImportFrom) -> Iterator[tuple[str, str]]:
        """Yield each module and name in a relative import. The name is "" if a whole module is imported."""
        folders = self.name.split(".")[: -node.level]
        for alias in node.names:
            if alias.asname not in (None, alias.name) or alias.name == "*":
                raise ScrapeError(
                    f"cannot bundle: line {node.lineno} of {self.path} imports with * or `as`, "
                    "which means nothing in one file; import each name as it is"
                )
            if node.module:
                yield ".".join([*folders, node.module]), alias.name
            else:
                yield ".".join([*folders, alias.name]), ""

    def has_side_effects(self, statement: Statement) -> bool:
        """Tell whether a statement does more than define a name, as `@IN_BODY.on("p")` does."""
        for decorator in getattr(statement.node, "decorator_list", []):
            if any(name in self.imported_from or name in self.definitions for name in Uses(decorator).names):
                return True
        return not statement.defines


@cache
def module_named(name: str) -> Module:
    return Module(name)


def own_paths() -> Iterator[str]:
    """Yield the path of every file of the package, whether that lies in a folder or in a zipapp."""
    yield "__init__.py"
    for _, name, is_folder in pkgutil.walk_packages(sys.modules[_PACKAGE].__path__, _PACKAGE + "."):
        path = name.removeprefix(_PACKAGE + ".").replace(".", "/")
        yield path + ("/__init__.py" if is_folder else ".py")


def read_own_file(path: str) -> str:
    try:
        data = pkgutil.get_data(_PACKAGE, path) or b""
    except OSError:
        raise ScrapeError(f"cannot bundle: this copy of the package has no {path}") from None
    return data.decode().replace("\r\n", "\n")


def name_of(node: ast.AST) -> str:
    """Return the name that an expression is, or "" if it is anything more."""
    return node.id if isinstance(node, ast.Name) else ""


def annotation_of(node: ast.AST) -> Any:
    """Return the annotation of a variable, a parameter or a function's result, or None."""
    return getattr(node, "annotation", None) or getattr(node, "returns", None)


def _optional_members(methods: list[ast.FunctionDef]) -> dict[ast.stmt, str]:
    """Map the code of each public method, and of each option that imports code, to its name."""
    members: dict[ast.stmt, str] = {}
    for method in methods:
        if not method.name.startswith("_"):
            members[method] = method.name
        elif method.name == "__init__":
            for part in method.body:
                if isinstance(part, ast.If) and isinstance(part.body[0], ast.ImportFrom):
                    [option] = Uses(part.test).names
                    members[part] = option + "="
    return members


def _defined_names(node: ast.stmt) -> list[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    if not isinstance(node, (ast.Assign, ast.AnnAssign)):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    parts = (part for target in targets for part in ast.walk(target))
    return [part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)]
