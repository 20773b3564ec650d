"""Match file extensions with media types, and check that a reply is the kind of file that its name says.

`mimetypes` is not used, as its answers depend on the system and on the version of Python.
"""

from __future__ import annotations

import re

from ..encoding.charset import media_type
from ..errors import FetchError
from ..source import binary_kind
from ..url.masking import mask_url
from .response import Response

_OFFICE = "application/vnd.openxmlformats-officedocument."
# HTML, plain text and application/octet-stream are left out: servers say those of any file at all.
_EXTENSION_OF_TYPE = {
    **{f"image/{name}": f".{name}" for name in ("png", "gif", "webp", "avif", "bmp", "tiff")},
    **{f"application/{name}": f".{name}" for name in ("pdf", "zip", "json", "xml", "rtf")},
    **{f"text/{name}": f".{name}" for name in ("csv", "css", "xml")},
    **{f"video/{name}": f".{name}" for name in ("mp4", "webm")},
    "image/jpeg": ".jpg",
    "image/svg+xml": ".svg",
    "audio/mpeg": ".mp3",
    "audio/ogg": ".ogg",
    "text/calendar": ".ics",
    "application/gzip": ".gz",
    "application/epub+zip": ".epub",
    "application/msword": ".doc",
    "application/vnd.ms-excel": ".xls",
    _OFFICE + "wordprocessingml.document": ".docx",
    _OFFICE + "spreadsheetml.sheet": ".xlsx",
    _OFFICE + "presentationml.presentation": ".pptx",
}
_NEVER_A_PAGE = {
    *_EXTENSION_OF_TYPE.values(),
    *".jpeg .tif .tsv .ods .odt .ppt .parquet .wav .mov .tar .tgz .bz2 .xz .zst .7z .rar .iso .exe .msi".split(),
    *".dmg .deb .rpm .whl .jar .apk".split(),
}
_HTML_TAG = rb"<(?:!doctype html|html|head|meta|title|script|body|form|div|table|pre|h[1-6]|p|a|b|br)[\s/>]"
HTML_EXTENSION = re.compile(r"(?i)\.[sx]?html?$")
SCRIPT_EXTENSION = re.compile(r"(?i)\.(?:php|as[hp]x?|jsp|cfm|cgi|do)$")  # it names the program, not the file


def extension_of(name: str) -> str:
    """Return the extension in lower case. The numbers that end "v1.2" or "2301.12345" do not count."""
    found = re.search(r"\.(?![0-9]+$)[A-Za-z0-9]{1,10}$", name)
    return found[0].lower() if found else ""


def with_extension(name: str, response: Response) -> str:
    """Add the extension of the reply's media type to a name that has none, or only a script's."""
    extension = _EXTENSION_OF_TYPE.get(media_type(response.headers.text("content-type")))
    stem = SCRIPT_EXTENSION.sub("", name)
    if not extension:
        return name
    return stem if extension_of(stem) else stem + extension


def is_web_page(response: Response, start: bytes) -> bool:
    """Whether a reply that begins with these bytes is a page for a browser to show.

    Its type is not enough: scripts call everything text/html, and some servers go by the URL's extension.
    """
    if "filename" in response.headers.text("content-disposition").lower() or binary_kind(start):
        return False
    opening = start[:4096].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if "html" in response.headers.text("content-type").lower():
        return bool(re.search(_HTML_TAG, opening))
    # Old programs do export HTML as .xls and .doc, which Office opens.
    is_typed_by_name = extension_of(response.url.partition("?")[0]) in _NEVER_A_PAGE - {".xls", ".doc"}
    return is_typed_by_name and opening.startswith((b"<!doctype html", b"<html"))


def refuse_wrong_content(name: str, response: Response, start: bytes) -> None:
    """Raise for an error page, which if saved as report.pdf would be taken for the file on later runs."""
    if extension_of(name) in _NEVER_A_PAGE and is_web_page(response, start):
        raise page_for_file(response)
    refuse_false_workbook(name, mask_url(response.url), start)


def page_for_file(response: Response) -> FetchError:
    url = mask_url(response.url)
    return FetchError(f"{url}: got a web page, not the file; the site may be down, or need a login")


def refuse_false_workbook(name: str, source: str, start: bytes) -> None:
    """Raise if a .xlsx file begins as neither a zip file nor, as it does with a password, an OLE file."""
    may_be_workbook = b"PK\3\4".startswith(start[:4]) or start.startswith(b"\xd0")
    if extension_of(name) == ".xlsx" and not may_be_workbook:
        raise FetchError(
            f"{source}: it is not an Excel workbook, so it was not saved as one; use its own extension, such as .csv"
        )
