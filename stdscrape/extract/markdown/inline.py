"""Markdown within a line: escaping, emphasis, code and links.

A page's text must stay text: `[x](javascript:...)` or `<script>` written on a page is escaped,
so that it does not come alive when the Markdown is rendered.
https://spec.commonmark.org/0.31.2/#inlines
"""

from __future__ import annotations

import re
from itertools import groupby
from typing import NamedTuple

# Each pattern takes any sign that may matter, which is quick, and then looks more closely.
_INLINE_SIGN = re.compile(
    r"""[\\`*\[\]<~_&]
    (?: (?<![_&])                               # most signs always count;
      | (?<=_) (?: (?<![^\W_]_) | (?![^\W_]) )  # an underscore, unless it is inside a word;
      | (?<=&) (?=\#?\w*(?:;|\Z)) )             # an &, if it could begin a reference
    """,
    re.VERBOSE,
)
_UNFIT_IN_TARGET = re.compile(r"[\0- ()<>\\|`\x7f&](?:(?<!&)|(?=#?\w+;))")
# Matches up to where the backslash goes: after the digits of `1.`, or before a sign such as `#`.
_BLOCK_SIGN = re.compile(r"(?m)^(?:[0-9]+(?=[.)](?:\s|\\?$))|(?=[#>+=|:-]))")
# https://github.github.com/gfm/#autolinks-extension-
_BARE_URL = re.compile(
    r"""(?<![A-Za-z]) ( (?:https?://|www\.)
        (?: [^\s\0-\x1f<>()] | \([^\s\0-\x1f<>()]*\) )*  # brackets count only in pairs,
        (?<![.,:;!?"']) )                                 # and closing punctuation does not
    (\S*)""",
    re.VERBOSE,
)
_EMPHASIS_TAGS = {"**": "strong", "*": "em", "~~": "del"}


class Span(NamedTuple):
    """A piece of a paragraph. `marks` are the formats around it, outermost first: a sign such
    as "**" or "`", or "](url)" for a link."""

    marks: tuple[str, ...]
    text: str
    is_markdown: bool = False  # an image or a line break, which must not be escaped


def escape_markdown(text: str, in_link: bool = False) -> str:
    if in_link or ("://" not in text and "www." not in text):
        return _INLINE_SIGN.sub(lambda sign: "\\" + sign[0], text)
    parts = _BARE_URL.split(text)  # text, a URL, what touches its end, text, and so on
    pieces = [escape_markdown(part, in_link=True) for part in parts]
    for at in range(1, len(parts), 3):
        url = parts[at]
        # GitHub links a bare URL as far as the next space, and would take a backslash as part of it.
        if pieces[at : at + 2] != parts[at : at + 2]:
            target = "http://" + url if url.startswith("www.") else url
            fits_brackets = url == target and ";" not in url and "|" not in url
            pieces[at] = f"<{url}>" if fits_brackets else f"[{pieces[at]}{link_target(target)}"
            if not fits_brackets and pieces[at - 1].endswith("!"):  # that would make it an image
                pieces[at - 1] = pieces[at - 1][:-1] + "\\!"
    return "".join(pieces)


def _ends_in_bare_url(markdown: str) -> bool:
    word = markdown.rpartition(" ")[2].rpartition(">")[2].rpartition("\n")[2]
    return "](" not in word and _BARE_URL.search(word) is not None


def join_lines(lines: list[str]) -> str:
    """A backslash breaks a line. It must not touch a bare URL."""
    ended = [line + " " if _ends_in_bare_url(line) else line for line in lines[:-1]]
    return "\\\n".join([*ended, lines[-1]])


def escape_line_starts(text: str) -> str:
    """`1.` or `#` at the start of a line would begin a list or a heading."""
    if "\n" not in text and text[0].isalpha():
        return text
    return _BLOCK_SIGN.sub(lambda sign: sign[0] + "\\", text)


def link_target(url: str) -> str:
    """The `](url)` that ends a link or an image."""
    return f"]({_UNFIT_IN_TARGET.sub(_escape_in_target, url)})"


def _escape_in_target(sign: re.Match[str]) -> str:
    return "\\&" if sign[0] == "&" else f"%{ord(sign[0]):02X}"


def table_row(cells: list[str]) -> str:
    """One line of a pipe table, from cells that are Markdown already."""
    return "| " + " | ".join(cell.replace("|", "\\|").replace("\n", "<br>") for cell in cells) + " |"


def join_spans(spans: list[Span], level: int = 0, in_link: bool = False) -> str:
    """Write spans whose first `level` marks the caller writes. Marks nest five deep at most."""
    if len(spans) == 1 and len(spans[0].marks) == level:  # as in most links and paragraphs
        return spans[0].text if spans[0].is_markdown else escape_markdown(spans[0].text, in_link)
    groups = _groups(spans, level, in_link)
    pieces = [""]
    for (mark, text), next_group in zip(groups, [*groups[1:], ("", "")]):
        words = text.strip()
        if mark and words:  # the signs must touch the words, so white space goes outside them
            space_before, _, space_after = text.partition(words)
            before = (space_before or pieces[-1] or " ")[-1]
            after = space_after[0] if space_after else _first_character(*next_group)
            text = space_before + _wrap(mark, words, before, after, level > 0) + space_after
            if before == "!" and text.startswith("["):  # that would make the link an image
                pieces[-1] = pieces[-1].removesuffix("!") + "\\!"
            if not space_before and _ends_in_bare_url(pieces[-1]):
                text = "<!-- -->" + text  # or the signs would be taken as part of the URL
        pieces.append(text)
    return "".join(pieces)


def _groups(spans: list[Span], level: int, in_link: bool) -> list[tuple[str, str]]:
    """Join neighbours that have the same mark at this level, so that `<b>a</b><b>b</b>` gets one
    pair of signs. Gives each group's mark ("" for none) and the Markdown inside it."""
    groups = []
    for mark, run in groupby(spans, lambda span: span.marks[level] if level < len(span.marks) else ""):
        if mark == "`":  # nothing is escaped in code
            groups.append((mark, "".join([span.text for span in run])))
        elif mark:
            groups.append((mark, join_spans(list(run), level + 1, in_link or mark.startswith("]"))))
        else:
            for is_markdown, alike in groupby(run, lambda span: span.is_markdown):
                text = "".join([span.text for span in alike])
                groups.append(("", text if is_markdown else escape_markdown(text, in_link)))
    return groups


def _first_character(mark: str, text: str) -> str:
    """How a group will begin once it is written. "*" stands for any sign, and " " for the end."""
    if mark and not text[:1].isspace():
        return "*"
    return text[:1] or " "


def _wrap(mark: str, text: str, before: str, after: str, is_nested: bool) -> str:
    """Put a mark's signs round text that will stand between the characters `before` and `after`."""
    if mark == "`":
        fence = code_fence(text, 1)
        space = " " if text.startswith("`") or text.endswith("`") else ""
        return f"{fence}{space}{text}{space}{fence}"
    if mark.startswith("]"):
        return f"[{text}{mark}"
    # CommonMark's "flanking" rules: in `**a:**b` the signs would show. A tag always works.
    opens = before.isspace() or (before not in "*~" and (text[0].isalnum() or before in "([\"'"))
    closes = after.isspace() or (after not in "*~" and (text[-1].isalnum() or after in ".,:;!?)\"'"))
    may_close_outer = is_nested and mark.startswith("*") and not (before + after).isspace()
    if opens and closes and not may_close_outer:
        return mark + text + mark
    return f"<{_EMPHASIS_TAGS[mark]}>{text}</{_EMPHASIS_TAGS[mark]}>"


def code_fence(code: str, shortest: int) -> str:
    """A run of backticks that is longer than any in the code."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", code))])
