"""The inside of an HTML tag: attributes and character references.

Three layers need this grammar: the charset scan reads <meta> with it, the tokenizer finds
where a tag ends, and an element splits its attributes when they are first read.
https://html.spec.whatwg.org/multipage/parsing.html#before-attribute-name-state
"""

from __future__ import annotations

import re
import sys
from functools import lru_cache
from html.entities import html5

SPACE = " \t\n\f\r"  # HTML's white space; `\s` and str.split() take in much more

# Everything between a tag's name and its end. No part of this pattern can fail (a quote left
# open runs to the end of the input), so it never backtracks and takes linear time.
ATTRIBUTES = r"""(?:
    [ ][a-z-]+="[^"]*"                       # the usual shape, tried first as it is quick
  | [^\t\n\f\r />][^\t\n\f\r />=]*           # a name,
    (?:[\t\n\f\r ]*=[\t\n\f\r ]*             # and perhaps a value
       (?:"[^"]*"?|'[^']*'?|[^\t\n\f\r >]*))?
  | [\t\n\f\r ] | /(?!>)
)*"""
if sys.version_info >= (3, 11, 5):  # new in 3.11, and faulty until then
    ATTRIBUTES += "+"  # "*+" is possessive: `re` saves no places to go back to, and is a sixth quicker

_ATTRIBUTE = re.compile(
    r"""([^\t\n\f\r />][^\t\n\f\r />=]*)[\t\n\f\r ]*"""
    r"""(?:=[\t\n\f\r ]*(?:"([^"]*)"|'([^']*)'|([^\t\n\f\r >]*))|)"""
)
_REFERENCE = re.compile(r"&(?:#([0-9]+);?|#[xX]([0-9a-fA-F]+);?|([a-zA-Z][a-zA-Z0-9]{1,31};?))")
_WORD = re.compile(r"[^\t\n\f\r ]+")
_TO_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_SVG_ATTRIBUTES = {
    name.lower(): name
    for name in """attributeName attributeType baseFrequency baseProfile calcMode clipPathUnits
    diffuseConstant edgeMode filterUnits glyphRef gradientTransform gradientUnits kernelMatrix
    kernelUnitLength keyPoints keySplines keyTimes lengthAdjust limitingConeAngle markerHeight
    markerUnits markerWidth maskContentUnits maskUnits numOctaves pathLength patternContentUnits
    patternTransform patternUnits pointsAtX pointsAtY pointsAtZ preserveAlpha preserveAspectRatio
    primitiveUnits refX refY repeatCount repeatDur requiredExtensions requiredFeatures
    specularConstant specularExponent spreadMethod startOffset stdDeviation stitchTiles
    surfaceScale systemLanguage tableValues targetX targetY textLength viewBox viewTarget
    xChannelSelector yChannelSelector zoomAndPan""".split()
}
_CAPITALS = {"svg": _SVG_ATTRIBUTES, "math": {"definitionurl": "definitionURL"}}


def ascii_lower(text: str) -> str:
    """Fold case as HTML does: A to Z only."""
    return text.lower() if text.isascii() else text.translate(_TO_LOWER)


def split_words(text: str) -> list[str]:
    """The tokens of a list such as `class` or `rel`."""
    return text.split() if text.isascii() else _WORD.findall(text)


def read_integer(text: str | None, default: int) -> int:
    """The standard's "rules for parsing non-negative integers": "2px" is 2, "-1" is none."""
    digits = re.match(r"[\t\n\f\r ]*(?:\+|-(?=0+(?![0-9])))?0*([0-9]{1,18})", text or "")
    return int(digits[1]) if digits else default


def split_attributes(source: str) -> dict[str, str]:
    """Read ` href="/a" hidden` as a dict. Of two attributes with one name, the first counts."""
    return _split_cached(source).copy() if len(source) < 200 else _split_uncached(source)


def _split_uncached(source: str) -> dict[str, str]:
    attrs: dict[str, str] = {}
    for name, double, single, bare in _ATTRIBUTE.findall(source.replace("\0", "\ufffd")):
        if not name.islower():
            name = ascii_lower(name)
        if name not in attrs:
            value = double or single or bare
            attrs[name] = unescape(value, in_attribute=True) if "&" in value else value
    return attrs


# A list's rows repeat their classes, and a site's pages repeat their menus.
_split_cached = lru_cache(maxsize=4096)(_split_uncached)


def restore_capitals(attrs: dict[str, str], namespace: str) -> dict[str, str]:
    """The standard's "adjust SVG attributes" and "adjust MathML attributes"."""
    capitals = _CAPITALS[namespace]
    return {capitals.get(name, name): value for name, value in attrs.items()}


def unescape(text: str, in_attribute: bool = False) -> str:
    """Replace character references.

    `html.unescape` will not do: it turns a link's `&copy=1` into `©=1`, deletes `&#1;`,
    and raises on a very long number.
    """

    def replace(match: re.Match[str]) -> str:
        decimal, hexadecimal, name = match.groups()
        if name is None:
            return _numbered(decimal, 10) if decimal else _numbered(hexadecimal, 16)
        if name[-1] == ";" and name in html5:
            return html5[name]
        # A few old names, none longer than six letters, work without their semicolon.
        for length in range(min(len(name), 6), 1, -1):
            if name[:length] in html5:
                following = name[length : length + 1] or text[match.end() : match.end() + 1]
                if in_attribute and (following == "=" or length < len(name)):
                    break
                return html5[name[:length]] + name[length:]
        return match.group()

    return _REFERENCE.sub(replace, text)


def _numbered(digits: str, base: int) -> str:
    """The standard's "numeric character reference end state"."""
    code = int(digits.lstrip("0")[:9] or "0", base)
    if code == 0 or code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        return "\ufffd"
    if 0x80 <= code <= 0x9F:  # authors meant windows-1252
        return bytes([code]).decode("cp1252", "ignore") or chr(code)
    return chr(code)
