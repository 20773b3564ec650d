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
from .errors import ParseError, ScrapeError, brief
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


def log_warning(message: str) -> None:
    import logging  # slow to import, and seldom needed by a reader

    logging.getLogger("stdscrape").warning("%s", message)


def read_source(
    source: Source,
    url: str | None = None,
    content_type: str | None = None,
    encoding: str | None = None,
    name: str = "",
    warn: Callable[[str], object] = log_warning,
) -> Loaded:
    """Read and decode a source. The arguments override what the source says of itself."""
    data: Any = source
    language = None
    if isinstance(source, str):
        if re.fullmatch(r"\s*(?i:https?://)[^\s<]+\s*", source):
            address = brief(mask_url(source.strip()))
            raise ParseError(f"this str is a URL, not markup; fetch it first: get({address!r})")
        if re.fullmatch(r"(?i)[^<\n]{1,260}\.(?:[xsm]?html?|mht|xml|rss|atom|json|txt|gz)", source):
            if " " not in source or os.path.exists(source):  # or it may be a sentence
                raise ParseError(f"this str is a file's name, not markup; pass Path({mask_url(source)!r})")
    elif isinstance(source, os.PathLike):
        name, data = os.fspath(source), read_file(source)
    elif hasattr(source, "content") and hasattr(source, "headers"):
        url = url or str(data.url)
        content_type = content_type or data.headers.get("Content-Type")
        encoding = encoding or getattr(source, "chosen_encoding", None)
        language = data.headers.get("Content-Language")
        warn = getattr(source, "_warn_once", warn)
        data = data.content
    elif hasattr(source, "read"):
        name, data = str(getattr(source, "name", "")), source.read()

    if url:
        from .url.resolve import resolve_url

        url = resolve_url(None, url)
    if isinstance(data, str):
        decoded = Decoded(data.lstrip("\ufeff"), "utf-8", "given as text")
    elif isinstance(data, (bytes, bytearray, memoryview)):
        data = bytes(data)
        if data.startswith(b"\x1f\x8b\x08"):
            from .encoding.packed import gunzip

            data = gunzip(data)
        if data.startswith((b"From: <Saved by", b"MIME-Version:")):
            from .encoding.packed import unpack_mhtml

            data, content_type, saved_from = unpack_mhtml(data)
            url = url or saved_from
        decoded = decode(data, content_type=content_type, encoding=encoding, language=language)
        _refuse_binary(data, decoded.text, name or url or "the source")
        if doubt := guess_warning(decoded, name or url or "the source"):
            warn(doubt)
    else:
        raise TypeError(
            "a source is a Response, bytes, a str of markup, a Path or an open binary file, "
            f"not {type(source).__name__}"
        )
    return Loaded(decoded, url, media_type(content_type), name)


def read_file(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise ScrapeError(f"cannot read {os.fspath(path)}: {error.strerror}") from error
    except ValueError:  # a NUL, or a letter that this system's file names cannot have
        raise ScrapeError(f"cannot read {os.fspath(path)}: no such file") from None


def binary_kind(data: bytes) -> str | None:
    """What the bytes are, such as "a PDF", if they are plainly not a text document."""
    if data.startswith((b"<!", b"<h", b"<?")):  # most do, and the pattern is slow to compile
        return None
    found = re.match(_SIGNATURES, data)
    return list(_NOT_MARKUP.values())[(found.lastindex or 0) - 1] if found else None


def root_name(text: str) -> str:
    """The name of the first tag, in lower case."""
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
