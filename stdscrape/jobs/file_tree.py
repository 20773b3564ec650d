"""A folder whose subfolders and files are named after the paths of URLs.

Two URLs can want one name: /a and /a/b, or /Readme and /README on Windows. The later one gets a
number. `.stdscrape-mirror` has a line of JSON for each file that we wrote, so that it keeps its
name from run to run, and no other file is ever replaced.
"""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..files import FilePath, writing
from ..net.folder import folded_name, safe_name, split_extension, unescaped_name
from ..net.received import url_digest
from ..runs.scope import url_key
from ..url.resolve import split_url


class SavedFile(NamedTuple):
    """A file that we wrote. `name` is its path in the folder, with "/", and the rest came from the server."""

    name: str
    size: int = 0
    etag: str = ""
    modified: str = ""


class FileTree:
    """Names a mirror's files. The first URL's host has the folder itself; other hosts get subfolders."""

    def __init__(self, path: FilePath, start: str, kind: str) -> None:
        self.kind = kind  # so that a page and its Markdown are two files
        self.path, self.host = Path(path), split_url(start).authority.removeprefix("www.")
        self.index = self.path / ".stdscrape-mirror"
        self.files: dict[str, SavedFile] = {}  # by `key`
        self.listings: dict[Path, dict[str, str]] = {}  # the names in each folder, by their folded form
        self.numbers: Counter[Path] = Counter()  # how many files have had to give way to each name
        with writing(path):
            self.path.mkdir(parents=True, exist_ok=True)
            lines = self.index.read_bytes().splitlines() if self.index.exists() else []
        self.real_path = self.path.resolve()
        for line in lines:
            with suppress(ValueError, TypeError):  # a kill may have cut the line short
                key, *entry = json.loads(line)
                self.files[key] = SavedFile(*entry)
        self.files = {key: file for key, file in self.files.items() if self._is_inside(file.name)}
        for file in self.files.values():  # a file that was deleted gets its own name back
            place = self.path / file.name
            self._listing(place.parent)[folded_name(place.name)] = place.name

    def _is_inside(self, name: str) -> bool:
        """Tell whether a name is a plain path in the folder, with no symbolic link on the way."""
        is_plain = not re.search(r"(?:^|/)(?:[./]|$)|[\\:\0]", name)
        return is_plain and Path(os.path.realpath(self.path / name)) == self.real_path / name

    def key(self, url: str) -> str:
        """Return a URL's key in the index. It is the same for http and https, and with www or without."""
        parts = split_url(url_key(url))
        host = parts.authority.removeprefix("www.")
        host = parts.host.removeprefix("www.") if host == self.host else host + ".other"
        path = re.sub("%(2[146-9A-C]|3[AD]|40|5[BD])", lambda escape: chr(int(escape[1], 16)), parts.path)
        return url_digest(f"http://{host}{path}{parts.query}")[:32] + self.kind

    def find(self, url: str) -> SavedFile | None:
        """Return the file that was saved for this URL, if it is still there."""
        file = self.files.get(self.key(url))
        return file if file and (self.path / file.name).is_file() else None

    def name_for(self, url: str, wanted: str) -> str:
        """Return the URL's path, and make its subfolders. A new file is named `wanted` if that is free."""
        with writing(self.path):
            if file := self.files.get(self.key(url)):
                (self.path / file.name).parent.mkdir(parents=True, exist_ok=True)
                return file.name
            parts, folder = split_url(url_key(url)), self.path
            host = parts.authority.removeprefix("www.")
            for segment in filter(None, ["" if host == self.host else host, *parts.path.split("/")[:-1]]):
                folder = self._subfolder(folder, safe_name(unescaped_name(segment)) or "_")
        return self._free_place(folder, safe_name(wanted) or "_").relative_to(self.path).as_posix()

    def note(self, url: str, file: SavedFile) -> None:
        """Add a file to the index. Do this before writing it, so that a kill leaves no unknown file."""
        key = self.key(url)
        if self.files.get(key) != file:
            self.files[key] = file
            with writing(self.index), open(self.index, "a", encoding="ascii") as index:
                index.write("\n" + json.dumps([key, *file]))

    def _listing(self, folder: Path) -> dict[str, str]:
        if folder not in self.listings:
            names = os.listdir(folder) if folder.is_dir() else []
            self.listings[folder] = {folded_name(name): name for name in names}
        return self.listings[folder]

    def _subfolder(self, folder: Path, wanted: str) -> Path:
        """Return the first of a, a-2, a-3 and so on that is a real folder, or can be made one."""
        listing, name, number = self._listing(folder), wanted, 1
        while present := listing.get(folded_name(name)):
            if (folder / present).is_dir() and not (folder / present).is_symlink():
                return folder / present
            number += 1
            name = f"{wanted}-{number}"
        listing[folded_name(name)] = name
        (folder / name).mkdir(exist_ok=True)
        return folder / name

    def _free_place(self, folder: Path, wanted: str) -> Path:
        """Return the first free name among a.pdf, a-2.pdf, a-3.pdf and so on."""
        listing, name, (stem, extension) = self._listing(folder), wanted, split_extension(wanted)
        while folded_name(name) in listing:
            self.numbers[folder / wanted] += 1
            name = f"{stem}-{self.numbers[folder / wanted] + 1}{extension}"
        listing[folded_name(name)] = name
        return folder / name
