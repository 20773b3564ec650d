"""Cut HTML into tokens: text, start tags, end tags, comments and doctypes.

The standard describes a machine of eighty states that reads a character at a time. Here one
regex match takes a run of text and the tag after it, which gives the same tokens and leaves
the inner loop to C. `html.parser` is slower, and its tokens change between patch releases.
https://html.spec.whatwg.org/multipage/parsing.html#tokenization
"""

from __future__ import annotations

import re
import sys
from functools import cache

from ..encoding.markup import ATTRIBUTES, ascii_lower, unescape
from . import after_rules, head_rules, table_rules  # noqa: F401 (they fill in the modes)
from .builder import TreeBuilder

TEXT_AND_TAG = re.compile(
    rf"""([^<]*)                          # text, then
    (?: <(/?[a-zA-Z][^\t\n\f\r />]*)      # a tag's name, with the "/" of an end tag,
        (?: > | ({ATTRIBUTES}) (/?>|) )   # and its end, or its attributes and then its end;
      | )                                 # or else no tag, which is left to `_read_other`
    """,
    re.VERBOSE,
)
_MARKUP_START = re.compile(r"<(?:[a-zA-Z!?]|/[^>])")  # any other "<" is text
_COMMENT_END = re.compile(r"-(?:-!?>|(?:-!?)?\Z)")
_NEWLINE = r"\n|&#0*10(?![0-9]);?|&#[xX]0*[aA](?![0-9a-fA-F]);?|&NewLine;"
_SCRIPT_MARK = re.compile(r"<(?:!(?=--)|/?script[\t\n\f />])", re.IGNORECASE | re.ASCII)


def normalize_newlines(text: str) -> str:
    """The standard's "preprocessing the input stream"."""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _tag_of(written: str) -> tuple[str, bool]:
    """For "/DIV" and the like: its name, and whether it is an end tag."""
    return sys.intern(ascii_lower(written).lstrip("/").replace("\0", "\ufffd")), written[0] == "/"


class Tokenizer:
    """Feeds a builder the tokens of one text."""

    def __init__(self, text: str, builder: TreeBuilder) -> None:
        self.text = normalize_newlines(text)
        self.builder = builder
        self.match: re.Match[str] | None = None  # where we are, for `explain`
        self.tags: dict[str, tuple[str, bool]] = {}  # a page's thousand <div>s are worked out once

    def run(self) -> None:
        """Read the whole text. Each reader returns the position at which it stopped."""
        position = 0
        while position < len(self.text) or self.builder.awaiting:
            if self.builder.awaiting:
                position = self._read_contents(position)
            else:
                position = self._read_tags(position)

    def _read_tags(self, position: int) -> int:
        """The "data state": read text and tags until something else comes."""
        builder, tags = self.builder, self.tags
        for match in TEXT_AND_TAG.finditer(self.text, position):
            self.match = match
            text, written, attrs, end = match.groups()
            if written is None:
                return self._read_other(match.start())
            if text:
                text_rule = (builder.foreign or builder.mode).text
                text_rule(builder, unescape(text) if "&" in text else text)
            if end == "":  # a tag cut off by the end of the input is dropped
                break
            name, is_end = tags.get(written) or tags.setdefault(written, _tag_of(written))
            mode = builder.foreign or builder.mode
            if is_end:
                mode.ends.get(name, mode.other_end)(builder, name)
            else:
                builder.self_closing = end == "/>"
                mode.starts.get(name, mode.other_start)(builder, name, attrs or "")
                if builder.awaiting:
                    return match.end()
        return len(self.text)

    def _read_other(self, position: int) -> int:
        """Text that holds a lone "<", then a comment, doctype or CDATA section if one is next."""
        text, builder = self.text, self.builder
        start = _search(_MARKUP_START, text, position).start()
        if run := "".join(map(unescape, text[position:start].split("</>"))):
            builder.text(run)
        opening = text[start : start + 9]
        if not opening or re.match(r"</?[a-zA-Z]", opening):
            return start
        self.match = TEXT_AND_TAG.match(text, start)
        if opening.startswith(("<!-->", "<!--->")):
            builder.comment("")
            return text.index(">", start) + 1
        if opening.startswith("<!--"):
            close = _search(_COMMENT_END, text, start + 4)
            builder.comment(text[start + 4 : close.start()])
            return close.end()
        if opening == "<![CDATA[" and builder.in_foreign_element():
            end = _find(text, "]]>", start)
            if end > start + 9:
                builder.text(text[start + 9 : end])
            return end + 3
        end = _find(text, ">", start)
        if ascii_lower(opening) == "<!doctype":
            builder.doctype(text[start + 9 : end + 1])
        else:  # the "bogus comment state"
            builder.comment(text[start + (1 if opening[1] == "?" else 2) : end])
        return end + 1

    def _read_contents(self, position: int) -> int:
        """What follows a start tag that changes how text is read, such as <script> or <pre>."""
        text, builder = self.text, self.builder
        name, builder.awaiting = builder.awaiting, ""
        while name in ("pre", "listing") and text.startswith("</>", position):  # not even a token
            position += 3
        if name in ("pre", "listing", "textarea") and (skip := re.compile(_NEWLINE).match(text, position)):
            position = skip.end()  # authors put one there for the look of the source
        if name in ("pre", "listing"):
            return position
        if name == "plaintext":
            if position < len(text):
                builder.text(text[position:].replace("\0", "\ufffd"))
            return len(text)
        if name == "script":
            end = _end_of_script(text, position)
        else:
            end = _search(_end_tag(name), text, position).start()
        builder.raw_contents(name, text[position:end])
        return _search(TEXT_AND_TAG, text, end).end()


def _end_of_script(text: str, position: int) -> int:
    """Find a script's end tag. In `<!-- <script> </script> -->` the inner one does not count."""
    comment_end = -1  # the "script data escaped state" lasts until here
    nested = False  # the "script data double escaped state"
    for mark in _SCRIPT_MARK.finditer(text, position):
        in_comment = mark.start() < comment_end
        nested = nested and in_comment
        if mark[0] == "<!":
            if not in_comment:
                comment_end = _find(text, "-->", mark.end())
        elif mark[0][1] != "/":
            nested = in_comment
        elif nested:
            nested = False
        else:
            return mark.start()
    return len(text)


@cache
def _end_tag(name: str) -> re.Pattern[str]:
    return re.compile(rf"</{name}[\t\n\f />]", re.IGNORECASE | re.ASCII)


def _search(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str]:
    """The next match, or an empty one at the end of the text."""
    found = pattern.search(text, position) or TEXT_AND_TAG.match(text, len(text))
    assert found  # TEXT_AND_TAG matches anywhere
    return found


def _find(text: str, what: str, position: int) -> int:
    found = str.find(text, what, position)
    return found if found >= 0 else len(text)
