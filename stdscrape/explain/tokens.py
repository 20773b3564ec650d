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
    """The names of a mode and of its rule for a token, then of each mode that it borrows from."""
    rule = _rule_in(mode, token)
    target = rule.args[0] if isinstance(rule, partial) else rule
    lender = getattr(target, "__self__", _INHERITS.get(mode, IN_BODY if token.kind == "text" else None))
    if token.kind in _OTHER_RULES:
        yield mode.name, _OTHER_RULES[token.kind]
    elif lender and lender is not mode and (hasattr(target, "__self__") or _rule_in(lender, token) is rule):
        yield mode.name, ""
        yield from rules_for(token, lender)
    else:  # a rule that another function made is known by its maker's name
        yield mode.name, rule.__qualname__.partition(".<locals>")[0].rpartition(".")[2]


def _rule_in(mode: Mode, token: Token) -> Any:
    if token.kind == "start":
        return mode.starts.get(token.value, mode.other_start)
    return mode.ends.get(token.value, mode.other_end) if token.kind == "end" else mode.text


def misreading(token: Token, source: str, in_foreign_element: bool) -> tuple[str, str] | None:
    """What the tokenizer made of a token that is badly written, and why."""
    opening = source[token.start : token.start + 9]
    closer = ""  # if it is missing
    if token.kind in ("start", "end", "unfinished"):
        tag = TEXT_AND_TAG.match(source, token.start)
        assert tag
        if tag[4] == "":
            return f"{token} swallows the rest of the page", "a quote or a > is missing, so all is dropped"
        if any(mark in name for name in [token.value, *token.attrs] for mark in "<\"'"):
            return f"{token} may have swallowed text", 'a name in it has < or a quote: is a " or > missing?'
        if token.kind == "end" and (tag[3] or "").strip():
            return f"{brief(tag[3].strip(), 24)!r} in {token} dropped", "an end tag has only a name"
    elif token.kind == "comment" and opening.startswith("<!--"):
        is_closed = source.startswith(("-->", "--!>"), token.start + 4 + len(token.value))
        closer = "" if is_closed or opening.startswith(("<!-->", "<!--->")) else "-->"
    elif token.kind in ("comment", "doctype") and source.find(">", token.start) < 0:
        closer = ">"
    elif in_foreign_element and opening == "<![CDATA[" and source.find("]]>", token.start) < 0:
        closer = "]]>"  # only SVG and MathML have such sections
    if closer:
        return f"{token} swallows the rest of the page", f"its {closer} is missing"
    if token.kind == "comment" and not opening.startswith("<!--"):
        return f"{opening!r} began a comment", "in HTML, what is no tag after <!, <? or </ is hidden up to >"
    return None
