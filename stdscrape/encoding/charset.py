"""Choose the encoding of a web document. This is the only place that does.

The order is the HTML standard's, after the caller's own choice: byte order mark, HTTP
header, then what the document declares. There is no statistical guessing, so the same bytes
always give the same text, and `reason` can say why.
https://html.spec.whatwg.org/multipage/parsing.html#determining-the-character-encoding
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import ParseError, brief
from ..url.masking import mask_url
from .decoders import decode_as
from .labels import ENCODINGS, encoding_for
from .markup import ATTRIBUTES, split_attributes

_BYTE_ORDER_MARKS = {b"\xef\xbb\xbf": "utf-8", b"\xff\xfe": "utf-16le", b"\xfe\xff": "utf-16be"}
_HEADER_CHARSET = re.compile(r"""(?i)[;,\s]charset\s*=\s*["']?([^\s;,"']*)""")
_META_CHARSET = r"""(?i)charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*))"""
# Such as "ContentType". The html5lib tests rule out "Content-Style-Type", and a space at the end.
_LIKE_CONTENT_TYPE = r"con(?:[a-z]*[-_ ])?[a-z]+|charset"
VALID_UTF8 = "a guess: nothing declared, and valid as UTF-8"
_XML_DECLARATION = re.compile(rb"""<\?xml\s[^>]*?encoding\s*=\s*["']([^"'>]*)["']""")
_XML_START = re.compile(rb"\s*<(?:\?xml|rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]")
_COMMENT_OR_TAG = re.compile(
    rf"<!--(?:-?>|.*?(?:--!?>|\Z)) | <(/?[a-zA-Z][^\t\n\f\r />]*)({ATTRIBUTES})(/?>|)"
    r" | <[!?/][^>]*",
    re.VERBOSE | re.DOTALL,
)
_HOLDS_TEXT = ("script", "style", "title", "textarea", "xmp", "iframe", "noembed", "noframes")


@dataclass(frozen=True, repr=False)
class Decoded:
    """Text, the standard's name (in lower case) of its encoding, and why that was chosen."""

    text: str
    encoding: str
    reason: str

    def __repr__(self) -> str:
        return f"Decoded({brief(self.text, 40)!r}, {self.encoding!r}, {self.reason!r})"


def decode(
    data: bytes, *, content_type: str | None = None, encoding: str | None = None, language: str | None = None
) -> Decoded:
    r"""Turn a document's bytes into text, as a browser would.

    `content_type` and `language` are the Content-Type and Content-Language headers. `encoding`
    overrules all that is declared.

    >>> ss.decode(b"caf\xe9", content_type="text/html; charset=latin1").encoding
    'windows-1252'
    """
    if isinstance(data, str):
        raise TypeError("decode takes bytes; this str is already text")
    data = bytes(data)
    unknown = []
    for reason, label in charset_clues(data, content_type, encoding):
        if chosen := encoding_for(label or ""):
            return Decoded(decode_as(data, chosen).lstrip("\ufeff"), chosen, reason)
        unknown.append((reason, label))
    # A label that only Python knows, such as "MacCyrillic" or "utf_8", still beats a guess.
    for reason, label in unknown:
        if label and re.fullmatch(r"[\w-]+", label) and (chosen := _declared(_python_encoding(label))):
            return Decoded(decode_as(data, chosen), chosen, reason)
    try:
        return Decoded(data.decode(), "utf-8", VALID_UTF8)
    except UnicodeDecodeError:
        chosen, reason = _fallback(data, content_type, language or "")
        return Decoded(decode_as(data, chosen), chosen, reason)


def guess_warning(decoded: Decoded, name: str) -> str | None:
    """Return a warning if the encoding was guessed. Valid UTF-8 needs none, as it is hardly ever wrong."""
    if not decoded.reason.startswith("a guess") or decoded.reason == VALID_UTF8:
        return None
    guess = f"guessed {decoded.encoding}, which encoding= (--encoding) overrules"
    return f"{mask_url(name)} declares no encoding; {guess}"


def _fallback(data: bytes, content_type: str | None, header_language: str) -> tuple[str, str]:
    """Choose an encoding, with the reason, for bytes that are not valid UTF-8 and declare nothing."""
    from .guess import encoding_of_language, is_damaged_utf8

    if is_damaged_utf8(data):
        return "utf-8", "a guess: nothing declared, and UTF-8 with some broken characters"
    is_page = _may_have_meta(data, content_type)
    root_language = meta_language = ""
    for number, (name, source) in enumerate(_start_tags(data.lower(), len(data), _HOLDS_TEXT)):
        if number == 0 or (is_page and name == "html"):
            attrs = split_attributes(source)
            root_language = root_language or attrs.get("lang") or attrs.get("xml:lang", "")
        if is_page and name == "meta":
            attrs = split_attributes(source)
            if meant := _misspelt_declaration(attrs):
                return meant, "a <meta> tag whose http-equiv is misspelt"
            if attrs.get("http-equiv") == "content-language":
                meta_language = attrs.get("content", "")
    if usual := encoding_of_language(root_language or meta_language or header_language):
        return usual, "a guess: nothing declared, and usual for the page's language"
    return "windows-1252", "a guess: nothing declared, and not valid as UTF-8"


def _misspelt_declaration(meta: dict[str, str]) -> str | None:
    """Return the encoding that a tag such as <meta httpequiv="ContentType" content="..."> names."""
    if any(re.fullmatch(_LIKE_CONTENT_TYPE, value) for value in meta.values()):
        return encoding_for(_declared(_charset_in(meta.get("content", ""))) or "")
    return None


def charset_clues(
    data: bytes, content_type: str | None, encoding: str | None
) -> Iterator[tuple[str, str | None]]:
    """Yield each place where an encoding may be named, strongest first, with the label found there."""
    yield "the caller's choice", encoding and named_encoding(encoding)
    yield "the byte order mark", _BYTE_ORDER_MARKS.get(data[:3]) or _BYTE_ORDER_MARKS.get(data[:2])
    header = _HEADER_CHARSET.search(content_type or "")
    yield "the Content-Type header", header[1] if header else None
    if _may_have_meta(data, content_type):
        yield "the <meta> tag", _declared(_meta_label(data))
    # The scan of the first bytes finds UTF-16 by its "<?", and gets past a server's warnings.
    declaration = _XML_DECLARATION.search(data, 0, 4096)
    wide = {b"<\0?\0": "utf-16le", b"\0<\0?": "utf-16be"}.get(data[:4])
    yield ("the XML declaration", _declared(declaration[1].decode("latin-1")) if declaration else wide)


def _may_have_meta(data: bytes, content_type: str | None) -> bool:
    """Tell whether a <meta> counts. A feed may quote a web page, whose <meta> says nothing of the feed."""
    kind = media_type(content_type)
    is_xml = _XML_START.match(data) and not re.search(rb"(?i)<(?:!doctype )?html", data[:300])
    return not is_xml and (not kind.endswith(("json", "xml")) or kind == "application/xhtml+xml")


def media_type(content_type: str | None) -> str:
    """Return `text/html` for `Text/HTML; charset=utf-8`."""
    return (content_type or "").partition(";")[0].strip().lower()


def named_encoding(label: str) -> str:
    """Return the encoding that a caller means, by the web's label or by Python's."""
    if name := encoding_for(label) or _python_encoding(label):
        return name
    raise ParseError(f"unknown encoding {label!r}; use a name such as utf-8, windows-1252 or shift_jis")


def _python_encoding(label: str) -> str | None:
    """Return the web's encoding that Python knows by this name, if there is one."""
    try:
        codec = codecs.lookup(label[:40]).name.removesuffix("-sig")
    except (LookupError, ValueError):
        return None
    same = (name for name, (ours, _) in ENCODINGS.items() if ours == codec.replace("-", "_"))
    return encoding_for(codec) or next(same, None)


def _declared(label: str | None) -> str | None:
    """A declaration that we could read as ASCII cannot be in UTF-16, whatever it says."""
    meant = {"utf-16le": "utf-8", "utf-16be": "utf-8", "x-user-defined": "windows-1252"}
    return meant.get(encoding_for(label or "") or "", label)


def _meta_label(data: bytes) -> str | None:
    """Return the first known charset in a <meta>, however late, outside comments and scripts."""
    # Nearly every page declares it early, so the rest is seldom copied. Failing that, the
    # standard's "prescan" of the first kilobyte also believes a <meta> inside a script.
    unknown = None
    for size, skipped in ((2048, _HOLDS_TEXT), (len(data), _HOLDS_TEXT), (1024, ())):
        lower = data[:size].lower()
        last = lower.rfind(b"<meta", 0, lower.rfind(b"charset") + 1)
        if last < 0 and size >= len(data):
            break
        for name, source in _start_tags(lower, last, skipped):
            if name == "meta":
                label = _charset_of(split_attributes(source))
                if encoding_for(label):
                    return label
                unknown = unknown or label
    return unknown or None


def _start_tags(lower: bytes, last: int, skipped: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """Yield each tag's name and attributes up to the position `last`, except inside `skipped` elements."""
    text = lower.decode("latin-1")
    position = 0
    while position <= last and (tag := _COMMENT_OR_TAG.search(text, position)):
        position = tag.end()
        if tag[1] in skipped:
            end = str.find(text, f"</{tag[1]}", position)
            position = end if end >= 0 else len(text)
        elif tag[3] and tag[1][0] != "/":
            yield tag[1], tag[2]


def _charset_of(meta: dict[str, str]) -> str:
    if "charset" in meta:
        return meta["charset"]
    return _charset_in(meta.get("content", "")) if meta.get("http-equiv") == "content-type" else ""


def _charset_in(content: str) -> str:
    found = re.search(_META_CHARSET, content)
    return "".join(found.groups("")) if found else ""
