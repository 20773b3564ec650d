"""The forms that a bundle takes: a .py file or a zipapp, with a script, a command line, or neither."""

from __future__ import annotations

import io
import zipfile

from .. import PUBLIC_MODULES
from .header import header_text
from .modules import own_paths, read_own_file
from .nesting import nested_library
from .one_file import as_comment, banner, library_code
from .parts import GUESSING, PARTS, parts_for
from .reach import ANY_OPTION, Reach
from .script import Script

HOME_OF = {name: home for home, names in PUBLIC_MODULES.items() for name in names.split()}
_ENTRY_POINT = 'if __name__ == "__main__":\n    sys.exit(main())\n'


class Bundle:
    """Some public names and commands, or what a script uses. `command` is how to build it again.

    `commands` is None for no command line at all. Unless it `holds_script`, it is to be kept beside that.
    """

    def __init__(
        self,
        names: list[str],
        commands: list[str] | None,
        script: Script | None,
        command: str,
        holds_script: bool,
    ) -> None:
        self.commands = commands
        self.script = script if holds_script else None
        reach = _reach_of(names, commands, script)
        self.header = header_text(reach, command, self.script)
        self.public = [name for name, home in HOME_OF.items() if (home, name) in reach.names]
        is_part = len(self.public) < len(HOME_OF) or reach.shut_doors or reach.cut_imports
        self.code = library_code(reach, self.public, command if is_part else None, commands)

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
        end = "" if self.commands is None else "\n\n" + _ENTRY_POINT
        return f'"""{quoted}\n"""\n\nfrom __future__ import annotations\n\n{self.code}{end}'


def _reach_of(names: list[str], commands: list[str] | None, script: Script | None) -> Reach:
    # Whoever imports a bundle may call any method. A script and a command name theirs.
    is_for_importing = bool(script.obstacle or script.computes_attributes) if script else bool(names)
    left_out: set[str] = set()
    if script and not is_for_importing:
        added = {part for name in names for part in [name, *parts_for(name, None)]}  # by --only
        left_out = PARTS.keys() - script.parts - added - set(GUESSING if "guessing" in added else ())
    reach = Reach(is_for_importing, left_out)
    reach.keep_name("version", "__version__")
    if script:
        names = list(HOME_OF) if script.obstacle else [*names, *script.names]
        reach.attributes.update(script.attributes, names, [f"{name}=" for name in names])
    for name in names:
        if name in HOME_OF:
            reach.keep_name(HOME_OF[name], name)
    if commands is not None:
        reach.attributes.add(ANY_OPTION)
        reach.keep_name("cli.main", "main")
        for name in commands:
            reach.load(f"cli.commands.{name}")
    reach.follow()
    return reach


def package_zipapp() -> bytes:
    """The whole package as modules, which load only when used, and can make further bundles."""
    files = {f"stdscrape/{path}": read_own_file(path) for path in own_paths()}
    files["__main__.py"] = f"import sys\n\nfrom stdscrape.cli.main import main\n\n{_ENTRY_POINT}"
    return _zipped(files)


def _zipped(files: dict[str, str]) -> bytes:
    """The same bytes on every system and day. It is not compressed, so it runs without zlib."""
    data = io.BytesIO()
    data.write(b"#!/usr/bin/env python3\n")
    with zipfile.ZipFile(data, "a") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o644 << 16  # Unix
            archive.writestr(entry, files[name])
    return data.getvalue()
