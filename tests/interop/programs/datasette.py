"""Datasette: a table as HTML and as JSON, paged by a cursor."""

import sqlite3
from contextlib import closing

from books import BOOKS, NONE, ONE, PAGE, truth
from run import Job


def start(stage):
    with closing(sqlite3.connect(stage.folder / "shop.db")) as database, database:
        database.execute(
            "create table books (id integer primary key, title, author, genre, pages, published)"
        )
        database.executemany(
            "insert into books values (:id, :title, :author, :genre, :pages, :published)", BOOKS
        )
    stage.serve("datasette", "shop.db", "--port", stage.port, "--setting", "default_page_size", PAGE)


COLUMNS = ("{title}", "{id}", "{author}", "{genre}", "{pages}", "{published}")
ALL, HIT = truth(*COLUMNS), truth(*COLUMNS, word=ONE)
JOBS = [
    Job("records /shop/books --next", ALL),
    Job("tables /shop/books --next", ALL),
    Job("records /shop/books?_facet=genre&_facet=author&_sort=title --next", ALL),
    Job("records /shop/books --next --detail link --field again=td.col-title", truth(*COLUMNS, "{title}")),
    Job(f"records /shop/books?title__contains={ONE}", HIT),
    Job(f"tables /shop/books?title__contains={ONE}", HIT),
    Job(f"records /shop/books?title__contains={NONE}", []),
    Job(f"tables /shop/books?title__contains={NONE}", []),
    Job("records /shop/books.json --next", ALL),
    Job("records /shop/books.json?_shape=objects --next", ALL),
    Job("records /shop/books.json?_shape=array --next", ALL),
    Job("records /shop/books.json --next next --page-param _next", ALL),
    Job(f"records /shop/books.json?title__contains={ONE}", HIT),
    Job(f"records /shop/books.json?title__contains={NONE}", []),
    # A table's facets and orders make some 49,000 URLs.
    Job("crawl / --exclude '_facet|_sort'", truth("URL/shop/books/{id}"), others=True),
    Job(
        r"crawl / --exclude '_facet|_sort' --match '/books/\d+$' --field title=td.col-title",
        truth("URL/shop/books/{id}", "{title}"),
    ),
]
