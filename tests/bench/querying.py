"""Finding elements, and reading them."""

import parsel
from harness import browser_queries, job, pages, race, sizes
from parsers import just, libxml, soup

import stdscrape as ss


@job
def select_job():
    eight, every = browser_queries("css")[:8], browser_queries("css")

    paths = browser_queries("xpath")

    def with_parser(parse, texts_of):
        def run(text):
            page = parse(text)
            return [texts_of(page, css) for css in eight]

        return run

    race(
        "parse, 8 selectors and their text, the 93 pages",
        pages(),
        with_parser(ss.parse, lambda page, css: [one.raw_text for one in page.select(css)]),
        {
            "bs4+lxml": with_parser(soup, lambda page, css: [one.get_text() for one in page.select(css)]),
            "justhtml": with_parser(
                just, lambda page, css: [one.to_text(separator="", strip=False) for one in page.query(css)]
            ),
            "parsel": with_parser(
                parsel.Selector, lambda page, css: [one.root.text_content() for one in page.css(css)]
            ),
        },
    )
    for size, texts in {"the 93 pages": pages(), **sizes()}.items():
        trees = [(ss.parse(text), soup(text), libxml(text).getroottree()) for text in texts]
        race(
            f"`select`, 25 selectors, {size}",
            trees,
            lambda t: list(map(t[0].select, every)),
            {"soupsieve": lambda t: list(map(t[1].select, every))},
            3,
        )
        race(
            f"`xpath`, 14 expressions, {size}",
            trees,
            lambda t: list(map(t[0].xpath, paths)),
            {"lxml": lambda t: list(map(t[2].xpath, paths))},
            3,
        )


@job
def tree_job():
    def finds(page):
        return (
            page.find_all("a", href=True),
            page.find_all("li", class_="item"),
            page.find("title"),
            page.find(id="main"),
        )

    for size, texts in sizes().items():
        trees = [(ss.parse(text), soup(text), just(text)) for text in texts]
        race(f"`find`, `find_all`, {size}", trees, lambda t: finds(t[0]), {"bs4": lambda t: finds(t[1])})
        race(
            f"`text`, {size}",
            trees,
            lambda t: t[0].text,
            {"bs4 get_text": lambda t: t[1].get_text(" ", strip=True), "justhtml": lambda t: t[2].to_text()},
        )
        race(f"`raw_text`, {size}", trees, lambda t: t[0].raw_text, {"bs4": lambda t: t[1].get_text()})
        race(
            f"`html`, {size}",
            trees,
            lambda t: t[0].html,
            {"bs4": lambda t: str(t[1]), "justhtml": lambda t: t[2].to_html(pretty=False)},
        )
