"""Seeded lists of many designs. A healthy one gives every row once, and a broken one never passes for whole.

STDSCRAPE_FAULT_SEEDS=2000 tries that many.
"""

import json
import os
import random

import pytest
from apps import JSON, serving
from sites import records_of

import stdscrape as ss

SEEDS = range(int(os.environ.get("STDSCRAPE_FAULT_SEEDS", 60)))
WORDS = [
    ("Books", "Next", "Page {} of {}", "{}-{} of {}", "No results"),
    ("Książki", "Dalej", "Strona {} z {}", "{}–{} z {}", "Brak produktów"),
    ("本", "次へ", "{} / {} ページ", "全{2}件中 {0}～{1}件", "該当なし"),
]
DATABASE = "<!doctype html><title>Oh</title><h1>Brak połączenia z bazą</h1>"


class Shelf:
    """A list whose design is drawn by chance."""

    def __init__(self, chance):
        self.size = chance.randint(3, 8)
        self.total = chance.randint(3, 5 * self.size)
        self.pages = -(-self.total // self.size)
        self.is_json = chance.random() < 0.35
        self.param, self.first, self.step = chance.choice(
            [("page", 1, 1), ("page", 0, 1), ("offset", 0, self.size), ("start", 1, self.size)]
        )
        self.words = chance.choice(WORDS)
        self.next = chance.choice(["never", "until the last", "always"])
        signs = ["flag", "total", "pages"] if self.is_json else ["numbers", "position", "range"]
        self.signs = chance.sample(signs, chance.randint(0, 2))
        self.end = chance.choice(["404", "empty", "last again", "first again", "redirect"])
        by_number = self.next == "never" or chance.random() < 0.5
        self.paging = (
            {"param": self.param}
            if by_number
            else {"next": chance.choice([True, "next" if self.is_json else "a.on"])}
        )
        self.faults = {}

    def url(self, start):
        return f"/books?{self.param}={self.first + start * self.step // self.size}"

    def __call__(self, request):
        start = max(int(request.query.get(self.param, self.first)) - self.first, 0) * self.size // self.step
        fault = self.faults.get(start // self.size) if start < self.total else self.end
        if fault in ("404", "redirect"):
            return None if fault == "404" else (302, {"Location": "/books"}, "")
        if fault == "error page":
            return DATABASE
        start = {"first again": 0, "last again": (self.pages - 1) * self.size}.get(fault, start)
        numbers = [] if fault in ("empty", "apology") else range(self.total)[start : start + self.size]
        has_next = self.next == "always" or (self.next != "never" and start + self.size < self.total)
        onward = self.url(start + self.size) if has_next and fault != "lost link" else None
        if self.is_json:
            return (
                200,
                JSON,
                json.dumps({"message": "Ups"} if fault == "apology" else self.reply(start, numbers, onward)),
            )
        return self.page(start, numbers, onward, fault)

    def reply(self, start, numbers, onward):
        signs = {
            "flag": ("has_more", start + self.size < self.total),
            "total": ("total", self.total),
            "pages": ("totalPages", self.pages),
        }
        return {
            "items": [{"name": f"Book {n}"} for n in numbers],
            "next": onward,
            **dict(map(signs.get, self.signs)),
        }

    def page(self, start, numbers, onward, fault):
        title, word, position, span, nothing = self.words
        place = start // self.size
        rows = "".join(
            f'<li class=book><h3><a href="/book/{n}">Book {n}</a></h3><p>Written in {1900 + n}.</p></li>'
            for n in numbers
        )
        links = (
            f"<b>{n + 1}</b>" if n == place else f'<a href="{self.url(n * self.size)}">{n + 1}</a>'
            for n in range(self.pages)
        )
        signs = {
            "numbers": " ".join(links),
            "position": position.format(place + 1, self.pages),
            "range": span.format(start + 1, start + len(numbers), self.total),
        }
        pager = "".join(
            f"<p>{signs[sign]}</p>" for sign in self.signs if numbers
        ) + f'<a class=on href="{onward}">{word}</a>' * bool(onward)
        main = f"<h1>{title}</h1>{f'<ul class=books>{rows}</ul>' if rows else f'<p>{nothing}</p>'}<div class=pager>{pager}</div>"
        return f"""<!doctype html><meta charset=utf-8><title>Library</title><link rel=stylesheet href=/site.css>
        <header><nav><a href=/>Home</a> <a href=/events>Events</a> <a href=/about>About</a></nav></header>
        <main>{"<h1>Ups!</h1><p>Nie udało się." if fault == "apology" else main}</main><footer>Open 9-17, 6 days in 7</footer>"""

    def read(self):
        """The names that came, and the job's report."""
        with serving(self) as site:
            selectors = ["items"] if self.is_json else ["li.book", {"name": "h3"}]
            job = ss.scrape(site + "/books", *selectors, **self.paging, delay=0, robots=False)
            return [record["name"] for record in records_of(job)], job.report

    @property
    def names(self):
        return [f"Book {n}" for n in range(self.total)]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_healthy_list_gives_every_row_once(seed):
    shelf = Shelf(random.Random(seed))
    names, report = shelf.read()
    assert (names, report.failed) == (shelf.names, {}), vars(shelf)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_list_that_shows_its_length_is_whole_or_says_that_it_is_not(seed):
    chance = random.Random(seed)
    shelf = Shelf(chance)
    while shelf.pages < 4 or not shelf.signs:
        shelf = Shelf(chance)
    fault = chance.choice(["404", "redirect", "error page", "apology", "first again", "lost link"])
    page = chance.randint(1, shelf.pages - 3)
    shelf.faults = dict.fromkeys(range(page, shelf.pages if chance.random() < 0.5 else page + 1), fault)
    names, report = shelf.read()
    assert not report.whole or names == shelf.names, vars(shelf)
