"""Raised and lowered text, and MathML, written on one line so that no two numbers fuse."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from .leaves import Leaf

if TYPE_CHECKING:
    from .nodes import Element

# The characters that Unicode has in small sizes, by the sign that stands in for the others.
SMALL = {
    "^": str.maketrans("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ"),
    "_": str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"),
}
_SCRIPT_SIGNS = {"sup": "^", "sub": "_"}
_NUMBER = r"[+−–-]?\w*\d|[nkx]$|.*\^"  # not the "st" of 21st, ".99" or "[1]"
_SUM = r"[+−–-]\w+$|\w+[+−-]\d"
_ONE_TERM = r"[\d.]+|[^\W\d]+|[^^]|\([^()]*\)"

# How each MathML element is written. A digit stands for the child at that place.
_LAYOUTS = {
    "mfrac": "0/1",
    "mroot": "root(0, 1)",
    **dict.fromkeys(["msup", "mover"], "0^1"),
    **dict.fromkeys(["msub", "munder"], "0_1"),
    **dict.fromkeys(["msubsup", "munderover"], "0_1^2"),
}
MATHML = frozenset([*_LAYOUTS, *"math semantics mrow mstyle msqrt mfenced mspace mo mtable mtr".split()])


def _rough_text(node: Any, depth: int = 6) -> str:
    """Return a node's text, with "^" for what is laid out in two dimensions or lies too deep.

    The limit on depth keeps the time linear when scripts are nested in scripts.
    """
    if type(node) is str:
        return node
    if isinstance(node, Leaf):
        return ""
    if not depth or node.name in _SCRIPT_SIGNS or node.name in _LAYOUTS or node.name == "msqrt":
        return "^"
    return "".join([_rough_text(child, depth - 1) for child in node.nodes]).strip()


def _has_small_form(text: str, sign: str) -> bool:
    return all(ord(character) in SMALL[sign] for character in text)


def _bracketed(nodes: list[Any]) -> list[Any]:
    return nodes if re.fullmatch(_ONE_TERM, "".join(map(_rough_text, nodes)).strip()) else ["(", *nodes, ")"]


def script_nodes(element: Element, before: str) -> tuple[list[Any], str]:
    """Return what to read for a <sup> or <sub> after the character `before`, and its key in SMALL or "".

    It is set apart only where it would be misread: 10⁶ and s⁻¹, but H2O and 21st.
    """
    nodes, sign = element.nodes, _SCRIPT_SIGNS[element.name]
    text = "".join(map(_rough_text, nodes)).strip()
    after = element.parent.nodes[element.position() + 1 : element.index + 2] if element.parent else []
    following = "".join(map(_rough_text, after))[:1]
    if following in ("/", "⁄"):  # the top of a fraction
        return [" " if before.isdigit() else "", *nodes], ""
    touches_number = before.isdigit() or before == ")" or following.isdigit()
    if not (touches_number and re.match(_NUMBER, text)) and not (before.isalnum() and re.match(_SUM, text)):
        return nodes, ""
    return (nodes, sign) if _has_small_form(text, sign) else ([sign, *_bracketed(nodes)], "")


def math_nodes(element: Element, before: str) -> list[Any]:
    """Return what to read for a MathML element: https://w3c.github.io/mathml-core/#presentation-markup"""
    name = element.name
    if name == "mspace" or (
        name == "mo" and _rough_text(element) in ("\u2061", "\u2062", "\u2063", "\u2064")
    ):
        return [" "]  # those four are the invisible operators, as in "sin x"
    parts: list[Any] = element.children or element.nodes  # white space between elements does not show
    if name == "msqrt":
        return ["√", *_bracketed(parts)]
    if name == "mfenced":
        listed = [node for part in parts for node in (",", part)][1:]
        return [element.get("open", "("), *listed, element.get("close", ")")]
    layout = _LAYOUTS.get(name, "")
    if len(parts) != sum(map(str.isdigit, layout)):
        return parts
    nodes: list[Any] = [" "] if before.isdigit() else []
    for sign, place, literal in re.findall(r"([_^]?)(\d)|(.)", layout):
        if literal:
            nodes.append(literal)
        elif sign and _has_small_form(text := _rough_text(parts[int(place)]), sign):
            nodes.append(text.translate(SMALL[sign]))
        else:
            nodes += [sign, *_bracketed([parts[int(place)]])]
    if name == "mfrac" and _rough_text(element.next_sibling or "")[:1].isalnum():
        nodes.append(" ")  # or what follows would join the denominator
    return nodes


def is_formula(element: Element | None) -> bool:
    """Tell whether an element wraps one <math>, as sites do beside a drawing of the formula."""
    return (
        element is not None
        and len(element.nodes) <= 3  # with white space on each side
        and [part.name for part in element.children] == ["math"]
    )
