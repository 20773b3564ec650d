"""The handler of the `crawl` command: the same records from each page of a site."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from ..errors import ParseError
from ..extract.metadata import page_title
from ..extract.records import Field, is_xpath, query, read_fields
from ..runs.page import Page
from ..tree.nodes import Document
from .fields import FieldReader
from .reader import Records, nothing_found


class PageRecords:
    """Gives a record for each of a page's `rows`, or one for the page: its fields, article or title."""

    def __init__(self, rows: str | None, fields: Mapping[str, Field], reads_article: bool) -> None:
        self.rows, self.reads_article = rows, reads_article
        self.fields = FieldReader(fields or ({"text": "."} if rows else {}))
        self.first_page: Document | None = None
        self.languages: set[str] = set()  # of the pages that gave records
        blank = Document()  # a wrong selector is better found before the first request
        read_fields(blank, query(blank, rows or "*"), fields)

    def read(self, page: Page) -> Records:
        if self.reads_article:
            found = _article_records(page)
        elif self.rows:
            self.first_page = self.first_page or page.document
            found = self.fields.of_rows(page.document, query(page.document, self.rows))
        elif self.fields.fields:
            found = [self.fields.of_page(page)]
        else:
            title = page_title(page.document) if page.is_html else None
            found = [{"status": page.response.status_code, "title": title}]
        if found and page.is_html:
            self.languages.add(page.language)
        return [{"url": page.url, **record} for record in found]

    def warn_of_unmatched(self, warn: Callable[[str], object]) -> None:
        self.fields.warn_of_unmatched(warn)
        if self.rows and self.first_page and not self.fields.has_read:
            problem = f"--rows {self.rows!r} matches nothing on any page"
            warn(str(nothing_found(self.first_page, self.rows, problem, is_xpath(self.rows))))


def _article_records(page: Page) -> Records:
    from ..guess.article.reader import article, article_record

    try:
        return [article_record(article(page.document))] if page.is_html else []
    except ParseError:  # a site has many pages with no article, and they are no failures
        return []
