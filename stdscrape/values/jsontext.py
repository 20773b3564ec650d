"""Read JSON as sites really write it.

Servers send raw newlines in strings and NaN. Pages go further and write JavaScript: bare keys,
other quotes, hexadecimal, comments, trailing commas. That is rewritten as JSON; it is never run.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import LimitError, ParseError

_STRING = r""" "[^"\\]*(?:\\.[^"\\]*)*"? | '[^'\\]*(?:\\.[^'\\]*)*'? | `[^`\\]*(?:\\.[^`\\]*)*`? """
_COMMENT = r"//[^\n]* | /\*.*?(?:\*/|\Z)"
# Text up to a sign that no literal holds. The bound on repeats keeps the regex's memory small.
_LITERAL_TEXT = rf"""(?xs)(?: [^"'`=;(/]+ | {_STRING} | {_COMMENT} ){{1,2000}}"""
_NOT_JSON = rf"""(?xs)
    (?P<string>{_STRING}) | {_COMMENT}
  | (?P<word>![01] | void[ ]0 | [\w$.]+(?:(?<=\d[eE])[+-]\d+)?) (?P<colon>\s*:)?
"""
_JS_WORDS = {"undefined": "null", "void 0": "null", "!0": "true", "!1": "false"}
_JS_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda name: None)


def read_json(text: str, exact: bool = False) -> Any:
    """Parse one JSON document. NaN and Infinity, which JSON does not have, become None.

    If `exact`, a number with a fraction is a Decimal, which keeps the digits that a float would lose.
    """
    if not text.strip():
        raise ParseError("it is empty, not JSON")
    if text.lstrip().startswith("<"):
        raise ParseError("it is HTML or XML, not JSON; the server may have sent a login or error page")
    try:
        return (_exact_decoder() if exact else _DECODER).decode(text)
    except RecursionError:
        raise LimitError("the JSON is nested too deeply for Python to read") from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        is_cut = error.msg.startswith("Unterminated") or error.pos >= len(text.rstrip())
        problem = "it is cut short" if is_cut else error.msg
        raise ParseError(f"malformed JSON at {place}: {problem}") from None
    except ValueError:
        raise LimitError("the JSON holds a number with thousands of digits") from None


def _exact_decoder() -> json.JSONDecoder:
    from decimal import Decimal

    def number(text: str) -> Decimal | str:
        """1e999999999 stays text, as it would take a gigabyte to write out."""
        return text if len(text.lower().partition("e")[2].lstrip("+-0")) > 3 else Decimal(text)

    return json.JSONDecoder(strict=False, parse_constant=lambda name: None, parse_float=number)


def lists_in(data: Any) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    """Yield each list that is not inside another, with the keys that lead to it."""
    pending: list[tuple[tuple[str, ...], Any]] = [((), data)]
    while pending:
        keys, value = pending.pop()
        if isinstance(value, list):
            yield keys, value
        elif isinstance(value, dict):
            pending += [((*keys, key), inner) for key, inner in value.items()]


def locate(data: Any, path: str) -> tuple[Any, Any] | None:
    """Find the object or list that a path such as "links.next" or "hits.0" ends in, and the key there.

    A key may have dots of its own, as "@odata.nextLink" does.
    """
    keys: Iterable[Any] = sorted(data, key=len, reverse=True) if isinstance(data, dict) else ()
    if isinstance(data, list) and (index := re.match(r"-?[0-9]{1,9}", path)):
        keys = [int(index[0])] if -len(data) <= int(index[0]) < len(data) else []
    for key in keys:
        if path == str(key):
            return data, key
        if path.startswith(f"{key}.") and (found := locate(data[key], path[len(str(key)) + 1 :])):
            return found
    return None


def value_at(data: Any, path: str) -> Any:
    """Return what a path leads to, or None. The paths "" and "." lead to the data itself."""
    found = locate(data, path.removeprefix(".")) or locate(data, path)
    if found:
        return found[0][found[1]]
    return data if path in ("", ".") else None


def read_literal(script: str, start: int) -> tuple[Any, int]:
    """Read the object, array or string at `start` in a script, and return it and where to go on looking.

    The value is None if it is code and not data.
    """
    end = start
    while piece := re.compile(_LITERAL_TEXT).match(script, end):
        end = piece.end()
    text = script[start:end]
    for rewrite in (str, _as_json):
        try:
            return _DECODER.raw_decode(rewrite(text))[0], end
        except (ValueError, RecursionError):
            continue
    return None, end


def end_of_brackets(script: str, start: int) -> int:
    """Return where the object or array that opens at `start` ends."""
    depth = 0
    for token in re.compile(rf"(?xs) {_STRING} | {_COMMENT} | [\[\]{{}}]").finditer(script, start):
        if token[0] in ("{", "["):
            depth += 1
        elif token[0] in ("}", "]"):
            depth -= 1
            if depth == 0:
                return token.end()
    return len(script)


def _as_json(text: str) -> str:
    def rewrite(token: re.Match[str]) -> str:
        if string := token["string"]:
            is_closed = len(string) > 1 and string[-1] == string[0]
            is_code = string[0] == "`" and "${" in re.sub(r"(?s)\\.", "_", string)
            return json.dumps(_unescape_js(string[1:-1])) if is_closed and not is_code else "?"
        if word := token["word"]:
            if re.fullmatch(r"0[xX][0-9a-fA-F]{1,64}", word):
                word = str(int(word, 16))
            if token["colon"]:
                return f'"{word}":'
            return "0" + word if word[0] == "." else _JS_WORDS.get(word, word)
        return ""

    text = re.sub(_NOT_JSON, rewrite, text)
    # Trailing commas go last, as a comment may have stood between one and its bracket.
    return re.sub(rf"(?xs)({_STRING})|,(?=\s*[\]}}])", lambda token: token[1] or "", text)


def _unescape_js(text: str) -> str:
    def replace(escape: re.Match[str]) -> str:
        digits = escape[1] or escape[2] or escape[3]
        return chr(int(digits, 16)) if digits else _JS_ESCAPES.get(escape[4], escape[4])

    hexes = r"x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}"
    return re.sub(rf"(?s)\\(?:{hexes}|(.))", replace, text)
