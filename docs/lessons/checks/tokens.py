"""Chapter 3: `tokenize`, beside stdscrape's tokenizer."""

import random

from stdscrape.encoding.markup import split_attributes
from stdscrape.html.tokenizer import Tokenizer

from . import Case, Step


class Recorder:
    """Takes the place of the tree builder and its mode, and only writes the tokens down."""

    foreign = None
    awaiting = ""

    def __init__(self, text):
        self.tokens = []
        self.mode = self
        self.starts = self.ends = {}  # no tag has a rule of its own
        self.tokenizer = Tokenizer(text, self)
        self.tokenizer.run()

    def text(self, *args):  # a mode is given the builder first
        self.tokens.append(("text", args[-1]))

    def other_start(self, builder, name, attrs):
        self.tokens.append(("start", name, split_attributes(attrs)))
        self.awaiting = name if name in ("script", "style") else ""

    def other_end(self, builder, name):
        self.tokens.append(("end", name))

    def raw_contents(self, name, text):
        self.text(text)
        if ">" in self.tokenizer.text[self.tokenizer.match.end() + len(text) :]:
            self.other_end(self, name)

    def comment(self, text):
        if not text.startswith("?"):  # a browser keeps "<?xml?>" as a comment, and the chapter skips it
            self.tokens.append(("comment", text))

    def doctype(self, source):
        pass

    def in_foreign_element(self):
        return False


def joined(tokens):
    """It does not matter into how many tokens a run of text is cut."""
    if tokens is None:
        return None
    result = []
    for token in map(tuple, tokens):
        if token[0] == "text" and result and result[-1][0] == "text":
            result[-1] = ("text", result[-1][1] + token[1])
        elif token != ("text", ""):
            result.append(token)
    return result


def step(title, *cases, shrink=False):
    return Step(
        title,
        "tokenize({!r})",
        lambda tokens, text: joined(tokens.tokenize(text)),
        lambda text: joined(Recorder(text).tokens),
        [Case(text, hint=hint) for text, hint in cases],
        shrink,
    )


PIECES = [
    *"tea|1 < 2|&lt;i&gt;|\n|<p>|</P >|<br/>|<!-- <b> -->|<!DOCTYPE html>|<style>a>b{}</style>".split("|"),
    "<A\nHREF='?a=1&amp;b=2&region=3' title=\"2 > 1\">",
    "<input disabled value = 5>",
    "<script>a<b && '</p>'</SCRIPT>",
]


def random_page(seed):
    return "".join(random.Random(seed).choices(PIECES, k=12))


STEPS = [
    step(
        "text and tags",
        ("tea", 'Where there is no markup, the rest is one ("text", ...) token. Return the list.'),
        ("", "An empty text has no tokens."),
        ("<p>", 'read_tag appends ("start", name, {}), and returns the position after the ">".'),
        ("</p>", 'If TAG_NAME\'s group 1 is "/", the token is ("end", name), with no dict.'),
        ("a<b>c</b>d", "Text runs from `position` to the next markup, or to the end."),
        ("<H1></H1>", "Tag names ignore case: lower them."),
        ("<p> </p>\n", "White space is text too: keep it as it is."),
        ("<br/>", 'The "/" is no part of the name.'),
        ("a<", 'A "<" at the very end is text.'),
        ("1 < 2 <3", 'A "<" with no letter after it is text. Search for MARKUP, not for "<".'),
    ),
    step(
        "character references",
        ("a&amp;b", "Pass each run of text through unescape."),
        ("&lt;b&gt;", "Unescape after cutting the text off, or it turns into a tag."),
        ("&amp;lt;", "Unescape only once."),
    ),
    step(
        "attributes",
        ('<a href="x">', "Call read_attributes at the end of the name. Group 1 is a name, and 2 a value."),
        ("<a b='x' c=y>", "Match until ATTRIBUTE fails. The value is in group 2, 3 or 4."),
        ("<a b>", 'An attribute with no value has "", not None.'),
        ('<a B="X">', "Lower an attribute's name, and leave its value alone."),
        ('<a b="2>1">c', 'A ">" in quotes ends nothing. Search for it only after the attributes.'),
        ('<a b="" c=" d ">', "A value may be empty, and keeps its spaces."),
        ("<a b=1><i>", "Each tag has a new dict of attributes."),
        ("<a b=1 b=2>", "Of two attributes with one name, the first counts: use setdefault."),
        ("<a b=1 B=2>", "Lower a name before you ask whether the tag has it already."),
    ),
    step(
        "references in values",
        ('<a b="&amp;">', "Values hold references too."),
        ('<a b="&amp;&#233;">', 'A reference may be numeric, with a "#" after the "&". Decode each one.'),
        ('<a b="&amp;lt;&#xe9;">', "Decode each reference once. A number may be hexadecimal."),
        ('<a b="?x&region=1">', 'In a value, decode only the references that end in ";".'),
    ),
    step(
        "comments and doctypes",
        ("<!--a-->b", 'A comment is what lies between "<!--" and "-->". Go on after the three characters.'),
        ("<!--<b>-->", 'Only "-->" ends a comment, not ">".'),
        ("<!--a-->b<!--&lt;-->", 'A comment ends at the first "-->", and is not unescaped.'),
        ("<!--a\nb-->c", "A comment may run over several lines."),
        ("<?xml?>a", 'Skip "<?" up to its ">", and make no token.'),
        ("<!DOCTYPE html>a", 'Skip any other "<!" up to its ">", and make no token.'),
    ),
    step(
        "scripts and styles",
        ("<script>a<b>c</script>", "After a start tag in RAW_TEXT, all is text up to its own end tag."),
        ("<style><b></style>a", "<style> is in RAW_TEXT too. Leave its end tag to the main loop."),
        ("</style><b>", "Only a start tag begins raw text. After an end tag, return at once."),
        ("<SCRIPT src=a><b></script>", "Lower the name before you look for it in RAW_TEXT."),
        ("<script></style><b></script>", "Only the element's own end tag ends raw text."),
        ("<style>a</style>b<style>c</style>", "Stop at the first end tag after this start tag."),
        ("<script>&lt;</script>", "A script's text is not unescaped."),
        ("<script></p></scripts></script>", 'Only its own name, and then a space, "/" or ">", ends it.'),
        ("<script>a</SCRIPT >b", "The end tag may have capitals, and a space after the name."),
        ("<script>a</script/>b", 'A "/" after the name ends raw text too.'),
        ("<script>a</script\n>b", "Any white space may follow the end tag's name."),
    ),
    step(
        "pages that stop short",
        ("a<b", 'A tag with no ">" is dropped: append nothing, and return the end of the text.'),
        ('a<b c="d>e', "The quote never closes, so the tag never ends, and is dropped."),
        ("<!--ab", "An unfinished comment runs to the end. str.find gives -1 there; search does not."),
        ("<script>ab", "An unfinished script runs to the end."),
    ),
    step(
        "pages made at random",
        *[
            (random_page(seed), "Print `position` at each turn. Where does it go wrong?")
            for seed in range(25)
        ],
        shrink=True,
    ),
]
