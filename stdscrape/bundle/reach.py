"""Find all the code that some names can lead to.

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


class Reach:
    """Give it a start with `keep_name`, `load` and `attributes`. After `follow`, it holds all that they need."""

    def __init__(self, opens_all_doors: bool, parts_left_out: Collection[str]) -> None:
        self.opens_all_doors, self.parts_left_out = opens_all_doors, parts_left_out
        self.cut_imports: dict[ast.ImportFrom, str] = {}  # those of a part that is left out, with its name
        self.kept: dict[Module, set[Statement]] = {}
        self.names: set[tuple[str, str]] = set()  # each module's name, with a name that is kept of it
        self.shut_doors: dict[ast.stmt, tuple[Module, str]] = {}  # with each one's name
        self.uses: list[tuple[Module, Uses]] = []  # of all the kept code
        self.attributes: set[str] = set()

    def follow(self) -> None:
        for module, uses in self.uses:  # the list grows as more is kept
            self._follow_uses(module, uses)
            for door, (owner, name) in list(self.shut_doors.items()):
                if self._is_named(name):
                    del self.shut_doors[door]
                    self.uses.append((owner, Uses(door)))

    def modules(self) -> list[Module]:
        """Those with kept code, by layer and then by name, so that a small change moves few of them.
        Each must still come after the ones that it imports as it loads."""
        waiting = sorted(
            self.kept, key=lambda module: (_HEIGHT.get(module.name.partition(".")[0], 0), module.name)
        )
        ordered = []
        while waiting:
            names = {module.name for module in waiting}
            ordered.append(next(module for module in waiting if names.isdisjoint(module.needs)))
            waiting.remove(ordered[-1])
        return [module for module in ordered if self.kept[module]]

    def _is_named(self, door: str) -> bool:
        is_any_option = door.endswith("=") and ANY_OPTION in self.attributes
        return self.opens_all_doors or is_any_option or door in self.attributes

    def _follow_uses(self, module: Module, uses: Uses) -> None:
        self.attributes |= uses.attributes
        names = set(uses.names)
        for node in uses.relative_imports:
            for home, name in module.package_imports(node):
                part = part_of(home)
                if part and part in self.parts_left_out and part != part_of(module.name):
                    self.cut_imports[node] = part
                    names.discard(name)
                else:
                    self.keep_name(home, name)
        for name in names:
            if name in module.definitions or name in module.homes:
                self.keep_name(module.name, name)
        for name in uses.type_names:
            home = module.homes.get(name, module.name)
            if home == module.name or home in module.needs:
                if any(
                    statement.is_only_a_type for statement in module_named(home).definitions.get(name, ())
                ):
                    self.keep_name(home, name)

    def keep_name(self, home: str, name: str) -> None:
        module = module_named(home)
        if name in module.homes:
            self.keep_name(module.homes[name], name)
        elif name in module.definitions:
            self.load(home)
            for statement in module.definitions[name]:
                self._keep(module, statement)
        else:
            raise ScrapeError(
                f"cannot bundle: {name or 'a module'} is imported from {module.path}, which does not define it"
            )

    def load(self, home: str) -> None:
        """Keep what a module does as it is imported."""
        module = module_named(home)
        if module not in self.kept:
            self.kept[module] = set()
            for name in module.loads:
                self.load(name)
            for statement in module.statements:
                # Hints for the names of other libraries help whoever writes a script, not a finished one.
                is_hints = any(name.startswith("_BORROWED") for name in statement.defines)
                if module.acts_on_loading(statement) or (is_hints and self.opens_all_doors):
                    self._keep(module, statement)

    def _keep(self, module: Module, statement: Statement) -> None:
        if statement not in self.kept[module]:
            self.kept[module].add(statement)
            self.names.update((module.name, name) for name in statement.defines)
            self.uses.append((module, statement.uses))
            self.shut_doors.update({door: (module, name) for door, name in statement.doors.items()})
