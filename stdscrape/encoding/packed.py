"""Bytes that must be unpacked before they are decoded: gzip, deflate, and a page saved as a "single file"."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..errors import LimitError, ParseError, require
from ..limits import MAX_BYTES

_GZIP_START = b"\x1f\x8b"


def inflate(chunks: Iterable[bytes], error: type[Exception] = ValueError) -> Iterator[bytes]:
    """Decompress gzip or deflate in small pieces, so that the caller can stop a runaway.

    Unlike zlib's own, this reads every gzip member and raises `error` if one is cut short.
    """
    require("zlib", "reading compressed data")
    import zlib

    stream, data, members = None, b"", 0
    for chunk in chunks:
        data += chunk
        while data:
            if stream is None:
                if len(data) < 2:
                    break
                if members and data[:2] != _GZIP_START:
                    data = data[:2]  # junk after the end: browsers pass over it
                    break
                # Some servers send "deflate" without the zlib header that it should have.
                has_header = data[:2] == _GZIP_START or (
                    data[0] & 0x0F == 8 and int.from_bytes(data[:2], "big") % 31 == 0
                )
                # 15 is the largest window; 32 more means "a gzip or zlib header", and a minus "no header".
                stream = zlib.decompressobj(32 + 15 if has_header else -15)
            try:
                while piece := stream.decompress(data, 1 << 18):
                    yield piece
                    data = stream.unconsumed_tail
                    if stream.eof:
                        break
            except zlib.error:
                raise error("the compressed data is damaged") from None
            data = stream.unused_data
            if stream.eof:
                stream, members = None, members + 1
    if stream is not None or (data and not members):
        raise error("the compressed data is cut short")


def gunzip(data: bytes) -> bytes:
    result = bytearray()
    try:
        for piece in inflate(data[start : start + 8192] for start in range(0, len(data), 8192)):
            result += piece
            if len(result) > MAX_BYTES:
                raise LimitError(f"the gzip file unpacks to more than {MAX_BYTES:,} bytes")
    except ValueError as cause:
        raise ParseError(f"cannot read the gzip file: {cause}") from None
    return bytes(result)


def unpack_mhtml(data: bytes) -> tuple[bytes, str, str | None]:
    """The page, its type and its URL, from what browsers and Office save as a "single file"."""
    import email

    for part in email.message_from_bytes(data).walk():
        page = part.get_payload(decode=True)
        if part.get_content_type() == "text/html" and isinstance(page, bytes):
            location = str(part.get("Content-Location"))
            return page, str(part["Content-Type"]), location if location[:4] == "http" else None
    raise ParseError("the source is a MIME archive with no web page in it")
