"""The `bundle` command: stdscrape as one file."""

from __future__ import annotations

import os
import shlex

from ... import MODULE_OF, PUBLIC_MODULES
from ...bundle.editions import Bundle, package_zipapp
from ...bundle.modules import module_named
from ...bundle.parts import PARTS
from ...bundle.script import Script
from ..command import COMMAND_NAMES, Args, UsageError, command, option, protect_inputs
from ..output import emit_bytes
from ..terminal import note

_WITH_ANY_COMMAND = ["get", "post", "Session", "save"]  # a command can fetch and save


@command(
    "bundle [SCRIPT...]",
    option("-o --output FILE", "a .py file, or a .pyz zipapp (default: print the .py)"),
    option(
        "--only NAMES", "keep just what these need, or add them to a script's", action="append", default=[]
    ),
    option("--library", "write only the library, to keep beside SCRIPT; it has no command line"),
)
def run_bundle(args: Args) -> int:
    """Write stdscrape as one file, or a script with just the parts that it uses.

    example:
        stdscrape bundle job.py --library -o stdscrape.py
        stdscrape bundle job.py -o job-alone.py
        stdscrape bundle --only parse,tables --library -o stdscrape.py
    """
    if len(args.words) > 1:
        raise UsageError("give one SCRIPT; for several, add what the others use with --only")
    protect_inputs(args, args.words)
    only = sorted(set(",".join(args.only).replace(",", " ").split()))
    is_zipapp = (args.output or "").endswith(".pyz")
    script = Script(args.words[0], args.library) if args.words else None
    if script and script.why_unknown:
        note(f"cannot tell what {script.path} uses, as {script.why_unknown}; so all of stdscrape is included")
    if script and script.loads_pickles:
        note("a bundle cannot load pickles that the package wrote; to load those, copy the stdscrape folder")

    if is_zipapp and not (only or script or args.library):
        data = package_zipapp()
    else:
        names, commands = _choose_parts(only, script, has_commands=not (script or args.library))
        bundle = Bundle(names, commands, script, _rebuild_command(args, only, is_zipapp))
        data = bundle.zipapp() if is_zipapp else bundle.one_file().encode()
    emit_bytes(args.output, [data])
    if args.output:
        if is_zipapp:
            os.chmod(args.output, os.stat(args.output).st_mode | 0o111)
        size = data.count(b"\n")
        remark = f", {size:,} lines" if script or args.library else f"; try: python {args.output} --help"
        note(f"wrote {args.output}{remark}")
    return 0


def _rebuild_command(args: Args, only: list[str], is_zipapp: bool) -> str:
    """Write the command, with no folder or output name in it, so that two builds are the same."""
    words = ["python", "-m", "stdscrape", "bundle", *map(os.path.basename, args.words)]
    words += ["--only", ",".join(only)] if only else []
    words += ["--library"] if args.library else []
    name = "FILE" if args.words and not args.library else "stdscrape"
    text = shlex.join([*words, "-o", name + (".pyz" if is_zipapp else ".py")])
    return " ".join(text.splitlines())


def _choose_parts(
    only: list[str], script: Script | None, has_commands: bool
) -> tuple[list[str], list[str] | None]:
    """Return the public names and the commands to keep. `only` has layers, names, methods, parts or commands."""
    names: list[str] = []
    commands: set[str] = set()
    for word in only:
        public = [
            name for name, module_name in MODULE_OF.items() if word == name or word in module_name.split(".")
        ]
        # The layers "feeds" and "metadata" also bring the commands "feed" and "meta".
        named = {word, word.removesuffix("s"), word.removesuffix("data")}.intersection(COMMAND_NAMES)
        if not (public or (named and has_commands) or word in PARTS or _is_optional_member(word)):
            kinds = "commands, public names" if has_commands else "public names"
            raise UsageError(f"--only knows no {word!r}; name {kinds}, or feeds, net or export")
        names += public or ([] if named and has_commands else [word])
        commands |= named
    if only:
        names += PUBLIC_MODULES["errors"].split()
    elif not script:
        names, commands = list(MODULE_OF), set(COMMAND_NAMES)
    if not has_commands:
        return names, None
    if commands:
        names += _WITH_ANY_COMMAND
    # `bundle` itself needs the whole package, as modules.
    return names, [name for name in COMMAND_NAMES if name in commands and name != "bundle"]


def _is_optional_member(word: str) -> bool:
    """Tell whether a word names a method or an option that a bundle may leave out."""
    statements = (
        statement for module_name in PUBLIC_MODULES for statement in module_named(module_name).statements
    )
    return any(
        name.rstrip("=") == word for statement in statements for name in statement.optional_members.values()
    )
