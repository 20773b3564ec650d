"""Queries and request bodies: URL-encoded, JSON and multipart.

https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-submission-2
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, Union
from urllib.parse import urlencode

from ..encoding.decoders import encode_as
from ..errors import FetchError
from ..source import read_file

Fields = Union[Mapping[str, Any], Iterable[tuple[str, Any]]]


def as_pairs(fields: Fields | None) -> list[tuple[str, Any]]:
    """Flatten fields to pairs. A list as a value repeats its name, and None leaves it out."""
    items = fields.items() if isinstance(fields, Mapping) else fields or ()
    return [
        (str(name), single)
        for name, value in items
        for single in (value if isinstance(value, (list, tuple)) else [value])
        if single is not None
    ]


def url_encoded(fields: Fields | str, encoding: str = "utf-8") -> str:
    if isinstance(fields, str):
        return fields
    pairs = [(encode_as(name, encoding), _field_bytes(value, encoding)) for name, value in as_pairs(fields)]
    return urlencode(pairs, safe="*")


def with_params(url: str, params: Fields | str | None) -> str:
    """Add to the query that a URL has."""
    if not params or not (query := url_encoded(params)):
        return url
    url = url.partition("#")[0]
    if "?" not in url:
        return f"{url}?{query}"
    return url + query if url[-1] in "?&" else f"{url}&{query}"


def encode_body(data: Any, json: Any, files: Any) -> tuple[bytes | None, str | None]:
    """Return the body and its content type."""
    if json is not None:
        if data is not None or files:
            raise TypeError("a request has json=, or data= and files=, not both")
        from json import dumps

        return dumps(json, allow_nan=False).encode(), "application/json"
    if files:
        pairs = as_pairs(data)
        for name, given in files.items() if isinstance(files, Mapping) else files:
            for file in given if isinstance(given, list) else [given]:
                pairs.append((name, as_upload(name, file)))
        return multipart(pairs)
    if hasattr(data, "read"):
        data = data.read()
    if data is None or isinstance(data, (bytes, str)):
        return (data.encode() if isinstance(data, str) else data), None
    return url_encoded(data).encode(), "application/x-www-form-urlencoded"


def as_upload(name: str, file: Any) -> tuple[str, bytes, str]:
    """Make a (file name, content, type) from a Path, an open file, bytes, or such a tuple."""
    import mimetypes

    filename, content, kind = (*file, None)[:3] if isinstance(file, tuple) else (None, file, None)
    if isinstance(content, os.PathLike):
        name, content = os.fspath(content), read_file(content)
    elif content is not None and hasattr(content, "read"):
        name, content = str(getattr(content, "name", name)), content.read()
    filename = os.path.basename(name) if filename is None else filename
    kind = kind or mimetypes.guess_type(filename)[0] or "application/octet-stream"
    if re.search(r"[\r\n]", kind):
        raise FetchError("a file's content type holds a line break; remove it")
    return filename, _field_bytes(content, "utf-8"), kind


def multipart(pairs: list[tuple[str, Any]], encoding: str = "utf-8") -> tuple[bytes, str]:
    """Return a multipart body and its content type. A value is text, or a tuple from `as_upload`."""

    def quoted(text: str) -> bytes:  # a quote or line break would end the header
        return encode_as(re.sub('["\r\n]', lambda sign: f"%{ord(sign[0]):02X}", text), encoding)

    boundary = "stdscrape" + os.urandom(16).hex()
    pieces = []
    for name, value in pairs:
        head = b'--%b\r\nContent-Disposition: form-data; name="%b"' % (boundary.encode(), quoted(name))
        if isinstance(value, tuple):
            filename, value, kind = value
            head += b'; filename="%b"\r\nContent-Type: %b' % (quoted(filename), kind.encode())
        pieces += [head, b"\r\n\r\n", _field_bytes(value, encoding), b"\r\n"]
    pieces.append(f"--{boundary}--\r\n".encode())
    return b"".join(pieces), f"multipart/form-data; boundary={boundary}"


def _field_bytes(value: object, encoding: str) -> bytes:
    return value if isinstance(value, bytes) else encode_as(str(value), encoding)
