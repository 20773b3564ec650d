"""Write a stranger's text to a terminal safely.

An escape sequence in a page could rewrite the screen or the clipboard, so control characters
are replaced.
"""

import io
import os
import re
import sys
from collections.abc import Callable
from contextlib import redirect_stderr

from ..errors import brief

_CONTROLS = re.compile("\r(?!\n)|[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
SECRET_PATTERNS: list[re.Pattern[str]] = []  # of the running command. An error reply may quote what was sent.


def harmless(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def preview(text: str, length: int = 80) -> str:
    """Return the start of a text, on one line."""
    return brief(" ".join(text.split()), length)


def show(text: str) -> None:
    """Write to stdout. A pipe gets the same care, as it often ends at a terminal."""
    sys.stdout.write(harmless(text))


def note(message: str) -> None:
    """Print a message as one line on stderr."""
    clear = "\r\x1b[K" if sys.stderr.isatty() and os.name != "nt" else ""  # any progress line
    for pattern in SECRET_PATTERNS:
        message = pattern.sub("***", message)
    print(f"{clear}stdscrape: {harmless(' '.join(message.splitlines()))}", file=sys.stderr)


def run_quietly(run: Callable[[], int]) -> int:
    """Hold back all that a command writes to stderr, and show it only if the command fails."""
    held, status = io.StringIO(), 1
    try:
        with redirect_stderr(held):
            status = run()
    finally:
        sys.stderr.write(held.getvalue() if status else "")
    return status
