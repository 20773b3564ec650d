"""Where a Refresh header or a <meta http-equiv=refresh> sends a browser.

https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ..net.headers import escape_bytes
from ..url.resolve import is_web
from .page import Page

_REFRESH = re.compile(
    r"""\s* (?=[0-9.]) ([0-9]*) (?:\.[0-9.]*)?    # the seconds; a fraction is ignored
    (?![^\s;,]) \s* [;,]? \s*                     # then the end, or one separator
    (?: url \s* = \s* )?
    (?: "([^"]*) | '([^']*) | (.*) )              # a quote need not be closed""",
    re.VERBOSE | re.IGNORECASE | re.ASCII | re.DOTALL,
)


class Refresh(NamedTuple):
    """Where a page sends the browser by itself."""

    url: str
    is_immediate: bool  # then the page is only a redirect


def refresh_of(page: Page) -> Refresh | None:
    """The page's refresh, if that leads to another page."""
    directives = [(escape_bytes(page.response.headers.text("refresh")), True)]
    if page.is_html and re.search(rb"equiv\s*=\s*\W?refresh", page.content.lower()):
        for meta in page.document.find_all("meta"):
            if meta.get("http-equiv", "").lower() == "refresh":
                # One in <noscript> leads from the real page to "please turn JavaScript on".
                directives.append((meta.get("content", ""), meta.closest("noscript") is None))
    for text, is_unconditional in directives:
        if found := _REFRESH.match(text):
            target = (found[2] or found[3] or found[4] or "").strip()
            url = page.resolve(target) if target else page.url
            if url and is_web(url) and url.partition("#")[0] != page.url:
                return Refresh(url, is_unconditional and not found[1].strip("0"))
            if url and is_unconditional:  # only the first valid one counts
                break
    return None
