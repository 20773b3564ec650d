"""The forms that a bundle takes: a .py file or a zipapp, with a script, a command line, or neither."""

from __future__ import annotations

import ast
import io
import zipfile

from .. import PUBLIC_MODULES
from .header import header_text
from .modules import own_paths, read_own_file
from .one_file import as_comment, banner, library_code
from .reach import ANY_OPTION, Reach
from .script import Script

HOME_OF = {name: home for home, names in PUBLIC_MODULES.items() for name in names.split()}
_ENTRY_POINT = 'if __name__ == "__main__":\n    sys.exit(main())\n'

# A script and the package may use one name for two things, so each needs its own globals.
_BEFORE_LIBRARY = """# The script's names and stdscrape's are kept apart. So this file first runs itself again, as the
# module "stdscrape", as far as the line above the script.
if "_is_library" not in globals():
    import sys
    import types

    sys.modules["stdscrape"] = types.ModuleType("stdscrape")
    vars(sys.modules["stdscrape"])["_is_library"] = True
    try:
        exec(sys._getframe().f_code, vars(sys.modules["stdscrape"]))
    except GeneratorExit:
        pass

"""
_AFTER_LIBRARY = """

if "_is_library" in globals():
    raise GeneratorExit  # stdscrape ends here
for _name in [*globals(), "_name"]:  # and the script starts with none of its names
    if not _name.startswith("__") or _name in ("__all__", "__getattr__", "__version__"):
        del globals()[_name]
"""


class Bundle:
    """Some public names and commands, or what a script uses. `command` is how to build it again.

    `commands` is None for no command line at all.
    """

    def __init__(
        self, names: list[str], commands: list[str] | None, script: Script | None, command: str
    ) -> None:
        self.commands = commands
        self.script = script
        reach = _reach_of(names, commands, script)
        self.header = header_text(reach, command, script)
        public = [name for name, home in HOME_OF.items() if (home, name) in reach.names]
        is_part = len(public) < len(HOME_OF) or reach.shut_doors
        self.code = library_code(reach, public, command if is_part else None, commands)

    def one_file(self) -> str:
        if self.script is None:
            return self._library()
        features, script = self.script.text_to_follow_other_code()
        parts = [
            "#!/usr/bin/env python3\n" if script.startswith("#!") else "",
            as_comment(self.header),
            f"\nfrom __future__ import {', '.join(sorted({'annotations', *features}))}\n\n",
            _BEFORE_LIBRARY + self.code + _AFTER_LIBRARY,
            f"globals()['__doc__'] = {ast.get_docstring(self.script.tree, clean=False)!a}\n\n\n",
            banner("The script") + "\n" + script,
        ]
        return "".join(parts)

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
    is_for_importing = bool(script.obstacle) if script else bool(names)
    reach = Reach(opens_all_doors=is_for_importing)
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
