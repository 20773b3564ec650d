"""Read the package's own source, cut into its top-level statements."""

from __future__ import annotations

import ast
import pkgutil
import re
import sys
from collections.abc import Collection, Iterator
from functools import cache

from ..errors import ScrapeError

_PACKAGE = __name__.rsplit(".", 2)[0]  # whatever name the folder was copied under
# Other classes' methods may be called by the standard library, which we do not read.
_CLASSES_WITH_DOORS = ("Node", "Document", "Element", "Session", "Response", "Table")


class Uses:
    """What a piece of code mentions. A name in `type_names` is only in annotations, which never run."""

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
            elif isinstance(node, ast.Attribute):
                owner = getattr(node.value, "id", "")  # str.find and os.remove are not our methods
                self.attributes.add(f"{owner}.{node.attr}" if owner in ("str", "os") else node.attr)
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("getattr", "hasattr"):
                self.attributes.update(
                    str(part.value) for part in node.args if isinstance(part, ast.Constant)
                )
            elif isinstance(node, ast.ImportFrom) and node.level:
                self.relative_imports.append(node)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                self.imports.append(node)
            elif isinstance(node, ast.Subscript):  # Callable[["Element"], str] names a type in quotes
                quoted = [part.value for part in ast.walk(node.slice) if isinstance(part, ast.Constant)]
                self.type_names.update(re.findall(r"[A-Z]\w+", " ".join(map(str, quoted))))
            if not isinstance(node, (ast.Name, ast.Constant)):  # most nodes are these, with nothing inside
                annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
                children = (child for child in ast.iter_child_nodes(node) if child not in but_not)
                pending += [(child, is_type or child is annotation) for child in children]


class Statement:
    """A top-level statement. Its lines begin with the comments and blank lines above it.

    A public method of a node or a session is a door: `Node.xpath` leads to a whole layer. A bundle
    has a door only if something names it. An option that loads code, such as `cache=`, is one too.
    """

    def __init__(self, node: ast.stmt, first_line: int) -> None:
        self.node = node
        self.lines = range(first_line, node.end_lineno or node.lineno)  # counted from 0
        self.defines = _defined_names(node)
        has_doors = isinstance(node, ast.ClassDef) and node.name in _CLASSES_WITH_DOORS
        methods = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.FunctionDef)]
        self.doors = dict(_doors(methods)) if has_doors else {}
        self.uses = Uses(node, but_not=self.doors)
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
        self.homes: dict[str, str] = {}  # for each name that it takes from the package, the module
        self.needs: list[str] = []  # the modules that must load before it
        self.loads: list[str] = []  # those that it imports only for what they register
        self.outside: dict[str, tuple[str, bool]] = {}  # by name: its import, and if that is only for types
        for above, node in zip(tree.body, tree.body[1:]):
            is_for_types = isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"
            if is_for_types or isinstance(node, (ast.Import, ast.ImportFrom)):
                self._read_imports(Uses(node), is_for_types)
            else:
                statement = Statement(node, above.end_lineno or above.lineno)
                self.statements.append(statement)
                for defined in statement.defines:
                    self.definitions.setdefault(defined, []).append(statement)

    def _read_imports(self, uses: Uses, is_for_types: bool) -> None:
        for relative in uses.relative_imports:
            for home, name in self.package_imports(relative):
                if name:
                    self.homes[name] = home
                else:
                    self.loads.append(home)
                if not is_for_types:
                    self.needs.append(home)
        for node in uses.imports:
            start = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else "import"
            for alias in node.names:
                renamed = f" as {alias.asname}" if alias.asname else ""
                name = alias.asname or alias.name.partition(".")[0]
                self.outside[name] = f"{start} {alias.name}{renamed}", is_for_types

    def package_imports(self, node: ast.ImportFrom) -> Iterator[tuple[str, str]]:
        """Each module and name in a relative import. The name is "" where it is of a whole module."""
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

    def acts_on_loading(self, statement: Statement) -> bool:
        """Whether a statement does more than define a name, as `@IN_BODY.on("p")` does."""
        decorators = getattr(statement.node, "decorator_list", [])
        ours = (
            name in self.homes or name in self.definitions for node in decorators for name in Uses(node).names
        )
        return not statement.defines or any(ours)


@cache
def module_named(name: str) -> Module:
    return Module(name)


def own_paths() -> Iterator[str]:
    """Every file of the package, whether that lies in a folder or in a zipapp."""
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


def _doors(methods: list[ast.FunctionDef]) -> Iterator[tuple[ast.stmt, str]]:
    """The code of each door, and its name."""
    for method in methods:
        if method.name[0] != "_":
            yield method, method.name
        for part in method.body if method.name == "__init__" else ():
            if isinstance(part, ast.If) and isinstance(part.body[0], ast.ImportFrom):
                [option] = Uses(part.test).names
                yield part, option + "="


def _defined_names(node: ast.stmt) -> list[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return [node.name]
    if not isinstance(node, (ast.Assign, ast.AnnAssign)):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    parts = (part for target in targets for part in ast.walk(target))
    return [part.id for part in parts if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)]
