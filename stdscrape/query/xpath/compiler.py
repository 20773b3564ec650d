"""XPath 1.0: read an expression and compile it to a Python function, in one pass.

`xml.etree` has only a small part of XPath, and answers the rest with no matches. Names match
as they are written in the document, so no namespace needs declaring.
https://www.w3.org/TR/1999/REC-xpath-19991116/#section-Expressions
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NoReturn

from ...errors import LimitError, SelectorError, selector_error
from ...limits import MAX_QUERY_NESTING
from ...tree.nodes import Node
from .axes import AXES, XNode, in_document_order, root_of, string_value
from .functions import CONVERSIONS, FUNCTIONS, OPERATORS, to_number
from .location import RelativePath, take_steps
from .steps import Evaluator, Expression, PathStep, Variables, filter_nodes

_XML_NAME = r"(?:[^\W\d]|[^\0-\xbf\s“”‘’])(?:[\w.-]|[^\0-\xb6\s“”‘’])*"
_XPATH_TOKEN = re.compile(
    rf"""(?P<number> (?:[0-9]+\.?[0-9]*|\.[0-9]+) (?:[eE][+-]?[0-9]+)? )
       | (?P<string> "[^"]*" | '[^']*' )
       | (?P<name> \$?{_XML_NAME} (?::(?:{_XML_NAME}|\*))? )
       | (?P<sign> :: | // | \.\. | [!<>]= | \S )""",
    re.VERBOSE,
)
_PRECEDENCE = (("or",), ("and",), ("=", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "div", "mod"))
_LEVELS = {sign: level for level, signs in enumerate(_PRECEDENCE) for sign in signs}
_NODE_KINDS = ("node", "text", "comment", "processing-instruction")
_CONTEXT_NODE = Expression(lambda node, position, size, variables: [node], "nodes", is_local=True)
_CONTEXT_POSITION = Expression(lambda node, position, size, variables: float(position), "number", counts=True)
_CONTEXT_SIZE = Expression(lambda node, position, size, variables: float(size), "number", counts=True)
_ROOT_NODE = Expression(lambda node, position, size, variables: [root_of(node)], "nodes")


def evaluate_xpath(node: Node, expression: str, variables: Mapping[str, Any]) -> Any:
    compiled, needed = compile_xpath(expression, node.document.is_xml)
    for name, position in needed.items():
        if name not in variables:
            raise selector_error(f"${name} is not in variables=", expression, position)
    result = compiled.run(node, 1, 1, {name: _as_value(variables[name]) for name in needed})
    if isinstance(result, list):
        return [string_value(item) if isinstance(item, tuple) else item for item in result]
    return result


@lru_cache(maxsize=512)
def compile_xpath(expression: str, is_xml: bool = False) -> tuple[Expression, dict[str, int]]:
    """The expression, and the variables that it needs."""
    parser = _XPathParser(expression, is_xml)
    compiled = parser.binary(0)
    if parser.text:
        parser.fail(f"unexpected {parser.text!r}")
    return compiled, parser.variables


def step_ends(expression: str) -> list[int]:
    """Where each step and each predicate of the outermost path ends."""
    ends, depth = [], 0
    for token in _XPATH_TOKEN.finditer(expression):
        if depth == 0 and token.start() and token[0] in ("/", "//", "["):
            ends.append(token.start())
        if token[0] in ("(", "["):
            depth += 1
        elif token[0] in (")", "]"):
            depth -= 1
    return [*ends, len(expression)]


def _as_value(value: Any) -> Any:
    if isinstance(value, (str, bool)):
        return value
    if isinstance(value, (int, float)):
        return float(value)
    nodes = list(value) if isinstance(value, (list, tuple)) else [value]
    if not all(isinstance(node, Node) for node in nodes):
        raise SelectorError(f"an XPath variable is a str, number, bool or elements, not {value!r}")
    return in_document_order(dict.fromkeys(nodes))


class _XPathParser:
    """Reads one expression. Each method takes a production of the grammar, and returns it compiled."""

    def __init__(self, source: str, is_xml: bool) -> None:
        self.source = source
        self.is_xml = is_xml
        self.tokens = [(token.lastgroup, token[0], token.start()) for token in _XPATH_TOKEN.finditer(source)]
        self.tokens += [("end", "", len(source))] * 2
        self.index = self.nesting = 0
        self.kind, self.text, self.position = self.tokens[0]
        self.variables: dict[str, int] = {}

    def nested(self) -> Expression:
        self.nesting += 1
        if self.nesting > MAX_QUERY_NESTING:
            raise LimitError(f"the expression nests brackets more than {MAX_QUERY_NESTING} deep")
        inner = self.binary(0)
        self.nesting -= 1
        return inner

    def binary(self, lowest: int) -> Expression:
        """Operators, by precedence climbing. A chain of one level is a loop, not a tree."""
        left = self.unary()
        while (level := _LEVELS.get(self.text, -1)) >= lowest:
            signs, operands = [], [left]
            while _LEVELS.get(self.text) == level:
                signs.append(self.advance())
                operands.append(self.binary(level + 1))
            run = _logic(signs[0], operands) if level < 2 else _calculation(signs, operands)
            left = _derived(run, "boolean" if level < 4 else "number", operands)
            if (
                operands[0] is _CONTEXT_POSITION
                and signs in (["<"], ["<="], ["="])
                and operands[1].type == "number"
            ):
                left = left._replace(most=operands[1].constant)
        return left

    def unary(self) -> Expression:
        minuses = 0
        while self.accept("-"):
            minuses += 1
        operand = self.union()
        if not minuses:
            return operand
        sign = -1.0 if minuses % 2 else 1.0
        return _derived(lambda *context: sign * to_number(operand.run(*context)), "number", [operand])

    def union(self) -> Expression:
        operands = [self.path()]
        while self.accept("|"):
            operands.append(self.path())
        if len(operands) == 1:
            return operands[0]
        runs = [self.converted(operand, "nodes") for operand in operands]

        def merge(*context: Any) -> list[XNode]:
            return in_document_order({node: None for run in runs for node in run(*context)})

        return _derived(merge, "nodes", operands)

    def path(self) -> Expression:
        is_call = self.kind == "name" and self.peek() == "(" and self.text not in _NODE_KINDS
        steps, begins, is_search = [], self.position, self.text == "//"
        if self.text in ("/", "//"):
            start = _ROOT_NODE
            kind, text, _ = self.tokens[self.index + 1]
            if self.text == "/" and kind != "name" and text not in (".", "..", "@", "*"):  # no step follows
                self.advance()
        elif is_call or self.kind in ("number", "string") or self.text[:1] in ("(", "$"):
            start = self.filtered()
            if self.text not in ("/", "//"):
                return start
        else:
            start, steps = _CONTEXT_NODE, [self.step()]
        while self.text in ("/", "//"):
            steps += [self.step()] if self.advance() == "/" else self.at_any_depth(self.step())
        path = _path(start, self.converted(start, "nodes"), steps)
        return path._replace(searches=(slice(begins, self.position),)) if is_search else path

    def at_any_depth(self, step: PathStep) -> list[PathStep]:
        """`//a` means "any node, then its <a> children". Looking for the <a> at once is quicker."""
        if step.axis == "child":
            step.axis, step.by_parent = "descendant", True
            return [step]
        test = "*" if step.axis == "attribute" else "node()"
        return [PathStep("descendant-or-self", test, [], self.is_xml), step]

    def step(self) -> PathStep:
        if self.text in (".", ".."):
            axis = "self" if self.advance() == "." else "parent"
            return PathStep(axis, "node()", [], self.is_xml)
        axis, target = "attribute" if self.accept("@") else "child", ""
        if axis == "child" and self.peek() == "::":
            if self.text not in AXES:
                self.fail(f"there is no axis {self.text!r}")
            axis = self.advance()
            self.advance()
        if (self.kind != "name" and self.text != "*") or self.text.startswith("$"):
            self.fail("a string is not closed" if self.text in ("'", '"') else "expected a name")
        if self.peek() == "(" and self.text not in _NODE_KINDS:
            self.fail(f"a function as a step is XPath 2, which is not supported; write {self.text}(path)")
        test = self.advance()
        if self.accept("("):
            if test == "processing-instruction" and self.kind == "string":
                target = self.advance()[1:-1]
            self.expect(")")
            test += "()"
        return PathStep(axis, test, self.predicates(), self.is_xml, target)

    def predicates(self) -> list[Expression]:
        found = []
        while self.accept("["):
            found.append(self.nested())
            self.expect("]")
            if len(found) > MAX_QUERY_NESTING:
                raise LimitError(f"a step has more than {MAX_QUERY_NESTING} predicates")
        return found

    def filtered(self) -> Expression:
        primary = self.primary()
        if self.text != "[":
            return primary
        nodes, predicates = self.converted(primary, "nodes"), self.predicates()
        if primary.opening and predicates[0].constant == 1:
            nodes = _for_first(primary)

        def run(node: XNode, position: int, size: int, variables: Variables) -> list[XNode]:
            return list(filter_nodes(nodes(node, position, size, variables), predicates, variables))

        return _derived(run, "nodes", [primary])

    def primary(self) -> Expression:
        kind, position, text = self.kind, self.position, self.advance()
        if text == "(":
            inner = self.nested()
            self.expect(")")
            return inner
        if kind in ("number", "string"):
            value = float(text) if kind == "number" else text[1:-1]
            return Expression(lambda node, position, size, variables: value, kind, constant=value)
        if text.startswith("$"):
            self.variables[text[1:]] = position
            return Expression(lambda node, position, size, variables: variables[text[1:]], "any")
        self.expect("(")
        arguments: list[Expression] = []
        while not self.accept(")"):
            if arguments:
                self.expect(",")
            arguments.append(self.nested())
        return self.call(text, arguments, position)

    def call(self, name: str, arguments: list[Expression], position: int) -> Expression:
        if name in ("position", "last") and not arguments:
            return _CONTEXT_POSITION if name == "position" else _CONTEXT_SIZE
        if name not in FUNCTIONS and name not in ("position", "last"):
            self.fail(f"{name}() is not in XPath 1.0, and is not supported", position)
        function, signature = FUNCTIONS.get(name, (float, "-> number"))
        *wanted, _, result = signature.split()
        if wanted[:1] == ["."]:
            arguments, wanted[0] = [_CONTEXT_NODE, *arguments], "nodes"
        last = wanted[-1] if wanted else ""
        if last.endswith(".") and not arguments:
            arguments = [_CONTEXT_NODE]
        if last.endswith("*"):
            wanted += [last] * (len(arguments) - len(wanted))
        fewest = len(wanted) - 1 if last.endswith(("?", "*")) else len(wanted)
        if not fewest <= len(arguments) <= len(wanted):
            self.fail(f"wrong number of arguments for {name}()", position)
        runs = [self.converted(argument, kind.rstrip(".?*")) for argument, kind in zip(arguments, wanted)]
        return _derived(_applied(function, runs), result, arguments)

    def converted(self, expression: Expression, wanted: str) -> Evaluator:
        if wanted == "nodes" and expression.type not in ("nodes", "any"):
            self.fail(f"expected elements, not a {expression.type}, in what ends")
        return _convert(expression, wanted)

    def peek(self) -> str:
        return self.tokens[self.index + 1][1]

    def advance(self) -> str:
        text = self.text
        self.index += 1
        self.kind, self.text, self.position = self.tokens[self.index]
        return text

    def accept(self, text: str) -> bool:
        return self.text == text and bool(self.advance())

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.fail(f"expected {text!r}")

    def fail(self, problem: str, position: int | None = None) -> NoReturn:
        raise selector_error(problem, self.source, self.position if position is None else position)


def _derived(run: Evaluator, result: str, operands: list[Expression]) -> Expression:
    counts = any(operand.counts for operand in operands)
    is_local = any(operand.is_local for operand in operands)
    searches = tuple(search for operand in operands for search in operand.searches)
    return Expression(run, result, counts, is_local, searches)


def _convert(expression: Expression, wanted: str) -> Evaluator:
    if wanted == "boolean" and expression.exists:
        return expression.exists
    run = _for_first(expression) if wanted in ("string", "number") else expression.run
    return run if expression.type == wanted else _applied(CONVERSIONS[wanted], [run])


def _for_first(expression: Expression) -> Evaluator:
    """How to run an expression if, of any nodes that it gives, only the first will be used."""
    if opening := expression.opening:
        return lambda node, position, size, variables: opening(node, variables, bool)
    return expression.run


def _applied(function: Callable[..., Any], runs: list[Evaluator]) -> Evaluator:
    if len(runs) == 1:
        [only] = runs
        return lambda node, position, size, variables: function(only(node, position, size, variables))
    return lambda *context: function(*[run(*context) for run in runs])


def _logic(sign: str, operands: list[Expression]) -> Evaluator:
    runs, deciding = [_convert(operand, "boolean") for operand in operands], sign == "or"

    def run(node: XNode, position: int, size: int, variables: Variables) -> bool:
        for operand in runs:
            if operand(node, position, size, variables) == deciding:
                return deciding
        return not deciding

    return run


def _calculation(signs: list[str], operands: list[Expression]) -> Evaluator:
    first = operands[0].run
    rest = [(OPERATORS[sign], operand.run) for sign, operand in zip(signs, operands[1:])]

    def run(node: XNode, position: int, size: int, variables: Variables) -> Any:
        value = first(node, position, size, variables)
        for operate, operand in rest:
            value = operate(value, operand(node, position, size, variables))
        return value

    return run


def _path(start: Expression, start_nodes: Evaluator, steps: list[PathStep]) -> Expression:
    if start is _CONTEXT_NODE:
        path = RelativePath(steps)
        return Expression(path.run, "nodes", is_local=True, exists=path.exists, opening=path.opening)

    def run(node: XNode, position: int, size: int, variables: Variables) -> list[XNode]:
        return take_steps(steps, start_nodes(node, position, size, variables), variables)

    def run_once(node: XNode, position: int, size: int, variables: Variables) -> Any:
        """An absolute path in a predicate has the same value for every node."""
        if run not in variables:
            variables[run] = run(node, position, size, variables)
        return variables[run]

    return _derived(run_once if start is _ROOT_NODE else run, "nodes", [start])
