"""`Page`: one reply or file, which is decoded and parsed when that is first needed."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..encoding.charset import media_type
from ..errors import ScrapeError, log_warning
from ..source import Loaded, read_source, root_name
from ..url.masking import mask_url

if TYPE_CHECKING:
    from ..net.response import Response
    from ..tree.nodes import Document

_JSON_START = rb'(?:\xef\xbb\xbf)?\s*(?:\{\s*["}]|\[\s*(?:[\[{"\]]|-?[0-9.]+\s*[,\]]))'


class Page:
    """`url` is the address after redirects. In a crawl, `depth` is the number of links from a start
    page, and `data` is what `follow` sent here, or None.

    `url` and `encoding` overrule what the source says of itself, and `name` is for messages.
    """

    def __init__(
        self, source: Response | bytes, name: str = "", url: str | None = None, encoding: str | None = None
    ) -> None:
        self.source, self.encoding = source, encoding
        if isinstance(source, bytes):
            self.content, self.media_type, self.url = source, "", url or ""
        else:
            self.content, self.url = source.content, url or source.url
            self.media_type = media_type(source.headers.text("content-type"))
        self.name = name or mask_url(self.url)
        self.depth = 0
        self.data: Any = None
        self.followed: list[tuple[str, Any, Callable[[Page], Any] | None]] = []
        self.warn: Callable[[str], object] = log_warning
        self.parse_error: ScrapeError | None = None

    @property
    def response(self) -> Response:
        """The server's reply."""
        if isinstance(self.source, bytes):
            raise ScrapeError(f"{self.name} is a file, so it has no response")
        return self.source

    @cached_property
    def is_json(self) -> bool:
        """Many APIs send JSON under another content type, so its first bytes count too."""
        is_named = self.media_type.endswith("json") or self.name.endswith((".json", ".json.gz"))
        return starts_as_json(self.content) or (is_named and not self.content.lstrip().startswith(b"<"))

    @property
    def is_html(self) -> bool:
        """Whether it is a web page, and not XML, JSON or plain text."""
        return self.media_type in ("", "text/html", "application/xhtml+xml") and not self.is_json

    @cached_property
    def loaded(self) -> Loaded:
        """The text, and how it was decoded."""
        return read_source(self.source, self.url, None, self.encoding, self.name, self.warn)

    @cached_property
    def document(self) -> Document:
        """The page's tree."""
        from ..html.parser import build_document

        try:
            text = self.loaded.decoded.text
            # Piped XML has no content type and no file name to say what it is.
            is_piped_xml = self.name == "-" and text.startswith("<?xml") and root_name(text) != "html"
            return build_document(self.loaded, is_piped_xml or None)
        except ScrapeError as error:
            self.parse_error = error  # so that a crawl blames the page, and not its handler
            raise

    @cached_property
    def json(self) -> Any:
        """The page, read as JSON. A number with a fraction is a Decimal, so that it keeps its digits."""
        from ..values.jsontext import read_json

        return read_json(self.loaded.decoded.text, exact=True)

    @property
    def language(self) -> str:
        """The language that the page declares, if it has been parsed."""
        return self.document.language if "document" in vars(self) else ""

    def resolve(self, written: str) -> str | None:
        """The absolute URL for one that is written on this page."""
        from ..extract.links import url_resolver
        from ..url.resolve import absolute

        return url_resolver(self.document)(written) if self.is_html else absolute(self.url or None, written)

    def follow(self, url: str, data: Any = None, handler: Callable[[Page], Any] | None = None) -> None:
        """Crawl this URL too, whether or not a rule matches it. It may be relative to the page.

        `handler` gets that page, with a copy of `data` as `Page.data`. Without one, the page goes
        to the handler of its rule.
        """
        from copy import deepcopy

        if resolved := self.resolve(url):
            self.followed.append((resolved, deepcopy(data), handler))

    def __getstate__(self) -> dict[str, Any]:
        """A tree cannot be sent to another process, which can build its own."""
        return {name: value for name, value in vars(self).items() if name not in ("document", "loaded")}

    def __repr__(self) -> str:
        return f"<Page {self.name}>"


def starts_as_json(content: bytes) -> bool:
    return not content.startswith(b"<") and bool(re.match(_JSON_START, content))
