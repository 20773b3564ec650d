"""A command's sources: read each, page by page, and gather the records.

All fetching is done here, in one session, so that cookies and delays hold. With --jobs only the
parsing moves to other processes.
"""

from __future__ import annotations

import os
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from ..charset import named_encoding
from ..errors import ScrapeError, SelectorError
from ..source import Loaded, read_file, read_source, root_name
from ..urls import mask_url
from .command import Args, UsageError
from .output import emit, protect_inputs
from .terminal import note

if TYPE_CHECKING:
    from ..net.response import Response
    from ..net.session import Session
    from ..tree.nodes import Document


class Nothing(ScrapeError):
    """A source was read, and does not have what was asked for."""


class Input(NamedTuple):
    """One page: a reply, or the bytes of a file."""

    name: str
    source: bytes | Response
    is_followed: bool = False  # another page led to it, so --url is not its address

    @property
    def content(self) -> bytes:
        return self.source if isinstance(self.source, bytes) else self.source.content

    def load(self, args: Args) -> Loaded:
        url = None if self.is_followed else args.url
        loaded = read_source(self.source, url, None, args.encoding, self.name)
        decoded = loaded.decoded
        # Valid UTF-8 is hardly ever anything else, so only a person at a terminal is told of it.
        is_doubtful = decoded.encoding != "utf-8" or (sys.stderr.isatty() and "html" in loaded.media_type)
        if decoded.reason.startswith("a guess") and is_doubtful and not decoded.text.isascii():
            note(f"{self.name} declares no encoding; guessed {decoded.encoding}, which --encoding overrules")
        return loaded

    def document(self, args: Args) -> Document:
        from ..html.parser import build_document

        loaded = self.load(args)
        text = loaded.decoded.text
        if not text.strip():
            raise Nothing("it is empty")
        # Piped XML has no content type and no file name to say what it is.
        is_piped_xml = self.name == "-" and text.startswith("<?xml") and root_name(text) != "html"
        return build_document(loaded, is_piped_xml or None)


Reader = Callable[[Input, Args], list[Any]]
_Outcome = Union[list[Any], ScrapeError]


def nothing_found(problem: str, document: Document, selector: str, is_xpath: bool = False) -> Nothing:
    """The error for a selector that matched nothing, with the likely cause."""
    from .hints import with_cause

    def search(root: Document, query: str) -> object:
        return root.xpath(query) if is_xpath else root.select(query)

    return Nothing(with_cause(problem, document, search, selector))


def is_url(word: str) -> bool:
    return bool(re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+://", word))


def is_paged(args: Args) -> bool:
    """Whether each source is the first page of a list."""
    return args.next is not None or bool(args.page_param)


class Sources:
    def __init__(self, args: Args, words: list[str]) -> None:
        self.args, self.words = args, words
        self.is_paged = is_paged(args)
        self.has_failed = False
        self.pages_read = 0  # of the current list
        self.list_ended = False  # set when a page of a list turns out to have nothing
        protect_inputs(args, words)
        if args.encoding:
            try:
                named_encoding(args.encoding)
            except ScrapeError as error:
                raise UsageError(str(error)) from None
        if self.is_paged and (args.data or not all(map(is_url, words)) or (args.next and args.page_param)):
            raise UsageError(
                "going on to further pages needs a URL, no --data, and one of --next and --page-param"
            )

    @cached_property
    def session(self) -> Session:
        from .fetching import open_session

        return open_session(self.args, self.is_paged)

    def pages(self, word: str) -> Iterator[Input]:
        if not is_url(word):
            yield Input(word, sys.stdin.buffer.read() if word == "-" else _read_named_file(word))
            return
        from .fetching import fetch, fetch_pages

        if not self.is_paged:
            yield Input(mask_url(word), fetch(self.session, self.args, word))
            return
        self.list_ended, self.pages_read = False, 0
        for response in fetch_pages(self.session, self.args, word):
            self.pages_read += 1
            yield Input(mask_url(response.url), response)
            if self.list_ended:
                return
        if self.pages_read == 1 != self.args.max_pages:
            note(f"{mask_url(word)}: found no second page; if it has one, check --next or --page-param")

    def inputs(self) -> Iterator[Input]:
        """Every page of every source. One that fails is reported, and does not stop the rest."""
        for word in self.words:
            with self.reporting():
                yield from self.pages(word)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Note one source's failure. A mistake in the command would fail them all, so it is raised."""
        try:
            yield
        except (UsageError, SelectorError):
            raise
        except ScrapeError as error:
            self.fail(str(error))

    def fail(self, message: str) -> None:
        note(message)
        self.has_failed = True

    def records(self, read: Reader) -> Iterator[Any]:
        last: list[Any] = []
        for name, outcome in self._outcomes(read):
            if isinstance(outcome, (UsageError, SelectorError)):
                raise outcome
            if isinstance(outcome, ScrapeError):
                message = str(outcome) if str(outcome).startswith(name) else f"{name}: {outcome}"
                # Numbered pages go on for ever on some sites; the first empty one is the end.
                self.list_ended = bool(self.args.page_param)
                if not (isinstance(outcome, Nothing) and self.list_ended and last):
                    (note if isinstance(outcome, Nothing) else self.fail)(message)
            elif self.is_paged and self.pages_read > 1 and outcome == last:
                note(f"{name} has the same rows as the page before it, so the list ends there")
                self.list_ended = True
            else:
                last = outcome
                yield from (outcome if len(self.words) == 1 else (_with_source(name, one) for one in outcome))

    def emit(self, read: Reader) -> int:
        """Read every source and write the records. Returns the exit code."""
        records = self.records(read)
        return emit(self.args, self.whole(records) if self.is_paged else records) or int(self.has_failed)

    def whole(self, records: Iterator[Any]) -> Iterator[Any]:
        """A list that broke off must not take the place of a file that may hold all of it."""
        yield from records
        if self.has_failed and self.args.output and os.path.isfile(self.args.output):
            raise ScrapeError(
                f"the list broke off, so {self.args.output} was left as it was; to keep a part, name a new file"
            )

    def _outcomes(self, read: Reader) -> Iterator[tuple[str, _Outcome]]:
        task = partial(_read_safely, read, self.args)
        if self.args.jobs < 2 or len(self.words) < 2 or self.is_paged:
            yield from map(task, self.inputs())
            return
        from concurrent.futures import Future, ProcessPoolExecutor

        with ProcessPoolExecutor(min(self.args.jobs, len(self.words), 61)) as pool:  # 61: Windows
            running: deque[Future[tuple[str, _Outcome]]] = deque()
            for page in self.inputs():
                running.append(pool.submit(task, page))
                if len(running) > 4 * self.args.jobs:  # so that the pages are not all in memory
                    yield running.popleft().result()
            yield from (future.result() for future in running)


def _read_safely(read: Reader, args: Args, page: Input) -> tuple[str, _Outcome]:
    try:
        return page.name, read(page, args)
    except Nothing as error:
        # In a list, that is no end but a session that has run out.
        if is_paged(args) and re.search(rb"(?i)type=.?password|please (?:log|sign) ?in", page.content):
            if getattr(page.source, "history", None) or len(page.document(args).text) < 500:
                return page.name, ScrapeError("it is a login page, not a page of the list")
        return page.name, error
    except ScrapeError as error:
        return page.name, error


def _with_source(name: str, record: dict[str, Any]) -> dict[str, Any]:
    return {"source (file or URL)" if "source" in record else "source": name, **record}


def _read_named_file(word: str) -> bytes:
    if not os.path.exists(word) and re.match(r"(?:\S+@)?(?:localhost|[\w-]+(?:\.[\w-]+)+)(?:[:/]|$)", word):
        if not re.fullmatch(r"(?i)[^/]+\.(?:x?html?|xml|json|rss|atom|txt|xls|gz|mht(?:ml)?)", word):
            shown = mask_url(word)
            raise ScrapeError(f"{shown}: no such file; if it is a URL, it needs a scheme: https://{shown}")
    return read_file(word)
