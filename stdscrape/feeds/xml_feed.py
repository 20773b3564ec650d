"""RSS and Atom, read by one set of rules.

Real feeds mix the two and add Dublin Core, Media RSS and iTunes. So each field has a list of
the elements that may hold it, best first, whatever the feed says that it is.
https://www.rssboard.org/rss-specification and https://www.rfc-editor.org/rfc/rfc4287
"""

from __future__ import annotations

import re
from xml.etree import ElementTree

from ..tree.text import collapse
from ..url.resolve import absolute, is_web
from ..values.dates import read_moment
from .content import as_html, as_line, byte_length, feed_url, read_content, seconds
from .model import Enclosure, Entry, Feed
from .names import short_name

_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_TITLE = ("title", "dc:title", "atom:title", "itunes:title", "media:title")
_SUMMARY = (
    "description",
    "summary",
    "atom:summary",
    "dc:description",
    "itunes:summary",
    "media:description",
    "itunes:subtitle",
)
_CONTENT = ("content:encoded", "content", "atom:content", "xhtml:body", "body", "fullitem")
_PUBLISHED = ("pubdate", "published", "issued", "atom:published", "dcterms:issued", "dc:date")
_UPDATED = ("updated", "modified", "atom:updated", "dcterms:modified", "lastbuilddate", "dc:date")
_AUTHOR = ("dc:creator", "author", "atom:author", "dc:author")
_PUBLISHER = ("itunes:author", "managingeditor")  # these stand in where no author is named
_CATEGORIES = ("category", "dc:subject", "atom:category", "itunes:category")


def read_xml_feed(root: ElementTree.Element, url: str | None, repairs: list[str]) -> Feed | None:
    """Return the feed, or None if this XML is something else."""
    own = root.tag.lstrip("{").rpartition("}")[0]
    kind = short_name(root.tag, own)
    top = _Fields(root, own, kind == "feed", url)
    channel = top.child("channel") if kind in ("rss", "rdf:rdf") else None
    if kind not in ("rss", "feed", "channel") and not (kind == "rdf:rdf" and top.all("channel", "item")):
        return None
    head = channel or top
    link = head.link()
    if not is_web(head.base or ""):  # a saved feed still says what site it is from
        head.base = top.base = link if is_web(link or "") else head.base
    author = head.author()
    updated = head.text(*_UPDATED, *_PUBLISHED)
    # RSS 1.0 has its items beside the channel, and some RSS 2.0 feeds copy that.
    holders = [head, *top.children("channel")[1:], *head.children("items", "entries"), top]
    items = [item for holder in dict.fromkeys(holders) for item in holder.children("item", "entry")]
    feed = Feed(
        format=_format_name(kind, root, head.element),
        title=as_line(head.content(_TITLE)),
        link=link,
        description=as_line(head.content(("subtitle", "tagline", *_SUMMARY))),
        updated=read_moment(updated),
        updated_text=updated,
        author=author,
        image=head.image() or top.image(),
        entries=[_entry(item, author if head.is_atom else None) for item in items],
        repairs=repairs,
    )
    feed.element = head.element
    return feed


def _format_name(kind: str, root: ElementTree.Element, channel: ElementTree.Element) -> str:
    if kind == "rdf:rdf":
        return "rss 0.90" if "0.9" in channel.tag else "rss 1.0"
    if kind == "feed":
        return "atom 1.0" if "2005" in root.tag else f"atom {root.get('version', '')}".strip()
    return f"rss {root.get('version', '')}".strip()


def _entry(item: _Fields, feed_author: str | None) -> Entry:
    for group in item.children("media:group"):
        for name, elements in group.by_name.items():
            item.by_name.setdefault(name, []).extend(elements)
    summary, content = item.content(_SUMMARY), item.content(_CONTENT)
    published, updated = item.text(*_PUBLISHED), item.text(*_UPDATED)
    source = item.child("source")
    durations = [item.text("itunes:duration")] + [one.get("duration") for one in item.all("media:content")]
    entry = Entry(
        id=item.text("guid", "id", "atom:id") or item.element.get(_RDF + "about"),
        title=as_line(item.content(_TITLE)),
        link=item.link() or item.permalink(),
        summary=summary or content,
        content_html=as_html(content or summary),
        published=read_moment(published),
        published_text=published,
        updated=read_moment(updated),
        updated_text=updated,
        author=item.author() or (source and source.author()) or feed_author,  # RFC 4287, 4.2.1
        categories=item.categories(),
        enclosures=item.enclosures(),
        image=item.image(),
        duration=next((seconds(written) for written in durations if written), None),
    )
    entry.element = item.element
    return entry


class _Fields:
    """The children of a channel or an entry, by short name."""

    def __init__(self, element: ElementTree.Element, own: str, is_atom: bool, base: str | None) -> None:
        self.element, self.own, self.is_atom, self.base = element, own, is_atom, base
        self.base = self.base_of(element)
        self.by_name: dict[str, list[ElementTree.Element]] = {}
        for child in element:
            self.by_name.setdefault(short_name(child.tag, own), []).append(child)

    def all(self, *names: str) -> list[ElementTree.Element]:
        by_name = self.by_name
        return [element for name in names if name in by_name for element in by_name[name]]

    def children(self, *names: str) -> list[_Fields]:
        return [_Fields(element, self.own, self.is_atom, self.base) for element in self.all(*names)]

    def child(self, name: str) -> _Fields | None:
        return self.children(name)[0] if name in self.by_name else None

    def text(self, *names: str) -> str | None:
        for element in self.all(*names):
            if text := (element.text or "").strip():
                return text
        return None

    def content(self, names: tuple[str, ...]) -> str | None:
        for element in self.all(*names):
            name = short_name(element.tag, self.own)
            if name.startswith("atom:") or (self.is_atom and ":" not in name):
                default = "text"
            else:
                default = "either" if names is _TITLE else "html"
            if value := read_content(element, default):
                return value
        return None

    def base_of(self, element: ElementTree.Element) -> str | None:
        declared = element.get(_XML_BASE)
        return (declared and absolute(self.base, declared)) or self.base

    def url(self, element: ElementTree.Element, reference: str | None) -> str | None:
        return feed_url(self.base_of(element), reference)

    def link(self) -> str | None:
        """Find the web page. RSS has it as text, and Atom as one of several typed links."""
        links = self.all("link", "atom:link")
        links = [link for link in links if link.get("rel", "alternate").lower() == "alternate"]
        links.sort(key=lambda link: "html" not in link.get("type", "html"))
        return next(filter(None, (self.url(link, link.get("href", link.text)) for link in links)), None)

    def permalink(self) -> str | None:
        """Return the guid as a link, unless it says that it is none or, like "post-2", does not look like one."""
        for guid in self.all("guid", "id"):
            flags = [text.lower() for key, text in guid.items() if key.lower() == "ispermalink"]
            text = (guid.text or "").strip()
            if flags == ["true"] or (not flags and (is_web(text) or text.startswith("/"))):
                return self.url(guid, text)
        return None

    def author(self) -> str | None:
        """Return all the authors, with commas between."""
        names: list[str] = []
        for kind in _AUTHOR:
            # A bare address in a second vocabulary is that of someone already named.
            names += [name for name in self.people(kind) if not names or "@" not in name]
        return ", ".join(dict.fromkeys(names or self.people(*_PUBLISHER)[:1])) or None

    def people(self, *kinds: str) -> list[str]:
        names = []
        for person in self.children(*kinds):
            text = person.text("name", "atom:name", "email") or "".join(person.element.itertext())
            if text := collapse(text):
                # RSS asks for an address: "ann@example.org (Ann)" or "Ann <ann@example.org>".
                named = re.fullmatch(r"[^\s@]+@\S+ \((.+)\)|([^@(<]+) [(<][^\s@]+@\S+[)>]", text)
                names.append(named[1] or named[2] if named else text)
        return names

    def categories(self) -> list[str]:
        elements = (inner for category in self.all(*_CATEGORIES) for inner in category.iter())  # iTunes nests
        names = (element.get("term") or element.get("text") or element.text or "" for element in elements)
        return list(dict.fromkeys(filter(None, map(collapse, names))))

    def enclosures(self) -> list[Enclosure]:
        links = [link for link in self.all("link", "atom:link") if link.get("rel", "").lower() == "enclosure"]
        media = [file for file in self.all("media:content") if not _is_picture(file)]
        found: dict[str, Enclosure] = {}
        for file in self.all("enclosure") + links + media:
            if url := self.url(file, file.get("url") or file.get("href")):
                length = byte_length(file.get("length") or file.get("fileSize"))
                found.setdefault(url, Enclosure(url, file.get("type") or None, length))
        return list(found.values())

    def image(self) -> str | None:
        pictures = self.all("itunes:image", "media:thumbnail", "image", "logo", "icon")
        pictures += [link for link in self.all("itunes:link") if link.get("rel") == "image"]
        for picture in pictures + list(filter(_is_picture, self.all("media:content"))):
            inner = _Fields(picture, self.own, False, None).text("url") if len(picture) else picture.text
            if url := self.url(picture, picture.get("href") or picture.get("url") or inner):
                return url
        return None


def _is_picture(media: ElementTree.Element) -> bool:
    kind = media.get("medium") or media.get("type")
    if kind:
        return kind.startswith("image")
    return bool(re.search(r"(?i)\.(?:jpe?g|png|gif|webp|avif)(?:\?|$)", media.get("url", "")))
