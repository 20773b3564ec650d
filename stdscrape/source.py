"""What a reader accepts: a Response, bytes, a str of markup, a Path or an open binary file.

A Response is known by its shape, so this layer imports nothing from the network, and a
`requests` response works as well.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import IO, Any, NamedTuple, Protocol, Union

from .encoding.charset import Decoded, decode, guess_warning, media_type
from .errors import ParseError, ScrapeError, brief, log_warning
from .url.masking import mask_url


class Fetched(Protocol):
    """The part of a Response that readers use."""

    url: str
    headers: Any
    content: bytes


Source = Union[Fetched, bytes, str, "os.PathLike[str]", IO[bytes]]

# The first bytes of files that are often saved or served where a page was expected.
_NOT_MARKUP = {
    rb"%PDF-\d": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|BM....\0\0\0\0": "an image",
    rb"\0\0\x01\0|\0\0\0.ftyp(?:avif|heic)": "an image",
    rb"\0\0\0.ftyp|ID3[\2-\4]|OggS\0|RIFF....(?:WAVE|AVI )|\x1aE\xdf\xa3": "audio or video",
    rb"PK\x03\x04": "a zip archive (or .xlsx, .docx; in Office, use Save As > Web Page)",
    rb"\xd0\xcf\x11\xe0": "a binary Office file (in Office, use Save As > Web Page)",
    rb"\{\\rtf1": "rich text (RTF; save it as plain text or as a web page)",
    rb"bplist00": "a Safari web archive (save the page as Page Source)",
    rb"\xff\xfe\0\0|\0\0\xfe\xff|<\0\0\0|\0\0\0<": "UTF-32 (save it as UTF-8)",
    rb"\x7fELF|SQLite format 3\0|\xfd7zXZ|BZh.1AY&SY|\x28\xb5\x2f\xfd|7z\xbc\xaf": "a binary file",
}
_SIGNATURES = b"(?s)" + b"|".join(b"(%b)" % start for start in _NOT_MARKUP)


class Loaded(NamedTuple):
    """A source as text, with what is known of where it came from."""

    decoded: Decoded
    url: str | None
    media_type: str
    name: str  # the file's, or what messages should call it


def read_source(
    source: Source,
    url: str | None = None,
    content_type: str | None = None,
    encoding: str | None = None,
    name: str = "",
    warn: Callable[[str], object] = log_warning,
) -> Loaded:
    """Read and decode a source. The arguments override what the source says of itself."""
    content: Any = source
    language = None
    if isinstance(source, str):
        _refuse_url_or_file_name(source)
    elif isinstance(source, os.PathLike):
        name, content = os.fspath(source), read_file(source)
    elif hasattr(source, "content") and hasattr(source, "headers"):
        response: Any = source
        content, language = response.content, response.headers.get("Content-Language")
        url = url or str(response.url)
        content_type = content_type or response.headers.get("Content-Type")
        # Only our own Response has these two.
        encoding = encoding or getattr(response, "chosen_encoding", None)
        warn = getattr(response, "_warn_once", warn)
    elif hasattr(source, "read"):
        name, content = str(getattr(source, "name", "")), source.read()

    if url:
        from .url.resolve import resolve_url

        url = resolve_url(None, url)
    if isinstance(content, str):
        decoded = Decoded(content.lstrip("\ufeff"), "utf-8", "given as text")
        return Loaded(decoded, url, media_type(content_type), name)
    if not isinstance(content, (bytes, bytearray, memoryview)):
        raise TypeError(
            "a source is a Response, bytes, a str of markup, a Path or an open binary file, "
            f"not {type(source).__name__}"
        )

    data, content_type, saved_from = _unwrap_page(bytes(content), content_type)
    url = url or saved_from
    decoded = decode(data, content_type=content_type, encoding=encoding, language=language)
    shown_name = name or url or "the source"
    _refuse_binary(data, decoded.text, shown_name)
    if warning := guess_warning(decoded, shown_name):
        warn(warning)
    return Loaded(decoded, url, media_type(content_type), name)


def _refuse_url_or_file_name(text: str) -> None:
    """Catch the common mistake of giving a page's URL or file name in place of its markup."""
    if re.fullmatch(r"\s*(?i:https?://)[^\s<]+\s*", text):
        address = brief(mask_url(text.strip()))
        raise ParseError(f"this str is a URL, not markup; fetch it first: get({address!r})")
    # 260 characters is the longest path on Windows. With a space in it, the text may be a sentence.
    if re.fullmatch(r"(?i)[^<\n]{1,260}\.(?:[xsm]?html?|mht|xml|rss|atom|json|txt|gz)", text):
        if " " not in text or os.path.exists(text):
            raise ParseError(f"this str is a file's name, not markup; pass Path({mask_url(text)!r})")


def _unwrap_page(data: bytes, content_type: str | None) -> tuple[bytes, str | None, str | None]:
    """Take a page out of a gzip or MHTML file. Return it with its type, and its URL if the file has that."""
    if data.startswith(b"\x1f\x8b\x08"):
        from .encoding.packed import gunzip

        data = gunzip(data)
    if data.startswith((b"From: <Saved by", b"MIME-Version:")):
        from .encoding.packed import unpack_mhtml

        return unpack_mhtml(data)
    return data, content_type, None


def read_file(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise ScrapeError(f"cannot read {os.fspath(path)}: {error.strerror}") from error
    except ValueError:  # a NUL, or a letter that this system's file names cannot have
        raise ScrapeError(f"cannot read {os.fspath(path)}: no such file") from None


def binary_kind(data: bytes) -> str | None:
    """Say what the bytes are, such as "a PDF", if they are plainly not a text document."""
    if data.startswith((b"<!", b"<h", b"<?")):  # most do, and the pattern is slow to compile
        return None
    found = re.match(_SIGNATURES, data)
    return list(_NOT_MARKUP.values())[(found.lastindex or 0) - 1] if found else None


def root_name(text: str) -> str:
    """Return the name of the first tag, in lower case."""
    tags = re.finditer(r"<!--.*?(?:-->|\Z)|<([^\W\d][^\s/>]*)", text, re.DOTALL)
    return next((tag[1].lower() for tag in tags if tag[1]), "")


def _refuse_binary(data: bytes, text: str, name: str) -> None:
    if kind := binary_kind(data):
        raise ParseError(f"{mask_url(name)} is {kind}, not HTML or XML")
    if re.match(r"\0?(?:\s\0)*<\0[a-zA-Z!?]\0", text):
        order = "be" if text[0] == "\0" else "le"
        raise ParseError(
            f"{mask_url(name)} looks like UTF-16 with no byte order mark; name its encoding, utf-16{order}"
        )
