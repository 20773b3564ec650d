"""JSON Feed. A value of the wrong type counts as missing.

https://www.jsonfeed.org/version/1.1/
"""

from __future__ import annotations

from typing import Any

from ..url.resolve import is_web
from ..values.dates import read_moment
from .content import Markup, as_html, as_line, byte_length, feed_url, seconds
from .model import Enclosure, Entry, Feed


def read_json_feed(data: Any, url: str | None) -> Feed | None:
    """Return the feed, or None if this JSON is something else."""
    version = _string(data, "version") if isinstance(data, dict) else None
    if not version or "jsonfeed.org" not in version:
        return None
    base = url or _string(data, "feed_url") or _string(data, "home_page_url")
    author = _json_author(data)
    feed = Feed(
        format="json " + version.rstrip("/").rpartition("/")[2],
        title=as_line(_string(data, "title")),
        link=feed_url(base, data.get("home_page_url")),
        description=as_line(_string(data, "description")),
        updated=None,
        updated_text=None,
        author=author,
        image=feed_url(base, data.get("icon") or data.get("favicon")),
        entries=[_json_entry(item, base, author) for item in _listed(data, "items", dict)],
        repairs=[],
    )
    feed.element = data
    return feed


def _json_entry(item: Any, base: str | None, feed_author: str | None) -> Entry:
    key = str(item["id"]) if isinstance(item.get("id"), (str, int, float)) else None
    markup, text = _string(item, "content_html"), _string(item, "content_text")
    content = Markup(markup) if markup else text
    published, updated = _string(item, "date_published"), _string(item, "date_modified")
    files = _listed(item, "attachments", dict)
    entry = Entry(
        id=key,
        title=as_line(_string(item, "title")),
        link=feed_url(base, item.get("url") or item.get("external_url") or (is_web(key or "") and key)),
        summary=_string(item, "summary") or text or content,
        content_html=as_html(content or _string(item, "summary")),
        published=read_moment(published),
        published_text=published,
        updated=read_moment(updated),
        updated_text=updated,
        author=_json_author(item) or feed_author,
        categories=_listed(item, "tags", str),
        enclosures=[
            Enclosure(url, _string(file, "mime_type"), byte_length(file.get("size_in_bytes")))
            for file in files
            if (url := feed_url(base, file.get("url")))
        ],
        image=feed_url(base, item.get("image") or item.get("banner_image")),
        duration=seconds(files[0].get("duration_in_seconds")) if files else None,
    )
    entry.element = item
    return entry


def _json_author(holder: dict[str, Any]) -> str | None:
    people = [*_listed(holder, "authors", dict), holder.get("author")]  # version 1 had only one
    names = (_string(person, "name") for person in people if isinstance(person, dict))
    return ", ".join(dict.fromkeys(filter(None, names))) or None


def _string(holder: dict[str, Any], key: str) -> str | None:
    value = holder.get(key)
    return (value.strip() or None) if isinstance(value, str) else None


def _listed(holder: dict[str, Any], key: str, kind: type) -> list[Any]:
    values = holder.get(key)
    return [value for value in values if isinstance(value, kind)] if isinstance(values, list) else []
