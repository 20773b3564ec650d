"""An article's title, author and date.

Each has its sources, tried from the most trusted down: JSON-LD, <meta> tags, then the page.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple

from ...encoding.markup import unescape
from ...extract.metadata import json_ld_of, meta_of, page_title
from ...tree.nodes import Element, Node
from ...tree.relatives import ancestors_of, self_and_descendants
from ...tree.text import collapse
from ...values.dates import parse_date
from .body import is_heading_control

_Meta = dict[str, list[str]]
_Tags = Callable[[], list[Element]]

_AUTHOR_CLUES = re.compile("auth?or|byline|username")
_DATE_CLUES = re.compile("date|datum|publish|posted|byline")
_NAME_CLUES = re.compile(r"name|\bfn\b|author")
_TITLE_BREAK = r"(?<!\s)\s+(?:[-|–—·•»«/]|::)\s+"
_AUTHOR_META = r"(?:.*[:._-])?(?:author|creator|byl)"
_DATE_META = (
    r"(?!.*(?:modif|updat|expir)).*(?:publi.*(?:time|date|at)|date.?publi.*|(?:\b|_|pub)date|issued|created)"
)
_BY = r"(?i)^.{0,40}?\b(?:by|von|par|por|author|autor(?:in)?|auteur)\b:?\s*"
_SIGNED = r"^(?:\w+ )?(?:[Bb]y|[Vv]on|[Pp][ao]r|Aut(?:h?or|orin|eur):|Text:):? [A-Z][\w.]+ [A-Z]"
_AFTER_NAME = (
    r"(?i)\s(?:on|am|in|at|le|[-–—/])\s|[|•·(\n]|\b\d|\b\w+\.? \d\d?,|\b(?:published|updated|posted|last)\b"
)
_UPDATE_WORDS = r"(?i)updat|modif|aktualis|actualiz|mise? à jour"
_NO_LINE = frozenset("html body article script style option link img source svg path use input".split())
# These are the site's, unless they hold the headline or are inside one of the elements named.
_SITE_PARTS = {"header": ("article", "main"), "aside": ("article",), "nav": ("article",)}
_NOT_BYLINE = r"(?i)comment|related|sidebar|widget|(?<!entry-)(?<!post-)footer"
_WRITTEN_DAY = (
    r"(?<!\d)(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d{4}"
    r"|\d\d?(?:\.|st|nd|rd|th)? (?:de )?[^\W\d]{3,10}[.,]? (?:de )?\d{4}"
    r"|\b[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4})(?!\d)"
)


class Byline(NamedTuple):
    """Each part is None where the page does not give it."""

    title: str | None
    author: str | None  # several are joined by "; "
    published: date | None  # a datetime in the page's own zone, where it gives the time in ISO form


def byline_of(document: Node) -> Byline:
    meta = {name.lower(): texts for name, texts in meta_of(document).items()}
    items = [item for item in json_ld_of(document)[0] if isinstance(item, dict)]
    things = [one for item in items for one in (item, *_as_list(item.get("@graph"))) if isinstance(one, dict)]
    # A page describes its site and its breadcrumbs too. The article comes first.
    things.sort(key=lambda thing: not re.search("Article|Posting", str(thing.get("@type"))))
    content_tags = cache(partial(_content_tags, document))  # not needed if the metadata says everything
    author = next(filter(None, map(_joined_names, _author_texts(things, meta, content_tags))), None)
    published = next(filter(None, map(_day_in, _date_texts(document, things, meta, content_tags))), None)
    return Byline(_title(document, things, meta), author, published)


def heading_text(heading: Node) -> str:
    """A heading's text, without a permalink sign or an edit link at either end."""
    return text_without(heading, filter(is_heading_control, heading.children))


def text_without(heading: Node, controls: Iterable[Element]) -> str:
    """A heading's text, less that of some elements at its ends. In "# Learn C#", the sign is the first #."""
    text = collapse(heading.text)
    for control in controls:
        sign = collapse(control.text)
        is_last = text.endswith(sign) and not text.startswith(sign + " ")
        text = (text.removesuffix(sign) if is_last else text.removeprefix(sign)).strip()
    return text


def _first_meta(meta: _Meta, name: str) -> str:
    return collapse(meta[name][0]) if name in meta else ""


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _plain_value(value: Any) -> str:
    return collapse(unescape(value)) if isinstance(value, str) else ""


def _title(document: Node, things: list[dict[str, Any]], meta: _Meta) -> str | None:
    """The heading that the metadata agrees with. Titles in metadata often add the site's name."""
    headlines = [_plain_value(thing.get("headline")) for thing in things]
    stated = [*headlines, _first_meta(meta, "og:title"), page_title(document)]
    titles = [title for title in stated if title]
    site = _first_meta(meta, "og:site_name")
    splits = [re.split(_TITLE_BREAK, title) for title in titles]
    parts = set(chain.from_iterable(splits))
    # An <h1> that links to the home page is the site's name. The title may then be in an <h2>.
    tags = [tag for tag in self_and_descendants(document, ("h1",))[:10] if not _is_site_name(tag)]
    tags = tags or [tag for tag in self_and_descendants(document, ("h2",))[:10] if tag.text in parts]
    texts = {tag: text for tag in tags if (text := heading_text(tag)) and text != site}
    in_content = [text for tag, text in texts.items() if _is_in(tag, ("main", "article"))]
    known = set(re.findall(r"\w+", " ".join(titles).lower()))

    def agreement(heading: str) -> int:
        return len(known.intersection(re.findall(r"\w+", heading.lower())))

    # The content's own heading is the title if a stated title has it as a part, however short it is.
    firsts = {split[0] for split in splits}
    outside_header = [text for tag, text in texts.items() if not _is_in(tag, ("header",))]
    confirmed = [text for text in in_content if text in parts]
    confirmed = confirmed or [text for text in outside_header if text in firsts]
    if confirmed:
        return max(confirmed, key=agreement)
    best = max(texts.values(), key=agreement, default=None)
    if not titles:
        return best
    own = max(splits[0], key=lambda part: (part != site, len(part)))
    if best and 3 * agreement(best) >= agreement(own):  # a reworded title still shares a third of its words
        return best
    return in_content[0] if len(in_content) == len(texts) == 1 else own


def _is_in(tag: Element, names: tuple[str, ...]) -> bool:
    """Whether an element around it has one of these names or roles. The limit keeps the time linear."""
    return any(one.name in names or one.get("role") in names for one in islice(tag.ancestors(), 30))


def _is_site_name(heading: Element) -> bool:
    """Whether a heading is the site's name: it links to the home page, or is called the logo."""
    if "logo" in heading.classes:
        return True
    link = heading.find("a") or heading.parent
    return isinstance(link, Element) and bool(re.fullmatch(r"(?:https?://[^/]+/?|/)", link.get("href", "")))


def _author_texts(things: list[dict[str, Any]], meta: _Meta, content_tags: _Tags) -> Iterator[list[str]]:
    """For each source, the texts that may each name an author."""
    names = {str(thing["@id"]): thing.get("name") for thing in things if "@id" in thing}
    for thing in things:
        people = [
            person.get("name") or names.get(str(person.get("@id"))) if isinstance(person, dict) else person
            for person in _as_list(thing.get("author"))
        ]
        yield list(map(_plain_value, people))
    site = _first_meta(meta, "og:site_name")
    for name, texts in meta.items():
        if re.fullmatch(_AUTHOR_META, name):
            yield [text for text in map(collapse, texts) if text != site]
    near = _near_headline(content_tags())
    for tag in _marked_as(near, _AUTHOR_CLUES):
        for one in (*islice(_marked_as(tag.descendants(), _NAME_CLUES), 3), tag):
            yield [twin.get("content") or twin.text for twin in _with_co_authors(one)]
    yield from ([line] for line in _short_lines(near, _SIGNED))


def _with_co_authors(tag: Element) -> list[Element]:
    """An author's element, and those nearby that are marked up in the same way."""
    line: Element = tag
    for outer in islice(tag.ancestors(), 2):
        # A box with more in it than a byline holds other people too, such as those who reply in a thread.
        if len(outer.nodes) > 20 or len(outer.descendants()) > 50 or len(outer.text) > 200:
            break
        line = outer
    others = [one for one in line.descendants() if one.name == tag.name] if line is not tag else []
    return [tag, *(one for one in others if _names_of(one) == _names_of(tag))]


def _joined_names(texts: list[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, map(_name_in, texts))))


def _date_texts(
    document: Node, things: list[dict[str, Any]], meta: _Meta, content_tags: _Tags
) -> Iterator[str]:
    """The texts that may hold the date, the most trusted first."""
    yield from (_plain_value(thing.get("datePublished")) for thing in things)
    yield from (collapse(texts[0]) for name, texts in meta.items() if re.fullmatch(_DATE_META, name[-100:]))
    tags = content_tags()
    times = _first_few(tag for tag in tags if tag.name == "time")
    updates = []
    for tag in chain(times, _marked_as(tags, _DATE_CLUES)):
        text = tag.get("datetime") or tag.get("content") or tag.text[:200]
        if _is_update(tag):
            updates.append(text)
        else:
            yield text
    yield document.document.url or ""
    yield from _short_lines(_near_headline(tags), r"\d{4}")
    yield from updates  # better than no date at all


def _is_update(tag: Element) -> bool:
    """Whether a date's markup, or else the words that lead up to it, say that it is an update's."""
    names = _names_of(tag)
    if "publish" in names:
        return False
    siblings = tag.parent.nodes if tag.parent else []
    place = next((at for at, node in enumerate(siblings[:50]) if node is tag), 0)
    before = siblings[place - 1] if place else ""
    label = before if isinstance(before, str) else ""
    return bool(re.search(_UPDATE_WORDS, f"{names} {label[-20:]} {tag.text[:20]}"))


def _content_tags(document: Node) -> list[Element]:
    """The elements outside the site's masthead, menus and sidebars."""
    tags = document.descendants()
    around_headline = set(ancestors_of(tag for tag in tags if tag.name == "h1" and not _is_site_name(tag)))
    found = []
    remaining = iter(tags)
    for tag in remaining:
        if tag.name in _SITE_PARTS and tag not in around_headline and not _is_in(tag, _SITE_PARTS[tag.name]):
            for _ in tag.descendants():  # they come next in document order
                next(remaining)
        else:
            found.append(tag)
    return found


def _near_headline(tags: list[Element]) -> list[Element]:
    start = next((place for place, tag in enumerate(tags) if tag.name == "h1"), 0)
    return tags[max(0, start - 30) : start + 400]


def _short_lines(tags: list[Element], pattern: str) -> Iterator[str]:
    """The short texts that match a pattern. Some bylines have no markup of their own."""
    for tag in tags:
        for node in tag.nodes:
            if type(node) is str and 7 < len(line := node.strip()) < 100 and re.search(pattern, line):
                if _is_aside(tag):
                    break
                yield line


def _marked_as(tags: list[Element], clues: re.Pattern[str]) -> Iterator[Element]:
    """The first few elements with a clue in their class, id, rel or itemprop."""
    likely = (
        tag for tag in tags if tag.raw_attrs and tag.name not in _NO_LINE and clues.search(tag._glance())
    )
    return _first_few(tag for tag in likely if clues.search(_names_of(tag)))


def _first_few(tags: Iterable[Element]) -> Iterator[Element]:
    """The first few that are outside comments and sidebars. The limits keep the time linear."""
    return islice((tag for tag in islice(tags, 100) if not _is_aside(tag)), 8)


def _is_aside(tag: Element) -> bool:
    """Whether it cannot be the byline: it is in a comment or a sidebar, or is no line of text."""
    around = [one for one in (tag, *islice(tag.ancestors(), 3)) if one.name != "body"]
    return tag.name in _NO_LINE or any(re.search(_NOT_BYLINE, _names_of(one)) for one in around)


def _names_of(tag: Element) -> str:
    return " ".join(tag.get(name, "") for name in ("class", "id", "rel", "itemprop")).lower()


def _name_in(text: str) -> str | None:
    """The name in "Posted by Ann Lee on 3 May". A link or a sentence is none."""
    name = re.split(_AFTER_NAME, re.sub(_BY, "", text[:300].strip()))[0].strip(" ,:;-")
    is_name = (
        1 < len(name) < 100
        and len(name.split(";")[0].split()) < 8
        and not re.search(r"/|@|\.(?:com|net|org)\b", name)
    )
    return collapse(name) if is_name else None


def _day_in(text: str) -> date | None:
    """The date in a text."""
    # An ISO time keeps its zone. `parse_date` would give UTC, where it may be another day.
    if iso := re.match(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?$", text):
        zone = re.sub(r"(\d\d):?(\d\d)", r"\1:\2", (iso[2] or "").replace("Z", "+0000"))
        with suppress(ValueError):
            moment = datetime.fromisoformat(iso[1] + zone)
            return moment if moment.year > 1970 else None  # an unset clock reads 1970, or the year 1
    return next(filter(None, map(parse_date, re.findall(_WRITTEN_DAY, text))), None)
