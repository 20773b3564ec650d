"""An article's title, author and date.

Each has its sources, tried from the most trusted down: JSON-LD, <meta> tags, then the page.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import chain, islice
from typing import Any, NamedTuple

from ...encoding.markup import unescape
from ...extract.metadata import json_ld_of, meta_of, page_title
from ...tree.nodes import Element, Node
from ...tree.relatives import self_and_descendants
from ...tree.text import collapse
from ...values.dates import parse_date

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
_NOT_BYLINE = r"(?i)comment|related|sidebar|widget|footer"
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
    meta = {name.lower(): collapse(texts[0]) for name, texts in meta_of(document).items()}
    items = [item for item in json_ld_of(document)[0] if isinstance(item, dict)]
    things = [one for item in items for one in (item, *_as_list(item.get("@graph"))) if isinstance(one, dict)]
    # A page describes its site and its breadcrumbs too. The article comes first.
    things.sort(key=lambda thing: not re.search("Article|Posting", str(thing.get("@type"))))
    author = next(filter(None, map(_name_in, _author_texts(document, things, meta))), None)
    published = next(filter(None, map(_day_in, _date_texts(document, things, meta))), None)
    return Byline(_title(document, things, meta), author, published)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _plain_value(value: Any) -> str:
    return collapse(unescape(value)) if isinstance(value, str) else ""


def _title(document: Node, things: list[dict[str, Any]], meta: dict[str, str]) -> str | None:
    """The heading that the metadata agrees with. Titles in metadata often add the site's name."""
    headlines = [_plain_value(thing.get("headline")) for thing in things]
    stated = [*headlines, meta.get("og:title"), page_title(document)]
    titles = [title for title in stated if title]
    site = meta.get("og:site_name")
    parts = {part for title in titles for part in re.split(_TITLE_BREAK, title)}
    # An <h1> that links to the home page is the site's name. The title may then be in an <h2>.
    tags = [tag for tag in self_and_descendants(document, ("h1",))[:10] if not _links_home(tag)]
    tags = tags or [tag for tag in self_and_descendants(document, ("h2",))[:10] if tag.text in parts]
    headings = [heading for tag in tags if (heading := collapse(tag.text)) and heading != site]
    known = set(re.findall(r"\w+", " ".join(titles).lower()))

    def agreement(heading: str) -> int:
        return len(known.intersection(re.findall(r"\w+", heading.lower())))

    best = max(headings, key=agreement, default=None)
    if not titles:
        return best
    own = max(re.split(_TITLE_BREAK, titles[0]), key=lambda part: (part != site, len(part)))
    return best if best and 3 * agreement(best) >= agreement(own) else own


def _links_home(heading: Element) -> bool:
    link = heading.find("a") or heading.parent
    return isinstance(link, Element) and bool(re.fullmatch(r"(?:https?://[^/]+/?|/)", link.get("href", "")))


def _author_texts(document: Node, things: list[dict[str, Any]], meta: dict[str, str]) -> Iterator[str]:
    names = {str(thing["@id"]): thing.get("name") for thing in things if "@id" in thing}
    for thing in things:
        people = [
            person.get("name") or names.get(str(person.get("@id"))) if isinstance(person, dict) else person
            for person in _as_list(thing.get("author"))
        ]
        yield "; ".join(dict.fromkeys(filter(None, map(_name_in, map(_plain_value, people)))))
    for name, text in meta.items():
        if re.fullmatch(_AUTHOR_META, name) and text != meta.get("og:site_name"):
            yield text
    near = _near_headline(document)
    for tag in _marked_as(near, _AUTHOR_CLUES):
        inner = _marked_as(tag.descendants(), _NAME_CLUES)
        yield from (one.get("content") or one.text for one in (*islice(inner, 3), tag))
    yield from _short_lines(near, _SIGNED)


def _date_texts(document: Node, things: list[dict[str, Any]], meta: dict[str, str]) -> Iterator[str]:
    yield from (_plain_value(thing.get("datePublished")) for thing in things)
    yield from (text for name, text in meta.items() if re.fullmatch(_DATE_META, name[-100:]))
    times = (tag for tag in self_and_descendants(document, ("time",)) if not _is_aside(tag))
    for tag in chain(islice(times, 8), _marked_as(document.descendants(), _DATE_CLUES)):
        yield tag.get("datetime") or tag.get("content") or tag.text[:200]
    yield document.document.url or ""
    yield from _short_lines(_near_headline(document), r"\d{4}")


def _near_headline(document: Node) -> list[Element]:
    tags = document.descendants()
    start = next((place for place, tag in enumerate(tags) if tag.name == "h1"), 0)
    return tags[max(0, start - 30) : start + 400]


def _short_lines(tags: list[Element], pattern: str) -> Iterator[str]:
    """A byline that has no markup is a short piece of text."""
    for tag in tags:
        for node in tag.nodes:
            is_short = type(node) is str and 7 < len(line := node.strip()) < 100
            if is_short and re.search(pattern, line) and not _is_aside(tag):
                yield line


def _marked_as(tags: list[Element], clues: re.Pattern[str]) -> Iterator[Element]:
    """The first few whose class or the like has a clue. A glance rules out most."""
    likely = (tag for tag in tags if tag.raw_attrs and clues.search(tag._glance()))
    return islice((tag for tag in likely if clues.search(_names_of(tag)) and not _is_aside(tag)), 8)


def _is_aside(tag: Element) -> bool:
    """Comments and sidebars have names and dates of their own. A whole page's classes name no byline."""
    around = [one for one in (tag, *islice(tag.ancestors(), 3)) if one.name != "body"]
    is_no_line = tag.name in ("html", "body", "article", "script", "style", "option")
    return is_no_line or any(re.search(_NOT_BYLINE, _names_of(one)) for one in around)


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
    """`parse_date` gives UTC, where it may be another day than the one that the page shows."""
    if iso := re.match(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?$", text):
        zone = re.sub(r"(\d\d):?(\d\d)", r"\1:\2", (iso[2] or "").replace("Z", "+0000"))
        with suppress(ValueError):
            moment = datetime.fromisoformat(iso[1] + zone)
            return moment if moment.year > 1970 else None  # an unset clock reads 1970, or the year 1
    return next(filter(None, map(parse_date, re.findall(_WRITTEN_DAY, text))), None)
