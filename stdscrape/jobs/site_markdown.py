"""A crawl that saves each page's main content as Markdown.

A link is made relative only if its page is saved too, which is not known until the crawl ends.
So the pages wait in a temporary file, with a number in place of each link.
"""

from __future__ import annotations

import json
import posixpath
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..crawl.crawler import Crawler, add_rules
from ..encoding.digest import text_digest
from ..extract.markdown.blocks import markdown_of
from ..extract.markdown.inline import escape_markdown, link_target
from ..files import replacing
from ..guess.main_content import main_content
from ..net.file_types import HTML_EXTENSION, SCRIPT_EXTENSION
from ..net.folder import unescaped_name
from ..runs.page import Page
from ..runs.scope import own_folder, url_key
from ..url.masking import mask_url
from ..url.resolve import is_web, split_url
from .file_tree import FileTree, SavedFile

_NUMBERED_LINK = re.compile(r"\]\(\0([0-9]+)\)")  # the parser leaves no NUL in a page's own text


class SiteMarkdown:
    """Sets a crawler up. `save` then takes its records, and writes the files."""

    def __init__(self, crawler: Crawler, tree: FileTree, follow: list[str], match: list[str]) -> None:
        self.crawler, self.tree = crawler, tree
        self.names: dict[str, str | None] = {}  # the file of each URL, if it has one
        self.saved = self.unchanged = 0
        crawler.folder_of = None if follow else _manual_folder
        crawler.label = "\n".join(["markdown", *match])
        add_rules(crawler, self.read, follow, match)

    def read(self, page: Page) -> dict[str, Any]:
        if not page.is_html:
            return {"url": page.url, "page": {}}
        links: dict[str, int] = {}

        def numbered(url: str) -> str:
            return f"](\0{links.setdefault(url, len(links))})" if is_web(url) else link_target(url)

        content = main_content(page.document)
        text = markdown_of(content.root, content.left_out, numbered)
        if text and content.title and not content.has_title:
            text = f"# {escape_markdown(content.title)}\n\n{text}"
        head = {"title": content.title, "url": mask_url(page.url)}
        lines = [f"{name}: {_yaml_string(value)}" for name, value in head.items() if value]
        if content.published:
            lines.append(f"date: {content.published.isoformat()}")
        return {"url": page.url, "page": {"head": "\n".join(lines), "text": text, "links": list(links)}}

    def save(self, records: Iterable[dict[str, Any]]) -> None:
        """Write a file for each page that was read, even if the crawl is stopped or fails."""
        pages: dict[str, tuple[int, str]] = {}  # where each URL's page waits, and a digest of its text
        with tempfile.TemporaryFile(dir=self.tree.path, prefix=".") as waiting:
            try:
                for record in records:
                    if text := record["page"].get("text"):
                        pages[record["url"]] = waiting.tell(), text_digest(text)
                        waiting.write(json.dumps(record["page"]).encode() + b"\n")
                    elif record["page"]:
                        self.crawler.report.skipped[record["url"]] = "no_content: the page has only menus"
            finally:
                for url, name in self._name_files({url: digest for url, (_, digest) in pages.items()}):
                    waiting.seek(pages[url][0])
                    self._write(name, json.loads(waiting.readline()))

    def _name_files(self, digests: dict[str, str]) -> list[tuple[str, str]]:
        """Return each page to write with its file's name. Short URLs choose first, so that reruns agree."""
        files, twins = [], dict[tuple[str, str], str]()
        for url in sorted(digests, key=lambda url: (len(url), url)):
            # /a, /a/, /a.html and /a?from=menu are one page if they have one text.
            place = re.sub(r"(?:/index)?\.\w+$|/$", "", split_url(url).path)
            twin, plain = (place, digests[url]), _plain_url(url)
            name = self.names.get(plain) or twins.get(twin)
            if not name:
                name = twins[twin] = self.tree.name_for(plain, _markdown_name(plain))
                self.tree.note(plain, SavedFile(name))
                files.append((url, name))
            self.names[plain] = name
        return files

    def _name_of(self, url: str) -> str | None:
        """Return the name of a URL's file, if any. A page that failed may have one from an earlier run."""
        if url not in self.names:
            plain = _plain_url(self.crawler.redirects.get(url, url))
            earlier = None if self.names.get(plain) else self.tree.find(plain)
            self.names[url] = earlier.name if earlier else self.names.get(plain)
        return self.names[url]

    def _write(self, name: str, page: dict[str, Any]) -> None:
        paths = {name: ""}  # from this file to each other that it links to

        def target(link: str) -> str:
            url, sign, fragment = link.partition("#")
            other = self._name_of(url)
            if other is None:
                return link_target(link)
            if other not in paths:
                path = posixpath.relpath("/" + other, "/" + posixpath.dirname(name))
                paths[other] = quote(path, errors="surrogateescape")
            return link_target(paths[other] + sign + fragment or "#")

        targets = list(map(target, page["links"]))
        text = _NUMBERED_LINK.sub(lambda link: targets[int(link[1])], page["text"])
        data, path = f"---\n{page['head']}\n---\n\n{text}\n".encode(errors="replace"), self.tree.path / name
        if path.is_file() and path.read_bytes() == data:
            self.unchanged += 1
        else:
            with replacing(path) as draft:
                Path(draft).write_bytes(data)
            self.saved += 1


def _manual_folder(path: str) -> str:
    """Return the folder to crawl: /docs/ for /docs/intro, and for /docs too, rather than the whole site."""
    return path.rpartition("/")[0] + "/" if path.count("/") > 1 else own_folder(path)


def _plain_url(url: str) -> str:
    return re.sub(r"/index\.html?$", "/", url_key(url))


def _markdown_name(url: str) -> str:
    """Return pumps.md for pumps.html, index.md for a folder, and list-page=2.md for list?page=2."""
    parts = split_url(url)
    stem = SCRIPT_EXTENSION.sub("", HTML_EXTENSION.sub("", parts.path.rpartition("/")[2])) or "index"
    query = mask_url(url).partition("?")[2]
    name = unescaped_name(f"{stem}-{query}" if query else stem.removesuffix(".md"))
    return re.sub(r"[/\\]", "_", name) + ".md"


def _yaml_string(text: str) -> str:
    """Quote a text for YAML, so that "No" or "1.10" stays text. YAML needs a few more escapes than JSON."""
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", lambda sign: f"\\u{ord(sign[0]):04x}", quoted)
