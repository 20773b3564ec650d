"""HTTP/1.1 on one socket: send a request, read the head, read the body.

This replaces `http.client`. Its timeout is for each receive, so a server that drips bytes outlasts
it; it takes a body cut short for a whole one, and 103 Early Hints for the answer; and one odd
header name makes it drop all the later headers. Each can be fixed from outside, with a timer
thread and by overriding private methods. Reading the socket here is plainer, and takes less CPU.
https://www.rfc-editor.org/rfc/rfc9112
"""

from __future__ import annotations

import re
import socket
import time
from collections.abc import Iterator

from ..errors import LimitError
from ..limits import MAX_HEAD_BYTES
from .headers import Headers

_STATUS_LINE = re.compile(r"HTTP/1\.([01]) +([1-9][0-9][0-9])(?: +(.*))?")
_REFUSAL = re.compile(rb"(?m)^HTTP/1\.[01] +[345]")
_STALL = 0.2  # the seconds for which sending may stand still before we look for an answer
_END_OF_LINE = re.compile(rb"\n")
_END_OF_HEAD = re.compile(rb"\n\r?\n")


class BadReply(Exception):
    """The server's bytes are not HTTP."""


class Connection:
    """One socket. It raises OSError for the network's faults, EOFError for a reply cut short, and BadReply."""

    def __init__(self) -> None:
        self.socket: socket.socket
        self.buffer = b""
        self.idle_since = 0.0

    def begin(self, timeout: float | None) -> None:
        """Start an exchange, which must be over within the timeout."""
        self.timeout = timeout
        self.deadline = timeout and time.monotonic() + timeout
        self.waits_for_silence = False  # for a download: the timeout is for each receive
        self.is_sent = False  # the whole request has gone
        self.was_answered = False  # some byte of the reply has come
        self.is_drained = False  # and its last byte has
        self.keep_alive = False  # the server will take another request

    def is_reusable(self) -> bool:
        return self.keep_alive and self.is_sent and self.is_drained and not self.buffer

    def time_left(self) -> float | None:
        if self.deadline is None:
            return None
        if (left := self.deadline - time.monotonic()) <= 0:
            raise socket.timeout
        return left

    def connect(self, host: str, port: int) -> None:
        # As bytes, the name is not put through Python's older IDNA rules.
        addresses = socket.getaddrinfo(host.strip("[]").encode(), port, type=socket.SOCK_STREAM)
        for tried, (family, kind, protocol, _, address) in enumerate(addresses):
            left, untried = self.time_left(), len(addresses) - tried
            try:
                self.socket = socket.socket(family, kind, protocol)
                self.socket.settimeout(left and left / min(untried, 3))  # leave time for the others
                self.socket.connect(address)
                self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return
            except OSError:
                self.close()
                if untried == 1:
                    raise

    def close(self) -> None:
        if hasattr(self, "socket"):
            self.socket.close()

    def is_quiet(self) -> bool:
        """Whether the connection is still open, with nothing waiting on it."""
        try:
            self.socket.settimeout(0)
            self.buffer += self.socket.recv(1 << 16)
        except OSError as error:
            return isinstance(error, BlockingIOError) or type(error).__name__ == "SSLWantReadError"
        return False

    def send(self, lines: list[str], body: bytes | None = None) -> None:
        head = b"\r\n".join(map(line_bytes, lines))
        rest = memoryview(head + b"\r\n\r\n" + (body or b""))
        while rest:
            self.socket.settimeout(min(self.time_left() or _STALL, _STALL))
            try:
                rest = rest[self.socket.send(rest[: 1 << 16]) :]
            except OSError as error:
                # RFC 9112, "Failures and Timeouts": a server may refuse a body, as with 413,
                # and then hang up or stop reading. Its answer says more than the error does.
                if len(self.buffer) < MAX_HEAD_BYTES and not self.is_quiet() and _REFUSAL.search(self.buffer):
                    self.is_sent, self.was_answered = False, True
                    return
                if not isinstance(error, socket.timeout):
                    raise
        self.is_sent = True

    def read_head(self) -> tuple[int, str, Headers]:
        """Read the status, its reason and the headers, skipping any 1xx replies."""
        while True:
            first, *lines = self._read_through(_END_OF_HEAD).decode("latin-1").strip().split("\n")
            status = _STATUS_LINE.fullmatch(first.rstrip())
            if not status:
                raise BadReply("the reply is not HTTP")
            if status[2][0] != "1":
                break
        pairs: list[tuple[str, str]] = []
        for line in lines:
            name, colon, value = line.partition(":")
            if line[:1] in " \t" and pairs:  # "obs-fold": a value continued on the next line
                pairs[-1] = pairs[-1][0], pairs[-1][1] + " " + line.strip(" \t\r")
            elif colon:
                pairs.append((name.strip(), value.strip(" \t\r")))
        headers = Headers(pairs)
        options = headers.text("connection").lower()
        self.keep_alive = "close" not in options if status[1] == "1" else "keep-alive" in options
        return int(status[2]), status[3] or "", headers

    def read_body(self, headers: Headers) -> Iterator[bytes]:
        """Read in chunks, by Content-Length, or until the close (RFC 9112, "Message Body Length")."""
        if "chunked" in transfer_codings(headers):
            yield from self._read_chunks()
        elif (length := content_length(headers)) is not None:
            yield from self._read_exactly(length)
        else:
            self.keep_alive = False
            while piece := self.buffer or self._receive():
                self.buffer = b""
                yield piece
        self.is_drained = True

    def _read_chunks(self) -> Iterator[bytes]:
        while True:
            digits = self._read_line().partition(b";")[0].strip()
            if not re.fullmatch(rb"[0-9a-fA-F]{1,16}", digits):
                raise BadReply("a chunk of the reply has a broken size")
            if not (size := int(digits, 16)):
                break
            yield from self._read_exactly(size)
            if self._read_line():
                raise BadReply("a chunk of the reply is longer than its size")
        try:
            while self._read_line():  # trailers
                pass
        except EOFError:  # the body is whole all the same
            self.keep_alive = False

    def _read_exactly(self, length: int) -> Iterator[bytes]:
        while length:
            data = self.buffer or self._receive()
            if not data:
                raise EOFError
            piece, self.buffer = data[:length], data[length:]
            length -= len(piece)
            yield piece

    def _read_line(self) -> bytes:
        return self._read_through(_END_OF_LINE).strip()

    def _read_through(self, end_pattern: re.Pattern[bytes]) -> bytes:
        start = 0
        while not (end := end_pattern.search(self.buffer, start)):
            if end_pattern is _END_OF_HEAD and not b"HTTP/".startswith(self.buffer.lstrip()[:5]):
                raise BadReply("the reply is not HTTP")
            if len(self.buffer) > MAX_HEAD_BYTES:
                raise LimitError(f"the reply's headers are over {MAX_HEAD_BYTES:,} bytes")
            start = max(len(self.buffer) - 2, 0)
            if not (data := self._receive()):
                raise EOFError
            self.buffer += data
        found, self.buffer = self.buffer[: end.end()], self.buffer[end.end() :]
        return found

    def _receive(self) -> bytes:
        self.socket.settimeout(self.timeout if self.waits_for_silence else self.time_left())
        data = self.socket.recv(1 << 16)
        self.was_answered = self.was_answered or bool(data)
        return data


def transfer_codings(headers: Headers) -> list[str]:
    """List the codings in the order that they were applied, ignoring words such as "none"."""
    return re.findall("chunked|gzip|deflate|compress|zstd|br", headers.text("transfer-encoding").lower())


def content_length(headers: Headers) -> int | None:
    """Return the body's length, if it is stated. Transfer-Encoding overrides it."""
    written = headers.text("content-length")
    if not written or transfer_codings(headers):
        return None
    lengths = {number.strip() for number in written.split(",")}
    if len(lengths) > 1 or not re.fullmatch(r"[0-9]{1,18}", length := lengths.pop()):
        raise BadReply("the reply's Content-Length is not one number")
    return int(length)


def line_bytes(line: str) -> bytes:
    """Encode as Latin-1 if possible, so that a cookie's bytes go back as they came."""
    try:
        return line.encode("latin-1")
    except UnicodeEncodeError:
        return line.encode("utf-8", "replace")
