"""Read a CSS selector and compile it, in one pass, to the filters of matcher.py and pseudo.py.

There is one method for each production of the grammar. What a browser accepts, and we do not
implement, is refused by name: an empty result would look like a page without the data.
https://drafts.csswg.org/selectors-4/#grammar
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NoReturn

from ...encoding.markup import ascii_lower
from ...errors import LimitError, selector_error
from ...limits import MAX_QUERY_NESTING
from ...tree.nodes import Element, Node
from .matcher import Filter, Step, all_of, any_of, attribute_filter, complex_filter, has_filter, name_filter
from .pseudo import PSEUDO_CLASSES, PSEUDO_ELEMENTS, contains_filter, language_filter, negation, nth_filter

_ESCAPE = r"\\(?:[0-9a-fA-F]{1,6}[ \t\n\r\f]?|[^\n\r\f]|\Z)"
_IDENTIFIER = re.compile(rf"(?:--|-?(?:[a-zA-Z_]|[^\0-\x7f]|{_ESCAPE}))(?:[\w-]|[^\0-\x7f]|{_ESCAPE})*")
_CSS_STRING = re.compile(r"""(["'])((?:(?!\1)[^\\\n]|\\.)*)(?:\1|\Z)""", re.DOTALL)
_COMMENTS = re.compile(r"(?:/\*.*?\*/)+", re.DOTALL)
_GAP = re.compile(r"(?:[ \t\n\r\f]+|/\*.*?\*/)+", re.DOTALL)
_MATCHER = re.compile(r"[~|^$*]?=")
_AN_PLUS_B = re.compile(r"(?ia)(odd|even)|([+-]?)(\d{0,18})n(?:\s*([+-])\s*(\d{1,18}))?|([+-]?\d{1,18})")
_NTH = ("nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type")
_FROM_JQUERY = {
    "first": ":first-child or select_one",
    "last": ":last-child",
    "eq": ":nth-child",
    "-soup-contains": ":contains",
    "has-text": ":contains",
}


def select_among(elements: list[Element], selector: str, scope: Node) -> list[Element]:
    """Those of the elements that match. `scope` is the node that `:scope` means."""
    return compile_css(selector, scope.document.is_xml, scope.document.quirks)(elements, scope)


@lru_cache(maxsize=512)
def compile_css(selector: str, is_xml: bool = False, quirks: bool = False) -> Filter:
    if not isinstance(selector, str):
        raise TypeError(f"a selector is a str, not {type(selector).__name__}")
    return _matching(parse_selector(selector, is_xml, quirks))


def _matching(selectors: list[list[Step]]) -> Filter:
    return any_of([complex_filter(steps) for steps in selectors])


def parse_selector(text: str, is_xml: bool, quirks: bool = False, relative: bool = False) -> list[list[Step]]:
    """The steps of each selector in a list. A `relative` one may begin with a combinator."""
    parser = _CSSParser(text, is_xml, quirks)
    if text.lstrip().startswith(("/", "./", "(")) and not text.lstrip().startswith("/*"):
        parser.fail("this looks like XPath, not CSS; use xpath() or --xpath")
    selectors = parser.selector_list(relative)
    if parser.position < len(text):
        parser.fail(f"unexpected {parser.peek()!r}")
    return selectors


class _CSSParser:
    """Reads one selector from left to right."""

    def __init__(self, text: str, is_xml: bool, quirks: bool) -> None:
        self.text = text
        self.is_xml = is_xml
        self.quirks = quirks
        self.position = 0
        self.nesting = 0

    def selector_list(self, relative: bool = False) -> list[list[Step]]:
        selectors = [self.complex(relative)]
        while self.accept(","):
            selectors.append(self.complex(relative))
        return selectors

    def complex(self, relative: bool) -> list[Step]:
        self.match(_GAP)
        if self.peek() in (">", "+", "~") and not relative:
            self.fail(f"a selector cannot begin with a combinator; write :scope {self.peek()} ...")
        steps = []
        while True:
            combinator = next(filter(self.accept, ">+~"), " ")
            self.match(_GAP)
            steps.append(self.compound(combinator))
            spaced = self.match(_GAP)
            if self.peek() in ("", ",", ")") or not (spaced or self.peek() in ">+~"):
                return steps

    def compound(self, combinator: str) -> Step:
        places = [self.position]
        tests: list[Filter] = []
        while test := self.subclass_selector() or (not tests and self.type_selector()):
            tests.append(test)
            self.match(_COMMENTS)
            places.append(self.position)
        if not tests:
            self.fail("expected a selector")
        return Step(combinator, all_of(tests), places)

    def type_selector(self) -> Filter | None:
        prefix = self.namespace_prefix()
        if prefix is None and self.peek() != "*" and not _IDENTIFIER.match(self.text, self.position):
            return None
        return name_filter(prefix, "*" if self.accept("*") else self.identifier("a tag name"), self.is_xml)

    def subclass_selector(self) -> Filter | None:
        if self.accept("#"):
            return self.shorthand("id", "=", "an id")
        if self.accept("."):
            return self.shorthand("class", "~=", "a class name")
        if self.accept("["):
            return self.attribute()
        return self.pseudo_class() if self.accept(":") else None

    def shorthand(self, name: str, matcher: str, expected: str) -> Filter:
        """`#a` is `[id=a]`, and `.a` is `[class~=a]`. In quirks mode they ignore case."""
        if self.peek().isdigit():
            expected += f" (for one that begins with a digit, write [{name}{matcher}'...'])"
        flag = "i" if self.quirks else "s"
        return attribute_filter(None, name, matcher, self.identifier(expected), flag, self.is_xml)

    def namespace_prefix(self) -> str | None:
        """`*|`, `|`, or in XML a prefix as the document writes it: `dc|creator`."""
        start = self.position
        prefix = "*" if self.accept("*") else (self.match(_IDENTIFIER) or [""])[0]
        if self.peek() != "|" or self.text.startswith("|=", self.position):
            self.position = start
            return None
        if prefix not in ("", "*") and not self.is_xml:
            self.fail(f"namespace prefixes are not supported in HTML; write {prefix}\\:name", start)
        self.position += 1
        return prefix

    def attribute(self) -> Filter:
        self.match(_GAP)
        prefix = self.namespace_prefix()
        name = self.identifier("an attribute name")
        self.match(_GAP)
        value = flag = ""
        if matcher := self.match(_MATCHER):
            value = self.string_or_identifier()
            if self.peek() in ("i", "I", "s", "S"):
                flag = self.peek().lower()
                self.position += 1
        self.close("]")
        return attribute_filter(prefix, name, matcher[0] if matcher else "", value, flag, self.is_xml)

    def pseudo_class(self) -> Filter:
        start = self.position - 1
        is_element = self.accept(":")
        name = ascii_lower(self.identifier("a pseudo-class"))
        if is_element and name not in PSEUDO_ELEMENTS:
            self.fail(f"::{name} is not supported; read .text or an attribute instead", start)
        if name in _FROM_JQUERY:
            self.fail(f":{name} is not CSS, and is not supported; use {_FROM_JQUERY[name]}", start)
        if not self.accept("("):
            hint = f" (for a name with a colon, write \\:{name})" if self.is_xml else ""
            return PSEUDO_CLASSES.get(name) or self.fail(f":{name} is not supported{hint}", start)
        self.nesting += 1
        if self.nesting > MAX_QUERY_NESTING:
            raise LimitError(f"the selector nests brackets more than {MAX_QUERY_NESTING} deep")
        self.match(_GAP)
        test = self.argument(name) or self.fail(f":{name}() is not supported", start)
        self.close(")")
        self.nesting -= 1
        return test

    def argument(self, name: str) -> Filter | None:
        """What is in the brackets of a pseudo-class."""
        if name in ("is", "where"):
            return _matching([] if self.peek() == ")" else self.selector_list())
        if name == "not":
            return negation(_matching(self.selector_list()))
        if name == "has":
            return any_of([has_filter(steps) for steps in self.selector_list(relative=True)])
        if name in ("contains", "lang"):
            texts = [self.string_or_identifier()]
            while self.accept(","):
                texts.append(self.string_or_identifier())
            return contains_filter(texts) if name == "contains" else language_filter(texts)
        return self.nth(name) if name in _NTH else None

    def nth(self, name: str) -> Filter:
        """https://drafts.csswg.org/css-syntax-3/#anb-microsyntax"""
        found = self.match(_AN_PLUS_B) or self.fail("expected a number, odd, even or an+b")
        word, a_sign, a, b_sign, b, number = found.groups("")
        if word:
            step, offset = 2, int(word.lower() == "odd")
        elif number:
            step, offset = 0, int(number)
        else:
            step, offset = int(a_sign + (a or "1")), int(b_sign + (b or "0"))
        has_of = self.match(_GAP) and name.endswith("child") and self.accept("of")
        return nth_filter(name, step, offset, _matching(self.selector_list()) if has_of else None)

    def string_or_identifier(self) -> str:
        self.match(_GAP)
        string = self.match(_CSS_STRING)
        value = _unescape_css(string[2]) if string else self.identifier("a value in quotes")
        self.match(_GAP)
        return value

    def identifier(self, expected: str) -> str:
        return _unescape_css((self.match(_IDENTIFIER) or self.fail(f"expected {expected}"))[0])

    def close(self, bracket: str) -> None:
        self.match(_GAP)
        if not self.accept(bracket):
            self.fail(f"expected {bracket!r}")

    def peek(self) -> str:
        return self.text[self.position : self.position + 1]

    def accept(self, text: str) -> bool:
        found = self.text.startswith(text, self.position)
        if found:
            self.position += len(text)
        return found

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def fail(self, problem: str, position: int | None = None) -> NoReturn:
        raise selector_error(problem, self.text, self.position if position is None else position)


def _unescape_css(text: str) -> str:
    def replace(escape: re.Match[str]) -> str:
        if escape[1] is None:
            return (escape[2] or "\ufffd").replace("\n", "")
        code = int(escape[1], 16)
        return chr(code) if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else "\ufffd"

    return re.sub(r"(?s)\\(?:([0-9a-fA-F]{1,6})[ \t\n\r\f]?|(.?))", replace, text)
