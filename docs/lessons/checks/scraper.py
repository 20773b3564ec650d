"""Chapter 10: the four jobs, done by the learner's parts and by stdscrape."""

import importlib
import sqlite3
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from unittest import mock

import stdscrape as ss
from fixtures.server import Reply

from . import Case, Step
from .sites import or_refusal, practice_with, session

ITEM = "<li class=item><h3>Mug</h3><span class=price>9</span></li>"
FILM = "<h1>It's Late</h1><a class=year>1999</a> <b class=rating>7.5</b>"
ONE_FILM = {"/year/": "<a href=/title/a>A</a>", "/title/a": FILM}
WHOLE = "If a page failed, raise OSError: call require_whole after the crawl."
DELAY = 0.001


def checked_crawler(*args, **options):
    """Stands in for Crawler. A delay that is not passed on would only make the check run out of time."""
    crawler = importlib.import_module("crawler").Crawler(*args, **options)
    if crawler.delay != DELAY:
        raise ValueError(f"pass `delay` on to the Crawler: it has {crawler.delay}, and not {DELAY}")
    return crawler


def job(title, call, yours, ours, *cases):
    def on_site(errors, function, path, pages, *args):
        with practice_with(pages) as site:
            if any(isinstance(page, int) for page in pages.values()):
                return or_refusal(errors, function, site.url + path, *args)
            return function(site.url + path, *args)

    def your_result(scraper, *args):
        with mock.patch.object(scraper, "Crawler", checked_crawler, create=True):
            return on_site(OSError, lambda *given: yours(scraper, *given), *args)

    return Step(
        title,
        call + " on the practice site, with these pages changed: {1!r}",
        your_result,
        lambda *args: on_site(ss.ScrapeError, ours, *args),
        list(cases),
    )


def our_goods(url):
    pages = ss.paginate(url, next="a.next", delay=0)
    return [row for page in pages for row in ss.records(page, "li.item", {"name": "h3", "price": ".price"})]


def our_heading(url):
    reply = ss.get(url)
    return ss.parse(reply).find("h1").text if reply.status_code == 200 else "an error"


def your_films(scraper, url, runs):
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "films.db"))
        for _ in range(runs):
            try:
                scraper.save_films(url, path, delay=DELAY)
            except OSError:
                if Path(path).exists() and Path(path).stat().st_size:
                    return "an error, but only after it wrote to the database"
                raise
        with closing(sqlite3.connect(path)) as db:
            return sorted(db.execute("SELECT title, year, rating FROM films"))


def our_films(url, runs):
    def film(page):
        title, year, rating = (page.document.select(field)[0].text for field in ("h1", ".year", ".rating"))
        return {"row": (title, int(year), float(rating))}

    with session() as client:
        crawler = ss.Crawler(url, delay=0, session=client)
        crawler.on("/year/")
        crawler.on("/title/[^?]*$", film)
        rows = sorted(record["row"] for record in crawler)
    return rows if crawler.report.whole else "an error"


def or_delay_hint(hint):
    def choose(yours):
        if "pass `delay` on" in yours:
            return "Give the Crawler the delay that your function was given."
        return hint(yours) if callable(hint) else hint

    return choose


def first_film_hint(yours):
    if "syntax error" in yours:
        return "Check your SQL. Pass values by ? marks, or the apostrophe in a title breaks the query."
    if yours == "[]":
        return "No row was saved. Insert one for each /title/ page, and commit (`with db:`)."
    if "'1999'" in yours or "'7.5'" in yours:
        return "The year and the rating must be numbers: give the columns the types INT and REAL."
    return "Save a row in the table films for each /title/ page, and for no other."


STEPS = [
    job(
        "a list of goods",
        "goods(SITE + {0!r})",
        lambda scraper, url: scraper.goods(url, delay=DELAY),
        our_goods,
        Case("/a", {"/a": ITEM}, hint=or_delay_hint("Make a dict of name and price for each li.item.")),
        Case(
            "/a",
            {"/a": "<li class=item><h3>Bag</h3></li>" + ITEM},
            hint="Select inside each item, not in the whole page. A missing price is None.",
        ),
        Case("/a", {"/a": "<li>Home</li>" + ITEM}, hint="Not every li is one of the goods: select li.item."),
        Case(
            "/a", {"/a": "<li class=item><span class=price>9</span></li>"}, hint="A missing name is None too."
        ),
        Case("/a", {"/a": ITEM + ITEM}, hint="Two goods may look the same. Keep both."),
        Case("/shop", {}, hint='The shop has three pages: paginate("a.next").'),
        Case("/a", {"/a": ITEM + "<a class=next href=/b>Next</a>", "/b": 403}, hint=WHOLE),
    ),
    job(
        "a Shift_JIS page",
        "heading(SITE + {0!r})",
        lambda scraper, url: scraper.heading(url),
        our_heading,
        Case("/chart", {}, hint="Get the text, parse it, and take the text of the h1."),
        Case("/old-chart", {}, hint="Follow redirects: use get, not send."),
        Case("/a", {"/a": "<title>A</title><h1>B</h1><h1>C</h1>"}, hint="Take the first h1."),
        Case("/tokyo", {}, hint="Not every page is UTF-8: use your decode."),
        Case(
            "/a",
            {"/a": Reply(b"<h1>\xf7\xe0\xe9</h1>", type="text/html; charset=cp1251")},
            hint='Give decode the header, whose name is "content-type" in lower case.',
        ),
        Case(
            "/a", {"/a": 404}, hint="An error page is not the page: raise OSError unless the status is 200."
        ),
        Case("/a", {"/a": 500}, hint="404 is not the only error: raise OSError for any status but 200."),
        Case("/a", {"/a": 300}, hint="A status below 400 may be no page either: only 200 will do."),
    ),
    job(
        "a feed",
        "headlines(SITE + {0!r})",
        lambda scraper, url: scraper.headlines(url),
        lambda url: [entry.title for entry in ss.parse_feed(ss.get(url)).entries],
        Case("/feed.rss", {}, hint="Give the text to read_feed, and keep each item's title."),
        Case("/feed.atom", {}, hint="read_feed knows Atom too."),
        Case("/feed.json", {}, hint="A feed may be JSON: let read_feed tell the formats apart."),
    ),
    job(
        "films into a database",
        "the rows after {2} run(s) of save_films(SITE + {0!r}, path)",
        your_films,
        our_films,
        Case(
            "/year/",
            ONE_FILM,
            1,
            hint=or_delay_hint(first_film_hint),
        ),
        Case("/year/", ONE_FILM, 2, hint="A second run must add no copies: a PRIMARY KEY, and OR REPLACE."),
        Case(
            "/year/",
            {**ONE_FILM, "/year/": "<a href=/title/a>A</a><a href=/title/b>B</a>", "/title/b": FILM},
            1,
            hint="Two films may have one title. The key is the address.",
        ),
        Case("/year/", {**ONE_FILM, "/title/a": 500}, 1, hint=WHOLE + " Write only after that."),
        Case(
            "/year/",
            {"/robots.txt": "User-agent: *\nDisallow: /*?print="},
            1,
            hint="Follow the links to /year/ pages as well as those to /title/ pages.",
        ),
    ),
]


def add_case(step, call, yours, expected, hint):
    """Add a last case to the step, for which the chapter's text gives the result."""
    usual_yours, usual_ours = step.yours, step.ours

    def your_result(scraper, *args):
        if args != (call,):
            return usual_yours(scraper, *args)
        with mock.patch.object(scraper, "Crawler", checked_crawler, create=True):
            return yours(scraper)

    step.yours = your_result
    step.ours = lambda *args: expected if args == (call,) else usual_ours(*args)
    step.cases.append(Case(call, hint=hint, call="{}"))


def goods_error(scraper):
    with practice_with({"/a": ITEM + "<a class=next href=/lost>Next</a>", "/lost": 403}) as site:
        try:
            scraper.goods(site.url + "/a", delay=DELAY)
        except OSError as error:
            return "an error that names the URL" if "/lost" in str(error) else f"the error {str(error)!r}"
    return "no error"


def second_night(changes, scraper):
    with tempfile.TemporaryDirectory() as folder, practice_with(ONE_FILM) as site:
        path = str(Path(folder, "films.db"))
        scraper.save_films(site.url + "/year/", path, delay=DELAY)
        site.routes.update(changes)
        scraper.save_films(site.url + "/year/", path, delay=DELAY)
        with closing(sqlite3.connect(path)) as db:
            return sorted(db.execute("SELECT title, year, rating FROM films"))


add_case(
    STEPS[0],
    "goods(SITE + '/a'), where the next page, /lost, answers 403",
    goods_error,
    "an error that names the URL",
    "Name the URLs that failed in the error's message.",
)
add_case(
    STEPS[3],
    "the rows after two runs of save_films, between which a rating goes from 7.5 to 8.5",
    partial(second_night, {"/title/a": FILM.replace("7.5", "8.5")}),
    [("It's Late", 1999, 8.5)],
    "Saving a film again must replace its old row: INSERT OR REPLACE.",
)
add_case(
    STEPS[3],
    "the rows after two runs of save_films, between which the site replaces its one film",
    partial(second_night, {"/year/": "<a href=/title/b>B</a>", "/title/b": FILM.replace("Late", "New")}),
    [("It's Late", 1999, 7.5), ("It's New", 1999, 7.5)],
    "Keep the films that the site has removed: do not drop or empty the table.",
)
