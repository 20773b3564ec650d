"""A token with its place in the source, the rules that it meets, and what is wrong in how it is written."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from ..errors import brief
from ..html.modes import IN_BODY, IN_CAPTION, IN_CELL, IN_ROW, IN_TABLE, IN_TABLE_BODY, Mode
from ..html.tokenizer import TEXT_AND_TAG

_INHERITS = {IN_CAPTION: IN_BODY, IN_CELL: IN_BODY, IN_TABLE_BODY: IN_TABLE, IN_ROW: IN_TABLE}
_OTHER_RULES = {"comment": "comment", "doctype": "doctype", "eof": "finish"}  # the builder's methods


class Token(NamedTuple):
    """One token. Its source runs from `start` to the start of the next."""

    kind: str  # "start", "end", "text", "comment", "doctype", "unfinished" or "eof"
    value: str
    attrs: dict[str, str]
    start: int

    def __str__(self) -> str:
        named = {"start": f"<{self.value}>", "end": f"</{self.value}>", "eof": "the end of the page"}
        named["unfinished"] = f"the tag <{brief(self.value, 24)}"
        return named.get(self.kind, f"the {self.kind} {brief(self.value.strip() or self.value, 24)!r}")


def rules_for(token: Token, mode: Mode) -> Iterator[tuple[str, str]]:
    """Yield the names of a mode and of its rule for a token.

    If the mode uses another mode's rule, the rule's name is "", and that mode follows.
    """
    if token.kind in _OTHER_RULES:
        yield mode.name, _OTHER_RULES[token.kind]
    elif other := _mode_deferred_to(mode, token):
        yield mode.name, ""
        yield from rules_for(token, other)
    else:  # a rule that another function made is known by its maker's name
        yield mode.name, _rule_in(mode, token).__qualname__.partition(".<locals>")[0].rpartition(".")[2]


def _mode_deferred_to(mode: Mode, token: Token) -> Mode | None:
    """Find where the standard says "process the token using the rules for" another mode."""
    rule = _rule_in(mode, token)
    function = rule.args[0] if isinstance(rule, partial) else rule
    if hasattr(function, "__self__"):  # the rule is a mode's own method, such as IN_HEAD.start_tag
        other: Mode | None = function.__self__
    else:  # or it may be a copy of another mode's
        other = _INHERITS.get(mode, IN_BODY if token.kind == "text" else None)
        if other and _rule_in(other, token) is not rule:
            return None
    return None if other is mode else other


def _rule_in(mode: Mode, token: Token) -> Any:
    if token.kind == "start":
        return mode.starts.get(token.value, mode.other_start)
    return mode.ends.get(token.value, mode.other_end) if token.kind == "end" else mode.text


def tokenizer_error(token: Token, source: str, in_foreign_element: bool) -> tuple[str, str] | None:
    """Say what the tokenizer made of a token that is badly written, and why. Return None for a good one."""
    if token.kind in ("start", "end", "unfinished"):
        return _error_in_tag(token, source)
    opening = source[token.start : token.start + len("<![CDATA[")]
    if end := _missing_end(token, opening, source, in_foreign_element):
        return f"{token} swallows the rest of the page", f"its {end} is missing"
    if token.kind == "comment" and not opening.startswith("<!--"):  # the standard's "bogus comment"
        return f"{opening!r} began a comment", "in HTML, what is no tag after <!, <? or </ is hidden up to >"
    return None


def _error_in_tag(token: Token, source: str) -> tuple[str, str] | None:
    tag = TEXT_AND_TAG.match(source, token.start)
    assert tag
    attributes, end = (tag[3] or "").strip(), tag[4]
    if end == "":
        return f"{token} swallows the rest of the page", "a quote or a > is missing, so all is dropped"
    if any(mark in name for name in [token.value, *token.attrs] for mark in "<\"'"):
        return f"{token} may have swallowed text", 'a name in it has < or a quote: is a " or > missing?'
    if token.kind == "end" and attributes:
        return f"{brief(attributes, 24)!r} in {token} dropped", "an end tag has only a name"
    return None


def _missing_end(token: Token, opening: str, source: str, in_foreign_element: bool) -> str:
    """Return the characters that should have ended a comment, doctype or CDATA section, or ""."""
    if token.kind == "comment" and opening.startswith("<!--"):
        is_closed = source.startswith(("-->", "--!>"), token.start + len("<!--") + len(token.value))
        return "" if is_closed or opening.startswith(("<!-->", "<!--->")) else "-->"
    if token.kind in ("comment", "doctype") and source.find(">", token.start) < 0:
        return ">"
    if in_foreign_element and opening == "<![CDATA[" and source.find("]]>", token.start) < 0:
        return "]]>"  # only SVG and MathML have such sections
    return ""
