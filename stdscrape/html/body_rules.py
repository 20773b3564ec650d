"""The "in body" insertion mode, where most of a page is read.

https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody
"""

from __future__ import annotations

from ..encoding.markup import SPACE
from ..tree.controls import input_type
from ..tree.display import HEADINGS
from ..tree.nodes import Element
from .builder import TreeBuilder
from .foreign_rules import insert_foreign
from .formatting import adoption_agency, reopen_formatting
from .modes import AFTER_BODY, HEAD_TAGS, IN_BODY, IN_FRAMESET, IN_HEAD, IN_TABLE, Attrs
from .stack import BUTTON_SCOPE, LIST_ITEM_SCOPE, SCOPE, SPECIAL

_BLOCK_TAGS = """address article aside blockquote center details dialog dir div dl fieldset
    figcaption figure footer header hgroup main menu nav ol search section summary ul"""
_FORMATTING_TAGS = "b big code em font i s small strike strong tt u"
_LIST_ITEM_BARRIER = SPECIAL - {"address", "div", "p"}


def _end_tags(names: str) -> str:
    return " ".join("/" + name for name in names.split())


IN_BODY.borrow(IN_HEAD, HEAD_TAGS + " /template")
IN_BODY.ignore("caption col colgroup frame head tbody td tfoot th thead tr")
IN_BODY.on("param source track")(TreeBuilder.insert_void)
IN_BODY.on("noembed")(TreeBuilder.insert_raw)
IN_BODY.on(_end_tags(_BLOCK_TAGS + " button listing pre select dd dt"))(TreeBuilder.close)
IN_BODY.on(_end_tags(_FORMATTING_TAGS + " a nobr"))(adoption_agency)


@IN_BODY.on("#text")
def text_in_body(builder: TreeBuilder, text: str) -> None:
    if "\0" in text and not (text := text.replace("\0", "")):
        return
    if builder.formatting and builder.formatting[-1] is not builder.stack[-1]:
        reopen_formatting(builder)
    nodes = builder.stack[-1].nodes
    if builder.fostering or (nodes and type(nodes[-1]) is str):
        builder.insert_text(text)  # it must be moved, or joined to the text before it
    else:
        nodes.append(text)
    if builder.frameset_ok and text.strip(SPACE):
        builder.frameset_ok = False


@IN_BODY.on("*")
def start_inline(builder: TreeBuilder, name: str, attrs: Attrs) -> Element:
    if builder.formatting and builder.formatting[-1] is not builder.stack[-1]:
        reopen_formatting(builder)
    return builder.insert(name, attrs)


@IN_BODY.on("/*")
def end_inline(builder: TreeBuilder, name: str) -> None:
    builder.close(name, SPECIAL)


# The page's frame


@IN_BODY.on("html body")
def repeated_root(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    """A second <html> or <body> gives its attributes to the first."""
    if builder.depths[name] and not builder.depths["template"]:
        first = builder.stack[builder.depths[name][0]]
        for key, value in Element(name, attrs, first).attrs.items():
            first.attrs.setdefault(key, value)
        builder.frameset_ok &= name == "html"


@IN_BODY.on("frameset")
def start_frameset(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    """Frames replace a body that has shown nothing yet."""
    if builder.depths["body"] and builder.frameset_ok:
        builder.detach(builder.stack[1])
        builder.pop_through("body")
        builder.insert(name, attrs)
        builder.mode = IN_FRAMESET


@IN_BODY.on("/body /html")
def end_body(builder: TreeBuilder, name: str) -> None:
    """Nothing is closed, as content may still follow."""
    if builder.in_scope("body"):
        builder.mode = AFTER_BODY
        if name == "html":
            AFTER_BODY.end_tag(builder, name)


# Blocks


@IN_BODY.on(_BLOCK_TAGS + " p")
def start_block(builder: TreeBuilder, name: str, attrs: Attrs) -> Element:
    if builder.depths["p"]:
        builder.close("p", BUTTON_SCOPE)
    return builder.insert(name, attrs)


@IN_BODY.on("/p")
def end_paragraph(builder: TreeBuilder, name: str) -> None:
    if not builder.close(name, BUTTON_SCOPE):
        builder.insert_void(name)  # a stray </p> makes an empty paragraph


@IN_BODY.on("h1 h2 h3 h4 h5 h6")
def start_heading(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    builder.close("p", BUTTON_SCOPE)
    if builder.stack[-1].name in HEADINGS:
        builder.pop()
    builder.insert(name, attrs)


@IN_BODY.on("/h1 /h2 /h3 /h4 /h5 /h6")
def end_heading(builder: TreeBuilder, name: str) -> None:
    """It closes a heading of any level."""
    if builder.stack[-1].name != name and (depth := builder.innermost(HEADINGS)) > 0:
        name = builder.stack[depth].name
    builder.close(name)


@IN_BODY.on("li dd dt")
def start_list_item(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    """An item closes the one before it, unless another list or a table lies between them."""
    builder.frameset_ok = False
    if builder.stack[-1].name not in ("ul", "ol", "dl"):
        for other in ("li",) if name == "li" else ("dd", "dt"):
            if builder.close(other, _LIST_ITEM_BARRIER):
                break
    start_block(builder, name, attrs)


@IN_BODY.on("/li")
def end_list_item(builder: TreeBuilder, name: str) -> None:
    builder.close(name, LIST_ITEM_SCOPE)


@IN_BODY.on("pre listing plaintext xmp")
def start_preformatted(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    builder.close("p", BUTTON_SCOPE)
    if name == "xmp":
        reopen_formatting(builder)
    builder.insert_raw(name, attrs)
    builder.frameset_ok = False


@IN_BODY.on("table")
def start_table(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    if not builder.document.quirks:
        builder.close("p", BUTTON_SCOPE)
    builder.insert(name, attrs)
    builder.frameset_ok = False
    builder.mode = IN_TABLE


@IN_BODY.on("hr")
def horizontal_rule(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    builder.close("p", BUTTON_SCOPE)
    if builder.in_scope("select"):
        builder.pop_implied()
    builder.insert_void(name, attrs)
    builder.frameset_ok = False


# Formatting, and other inline elements


@IN_BODY.on(_FORMATTING_TAGS)
def start_formatting(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    builder.formatting.add(start_inline(builder, name, attrs))


@IN_BODY.on("a")
def start_link(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    """Links do not nest."""
    if builder.formatting and (earlier := builder.formatting.last(name)):
        adoption_agency(builder, name)
        if builder.formatting.last(name) is earlier:
            builder.formatting.discard(earlier)
        if builder.is_open(earlier):
            builder.splice(earlier.index, earlier.index + 1, [])
    builder.formatting.add(start_inline(builder, name, attrs))


@IN_BODY.on("nobr")
def start_nobr(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    reopen_formatting(builder)
    if builder.in_scope(name):
        adoption_agency(builder, name)
    start_formatting(builder, name, attrs)


@IN_BODY.on("applet marquee object")
def start_object(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    start_inline(builder, name, attrs)
    builder.push_marker()
    builder.frameset_ok = False


@IN_BODY.on("/applet /marquee /object")
def end_object(builder: TreeBuilder, name: str) -> None:
    if builder.close(name):
        builder.pop_marker()


@IN_BODY.on("area br embed img image keygen wbr /br")
def void_inline(builder: TreeBuilder, name: str, attrs: Attrs = "") -> None:
    """Old browsers read <image> as <img> and </br> as <br>, and pages rely on it."""
    if builder.formatting:
        reopen_formatting(builder)
    builder.insert_void("img" if name == "image" else name, attrs)
    builder.frameset_ok = False


@IN_BODY.on("iframe textarea")
def start_raw_inline(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    builder.insert_raw(name, attrs)
    builder.join_form(builder.stack[-1])
    builder.frameset_ok = False


@IN_BODY.on("rb rtc rp rt")
def start_ruby_part(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    if builder.in_scope("ruby"):
        builder.pop_implied(but="rtc" if name in ("rp", "rt") else "")
    builder.insert(name, attrs)


@IN_BODY.on("svg math")
def start_foreign(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    reopen_formatting(builder)
    insert_foreign(builder, name, name, attrs)


# Forms


@IN_BODY.on("form")
def start_form(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    """Forms do not nest."""
    if builder.depths["template"]:
        start_block(builder, name, attrs)
    elif builder.form is None:
        builder.form = start_block(builder, name, attrs)


@IN_BODY.on("/form")
def end_form(builder: TreeBuilder, name: str) -> None:
    """Only the form ends: what is open inside it stays open."""
    if builder.depths["template"]:
        builder.close(name)
        return
    form, builder.form = builder.form, None
    if form and builder.is_open(form) and builder.reachable(form.index, SCOPE):
        builder.pop_implied()
        builder.splice(form.index, form.index + 1, [])


@IN_BODY.on("button")
def start_button(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    builder.close(name)
    builder.join_form(start_inline(builder, name, attrs))
    builder.frameset_ok = False


@IN_BODY.on("input")
def input_in_body(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    if builder.context and builder.context.name == "select":
        return
    builder.close("select")
    element = start_inline(builder, name, attrs)
    builder.join_form(builder.pop())
    builder.frameset_ok = builder.frameset_ok and input_type(element) == "hidden"


@IN_BODY.on("select")
def start_select(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    """Inside a <select>, a second one acts as its end tag."""
    if not (builder.context and builder.context.name == name) and not builder.close(name):
        builder.join_form(start_inline(builder, name, attrs))
        builder.frameset_ok = False


@IN_BODY.on("option optgroup")
def start_option(builder: TreeBuilder, name: str, attrs: Attrs) -> None:
    if builder.in_scope("select"):
        builder.pop_implied(but="optgroup" if name == "option" else "")
    elif builder.stack[-1].name == "option":
        builder.pop()
    start_inline(builder, name, attrs)
