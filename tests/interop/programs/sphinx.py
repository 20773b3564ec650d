"""A Sphinx manual, with a page for each book."""

from books import BOOKS, truth
from run import Job

PAGE = "{title}\n========================================\n\n{summary}\n\nAuthor\n------\n\n{author}\n"


def start(stage):
    stage.write("source/conf.py", "project = html_title = 'Shop'")
    stage.write(
        "source/index.rst", "Books\n=====\n\n.. toctree::\n   :glob:\n   :maxdepth: 1\n\n   books/*\n"
    )
    for book in BOOKS:
        stage.write(f"source/books/{book['slug']}.rst", PAGE.format(**book))
    stage.run("sphinx-build", "--quiet", "source", "site")
    stage.serve_files("site")


LINK = "URL/books/{slug}.html"
MARKDOWN = truth("books/{slug}.md", "{summary}", "## Author", "{author}")
JOBS = [
    Job("records /", truth("{title}", LINK)),
    Job("records / --detail link --field 'summary=section p'", truth("{title}", "{summary}")),
    Job("crawl /", truth(LINK, "{title} — Shop"), others=True),
    Job("crawl / --match /books/.*html", truth(LINK, "{title} — Shop")),
    Job("crawl / --match /books/.*html --article", truth(LINK, "{title}")),
    Job("crawl / --markdown -o manual", [["index.md", "# Books"], *MARKDOWN], others=True),
]
