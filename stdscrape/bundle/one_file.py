"""Join the code that was reached into one module.

It is the kept statements of each module, comments and all, with the relative imports taken out.
That works because no two modules give one name different meanings, which is checked here.
"""

from __future__ import annotations

import ast
import builtins
import textwrap
from symtable import symtable

from ..errors import ScrapeError
from .modules import Module, Statement, Uses, module_named
from .reach import Reachable

_LEFT_OUT = """
def _left_out(name: str) -> NoReturn:
    command = {command!r}
    raise AttributeError(f"{{name}} is not in this bundle; to rebuild with it, add --only {{name}} to: {{command}}")


def _missing_method(name: str) -> Any:
    return property(lambda instance: _left_out(name))  # for a method that nothing names


if not TYPE_CHECKING:
    __getattr__ = _left_out
"""


def as_comment(text: str) -> str:
    return "".join(f"# {line}".rstrip() + "\n" for line in text.split("\n"))


def banner(title: str) -> str:
    return f"# {'=' * 60} {title}\n"


def library_code(
    reachable: Reachable, public: list[str], command: str | None, commands: list[str] | None
) -> str:
    """Return the library's code, without the header. `command` rebuilds it, and is None if nothing was left
    out. `commands` are those that its command line offers."""
    exported = textwrap.fill(f"__all__ = {public}", 110, subsequent_indent="    ")
    start = f"{_imports(reachable)}\n{exported}\n"
    if command:
        start += "\n" + _LEFT_OUT.format(command=command)
    sections = [start]
    for module in reachable.modules():
        kept = [statement for statement in module.statements if statement in reachable.kept[module]]
        body = "\n".join(_statement_text(module, statement, reachable, commands) for statement in kept)
        sections.append(banner(module.path) + as_comment(module.docstring) + "\n" + body.strip("\n") + "\n")
    code = "\n\n".join(sections)
    try:
        symtable(code, "the bundle", "exec")  # it checks the syntax in a third of the time of ast.parse
    except SyntaxError as error:
        raise ScrapeError(f"cannot bundle: the result would not be Python ({error}): {error.text}") from None
    return code


def _imports(reachable: Reachable) -> str:
    """Write the imports that the kept code needs, and stand-ins for the types that it only mentions."""
    meanings = {name: f"from typing import {name}" for name in ("Any", "NoReturn", "TYPE_CHECKING")}
    at_run_time = set(meanings.values())
    for module_name, name in sorted(reachable.names):
        _define(meanings, name, f"defined in {module_named(module_name).path}")
    defined = set(meanings)
    for_types: set[str] = set()
    for module, uses in reachable.uses:
        for name in uses.names | uses.type_names:
            if name in module.stdlib_imports:
                line, is_for_types = module.stdlib_imports[name]
                _define(meanings, name, line)
                (for_types if is_for_types else at_run_time).add(line)
            elif name not in defined and (name in module.imported_from or name in module.definitions):
                for_types.add(f"{name} = Any")
    if shadowed := [name for name in meanings if hasattr(builtins, name)]:
        raise ScrapeError(f"cannot bundle: in one file, {shadowed[0]} would hide Python's own; rename it")
    text = _merged(at_run_time)
    if for_types - at_run_time:
        text += "\nif TYPE_CHECKING:\n" + textwrap.indent(_merged(for_types - at_run_time), "    ")
    return text


def _define(meanings: dict[str, str], name: str, meaning: str) -> None:
    """Record what a name means, and refuse a second meaning."""
    is_package = meaning.startswith("import ") and meanings.get(name, "import ").startswith("import ")
    if meanings.setdefault(name, meaning) != meaning and not is_package:  # os and os.path are one name
        raise ScrapeError(f"cannot bundle: {name} is both {meanings[name]} and {meaning}; rename one")


def _merged(lines: set[str]) -> str:
    """Write the plain imports, then one line for each module that names are taken from, then the rest."""
    names: dict[str, list[str]] = {}
    for line in sorted(lines):
        if line.startswith("from "):
            start, _, name = line.partition(" import ")
            names.setdefault(start, []).append(name)
    merged = sorted(line for line in lines if line.startswith("import "))
    merged += [f"{start} import {', '.join(names[start])}" for start in names]
    merged += sorted(line for line in lines if " = " in line)
    return "".join(line + "\n" for line in merged)


def _statement_text(
    module: Module, statement: Statement, reachable: Reachable, commands: list[str] | None
) -> str:
    """Return a statement's source, without its relative imports, and with an error for what was left out."""
    text: dict[int, str | None] = {index: module.lines[index] for index in statement.lines}

    def replace(lines: range, new: str | None) -> None:
        text.update(dict.fromkeys(lines))
        text[lines.start] = new

    if statement.defines == ["COMMAND_NAMES"]:
        replace(_lines_of(statement.node), f"COMMAND_NAMES = {commands!r}")
    uses = Uses(statement.node) if statement.optional_members else statement.uses  # optional members too
    for node in uses.relative_imports:  # each goes with the blank line that follows it
        lines = _lines_of(node)
        stand_ins = None
        if part := reachable.cut_imports.get(node):
            indent = " " * node.col_offset
            stand_ins = "\n".join(f'{indent}{alias.name}: Any = _left_out("{part}")' for alias in node.names)
        stop = lines.stop if module.lines[lines.stop] else lines.stop + 1
        replace(range(lines.start, stop), stand_ins)
    for member, name in statement.optional_members.items():
        if member in reachable.unused_members:
            lines = _lines_of(member)
            if isinstance(member, ast.If):
                replace(lines[1:], f'            _left_out("{name[:-1]}")')
            else:  # it needs no blank line above it
                start = lines.start if module.lines[lines.start - 1] else lines.start - 1
                replace(range(start, lines.stop), f'    {name} = _missing_method("{name}")')
    return "\n".join(line for line in text.values() if line is not None)


def _lines_of(node: ast.stmt) -> range:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
    return range(first - 1, node.end_lineno or node.lineno)
