"""`parse` and `parse_fragment`: join the tokenizer to the tree builder."""

from __future__ import annotations

from typing import Union

from ..encoding.markup import ascii_lower
from ..source import Loaded, Source, read_source, root_name
from ..tree.nodes import Document, Element, Node
from .builder import TreeBuilder
from .modes import IN_FOREIGN_CONTENT, IN_TEMPLATE
from .tokenizer import Tokenizer, normalize_newlines

PageSource = Union[Source, Node]

_XML_EXTENSIONS = (".xml", ".rss", ".atom", ".rdf", ".svg", ".kml", ".gpx", ".opml", ".xsd")
_TEXT_ONLY = "title textarea style xmp iframe noembed noframes script plaintext".split()


def parse(
    source: Source,
    *,
    url: str | None = None,
    content_type: str | None = None,
    encoding: str | None = None,
    xml: bool | None = None,
) -> Document:
    """Build the tree that a browser would. Any text parses as HTML.

    A source is read as XML if `xml` is true, or if its content type or file name says XML and
    its root is not <html>. `url` is the page's address, for making links absolute.

    `source` is a Response, bytes, a str of markup, a Path or an open binary file.
    `content_type` and `encoding` override what the source says of itself.

    >>> ss.parse("<p>Tea<p>Jam").find_all("p")
    [<p>, <p>]
    """
    if isinstance(source, Node):
        raise TypeError("this source is parsed already; use it as it is")
    return build_document(read_source(source, url, content_type, encoding), xml)


def parse_fragment(markup: str, context: str = "div") -> Document:
    """Parse markup as the contents of an element, as setting `innerHTML` does.

    `context` names that element: "tr" for a row's cells, "svg path" for a foreign one.

    >>> ss.parse_fragment("<td>Tea", context="tr").html
    '<td>Tea</td>'
    """
    namespace, _, name = context.strip().rpartition(" ")
    if not name or namespace not in ("", "svg", "math"):
        raise ValueError(f"context must be like 'div', 'svg path' or 'math mi', not {context!r}")
    document = Document()
    builder = TreeBuilder(document)
    builder.context = Element(context.strip() if namespace else ascii_lower(name), "", document)
    name = builder.context.name
    builder.open_html("")
    if namespace:
        builder.foreign = IN_FOREIGN_CONTENT
    elif name == "template":
        builder.template_modes.append(IN_TEMPLATE)
    elif name == "form":
        builder.form = builder.context
    builder.reset_mode()
    if name in _TEXT_ONLY:  # no end tag can close an element that had no start tag
        builder.raw_contents(name, normalize_newlines(markup))
    else:
        Tokenizer(markup, builder).run()
    root = builder.finish().children[0]
    document.nodes = root.nodes
    for child in root.children:
        child.parent = document
    return document


def as_node(source: PageSource) -> Node:
    """What every HTML reader starts with: a node as it is, anything else parsed."""
    return source if isinstance(source, Node) else parse(source)


def build_document(loaded: Loaded, xml: bool | None = None) -> Document:
    document = Document(loaded.url, loaded.decoded.encoding)
    if _is_xml(loaded) if xml is None else xml:
        from ..xml import fill_document

        return fill_document(document, loaded.decoded.text)
    builder = TreeBuilder(document)
    Tokenizer(loaded.decoded.text, builder).run()
    return builder.finish()


def _is_xml(loaded: Loaded) -> bool:
    text = loaded.decoded.text
    named_xml = loaded.media_type.endswith(("/xml", "+xml")) or (
        loaded.media_type != "text/html" and loaded.name.lower().removesuffix(".gz").endswith(_XML_EXTENSIONS)
    )
    return named_xml and root_name(text) not in ("html", "")
