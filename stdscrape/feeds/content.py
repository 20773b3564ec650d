"""The values inside a feed: text that may be HTML, links that may be relative, numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from xml.etree import ElementTree

from ..encoding.markup import unescape
from ..tree.serialize import VOID
from ..tree.text import collapse
from ..url.resolve import absolute, is_web

_SURELY_HTML = re.compile(
    r"(?i)</(?:a|b|i|u|p|em|strong|span|code|div|font|su[bp]|h[1-6]|cite|abbr)>|<br ?/?>"
)


class Markup(str):
    """Text that is known to be HTML."""

    __slots__ = ()


def as_text(value: str) -> str | None:
    """Return text or Markup as plain text."""
    if isinstance(value, Markup) and "<" in value:
        from ..html.parser import parse_fragment

        text = parse_fragment(value).text
    else:
        text = collapse(unescape(value)) if isinstance(value, Markup) else value
    # A curly quote pasted from Windows often arrives as the control character of the same number.
    return re.sub("[\x80-\x9f]", lambda control: unescape(f"&#{ord(control[0])};"), text) or None


def as_html(value: str | None) -> str | None:
    return str(value) if isinstance(value, Markup) else value and escape(value, quote=False)


def as_line(value: str | None) -> str | None:
    return collapse(as_text(value or "") or "") or None


def read_content(element: ElementTree.Element, default: str) -> str | None:
    """Return an element's text, as Markup if it is HTML. Atom's `type` says which; without it the
    `default` is "html", "text", or "either" for an RSS title, which publishers use both ways."""
    if len(element):  # XHTML, or HTML that the publisher forgot to escape
        return Markup(_inner_markup(element).strip()) or None
    kind, text = element.get("type", default).lower(), (element.text or "").strip()
    is_text = kind in ("text", "html", "xhtml", "either") or kind.startswith("text/") or "xml" in kind
    if element.get("mode") == "base64" or ("/" in kind and not is_text):
        text = _from_base64(text)
    if kind == "either" and not _SURELY_HTML.search(text):
        return re.sub(r"&#?\w+;", lambda entity: unescape(entity[0], True), text) or None
    if "xhtml" in kind and element.get("mode") not in ("escaped", "base64") and not _SURELY_HTML.search(text):
        return text or None
    return (Markup(text) if "html" in kind or kind == "either" else text) or None


def feed_url(base: str | None, reference: object) -> str | None:
    """Resolve a link. An absolute one stays as the publisher wrote it, since readers use it as a key."""
    if not isinstance(reference, str) or not (reference := reference.strip()):
        return None
    if is_web(reference):
        return reference
    url = absolute(base, reference)
    return None if url is None or url.startswith(("javascript:", "vbscript:")) else url


def byte_length(value: object) -> int | None:
    text = str(value).strip()
    return int(text) if re.fullmatch(r"[0-9]{1,18}", text) else None


def seconds(value: object) -> float | None:
    """Read a duration such as "1:02:03", "62:03" or "3723"."""
    text = str(value).strip()
    if not re.fullmatch(r"(?:[0-9]{1,9}:){0,2}[0-9]{1,9}(?:\.[0-9]+)?", text):
        return None
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":")))))


def _from_base64(text: str) -> str:
    from base64 import b64decode

    try:
        return b64decode("".join(text.split()), validate=True).decode()
    except ValueError:
        return text


def _inner_markup(element: ElementTree.Element) -> str:
    """Write an element's contents as HTML. `ElementTree.tostring` recurses, and writes `<html:p>`."""
    [first, *others] = element
    is_wrapper = first.tag.endswith("}div") or (first.tag == "div" and "xhtml" in element.get("type", ""))
    if is_wrapper and not others and not ((element.text or "") + (first.tail or "")).strip():
        element = first  # RFC 4287, 3.1.1.3: that <div> is not part of the content
    pieces = [escape(element.text or "", quote=False)]
    stack: list[tuple[Iterator[ElementTree.Element], str]] = [(iter(element), "")]
    while stack:
        for child in stack[-1][0]:
            name = child.tag.rpartition("}")[2]
            attrs = "".join(f' {key.rpartition("}")[2]}="{escape(text)}"' for key, text in child.items())
            pieces.append(f"<{name}{attrs}>{escape(child.text or '', quote=False)}")
            end_tag = "" if name in VOID else f"</{name}>"
            stack.append((iter(child), end_tag + escape(child.tail or "", quote=False)))
            break
        else:
            pieces.append(stack.pop()[1])
    return "".join(pieces)
