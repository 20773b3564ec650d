"""Chapter 3: cut HTML into text, start tags, end tags and comments."""

import re
from html import unescape

MARKUP = re.compile(r"<(?:/?[a-zA-Z]|[!?])")  # any other "<" is text
TAG_NAME = re.compile(r"<(/?)([^\s/>]+)")
ATTRIBUTE = re.compile(
    r"""[\s/]* ([^\s/>=]+)                              # a name, and perhaps
    (?: \s*=\s* (?: "([^"]*)"? | '([^']*)'? | ([^\s>]*) ) )?  # a value, in any of three forms
    """,
    re.VERBOSE,
)
RAW_TEXT = {"script", "style"}


def tokenize(text):
    """A list of ("text", text), ("start", name, attrs), ("end", name) and ("comment", text)."""
    raise NotImplementedError  # step 1


def search(pattern, text, position):
    """Where the pattern next matches, or the end of the text."""
    found = re.compile(pattern).search(text, position)
    return found.start() if found else len(text)


def read_tag(text, position, tokens):
    """Add the tag that begins at `position` to `tokens`. Return where to go on."""
    raise NotImplementedError  # step 1


def read_attributes(text, position):
    """The attributes that begin at `position`, as a dict, and where they end."""
    raise NotImplementedError  # step 3
