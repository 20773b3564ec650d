"""The forms that a bundle takes: a .py file or a zipapp, with a script, a command line, or neither."""

from __future__ import annotations

import io
import zipfile

from .. import MODULE_OF
from .header import header_text
from .modules import own_paths, read_own_file
from .nesting import nested_library
from .one_file import as_comment, banner, library_code
from .parts import GUESSING, PARTS, parts_for
from .reach import ANY_OPTION, Reachable
from .script import Script

_ENTRY_POINT = 'if __name__ == "__main__":\n    sys.exit(main())\n'
# `python -m stdscrape bundle ...` in the library's folder runs the library. That must not pass for a rebuild.
_NO_ENTRY_POINT = """if __name__ == "__main__":
    raise SystemExit("This stdscrape is only a library. Run commands in the folder that has stdscrape/ in it.")
"""


class Bundle:
    """The code for some public names and commands, or for what a script uses.

    `commands` is None for no command line at all. `command` is how to build the bundle again.
    The bundle holds the script too, unless it is a library to keep beside the script.
    """

    def __init__(
        self, names: list[str], commands: list[str] | None, script: Script | None, command: str
    ) -> None:
        self.commands = commands
        self.script = None if script and script.is_library else script
        reachable = _find_reachable(names, commands, script)
        self.header = header_text(reachable, command, self.script)
        self.public = [
            name for name, module_name in MODULE_OF.items() if (module_name, name) in reachable.names
        ]
        is_part = len(self.public) < len(MODULE_OF) or reachable.unused_members or reachable.cut_imports
        self.code = library_code(reachable, self.public, command if is_part else None, commands)

    def one_file(self) -> str:
        if self.script is None:
            return self._library()
        start, rest = self.script.split_at_first_statement()
        library = nested_library(self.code, self.public, self.script.bound_names)
        shebang = "#!/usr/bin/env python3\n" if self.script.text.startswith("#!") else ""
        return f"{shebang}{as_comment(self.header)}\n{start}\n\n{library}\n\n{banner('The script')}\n{rest}"

    def zipapp(self) -> bytes:
        if self.script:  # it is text now, whatever encoding its first lines name
            start = "# coding: utf-8\n" + self.script.text
        elif self.commands is None:
            start = 'raise SystemExit("This is a library: put it on sys.path, and import stdscrape.")\n'
        else:
            start = f"import sys\n\nfrom stdscrape import main\n\n{_ENTRY_POINT}"
        return _zipped({"__main__.py": start, "stdscrape.py": self._library()})

    def _library(self) -> str:
        quoted = self.header.replace("\\", "\\\\").replace('"', '\\"')
        end = _NO_ENTRY_POINT if self.commands is None else _ENTRY_POINT
        return f'"""{quoted}\n"""\n\nfrom __future__ import annotations\n\n{self.code}\n\n{end}'


def _find_reachable(names: list[str], commands: list[str] | None, script: Script | None) -> Reachable:
    # Whoever imports a bundle may call any method. A script or a command names the ones that it calls.
    is_for_importing = bool(script.why_unknown or script.computes_attributes) if script else bool(names)
    left_out: set[str] = set()
    if script and not is_for_importing:
        added = {part for name in names for part in [name, *parts_for(name)]}  # by --only
        if "guessing" in added:
            added.update(GUESSING)
        left_out = PARTS.keys() - script.parts - added
    reachable = Reachable(is_for_importing, left_out)
    reachable.keep_name("version", "__version__")
    if script:
        names = list(MODULE_OF) if script.why_unknown else [*names, *script.names]
        reachable.attributes.update(script.attributes, names, [f"{name}=" for name in names])
    for name in names:
        if name in MODULE_OF:
            reachable.keep_name(MODULE_OF[name], name)
    if commands is not None:
        reachable.attributes.add(ANY_OPTION)
        reachable.keep_name("cli.main", "main")
        for name in commands:
            reachable.load(f"cli.commands.{name}")
    reachable.follow()
    return reachable


def package_zipapp() -> bytes:
    """Zip the whole package as modules, which load only when used, and can make further bundles."""
    files = {f"stdscrape/{path}": read_own_file(path) for path in own_paths()}
    files["__main__.py"] = f"import sys\n\nfrom stdscrape.cli.main import main\n\n{_ENTRY_POINT}"
    return _zipped(files)


def _zipped(files: dict[str, str]) -> bytes:
    """Make a zipapp with the same bytes on every system and day. It is uncompressed, so it needs no zlib."""
    data = io.BytesIO()
    data.write(b"#!/usr/bin/env python3\n")
    with zipfile.ZipFile(data, "a") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o644 << 16  # Unix
            archive.writestr(entry, files[name])
    return data.getvalue()
