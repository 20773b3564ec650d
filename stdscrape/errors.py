"""The exceptions. Each message is one line: what failed, why, and what to do."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .net.response import Response


class ScrapeError(Exception):
    """The base of every error that stdscrape raises for bad input or a failed request."""


class FetchError(ScrapeError):
    """A request gave no usable reply."""


class HTTPError(FetchError):
    """The server answered with a 4xx or 5xx status; `response` is that answer."""

    def __init__(self, message: str, response: Response) -> None:
        super().__init__(message)
        self.response = response

    def __reduce__(self) -> tuple[object, ...]:
        # Pickle would call __init__ with the message alone, and break a process pool.
        return type(self), (str(self), self.response)


class IncompleteError(FetchError):
    """A run over many pages did not get them all."""


class InvalidURL(ScrapeError, ValueError):
    """Text that a browser would not load as a URL."""


class ParseError(ScrapeError, ValueError):
    """A source that is not what the reader was asked to read."""


class SelectorError(ScrapeError, ValueError):
    """A CSS selector, an XPath expression or a URL pattern that is wrong or not supported."""


class LimitError(ScrapeError):
    """Input past one of the limits in limits.py."""


def selector_error(problem: str, selector: str, position: int) -> SelectorError:
    """Make an error that quotes the selector with a mark at the place."""
    before, after = selector[:position], selector[position:]
    before = before if len(before) <= 40 else "..." + before[-40:]
    marked = f"{before}<HERE>{brief(after, 40)}"
    return SelectorError(f"{problem} at character {position + 1}: {marked!r}")


def brief(text: str, length: int = 80) -> str:
    """Shorten text for a message or a repr."""
    return text if len(text) <= length else text[: length - 3] + "..."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def require(module: str, feature: str) -> None:
    """Check for a standard module that some builds of Python leave out."""
    try:
        importlib.import_module(module)
    except ImportError:
        raise ScrapeError(
            f"{feature} needs the {module} module, which this Python was built without; "
            "use a Python that has it"
        ) from None


def log_warning(message: str) -> None:
    import logging  # slow to import, and seldom needed

    logging.getLogger("stdscrape").warning("%s", message)
