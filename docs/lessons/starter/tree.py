"""Chapter 4: build a tree from the events of html.parser."""

from html.parser import HTMLParser

from tokens import tokenize

VOID = set("area base br col embed hr img input link meta source track wbr".split())
BLOCKS = set("article div footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p section table ul".split())
TABLE_PARTS = {"thead", "tbody", "tfoot", "tr", "td", "th"}
BREAKS = BLOCKS | TABLE_PARTS | {"br", "dd", "dt", "title"}  # words do not run on across these


class Element:
    """`children` holds elements and strings, in the page's order."""

    def __init__(self, name, attrs, parent=None):
        self.name = name
        self.attrs = attrs
        self.parent = parent
        self.children = []

    def __repr__(self):
        return f"<{self.name}>"

    def elements(self):
        """The children that are elements."""
        return [child for child in self.children if isinstance(child, Element)]

    def text(self):
        """The words that a reader sees in here, with one space between them."""
        raise NotImplementedError  # step 3

    def spaced_text(self):
        raise NotImplementedError  # step 3


class TreeBuilder(HTMLParser):
    """`stack` holds the elements that are open, outermost first."""

    def __init__(self):
        super().__init__()
        self.stack = [Element("#document", {})]

    def handle_starttag(self, tag, attrs):
        self.imply_tags(tag)
        self.open(tag, {})  # step 2: the attributes

    def handle_startendtag(self, tag, attrs):
        raise NotImplementedError  # step 4

    def handle_endtag(self, tag):
        self.stack.pop()  # too simple: step 5 fixes it

    def handle_data(self, data):
        raise NotImplementedError  # step 1

    def open(self, name, attrs):
        raise NotImplementedError  # step 1

    def end(self, names, walls):
        """Close the innermost open element in `names`, and all inside it. Look no further than a wall."""
        raise NotImplementedError  # step 5

    def imply_tags(self, tag):
        """Act on the tags that an author may leave out before this start tag."""
        # Steps 6 and 7.


def parse(text):
    """The page as a tree, under an Element named "#document"."""
    builder = TreeBuilder()
    builder.feed(text)
    builder.close()  # or text at the very end may be held back
    return builder.stack[0]
