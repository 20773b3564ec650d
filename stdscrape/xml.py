"""XML, through `xml.etree`: as its elements, or as our own tree so that CSS and XPath work.

The text is decoded before expat sees it, because expat knows few encodings. External entities
are never loaded: no handler is set that could load one.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from xml.etree import ElementTree
from xml.parsers import expat

from .errors import LimitError, ParseError
from .limits import MAX_DEPTH, MAX_ENTITY_TEXT
from .source import Source, read_source
from .tree.leaves import Comment, Instruction
from .tree.nodes import Document, Element, Node

_ENTITY_REFERENCE = re.compile(r"&([^\s&;#<]+);")


def parse_xml(
    source: Source, *, content_type: str | None = None, encoding: str | None = None
) -> ElementTree.Element:
    """The root of any well-formed XML document, as an `xml.etree` element.

    `source` is a Response, bytes, a str of markup, a Path or an open binary file.
    `content_type` and `encoding` override what the source says of itself.

    >>> ss.parse_xml("<shop><item>Tea</item></shop>").findtext("item")
    'Tea'
    """
    return parse_strictly(read_source(source, None, content_type, encoding).decoded.text)


def parse_strictly(text: str) -> ElementTree.Element:
    """Return the root of well-formed XML, or raise ParseError."""
    builder = ElementTree.TreeBuilder()
    list(_parse_in_pieces(text, ElementTree.XMLParser(target=builder)))
    return builder.close()


def stream_xml(text: str) -> Iterator[ElementTree.Element]:
    """Yield the root, and then each of its children once it is complete. The root does not keep them."""
    builder = ElementTree.TreeBuilder()
    top = builder.start("top", {})  # a builder gives its tree at the end, but we can watch this grow
    # Small pieces keep few elements alive at once. But expat reads an unfinished tag anew with each.
    pieces = _parse_in_pieces(
        text, ElementTree.XMLParser(target=builder), size=max(1 << 13, len(text) // 500)
    )
    while len(top) == 0:
        next(pieces)
    yield (root := top[0])
    for _ in pieces:
        yield from root[:-1]  # the last may be unfinished
        del root[:-1]
    yield from root


def _parse_in_pieces(
    text: str, parser: ElementTree.XMLParser | _DocumentParser, size: int = 1 << 20
) -> Iterator[None]:
    """Feed the text to a parser, with a pause after each `size` characters and at the end."""
    body = text.lstrip()  # editors and templates leave blank lines before the declaration
    if not body:
        raise ParseError("the source is empty, not XML")
    try:
        if "<!ENTITY" in body or "<!ATTLIST" in body:
            _check_expansion(body)
        for start in range(0, len(body), size):  # expat would copy the whole text
            parser.feed(body[start : start + size])
            yield
        parser.close()
        yield
    except UnicodeEncodeError:
        raise ParseError("malformed XML: the text holds half of a surrogate pair") from None
    except (ElementTree.ParseError, expat.ExpatError) as error:
        line, column = (error.lineno, error.offset) if isinstance(error, expat.ExpatError) else error.position
        skipped = text[: len(text) - len(body)].split("\n")
        column += 1 + (len(skipped[-1]) if line == 1 else 0)
        problem = expat.ErrorString(error.code) or "an error"
        if "amplification" in problem:
            raise LimitError("this XML's entities expand to many times its size") from None
        if re.match(r"(?i)<!doctype html|<html", body):
            problem += " (this is an HTML page: use parse)"
        raise ParseError(
            f"malformed XML at line {line + len(skipped) - 1}, column {column}: {problem}"
        ) from None


def _check_expansion(text: str) -> None:
    """Raise LimitError if the DOCTYPE's entities would expand to too much text.

    Ten entities that each name the last ten times make a gigabyte, and only newer versions of expat
    refuse that. So the sizes are added up from the declarations, before any is used.
    """
    uses = Counter(_ENTITY_REFERENCE.findall(text))
    sizes = dict.fromkeys(["amp", "lt", "gt", "quot", "apos"], 1)
    named_early: set[str] = set()
    total = 0

    def add(characters: int) -> None:
        nonlocal total
        total += characters
        if total > MAX_ENTITY_TEXT:
            raise LimitError(f"this XML's DOCTYPE expands to over {MAX_ENTITY_TEXT:,} characters")

    def entity(name: str, is_parameter: bool, value: str | None, *rest: object) -> None:
        inner = _ENTITY_REFERENCE.findall(value or "")
        named_early.update(used for used in inner if used not in sizes)
        if name in named_early and inner:
            raise LimitError(f"the XML entity &{name}; is used before it is declared, or in itself")
        size = len(value or "") + sum(sizes.get(used, 0) for used in inner)
        if name in named_early:  # it may stand in every character counted so far
            add(total * size)
        add(sizes.setdefault(name, size) * (uses[name] or 1))

    def attribute(element: str, name: str, kind: str, default: str | None, required: int) -> None:
        add((len(default) + len(name)) * tags[element] if default else 0)

    def stop(*event: object) -> None:
        raise StopIteration

    tags = Counter(re.findall(r"<([^\s<>/!?]+)", text))
    scanner = expat.ParserCreate()
    scanner.EntityDeclHandler, scanner.AttlistDeclHandler = entity, attribute
    scanner.EndDoctypeDeclHandler = scanner.StartElementHandler = stop
    with suppress(StopIteration, expat.ExpatError):  # the real parse reports what is malformed
        scanner.Parse(text, True)


def fill_document(document: Document, text: str) -> Document:
    document.is_xml = True
    list(_parse_in_pieces(text, _DocumentParser(document)))
    return document


class _DocumentParser:
    """Builds our nodes, with names as written: `dc:creator`. `xml.etree` drops prefixes, so this uses expat itself."""

    def __init__(self, document: Document) -> None:
        self.current: Node = document
        self.depth = 0
        self.text: list[str] = []
        self.declared: dict[str, str] = {}  # xmlns attributes, for the next element
        self.expat = parser = expat.ParserCreate(namespace_separator="}")
        parser.namespace_prefixes = True
        parser.StartNamespaceDeclHandler = self.declare
        parser.StartElementHandler, parser.EndElementHandler = self.start, self.end
        parser.CharacterDataHandler = self.text.append
        parser.CommentHandler, parser.ProcessingInstructionHandler = self.comment, self.pi
        parser.DefaultHandlerExpand = self.refuse_unknown_entity

    def feed(self, text: str) -> None:
        self.expat.Parse(text, False)

    def close(self) -> None:
        self.expat.Parse("", True)
        del self.expat  # its handlers refer to us, and that cycle would keep its buffer in memory

    def refuse_unknown_entity(self, markup: str) -> None:
        """Gets the markup that no other handler takes, such as an entity that another file may define."""
        if markup.startswith("&"):
            error = expat.ExpatError()
            error.code = expat.errors.codes[expat.errors.XML_ERROR_UNDEFINED_ENTITY]
            error.lineno, error.offset = self.expat.CurrentLineNumber, self.expat.CurrentColumnNumber
            raise error

    def declare(self, prefix: str | None, uri: str | None) -> None:
        self.declared[f"xmlns:{prefix}" if prefix else "xmlns"] = uri or ""

    def start(self, tag: str, attrs: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise LimitError(f"the XML nests its elements more than {MAX_DEPTH:,} deep")
        named = {_as_written(key): value for key, value in attrs.items()}
        element = Element(_as_written(tag), {**self.declared, **named}, self.current)
        element.namespace = "xml"
        self.declared.clear()
        self._add(element)
        self.current = element

    def end(self, tag: str) -> None:
        self._add(None)
        self.depth -= 1
        assert self.current.parent is not None
        self.current = self.current.parent

    def comment(self, data: str) -> None:
        self._add(Comment(data))

    def pi(self, target: str, data: str) -> None:
        self._add(Instruction(target, data))

    def _add(self, node: Element | Comment | Instruction | None) -> None:
        if self.text:
            self.current.nodes.append("".join(self.text))
            self.text.clear()
        if node is not None:
            self.current.nodes.append(node)


def _as_written(name: str) -> str:
    """expat gives a name as "local", "uri}local" or "uri}local}prefix"."""
    parts = name.split("}")
    return f"{parts[-1]}:{parts[-2]}" if len(parts) > 2 else parts[-1]
