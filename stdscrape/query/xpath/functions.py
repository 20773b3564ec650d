"""XPath's four types (node-set, string, number, boolean), its operators and its functions.

A node-set is a list in document order, and a number is always a float.
https://www.w3.org/TR/1999/REC-xpath-19991116/#corelib
"""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any

from ...errors import SelectorError
from ...tree.nodes import Element
from .axes import AXES, XNode, kind_of, name_of, namespaces_of, parent_of, root_of, string_value

_XPATH_NUMBER = re.compile(r"[ \t\r\n]*-?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)[ \t\r\n]*")
_XML_WORD = re.compile(r"[^ \t\r\n]+")
_HTML_NAMESPACES = {
    "html": "http://www.w3.org/1999/xhtml",
    "svg": "http://www.w3.org/2000/svg",
    "math": "http://www.w3.org/1998/Math/MathML",
}


def to_string(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return string_value(value[0]) if value else ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if not math.isfinite(value):
        return {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}[repr(value)]
    text = repr(value + 0.0)  # adding zero turns -0 into 0
    if "e" in text:  # XPath writes no exponent
        from decimal import Decimal

        text = format(Decimal(text), "f")
    return text.removesuffix(".0")


def to_number(value: Any) -> float:
    if isinstance(value, (float, bool)):
        return float(value)
    text = to_string(value)
    return float(text) if _XPATH_NUMBER.fullmatch(text) else math.nan


def to_boolean(value: Any) -> bool:
    return bool(value) and not (isinstance(value, float) and math.isnan(value))


def to_nodes(value: Any) -> list[XNode]:
    if not isinstance(value, list):
        raise SelectorError(f"XPath needs elements here, but a variable holds {value!r}")
    return value


CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "string": to_string,
    "number": to_number,
    "boolean": to_boolean,
    "nodes": to_nodes,
    "any": lambda value: value,
}


def _equality(equal: bool) -> Callable[[Any, Any], bool]:
    """A node-set equals a value if any one node does; so `=` and `!=` can both be true."""

    def compare(left: Any, right: Any) -> bool:
        kinds = type(left), type(right)
        if bool in kinds:
            return (to_boolean(left) == to_boolean(right)) == equal
        convert = to_number if float in kinds else to_string
        lefts, rights = _each(left, convert), _each(right, convert)
        if equal:  # NaN equals nothing, not even itself
            return any(value == value for value in set(lefts).intersection(rights))
        return bool(lefts and rights) and any(value != lefts[0] for value in lefts + rights)

    return compare


def _ordering(test: Callable[[float, float], bool]) -> Callable[[Any, Any], bool]:
    def compare(left: Any, right: Any) -> bool:
        if bool in (type(left), type(right)) and list in (type(left), type(right)):
            left, right = bool(left), bool(right)
        lefts, rights = _numbers(left), _numbers(right)
        if not lefts or not rights:
            return False
        return test(min(lefts), max(rights)) or test(max(lefts), min(rights))

    return compare


def _numbers(value: Any) -> list[float]:
    return [number for number in _each(value, to_number) if not math.isnan(number)]


def _each(value: Any, convert: Callable[[Any], Any]) -> list[Any]:
    if isinstance(value, list):
        return [convert(string_value(node)) for node in value]
    return [convert(value)]


def _divide(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _modulo(left: float, right: float) -> float:
    return math.fmod(left, right) if right and not math.isinf(left) else math.nan


def _arithmetic(work: Callable[[float, float], float]) -> Callable[[Any, Any], float]:
    return lambda left, right: work(to_number(left), to_number(right))


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "=": _equality(True),
    "!=": _equality(False),
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
    "+": _arithmetic(operator.add),
    "-": _arithmetic(operator.sub),
    "*": _arithmetic(operator.mul),
    "div": _arithmetic(_divide),
    "mod": _arithmetic(_modulo),
}


def _whole(rounding: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(rounding(x), x) if math.isfinite(x) else x


_round = _whole(lambda x: math.ceil(x) if x - math.floor(x) >= 0.5 else math.floor(x))  # halves go up


def _substring(text: str, start: float, length: float | None = None) -> str:
    first = _round(start)
    end = math.inf if length is None else first + _round(length)
    if not first < end:  # also true of NaN
        return ""
    first, end = (min(max(place, 1), len(text) + 1) for place in (first, end))
    return text[int(first) - 1 : int(end) - 1]


def _translate(text: str, old: str, new: str) -> str:
    pairs = reversed(list(enumerate(old)))  # the first mention of a character counts
    return text.translate({ord(character): new[place : place + 1] for place, character in pairs})


def _by_id(context: list[XNode], value: Any) -> list[XNode]:
    wanted = {word for text in _each(value, to_string) for word in _XML_WORD.findall(text)}
    found: dict[str, XNode] = {}
    for element in root_of(context[0]).descendants():
        if (key := element.get("id", element.get("xml:id", ""))) in wanted:
            found.setdefault(key, element)
    return list(found.values())


def _in_language(context: list[XNode], language: str) -> bool:
    for holder in AXES["ancestor-or-self"](context[0], True):
        if type(holder) is Element and (own := holder.get("xml:lang", holder.get("lang"))) is not None:
            return f"{own}-".lower().startswith(language.lower() + "-")
    return False


def _namespace_uri(nodes: list[XNode]) -> str:
    kind = kind_of(nodes[0]) if nodes else ""
    if kind not in ("element", "attribute"):
        return ""
    element = nodes[0] if kind == "element" else parent_of(nodes[0])
    assert isinstance(element, Element)
    prefix = name_of(nodes[0]).rpartition(":")[0]
    if kind == "attribute" and not prefix:
        return ""
    if kind == "element" and element.namespace in _HTML_NAMESPACES:
        return _HTML_NAMESPACES[element.namespace]
    return namespaces_of(element).get(prefix, "")


def _name(nodes: list[XNode]) -> str:
    return name_of(nodes[0]) if nodes else ""


# Each function with its signature. "." is the context node, given without being written;
# a type with "." after it defaults to that node; "?" is optional and "*" repeats.
FUNCTIONS: dict[str, tuple[Callable[..., Any], str]] = {
    "count": (lambda nodes: float(len(nodes)), "nodes -> number"),
    "id": (_by_id, ". any -> nodes"),
    "local-name": (lambda nodes: _name(nodes).rpartition(":")[2], "nodes. -> string"),
    "namespace-uri": (_namespace_uri, "nodes. -> string"),
    "name": (_name, "nodes. -> string"),
    "string": (str, "string. -> string"),
    "concat": (lambda *texts: "".join(texts), "string string string* -> string"),
    "starts-with": (str.startswith, "string string -> boolean"),
    "contains": (operator.contains, "string string -> boolean"),
    "substring-before": (lambda a, b: a[: max(a.find(b), 0)], "string string -> string"),
    "substring-after": (lambda a, b: a.partition(b)[2] if b else a, "string string -> string"),
    "substring": (_substring, "string number number? -> string"),
    "string-length": (lambda text: float(len(text)), "string. -> number"),
    "normalize-space": (lambda text: " ".join(_XML_WORD.findall(text)), "string. -> string"),
    "translate": (_translate, "string string string -> string"),
    "boolean": (bool, "boolean -> boolean"),
    "not": (operator.not_, "boolean -> boolean"),
    "true": (lambda: True, "-> boolean"),
    "false": (lambda: False, "-> boolean"),
    "lang": (_in_language, ". string -> boolean"),
    "number": (float, "number. -> number"),
    # Added one at a time, as the built-in sum() rounds differently from Python 3.12.
    "sum": (lambda nodes: reduce(operator.add, _each(nodes, to_number), 0.0), "nodes -> number"),
    "floor": (_whole(math.floor), "number -> number"),
    "ceiling": (_whole(math.ceil), "number -> number"),
    "round": (_round, "number -> number"),
}
