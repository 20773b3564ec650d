"""The stack of open elements, and the question "is one of these open, within reach?".

The standard answers by walking down the stack, which makes a deep page quadratic. Here each
name also has the list of depths at which it is open, so the answer takes constant time.
While parsing, a foreign element is named with its namespace ("svg title"), so a name alone
tells every kind of element apart.
https://html.spec.whatwg.org/multipage/parsing.html#the-stack-of-open-elements
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Collection

from ..errors import LimitError
from ..limits import MAX_REPAIRS
from ..tree.display import HEADINGS
from ..tree.nodes import Element

MATH_TEXT_POINTS = frozenset(["math mi", "math mo", "math mn", "math ms", "math mtext"])
SVG_HTML_POINTS = frozenset(["svg foreignObject", "svg desc", "svg title"])

# A scope is named by the elements that an end tag cannot reach past.
SCOPE = (
    frozenset("applet caption html table td th marquee object select template".split())
    | MATH_TEXT_POINTS
    | SVG_HTML_POINTS
    | {"math annotation-xml"}
)
LIST_ITEM_SCOPE = SCOPE | {"ol", "ul"}
BUTTON_SCOPE = SCOPE | {"button"}
TABLE_SCOPE = frozenset(["html", "table", "template"])
SPECIAL = (
    SCOPE
    | HEADINGS
    | frozenset(
        """address area article aside base basefont bgsound blockquote body br button center col
        colgroup dd details dir div dl dt embed fieldset figcaption figure footer form frame
        frameset head header hgroup hr iframe img input keygen li link listing main menu meta
        nav noembed noframes noscript ol p param plaintext pre script search section source
        style summary tbody textarea tfoot thead title tr track ul wbr xmp""".split()
    )
)
_END_TAG_IMPLIED = frozenset("dd dt li optgroup option p rb rp rt rtc".split())


class OpenElements:
    """The elements whose end has not come yet, outermost first."""

    def __init__(self) -> None:
        self.stack: list[Element] = []
        self.depths: defaultdict[str, list[int]] = defaultdict(list)
        self.repairs = 0

    def pop(self) -> Element:
        element = self.stack.pop()
        self.depths[element.name].pop()
        return element

    def pop_through(self, name: str) -> None:
        """Close the innermost element of this name, and all that are open inside it."""
        while self.pop().name != name:
            pass

    def pop_back_to(self, names: Collection[str]) -> None:
        """The standard's "clear the stack back to a table context", and its like."""
        while self.stack[-1].name not in names:
            self.pop()

    def pop_implied(self, but: str = "") -> None:
        """The standard's "generate implied end tags"."""
        while (name := self.stack[-1].name) in _END_TAG_IMPLIED and name != but:
            self.pop()

    def close(self, name: str, scope: frozenset[str] = SCOPE) -> bool:
        """Close the innermost element of this name, if it is in scope."""
        if self.stack[-1].name == name:
            self.pop()
        elif self.in_scope(name, scope):
            self.pop_through(name)
        else:
            return False
        return True

    def in_scope(self, name: str, scope: frozenset[str] = SCOPE) -> bool:
        depths = self.depths.get(name)
        return bool(depths and self.reachable(depths[-1], scope))

    def reachable(self, depth: int, scope: frozenset[str]) -> bool:
        """Whether no element of the scope is open inside the one at this depth."""
        if len(self.stack) - depth < len(scope):  # look through whichever is shorter
            return scope.isdisjoint([element.name for element in self.stack[depth + 1 :]])
        return self.innermost(scope) <= depth

    def innermost(self, names: Collection[str]) -> int:
        """The depth of the innermost open element with one of these names, or -1."""
        return max([depths[-1] for depths in map(self.depths.get, names) if depths], default=-1)

    def is_open(self, element: Element) -> bool:
        return element.index < len(self.stack) and self.stack[element.index] is element

    def splice(self, start: int, stop: int, elements: list[Element]) -> None:
        """Replace a part of the stack. Only repairs of misnested tags need this."""
        stack = self.stack
        if len(elements) != stop - start:  # everything further in changes its depth too
            elements, stop = elements + stack[stop:], len(stack)
        self.count_repairs(len(elements))
        for depth in reversed(range(start, stop)):
            depths = self.depths[stack[depth].name]
            del depths[bisect_left(depths, depth)]
        stack[start:stop] = elements
        for depth, element in enumerate(elements, start):
            element.index = depth
            insort(self.depths[element.name], depth)

    def count_repairs(self, elements: int) -> None:
        """By the standard's rules, a few kilobytes can ask for millions of elements."""
        self.repairs += elements
        if self.repairs > MAX_REPAIRS:
            raise LimitError(
                f"mending this page's misnested tags takes more than {MAX_REPAIRS:,} "
                "copies and moves of elements"
            )
