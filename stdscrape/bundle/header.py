"""Write a bundle's header: what a reviewer wants to know before reading the code."""

from __future__ import annotations

import ast
import textwrap
from collections.abc import Iterable

from ..encoding.digest import text_digest
from ..version import __version__
from .modules import Uses, own_paths, read_own_file
from .reach import Reachable
from .script import Script

# What code can touch, by the modules, functions and attributes that it mentions.
_NAMES_THAT_TOUCH = {
    "network": "socket ssl urlopen HTTPConnection HTTPSConnection smtplib ftplib",
    "files": "open os.open os.remove os.replace os.makedirs os.listdir tempfile shutil glob read_bytes read_text",
    "SQLite": "sqlite3",
    "environment variables": "os.environ os.getenv environ getproxies getproxies_environment",
    "processes": "subprocess multiprocessing ProcessPoolExecutor os.popen os.system os.fork",
}


def header_text(reachable: Reachable, command: str, script: Script | None) -> str:
    ours = _touches(uses for _, uses in reachable.uses)
    paragraphs = [
        f"stdscrape {__version__}: a web scraper in Python's standard library alone, as one file.",
        f"The SHA-256 of the package's source: {_source_hash()}",
        f"Rebuild it, in a folder that has that stdscrape/ in it, with: {command}",
        f"Its code can touch: {ours or 'nothing outside the process'}.",
    ]
    if script:
        things = _touches([script.uses]) or "nothing more"
        paragraphs.append(f"The script comes last. By its own names, it can touch: {things}.")
    paths = ", ".join(sorted(module.path for module in reachable.modules()))
    paragraphs.append(textwrap.fill(f"It holds what is needed of: {paths}.", 110, break_on_hyphens=False))
    return "\n\n".join(paragraphs)


def _source_hash() -> str:
    """Hash each file's path and text, with Unix line endings, in the order of the paths."""
    texts = (f"{path}\0{read_own_file(path)}\0" for path in sorted(own_paths()))
    return text_digest("".join(texts))


def _touches(all_uses: Iterable[Uses]) -> str:
    mentioned: set[str] = set()
    for uses in all_uses:
        mentioned |= uses.names | (uses.attributes - {"open", "socket"})  # many objects have their own
        for node in uses.imports:
            mentioned.update(alias.name for alias in node.names)
            if isinstance(node, ast.ImportFrom):
                mentioned.add(node.module or "")
    return ", ".join(
        thing for thing, names in _NAMES_THAT_TOUCH.items() if mentioned.intersection(names.split())
    )
