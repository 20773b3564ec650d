"""Find all the code that is reachable from some names.

It follows names, and never asks which branch will run. So whatever data can call for, such as XML
or gzip, is reached; and a method is reached if an attribute of its name is mentioned anywhere.
"""

from __future__ import annotations

import ast
from collections.abc import Collection

from ..errors import ScrapeError
from .modules import Module, Statement, Uses, module_named
from .parts import part_of

ANY_OPTION = "**"  # among the attributes, it stands for every keyword
# From the bottom up, as in docs/architecture.md. Those on one line may import each other.
LAYERS = [
    "borrowed errors limits files version __init__",
    "encoding url values",
    "source",
    "tree",
    "query",
    "html xml",
    "extract feeds",
    "net export",
    "guess",
    "runs",
    "crawl paging",
    "jobs",
    "explain bundle",
    "cli __main__",
]
_HEIGHT = {name: height for height, names in enumerate(LAYERS) for name in names.split()}


class Reachable:
    """The code that is kept. Name the roots with `keep_name`, `load` and `attributes`, and then call
    `follow`."""

    def __init__(self, keeps_all_members: bool, parts_left_out: Collection[str]) -> None:
        self.keeps_all_members, self.parts_left_out = keeps_all_members, parts_left_out
        self.cut_imports: dict[ast.ImportFrom, str] = {}  # those of a part that is left out, with its name
        self.kept: dict[Module, set[Statement]] = {}
        self.names: set[tuple[str, str]] = set()  # each module's name, with a name that is kept of it
        self.unused_members: dict[ast.stmt, tuple[Module, str]] = {}  # with each one's module and name
        self.uses: list[tuple[Module, Uses]] = []  # of all the kept code
        self.attributes: set[str] = set()

    def follow(self) -> None:
        """Keep all that the kept code uses, until nothing more is added."""
        for module, uses in self.uses:  # the list grows as more is kept
            self._follow_uses(module, uses)
            for member, (owner, name) in list(self.unused_members.items()):
                if self._is_named(name):
                    del self.unused_members[member]
                    self.uses.append((owner, Uses(member)))

    def modules(self) -> list[Module]:
        """Return the modules with kept code, each after its dependencies.

        They are otherwise sorted by layer and name, so that a small change gives a small diff.
        """
        waiting = sorted(
            self.kept, key=lambda module: (_HEIGHT.get(module.name.partition(".")[0], 0), module.name)
        )
        ordered = []
        while waiting:
            names = {module.name for module in waiting}
            ordered.append(next(module for module in waiting if names.isdisjoint(module.dependencies)))
            waiting.remove(ordered[-1])
        return [module for module in ordered if self.kept[module]]

    def _is_named(self, member: str) -> bool:
        is_any_option = member.endswith("=") and ANY_OPTION in self.attributes
        return self.keeps_all_members or is_any_option or member in self.attributes

    def _follow_uses(self, module: Module, uses: Uses) -> None:
        self.attributes |= uses.attributes
        names = set(uses.names)
        for node in uses.relative_imports:
            for module_name, name in module.package_imports(node):
                part = part_of(module_name)
                if part and part in self.parts_left_out and part != part_of(module.name):
                    self.cut_imports[node] = part
                    names.discard(name)
                else:
                    self.keep_name(module_name, name)
        for name in names:
            if name in module.definitions or name in module.imported_from:
                self.keep_name(module.name, name)
        for name in uses.type_names:
            module_name = module.imported_from.get(name, module.name)
            if module_name == module.name or module_name in module.dependencies:
                statements = module_named(module_name).definitions.get(name, [])
                if any(statement.is_only_a_type for statement in statements):
                    self.keep_name(module_name, name)

    def keep_name(self, module_name: str, name: str) -> None:
        module = module_named(module_name)
        if name in module.imported_from:
            self.keep_name(module.imported_from[name], name)
        elif name in module.definitions:
            self.load(module_name)
            for statement in module.definitions[name]:
                self._keep(module, statement)
        else:
            raise ScrapeError(
                f"cannot bundle: {name or 'a module'} is imported from {module.path}, which does not define it"
            )

    def load(self, module_name: str) -> None:
        """Keep what a module does as it is imported."""
        module = module_named(module_name)
        if module not in self.kept:
            self.kept[module] = set()
            for name in module.imported_for_effect:
                self.load(name)
            for statement in module.statements:
                # Hints for the names of other libraries help whoever writes a script, not a finished one.
                is_hints = any(name.startswith("_BORROWED") for name in statement.defines)
                if module.has_side_effects(statement) or (is_hints and self.keeps_all_members):
                    self._keep(module, statement)

    def _keep(self, module: Module, statement: Statement) -> None:
        if statement not in self.kept[module]:
            self.kept[module].add(statement)
            self.names.update((module.name, name) for name in statement.defines)
            self.uses.append((module, statement.uses))
            for member, name in statement.optional_members.items():
                self.unused_members[member] = module, name
