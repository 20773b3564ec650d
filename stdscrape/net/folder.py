"""Download files into a folder, each under its own name, and each only once.

A file comes in under a hidden name made from its URL, so that it can be resumed before its real
name is known. `.stdscrape-downloads` then gets a line: a digest of the URL, and the name.
"""

from __future__ import annotations

import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

from ..encoding.labels import encoding_for
from ..errors import FetchError
from ..extract.login import is_login_page
from ..files import FilePath, locked, writing
from ..html.parser import parse
from ..url.masking import mask_url
from ..url.resolve import split_url
from .download import Download, Progress
from .file_types import HTML_EXTENSION, extension_of, is_web_page, refuse_wrong_content, with_extension
from .received import url_digest
from .request import Call
from .response import Response

_PARAMETER = re.compile(r'(?<![\w*-])([\w*-]+)\s*=\s*(?:"((?:\\.|[^"\\])*)"|([^;]*))')
_WINDOWS_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³]) *(?:\.|$)")
_LONGEST_NAME = 150  # bytes; this leaves room for a number, and for a folder in Windows' 260


class NamedDownload(Download):
    """A download that learns its name from the reply."""

    def name_for(self, response: Response) -> str:
        return file_name(response)

    def check(self, response: Response, start: bytes) -> None:
        asked = split_url(self.call.url).path  # report.pdf may have redirected to maintenance.html
        if is_web_page(response, start) and not HTML_EXTENSION.search(asked):
            if b"password" in start.lower() and is_login_page(parse(start)):
                raise FetchError(f"{mask_url(response.url)}: got a login form, not the file; log in first")
            refuse_wrong_content(asked, response, start)
            if not extension_of(self.name):
                self.name += ".html"
        refuse_wrong_content(self.name, response, start)


class Folder:
    """A folder of downloads. `names` has the name of each URL's file, and `taken` every name in use."""

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        self.index = self.path / ".stdscrape-downloads"
        with writing(path):
            self.path.mkdir(parents=True, exist_ok=True)
            lines = self.index.read_bytes() if self.index.exists() else b""
            present = os.listdir(path)
        entries = re.findall(rb"(?m)^([0-9a-f]{32}) ([^./\\:\0\n][^/\\:\0\n]*)\n", lines)
        self.names = {key.decode(): os.fsdecode(name) for key, name in entries}
        self.taken = set(map(folded_name, [*present, *self.names.values()]))
        self.numbers: dict[str, int] = {}  # the last that was added to each name

    def find(self, url: str) -> Path | None:
        """Return this URL's file, if it is here."""
        name = self.names.get(_url_key(url))
        return self.path / name if name and (self.path / name).is_file() else None

    def start(self, call: Call, progress: Progress | bool) -> NamedDownload:
        return NamedDownload(call, self.path / f".stdscrape-{_url_key(call.url)}", progress)

    def keep(self, download: NamedDownload) -> Path:
        """Give the file of a finished download a name that no other has."""
        key, hidden = _url_key(download.call.url), download.path
        with locked(self.index, wait=True), writing(self.path):
            name = self.names.get(key)
            if not name or os.path.lexists(self.path / name):
                name = self._free_name(download.name)
            with open(self.index, "ab") as index:  # first, so that a kill leaves no file unaccounted for
                index.write(os.fsencode(f"{key} {name}\n"))
            hidden.rename(self.path / name)
            self.names[key] = name
            self.taken.add(folded_name(name))
        return self.path / name

    def _free_name(self, wanted: str) -> str:
        """Return a.pdf if that is free, or else a-2.pdf, a-3.pdf and so on."""
        name, (stem, extension) = wanted, split_extension(wanted)
        while folded_name(name) in self.taken or os.path.lexists(self.path / name):
            self.numbers[wanted] = self.numbers.get(wanted, 1) + 1
            name = f"{stem}-{self.numbers[wanted]}{extension}"
        return name


def _url_key(url: str) -> str:
    return url_digest(url)[:32]


def folded_name(name: str) -> str:
    """Fold a name's case, as Windows and macOS do when they compare names."""
    return unicodedata.normalize("NFC", name).upper().casefold()


def file_name(response: Response) -> str:
    """Make a safe name from the reply's Content-Disposition, or else from the end of its URL.

    https://www.rfc-editor.org/rfc/rfc6266#section-4.3
    """
    header = response.headers.text("content-disposition")
    given = {
        name.lower(): re.sub(r'\\(["\\])', r"\1", quoted) or bare.strip()
        for name, quoted, bare in _PARAMETER.findall(header)
    }
    for text in _extended_value(given.get("filename*", "")), _plain_name(given.get("filename", "")):
        if name := safe_name(text):
            return with_extension(name, response)
    name = safe_name(unescaped_name(split_url(response.url).path.rstrip("/")))
    return with_extension(name or "download", response)


def _extended_value(value: str) -> str:
    """Decode RFC 8187's charset'language'text. The result is empty if that fails."""
    charset, _, rest = value.partition("'")
    encoding = "cp1252" if encoding_for(charset) == "windows-1252" else charset or "utf-8"
    try:
        return unquote(rest.partition("'")[2], encoding, "strict")
    except (LookupError, ValueError):
        return ""


def _plain_name(value: str) -> str:
    """Decode a name that is written as in e-mail (RFC 2047) or with a URL's escapes, as browsers do."""
    if value.startswith("=?"):
        from email.errors import HeaderParseError
        from email.header import decode_header, make_header

        with suppress(HeaderParseError, LookupError, ValueError):
            return str(make_header(decode_header(value)))
    return unescaped_name(value)


def unescaped_name(text: str) -> str:
    """Decode part of a URL or of a header, as UTF-8 if possible and otherwise as Latin-1."""
    data = unquote_to_bytes(text.encode("latin-1", "replace"))
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def safe_name(text: str) -> str:
    """Reduce text to the name of a plain, visible file on any system. The result may be empty."""
    name = re.split(r"[/\\]", unicodedata.normalize("NFC", text))[-1]
    # Control and direction characters can make "exe" read as "pdf".
    invisible = ("Cc", "Cf", "Cs", "Zl", "Zp")
    name = "".join(letter for letter in name if unicodedata.category(letter) not in invisible)
    # A leading dot hides a file and a dash makes it an option. Windows drops dots at the end.
    name = re.sub(r'[<>:"|?*]', "_", name).lstrip(". -").rstrip(". ")
    stem, extension = split_extension(name)
    stem = stem.encode()[: _LONGEST_NAME - len(extension)].decode(errors="ignore")
    name = (stem + extension).rstrip(". ")
    name = "_" + name if _WINDOWS_DEVICE.match(name) else name
    return os.fsdecode(name.encode())  # so that it can be opened in an ASCII locale too


def split_extension(name: str) -> tuple[str, str]:
    found = re.search(r"(?:\.tar)?\.[A-Za-z0-9]{1,10}$", name)
    return (name[: found.start()], found[0]) if found else (name, "")
