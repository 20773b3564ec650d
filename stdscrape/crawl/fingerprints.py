"""Tell when two URLs gave the same page."""

from __future__ import annotations

import hashlib
import re

from ..extract.embedded import embedded_json
from ..extract.links import linked_urls
from ..runs.page import Page
from ..runs.scope import DOUBTFUL_ID, query_grows, url_key
from ..tree.nodes import Document
from ..values.jsontext import lists_in


def gist_of(document: Document, text: str) -> str:
    """What a page with this `text` says. Its bytes cannot be compared, as their tokens change on every request."""
    if document.is_xml:  # its data may be in attributes
        return "".join(child.html for root in document.children for child in root.children)
    parts = [text, *(picture.get("src", "") for picture in document.find_all(["img", "frame"]))]
    own = document.url or ""
    own_key = url_key(own, keeps_doubtful_ids=False)
    for _, url in linked_urls(document):
        if url.startswith("http") and not query_grows(own, url):
            if (key := url_key(url, keeps_doubtful_ids=False)) != own_key:
                parts.append(key)
    # Where JavaScript draws the rows, they are in a script, beside settings that hold tokens.
    for value in embedded_json(document).values():
        parts += [repr(value)] if len(text) < 200 else [repr(rows) for _, rows in lists_in(value)]
    return "\n".join(parts).strip()


def fingerprint(page: Page) -> str:
    """A short stand-in for a page's title and gist."""
    data = page.response.content
    if page.is_html:
        title, gist = page.document.find("title"), gist_of(page.document, page.document.text)
        data = f"{title and title.text}\n{gist}".encode("utf-8", "replace")
    return hashlib.sha256(data).hexdigest()[:20]


class SessionIds:
    """Tells whether a long `sid` in a site's URLs names the visitor's session or the page.

    Only the pages can say: with a session's id, two values bring the same page. So it remembers
    those that have such an id in their URL or their links.
    """

    def __init__(self) -> None:
        self.versions: dict[str, set[str]] = {}  # by URL less its id: the fingerprints seen there
        self.repeated: set[str] = set()

    def version_of(self, page: Page) -> str | None:
        """The page's fingerprint, if it is such a page."""
        has_id = DOUBTFUL_ID.search(page.url) or re.search(
            rb"id=(?:(?<=sid=)|(?<=ionid=)|(?<=n_id=))[a-z0-9]{16}", page.lower_source
        )
        return fingerprint(page) if has_id else None

    def add(self, url: str, version: str) -> None:
        self.versions.setdefault(url_key(url, keeps_doubtful_ids=False), set()).add(version)

    def is_repeat(self, url: str, version: str) -> bool:
        """Whether this page came before, under another id."""
        place = url_key(url, keeps_doubtful_ids=False)
        is_repeat = version in self.versions.get(place, ()) or self.is_known(url)
        if is_repeat:
            self.repeated.add(place)
        return is_repeat

    def is_known(self, url: str) -> bool:
        """Two stories may be the same by chance. Repeats at two places show that the ids are a session's."""
        return len(self.repeated) > 1 and url_key(url, keeps_doubtful_ids=False) in self.versions
