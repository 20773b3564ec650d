"""An MkDocs manual, with a page for each book."""

from books import BOOKS, truth
from run import Job


def start(stage):
    stage.write("mkdocs.yml", f"site_name: Shop\nsite_url: {stage.url}/\n")
    links = ["- [{title}](books/{slug}.md)\n".format(**book) for book in BOOKS]
    stage.write("docs/index.md", "# Books\n\n" + "".join(links))
    for book in BOOKS:
        stage.write(
            f"docs/books/{book['slug']}.md",
            "# {title}\n\n{summary}\n\n## Author\n\n{author}\n".format(**book),
        )
    stage.run("mkdocs", "build", "--quiet")
    stage.serve_files("site")


LINK = "URL/books/{slug}/"
PAGES = truth(LINK, "{title} - Shop")
MARKDOWN = truth("books/{slug}/index.md", "{summary}", "## Author", "{author}")
JOBS = [
    Job("records /", truth("{title}", LINK)),
    Job("records / --detail link --field 'summary=h1 + p'", truth("{title}", "{summary}")),
    Job("crawl /", [["URL/", "Shop"], *PAGES]),
    Job("crawl / --match /books/", PAGES),
    Job("crawl / --match /books/ --sitemaps", PAGES),
    Job("crawl / --match /books/ --article", truth(LINK, "{title}")),
    Job("crawl / --markdown -o manual", [["index.md", "# Books"], *MARKDOWN]),
]
