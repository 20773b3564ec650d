"""A crawl's rules: which URLs it wants, and which function reads each."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from ..errors import ScrapeError
from ..runs.page import Page
from ..url.masking import mask_url
from ..url.resolve import is_web

Handler = Callable[[Page], Any]
_Handler = TypeVar("_Handler", bound=Handler)


@dataclass(repr=False, eq=False)
class Route:
    """A rule from URL pattern to handler. Calling it, as a decorator does, sets the handler."""

    pattern: re.Pattern[str]
    handler: Handler | None = None

    def __call__(self, handler: _Handler) -> _Handler:
        self.handler = handler
        return handler

    def __repr__(self) -> str:
        return f"<Rule {self.pattern.pattern}>"


class Rules(list[Route]):
    """The rules in order. The first that matches a URL is its rule."""

    def first_for(self, url: str) -> Route | None:
        for rule in self:
            if rule.pattern.search(url):
                return rule
        return None

    def want(self, url: str) -> bool:
        return is_web(url) and (not self or bool(self.first_for(url.partition("#")[0])))

    def names(self, url: str) -> bool:
        """Whether a URL's rule picks out some pages. One such as "" or ".*" takes them all."""
        rule = self.first_for(url)
        return bool(rule and not rule.pattern.search("\0"))  # no URL is "\0", so only a catch-all matches

    def asks_for_records(self, url: str) -> bool:
        return self.names(url) and bool(self.handler_for(url, url))

    def handler_for(self, final_url: str, asked: str) -> Handler | None:
        """Find a page's handler. After a redirect the old URL's rule applies, unless the new URL has its own."""
        for url in (final_url, asked):
            rule = self.first_for(url)
            if rule and (rule.handler or rule.pattern.pattern):
                return rule.handler
        return None

    def is_other_kind(self, final_url: str, asked: str) -> bool:
        """Whether we asked for a page with records, and landed on another kind of page."""
        rule = self.first_for(asked)
        return bool(rule and rule.handler) and self.first_for(final_url) is not rule


def call_handler(handler: Handler, page: Page) -> list[Any]:
    """Call a handler, and list the records that it yields or returns. Its errors get the page's URL."""
    try:
        result = handler(page)
        if isinstance(result, (list, Iterator)):
            return [
                dict(record) if isinstance(record, Mapping) else record
                for record in result
                if record is not None
            ]
        return [] if result is None else [result]
    except Exception as error:
        if error is page.parse_error:
            raise
        place = f"while handling {mask_url(page.url)}"
        if len(error.args) <= 1 and all(isinstance(argument, str) for argument in error.args):
            error.args = (" ".join([*error.args, f"({place})"]),)
        elif not isinstance(error, (OSError, UnicodeError)):
            error.args += (place,)
        if place in str(error):
            raise
        raise ScrapeError(f"{type(error).__name__}: {error} ({place})") from error
