"""Chapter 4: `parse`, beside `ss.parse_fragment`, which adds no <html>, <head> or <body> either."""

import random

import stdscrape as ss

from . import Case, Step

# html.parser sees a whole tag here. A tokenizer may take \xa0 for a space and so see a quote that
# never closes. Either reading will do, so the tree is not compared.
BROKEN_TAG = '<a\xa0b="c>'


def outline(nodes, children):
    """A tree on one line: `<p id=a>b<br></p>` is p{'id': 'a'}['b', br[]]."""
    parts = []
    for node in nodes:
        if not isinstance(node, str):
            attrs = dict(sorted(node.attrs.items()))
            parts.append([f"{node.name}{attrs or ''}{outline(children(node), children)}"])
        elif parts and isinstance(parts[-1], str):  # text may come in several pieces
            parts[-1] += node
        else:
            parts.append(node)
    return "[" + ", ".join(repr(part) if isinstance(part, str) else part[0] for part in parts) + "]"


def your_tree(tree, text):
    root = tree.parse(text)
    if text == BROKEN_TAG:
        return "no error"
    waiting = [root]
    for element in waiting:
        for child in element.children:
            if not isinstance(child, str):
                if child.parent is not element:
                    return f"the parent of <{child.name}> is {child.parent!r}, and should be {element!r}"
                waiting.append(child)
    return outline(root.children, lambda element: element.children)


def our_tree(text):
    if text == BROKEN_TAG:
        return "no error"
    return outline(ss.parse_fragment(text).nodes, lambda element: element.nodes)


def step(title, *cases, shrink=False):
    cases = [Case(text, hint=hint) for text, hint in cases]
    return Step(title, "parse({!r})", your_tree, our_tree, cases, shrink)


def random_block(chance, depth):
    """Sound HTML, less some of the end tags that may be left out."""

    def several(name, make):
        count = chance.randint(1, 2)
        return "".join(f"<{name}>{make()}" + chance.choice(["", f"</{name}>"]) for _ in range(count))

    def inner():
        return random_block(chance, depth - 1)

    kind = chance.choice(["div", "ul", "table"]) if depth else "text"
    if kind == "div":
        return f"<div>{several('p', lambda: 'a')}{inner()}</div>"
    if kind == "ul":
        return f"<ul>{several('li', inner)}</ul>"
    if kind == "table":
        return f"<table>{several('tr', lambda: several('td', inner))}</table>"
    return chance.choice(["tea", "a<br>b", "<span id=c>d</span>", "<img src=e>"])


STEPS = [
    step(
        "push and pop",
        ("tea", "handle_data appends the text to the children of self.stack[-1]."),
        ("<p></p>", "open makes an Element that knows its parent, and adds it to that parent's children."),
        ("<p>a</p>b", "open pushes the new element, so that what follows goes inside it."),
        ("<div><b>a</b><i>b</i></div>", "The parent is the top of the stack, self.stack[-1]."),
        ("a&b", "Call builder.close(): html.parser may hold back the last of the text."),
    ),
    step(
        "attributes",
        ('<a href="x"></a>', "Pass open a dict of the attributes."),
        (
            '<a b="?x&region=1" c></a>',
            "html.parser's attrs are not a browser's. Tokenize get_starttag_text().",
        ),
        (BROKEN_TAG, "For a very broken tag, tokenize may give no token. Use {} then."),
    ),
    Step(
        "the text of an element",
        "parse({!r}).text()",
        lambda tree, text: tree.parse(text).text(),
        lambda text: " ".join(ss.parse_fragment(text).text.split()),
        [
            Case("tea", hint="spaced_text joins the children's pieces. A string is its own piece."),
            Case(" a \n b ", hint='Squeeze the white space: " ".join(text.split()).'),
            Case("<b>T</b>ea", hint="Join the pieces with nothing between them."),
            Case("<b>hot </b>tea", hint="Call the child's spaced_text, not its text, which trims."),
            Case("a<p>b</p>c", hint="An element in BREAKS has a space on each side."),
            Case("a<br>b<dd>c", hint="Use BREAKS, which holds more than BLOCKS."),
            Case("a<script>b</script><style>c</style>", hint="A reader sees no <script> or <style>."),
        ],
    ),
    step(
        "elements with no end",
        ("<br>a", "Add an element in VOID to the tree, but do not push it."),
        ("<input><meta><wbr>a", "Use the whole of VOID."),
        ("<p><img/>a</p>", "<img/> is a start tag alone: call only handle_starttag."),
        ("<img src=a />", "A tag that ends in /> keeps its attributes."),
        ("<div/>a", 'The "/" closes nothing. Only the name says whether an element is void.'),
    ),
    step(
        "end tags that do not match",
        ("<div><span>a</div>b", "An end tag closes its own element, and all that is open inside it."),
        ("<div><i>a</div><div></div>", 'Pass names as a set. With a string, "i" in "div" is true.'),
        ("<div><b>a</div><div></div>", 'Pass walls as a set. With a string, "b" in "table" is true.'),
        ("<div>a</span>b</div>", "If no element of that name is open, close nothing."),
        ("<div><div>a</div>b</div>", "Search from the top of the stack, and stop at the first that fits."),
        (
            "<div><table><tbody><tr><td>a</div>b</table></div>",
            "Stop at a wall: an end tag does not reach out of a table.",
        ),
        ("<table></table>a", "Test `names` before `walls`, or </table> stops at its own table."),
    ),
    step(
        "end tags that were left out",
        ("<p>a<p>b", "In imply_tags, a tag in BLOCKS ends an open <p>."),
        ("<p>a<span>b</span><div>c", "Every tag in BLOCKS ends a <p>, and no other tag does."),
        ("<ul><li>a<li>b</ul>c", "<li> ends an open <li>."),
        ("<ul><li><span>a<li>b</ul>", "The open <li> may not be on top of the stack. Use end."),
        ("<ul><li><i>a<li></ul>", 'Pass names as a set. With a string, "i" in "li" is true.'),
        ("<p><b>a<p>", 'Pass walls as a set. With a string, "b" in "table" is true.'),
        ("<p><span>a<h2>b</h2>", "The open <p> may not be on top of the stack. Use end."),
        ("<ul><li><ul><li>a</ul></ul>", "An inner list's item must not end the outer: `ul` is a wall."),
        ("<ul><li><ol><li>a</ol></ul>", "`ol` is a wall too."),
    ),
    step(
        "tables",
        ("<table><tr></table>", "Open a tbody when a <tr> would go straight into a table."),
        ("<table><tr><th>a<td>b<td>c</table>", "A cell ends an open td or th."),
        ("<table><tr><td>a<th>b<th>c</table>", "A <th> ends an open cell, as a <td> does."),
        ("<table><tr><td><b>a<td>b</table>", "Close all that is inside the cell. Pass walls as a set."),
        ("<table><tr><td>a<tr><td>b</table>", "A row ends the open cell and row, and stays in their tbody."),
        (
            "<ul><li><table><tr><td><li>a</table></ul>",
            "An item in a cell ends none outside the table: a wall.",
        ),
        ("<table><tbody><tr><td>a<tfoot><tr><td>b<tbody></table>", "tfoot is a row group too."),
        ("<table><tr><td>a<tfoot><tr><td>b</table>", "A row group also ends a tbody that you supplied."),
        ("<table><tbody><tr><td>a<thead></table>", "thead also ends the row group before it."),
        ("<table><tr><td><table><tbody></table>a</table>", "A row group ends none outside its own table."),
        ("<table><thead><tr><th>a<tbody><tr><td>b</table>", "A row group ends the group before it."),
        (
            "<table><tr><td><table><tr><td>a</table>b</table>",
            "An inner table's rows and cells must not end the outer's: `table` is a wall.",
        ),
    ),
    step(
        "pages made at random",
        *[
            (random_block(random.Random(seed), 3), "Print the stack at each tag. Is a wall missing?")
            for seed in range(25)
        ],
        shrink=True,
    ),
]
