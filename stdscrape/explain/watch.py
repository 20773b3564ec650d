"""Watch the real parser at work, for `explain`.

The parser has no hooks, so it pays nothing for this. A subclass of the tree builder notes each
token and each change to the tree; a change that the token did not plainly ask for is a repair.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import NamedTuple

from ..encoding.markup import SPACE, ascii_lower
from ..html.builder import TreeBuilder
from ..html.modes import AFTER_AFTER_BODY, AFTER_BODY, IN_BODY, IN_TEMPLATE, Attrs, Mode
from ..html.tokenizer import Tokenizer
from ..tree.display import HEADINGS
from ..tree.nodes import Document, Element
from .history import Change, History, plain_name
from .rule_words import RULE_WORDS
from .tokens import Token, rules_for, tokenizer_error

_OPTIONAL_END = "its end tag may be left out"
_REASONS_FOR_CLOSING = {
    "p": "a paragraph ends where a block begins or its parent ends",
    **dict.fromkeys(
        "head body li dd dt option optgroup tr td th thead tbody tfoot rt rp caption colgroup".split(),
        _OPTIONAL_END,
    ),
}


class ParseStep(NamedTuple):
    """One token, and all that the parser did with it."""

    token: Token
    route: list[tuple[str, str]]  # each mode that had it, and its rule, or "" if it used the next one's
    repairs: list[str]
    changes: list[Change]

    @property
    def modes(self) -> str:
        return " > ".join(mode for mode, _ in self.route)

    @property
    def rule(self) -> str:
        return self.route[-1][1] if self.route else ""

    @property
    def rule_in_words(self) -> str:
        return f"{RULE_WORDS[self.rule]} ({self.rule})" if self.route else ""


class WatchedBuilder(TreeBuilder):
    """Parses a text, and keeps its `steps`."""

    real_mode: Mode

    def __init__(self, text: str) -> None:
        super().__init__(Document())
        self.steps: list[ParseStep] = []
        self.history = History()
        self.last_mode = self.real_mode  # as it was when the token was last handed on
        self.had_effect = False  # since then
        self.tag_match: re.Match[str] | None = None  # that of the last tag
        self.observer = Mode("watching")
        self.observer.other_start = lambda builder, name, attrs: self._see_tag("start", name, attrs)
        self.observer.other_end = lambda builder, name: self._see_tag("end", name)
        self.observer.text = lambda builder, text: self._see_text(text)
        self.tokenizer = Tokenizer(text, self)
        self.source = self.tokenizer.text
        self.line_starts = [0, *(newline.end() for newline in re.finditer("\n", self.source))]
        self.tokenizer.run()
        if (match := self.tokenizer.match) and match[4] == "":
            self._begin(Token("unfinished", match[2], {}, match.end(1)))
        self._see_end()

    def place(self, position: int) -> tuple[int, int]:
        """Return the line and column of a position in the source."""
        line = bisect_right(self.line_starts, position)
        return line, position - self.line_starts[line - 1] + 1

    def end_of(self, number: int) -> int:
        """Return where the source of a step's token ends."""
        return self.steps[min(number + 1, len(self.steps) - 1)].token.start

    def steps_in(self, lines: range | None) -> list[int]:
        """Return the numbers of the steps whose tokens lie in these lines, wholly or in part."""
        numbers = []
        for number, step in enumerate(self.steps):
            first, _ = self.place(step.token.start)
            last, _ = self.place(max(step.token.start, self.end_of(number) - 1))
            if lines is None or (first < lines.stop and last >= lines.start):
                numbers.append(number)
        return numbers

    # Every token is offered first to `foreign`, so a mode put there sees them all.

    @property
    def foreign(self) -> Mode:
        return self.observer

    @foreign.setter
    def foreign(self, mode: Mode | None) -> None:
        self.real_foreign = mode

    def in_foreign_element(self) -> bool:
        return self.real_foreign is not None and super().in_foreign_element()

    # A rule reads `mode` to pass its token to the next mode, so each read is a step on the token's route.

    @property
    def mode(self) -> Mode:
        self._note_mode(self.real_mode)
        return self.real_mode

    @mode.setter
    def mode(self, mode: Mode) -> None:
        self.real_mode = mode

    def _note_mode(self, mode: Mode) -> None:
        token, route, *_ = self.steps[-1]
        if mode is IN_BODY and self.last_mode in (AFTER_BODY, AFTER_AFTER_BODY) and self.real_mode is mode:
            self._repair(f"{token} read as part of <body>", "nothing may follow the body")
        rules = list(rules_for(token, mode))
        if route[-len(rules) :] != rules:
            route += rules
        self.last_mode, self.had_effect = self.real_mode, False

    # The tokens

    def _begin(self, token: Token, is_raw: bool = False) -> None:
        self.steps.append(ParseStep(token, [("text", "raw_contents")] if is_raw else [], [], []))
        self.history.changes = self.steps[-1].changes
        self.created: list[Element] = []  # by this token
        self.last_mode, self.had_effect = self.real_mode, False
        if error := tokenizer_error(token, self.source, self.in_foreign_element()):
            self.steps[-1].repairs.append("{} ({}; the tokenizer)".format(*error))
        if self.real_foreign and self.in_foreign_element() and token.kind not in ("unfinished", "eof"):
            self._note_mode(self.real_foreign)

    def _end(self) -> None:
        for node in [self.document, *self.stack[:1], *self.stack[-2:]]:  # some rules add to these directly
            self.history.look_at(node)
        for element in self.created:  # SVG attributes get their capitals late
            self.history.look_at_tag(element)
        self.history.compare("stack", self.document, self.stack)

    def _position(self) -> int:
        """Return where the current token begins, if it is not a tag."""
        match = self.tokenizer.match
        assert match
        return match.end() if match is self.tag_match else match.start()

    def _see_tag(self, kind: str, name: str, attrs: Attrs = "") -> None:
        self.tag_match = self.tokenizer.match
        assert self.tag_match
        token = Token(kind, name, dict(Element(name, attrs, self.document).attrs), self.tag_match.end(1))
        self._begin(token)
        elements_before, formatting_before = len(self.elements), len(self.formatting)
        # A second <html> or <body> gives the first any attributes that it lacks.
        root = next((element for element in self.stack[:2] if element.name == name), None)
        missing = [key for key in token.attrs if root and key not in root]
        if kind == "start":
            (self.real_foreign or self.mode).start_tag(self, name, attrs)
        else:
            (self.real_foreign or self.mode).end_tag(self, name)
        if root and missing and missing[0] in root:
            self.history.look_at_tag(root)
            self._repair(f"{token} gave {', '.join(missing)} to the first {token}", "a page has only one")
        elif not self.had_effect and self.real_mode is self.last_mode:
            if reason := self._why_ignored(elements_before, formatting_before):
                self._repair(f"{token} ignored", reason)
        elif kind == "start" and self.self_closing and self.created[-1:] == self.stack[-1:]:
            self._repair(f"<{name}/> stays open", "in HTML, /> closes only SVG and MathML elements")
        if self.awaiting == "plaintext":
            self._repair(f"{token} swallows the rest of the page", "it has no end tag, and all is its text")
        self._end()

    def _why_ignored(self, elements_before: int, formatting_before: int) -> str:
        """Say why a tag changed neither the stack nor the mode. Return "" if it added an element."""
        if len(self.formatting) < formatting_before:
            return f"<{self.token.value}> is closed already, and now will not be opened again"
        if len(self.elements) != elements_before:
            return ""
        is_unmatched = self.token.kind == "end" and self.steps[-1].rule != "ignore_token"
        return "no element of that name is open here" if is_unmatched else "it has no meaning here"

    def _see_text(self, text: str) -> None:
        self._begin(Token("text", text, {}, self._position()))
        (self.real_foreign or self.mode).text(self, text)
        self._end()
        token, _, _, changes = self.steps[-1]
        added = (child for change in changes if change.part == "children" for child in change.added)
        if text.strip(SPACE + "\0") and not any(type(child) is str and child.strip(SPACE) for child in added):
            self._repair(f"{token} dropped", "text has no place here")
        elif "\0" in text:
            self._repair(f"NUL taken out of {token}", "text cannot hold it")

    def comment(self, data: str) -> None:
        self._begin(Token("comment", data, {}, self._position()))
        if not self.in_foreign_element():
            self._note_mode(self.real_mode)
        super().comment(data)
        self._end()

    def doctype(self, source: str) -> None:
        self._begin(Token("doctype", source.removesuffix(">").strip(), {}, self._position()))
        super().doctype(source)
        if self.real_mode is self.last_mode:
            self._repair(f"{self.token} ignored", "it counts only at the start of the page")
        self._end()

    def raw_contents(self, name: str, text: str) -> None:
        opening, start = self.steps[-1], self._position()
        end = self.source.find("</", self.source.index(text, start) + len(text))
        if text:
            self._begin(Token("text", text, {}, start), is_raw=True)
        if end < 0:
            what = f"<{name}> swallows the rest of the page"
            opening.repairs.append(f'{what} (no </{name}> ends it, so all is its text; "text" mode)')
        self.created.append(self.stack[-1])  # so that closing it is no repair
        super().raw_contents(name, text)
        if end >= 0:  # that call took both tokens, and the stack changes with the second
            self._begin(Token("end", name, {}, end), is_raw=True)
        self._end()

    def _see_end(self) -> None:
        self._begin(Token("eof", "", {}, len(self.source)))
        self._note_mode(self.real_mode)
        if self.depths["template"]:
            self._note_mode(IN_TEMPLATE)
        self.finish()
        if self.depths["table"]:  # the table modes borrow the rule for the end
            self._note_mode(IN_BODY)
        for element in reversed(self.stack[2:]):
            self._closed(element)
        for element in self.document.find_all("selectedcontent"):  # which `finish` fills
            self.history.look_at(element, at_most=0)
        self.history.compare("stack", self.document, [])

    @property
    def token(self) -> Token:
        return self.steps[-1].token

    # The changes to the tree

    def open_html(self, attrs: Attrs) -> None:
        super().open_html(attrs)
        self._opened(self.stack[0])

    def insert(self, name: str, attrs: Attrs = "") -> Element:
        self.history.look_at(self.stack[-1])
        element = super().insert(name, attrs)
        if isinstance(attrs, dict):  # a copy's attributes are split already
            self._changed(element)
            self._repair(f"<{name}> opened again", "formatting lasts until its own end tag", "in body")
        else:
            self._opened(element)
        return element

    def insert_void(self, name: str, attrs: Attrs = "") -> None:
        super().insert_void(name, attrs)
        if self.token[:2] != ("start", name):
            self._repair(f"{self.token} made an empty <{name}>", "old browsers did so")

    def attach(self, element: Element, parent: Element) -> None:
        super().attach(element, parent)
        self._changed(element)

    def detach(self, element: Element) -> None:
        super().detach(element)
        self._changed(element)
        if element.name == "body":
            self._repair("<body> removed with all in it", "frames replace a body that has shown nothing")

    def pop(self) -> Element:
        element = super().pop()
        self._changed(element)
        self._closed(element)
        return element

    def foster(self, node: str | Element) -> None:
        super().foster(node)
        self._changed(self.stack[max(self.innermost(("table", "template")), 0)])
        if not isinstance(node, str) or node.strip():
            moved = self.token if isinstance(node, str) else f"<{plain_name(node)}>"
            rule = "foster parenting: a table holds content only in its cells"
            self._repair(f"{moved} moved to before the table", rule, "in table")

    def splice(self, start: int, stop: int, elements: list[Element]) -> None:
        removed = self.stack[start:stop]
        super().splice(start, stop, elements)
        self.history.compare("stack", self.document, self.stack, at_most=start)
        for element in elements:
            self._changed(element)
        if len(elements) > 1:
            block, copy = elements[-2:]
            what = f"<{block.name}> moved out of <{copy.name}>, and a new <{copy.name}> opened inside it"
            self._repair(what, "the adoption agency: elements may not overlap")
        elif elements == [self.head]:
            self._repair(f"{self.token} moved into <head>", "it belongs there until the body begins")
        elif removed and removed != [self.head]:
            self._changed(removed[0])
            self._closed(removed[0])

    def _changed(self, element: Element) -> None:
        if self.real_mode is not self.last_mode:  # a rule changed the mode, and called the next rule itself
            self._note_mode(self.real_mode)
        self.had_effect = True
        self.history.look_at(element.parent)
        self.history.look_at(element)

    def _opened(self, element: Element) -> None:
        """Record a repair, unless it was the element's own start tag that opened it."""
        self._changed(element)
        self.created.append(element)
        if self.token[:2] != ("start", ascii_lower(name := plain_name(element))):
            rule = "a cell must be in a row" if name == "tr" else "its start tag may be left out"
            self._repair(f"<{name}> added before {self.token}", rule)

    def _closed(self, element: Element) -> None:
        """Record a repair, unless it was the element's own end tag that closed it."""
        token, name = self.token, plain_name(element)
        if element in self.created and name == "form":
            self._repair("<form> closed at once", "a table holds content only in its cells")
        if token[:2] == ("end", ascii_lower(name)) or element in self.created:
            return
        if token.kind == "start" and token.value == name:
            rule = f"one <{name}> cannot be inside another"
        elif name in HEADINGS and token.value in HEADINGS:
            rule = "any heading's tag ends a heading"
        elif token.kind == "start" and (" " in element.name or name in ("select", "noscript")):
            rule = "that tag cannot stand inside it"
        elif token.kind == "eof":
            rule = "its end tag is missing"
        else:
            rule = "an element ends with the one around it"
        cause = {"start": f"{token} began", "eof": "the page ended"}.get(token.kind, f"{token} came")
        self._repair(f"<{name}> closed because {cause}", _REASONS_FOR_CLOSING.get(name, rule))

    def _repair(self, what: str, rule: str, mode: str = "") -> None:
        """Record a repair and its reason. `mode` defaults to the last one that had the token."""
        mode = mode or ("in body" if self.fostering else self.steps[-1].route[-1][0])
        self.steps[-1].repairs.append(f'{what} ({rule}; "{mode}" mode)')
