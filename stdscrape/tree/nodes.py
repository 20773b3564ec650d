"""Document and Element: the tree that parsing builds.

A page has thousands of elements and a scraper reads few, so an element is cheap to make:
it has slots, its text is plain `str`, and its attributes stay one unsplit string until
someone reads them. Walks keep their own stack, because Python's would overflow on deep pages.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, overload

from ..borrowed import NODE_HINTS, ClassText, refuse_names
from ..encoding.markup import restore_capitals, split_attributes, split_words
from ..errors import brief
from .leaves import Leaf
from .serialize import dump_tree, serialize
from .text import visible_text

if TYPE_CHECKING:
    from ..query.find import AttributeTest, NameTest

_Default = TypeVar("_Default")
_UNTESTED: Any = ...  # not None, as `id=None` asks for elements that have no id


class Node:
    """What documents and elements share: contents, and the ways to search them."""

    __slots__ = ("document", "name", "nodes", "parent")

    name: str
    parent: Node | None
    document: Document
    nodes: list[str | Element | Leaf]  # in order; a removed element leaves "" in its place

    @property
    def children(self) -> list[Element]:
        """The elements directly inside this node.

        >>> ss.parse("<p>a<b>b</b><i>c</i>").find("p").children
        [<b>, <i>]
        """
        return [node for node in self.nodes if type(node) is Element]

    @property
    def text(self) -> str:
        r"""What a reader sees: white space tidied, a line for each block, nothing hidden.

        >>> ss.parse("<li>Tea  <b>pot</b><li hidden>Jam<li>Oil").text
        'Tea pot\nOil'
        """
        return visible_text(self)

    @property
    def raw_text(self) -> str:
        """All the text inside, just as written: the DOM's `textContent`.

        >>> ss.parse("<li>Tea  <b>pot</b><li hidden>Jam").raw_text
        'Tea  potJam'
        """
        nodes = self.nodes
        if len(nodes) == 1 and type(nodes[0]) is str:
            return nodes[0]
        pieces = []
        stack = [iter(nodes)]
        while stack:
            for node in stack[-1]:
                if type(node) is str:
                    pieces.append(node)
                elif type(node) is Element:
                    stack.append(iter(node.nodes))
                    break
            else:
                stack.pop()
        return "".join(pieces)

    @property
    def html(self) -> str:
        """This node as markup, its own tags included: the DOM's `outerHTML`.

        >>> ss.parse("<p class=a>Tea").find("p").html
        '<p class="a">Tea</p>'
        """
        return serialize(self)

    def dump(self) -> str:
        """The tree as an indented outline, in the format of the html5lib tests.

        >>> print(ss.parse_fragment("<p>Tea").dump())
        | <p>
        |   "Tea"
        """
        return dump_tree(self)

    def find(
        self,
        name: NameTest = None,
        attrs: Mapping[str, AttributeTest] | None = None,
        *,
        class_: AttributeTest = _UNTESTED,
        id: AttributeTest = _UNTESTED,
        text: AttributeTest = None,
        recursive: bool = True,
        **attributes: Any,
    ) -> Element | None:
        """The first element that `find_all` would give for the same tests, or None.

        >>> ss.parse("<p>Tea<p id=b>Jam").find("p", id="b").text
        'Jam'
        """
        attributes["limit"] = 1
        found = self.find_all(name, attrs, class_=class_, id=id, text=text, recursive=recursive, **attributes)
        return found[0] if found else None

    def find_all(
        self,
        name: NameTest = None,
        attrs: Mapping[str, AttributeTest] | None = None,
        *,
        class_: AttributeTest = _UNTESTED,
        id: AttributeTest = _UNTESTED,
        text: AttributeTest = None,
        limit: int | None = None,
        recursive: bool = True,
        **attributes: AttributeTest,
    ) -> list[Element]:
        """The elements inside with this name and these attributes, in document order.

        A test is a string, a list of them, a regex, True, False or a function. `text` finds the
        innermost with that text, `limit` caps the count, and `recursive=False` looks only at children.
        Any other keyword, such as `href` or `data_id`, tests an attribute, as does each item of `attrs`.

        >>> ss.parse("<p class=new>Tea<p>Jam").find_all("p", class_="new")
        [<p class='new'>]
        """
        from ..query.find import search

        keywords = {"class_": class_, "id": id, **attributes}
        return search(self, name, attrs, keywords, text, limit, recursive)

    def select(self, css: str) -> list[Element]:
        """The elements inside that match a CSS selector, in document order.

        >>> ss.parse("<p><b>Tea</b></p><b>Jam</b>").select("p > b")
        [<b>]
        """
        from ..query.css.compiler import select_among

        return select_among(self.descendants(), css, self)

    def select_one(self, css: str) -> Element | None:
        """The first element inside that matches a CSS selector, or None.

        >>> ss.parse("<p>Tea<p>Jam").select_one("p + p").text
        'Jam'
        """
        found = self.select(css)
        return found[0] if found else None

    def xpath(self, expression: str, *, variables: Mapping[str, Any] | None = None) -> Any:
        """Evaluate XPath 1.0: a list of elements and strings, a str, a float or a bool.

        `variables` gives the value of each `$name` in the expression.

        >>> ss.parse("<p id=a>Tea").xpath("//p[@id=$id]/text()", variables={"id": "a"})
        ['Tea']
        """
        from ..query.xpath.compiler import evaluate_xpath

        return evaluate_xpath(self, expression, variables or {})

    def descendants(self) -> list[Element]:
        """Every element inside, in document order.

        >>> ss.parse("<p>Tea").descendants()
        [<html>, <head>, <body>, <p>]
        """
        found = []
        stack = [iter(self.nodes)]
        while stack:
            for node in stack[-1]:
                if type(node) is Element:
                    found.append(node)
                    inner = node.nodes
                    if len(inner) > 1 or (inner and type(inner[0]) is Element):
                        stack.append(iter(inner))
                        break
            else:
                stack.pop()
        return found

    def __str__(self) -> str:
        return self.html

    def __reduce__(self) -> NoReturn:
        raise TypeError("a node cannot be pickled or copied; pass on its .text or .html instead")


class Document(Node):
    """A parsed page, an XML document or a fragment."""

    __slots__ = ("base", "elements", "encoding", "form_owners", "is_xml", "numbers", "order", "quirks", "url")

    def __init__(self, url: str | None = None, encoding: str = "utf-8") -> None:
        self.name = "#document"
        self.parent = None
        self.document = self
        self.nodes = []
        self.url = url
        self.encoding = encoding
        self.is_xml = False
        self.quirks = False  # the doctype asks for the behaviour of old browsers
        self.form_owners: dict[Element, Element] = {}  # see TreeBuilder.join_form
        # What queries have worked out, kept until `Element.remove` makes it wrong:
        self.elements: list[Element] | None = None  # all of them, in order
        self.base: list[Element] | None = None  # the first <base href>, if there is one
        self.numbers: dict[Node, dict[Any, dict[Element, int]]] = {}  # by parent, for :nth-child
        self.order: dict[Any, int] = {}  # each node's place, for XPath

    def descendants(self) -> list[Element]:
        """Every element of the document, in order.

        >>> ss.parse_fragment("<p><b>Tea").descendants()
        [<p>, <b>]
        """
        # Most pages get several queries, and walking the tree is most of a query's cost.
        if self.elements is None:
            self.elements = super().descendants()
        return self.elements[:]

    @property
    def language(self) -> str:
        """The `lang` of the root element, or ""."""
        return next((root.get("lang") or root.get("xml:lang", "") for root in self.children), "")

    def base_href(self) -> str | None:
        """The `href` of the first <base> that has one.

        >>> ss.parse("<base href=/shop/>").base_href()
        '/shop/'
        """
        if self.base is None:  # readers that are called for each row would search each time
            self.base = [tag for tag in self.descendants() if tag.name == "base" and "href" in tag][:1]
        return self.base[0]["href"] if self.base else None

    def __repr__(self) -> str:
        return f"<Document {self.url}>" if self.url else "<Document>"


class Element(Node):
    """A tag with its attributes and contents."""

    __slots__ = ("content", "index", "namespace", "raw_attrs")

    content: Document  # only a <template> has it: its contents are not part of the page

    def __init__(self, name: str, attrs: str | dict[str, str], parent: Node, index: int = 0) -> None:
        self.name = name
        self.raw_attrs = attrs  # as written in the tag, until `attrs` splits them
        self.parent = parent
        self.document = parent.document
        self.nodes = []
        self.namespace = "html"  # or "svg", "math" or "xml"
        # Its place in the parser's stack, then among its siblings. Only a hint: check it.
        self.index = index

    @property
    def attrs(self) -> dict[str, str]:
        """The attributes, in the order written.

        >>> ss.parse("<a href=/tea hidden>").find("a").attrs
        {'href': '/tea', 'hidden': ''}
        """
        attrs = self.raw_attrs
        if isinstance(attrs, str):
            attrs = self.raw_attrs = split_attributes(attrs) if attrs else {}
            if self.namespace in ("svg", "math"):
                attrs = self.raw_attrs = restore_capitals(attrs, self.namespace)
        return attrs

    def _glance(self) -> str:
        """Return the attributes' names and values as lower-case text, to search for a word with no & or ".

        Searching the unsplit source rules out most elements, and is far cheaper than splitting it.
        It is split only if it has a character reference that may stand for part of a word.
        """
        source = self.raw_attrs
        if type(source) is str and (
            "&" not in source or source.count("&") == source.count("&amp;") + source.count("&quot;")
        ):
            return source.lower()
        attrs = self.attrs
        return " ".join([*attrs, *attrs.values()]).lower()

    @property
    def classes(self) -> list[str]:
        """The words of the `class` attribute.

        >>> ss.parse("<p class='item new'>").find("p").classes
        ['item', 'new']
        """
        return split_words(self.attrs.get("class", ""))

    @overload
    def get(self, name: str) -> str | None: ...
    @overload
    def get(self, name: str, default: _Default) -> str | _Default: ...
    def get(self, name: str, default: Any = None) -> Any:
        """The value of the attribute with this name, or `default`.

        >>> ss.parse("<a href=/tea>").find("a").get("rel", "none")
        'none'
        """
        return self.attrs.get(name, default)

    def __getitem__(self, name: str) -> str:
        try:
            return ClassText(self.attrs[name]) if name == "class" else self.attrs[name]
        except KeyError:
            raise KeyError(f"{self!r} has no attribute {name!r}; .get() gives None") from None

    def __contains__(self, name: str) -> bool:
        return name in self.attrs

    def __iter__(self) -> NoReturn:
        raise TypeError("this is one element, not a list; loop over its .children or .select()")

    def ancestors(self) -> Iterator[Element]:
        """The elements around this one, nearest first.

        >>> list(ss.parse("<p>").find("p").ancestors())
        [<body>, <html>]
        """
        node = self.parent
        while type(node) is Element:
            yield node
            node = node.parent

    def closest(self, css: str) -> Element | None:
        """This element or the nearest one around it that matches a CSS selector.

        >>> ss.parse("<ul><li><b>Tea").find("b").closest("ul")
        <ul>
        """
        from ..query.css.compiler import select_among

        found = select_among([self, *self.ancestors()], css, self)
        return found[0] if found else None

    @property
    def next_sibling(self) -> Element | None:
        """The next element with the same parent. Text is passed over.

        >>> ss.parse("<dt>Tea<dd>2.50").find("dt").next_sibling
        <dd>
        """
        return self._sibling(1)

    @property
    def previous_sibling(self) -> Element | None:
        """The element before this one with the same parent. Text is passed over.

        >>> ss.parse("<dt>Tea<dd>2.50").find("dd").previous_sibling
        <dt>
        """
        return self._sibling(-1)

    @property
    def text_after(self) -> str:
        """The line of text that follows this element in its parent, up to the next label like it.

        >>> ss.parse("<b>Price:</b> <i>24</i>.00<br>In stock").find("b").text_after
        '24.00'
        """
        from ..query.after import line_after

        return line_after(self)

    @property
    def css_path(self) -> str:
        """A short CSS selector that finds this element, and no other, in its document.

        >>> ss.parse("<p>Tea<p class=new>Jam").find(class_="new").css_path
        'p.new'
        """
        from ..query.paths import css_path_to

        return css_path_to(self)

    @property
    def xpath_path(self) -> str:
        """A short XPath expression that finds this element, and no other, in its document.

        >>> ss.parse("<p>Tea<p id=b>Jam").find(id="b").xpath_path
        "//p[@id='b']"
        """
        from ..query.paths import xpath_to

        return xpath_to(self)

    def remove(self) -> None:
        """Take this element out of the tree. The text after it stays.

        >>> page = ss.parse("<p>Tea<sup>1</sup> pot")
        >>> page.find("sup").remove()
        >>> page.text
        'Tea pot'
        """
        if self.parent is not None:
            # No sibling shifts, so removing many in a row takes linear time.
            self.parent.nodes[self.position()] = ""
            document = self.document
            document.elements = None  # `order` stays, as the other nodes keep theirs
            document.numbers.pop(self.parent, None)
            if document.base and self in (document.base[0], *document.base[0].ancestors()):
                document.base = None
            self.parent = None

    def position(self) -> int:
        """Where this element is in its parent's `nodes`.

        >>> ss.parse("<p>Tea <b>pot</b>").find("b").position()
        1
        """
        assert self.parent is not None
        nodes = self.parent.nodes
        if self.index >= len(nodes) or nodes[self.index] is not self:
            for index, node in enumerate(nodes):
                if type(node) is Element:
                    node.index = index
        return self.index

    def _sibling(self, step: int) -> Element | None:
        if self.parent is not None:
            nodes = self.parent.nodes
            for index in range(self.position() + step, len(nodes) if step > 0 else -1, step):
                node = nodes[index]
                if type(node) is Element:
                    return node
        return None

    def __repr__(self) -> str:
        attrs = "".join(f" {name}={brief(value, 40)!r}" for name, value in self.attrs.items())
        return f"<{brief(self.name + attrs)}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:  # what a notebook shows
        printer.text(f"{self!r} {brief(self.text, 60)!r}")


_BORROWED_BY_NODES = refuse_names(Node, NODE_HINTS, if_called="use .find_all(...)")


def with_attribute(elements: list[Element], name: str, holding: str = "") -> list[Element]:
    """Return the elements that have an attribute. Most of those whose value lacks `holding` are left out, but
    the caller must still test the value."""
    clue = holding or name
    word = clue.lower() if clue.isascii() and "&" not in clue and '"' not in clue else ""
    return [
        element
        for element in elements
        if (attrs := element.raw_attrs)
        and (type(attrs) is dict or word in element._glance())
        and name in element.attrs
    ]
