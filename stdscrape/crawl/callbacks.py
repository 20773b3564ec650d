"""What `Page.follow` sends along with a link: some data, and the handler to give it to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from types import CodeType, FunctionType, MethodType
from typing import Any, NamedTuple

from ..encoding.digest import text_digest
from ..runs.scope import url_key
from .rules import Handler


class Callback(NamedTuple):
    """One call of a handler, to be made when the page at `url` has been fetched.

    Its `label` is the same each time that it is sent, so it is made only once.
    """

    label: str
    url: str
    depth: int
    sender: str  # the URL of the page that followed the link
    origin: str = ""  # tells its data from equal data that another row or page sent
    data: Any = None
    handler: Handler | None = None  # None for that of the URL's rule
    parent: Callback | None = None  # the call that sent this one, with the repr of its data


class Sender:
    """Makes the callbacks that one page sends."""

    def __init__(self, url: str, depth: int, named: dict[str, Handler]) -> None:
        self.url, self.depth, self.named = url, depth, named
        self.copies: Counter[str] = Counter()

    def callback(
        self, url: str, data: Any, handler: Handler | None, parent: Callback | None
    ) -> Callback | None:
        """Make the callback for one `follow`, during the call `parent`. Returns None if it would form a cycle."""
        key, earlier = url_key(url), parent
        while earlier:
            if earlier.handler == handler and url_key(earlier.url) == key:
                return None
            earlier = earlier.parent
        name = handler_name(handler) if handler else ""
        text = repr((key, name, data))
        if data is None and self.named.get(name) == handler:
            origin = ""  # it is the same call, whichever page asks for it
        elif parent and data is not None and repr(data) == parent.data:
            origin = parent.origin  # passed on as it came, as from page to page of a list
        else:  # two equal rows are still two rows
            self.copies[text] += 1
            origin = f"{self.copies[text]} {self.url}"
        return Callback(
            _label_for(origin + text), url, self.depth + 1, self.url, origin, data, handler, parent
        )

    def plain_link(self, url: str) -> Callback:
        """Make a callback that calls nothing, and only records that a handler followed the link."""
        return Callback(_label_for(f"{self.url} {url}"), url, self.depth + 1, self.url)


def _label_for(text: str) -> str:
    return text_digest(text)[:20]


def handler_name(handler: Handler) -> str:
    return getattr(handler, "__qualname__", type(handler).__name__)


def handlers_by_name(handlers: Iterable[Handler]) -> dict[str, Handler]:
    """Index these handlers, and the functions that they refer to, by name.

    A state file stores only a handler's name, so a resumed crawl must find the function again. We
    look in each handler's globals, its closure and, for a method, its object.
    """
    found: dict[Handler, str] = {}
    pending: list[Any] = list(handlers)
    for handler in pending:  # the list grows as it is read
        if not isinstance(handler, (FunctionType, MethodType)) or handler in found:
            continue
        found[handler] = handler_name(handler)
        function: Any = handler
        pending += [function.__globals__.get(name) for name in _names_in(function.__code__)]
        if isinstance(handler, MethodType):
            names = _names_in(function.__code__) & set(dir(type(handler.__self__)))
            pending += [getattr(handler.__self__, name, None) for name in names]
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # the variable has no value yet
                pending.append(cell.cell_contents)
    counts = Counter(found.values())
    return {name: handler for handler, name in found.items() if counts[name] == 1}


def _names_in(code: CodeType) -> set[str]:
    inner = [_names_in(value) for value in code.co_consts if isinstance(value, CodeType)]
    return set(code.co_names).union(*inner)
