"""One page that a command reads, from a file or from the web."""

from __future__ import annotations

import os
import re
import sys
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ..encoding.charset import VALID_UTF8
from ..errors import ScrapeError, brief
from ..source import Loaded, read_file, read_source, root_name
from ..url.masking import mask_url
from .terminal import note

if TYPE_CHECKING:
    from ..net.response import Response
    from ..runs.page import Page
    from ..tree.nodes import Document

Records = list[Any]


class Nothing(ScrapeError):
    """A source was read, and does not have what was asked for."""


class Input:
    """One page: a reply, or the bytes of a file. `url` and `encoding` overrule what it says."""

    page: Page | None = None  # in a list, whose pager shares its tree
    number = 1  # its place in that list
    language = ""  # known once it has been parsed

    def __init__(self, name: str, source: bytes | Response, url: str | None, encoding: str | None) -> None:
        self.name = name
        self.source = source
        self.url = url
        self.encoding = encoding

    @property
    def content(self) -> bytes:
        return self.source if isinstance(self.source, bytes) else self.source.content

    @cached_property
    def loaded(self) -> Loaded:
        loaded = read_source(self.source, self.url, None, self.encoding, self.name, note)
        # Valid UTF-8 gets no warning, so only a person at a terminal is told of it.
        if loaded.decoded.reason == VALID_UTF8 and sys.stderr.isatty() and "html" in loaded.media_type:
            if not loaded.decoded.text.isascii():
                note(f"{self.name} declares no encoding; guessed utf-8, which --encoding overrules")
        return loaded

    @cached_property
    def document(self) -> Document:
        document = self._parse()
        self.language = document.language
        return document

    def _parse(self) -> Document:
        from ..html.parser import build_document, spare_tree

        text = self.loaded.decoded.text
        if not text.strip():
            raise Nothing("it is empty")
        if self.page:
            return self.page.document
        if not (self.url or self.encoding) and (spare := spare_tree(self.source)):
            return spare
        # Piped XML has no content type and no file name to say what it is.
        is_piped_xml = self.name == "-" and text.startswith("<?xml") and root_name(text) != "html"
        return build_document(self.loaded, is_piped_xml or None)


def nothing_found(document: Document, selector: str, problem: str = "", as_xpath: bool = False) -> Nothing:
    """The error for a selector that matched nothing, with the likely cause."""
    from ..extract.hints import why_no_match

    problem = problem or f"nothing matches {brief(selector)!r}"
    return Nothing(why_no_match(problem, document, selector, as_xpath))


def is_url(word: str) -> bool:
    return bool(re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+://", word))


def expand_wildcards(word: str) -> list[str]:
    """The files that a source such as *.html means on Windows, where the shell leaves that to us."""
    if sys.platform != "win32" or is_url(word) or os.path.exists(word):
        return [word]
    from glob import glob

    return sorted(glob(word.replace("[", "[[]"))) or [word]  # there, only * and ? are wild


def read_named_file(word: str) -> bytes:
    if word == "-":
        return sys.stdin.buffer.read()
    if not os.path.exists(word) and re.match(r"(?:\S+@)?(?:localhost|[\w-]+(?:\.[\w-]+)+)(?:[:/]|$)", word):
        if not re.fullmatch(r"(?i)[^/]+\.(?:x?html?|xml|json|rss|atom|txt|xls|gz|mht(?:ml)?)", word):
            shown = mask_url(word)
            raise ScrapeError(f"{shown}: no such file; if it is a URL, it needs a scheme: https://{shown}")
    return read_file(word)
