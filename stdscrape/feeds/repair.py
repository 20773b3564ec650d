"""Rewrite broken XML as well-formed XML, and say what was done.

Many feeds are made by pasting strings together. This runs only after a strict parse has failed,
so a sound feed is never altered.
"""

from __future__ import annotations

import re
from collections import Counter
from html.entities import html5
from typing import NamedTuple

from ..encoding.markup import unescape
from .names import NAMESPACES

CUT_SHORT = "the file is cut short: closed it, and left out the unfinished part"

_NAME = r"[A-Za-z_][\w.-]*(?::[A-Za-z_][\w.-]*)?"
_XML_TOKEN = rf"""(?xsa)
    <!\[CDATA\[ (?P<cdata>.*?) (?:\]\]>|\Z) | <!-- .*? (?:-->|\Z) | <[?!][^<>]*>
  | <(?P<slash>/?) (?P<name>{_NAME}) (?P<attrs>(?=[\s/>])(?:[^<>"]|"[^"<]*")*|(?=\s)[^<>]*) >
  | (?P<text> <?[^<]* )
"""
_XML_ATTRIBUTE = rf"""(?xa)(?<![^\s"'])({_NAME}) \s*=\s* (?:"([^"]*)"|'([^']*)'|(\S+))"""
_XML_REFERENCE = r"&(?:(#[0-9]+|#[xX][0-9a-fA-F]+|[A-Za-z_][\w.-]*);)?"
_NOT_XML_CHARACTER = "[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_ENTITY_DECLARATION = r"""<!ENTITY\s+([A-Za-z_][\w.-]*)\s+(?:"[^"<%]*"|'[^'<%]*')\s*>"""
_ENTRY_TAGS = ("item", "entry")


class _Open(NamedTuple):
    """An element whose end tag has not come yet."""

    name: str
    start: int  # where its start tag is in the output


def find_root(text: str, names: str) -> int | None:
    """Return where the first element with one of these names starts, past any junk before it."""
    tags = re.finditer(rf"(?si)<!--.*?(?:-->|\Z)|(<(?:{names})[\s/>])|(<html|<!doctype html)", text)
    in_page = False
    for tag in tags:
        in_page = in_page or bool(tag[2])
        # A web page may speak of <rss>. Behind a server's error page, a feed has its declaration.
        if tag[1] and (not in_page or text[max(tag.start() - 200, 0) : tag.start()].rstrip().endswith("?>")):
            return tag.start()
    return None


def repair_xml(text: str, root: int) -> tuple[str, list[str]]:
    """Repair the document whose root element starts at `root`. Returns it and a list of the repairs."""
    return _Repairer(text[:root]).run(text[root:])


class _Repairer:
    """Copies broken XML token by token, and repairs each."""

    def __init__(self, prolog: str) -> None:
        self.repairs: dict[str, None] = {}
        self.output: list[str] = []
        self.open: list[_Open] = []
        self.open_names: Counter[str] = Counter()
        self.last_entry_end = 0
        self.used_prefixes: set[str] = set()
        self.declared_prefixes = {"xml", "xmlns"}
        self.entities = {found[1]: found[0] for found in re.finditer(_ENTITY_DECLARATION, prolog)}
        declaration = prolog.rfind("<?xml ")
        if prolog[: max(declaration, 0)].strip() or not re.match(r"\s*(?:<[?!]|$)", prolog):
            self.note("left out junk before the XML")

    def note(self, repair: str) -> None:
        self.repairs[repair] = None

    def run(self, text: str) -> tuple[str, list[str]]:
        text, count = re.subn(_NOT_XML_CHARACTER, "", text)
        if count:
            self.note("removed control characters")
        for token in re.finditer(_XML_TOKEN, text):
            if token["name"] and token["slash"]:
                self.end_tag(token["name"].lower())
            elif token["name"]:
                self.start_tag(token["name"], token["attrs"])
            elif token["cdata"]:
                self.output.append(f"<![CDATA[{token['cdata']}]]>")
            elif token["text"]:
                self.output.append(self.escaped(token["text"]))
            if not self.open:
                if text[token.end() :].strip():
                    self.note("left out junk after the XML")
                break
        else:
            self.finish_cut_short()
        self.declare_prefixes()
        doctype = f"<!DOCTYPE root [{''.join(self.entities.values())}]>"
        return doctype + "".join(self.output), list(self.repairs)

    def start_tag(self, name: str, source: str) -> None:
        if name in _ENTRY_TAGS and self.open_names[name]:  # entries do not nest
            self.note(f"closed an unclosed <{name}>")
            self.end_tag(name)
        is_empty = source.endswith("/")
        attrs: dict[str, str] = {}
        for key, double, single, bare in re.findall(_XML_ATTRIBUTE, source.removesuffix("/")):
            if bare or key in attrs:
                self.note("mended unquoted or repeated attributes")
            attrs.setdefault(key, self.escaped(double or single or bare).replace('"', "&quot;"))
        self.used_prefixes.update(key.partition(":")[0] for key in [name, *attrs] if ":" in key)
        self.declared_prefixes.update(key[6:] for key in attrs if key.startswith("xmlns:"))
        if not is_empty:
            self.open.append(_Open(name, len(self.output)))
            self.open_names[name.lower()] += 1
        written = "".join(f' {key}="{value}"' for key, value in attrs.items() if value or "xmlns:" not in key)
        self.output.append(f"<{name}{written}/>" if is_empty else f"<{name}{written}>")

    def end_tag(self, name: str) -> None:
        if not self.open_names[name]:
            self.note(f"left out a stray </{name}>")
            return
        while True:
            element = self.open.pop()
            self.open_names[element.name.lower()] -= 1
            if element.name.lower() == name:
                if name in _ENTRY_TAGS:
                    self.last_entry_end = len(self.output)
                self.output.append(f"</{element.name}>")
                return
            self.note(f"closed an unclosed <{element.name}>")
            # It ends where the next tag begins, or it would swallow the fields after it.
            last = len(self.output) - 1
            if element.name not in (*_ENTRY_TAGS, "channel"):
                tags = (n for n in range(element.start + 1, last + 1) if re.match("<[^!]", self.output[n]))
                last = next(tags, last + 1) - 1
            self.output[last] += f"</{element.name}>"

    def finish_cut_short(self) -> None:
        """Close a truncated document. Half an entry may have half a link, so it is dropped, as is half a field."""
        inner = [element for element in self.open[1:] if element.name != "channel"]
        entries = [element for element in inner if element.name in _ENTRY_TAGS]
        fields = [element for element in inner if element.start > self.last_entry_end]
        if unfinished := entries or fields:
            del self.output[unfinished[0].start :]
            del self.open[self.open.index(unfinished[0]) :]
        repairs = {**self.repairs, CUT_SHORT: None}  # the tags that are closed next need no note of their own
        self.end_tag(self.open[0].name.lower())
        self.repairs = repairs

    def escaped(self, text: str) -> str:
        if "&" in text:
            text = re.sub(_XML_REFERENCE, self.reference, text)
        if "<" in text or "]]>" in text:
            self.note("escaped a bare < or ]]>")
        return text.replace("<", "&lt;").replace(">", "&gt;")

    def reference(self, found: re.Match[str]) -> str:
        name = found[1] or ""
        if name in ("amp", "lt", "gt", "quot", "apos") or name in self.entities:
            return found[0]
        if not name.startswith("#") and name + ";" not in html5:
            self.note("escaped a bare &")
            return "&amp;" + found[0][1:]
        text = re.sub(_NOT_XML_CHARACTER, "", unescape(found[0]))
        if not text or not name.startswith("#"):
            self.note("replaced HTML entities" if text else "removed control characters")
        return "".join(f"&#{ord(character)};" for character in text)

    def declare_prefixes(self) -> None:
        """Bind every prefix on the root. One that is declared further in keeps its meaning there."""
        root = self.output[0]
        if missing := self.used_prefixes - self.declared_prefixes:
            self.note(f"declared missing prefixes: {', '.join(sorted(missing))}")
        on_root = {"xml", "xmlns", *re.findall(r' xmlns:([^=]+)="', root)}
        declarations = "".join(
            f' xmlns:{prefix}="{NAMESPACES.get(prefix, ["urn:undeclared:" + prefix])[0]}"'
            for prefix in sorted(self.used_prefixes - on_root)
        )
        self.output[0] = re.sub(r"^<[^\s/>]+", lambda tag: tag[0] + declarations, root)
