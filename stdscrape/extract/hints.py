"""When a search finds nothing, name the likely cause, but only where the page gives evidence."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from itertools import islice

from ..errors import ScrapeError, brief
from ..html.parser import parse_fragment
from ..tree.leaves import Comment
from ..tree.nodes import Document
from .embedded import embedded_json
from .links import url_resolver
from .login import is_login_page

Search = Callable[[Document, str], object]  # runs a query on a document
_SHORT_PAGE = 3000  # characters. Longer pages have a cookie banner beside their content.
_ASKS_FOR_LOGIN = r"(?i)\b(?:(?:log|sign) ?in|subscribe) to (?:continue|read|see|view)|login required"
_ABOUT_CONSENT = r"(?i)cookie|consent|einwillig|zustimm|toestemming|before you continue"
_AGREES = r"(?i)accept|agree|allow|akzept|zustimm|einverstanden|acept|accett|aceit|akkoord"


def why_no_match(problem: str, document: Document, selector: str, is_xpath: bool) -> str:
    return with_cause(problem, document, Document.xpath if is_xpath else Document.select, selector)


def with_cause(problem: str, document: Document, search: Search, query: str, is_selector: bool = True) -> str:
    """The problem, followed by up to two causes, the likeliest first."""
    corrections = _corrections(document, search, query) if is_selector else iter(())
    causes = list(islice(corrections, 1)) or list(
        islice(_other_places(document, search, query, is_selector), 2)
    )
    return "; ".join([problem, *causes])


def _finds(search: Search, document: Document, query: str) -> bool:
    try:
        return bool(search(document, query))
    except ScrapeError:
        return False


def _corrections(document: Document, search: Search, selector: str) -> Iterator[str]:
    """Suggest corrections to a selector, but only those that do find something."""
    with_tbody = re.sub(r"(?<!tbody)(?<!thead)(?<!tfoot)(?<![\s/])(\s*>\s*|/)tr\b", r"\1tbody\1tr", selector)
    if with_tbody != selector and _finds(search, document, with_tbody):
        yield f"browsers put a <tbody> between a table and its rows: try {with_tbody!r}"
    elements = document.descendants()
    known = {
        "class": {name for element in elements for name in element.classes},
        "id": {element["id"] for element in elements if "id" in element},
    }
    for found in islice(re.finditer(r"""([.#]|@(?:class|id)\s*[=,]\s*["'])([\w-]+)""", selector), 20):
        kind, name = "id" if "id" in found[1] or found[1] == "#" else "class", found[2]
        if name not in known[kind]:
            near = [other for other in sorted(known[kind]) if other.lower().startswith(name.lower())]
            for other in get_close_matches(name, known[kind], 3, 0.7) + near[:3]:
                fixed = selector[: found.start(2)] + other + selector[found.end(2) :]
                if _finds(search, document, fixed):
                    yield f"there is no {kind} {name!r}, but there is {other!r}: try {fixed!r}"


def _other_places(document: Document, search: Search, query: str, is_selector: bool) -> Iterator[str]:
    nodes = (node for holder in [document, *document.descendants()] for node in holder.nodes)
    comments = [node.data for node in nodes if isinstance(node, Comment)]
    if _finds(search, parse_fragment("\n".join(comments)), query):
        yield "it is inside an HTML comment, which a script may turn into content"
    templates = [template for template in document.find_all("template") if hasattr(template, "content")]
    if any(_finds(search, template.content, query) for template in templates):
        yield "it is inside a <template>, which a script fills in"
    source = "\n".join(script.raw_text for script in document.find_all("script"))
    is_quoted = not is_selector and query in source
    is_in_script = is_quoted or _finds(search, parse_fragment(source.replace('\\"', '"')), query)
    yield from content_elsewhere(document, is_in_script)


def likely_cause(document: Document) -> str:
    """Why a page has no list or no article, to follow "no list on this page; "; or "" if there is no evidence."""
    causes = []
    is_short = len(text := document.text) < _SHORT_PAGE
    buttons = (button.text or button.get("value", "") for button in document.select("button, input, a"))
    if is_login_page(document, has_no_content=True) or (is_short and re.search(_ASKS_FOR_LOGIN, text)):
        causes.append(
            "it asks for a login: log in with `submit --cookies FILE`, and give that --cookies here"
        )
    elif is_short and re.search(_ABOUT_CONSENT, text) and any(re.search(_AGREES, words) for words in buttons):
        causes.append("it asks for consent: agree in a browser, and give its cookies with --cookies FILE")
    return "; ".join([*causes, *content_elsewhere(document)])


def content_elsewhere(document: Document, is_in_script: bool = False) -> Iterator[str]:
    """The signs that what a browser shows comes from a script or a frame."""
    is_bare = len(document.text) < 200 and not document.find("h1")
    data = embedded_json(document)
    if is_in_script:
        yield "it is inside a script" + ("; `stdscrape meta --scripts` prints the JSON there" if data else "")
    elif names := [name for name, value in data.items() if is_bare or _has_rows(value)]:
        yield f"the data may be in a script, as {brief(', '.join(names))}: `stdscrape meta --scripts` prints it"
    resolve = url_resolver(document)
    frames = document.find_all(["iframe", "frame"], src=True)
    frames = [frame for frame in frames if frame.get("width") not in ("0", "1")]
    if frames and (url := resolve(frames[0]["src"])):
        yield f"it may be in the page's {frames[0].name}: try {brief(url, 200)}"
    asks_for_it = any("javascript" in notice.text.lower() for notice in document.find_all("noscript"))
    has_mount = any(not mount.children for mount in document.find_all(id=["root", "app", "__next", "__nuxt"]))
    if document.find("script") and (has_mount or (is_bare and asks_for_it) or not document.text):
        yield (
            "the page is built by JavaScript, which stdscrape does not run; a browser's Network "
            "panel shows where its data comes from"
        )


def _has_rows(value: object) -> bool:
    """Whether JSON holds a list of objects, as a page's data does and its settings seldom do."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, list) and sum(isinstance(item, dict) for item in value) > 1:
            return True
        if isinstance(value, (dict, list)):
            pending += value.values() if isinstance(value, dict) else value
    return False
