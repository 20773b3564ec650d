"""Score `next_page` and `byline_of` on labelled pages: labelled_next.py FOLDER.

The folder holds the sets and their score.py. Every third page is put aside, and not tuned on.
"""

import sys
from importlib import import_module

import harness  # noqa: F401 (it sets sys.path)

import stdscrape as ss
from stdscrape.guess.article.byline import byline_of

sys.path.insert(0, sys.argv[1])
score = import_module("score")


def next_link(page, url):
    return ss.next_page(ss.parse(page, url=url))


def byline(page, url):
    return dict(zip(("title", "author", "date"), byline_of(ss.parse(page, url=url))))


for title, part in ("put aside", slice(0, None, 3)), ("whole", slice(None)):
    for name in "next", "lists":
        result = score.next_links(next_link, name, part)
        print(name, title, {key: result[key] for key in ("pages", "errors", "right")})
    for name in "wcxb", "trafilatura":
        result = score.articles(name, byline, part)
        print(name, title, {key: result[key] for key in ("pages", "errors", "title", "author", "date")})
