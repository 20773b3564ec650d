"""How an element shows: the rules that text, tables, records and Markdown all share.

Style sheets are not read, and no script is run. What counts is an element's name, its `hidden`
and `style` attributes, and what it inherits from the elements around it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from .formulas import MATHML, SMALL, is_formula, math_nodes, script_nodes
from .leaves import Leaf

if TYPE_CHECKING:
    from .nodes import Element, Node

# https://html.spec.whatwg.org/multipage/rendering.html#non-replaced-elements
BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li
    listing main menu nav ol optgroup option p plaintext pre search section summary table tbody
    text textarea tfoot thead tr ul xmp mtr""".split()
)
HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
CELLS = ("td", "th", "mtd")
PREFORMATTED = frozenset("pre listing plaintext xmp textarea script style".split())
NEVER_SHOWN = frozenset(
    "head title style iframe noembed noframes datalist rp rt rtc audio video selectedcontent".split()
) | {Leaf.name}
_NOT_SHOWN = NEVER_SHOWN | {"script", "template"}  # but for TeX and shadow roots
_NOT_SHOWN_IN_SVG = frozenset("desc metadata defs annotation annotation-xml mphantom".split())
# An element shows as usual unless it has one of these names, or its attributes mention style.
NAMES_WITH_RULES = _NOT_SHOWN | _NOT_SHOWN_IN_SVG | PREFORMATTED | MATHML | {"sup", "sub", "slot"}

_DECLARATION = r"(?:^|;)\s*(display|visibility|white-space)\s*:\s*([\w-]+)\s*(!\s*important)?"
_BLOCK_DISPLAYS = ("block", "flex", "grid", "list-item", "table")
_WHITE_SPACE_KEPT = {
    **dict.fromkeys(["pre", "pre-wrap", "break-spaces"], "all"),
    **dict.fromkeys(["normal", "nowrap", "initial"], ""),
    "pre-line": "lines",
}
_IS_VISIBLE = {"visible": True, "initial": True, "hidden": False, "collapse": False}
_STREAMED_ID = r"S:[0-9a-f]+$"


class Style(NamedTuple):
    """The properties that an element's contents inherit from it."""

    keeps: str = ""  # which white space is not collapsed: "all", "lines" or none
    is_visible: bool = True
    script: str = ""  # a key of SMALL, in raised or lowered text
    slots: dict[tuple[Node, str], list[Any]] | None = None  # the nodes for each shadow root's slots

    def shown(self, text: str) -> str:
        if not self.is_visible:
            return ""
        return text.translate(SMALL[self.script]) if self.script else text


PLAIN = Style()


def layout_of(
    element: Element, outer: Style, before: str, siblings: Iterator[Any] | None
) -> tuple[list[Any], Style, bool] | None:
    """Return the nodes to read for an element, their style, and whether its own style makes it a block.

    The result is None if it does not show. `before` is the character before it. `siblings` gives the nodes
    that the caller has yet to read after it. It is None for the element whose text was asked for,
    which is read even if it is hidden.
    """
    name, nodes, style = element.name, element.nodes, outer
    if element.namespace == "xml":
        return nodes, style, False
    if siblings is not None and not _name_shows(element):
        return None
    declared = _properties_of(element)
    if siblings is not None and declared.get("display") == "none":
        return None
    if declared or name in PREFORMATTED:
        keeps = _WHITE_SPACE_KEPT.get(
            declared.get("white-space", ""), "all" if name in PREFORMATTED else outer.keeps
        )
        is_forced = siblings is None and name not in CELLS  # an invisible cell is a blank in its table
        is_visible = is_forced or _IS_VISIBLE.get(declared.get("visibility", ""), outer.is_visible)
        style = Style(keeps, is_visible, outer.script, outer.slots)
    if name in ("sup", "sub"):
        nodes, script = script_nodes(element, before)
        style = style._replace(script=script)
    elif name in MATHML and element.namespace == "math":
        nodes = math_nodes(element, before)
    elif name == "template" and element.namespace == "html":
        nodes, style = element.content.nodes, _with_slots(style, element, siblings)
    elif name == "slot" and outer.slots:
        nodes = outer.slots.pop((element.document, element.get("name", "")), nodes)
    display = declared.get("display") or (name == "math" and element.get("display"))
    return nodes, style, display in _BLOCK_DISPLAYS


def _with_slots(style: Style, template: Element, siblings: Iterator[Any] | None) -> Style:
    """Assign a shadow root's siblings to its slots: they show only where a <slot> of their name stands.

    https://dom.spec.whatwg.org/#finding-slots-and-slottables
    """
    slots = {} if style.slots is None else style.slots
    for node in siblings or ():
        name = "" if isinstance(node, (str, Leaf)) else node.get("slot", "")
        slots.setdefault((template.content, name), []).append(node)
    return style._replace(slots=slots)


def may_be_styled(element: Element) -> bool:
    """Tell, without splitting its attributes, whether they may change how an element shows."""
    attrs = element.raw_attrs
    if isinstance(attrs, str):
        source = attrs.lower()
        return "hidden" in source or ("style" in source and mentions_style(element._glance()))
    if "hidden" in attrs or "aria-hidden" in attrs:
        return True
    return "style" in attrs and mentions_style(attrs["style"].lower())


def mentions_style(words: str) -> bool:
    """Tell whether the text of some attributes has any of the words that these rules read."""
    return "hidden" in words or "display" in words or "visibility" in words or "white-space" in words


def is_shown(element: Element) -> bool:
    if element.namespace == "xml":
        return True
    return _name_shows(element) and _properties_of(element).get("display") != "none"


def is_hidden(element: Element) -> bool:
    """Tell whether an element's own attributes hide it, whatever its name. This holds in XML too."""
    declared = _properties_of(element)
    # An invisible cell still takes up its column.
    is_invisible = element.name not in CELLS and not _IS_VISIBLE.get(declared.get("visibility", ""), True)
    return is_invisible or declared.get("display") == "none"


def _name_shows(element: Element) -> bool:
    name = element.name
    if name == "template":
        return element.get("shadowrootmode", "").lower() in ("open", "closed")
    if name == "script" and "math/tex" in element._glance():  # MathJax draws it, just before it
        drawing = element.previous_sibling
        is_drawn = drawing is not None and "MathJax" in drawing.get("class", "") and bool(drawing.nodes)
        return element.get("type", "").startswith("math/tex") and not is_drawn
    return name not in _NOT_SHOWN and (name not in _NOT_SHOWN_IN_SVG or element.namespace == "html")


def _properties_of(element: Element) -> dict[str, str]:
    """Return the CSS properties that an element's attributes give it, once the page's scripts have run."""
    if not element.raw_attrs or not may_be_styled(element):
        return {}
    attrs = element.attrs
    declared = {} if attrs.get("hidden", "until-found") == "until-found" else {"display": "none"}
    if "style" in attrs:  # the last declaration wins, unless an earlier one is !important
        found = re.findall(_DECLARATION, attrs["style"].lower())
        declared.update((name, value) for name, value, _ in sorted(found, key=lambda parts: bool(parts[2])))
    if declared.get("display") == "none" and _is_revealed_later(element):
        del declared["display"]
    if declared.get("visibility") == "hidden" and (element.name in ("html", "body") or _is_article(element)):
        del declared["visibility"]
    if "aria-hidden" in attrs and (is_formula(element.previous_sibling) or is_formula(element.next_sibling)):
        declared["display"] = "none"  # a drawing of the MathML beside it, which is read instead
    return declared


def _is_revealed_later(element: Element) -> bool:
    """Tell whether a reader will see the content of an element that has `display: none`. That is so for the
    page itself, for a streamed part, and for the source of a formula that is drawn beside it."""
    if element.name in ("html", "body"):
        return True
    # React streams late content as <div hidden id="S:1">, or as <table hidden><tbody id="S:1">.
    parts = _within(element, 2) if element.name == "table" else [element]
    if any(re.search(_STREAMED_ID, part.get("id", "")) for part in parts):
        return True
    if is_formula(element):
        return "aria-hidden" in (element.next_sibling or ())
    body = element.parent
    if body is None or body.name != "body" or len(body.nodes) > 100:  # the limit keeps the time linear
        return False
    filled = [part for part in body.children if part.nodes and part.name not in _NOT_SHOWN | {"noscript"}]
    return filled == [element] and _is_article(element)


def _is_article(element: Element) -> bool:
    """Tell whether an element holds the main content, which pages hide until a script has laid it out."""
    names = [part.name for part in _within(element, 4)]
    return "main" in names or "article" in names or "h1" in names or names.count("p") >= 3


def _within(element: Element, depth: int) -> list[Element]:
    """Return an element and those inside it, down to a depth."""
    inside = element.children if depth else []
    return [element, *(part for child in inside for part in _within(child, depth - 1))]
